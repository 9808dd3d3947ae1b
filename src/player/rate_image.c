#include "player/rate_image.h"

#include "base/error.h"
#include "base/file.h"
#include "base/png.h"
#include "base/util.h"

#include <stdlib.h>
#include <string.h>

enum { RGBA = 4, LARGEST_CODE = 15, FULL = 255 };

bool vrs_choose_rate_encoding(const VrsScene *scene, const char *name, VrsRateEncoding *encoding, VrsError *error) {
    const bool is_godot =
        name ? strcmp(name, "godot") == 0 : scene->engine && strncmp(scene->engine, "Godot", strlen("Godot")) == 0;
    *encoding = is_godot ? VRS_RATE_ENCODING_GODOT : VRS_RATE_ENCODING_VULKAN;
    return !name || is_godot || strcmp(name, "vulkan") == 0 ||
           vrs_fail(error, "the encoding of a rate image is vulkan or godot, not \"%s\"", name);
}

/* Godot would take such a picture for 1x1 throughout. */
static bool holds_codes(const VrsScene *scene, const VrsRateImage *image) {
    for (uint32_t i = 0; i < scene->pass_count; i++)
        if (scene->passes[i].density_view)
            return false;
    for (size_t i = 0; i < (size_t)image->width * image->height; i++)
        if (VRS_MAX(image->rgba[i * RGBA], image->rgba[i * RGBA + 1]) > LARGEST_CODE)
            return false;
    return true;
}

bool vrs_rate_image_open(const VrsScene *scene, const char *path, const char *encoding, VrsRateImage *image,
                         VrsError *error) {
    *image = (VrsRateImage){0};
    if (!vrs_choose_rate_encoding(scene, encoding, &image->encoding, error))
        return false;
    size_t size;
    char *file = vrs_read_file(path, VRS_LIMIT_PNG_BYTES, &size, error);
    if (!file)
        return false;
    image->rgba = vrs_png_decode_integers(file, size, VRS_LIMIT_EXTENT, &image->width, &image->height, error);
    free(file);
    if (!image->rgba)
        return vrs_fail_at(error, "%s", path);
    if (!encoding && image->encoding == VRS_RATE_ENCODING_GODOT && holds_codes(scene, image))
        image->encoding = VRS_RATE_ENCODING_VULKAN;
    return true;
}

static uint8_t encode_axis(VrsRateEncoding encoding, bool is_density, uint32_t size) {
    if (!is_density)
        return (uint8_t)vrs_divide_up(FULL * vrs_log2(size), 2);
    /* Rounded down, as a device never takes a larger area than 1 / density. */
    return (uint8_t)(encoding == VRS_RATE_ENCODING_GODOT ? FULL - FULL / size : FULL / size);
}

void vrs_encode_rate(VrsRateEncoding encoding, bool is_density, VkExtent2D size, uint8_t rgba[4]) {
    rgba[0] = encode_axis(encoding, is_density, size.width);
    rgba[1] = encode_axis(encoding, is_density, size.height);
    rgba[2] = 0;
    rgba[3] = FULL;
    if (encoding == VRS_RATE_ENCODING_VULKAN && !is_density)
        memset(rgba, (int)(vrs_log2(size.width) << 2 | vrs_log2(size.height)), 3);
}

/* On a device whose fragments have up to 4 pixels a side, Godot doubles a side from 0.45 on and again from 0.95 on.
 * It then lengthens a side that is a quarter of the other. */
static uint8_t godot_code(const uint8_t *pixel) {
    const int x = (pixel[0] * 100 >= 45 * FULL) + (pixel[0] * 100 >= 95 * FULL);
    const int y = (pixel[1] * 100 >= 45 * FULL) + (pixel[1] * 100 >= 95 * FULL);
    return (uint8_t)(VRS_MAX(x, y - 1) << 2 | VRS_MAX(y, x - 1));
}

static uint8_t component(const VrsRateImage *image, const uint8_t *pixel, bool is_density, char name) {
    const bool is_godot = image->encoding == VRS_RATE_ENCODING_GODOT;
    if (name != 'R' && (name != 'G' || !is_density))
        return 0;
    const uint8_t value = pixel[name == 'G'];
    if (is_density)
        return is_godot ? VRS_MAX(FULL - value, 1) : value;
    return is_godot ? godot_code(pixel) : value;
}

/* The pixel under the centre of a texel. */
static size_t nearest(uint32_t texel, uint32_t texels, uint32_t pixels) {
    return (2 * (uint64_t)texel + 1) * pixels / (2 * (uint64_t)texels);
}

bool vrs_rate_image_texels(const VrsRateImage *image, const VrsObject *view, bool is_density, uint8_t *texels,
                           VrsError *error) {
    const char *layout = vrs_format_block(view->view->format)->byte_layout;
    const VkExtent3D extent = vrs_view_extent(view);
    if (!layout)
        return vrs_fail(error, "a PNG cannot replace a map of the format %s",
                        vrs_enum_name(&vrs_enum_VkFormat, view->view->format));
    for (uint32_t y = 0; y < extent.height; y++)
        for (uint32_t x = 0; x < extent.width; x++) {
            const size_t column = nearest(x, extent.width, image->width),
                         row = nearest(y, extent.height, image->height);
            const uint8_t *pixel = image->rgba + (row * image->width + column) * RGBA;
            if (!is_density && image->encoding == VRS_RATE_ENCODING_VULKAN && pixel[0] > LARGEST_CODE)
                return vrs_fail(
                    error,
                    "pixel %zu,%zu of the rate image is %u, but the codes of rates end at %d. Save codes "
                    "as grey or red in 8 or 16 bits; for one of Godot's textures, give --rate-encoding godot",
                    column, row, pixel[0], LARGEST_CODE);
            for (const char *name = layout; *name; name++)
                *texels++ = component(image, pixel, is_density, *name);
        }
    return true;
}
