/* A reversible filter that lets a zip's deflate compress texels: see "Planes" in docs/scenes.md. */
#pragma once
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define VRS_PLANES_EXTENSION "planes"

enum { VRS_PLANES_HEADER_BYTES = 12, VRS_PLANES_MAX_TEXEL_BYTES = 32 };
enum { VRS_PLANES_LEAST_BYTES = 64 << 10 }; /* smaller images are stored as they are */

/* Whole rows of texels, or of the blocks of a compressed format. */
typedef struct VrsRows {
    uint32_t width, texel_bytes;
} VrsRows;

/* Writes a header and `size` bytes to `file`. It tries the filter's variants on a sample, and takes the best. */
void vrs_encode_planes(const void *texels, size_t size, VrsRows rows, void *file);

/* `file` has a header and `size` bytes. False if the header is not that of so many bytes. */
bool vrs_decode_planes(const void *file, size_t size, void *texels);
