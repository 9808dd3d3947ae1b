#include "compare/difference.h"

#include "base/error.h"
#include "base/png.h"
#include "base/util.h"

#include <stdlib.h>
#include <string.h>

enum { LARGEST_SIDE = 16384, STEP = UINT16_MAX / UINT8_MAX };

bool vrs_compared_picture_decode(VrsComparedPicture *picture, const void *file, size_t size, VrsError *error) {
    *picture = (VrsComparedPicture){0};
    VrsRgba *rgba = &picture->rgba;
    uint16_t *deep = vrs_png_decode_16(file, size, LARGEST_SIDE, &rgba->width, &rgba->height, error);
    if (!deep)
        return false;
    const size_t count = 4 * vrs_rgba_pixels(rgba);
    rgba->bytes = malloc(count);
    picture->low_bytes = malloc(count);
    const bool ok = rgba->bytes && picture->low_bytes;
    for (size_t i = 0; ok && i < count; i++) {
        rgba->bytes[i] = deep[i] >> 8;
        picture->low_bytes[i] = (uint8_t)deep[i];
    }
    free(deep);
    return ok || vrs_fail_memory(error);
}

void vrs_compared_picture_finish(VrsComparedPicture *picture) {
    free(picture->rgba.bytes);
    free(picture->low_bytes);
}

static int component(const VrsComparedPicture *picture, size_t i) {
    return picture->rgba.bytes[i] << 8 | (picture->low_bytes ? picture->low_bytes : picture->rgba.bytes)[i];
}

/* `seen` becomes the test picture with the reference's pixels under the mask, so that FLIP's filters spread no error
 * from there. */
static void find_changed_pixels(const VrsComparedPicture *reference, const VrsComparedPicture *test,
                                const VrsDifferenceOptions *options, VrsDifference *difference, uint8_t *seen) {
    int largest = 0;
    for (size_t pixel = 0; pixel < vrs_rgba_pixels(&test->rgba); pixel++) {
        const bool is_masked = vrs_is_masked(options->mask, pixel);
        memcpy(seen + 4 * pixel, (is_masked ? reference : test)->rgba.bytes + 4 * pixel, 4);
        for (size_t i = 4 * pixel; !is_masked && i < 4 * pixel + 4; i++) {
            const int distance = abs(component(reference, i) - component(test, i));
            const bool counts = distance > (int)options->tolerance * STEP;
            largest = VRS_MAX(largest, distance);
            difference->changed[pixel] |= counts;
            difference->alpha_changed |= counts && i % 4 == 3;
            difference->color_changed |= counts && i % 4 != 3;
        }
        difference->compared_pixels += !is_masked;
        difference->changed_pixels += difference->changed[pixel];
    }
    difference->largest = (double)largest / STEP;
}

static bool measure(const VrsRgba *reference, const VrsRgba *seen, const VrsDifferenceOptions *options,
                    VrsDifference *difference, VrsError *error) {
    const size_t pixels = vrs_rgba_pixels(seen);
    difference->errors = vrs_flip_map(reference, seen, options->ppd, vrs_isa_best(), error);
    if (!difference->errors)
        return false;
    for (size_t pixel = 0; options->mask && pixel < pixels; pixel++)
        if (vrs_is_masked(options->mask, pixel))
            difference->errors[pixel] = 0;
    difference->flip = vrs_sum_errors(difference->errors, pixels) / (double)difference->compared_pixels;
    difference->psnr = vrs_psnr(reference, seen, difference->compared_pixels);
    return vrs_find_changed_regions(difference->changed, seen->width, seen->height, &difference->regions, error);
}

bool vrs_find_difference(const VrsComparedPicture *reference, const VrsComparedPicture *test,
                         const VrsDifferenceOptions *options, VrsDifference *difference, VrsError *error) {
    *difference = (VrsDifference){0};
    VrsRgba seen = test->rgba;
    const VrsRgba *mask = options->mask;
    if (mask && (mask->width != seen.width || mask->height != seen.height))
        return vrs_fail(error, "the mask is %ux%u, and the picture %ux%u: they must have one size", mask->width,
                        mask->height, seen.width, seen.height);
    difference->changed = calloc(vrs_rgba_pixels(&seen), sizeof *difference->changed);
    seen.bytes = malloc(4 * vrs_rgba_pixels(&seen));
    bool ok = (difference->changed && seen.bytes) || vrs_fail_memory(error);
    if (ok) {
        find_changed_pixels(reference, test, options, difference, seen.bytes);
        ok = difference->compared_pixels
                 ? measure(&reference->rgba, &seen, options, difference, error)
                 : vrs_fail(error, "the mask hides every pixel: make it black or transparent where they count");
    }
    free(seen.bytes);
    return ok;
}

void vrs_difference_finish(VrsDifference *difference) {
    free(difference->changed);
    free(difference->errors);
}
