/* The Vulkan device that a player draws with, and its one command buffer. */
#pragma once
#include "scene/model.h"

#include <pthread.h>
#include <vrsref/play.h>
#include <vrsref/profile.h>

/* clang-format off */
#define VRS_PLAYER_INSTANCE_FUNCTIONS(X)                                                                               \
    X(DestroyInstance) X(EnumeratePhysicalDevices) X(EnumerateDeviceExtensionProperties) X(CreateDevice)               \
    X(GetPhysicalDeviceProperties) X(GetPhysicalDeviceProperties2) X(GetPhysicalDeviceFeatures2)                       \
    X(GetPhysicalDeviceMemoryProperties) X(GetPhysicalDeviceQueueFamilyProperties) X(GetDeviceProcAddr)                \
    X(GetPhysicalDeviceFormatProperties) X(GetPhysicalDeviceImageFormatProperties)                                     \
    X(GetPhysicalDeviceFragmentShadingRatesKHR) X(CmdBeginDebugUtilsLabelEXT) X(CmdEndDebugUtilsLabelEXT)

#define VRS_PLAYER_DEVICE_FUNCTIONS(X)                                                                                 \
    X(DestroyDevice) X(GetDeviceQueue) X(QueueSubmit) X(QueueWaitIdle) X(CreateCommandPool) X(DestroyCommandPool)      \
    X(ResetCommandPool) X(AllocateCommandBuffers) X(BeginCommandBuffer) X(EndCommandBuffer) X(AllocateMemory)          \
    X(FreeMemory) X(MapMemory) X(CreateBuffer) X(DestroyBuffer) X(GetBufferMemoryRequirements) X(BindBufferMemory)     \
    X(GetBufferDeviceAddress) X(CreateImage) X(DestroyImage) X(GetImageMemoryRequirements) X(BindImageMemory)          \
    X(CreateImageView) X(DestroyImageView) X(CreateBufferView) X(DestroyBufferView) X(CreateSampler)                   \
    X(DestroySampler) X(CreateShaderModule) X(DestroyShaderModule) X(CreateDescriptorSetLayout)                        \
    X(DestroyDescriptorSetLayout) X(CreatePipelineLayout) X(DestroyPipelineLayout) X(CreateRenderPass2)                \
    X(DestroyRenderPass) X(CreateFramebuffer) X(DestroyFramebuffer) X(CreateGraphicsPipelines)                         \
    X(CreateComputePipelines) X(DestroyPipeline) X(CreateDescriptorPool) X(DestroyDescriptorPool)                      \
    X(AllocateDescriptorSets) X(UpdateDescriptorSets) X(CmdPipelineBarrier) X(CmdCopyBufferToImage)                    \
    X(CmdCopyImageToBuffer) X(CmdClearColorImage) X(CmdClearDepthStencilImage) X(CmdBeginRenderPass)                   \
    X(CmdEndRenderPass2) X(CmdBeginRendering) X(CmdEndRendering) X(CmdEndRendering2EXT) X(CmdSetViewport)              \
    X(CmdSetScissor) X(CmdBindPipeline) X(CmdBindDescriptorSets) X(CmdPushConstants) X(CmdDraw)                        \
    X(CmdSetStencilWriteMask) X(CmdSetStencilReference)
/* clang-format on */

enum { VRS_MAX_PLAYER_EXTENSIONS = 64 };

/* The extensions and features that a device is created with. */
typedef struct VrsEnabled {
    const char *extensions[VRS_MAX_PLAYER_EXTENSIONS];
    uint32_t extension_count;
    VkPhysicalDeviceFeatures2 *features; /* the head of a chain */
    VrsArena arena;

    /* Copies from the chain; all false where it lacks the struct. */
    VkPhysicalDeviceFragmentShadingRateFeaturesKHR rates;
    VkPhysicalDeviceFragmentShadingRateEnumsFeaturesNV enums;
    VkPhysicalDeviceFragmentDensityMapFeaturesEXT density;
    VkPhysicalDeviceMeshShaderFeaturesEXT mesh;
    bool deferred_density, density_offsets, layered_density, maintenance7;
} VrsEnabled;

typedef struct VrsPlayerDevice {
    bool is_reference;
    void *loader;
    VkInstance instance;
    VkPhysicalDevice physical;
    VkPhysicalDeviceProperties properties;
    VkPhysicalDeviceMemoryProperties memory;
    uint32_t max_views;
    VrsEnabled enabled;
    VkDevice handle;
    VkQueue queue;
    VkCommandPool pool;
    VkCommandBuffer commands;
    uint64_t allocated_bytes;

    pthread_mutex_t log_lock;
    VrsError logged; /* the first error that the reference has reported since the last failure */

#define VRS_DECLARE(name) PFN_vk##name name;
    VRS_PLAYER_INSTANCE_FUNCTIONS(VRS_DECLARE)
    VRS_PLAYER_DEVICE_FUNCTIONS(VRS_DECLARE)
#undef VRS_DECLARE
    PFN_vkVoidFunction scene_commands[VRS_COMMAND_COUNT]; /* NULL where the device lacks one */
} VrsPlayerDevice;

/* `device` starts zeroed, and must be closed even if this fails. `scene` may be NULL. */
bool vrs_device_open(VrsPlayerDevice *device, const VrsScene *scene, const VrsPlayerOptions *options, VrsError *error);
void vrs_device_close(VrsPlayerDevice *device);

/* Turns a failed result into an error that says what could not be done, and the driver's reason if it gave one. */
bool vrs_device_check(VrsPlayerDevice *device, VkResult result, const char *action, VrsError *error);

/* Between these two, record into `device->commands`. All earlier work is visible to it, and it to all later work. */
bool vrs_device_begin(VrsPlayerDevice *device, VrsError *error);
bool vrs_device_begin_with(VrsPlayerDevice *device, const void *chain, VrsError *error);
bool vrs_device_finish(VrsPlayerDevice *device, VrsError *error);
void vrs_device_barrier(const VrsPlayerDevice *device);

/* features.c */
bool vrs_choose_features(VrsPlayerDevice *device, const VrsScene *scene, bool forces_rate, VrsError *error);
bool vrs_has_extension(const VrsEnabled *enabled, const char *name);
/* The extension that is needed to chain this struct, if it is not enabled; else NULL. */
const char *vrs_missing_extension(const VrsEnabled *enabled, VkStructureType chained);
