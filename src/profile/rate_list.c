/* The list that vkGetPhysicalDeviceFragmentShadingRatesKHR returns. */
#include "base/util.h"
#include "profile/profile.h"
#include "rate/rules.h"

#include <string.h>

bool vrs_has_rates(const VrsRateDevice *device) {
    const VkPhysicalDeviceFragmentShadingRateFeaturesKHR *features = &device->rate_features;
    return features->pipelineFragmentShadingRate || features->primitiveFragmentShadingRate ||
           features->attachmentFragmentShadingRate;
}

static bool is_side(uint32_t side) {
    return side == 1 || side == 2 || side == VRS_MAX_RATE_SIDE;
}

static uint32_t size_code(VkExtent2D size) {
    return vrs_rate_code((VrsRate){size.width, size.height, 1});
}

bool vrs_list_rate(VrsRateDevice *device, VkExtent2D size, VkSampleCountFlags sample_counts) {
    if (!is_side(size.width) || !is_side(size.height))
        return false;
    uint32_t place = 0; /* the widest first, then the tallest, which is by falling code */
    while (place < device->rate_count && size_code(device->rates[place].fragmentSize) > size_code(size))
        place++;
    if (place < device->rate_count && size_code(device->rates[place].fragmentSize) == size_code(size))
        return false;
    memmove(&device->rates[place + 1], &device->rates[place], (device->rate_count++ - place) * sizeof *device->rates);
    device->rates[place] =
        (VkPhysicalDeviceFragmentShadingRateKHR){.sampleCounts = sample_counts, .fragmentSize = size};
    return true;
}

void vrs_derive_rates(VrsRateDevice *device) {
    const VkPhysicalDeviceFragmentShadingRatePropertiesKHR *limits = &device->rate_properties;
    vrs_list_rate(device, (VkExtent2D){1, 1}, ~0u);
    for (uint32_t width = 1; width <= VRS_MIN(limits->maxFragmentSize.width, VRS_MAX_RATE_SIDE); width *= 2)
        for (uint32_t height = 1; height <= VRS_MIN(limits->maxFragmentSize.height, VRS_MAX_RATE_SIDE); height *= 2) {
            const uint32_t aspect_ratio = VRS_MAX(width, height) / VRS_MIN(width, height);
            const uint32_t most_samples = VRS_MIN(limits->maxFragmentShadingRateCoverageSamples / (width * height),
                                                  (uint32_t)limits->maxFragmentShadingRateRasterizationSamples);
            if (aspect_ratio <= limits->maxFragmentSizeAspectRatio && most_samples > 0)
                vrs_list_rate(device, (VkExtent2D){width, height}, (2u << vrs_log2(most_samples)) - 1);
        }
}
