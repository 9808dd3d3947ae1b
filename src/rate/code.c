/* A rate's code and its name. The codes are those of "Attachment Fragment Shading Rate", which the two built-ins share,
 * and of VkFragmentShadingRateNV. */
#include "base/util.h"
#include "rate/rules.h"

#include <stdio.h>
#include <string.h>

enum { FIRST_ENUM = VK_FRAGMENT_SHADING_RATE_2_INVOCATIONS_PER_PIXEL_NV };

uint32_t vrs_rate_code(VrsRate rate) {
    if (rate.invocations == 0)
        return VK_FRAGMENT_SHADING_RATE_NO_INVOCATIONS_NV;
    if (rate.invocations > 1)
        return FIRST_ENUM - 1 + vrs_log2(VRS_MIN(rate.invocations, VRS_MAX_RATE_INVOCATIONS));
    return vrs_log2(VRS_CLAMP(rate.width, 1, VRS_MAX_RATE_SIDE)) << 2 |
           vrs_log2(VRS_CLAMP(rate.height, 1, VRS_MAX_RATE_SIDE));
}

VrsRate vrs_rate_decode(uint32_t code, bool enums) {
    code %= VRS_RATE_CODE_COUNT;
    if (enums && code == VK_FRAGMENT_SHADING_RATE_NO_INVOCATIONS_NV)
        return VRS_RATE_NONE;
    if (enums && code >= FIRST_ENUM)
        return (VrsRate){1, 1, 2 << (code - FIRST_ENUM)};
    return (VrsRate){1 << (code >> 2), 1 << (code & 3), 1};
}

VrsRateName vrs_rate_name(VrsRate rate) {
    VrsRateName name = {"none"};
    if (rate.invocations == 1)
        snprintf(name.text, sizeof name.text, "%ux%u", rate.width, rate.height);
    else if (rate.invocations > 1)
        snprintf(name.text, sizeof name.text, "%ux%ux%u", rate.width, rate.height, rate.invocations);
    return name;
}

bool vrs_rate_parse(const char *name, VrsRate *rate) {
    for (uint32_t code = 0; code < VRS_RATE_CODE_COUNT; code++) {
        const VrsRate candidate = vrs_rate_decode(code, true);
        if (VRS_ALL_RATES >> code & 1 && strcmp(name, vrs_rate_name(candidate).text) == 0) {
            *rate = candidate;
            return true;
        }
    }
    return false;
}
