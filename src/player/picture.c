#include "player/picture.h"

#include "base/error.h"
#include "base/file.h"
#include "base/png.h"
#include "base/util.h"
#include "schema/tables.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { RGBA = 4, ALPHA = 3, FULL = 255, BATCH = 64 };

const VrsFormat *vrs_picture_format(const VrsPicture *picture) {
    const VrsFormat *format = vrs_format(vrs_plane_format(picture->format, picture->aspect));
    return format && !format->is_wide ? format : NULL;
}

static uint8_t to_byte(VrsNumeric numeric, const VrsRow *row, uint32_t lane) {
    if (numeric == VRS_NUMERIC_UINT)
        return VRS_MIN(row->u[lane], FULL);
    if (numeric == VRS_NUMERIC_SINT)
        return VRS_CLAMP(row->i[lane], 0, FULL);
    const float value = row->f[lane];
    return value > 0 ? (uint8_t)lroundf(VRS_MIN(value, 1) * FULL) : 0;
}

static void decode_batch(const VrsPicture *picture, const uint8_t *texels, uint32_t count, uint8_t *rgba) {
    const VrsFormat *format = vrs_picture_format(picture);
    VrsRow words[VRS_TEXEL_WORDS], values[RGBA];
    memset(words, 0, sizeof words);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t packed[VRS_TEXEL_WORDS] = {0};
        memcpy(packed, texels + (size_t)i * picture->texel_bytes, picture->texel_bytes);
        for (uint32_t word = 0; word < VRS_TEXEL_WORDS; word++)
            words[word].u[i] = packed[word];
    }
    vrs_format_decode(VRS_ISA_SCALAR, format, words, (VrsRow *const[])VRS_FOUR_ROWS(values), count);
    const bool is_grey = picture->aspect != VK_IMAGE_ASPECT_COLOR_BIT;
    const bool has_alpha = memcmp(format->component_bits[ALPHA], (uint32_t[VRS_TEXEL_WORDS]){0},
                                  sizeof format->component_bits[ALPHA]) != 0;
    for (uint32_t i = 0; i < count; i++)
        for (uint32_t c = 0; c < RGBA; c++)
            *rgba++ = c == ALPHA && !has_alpha ? FULL : to_byte(format->numeric, &values[is_grey ? 0 : c], i);
}

/* Bytes pass as they are, so that sRGB stays encoded and a PNG reads back to the same texels. */
static void shuffle_batch(const char *layout, const uint8_t *texels, uint32_t count, uint8_t *rgba) {
    const size_t stride = strlen(layout);
    for (uint32_t c = 0; c < RGBA; c++) {
        const char *found = strchr(layout, "RGBA"[c]);
        const uint8_t absent = c == ALPHA ? FULL : 0;
        for (size_t i = 0; i < count; i++)
            rgba[i * RGBA + c] = found ? texels[i * stride + (found - layout)] : absent;
    }
}

static void convert_batch(const VrsPicture *picture, const char *layout, size_t first, uint32_t count, uint8_t *rgba) {
    const uint8_t *texels = (const uint8_t *)picture->texels + first * picture->texel_bytes;
    if (layout)
        shuffle_batch(layout, texels, count, rgba);
    else
        decode_batch(picture, texels, count, rgba);
}

static void average_batch(const VrsPicture *picture, const char *layout, size_t first, uint32_t count, uint8_t *rgba) {
    uint32_t sums[BATCH * RGBA] = {0};
    for (size_t sample = 0; sample < picture->samples; sample++) {
        convert_batch(picture, layout, first + sample * picture->width * picture->height, count, rgba);
        for (uint32_t i = 0; i < count * RGBA; i++)
            sums[i] += rgba[i];
    }
    for (uint32_t i = 0; i < count * RGBA; i++)
        rgba[i] = (sums[i] + picture->samples / 2) / picture->samples;
}

static void convert(const VrsPicture *picture, uint8_t *rgba) {
    const size_t area = (size_t)picture->width * picture->height;
    const char *layout = vrs_format_block(picture->format)->byte_layout;
    if (layout && strcmp(layout, "RGBA") == 0 && picture->samples == 1) {
        memcpy(rgba, picture->texels, area * picture->layers * RGBA);
        return;
    }
    for (size_t layer = 0; layer < picture->layers; layer++)
        for (size_t i = 0; i < area; i += BATCH)
            (picture->samples > 1 ? average_batch : convert_batch)(picture, layout, layer * picture->samples * area + i,
                                                                   VRS_MIN(BATCH, area - i),
                                                                   rgba + (layer * area + i) * RGBA);
}

void vrs_picture_to_rgba8(const VrsPicture *picture, uint8_t *rgba) {
    convert(picture, rgba);
    for (size_t i = 0; picture->is_opaque && i < (size_t)picture->width * picture->height * picture->layers; i++)
        rgba[i * RGBA + 3] = UINT8_MAX;
}

bool vrs_picture_read_rgba8(const VrsPicture *picture, uint32_t layer, uint32_t sample, uint8_t *rgba,
                            VrsError *error) {
    if (!vrs_picture_format(picture))
        return vrs_fail(error, "cannot turn %s into RGBA8", vrs_enum_name(&vrs_enum_VkFormat, picture->format));
    if (layer >= picture->layers || (sample != VRS_ALL_SAMPLES && sample >= picture->samples))
        return vrs_fail(error, "%s has layers 0 to %u and samples 0 to %u", picture->name, picture->layers - 1,
                        picture->samples - 1);
    const size_t plane = (size_t)layer * picture->samples + (sample == VRS_ALL_SAMPLES ? 0 : sample);
    VrsPicture part = *picture;
    part.texels = (const uint8_t *)picture->texels + plane * picture->width * picture->height * picture->texel_bytes;
    part.layers = 1;
    part.samples = sample == VRS_ALL_SAMPLES ? picture->samples : 1;
    vrs_picture_to_rgba8(&part, rgba);
    return true;
}

bool vrs_picture_save_png(const VrsPicture *picture, const char *path, VrsError *error) {
    if (!vrs_picture_format(picture))
        return vrs_fail(error, "%s: cannot turn %s into a PNG; save it raw", path,
                        vrs_enum_name(&vrs_enum_VkFormat, picture->format));
    uint8_t *rgba = malloc((size_t)picture->width * picture->height * picture->layers * RGBA);
    if (!rgba)
        return vrs_fail_memory(error);
    vrs_picture_to_rgba8(picture, rgba);
    const bool is_saved = vrs_png_save(path, rgba, picture->width, picture->height * picture->layers, error);
    free(rgba);
    return is_saved;
}

bool vrs_picture_save_raw(const VrsPicture *picture, const char *path, VrsError *error) {
    return vrs_write_file(path, picture->texels, picture->size, error);
}
