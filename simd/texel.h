/* Kernels that convert between packed texels and the values that shaders see. */
#pragma once
#include "simd/isa.h"
#include "simd/row.h"

enum { VRS_TEXEL_WORDS = 4, VRS_MAX_TEXEL_BYTES = 4 * VRS_TEXEL_WORDS };

typedef enum VrsCoding {
    VRS_CODING_ABSENT,
    VRS_CODING_UNORM,
    VRS_CODING_SNORM,
    VRS_CODING_USCALED,
    VRS_CODING_SSCALED,
    VRS_CODING_UINT,
    VRS_CODING_SINT,
    VRS_CODING_SRGB,            /* 8 bits */
    VRS_CODING_SFLOAT,          /* 16 or 32 bits */
    VRS_CODING_UFLOAT,          /* 10 or 11 bits */
    VRS_CODING_SHARED_EXPONENT, /* 9 bits, scaled by the top 5 of the word */
} VrsCoding;

/* Where a component lies in a texel. None crosses a 32-bit word. */
typedef struct VrsField {
    uint8_t coding; /* VrsCoding */
    uint8_t word, shift, bits;
} VrsField;

typedef struct VrsTexelLayout {
    VrsField fields[4]; /* R, G, B, A */
    uint32_t bytes;
    uint32_t one; /* an absent alpha: the integer 1, or the bits of 1.0f */
} VrsTexelLayout;

/* Each works on at least the first `lanes` lanes. Inputs and outputs do not overlap. */
typedef struct VrsTexelKernels {
    /* Skips the components that are NULL. */
    void (*decode)(const VrsTexelLayout *layout, const VrsRow *words, VrsRow *const rgba[4], uint32_t lanes);
    void (*encode)(const VrsTexelLayout *layout, const VrsRow *const rgba[4], VrsRow *words, uint32_t lanes);
} VrsTexelKernels;

VRS_DECLARE_KERNELS(VrsTexelKernels, vrs_texel_kernels)
