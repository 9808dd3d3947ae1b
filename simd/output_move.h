/* Moving a tile between its planes and an image's rows. Part of output_kernels.c.
 *
 * The unit is a strip: two pixel rows of a cell. */
#pragma once
#include "simd/output.h"
#include "simd/quad.h"
#include "simd/vec.h"

enum { CACHE_LINE = 64 };

typedef uint32_t Eight __attribute__((vector_size(32)));
typedef uint16_t EightHalves __attribute__((vector_size(16)));
typedef uint8_t EightBytes __attribute__((vector_size(8)));
typedef uint64_t FourPairs __attribute__((vector_size(32)));

/* A row of a strip: one vector for each word of its texels. */
typedef struct Texels {
    Eight words[4];
} Texels;

VEC_INLINE void unzip(const Eight *a, const Eight *b, Eight *even, Eight *odd) {
    *even = VRS_SHUFFLE(Eight, *a, *b, 0, 2, 4, 6, 8, 10, 12, 14);
    *odd = VRS_SHUFFLE(Eight, *a, *b, 1, 3, 5, 7, 9, 11, 13, 15);
}

VEC_INLINE void zip(const Eight *even, const Eight *odd, Eight *a, Eight *b) {
    *a = VRS_SHUFFLE(Eight, *even, *odd, 0, 8, 1, 9, 2, 10, 3, 11);
    *b = VRS_SHUFFLE(Eight, *even, *odd, 4, 12, 5, 13, 6, 14, 7, 15);
}

VEC_INLINE void read_eight(const uint8_t *from, uint32_t bytes, Texels *out) {
    Eight raw[4], half[4];
#pragma GCC unroll 4
    for (uint32_t n = 0; n < bytes / 4; n++)
        memcpy(&raw[n], from + n * sizeof *raw, sizeof *raw);
    if (bytes == 1) {
        EightBytes narrow;
        memcpy(&narrow, from, sizeof narrow);
        out->words[0] = __builtin_convertvector(__builtin_convertvector(narrow, EightHalves), Eight);
    } else if (bytes == 2) {
        EightHalves narrow;
        memcpy(&narrow, from, sizeof narrow);
        out->words[0] = __builtin_convertvector(narrow, Eight);
    } else if (bytes == 4) {
        out->words[0] = raw[0];
    } else if (bytes == 8) {
        unzip(&raw[0], &raw[1], &out->words[0], &out->words[1]);
    } else {
        unzip(&raw[0], &raw[1], &half[0], &half[2]);
        unzip(&raw[2], &raw[3], &half[1], &half[3]);
        unzip(&half[0], &half[1], &out->words[0], &out->words[2]);
        unzip(&half[2], &half[3], &out->words[1], &out->words[3]);
    }
}

VEC_INLINE void write_eight(uint8_t *to, uint32_t bytes, const Texels *in) {
    Eight raw[4], half[4];
    if (bytes == 1) {
        const EightBytes narrow =
            __builtin_convertvector(__builtin_convertvector(in->words[0], EightHalves), EightBytes);
        memcpy(to, &narrow, sizeof narrow);
    } else if (bytes == 2) {
        const EightHalves narrow = __builtin_convertvector(in->words[0], EightHalves);
        memcpy(to, &narrow, sizeof narrow);
    } else if (bytes == 4) {
        raw[0] = in->words[0];
    } else if (bytes == 8) {
        zip(&in->words[0], &in->words[1], &raw[0], &raw[1]);
    } else {
        zip(&in->words[0], &in->words[2], &half[0], &half[1]);
        zip(&in->words[1], &in->words[3], &half[2], &half[3]);
        zip(&half[0], &half[2], &raw[0], &raw[1]);
        zip(&half[1], &half[3], &raw[2], &raw[3]);
    }
#pragma GCC unroll 4
    for (uint32_t n = 0; n < bytes / 4; n++)
        memcpy(to + n * sizeof *raw, &raw[n], sizeof *raw);
}

/* In its cell a strip is two runs of four pairs of pixels, which alternate in y. */
VEC_INLINE void load_strip(uint32_t *lanes, const uint8_t *texel, size_t row_pitch, uint32_t bytes) {
    Texels upper, lower;
    read_eight(texel, bytes, &upper);
    read_eight(texel + row_pitch, bytes, &lower);
#pragma GCC unroll 4
    for (uint32_t word = 0; 4 * word < bytes; word++, lanes += VRS_LANES) {
        const FourPairs a = (FourPairs)upper.words[word], b = (FourPairs)lower.words[word];
        const FourPairs left = VRS_SHUFFLE(FourPairs, a, b, 0, 4, 1, 5);
        const FourPairs right = VRS_SHUFFLE(FourPairs, a, b, 2, 6, 3, 7);
        memcpy(lanes, &left, sizeof left);
        memcpy(lanes + VRS_BLOCK_LANES, &right, sizeof right);
    }
}

VEC_INLINE void store_strip(const uint32_t *lanes, uint8_t *texel, size_t row_pitch, uint32_t bytes) {
    Texels upper, lower;
#pragma GCC unroll 4
    for (uint32_t word = 0; 4 * word < bytes; word++, lanes += VRS_LANES) {
        FourPairs left, right;
        memcpy(&left, lanes, sizeof left);
        memcpy(&right, lanes + VRS_BLOCK_LANES, sizeof right);
        upper.words[word] = (Eight)VRS_SHUFFLE(FourPairs, left, right, 0, 2, 4, 6);
        lower.words[word] = (Eight)VRS_SHUFFLE(FourPairs, left, right, 1, 3, 5, 7);
    }
    write_eight(texel, bytes, &upper);
    write_eight(texel + row_pitch, bytes, &lower);
}

VEC_INLINE void move_texel(uint32_t *lane, uint8_t *texel, uint32_t bytes, bool to_memory) {
    for (uint32_t at = 0; at < bytes; at += 4, lane += VRS_LANES) {
        const size_t size = bytes - at < 4 ? bytes - at : 4;
        uint32_t word = to_memory ? *lane : 0;
        if (to_memory) {
            memcpy(texel + at, &word, size);
        } else {
            memcpy(&word, texel + at, size);
            *lane = word;
        }
    }
}

/* From the first pixel up to the end, in the tile. */
typedef struct Box {
    uint32_t left, top, right, bottom;
} Box;

VEC_INLINE uint8_t *texel_in(const VrsTileWindow *window, uint32_t x, uint32_t y, uint32_t bytes) {
    return window->data + (y - window->y) * window->row_pitch + (size_t)(x - window->x) * bytes;
}

VEC_INLINE uint32_t *lane_in(const VrsPlanes *planes, uint32_t sample, uint32_t x, uint32_t y) {
    return vrs_cell_rows(planes, vrs_cell_at(x, y), sample)->u + vrs_lane_at(x, y);
}

/* A tile's rows are too short for the processor to see them coming. */
VEC_INLINE void prefetch_rows(const VrsTileWindow *window, uint32_t first, uint32_t end, uint32_t bytes) {
    for (uint32_t row = first; row < end && row < window->height; row++)
        for (uint32_t at = 0; at < window->width * bytes; at += CACHE_LINE)
            __builtin_prefetch(window->data + row * window->row_pitch + at);
}

/* `strips` is the part of the window that is whole strips. What lies around it goes texel by texel. */
VEC_INLINE void move_window(const VrsPlanes *planes, uint32_t sample, const VrsTileWindow *window, Box strips,
                            uint32_t bytes, bool to_memory) {
    const size_t cell_words = (size_t)planes->samples * planes->words * VRS_LANES;
    const uint32_t ahead = bytes < 8 ? 8 : 2;
    prefetch_rows(window, 0, ahead, bytes);
    for (uint32_t y = strips.top; y < strips.bottom; y += 2) {
        prefetch_rows(window, y - window->y + ahead, y - window->y + ahead + 2, bytes);
        uint32_t *lanes = lane_in(planes, sample, strips.left, y);
        for (uint32_t x = strips.left; x < strips.right; x += VRS_CELL_SIZE, lanes += cell_words)
            if (to_memory)
                store_strip(lanes, texel_in(window, x, y, bytes), window->row_pitch, bytes);
            else
                load_strip(lanes, texel_in(window, x, y, bytes), window->row_pitch, bytes);
    }
    for (uint32_t y = window->y; y < window->y + window->height; y++)
        for (uint32_t x = window->x; x < window->x + window->width; x++)
            if (x == strips.left && y >= strips.top && y < strips.bottom)
                x = strips.right - 1;
            else
                move_texel(lane_in(planes, sample, x, y), texel_in(window, x, y, bytes), bytes, to_memory);
}

VEC_INLINE void move_tile(const VrsPlanes *shared, uint32_t sample, const VrsTileWindow *place, bool to_memory) {
    const VrsPlanes planes = *shared; /* copies, which the stores cannot change */
    const VrsTileWindow window = *place;
    Box strips = {(window.x + VRS_CELL_SIZE - 1) & -VRS_CELL_SIZE, (window.y + 1) & -2,
                  (window.x + window.width) & -VRS_CELL_SIZE, (window.y + window.height) & -2};
    if (strips.left >= strips.right)
        strips = (Box){0};
    switch (window.texel_bytes) {
    case 1: move_window(&planes, sample, &window, strips, 1, to_memory); break;
    case 2: move_window(&planes, sample, &window, strips, 2, to_memory); break;
    case 4: move_window(&planes, sample, &window, strips, 4, to_memory); break;
    case 8: move_window(&planes, sample, &window, strips, 8, to_memory); break;
    case 16: move_window(&planes, sample, &window, strips, 16, to_memory); break;
    default: move_window(&planes, sample, &window, (Box){0}, window.texel_bytes, to_memory); break;
    }
}
