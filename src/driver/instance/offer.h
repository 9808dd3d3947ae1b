/* What a physical device offers: all that the driver has, less what its profile lacks and what the user has hidden. */
#pragma once
#include "driver/instance/extensions.h"
#include "driver/instance/feature_set.h"

#include <vrsref/rate.h>

typedef struct VrsOffer {
    VrsExtensionSet instance_extensions, device_extensions;
    VrsFeatures features;
} VrsOffer;

/* Everything but the extensions and features that VRSREF_WITHOUT names, and what depends on them. Fails on a name
 * that is neither, and then offers everything. */
bool vrs_offer_init(VrsOffer *offer, VrsError *error);

/* Takes away what the profile lacks. */
void vrs_offer_limit(VrsOffer *offer, const VrsRateDevice *profile);

/* The name of the feature at this offset in VrsFeatures, or NULL if no profile offers it. */
const char *vrs_feature_name(size_t offset);
