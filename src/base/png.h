/* PNG to and from 8-bit RGBA, in the library vrs_png. Values pass as they are: no gamma is read or written. */
#pragma once
#include <vrsref/base.h>

/* The caller frees what these return. An image wider or taller than `limit` is refused. */
uint8_t *vrs_png_decode(const void *file, size_t size, uint32_t limit, uint32_t *width, uint32_t *height,
                        VrsError *error);
/* For whole numbers, such as the codes of rates. A PNG of 16 bits has them as they are if all fit in 8, and else
 * widened, as an editor does. */
uint8_t *vrs_png_decode_integers(const void *file, size_t size, uint32_t limit, uint32_t *width, uint32_t *height,
                                 VrsError *error);
/* To 16 bits, which lose nothing of any PNG. */
uint16_t *vrs_png_decode_16(const void *file, size_t size, uint32_t limit, uint32_t *width, uint32_t *height,
                            VrsError *error);
void *vrs_png_encode(const uint8_t *rgba, uint32_t width, uint32_t height, size_t *size, VrsError *error);

bool vrs_rgba_is_opaque(const uint8_t *rgba, size_t pixels);

/* Replaces an existing file only with a complete one. */
bool vrs_png_save(const char *path, const uint8_t *rgba, uint32_t width, uint32_t height, VrsError *error);
