/* The lowest and the highest value that Vulkan allows each sample of a pass, in the wanted cells. */
#pragma once
#include "diff/comparison.h"
#include "diff/origins.h"

/* Laid out as the target's picture is. */
typedef struct VrsPlaneBounds {
    VrsPicture picture;
    uint8_t *ends[2];
    uint8_t *png_ends[2]; /* of a plane that is compared as its PNG */
    VrsSampleOrigin *origins;
    bool is_read_as_stored;
} VrsPlaneBounds;

/* Start with all but the first zero. */
typedef struct VrsBounds {
    VrsComparison *comparison;
    VrsPlaneBounds *planes;
    VrsDrawShaders shaders;
} VrsBounds;

/* The ends are texels of the plane's format. */
typedef struct VrsSampleBounds {
    const uint8_t *low, *high;
    VrsSampleOrigin origin;
} VrsSampleBounds;

/* A request with the device's limits, and nothing else. */
bool vrs_start_request(const VrsComparison *comparison, VrsBoundsRequest *request);
void vrs_finish_request(VrsBoundsRequest *request);

/* Replaces the bounds by those of a variant. The planes' `variant` is then unspecified. */
bool vrs_render_bounds(VrsBounds *bounds, VrsVariant variant);

VrsSampleBounds vrs_sample_bounds(const VrsBounds *bounds, uint32_t plane, const VrsCell *cell, uint32_t bit,
                                  uint32_t sample);

void vrs_bounds_finish(VrsBounds *bounds);
