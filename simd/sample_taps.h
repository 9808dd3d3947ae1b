/* The texels that a lookup reads, between the stages of sample_stages.h. */
#pragma once
#include "simd/sample_stages.h"

enum { SQUARE = 4 }; /* taps; bit 0 of their number steps along x, and bit 1 along y */

/* ---- sample_aim_kernels.c ---- */

/* What each lane reads of one level and slice: one texel, or a square of four. */
typedef struct Taps {
    uint32_t count;
    Vectors vectors;
    /* In the other vectors, each right texel follows the left one in memory, and only the left ones have elements. */
    Vectors scattered;
    VrsLaneMask outside[SQUARE]; /* in the border, or no texel at all */
    VrsRow elements[SQUARE], weights[SQUARE];
    VrsRow words[SQUARE][VRS_TEXEL_WORDS];
    VrsRow in_block[SQUARE]; /* if compressed, which texel of the element */
} Taps;

/* `first` is the element that the layer starts with. */
VEC_INLINE void set_tap(const VrsTexture *texture, Taps *taps, int tap, uint64_t n, vu first, vu row_pitch, vi x,
                        vi y) {
    vu column = (vu)x, row = (vu)y;
    if (texture->decode_block) {
        vi_store(&taps->in_block[tap].u[n], (vi)(row % VRS_BLOCK_SIZE * VRS_BLOCK_SIZE + column % VRS_BLOCK_SIZE));
        column /= VRS_BLOCK_SIZE;
        row /= VRS_BLOCK_SIZE;
    }
    vi_store(&taps->elements[tap].u[n], (vi)(first + row * row_pitch + column));
}

/* The part of a probe that one set of taps covers. */
typedef struct Part {
    VrsLaneMask lanes, linear;
    int second_level, second_slice; /* 0 or 1 */
} Part;

#define aim_taps VRS_PER_ISA(vrs_aim_taps)
void aim_taps(const Probe *probe, const Part *part, Taps *taps);

/* ---- sample_load_kernels.c ---- */

/* Whether one load can take two texels that lie side by side. */
VEC_INLINE bool loads_pairs(const VrsTexture *texture) {
    const uint32_t bytes = texture->element_bytes;
    return !texture->decode_block && bytes <= 8 && !(bytes & (bytes - 1));
}

#define load_taps VRS_PER_ISA(vrs_load_taps)
#define load_planes VRS_PER_ISA(vrs_load_planes)
#define read_tap VRS_PER_ISA(vrs_read_tap)
void load_taps(const VrsTexture *texture, Taps *taps);
/* For squares of texels that have four halves: each vector of words[side][c] gets component c of the top texels on
 * that side, and then of the bottom ones. */
void load_planes(const VrsTexture *texture, Taps *taps);
/* The values of a tap that load_taps() has loaded. "Texel Replacement" puts `border` in place of those outside. */
void read_tap(const VrsTexture *texture, const Taps *taps, uint32_t tap, const uint32_t border[4],
              VrsRow *const rgba[4]);
