/* Holding a live program to the rules of rate/validator.h, under VRSREF_CHECK. */
#pragma once
#include "driver/resource/resource.h"

typedef struct VrsLiveValidator {
    VrsValidator rules;
    VkDevice device;
    const char *where; /* the command, or the pass and draw */
} VrsLiveValidator;

/* Fills `live`, and returns its rules. They log a warning for the first breach of each on the device. */
const VrsValidator *vrs_live_rules(VrsLiveValidator *live, VkDevice device, const char *where);

/* Until the end of the block. */
#define VRS_LIVE_RULES(device, where) vrs_live_rules(&(VrsLiveValidator){0}, device, where)
