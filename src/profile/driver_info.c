#include "profile/driver_info.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void vrs_write_driver_info(const VrsRateChoices *choices, char info[VK_MAX_DRIVER_INFO_SIZE]) {
    snprintf(info, VK_MAX_DRIVER_INFO_SIZE,
             VRS_VERSION " (inputClamp=%d transposes=%d prefersTall=%d atCenter=%d forcesNone=%d filterRadius=%u)",
             (int)choices->input_clamp, choices->transposes, choices->prefers_tall, choices->supersamples_at_center,
             choices->forces_dynamic_none, choices->density_filter_radius);
}

static uint32_t read_setting(const char *info, const char *key) {
    const char *found = strstr(info, key);
    return found ? (uint32_t)strtoul(found + strlen(key), NULL, 10) : 0;
}

void vrs_read_driver_info(const char *info, VrsRateChoices *choices) {
    const uint32_t input_clamp = read_setting(info, "inputClamp=");
    choices->input_clamp = input_clamp <= VRS_INPUT_CLAMP_FIRST_RESULT ? input_clamp : VRS_INPUT_CLAMP_ALL;
    choices->transposes = read_setting(info, "transposes=");
    choices->prefers_tall = read_setting(info, "prefersTall=");
    choices->supersamples_at_center = read_setting(info, "atCenter=");
    choices->forces_dynamic_none = read_setting(info, "forcesNone=");
    choices->density_filter_radius = read_setting(info, "filterRadius=");
}
