/* The door of this folder: the layer's view of an instance and of a device. */
#pragma once
#include "base/assert.h"
#include "base/capture_settings.h"
#include "base/chain.h"
#include "base/error.h"
#include "base/json.h"
#include "base/util.h"
#include "capture/calls.h"
#include "layer/layer.h"
#include "readback/readback.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <vulkan/vk_layer.h>
#include <vulkan/vulkan_core.h>

/* clang-format off */
#define VRS_INSTANCE_FUNCTIONS(X) \
    X(DestroyInstance) X(EnumerateDeviceExtensionProperties) X(GetPhysicalDeviceProperties) \
    X(GetPhysicalDeviceFeatures2) X(GetPhysicalDeviceProperties2) X(GetPhysicalDeviceMemoryProperties) \
    X(GetPhysicalDeviceImageFormatProperties) X(GetPhysicalDeviceFragmentShadingRatesKHR) \
    X(GetPhysicalDeviceSurfaceCapabilitiesKHR) X(GetPhysicalDeviceToolPropertiesEXT) \
    X(GetPhysicalDeviceQueueFamilyProperties)

#define VRS_DEVICE_FUNCTIONS(X) \
    X(DestroyDevice) X(DeviceWaitIdle) X(GetDeviceQueue) X(GetDeviceQueue2) X(QueueSubmit) X(QueueSubmit2) \
    X(QueueWaitIdle) X(QueueBindSparse) X(QueuePresentKHR) X(QueueBeginDebugUtilsLabelEXT) \
    X(QueueEndDebugUtilsLabelEXT) X(QueueInsertDebugUtilsLabelEXT) X(SetDebugUtilsObjectNameEXT) \
    X(DebugMarkerSetObjectNameEXT) \
    X(CreateFence) X(DestroyFence) X(WaitForFences) X(GetFenceStatus) X(WaitSemaphores) X(GetSemaphoreCounterValue) \
    X(AllocateMemory) X(FreeMemory) X(BindBufferMemory) X(BindBufferMemory2) X(BindImageMemory) X(BindImageMemory2) \
    X(CreateBuffer) X(DestroyBuffer) X(GetBufferDeviceAddress) X(GetDeviceBufferMemoryRequirements) \
    X(CreateImage) X(DestroyImage) X(GetDeviceImageMemoryRequirements) \
    X(CreateBufferView) X(DestroyBufferView) X(CreateImageView) X(DestroyImageView) X(CreateSampler) X(DestroySampler) \
    X(CreateSwapchainKHR) X(DestroySwapchainKHR) X(GetSwapchainImagesKHR) \
    X(CreateShaderModule) X(DestroyShaderModule) X(CreatePipelineLayout) X(DestroyPipelineLayout) \
    X(CreateGraphicsPipelines) X(CreateComputePipelines) X(DestroyPipeline) \
    X(CreateShadersEXT) X(DestroyShaderEXT) X(GetDescriptorEXT) X(GetDescriptorSetLayoutBindingOffsetEXT) \
    X(MapMemory) X(MapMemory2) X(UnmapMemory) X(UnmapMemory2) \
    X(CmdSetDescriptorBufferOffsets2EXT) X(CmdBindDescriptorBufferEmbeddedSamplers2EXT) \
    X(CreateRenderPass) X(CreateRenderPass2) X(DestroyRenderPass) X(CreateFramebuffer) X(DestroyFramebuffer) \
    X(CreateDescriptorSetLayout) X(DestroyDescriptorSetLayout) X(CreateDescriptorPool) X(ResetDescriptorPool) \
    X(DestroyDescriptorPool) X(AllocateDescriptorSets) X(FreeDescriptorSets) X(UpdateDescriptorSets) \
    X(CreateDescriptorUpdateTemplate) X(DestroyDescriptorUpdateTemplate) X(UpdateDescriptorSetWithTemplate) \
    X(CreateCommandPool) X(ResetCommandPool) X(DestroyCommandPool) X(AllocateCommandBuffers) X(FreeCommandBuffers) \
    X(BeginCommandBuffer) X(EndCommandBuffer) X(ResetCommandBuffer) X(CmdPushDescriptorSetWithTemplateKHR) \
    X(CmdBindDescriptorSets2KHR) X(CmdPushConstants2KHR) X(CmdPushDescriptorSet2KHR) \
    X(CmdPushDescriptorSetWithTemplate2KHR) X(CmdEndRendering2EXT) \
    X(CreateVideoSessionParametersKHR) X(DestroyVideoSessionParametersKHR) X(TransitionImageLayout)
/* clang-format on */

#define VRS_DECLARE_FUNCTION(name) PFN_vk##name name;

typedef struct VrsLayerInstance {
    VkInstance handle;
    PFN_vkGetInstanceProcAddr get_proc_addr;
    struct {
        VRS_INSTANCE_FUNCTIONS(VRS_DECLARE_FUNCTION)
    } next;
    uint32_t api_version;                 /* that the program asked for */
    char engine[VK_MAX_DESCRIPTION_SIZE]; /* its pEngineName, or empty */
    VrsCaptureSettings settings;
} VrsLayerInstance;

enum { VRS_FOREIGN_SLOTS = 128 };

/* The types of Vulkan 1.0, which are numbered from 0. */
enum { VRS_PLAIN_DESCRIPTOR_TYPES = VK_DESCRIPTOR_TYPE_INPUT_ATTACHMENT + 1 };

/* How the driver lays descriptors out in a descriptor buffer. */
typedef struct VrsDescriptorSizes {
    size_t of_type[VRS_PLAIN_DESCRIPTOR_TYPES];
    size_t subsampled; /* a combined image sampler with such a sampler */
    bool are_split;    /* an array of combined image samplers is one of images, and then one of samplers */
} VrsDescriptorSizes;

typedef struct VrsLayerDevice {
    VkDevice handle;
    VkPhysicalDevice physical;
    const VrsLayerInstance *instance;
    const VrsCaptureSettings *settings;
    PFN_vkGetDeviceProcAddr get_proc_addr;
    PFN_vkSetDeviceLoaderData set_loader_data;
    struct {
        VRS_DEVICE_FUNCTIONS(VRS_DECLARE_FUNCTION)
    } next;
    PFN_vkVoidFunction calls[VRS_CALL_COUNT];

    bool is_watched;  /* false if it can have no pass to capture: the layer then hooks nothing */
    bool is_familiar; /* its version and extensions are all in the headers, so an unknown struct can have no effect */
    bool has_density_maps, has_lazy_memory, has_descriptor_buffers, has_several_families;
    uint32_t mappable_types; /* of memory, as bits */
    VrsDescriptorSizes descriptor_sizes;
    json_t *features;                    /* those that a scene must name */
    struct VrsRecording *idle_recording; /* stands in for a command buffer that is not tracked */
    atomic_uint frame;
    atomic_bool has_enough;       /* the chosen count is reached */
    atomic_bool has_unseen_calls; /* the program holds a vkCmd function that bypasses the layer */

    /* Guards the members up to `queue_lock`, and every tracked object except a command buffer's recording. */
    pthread_mutex_t lock;
    struct VrsTracked **buckets;
    size_t bucket_count, object_count;
    uint64_t serial;               /* of the newest object or submission */
    struct VrsTracked **addressed; /* the buffers that have an address, in its order */
    size_t addressed_count, addressed_capacity;
    bool has_lost_address; /* memory ran out for that list */
    uint64_t awaited_job;  /* the serial of the latest that the destruction of a resource has waited for */
    struct VrsQueue *queues;
    VrsReader *reader;
    struct VrsStore *store;
    struct VrsHistory *history; /* which has a lock of its own */
    struct {
        char *flaw; /* of a command buffer that has it */
        PFN_vkVoidFunction next;
    } foreign[VRS_FOREIGN_SLOTS];

    /* The program's calls on queues hold it for reading, so that the layer can have a queue to itself. */
    pthread_rwlock_t queue_lock;

    pthread_mutex_t job_lock;
    struct VrsJob *jobs; /* submitted and not yet stored, the oldest first */
    atomic_bool has_jobs;
    _Atomic uint64_t patience; /* nanoseconds that a submission waits for its own job */
} VrsLayerDevice;

const VrsLayerInstance *vrs_layer_instance(VkPhysicalDevice physical);
/* Of a device, queue or command buffer. */
VrsLayerDevice *vrs_layer_device(const void *dispatchable);

/* Fills `next`, `calls`, `is_familiar` and what concerns memory and queues, once the handles and the loader's callbacks
 * are set.
 */
void vrs_learn_device(VrsLayerDevice *device, const VkDeviceCreateInfo *info);

/* Sets `features`, `has_density_maps` and what concerns descriptor buffers, and tells whether a shading rate or a
 * density map is enabled. */
bool vrs_read_device_features(VrsLayerDevice *device, const VkDeviceCreateInfo *info);

/* The text of a profile file, which the caller frees. */
char *vrs_device_profile_text(const VrsLayerDevice *device, VrsError *error);

/* Which physical device it is, as a scene's "device". NULL when memory runs out. */
json_t *vrs_describe_device(const VrsLayerDevice *device);

VkQueueFlags vrs_queue_flags(const VrsLayerDevice *device, uint32_t family);

/* For assertions: whether some thread holds the device's lock. */
static inline bool vrs_is_locked(const VrsLayerDevice *device) {
    pthread_mutex_t *lock = (pthread_mutex_t *)&device->lock;
    return pthread_mutex_trylock(lock) != 0 || pthread_mutex_unlock(lock) != 0;
}

/* Whether a pass of this frame or a later one may yet be chosen. */
bool vrs_may_still_capture(const VrsLayerDevice *device);

/* On standard error: for what cannot be said in the capture itself. */
__attribute__((format(printf, 1, 2))) void vrs_layer_warn(const char *format, ...);
