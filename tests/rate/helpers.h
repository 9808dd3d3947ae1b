/* Short ways to write devices, queries and expectations. */
#pragma once
#include "support/test.h"

#include <string.h>
#include <vrsref/profile.h>

/* The values of VkFragmentShadingRateCombinerOpKHR. */
enum { KEEP, REPLACE, MIN, MAX, MUL, COMBINER_COUNT };

static inline VrsRateDevice device_named(const char *name) {
    VrsProfile *profile = vrs_profile_open(name, NULL);
    ck_assert_ptr_nonnull(profile);
    const VrsRateDevice device = *vrs_profile_rate_device(profile);
    vrs_profile_free(profile);
    return device;
}

/* From codes. With `enums`, both features are on and the pipeline gives an enum. */
static inline VrsRateQuery make_query(const uint32_t codes[3], const uint32_t ops[2], uint32_t samples, bool enums) {
    VrsRateQuery query = {.has_primitive = true,
                          .has_attachment = true,
                          .supersample_rates = enums,
                          .no_invocation_rates = enums,
                          .primitive = codes[1],
                          .attachment = codes[2],
                          .samples = samples};
    if (enums)
        query.enum_state = (VkPipelineFragmentShadingRateEnumStateCreateInfoNV){
            .shadingRateType = VK_FRAGMENT_SHADING_RATE_TYPE_ENUMS_NV,
            .shadingRate = codes[0],
            .combinerOps = {ops[0], ops[1]}};
    else
        query.size_state = (VkPipelineFragmentShadingRateStateCreateInfoKHR){
            .fragmentSize = {1u << (codes[0] >> 2), 1u << (codes[0] & 3)}, .combinerOps = {ops[0], ops[1]}};
    return query;
}

/* The names of a set's rates in the order of their codes, with spaces between. Lasts until the next call. */
static inline const char *set_names(VrsRateSet set) {
    static char text[VRS_RATE_CODE_COUNT * sizeof(VrsRateName)];
    char *end = text;
    text[0] = '\0';
    for (uint32_t code = 0; code < VRS_RATE_CODE_COUNT; code++)
        if (set >> code & 1)
            end = stpcpy(stpcpy(end, end == text ? "" : " "), vrs_rate_name(vrs_rate_decode(code, true)).text);
    return text;
}
