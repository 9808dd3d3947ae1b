/* Decoders of the BC formats, by the Khronos Data Format Specification. Each is a VrsBlockDecoder. */
#pragma once
#include "simd/sample.h"

/* To RGBA8. */
VrsBlockDecoder vrs_decode_bc1, vrs_decode_bc2, vrs_decode_bc3, vrs_decode_bc7;
/* To one or two normalized components of 16 bits, since interpolation gives more than 8. */
VrsBlockDecoder vrs_decode_bc4, vrs_decode_bc4_signed, vrs_decode_bc5, vrs_decode_bc5_signed;
/* To three half floats. */
VrsBlockDecoder vrs_decode_bc6h, vrs_decode_bc6h_signed;
