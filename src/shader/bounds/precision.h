/* What Vulkan's appendix "Precision and Operation of SPIR-V Instructions" allows, and what our own steps add. */
#pragma once
#include <float.h>
#include <stdbool.h>

/* "Correctly Rounded" leaves the direction open, so the result is either neighbour. */
#define ROUNDING_ULPS 1.0f
#define DIVISION_ULPS 2.5f
#define INVERSE_SQRT_ULPS 2.0f
#define LOG_ULPS 3.0f          /* outside [0.5, 2] */
#define EXP_ULPS_PER_UNIT 2.0f /* of |x| */

typedef struct Precision {
    bool is_half;
    float ulp;             /* the most that a unit in the last place is, as a share of a normal value */
    float least_normal;    /* anything smaller may be flushed to zero */
    float least_denormal;  /* the unit in the last place below that */
    float largest;         /* finite value */
    float largest_divisor; /* OpFDiv has no bound beyond it */
    float exp_ulps;
    float log_error;  /* absolute, inside [0.5, 2] */
    float sine_error; /* absolute, inside [-pi, pi] */
    float atan_ulps;
} Precision;

/* The columns of "Precision of Individual Operations". RelaxedPrecision gets the second. */
static const Precision SINGLE = {false, 0x1p-23f, 0x1p-126f, 0x1p-149f, FLT_MAX, 0x1p126f, 3, 0x1p-21f, 0x1p-11f, 4096};
static const Precision HALF = {true, 0x1p-10f, 0x1p-14f, 0x1p-24f, 65504, 0x1p14f, 1, 0x1p-7f, 0x1p-7f, 5};

/* SPIR-V's "Relaxed Precision" promises only the values below 2^14. */
#define LARGEST_RELAXED 0x1.ffcp13f

/* The bounds are themselves computed in single precision, rounded to nearest. These are relative, but for the sine. */
#define OWN_ROUNDING 0x1p-24f
/* The largest errors of simd/math.h, which tests/shader/arithmetic.c holds it to. */
#define OWN_EXP2_ERROR (1.5f * FLT_EPSILON)
#define OWN_LOG2_ERROR (2 * FLT_EPSILON)
#define OWN_SINE_ERROR (1.5f * FLT_EPSILON)
#define OWN_ATAN_ERROR (3 * FLT_EPSILON)
