/* Where and how much two pictures of one size differ. */
#pragma once
#include "compare/quality.h"
#include "compare/regions.h"

typedef struct VrsComparedPicture {
    VrsRgba rgba;
    uint8_t *low_bytes; /* beside each of those, where it has 16 bits; else NULL */
} VrsComparedPicture;

/* From a PNG file's bytes. It is finished even after a failure. */
bool vrs_compared_picture_decode(VrsComparedPicture *picture, const void *file, size_t size, VrsError *error);
void vrs_compared_picture_finish(VrsComparedPicture *picture);

typedef struct VrsDifferenceOptions {
    const VrsRgba *mask; /* or NULL; see vrs_is_masked */
    uint32_t tolerance;  /* the steps of 1/255 by which a component may differ, and not count as changed */
    float ppd;
} VrsDifferenceOptions;

/* A mask hides the pixels in which it is neither black nor transparent. */
static inline bool vrs_is_masked(const VrsRgba *mask, size_t pixel) {
    const uint8_t *rgba = mask ? mask->bytes + 4 * pixel : NULL;
    return rgba && rgba[3] && (rgba[0] || rgba[1] || rgba[2]);
}

/* Masked pixels count in none of these. */
typedef struct VrsDifference {
    uint64_t compared_pixels, changed_pixels;
    double largest;     /* of any component, in steps of 1/255 */
    bool alpha_changed; /* which FLIP and PSNR do not see */
    bool color_changed;
    double flip, psnr;
    VrsChangedRegions regions;
    bool *changed; /* for each pixel */
    float *errors; /* likewise, by FLIP */
} VrsDifference;

/* `difference` is finished even after a failure. */
bool vrs_find_difference(const VrsComparedPicture *reference, const VrsComparedPicture *test,
                         const VrsDifferenceOptions *options, VrsDifference *difference, VrsError *error);
void vrs_difference_finish(VrsDifference *difference);
