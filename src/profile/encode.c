#include "base/json.h"
#include "profile/json.h"
#include "profile/members.h"
#include "profile/profile.h"

static json_t *encode_rates(const VrsRateDevice *device) {
    json_t *rates = json_object();
    for (const VkPhysicalDeviceFragmentShadingRateKHR *rate = device->rates; rate < device->rates + device->rate_count;
         rate++) {
        const VrsRate size = {rate->fragmentSize.width, rate->fragmentSize.height, 1};
        if (vrs_rate_code(size) == 0)
            continue; /* 1x1 is always there, at every sample count */
        json_t *counts = json_array();
        for (uint32_t count = 1; count <= VK_SAMPLE_COUNT_64_BIT; count *= 2)
            if (rate->sampleCounts & count)
                vrs_json_append(&counts, json_integer(count));
        vrs_json_put(&rates, vrs_rate_name(size).text, counts);
    }
    return rates;
}

json_t *vrs_profile_encode(const VrsProfile *profile) {
    json_t *json = json_pack("{sissss}", "profileVersion", VRS_PROFILE_FORMAT_VERSION, "name", profile->name,
                             "description", profile->description);
    if (profile->vendor_id || profile->device_id) {
        vrs_json_put(&json, "vendorID", json_integer(profile->vendor_id));
        vrs_json_put(&json, "deviceID", json_integer(profile->device_id));
    }
    for (size_t i = 0; i < VRS_SECTION_COUNT; i++)
        vrs_json_put(&json, vrs_profile_sections[i].name,
                     vrs_write_section(&vrs_profile_sections[i], &profile->device));
    vrs_json_put(&json, "rates", encode_rates(&profile->device));
    return json;
}
