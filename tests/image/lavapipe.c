#include "lavapipe.h"

#include <string.h>

typedef struct Lavapipe {
    VkDevice device;
    VkCommandPool pool;
    VkDeviceMemory memory; /* holds the buffer and then the two images, `share` bytes apart */
    VkDeviceSize share;
    VkBuffer buffer;
    VkImage images[2];
} Lavapipe;

static void open_device(Lavapipe *lavapipe) {
    static VkInstance instance; /* is kept, because unloading lavapipe leaks what its globals hold */
    VkInstanceCreateInfo instance_info = {VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO};
    if (!instance)
        ck_assert_int_eq(vkCreateInstance(&instance_info, NULL, &instance), VK_SUCCESS);
    VkPhysicalDevice devices[16], found = NULL;
    uint32_t count = VRS_COUNT(devices);
    vkEnumeratePhysicalDevices(instance, &count, devices);
    for (uint32_t n = 0; n < count; n++) {
        VkPhysicalDeviceProperties properties;
        vkGetPhysicalDeviceProperties(devices[n], &properties);
        if (strstr(properties.deviceName, "llvmpipe"))
            found = devices[n];
    }
    ck_assert_msg(found, "lavapipe is not installed");
    VkDeviceQueueCreateInfo queue = {VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO, .queueCount = 1,
                                     .pQueuePriorities = &(float){1}};
    VkDeviceCreateInfo info = {VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO, .queueCreateInfoCount = 1,
                               .pQueueCreateInfos = &queue,
                               .pEnabledFeatures = &(VkPhysicalDeviceFeatures){.textureCompressionBC = VK_TRUE}};
    ck_assert_int_eq(vkCreateDevice(found, &info, NULL, &lavapipe->device), VK_SUCCESS);
    vkCreateCommandPool(lavapipe->device, &(VkCommandPoolCreateInfo){VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO}, NULL,
                        &lavapipe->pool);
}

static void make_resources(Lavapipe *lavapipe, VkFormat format, uint32_t size) {
    VkDevice device = lavapipe->device;
    VkMemoryAllocateInfo memory = {VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, .allocationSize = 3 * lavapipe->share};
    ck_assert_int_eq(vkAllocateMemory(device, &memory, NULL, &lavapipe->memory), VK_SUCCESS);
    VkBufferCreateInfo buffer = {VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, .size = lavapipe->share,
                                 .usage = VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT};
    vkCreateBuffer(device, &buffer, NULL, &lavapipe->buffer);
    vkBindBufferMemory(device, lavapipe->buffer, lavapipe->memory, 0);
    for (int n = 0; n < 2; n++) {
        VkImageCreateInfo image = {VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
                                   .imageType = VK_IMAGE_TYPE_2D,
                                   .format = n ? VK_FORMAT_R32G32B32A32_SFLOAT : format,
                                   .extent = {size, size, 1},
                                   .mipLevels = 1,
                                   .arrayLayers = 1,
                                   .samples = VK_SAMPLE_COUNT_1_BIT,
                                   .usage = VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT};
        ck_assert_int_eq(vkCreateImage(device, &image, NULL, &lavapipe->images[n]), VK_SUCCESS);
        vkBindImageMemory(device, lavapipe->images[n], lavapipe->memory, (n + 1) * lavapipe->share);
    }
}

static void barrier(VkCommandBuffer commands, VkImage image, VkImageLayout from) {
    VkImageMemoryBarrier transition = {VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
                                       .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
                                       .dstAccessMask = VK_ACCESS_MEMORY_READ_BIT,
                                       .oldLayout = from,
                                       .newLayout = VK_IMAGE_LAYOUT_GENERAL,
                                       .image = image,
                                       .subresourceRange = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1}};
    vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_TRANSFER_BIT, VK_PIPELINE_STAGE_TRANSFER_BIT, 0, 0, NULL, 0, NULL,
                         1, &transition);
}

static void run_blit(const Lavapipe *lavapipe, uint32_t size) {
    const VkImageLayout general = VK_IMAGE_LAYOUT_GENERAL;
    const VkImageSubresourceLayers layer = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1};
    const VkBufferImageCopy copy = {.imageSubresource = layer, .imageExtent = {size, size, 1}};
    const VkOffset3D corner = {(int32_t)size, (int32_t)size, 1};
    const VkImage *images = lavapipe->images;
    VkCommandBufferAllocateInfo info = {VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, .commandPool = lavapipe->pool,
                                        .commandBufferCount = 1};
    VkCommandBuffer commands;
    vkAllocateCommandBuffers(lavapipe->device, &info, &commands);
    vkBeginCommandBuffer(commands, &(VkCommandBufferBeginInfo){VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO});
    for (int n = 0; n < 2; n++)
        barrier(commands, images[n], VK_IMAGE_LAYOUT_UNDEFINED);
    vkCmdCopyBufferToImage(commands, lavapipe->buffer, images[0], general, 1, &copy);
    barrier(commands, images[0], general);
    vkCmdBlitImage(commands, images[0], general, images[1], general, 1,
                   &(VkImageBlit){layer, {{0}, corner}, layer, {{0}, corner}}, VK_FILTER_NEAREST);
    barrier(commands, images[1], general);
    vkCmdCopyImageToBuffer(commands, images[1], general, lavapipe->buffer, 1, &copy);
    vkEndCommandBuffer(commands);

    VkQueue queue;
    vkGetDeviceQueue(lavapipe->device, 0, 0, &queue);
    VkSubmitInfo submit = {VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1, .pCommandBuffers = &commands};
    ck_assert_int_eq(vkQueueSubmit(queue, 1, &submit, VK_NULL_HANDLE), VK_SUCCESS);
    vkQueueWaitIdle(queue);
}

void lavapipe_decode(VkFormat format, uint32_t size, const uint8_t *blocks, size_t bytes, float *rgba) {
    size_t decoded_bytes = (size_t)size * size * 4 * sizeof *rgba;
    Lavapipe lavapipe = {.share = 2 * decoded_bytes};
    open_device(&lavapipe);
    make_resources(&lavapipe, format, size);
    void *mapped;
    ck_assert_int_eq(vkMapMemory(lavapipe.device, lavapipe.memory, 0, VK_WHOLE_SIZE, 0, &mapped), VK_SUCCESS);
    memcpy(mapped, blocks, bytes);
    run_blit(&lavapipe, size);
    memcpy(rgba, mapped, decoded_bytes);

    for (int n = 0; n < 2; n++)
        vkDestroyImage(lavapipe.device, lavapipe.images[n], NULL);
    vkDestroyBuffer(lavapipe.device, lavapipe.buffer, NULL);
    vkFreeMemory(lavapipe.device, lavapipe.memory, NULL);
    vkDestroyCommandPool(lavapipe.device, lavapipe.pool, NULL);
    vkDestroyDevice(lavapipe.device, NULL);
}
