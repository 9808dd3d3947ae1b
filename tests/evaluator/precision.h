/* Floating-point arithmetic as some legal device might do it, from the appendix "Precision and Operation of SPIR-V
 * Instructions". Nothing here is shared with src/shader/bounds, so that each checks the other. */
#pragma once
#include "literal.h"

/* What a device may do. Without any, it rounds to nearest. */
#define FREEDOMS(X)                                                                                                    \
    X(ROUNDING, "rounding")             /* either neighbour of an inexact result */                                    \
    X(ERRORS, "errors")                 /* those of the appendix's tables */                                           \
    X(FUSING, "fusing")                 /* a product that is added is not rounded */                                   \
    X(REORDERING, "reordering")         /* another form of a formula that an instruction inherits from */              \
    X(MIRRORING, "mirroring")           /* the error of a dot product, root, mix or the like changes sides */          \
    X(FLUSHING, "flushing")             /* denormal operands and results of arithmetic are zero */                     \
    X(RELAXING, "relaxing")             /* a float with RelaxedPrecision is a half */                                  \
    X(UNDEFINED, "undefined")           /* any value, where SPIR-V or GLSL.std.450 says so */                          \
    X(FAR_ANGLES, "far-angles")         /* anything from -1 to 1, for sines and cosines beyond pi */                   \
    X(FAR_DIVISORS, "far-divisors")     /* any value, for a divisor near the ends of the format */                     \
    X(DERIVATIVES, "derivatives")       /* fine ones, where coarse ones would do */                                    \
    X(SECOND_ROW, "second-row")         /* coarse ones from the quad's second row or column */                         \
    X(INPUTS, "inputs")                 /* anywhere in their ranges, and not in the middle */                          \
    X(INFINITIES, "infinities")         /* any value, for an operand or a result that is infinite or NaN */            \
    X(OVERFLOWS, "overflows")           /* single precision overflows to infinity, and not to the largest float */     \
    X(EXACT_FLUSHING, "exact-flushing") /* denormal operands of comparisons, FMin, Floor and the like are zero */      \
    X(DIVERGENT_LOOKUPS, "divergent-lookups") /* any value, and not only any level, if a quad has parted */            \
    X(ZERO_SIGNS, "zero-signs")               /* the sign of a zero is ignored */                                      \
    X(RELAXED_RANGE, "relaxed-range")         /* any value, for a float with RelaxedPrecision from 2^14 on */          \
    X(RELAXED_INTEGERS, "relaxed-integers")   /* an integer with RelaxedPrecision has 16 bits */                       \
    /* Vulkan allows the rest too, but bounds do not cover them. */                                                    \
    X(WILD_ANGLES, "wild-angles")       /* any value at all, for sines and cosines beyond pi */                        \
    X(REVERSED_EDGES, "reversed-edges") /* any value, for SmoothStep with edge0 > edge1 */                             \
    X(TINY_ERRORS, "tiny-errors")       /* errors of a few denormals of single precision: 0 / 3 < 0 */                 \
    X(FAR_MIRRORING, "far-mirroring")   /* mirroring in the other formulas: mod(x, x) is -x */                         \
    X(SUBGROUPS, "subgroups")           /* each quad is alone in its subgroup */

#define FREEDOM_ENUMERATOR(name, text) FREE_##name,
typedef enum Freedom { FREEDOMS(FREEDOM_ENUMERATOR) FREEDOM_COUNT } Freedom;
enum { COVERED_FREEDOMS = (1 << FREE_WILD_ANGLES) - 1 };

/* Errors that all lean one way add up to the ends of a result's bounds, which independent ones seldom reach. */
typedef enum Lean { LEAN_UP, LEAN_DOWN, LEAN_OUTWARDS, LEAN_INWARDS, LEAN_EITHER_END, LEAN_ANYWHERE, LEANS } Lean;

/* Its choices are functions of the seed and the operands: like a real one, it gives equal results for equal operands.
 */
typedef struct Device {
    uint64_t seed;
    uint32_t freedoms; /* a bit for each */
    Lean lean;
    double excess; /* multiplies the errors of the tables; a legal device has 1 */
} Device;

/* The evaluation of one scalar of one instruction. */
typedef struct Calculation {
    const Device *device;
    bool is_half;
    bool is_relaxed; /* is_half on account of RelaxedPrecision */
    bool is_exact;   /* the infinitely precise result is wanted, for which a double stands */
    bool keeps_denormals;
    bool is_undefined; /* the result may be anything */
} Calculation;

typedef struct Operands {
    double at[LITERAL_OPERANDS][LITERAL_SCALARS]; /* a scalar operand is repeated */
    const Literal *literal;
    uint32_t n; /* the scalar of the result */
} Operands;

static inline bool is_free(const Device *device, Freedom freedom) {
    return device->freedoms >> freedom & 1;
}

/* Random bits that depend on the device, the freedom and `key`. */
uint32_t device_choice(const Device *device, Freedom freedom, double key);
/* Whether it has the freedom, and here uses it. */
bool device_chooses(const Device *device, Freedom freedom, double key);
/* From -1 to 1: where in its range a result near `x` lies. */
double device_lean(const Device *device, double x);

/* Notes that the result may be anything if `condition` holds and the device has the freedom. */
void undefined_if(Calculation *c, Freedom freedom, bool condition);
/* An operand as the instruction sees it. */
double legal_operand(Calculation *c, double x);
/* "Correctly rounded". */
double legal_rounding(Calculation *c, double x);
double legal_sum(Calculation *c, double a, double b);
/* Of an instruction whose operands and result are floats, but for the exponent of Ldexp. */
double legal_result(Calculation *c, const Operands *operands);
