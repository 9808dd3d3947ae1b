#include "precision.h"

#include "support/test.h"

#include <float.h>
#include <math.h>
#include <spirv/unified1/GLSL.std.450.h>

/* ---- Choices ---- */

uint32_t device_choice(const Device *device, Freedom freedom, double key) {
    uint64_t state;
    memcpy(&state, &key, sizeof state);
    state = (state ^ state >> 32) * 0x9e3779b97f4a7c15u + device->seed * FREEDOM_COUNT + freedom;
    return test_random(&state);
}

bool device_chooses(const Device *device, Freedom freedom, double key) {
    return is_free(device, freedom) && device_choice(device, freedom, key) % 2;
}

double device_lean(const Device *device, double x) {
    switch (device->lean) {
    case LEAN_UP: return 1;
    case LEAN_DOWN: return -1;
    case LEAN_OUTWARDS: return copysign(1, x);
    case LEAN_INWARDS: return -copysign(1, x);
    case LEAN_EITHER_END: return device_choice(device, FREE_ERRORS, x) % 2 ? 1 : -1;
    default: return device_choice(device, FREE_ERRORS, x) * 0x1p-31 - 1;
    }
}

static bool chooses(const Calculation *c, Freedom freedom, double key) {
    return !c->is_exact && device_chooses(c->device, freedom, key);
}

void undefined_if(Calculation *c, Freedom freedom, bool condition) {
    c->is_undefined |= condition && is_free(c->device, freedom);
}

/* ---- The two formats ---- */

static double least_normal(const Calculation *c) {
    return c->is_half ? 0x1p-14 : FLT_MIN;
}

static double largest(const Calculation *c) {
    return c->is_half ? 65504 : FLT_MAX;
}

/* Between the format's numbers from |x| upwards. */
static double spacing(const Calculation *c, double x) {
    return ldexp(c->is_half ? 0x1p-10 : FLT_EPSILON, ilogb(fmax(fabs(x), least_normal(c))));
}

/* "ULP": at a power of two it is the smaller of the two distances. */
static double ulp(const Calculation *c, double x) {
    return spacing(c, fmin(fabs(x), largest(c)) * (1 - DBL_EPSILON));
}

static double to_format(const Calculation *c, double x, double (*whole)(double)) {
    const double step = spacing(c, x);
    return whole(x / step) * step;
}

/* What any operand or result is subject to. `x` is the value before rounding. */
static double settle(Calculation *c, double x, double rounded) {
    if (isfinite(x) && fabs(rounded) > largest(c)) {
        const bool saturates = c->is_half ? chooses(c, FREE_ROUNDING, x) : !chooses(c, FREE_OVERFLOWS, x);
        rounded = copysign(saturates ? largest(c) : INFINITY, x);
    }
    undefined_if(c, FREE_INFINITIES, !isfinite(rounded));
    undefined_if(c, FREE_RELAXED_RANGE, c->is_relaxed && fabs(rounded) >= 0x1p14);
    if (fmin(fabs(x), fabs(rounded)) < least_normal(c) && x != 0 && !c->keeps_denormals && chooses(c, FREE_FLUSHING, x))
        rounded = copysign(0, x);
    return rounded == 0 && chooses(c, FREE_ZERO_SIGNS, x) ? -rounded : rounded;
}

double legal_rounding(Calculation *c, double x) {
    if (c->is_exact)
        return x;
    if (!isfinite(x))
        return settle(c, x, x);
    if (fabs(x) < FLT_MIN && !is_free(c->device, FREE_TINY_ERRORS))
        return settle(c, x, to_format(c, x, rint));
    return settle(c, x,
                  to_format(c, x,
                            !is_free(c->device, FREE_ROUNDING) ? rint
                            : device_lean(c->device, x) > 0    ? ceil
                                                               : floor));
}

double legal_operand(Calculation *c, double x) {
    return c->is_relaxed ? legal_rounding(c, x) : settle(c, x, x);
}

/* A number of the format within `error` of x. */
static double within(Calculation *c, double x, double error) {
    if (c->is_exact)
        return x;
    if (!isfinite(x) || !isfinite(error))
        return settle(c, x, x);
    error *= c->device->excess * is_free(c->device, FREE_ERRORS);
    const double low = to_format(c, x - error, ceil), high = to_format(c, x + error, floor);
    const double wanted = to_format(c, x + error * device_lean(c->device, x), rint);
    return settle(c, x, low <= high ? fmin(fmax(wanted, low), high) : wanted);
}

static double within_ulps(Calculation *c, double x, double ulps) {
    const double error = ulps * ulp(c, x);
    return within(c, x, is_free(c->device, FREE_TINY_ERRORS) ? error : fmin(error, fabs(x)));
}

/* ---- Instructions with a precision of their own ---- */

/* What the double loses of the sum still decides between which two floats it lies. */
double legal_sum(Calculation *c, double a, double b) {
    const double sum = a + b, lost = fabs(a) > fabs(b) ? b - (sum - a) : a - (sum - b);
    const bool counts = fabs(lost) > (is_free(c->device, FREE_TINY_ERRORS) ? 0 : FLT_TRUE_MIN / 2.0);
    const bool looks_exact = isfinite(sum) && counts && sum == (float)sum;
    return legal_rounding(c, looks_exact ? nextafter(sum, copysign(INFINITY, lost)) : sum);
}

static double product(Calculation *c, double a, double b) {
    return legal_rounding(c, a * b);
}

static double product_plus(Calculation *c, double a, double b, double addend) {
    return legal_sum(c, chooses(c, FREE_FUSING, a) ? a * b : product(c, a, b), addend);
}

static double quotient(Calculation *c, double a, double b) {
    undefined_if(c, FREE_FAR_DIVISORS, b != 0 && (fabs(b) < least_normal(c) || fabs(b) > 1 / least_normal(c)));
    undefined_if(c, FREE_UNDEFINED, a == 0 && b == 0);
    return within_ulps(c, a / b, 2.5);
}

static double exponential(Calculation *c, double (*function)(double), double x) {
    return within_ulps(c, function(x), (c->is_half ? 1 : 3) + 2 * fabs(x));
}

static double logarithm(Calculation *c, double (*function)(double), double x) {
    undefined_if(c, FREE_UNDEFINED, x <= 0);
    const double just_below = 1 - FLT_EPSILON;
    return x >= 0.5 && x <= 2 ? within(c, function(x), (c->is_half ? 0x1p-7 : 0x1p-21) * just_below)
                              : within_ulps(c, function(x), 3);
}

static double inverse_root(Calculation *c, double x) {
    undefined_if(c, FREE_UNDEFINED, x <= 0);
    return within_ulps(c, 1 / sqrt(x), 2);
}

static double circular(Calculation *c, double (*function)(double), double x) {
    undefined_if(c, FREE_WILD_ANGLES, fabs(x) > M_PI);
    if (isfinite(x) && fabs(x) > M_PI && chooses(c, FREE_FAR_ANGLES, x))
        return legal_rounding(c, device_lean(c->device, x));
    return within(c, function(x), c->is_half ? 0x1p-7 : 0x1p-11);
}

static double angle(Calculation *c, double y, double x) {
    undefined_if(c, FREE_UNDEFINED, x == 0 && y == 0);
    return within_ulps(c, atan2(y, x), c->is_half ? 5 : 4096);
}

/* ---- "Inherited From ..." ---- */

typedef double Formula(Calculation *c, const Operands *o);

/* The result may be as far from the true one as the formula's is, on either side. */
static double inherit(Calculation *c, Formula *formula, const Operands *o) {
    const double result = formula(c, o);
    const bool may_be_flushed = result == 0 && !is_free(c->device, FREE_FAR_MIRRORING);
    if (!isfinite(result) || may_be_flushed || !chooses(c, FREE_MIRRORING, result))
        return result;
    const double x = formula(&(Calculation){c->device, .is_exact = true}, o);
    const double short_of_the_end = 1 - FLT_EPSILON; /* as x is only a double */
    const double mirrored = to_format(c, x + (x - result) * short_of_the_end, x > result ? floor : ceil);
    return fabs(mirrored - x) <= fabs(result - x) && fabs(mirrored) <= largest(c) ? mirrored : result;
}

static double inherit_far(Calculation *c, Formula *formula, const Operands *o) {
    return is_free(c->device, FREE_FAR_MIRRORING) ? inherit(c, formula, o) : formula(c, o);
}

static double root_formula(Calculation *c, const Operands *o) {
    return quotient(c, 1, inverse_root(c, o->at[0][0]));
}

/* GLSL.std.450 defines the root of zero, though the formula passes through an infinity there. */
static double root(Calculation *c, double x) {
    Operands operands;
    operands.at[0][0] = x;
    return x == 0 ? x : inherit(c, root_formula, &operands);
}

static double dot(Calculation *c, const double *a, uint32_t a_stride, const double *b, uint32_t count) {
    double terms[LITERAL_SCALARS] = {0};
    for (uint32_t n = 0; n < count; n++)
        terms[n] = n && chooses(c, FREE_FUSING, a[0]) ? a[n * a_stride] * b[n] : product(c, a[n * a_stride], b[n]);
    uint32_t order = chooses(c, FREE_REORDERING, count) ? device_choice(c->device, FREE_REORDERING, b[0]) : 0;
    for (; count > 1; count--, order /= LITERAL_SCALARS) {
        const uint32_t first = order % count, second = (first + 1 + order / count % (count - 1)) % count;
        const uint32_t kept = first < second ? first : second, dropped = first + second - kept;
        terms[kept] = legal_sum(c, terms[first], terms[second]);
        memmove(terms + dropped, terms + dropped + 1, (count - 1 - dropped) * sizeof *terms);
    }
    return terms[0];
}

static double mix(Calculation *c, double x, double y, double a) {
    if (chooses(c, FREE_REORDERING, 0))
        return product_plus(c, legal_sum(c, y, -x), a, x);
    return product_plus(c, y, a, product(c, x, legal_sum(c, 1, -a)));
}

static double smooth_step(Calculation *c, double edge0, double edge1, double x) {
    undefined_if(c, FREE_UNDEFINED, edge0 == edge1);
    undefined_if(c, FREE_REVERSED_EDGES, edge0 > edge1);
    const double t = fmin(fmax(quotient(c, legal_sum(c, x, -edge0), legal_sum(c, edge1, -edge0)), 0), 1);
    const double rest = product_plus(c, -2, t, 3);
    return chooses(c, FREE_REORDERING, 0) ? product(c, t, product(c, t, rest)) : product(c, product(c, t, t), rest);
}

/* GLSL.std.450 defines the positive powers of zero, though the formula does not. */
static double power(Calculation *c, double x, double y) {
    return x == 0 && y > 0 ? 0 : exponential(c, exp2, product(c, y, logarithm(c, log2, x)));
}

static double hyperbolic(Calculation *c, double x, double sign) {
    return product(c, legal_sum(c, exponential(c, exp, x), sign * exponential(c, exp, -x)), 0.5);
}

static double refract(Calculation *c, const double *incident, const double *normal, double eta, const Operands *o) {
    const double cosine = dot(c, normal, 1, incident, o->literal->sizes[0]);
    const double k = product_plus(c, -product(c, eta, eta), product_plus(c, -cosine, cosine, 1), 1);
    return k < 0 ? 0
                 : product_plus(c, -product_plus(c, eta, cosine, root(c, k)), normal[o->n],
                                product(c, eta, incident[o->n]));
}

static double geometric_formula(Calculation *c, const Operands *o) {
    const double *a = o->at[0], *b = o->at[1];
    const uint32_t size = o->literal->sizes[0], n = o->n;
    switch (o->literal->extended) {
    case GLSLstd450Length: return root(c, dot(c, a, 1, a, size));
    case GLSLstd450Distance: {
        double difference[LITERAL_SCALARS] = {0};
        for (uint32_t k = 0; k < size; k++)
            difference[k] = legal_sum(c, a[k], -b[k]);
        return root(c, dot(c, difference, 1, difference, size));
    }
    case GLSLstd450Cross:
        return product_plus(c, a[(n + 1) % 3], b[(n + 2) % 3], -product(c, a[(n + 2) % 3], b[(n + 1) % 3]));
    case GLSLstd450Normalize: return product(c, a[n], inverse_root(c, dot(c, a, 1, a, size)));
    case GLSLstd450FaceForward: return dot(c, o->at[2], 1, b, size) < 0 ? a[n] : -a[n];
    case GLSLstd450Reflect: return product_plus(c, product(c, -2, dot(c, b, 1, a, size)), b[n], a[n]);
    default: return refract(c, a, b, o->at[2][0], o);
    }
}

static double extended_formula(Calculation *c, const Operands *o) {
    const double x = o->at[0][o->n], y = o->at[1][o->n], z = o->at[2][o->n];
    switch (o->literal->extended) {
    case GLSLstd450Fma: return product_plus(c, x, y, z);
    case GLSLstd450Pow: return power(c, x, y);
    case GLSLstd450Radians: return product(c, x, legal_rounding(c, M_PI / 180));
    case GLSLstd450Degrees: return product(c, x, legal_rounding(c, 180 / M_PI));
    case GLSLstd450Tan: return quotient(c, circular(c, sin, x), circular(c, cos, x));
    case GLSLstd450Asin: return angle(c, x, root(c, product_plus(c, -x, x, 1)));
    case GLSLstd450Acos: return angle(c, root(c, product_plus(c, -x, x, 1)), x);
    case GLSLstd450Sinh: return hyperbolic(c, x, -1);
    case GLSLstd450Cosh: return hyperbolic(c, x, 1);
    case GLSLstd450Tanh: return quotient(c, hyperbolic(c, x, -1), hyperbolic(c, x, 1));
    case GLSLstd450Asinh: return logarithm(c, log, legal_sum(c, x, root(c, product_plus(c, x, x, 1))));
    case GLSLstd450Acosh: return logarithm(c, log, legal_sum(c, x, root(c, product_plus(c, x, x, -1))));
    case GLSLstd450Atanh:
        return product(c, logarithm(c, log, quotient(c, legal_sum(c, 1, x), legal_sum(c, 1, -x))), 0.5);
    case GLSLstd450FMix: return mix(c, x, y, z);
    case GLSLstd450SmoothStep: return smooth_step(c, x, y, z);
    default: return geometric_formula(c, o);
    }
}

/* Matrices are in the order of their columns. */
static double core_formula(Calculation *c, const Operands *o) {
    const Literal *literal = o->literal;
    if (literal->op == SpvOpFRem || literal->op == SpvOpFMod) {
        const double x = o->at[0][o->n], y = o->at[1][o->n];
        undefined_if(c, FREE_UNDEFINED, y == 0);
        return product_plus(c, -y, (literal->op == SpvOpFMod ? floor : trunc)(quotient(c, x, y)), x);
    }
    const uint32_t rows = literal->rows ? literal->rows : 1, inner = literal->sizes[0] / rows;
    return dot(c, o->at[0] + o->n % rows, rows, o->at[1] + o->n / rows * inner, inner);
}

/* ---- All instructions ---- */

static double extended_result(Calculation *c, const Operands *o) {
    const double x = o->at[0][o->n], y = o->at[1][o->n], z = o->at[2][o->n];
    switch (o->literal->extended) {
    case GLSLstd450Round: /* a half goes either way */
        return !is_free(c->device, FREE_ROUNDING) ? rint(x)
               : device_lean(c->device, x) > 0    ? floor(x + 0.5)
                                                  : ceil(x - 0.5);
    case GLSLstd450RoundEven: return rint(x);
    case GLSLstd450Trunc: return trunc(x);
    case GLSLstd450FAbs: return fabs(x);
    case GLSLstd450FSign: return (x > 0) - (x < 0);
    case GLSLstd450Floor: return floor(x);
    case GLSLstd450Ceil: return ceil(x);
    case GLSLstd450Fract: return legal_sum(c, x, -floor(x));
    case GLSLstd450Sin: return circular(c, sin, x);
    case GLSLstd450Cos: return circular(c, cos, x);
    case GLSLstd450Atan: return angle(c, x, 1);
    case GLSLstd450Atan2: return angle(c, x, y);
    case GLSLstd450Exp: return exponential(c, exp, x);
    case GLSLstd450Exp2: return exponential(c, exp2, x);
    case GLSLstd450Log: return logarithm(c, log, x);
    case GLSLstd450Log2: return logarithm(c, log2, x);
    case GLSLstd450Sqrt: return root(c, x);
    case GLSLstd450InverseSqrt: return inverse_root(c, x);
    case GLSLstd450FMin: return fmin(x, y);
    case GLSLstd450FMax: return fmax(x, y);
    case GLSLstd450FClamp: undefined_if(c, FREE_UNDEFINED, y > z); return fmin(fmax(x, y), z);
    case GLSLstd450Step: return !(y < x);
    case GLSLstd450Ldexp: undefined_if(c, FREE_UNDEFINED, y > 128); return legal_rounding(c, scalbln(x, (long)y));
    case GLSLstd450FMix:
    case GLSLstd450SmoothStep:
    case GLSLstd450Length:
    case GLSLstd450Normalize: return inherit(c, extended_formula, o);
    default: return inherit_far(c, extended_formula, o);
    }
}

double legal_result(Calculation *c, const Operands *o) {
    const double x = o->at[0][o->n], y = o->at[1][o->n];
    switch (o->literal->op) {
    case SpvOpExtInst: return extended_result(c, o);
    case SpvOpFNegate: return -x;
    case SpvOpFConvert: return legal_rounding(c, x);
    case SpvOpFAdd: return legal_sum(c, x, y);
    case SpvOpFSub: return legal_sum(c, x, -y);
    case SpvOpFMul:
    case SpvOpVectorTimesScalar:
    case SpvOpMatrixTimesScalar: return product(c, x, y);
    case SpvOpOuterProduct:
        return product(c, o->at[0][o->n % o->literal->sizes[0]], o->at[1][o->n / o->literal->sizes[0]]);
    case SpvOpFDiv: return quotient(c, x, y);
    case SpvOpFRem:
    case SpvOpFMod: return inherit_far(c, core_formula, o);
    default: return inherit(c, core_formula, o);
    }
}
