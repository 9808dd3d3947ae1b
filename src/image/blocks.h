/* Decoders of the compressed formats, by the Khronos Data Format Specification. Each is a VrsBlockDecoder. */
#pragma once
#include "simd/sample.h"

/* To RGBA8. */
VrsBlockDecoder vrs_decode_bc1, vrs_decode_bc2, vrs_decode_bc3, vrs_decode_bc7;
/* To one or two normalized components of 16 bits, since interpolation gives more than 8. */
VrsBlockDecoder vrs_decode_bc4, vrs_decode_bc4_signed, vrs_decode_bc5, vrs_decode_bc5_signed;
/* To three half floats. */
VrsBlockDecoder vrs_decode_bc6h, vrs_decode_bc6h_signed;

/* To RGBA8. */
VrsBlockDecoder vrs_decode_etc2, vrs_decode_etc2_punch_through, vrs_decode_etc2_alpha;
/* To one or two normalized components of 11 bits, each in 16. */
VrsBlockDecoder vrs_decode_eac_r11, vrs_decode_eac_r11_signed, vrs_decode_eac_rg11, vrs_decode_eac_rg11_signed;

// clang-format off
#define VRS_ASTC_FOOTPRINTS(X)                                                                                         \
    X(4, 4) X(5, 4) X(5, 5) X(6, 5) X(6, 6) X(8, 5) X(8, 6) X(8, 8) X(10, 5) X(10, 6) X(10, 8) X(10, 10) X(12, 10)     \
    X(12, 12)
// clang-format on
/* To four half floats, and for sRGB to RGBA8. */
#define VRS_DECLARE_ASTC_DECODERS(width, height)                                                                       \
    VrsBlockDecoder vrs_decode_astc_##width##x##height, vrs_decode_astc_##width##x##height##_srgb;
VRS_ASTC_FOOTPRINTS(VRS_DECLARE_ASTC_DECODERS)
