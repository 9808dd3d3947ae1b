/* One aspect of one attachment, in each version that the diff compares, and the scale that differences are measured on.
 */
#pragma once
#include "base/assert.h"
#include "image/format.h"

#include <string.h>
#include <vrsref/picture.h>

enum { VRS_COMPONENTS = 4 };

/* A texel on a scale whose unit, the step, is the least difference that means anything in its format: 1/255 of a
 * fixed-point colour, about 1/256 of the value of a floating-point one. */
typedef struct VrsSteps {
    double at[VRS_COMPONENTS];
} VrsSteps;

/* Every version is laid out [sample][layer][y][x] in the extent of the pass, with unused bits zero. */
typedef struct VrsDiffPlane {
    const char *name;
    uint32_t target;
    VkImageAspectFlagBits aspect;
    bool as_png; /* the target is compared as its PNG would be */
    bool opaque; /* and without alpha, which that PNG lacks */
    const VrsFormat *format;
    VkExtent3D extent; /* the depth counts layers */
    uint32_t samples;
    size_t pixels;

    uint8_t *actual;        /* what is being judged */
    uint8_t *reference;     /* with the profile's choices */
    uint8_t *base;          /* with the legal rates that fit `actual` best; the same memory as `reference` at first */
    uint8_t *scrambled;     /* with a colour for each fragment, where structure needs it */
    uint8_t *blockiest;     /* with the freedoms that can make neighbours equal, where structure needs it */
    const uint8_t *variant; /* of the latest rendering */
    uint8_t *scratch;       /* what `variant` points to, where the player's layout is not this one */
    uint8_t *classes;       /* a VrsPixelClass for each pixel */
} VrsDiffPlane;

static inline size_t vrs_plane_size(const VrsDiffPlane *plane) {
    return plane->pixels * plane->samples * plane->format->bytes;
}

static inline const uint8_t *vrs_plane_texel(const VrsDiffPlane *plane, const uint8_t *version, size_t pixel,
                                             uint32_t sample) {
    VRS_ASSERT(version && pixel < plane->pixels && sample < plane->samples);
    return version + (sample * plane->pixels + pixel) * plane->format->bytes;
}

static inline bool vrs_texels_equal(const VrsDiffPlane *plane, const uint8_t *a, const uint8_t *b) {
    /* The constant size makes the usual case one comparison instead of a call. */
    return (plane->format->bytes == 4 ? memcmp(a, b, 4) : memcmp(a, b, plane->format->bytes)) == 0;
}

/* In all samples. */
static inline bool vrs_pixels_equal(const VrsDiffPlane *plane, const uint8_t *a, const uint8_t *b, size_t pixel) {
    for (uint32_t s = 0; s < plane->samples; s++)
        if (!vrs_texels_equal(plane, vrs_plane_texel(plane, a, pixel, s), vrs_plane_texel(plane, b, pixel, s)))
            return false;
    return true;
}

VrsSteps vrs_plane_steps(const VrsDiffPlane *plane, const uint8_t *texel);

/* In steps, of the component that differs most. The second is between `actual` and a version, over all samples. */
float vrs_texel_distance(const VrsDiffPlane *plane, const uint8_t *a, const uint8_t *b);
float vrs_pixel_distance(const VrsDiffPlane *plane, const uint8_t *version, size_t pixel);

/* `picture` needs no texels. */
bool vrs_plane_init(VrsDiffPlane *plane, const VrsPicture *picture, uint32_t target, bool as_png, VrsError *error);
void vrs_plane_set_extent(VrsDiffPlane *plane, VkExtent3D extent);

/* Makes `variant` show a picture of the target, until that picture changes. */
bool vrs_plane_show(VrsDiffPlane *plane, const VrsPicture *picture, VrsError *error);

/* A copy of `variant`, which the caller frees. */
uint8_t *vrs_plane_keep(const VrsDiffPlane *plane, VrsError *error);

/* A version as a picture of one layer, with the layers below each other. */
VrsPicture vrs_plane_picture(const VrsDiffPlane *plane, const uint8_t *version);

void vrs_planes_free(VrsDiffPlane *planes, uint32_t count);
