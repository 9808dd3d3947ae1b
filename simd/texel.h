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
    VRS_CODING_SRGB, /* 8 bits */
    VRS_CODING_FLOAT,
    VRS_CODING_HALF,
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

/* Inputs and outputs do not overlap. */
typedef struct VrsTexelKernels {
    /* These work on at least the first `lanes` lanes. Decoding skips components that are NULL, and encoding
     * clamps to the range of the field, integers too. */
    void (*decode)(const VrsTexelLayout *layout, const VrsRow *words, VrsRow *const rgba[4], uint32_t lanes);
    void (*encode)(const VrsTexelLayout *layout, const VrsRow *const rgba[4], VrsRow *words, uint32_t lanes);
    /* These move the texels whose numbers are in `elements`, for exactly the given lanes. */
    void (*load)(const uint8_t *data, uint32_t bytes, const VrsRow *elements, VrsRow *words, uint32_t lanes);
    /* Gives the lanes that it stored one by one. */
    VrsLaneMask (*store)(uint8_t *data, uint32_t bytes, const VrsRow *elements, const VrsRow *words, VrsLaneMask lanes);
    /* The lanes in which two runs of `lanes` texels are not the same. */
    VrsLaneMask (*differ)(const uint8_t *a, const uint8_t *b, uint32_t bytes, uint32_t lanes);
} VrsTexelKernels;

VRS_DECLARE_KERNELS(VrsTexelKernels, vrs_texel_kernels)
