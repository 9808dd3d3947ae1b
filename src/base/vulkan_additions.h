/* Definitions that are newer than the oldest Vulkan headers we build with (1.3.239). */
#pragma once
#include <vulkan/vulkan_core.h>

#ifndef VK_KHR_maintenance6
#define VK_KHR_MAINTENANCE_6_EXTENSION_NAME "VK_KHR_maintenance6"
#define VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MAINTENANCE_6_PROPERTIES_KHR ((VkStructureType)1000545001)

typedef struct VkPhysicalDeviceMaintenance6PropertiesKHR {
    VkStructureType sType;
    void *pNext;
    VkBool32 blockTexelViewCompatibleMultipleLayers;
    uint32_t maxCombinedImageSamplerDescriptorCount;
    VkBool32 fragmentShadingRateClampCombinerInputs;
} VkPhysicalDeviceMaintenance6PropertiesKHR;
#endif

/* Its structs and values are aliases of those of VK_QCOM_fragment_density_map_offset. */
#ifndef VK_EXT_fragment_density_map_offset
#define VK_EXT_FRAGMENT_DENSITY_MAP_OFFSET_EXTENSION_NAME "VK_EXT_fragment_density_map_offset"
#endif
