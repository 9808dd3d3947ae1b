#include "player/device.h"

#include "base/error.h"
#include "base/util.h"

#include <dlfcn.h>
#include <string.h>
#include <vrsref/driver.h>

enum { MOST_DEVICES = 32, MOST_QUEUE_FAMILIES = 16 };

static void log_message(void *user, VrsSeverity severity, const char *message) {
    VrsPlayerDevice *device = user;
    pthread_mutex_lock(&device->log_lock);
    if (severity == VRS_SEVERITY_ERROR && !device->logged.message[0])
        vrs_fail(&device->logged, "%s", message);
    pthread_mutex_unlock(&device->log_lock);
}

static const char *result_name(VkResult result) {
    const char *name = vrs_enum_name(&vrs_enum_VkResult, result);
    return name ? name : "an unknown error";
}

bool vrs_device_check(VrsPlayerDevice *device, VkResult result, const char *action, VrsError *error) {
    if (result >= VK_SUCCESS)
        return true;
    pthread_mutex_lock(&device->log_lock);
    /* The reference says why if a limit is the cause. */
    if (result == VK_ERROR_OUT_OF_HOST_MEMORY ||
        (result == VK_ERROR_OUT_OF_DEVICE_MEMORY && device->is_reference && !device->logged.message[0]))
        vrs_fail_memory(error);
    else
        vrs_fail(error, "cannot %s: %s", action,
                 device->logged.message[0] ? device->logged.message : result_name(result));
    device->logged.message[0] = '\0';
    pthread_mutex_unlock(&device->log_lock);
    return false;
}

static PFN_vkGetInstanceProcAddr open_loader(VrsPlayerDevice *device, VrsError *error) {
    device->loader = dlopen("libvulkan.so.1", RTLD_NOW | RTLD_LOCAL | RTLD_NODELETE);
    void *entry = device->loader ? dlsym(device->loader, "vkGetInstanceProcAddr") : NULL;
    if (!entry)
        vrs_fail(error, "cannot open the Vulkan loader: %s", dlerror());
    return (PFN_vkGetInstanceProcAddr)entry;
}

static bool create_instance(VrsPlayerDevice *device, const struct VrsProfile *profile, VrsError *error) {
    const PFN_vkGetInstanceProcAddr find =
        device->is_reference ? vrs_get_instance_proc_addr : open_loader(device, error);
    if (!find)
        return false;
    const VrsInstanceSettings settings = {VRS_STRUCTURE_TYPE_INSTANCE_SETTINGS, NULL, profile, log_message, device};
    const VkInstanceCreateInfo info = {
        VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
        .pNext = device->is_reference ? &settings : NULL,
        .pApplicationInfo = &(VkApplicationInfo){VK_STRUCTURE_TYPE_APPLICATION_INFO, .pApplicationName = "vrsref",
                                                 .apiVersion = VK_API_VERSION_1_3},
        .enabledExtensionCount = 1,
        .ppEnabledExtensionNames = (const char *[]){VK_EXT_DEBUG_UTILS_EXTENSION_NAME}, /* the loader has it too */
    };
    const VkResult result = ((PFN_vkCreateInstance)find(NULL, "vkCreateInstance"))(&info, NULL, &device->instance);
    if (result == VK_ERROR_INCOMPATIBLE_DRIVER)
        return vrs_fail(error, "the Vulkan loader finds no driver");
    if (!vrs_device_check(device, result, "start Vulkan", error))
        return false;
#define LOAD(name) device->name = (PFN_vk##name)find(device->instance, "vk" #name);
    VRS_PLAYER_INSTANCE_FUNCTIONS(LOAD)
#undef LOAD
    return true;
}

/* 0 for a device that will not do. */
static int rank_device(const VkPhysicalDeviceProperties *properties, const char *wanted) {
    if (properties->apiVersion < VK_API_VERSION_1_3 || (wanted && !strcasestr(properties->deviceName, wanted)))
        return 0;
    switch (properties->deviceType) {
    case VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU: return 3;
    case VK_PHYSICAL_DEVICE_TYPE_CPU: return 1;
    default: return 2;
    }
}

static bool choose_physical_device(VrsPlayerDevice *device, const char *wanted, VrsError *error) {
    VkPhysicalDevice all[MOST_DEVICES];
    uint32_t count = MOST_DEVICES;
    if (!vrs_device_check(device, device->EnumeratePhysicalDevices(device->instance, &count, all),
                          "find a Vulkan device", error))
        return false;
    int best = 0;
    for (uint32_t i = 0; i < count; i++) {
        VkPhysicalDeviceProperties properties;
        device->GetPhysicalDeviceProperties(all[i], &properties);
        if (rank_device(&properties, wanted) > best) {
            best = rank_device(&properties, wanted);
            device->physical = all[i];
            device->properties = properties;
        }
    }
    if (!best)
        return wanted ? vrs_fail(error, "no Vulkan 1.3 device has \"%s\" in its name", wanted)
                      : vrs_fail(error, "there is no Vulkan 1.3 device");
    VkPhysicalDeviceVulkan11Properties v11 = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_PROPERTIES};
    device->GetPhysicalDeviceProperties2(
        device->physical, &(VkPhysicalDeviceProperties2){VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2, &v11});
    device->max_views = v11.maxMultiviewViewCount;
    device->GetPhysicalDeviceMemoryProperties(device->physical, &device->memory);
    return true;
}

static bool find_queue_family(const VrsPlayerDevice *device, uint32_t *family, VrsError *error) {
    const VkQueueFlags needed = VK_QUEUE_GRAPHICS_BIT | VK_QUEUE_COMPUTE_BIT;
    VkQueueFamilyProperties families[MOST_QUEUE_FAMILIES];
    uint32_t count = MOST_QUEUE_FAMILIES;
    device->GetPhysicalDeviceQueueFamilyProperties(device->physical, &count, families);
    for (*family = 0; *family < count; ++*family)
        if ((families[*family].queueFlags & needed) == needed)
            return true;
    return vrs_fail(error, "%s cannot draw", device->properties.deviceName);
}

static bool create_device(VrsPlayerDevice *device, uint32_t family, VrsError *error) {
    const VkDeviceCreateInfo info = {
        VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
        .pNext = device->enabled.features,
        .queueCreateInfoCount = 1,
        .pQueueCreateInfos =
            &(VkDeviceQueueCreateInfo){VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO, .queueFamilyIndex = family,
                                       .queueCount = 1, .pQueuePriorities = &(float){1}},
        .enabledExtensionCount = device->enabled.extension_count,
        .ppEnabledExtensionNames = device->enabled.extensions,
    };
    VkDevice handle;
    if (!vrs_device_check(device, device->CreateDevice(device->physical, &info, NULL, &handle), "create the device",
                          error))
        return false;
    device->handle = handle;
#define LOAD(name) device->name = (PFN_vk##name)device->GetDeviceProcAddr(handle, "vk" #name);
    VRS_PLAYER_DEVICE_FUNCTIONS(LOAD)
#undef LOAD
    for (size_t i = 0; i < VRS_COMMAND_COUNT; i++)
        device->scene_commands[i] = device->GetDeviceProcAddr(handle, vrs_command_types[i].arguments->name);
    device->GetDeviceQueue(handle, family, 0, &device->queue);
    return true;
}

static bool create_command_buffer(VrsPlayerDevice *device, uint32_t family, VrsError *error) {
    const VkCommandPoolCreateInfo pool = {VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO, .queueFamilyIndex = family};
    VkResult result = device->CreateCommandPool(device->handle, &pool, NULL, &device->pool);
    const VkCommandBufferAllocateInfo buffer = {VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                                .commandPool = device->pool, .commandBufferCount = 1};
    if (result == VK_SUCCESS)
        result = device->AllocateCommandBuffers(device->handle, &buffer, &device->commands);
    return vrs_device_check(device, result, "create a command buffer", error);
}

bool vrs_device_open(VrsPlayerDevice *device, const VrsScene *scene, const VrsPlayerOptions *options, VrsError *error) {
    pthread_mutex_init(&device->log_lock, NULL);
    device->is_reference = !options->use_gpu;
    uint32_t family = 0;
    return create_instance(device, options->profile || !scene ? options->profile : scene->profile, error) &&
           choose_physical_device(device, options->use_gpu ? options->device_name : NULL, error) &&
           find_queue_family(device, &family, error) &&
           vrs_choose_features(device, scene, options->forced_rate.width, error) &&
           create_device(device, family, error) && create_command_buffer(device, family, error);
}

void vrs_device_close(VrsPlayerDevice *device) {
    if (device->handle) {
        device->DestroyCommandPool(device->handle, device->pool, NULL);
        device->DestroyDevice(device->handle, NULL);
    }
    if (device->DestroyInstance)
        device->DestroyInstance(device->instance, NULL);
    if (device->loader)
        dlclose(device->loader);
    vrs_arena_free(&device->enabled.arena);
    pthread_mutex_destroy(&device->log_lock);
}

void vrs_device_barrier(const VrsPlayerDevice *device) {
    const VkMemoryBarrier barrier = {VK_STRUCTURE_TYPE_MEMORY_BARRIER, .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
                                     .dstAccessMask = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT |
                                                      VK_ACCESS_HOST_READ_BIT};
    device->CmdPipelineBarrier(device->commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                               VK_PIPELINE_STAGE_ALL_COMMANDS_BIT | VK_PIPELINE_STAGE_HOST_BIT, 0, 1, &barrier, 0, NULL,
                               0, NULL);
}

bool vrs_device_begin(VrsPlayerDevice *device, VrsError *error) {
    return vrs_device_begin_with(device, NULL, error);
}

bool vrs_device_begin_with(VrsPlayerDevice *device, const void *chain, VrsError *error) {
    const VkCommandBufferBeginInfo info = {VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO, chain,
                                           .flags = VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT};
    VkResult result = device->ResetCommandPool(device->handle, device->pool, 0);
    if (result == VK_SUCCESS)
        result = device->BeginCommandBuffer(device->commands, &info);
    return vrs_device_check(device, result, "record commands", error);
}

bool vrs_device_finish(VrsPlayerDevice *device, VrsError *error) {
    vrs_device_barrier(device);
    if (!vrs_device_check(device, device->EndCommandBuffer(device->commands), "record the commands", error))
        return false;
    const VkSubmitInfo submit = {VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1,
                                 .pCommandBuffers = &device->commands};
    VkResult result = device->QueueSubmit(device->queue, 1, &submit, VK_NULL_HANDLE);
    if (result == VK_SUCCESS)
        result = device->QueueWaitIdle(device->queue);
    return vrs_device_check(device, result, "run the commands", error);
}
