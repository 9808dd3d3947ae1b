/* The table "Required Limits" of the specification, for profiles that name a feature and leave its limits out. */
#include "base/util.h"
#include "profile/profile.h"

static void fill(uint32_t *limit, uint32_t least) {
    if (!*limit)
        *limit = least;
}

static void fill_extent(VkExtent2D *limit, uint32_t width, uint32_t height) {
    fill(&limit->width, width);
    fill(&limit->height, height);
}

/* The specification bounds the largest size from below, and the smallest from above. Both must also be in order. */
static void fill_sizes(VkExtent2D *smallest, VkExtent2D *largest, uint32_t smallest_at_most,
                       uint32_t largest_at_least) {
    fill_extent(largest, VRS_MAX(smallest->width, largest_at_least), VRS_MAX(smallest->height, largest_at_least));
    fill_extent(smallest, VRS_MIN(largest->width, smallest_at_most), VRS_MIN(largest->height, smallest_at_most));
}

void vrs_fill_required_limits(VrsRateDevice *device) {
    VkPhysicalDeviceFragmentShadingRatePropertiesKHR *rates = &device->rate_properties;
    if (vrs_has_rates(device)) {
        fill_extent(&rates->maxFragmentSize, 2, 2);
        fill(&rates->maxFragmentSizeAspectRatio, 2);
        fill(&rates->maxFragmentShadingRateCoverageSamples, 16);
        if (!rates->maxFragmentShadingRateRasterizationSamples)
            rates->maxFragmentShadingRateRasterizationSamples = VK_SAMPLE_COUNT_4_BIT;
    }
    if (device->rate_features.attachmentFragmentShadingRate) {
        fill_sizes(&rates->minFragmentShadingRateAttachmentTexelSize, &rates->maxFragmentShadingRateAttachmentTexelSize,
                   32, 8);
        fill(&rates->maxFragmentShadingRateAttachmentTexelSizeAspectRatio, 1);
    }
    if (device->enum_features.supersampleFragmentShadingRates &&
        !device->enum_properties.maxFragmentShadingRateInvocationCount)
        device->enum_properties.maxFragmentShadingRateInvocationCount = VK_SAMPLE_COUNT_4_BIT;
    if (device->density_features.fragmentDensityMap) {
        fill_sizes(&device->density_properties.minFragmentDensityTexelSize,
                   &device->density_properties.maxFragmentDensityTexelSize, 1, 1);
    }
    if (device->layered_density)
        fill(&device->max_density_layers, 2);
    if (device->density_features.fragmentDensityMap && device->density2_features.fragmentDensityMapDeferred) {
        fill(&device->density2_properties.maxSubsampledArrayLayers, 2);
        fill(&device->density2_properties.maxDescriptorSetSubsampledSamplers, 1);
    }
    if (device->density_offset_features.fragmentDensityMapOffset)
        fill_extent(&device->density_offset_properties.fragmentDensityOffsetGranularity, 1024, 1024);
}
