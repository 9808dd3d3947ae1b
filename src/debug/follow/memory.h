/* Between texels and their addresses in the reference's memory, which is all that a shader knows of them. */
#pragma once
#include "debug/follow/walk.h"
#include "image/image.h"

typedef struct VrsStepImages {
    struct VrsStepImage {
        const VrsObject *object;
        VrsImage storage;
    } * items; /* the caller frees them */
    size_t count, capacity;
} VrsStepImages;

/* Prepares the walk's step. The addresses hold until another is played. */
bool vrs_find_step_images(VrsStepImages *images, const VrsWalk *walk, VrsError *error);

/* NULL, and a texel without an image, where there is none. */
const uint8_t *vrs_texel_address(const VrsStepImages *images, VrsTexel texel);
VrsTexel vrs_texel_at_address(const VrsStepImages *images, const uint8_t *address);
