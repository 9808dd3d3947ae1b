#include "base/png.h"

#include "base/error.h"
#include "base/file.h"

#include <spng.h>
#include <stdlib.h>

enum { RGBA_BYTES = 4, ALPHA = 3, LARGEST_CHUNK_BYTES = 64 << 20, QUICK_COMPRESSION = 2 };

static void *fail_codec(VrsError *error, int status, const char *what) {
    if (status == SPNG_EMEM)
        vrs_fail_memory(error);
    else
        vrs_fail(error, "%s: %s", what, spng_strerror(status));
    return NULL;
}

static void *decode(spng_ctx *png, int format, uint32_t limit, uint32_t *width, uint32_t *height, VrsError *error) {
    struct spng_ihdr header;
    int status = spng_get_ihdr(png, &header);
    if (status)
        return fail_codec(error, status, "not a valid PNG");
    *width = header.width;
    *height = header.height;
    if (*width > limit || *height > limit) {
        vrs_fail(error, "the PNG is %ux%u; the limit is %u each way", *width, *height, limit);
        return NULL;
    }
    const size_t size = (size_t)*width * *height * RGBA_BYTES * (format == SPNG_FMT_RGBA16 ? 2 : 1);
    uint8_t *rgba = calloc(1, size);
    status = rgba ? spng_decode_image(png, rgba, size, format, SPNG_DECODE_TRNS) : SPNG_EMEM;
    if (!status)
        return rgba;
    free(rgba);
    return fail_codec(error, status, "not a valid PNG");
}

static void *decode_file(const void *file, size_t size, int format, uint32_t limit, uint32_t *width, uint32_t *height,
                         VrsError *error) {
    spng_ctx *png = spng_ctx_new(0);
    if (!png)
        return fail_codec(error, SPNG_EMEM, NULL);
    spng_set_chunk_limits(png, LARGEST_CHUNK_BYTES, LARGEST_CHUNK_BYTES);
    spng_set_png_buffer(png, file, size);
    void *rgba = decode(png, format, limit, width, height, error);
    spng_ctx_free(png);
    return rgba;
}

uint8_t *vrs_png_decode(const void *file, size_t size, uint32_t limit, uint32_t *width, uint32_t *height,
                        VrsError *error) {
    return decode_file(file, size, SPNG_FMT_RGBA8, limit, width, height, error);
}

uint16_t *vrs_png_decode_16(const void *file, size_t size, uint32_t limit, uint32_t *width, uint32_t *height,
                            VrsError *error) {
    return decode_file(file, size, SPNG_FMT_RGBA16, limit, width, height, error);
}

/* Alpha has no say, as it is all ones where the file has none. */
uint8_t *vrs_png_decode_integers(const void *file, size_t size, uint32_t limit, uint32_t *width, uint32_t *height,
                                 VrsError *error) {
    uint16_t *wide = vrs_png_decode_16(file, size, limit, width, height, error);
    if (!wide)
        return NULL;
    const size_t count = (size_t)*width * *height * RGBA_BYTES;
    uint16_t bits = 0;
    for (size_t i = 0; i < count; i++)
        bits |= i % RGBA_BYTES == ALPHA ? 0 : wide[i];
    uint8_t *narrow = (uint8_t *)wide;
    for (size_t i = 0; i < count; i++)
        narrow[i] = (uint8_t)((bits | wide[i]) > UINT8_MAX ? wide[i] >> 8 : wide[i]);
    return narrow;
}

void *vrs_png_encode(const uint8_t *rgba, uint32_t width, uint32_t height, size_t *size, VrsError *error) {
    spng_ctx *png = spng_ctx_new(SPNG_CTX_ENCODER);
    if (!png)
        return fail_codec(error, SPNG_EMEM, NULL);
    spng_set_option(png, SPNG_ENCODE_TO_BUFFER, 1);
    spng_set_option(png, SPNG_IMG_COMPRESSION_LEVEL, QUICK_COMPRESSION);
    spng_set_option(png, SPNG_FILTER_CHOICE, SPNG_FILTER_CHOICE_UP);
    struct spng_ihdr header = {width, height, .bit_depth = 8, .color_type = SPNG_COLOR_TYPE_TRUECOLOR_ALPHA};
    int status = spng_set_ihdr(png, &header);
    if (!status)
        status = spng_encode_image(png, rgba, (size_t)width * height * RGBA_BYTES, SPNG_FMT_PNG, SPNG_ENCODE_FINALIZE);
    void *file = status ? NULL : spng_get_png_buffer(png, size, &status);
    spng_ctx_free(png);
    return file ? file : fail_codec(error, status, "cannot make a PNG");
}

bool vrs_rgba_is_opaque(const uint8_t *rgba, size_t pixels) {
    for (size_t i = 0; i < pixels; i++)
        if (rgba[i * RGBA_BYTES + ALPHA] != UINT8_MAX)
            return false;
    return true;
}

bool vrs_png_save(const char *path, const uint8_t *rgba, uint32_t width, uint32_t height, VrsError *error) {
    size_t size = 0;
    void *file = vrs_png_encode(rgba, width, height, &size, error);
    const bool saved = file && vrs_write_file(path, file, size, error);
    free(file);
    return saved;
}
