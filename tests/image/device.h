/* A trial's lookups on another driver, in a compute shader. */
#pragma once
#include "trial.h"

typedef struct Device {
    VkPhysicalDevice physical;
    VkPhysicalDeviceProperties properties;
    VkPhysicalDeviceFeatures features;
    VkDevice device;
    VkCommandPool commands;
    VkDescriptorSetLayout set_layout;
    VkPipelineLayout layout;
    VkPipeline pipelines[VK_IMAGE_VIEW_TYPE_CUBE_ARRAY + 1][2][3]; /* by view type, comparison and instruction */
} Device;

/* The first whose name holds `name`. A missing one fails the running test. */
void device_open(Device *device, const char *name);
void device_close(Device *device);
bool device_can_filter(const Device *device, const Trial *trial);
/* A sample with an explicit level or gradients, or a gather of the first component. */
void device_look_up(Device *device, const Trial *trial, VrsLookupKind kind, VrsRow results[4]);
