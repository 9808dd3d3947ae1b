/* How precise the lookups of a scene must be on a device. */
#pragma once
#include "image/bounds/lookup.h"
#include "scene/model.h"

#include <string.h>
#include <vrsref/rate.h>

static inline VrsLookupLimits vrs_lookup_limits(const VrsScene *scene, const VrsRateDevice *device) {
    VrsLookupLimits limits = {device->sub_texel_bits, device->mipmap_bits};
    for (uint32_t i = 0; i < scene->feature_count; i++) {
        const VrsSceneFeature *feature = &scene->features[i];
        limits.robust_images |= feature->enabled && (strcmp(feature->name, "robustImageAccess") == 0 ||
                                                     strcmp(feature->name, "robustImageAccess2") == 0);
    }
    return limits;
}
