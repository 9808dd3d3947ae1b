#include "image/bounds/lod.h"

#include "image/bounds/cube.h"

enum {
    QUAD_LANES = 4,
    LEAST_MAX_LOD_BIAS = 2, /* "Required Limits": maxSamplerLodBias */
    FAR_LOD = 1 << 12,      /* beyond every clamp of a sampler */
    LINEAR_TEXELS = 2,      /* that one linear lookup spans along an axis */
};

/* What a level of detail comes from: where the lookups are, and their derivatives along x and y. */
typedef struct Footprint {
    Range coord[3], along[2][3];
} Footprint;

/* Within 2e-6, and the same on every processor, which libm's is not. */
static double logarithm(double value) {
    if (value < 1 / BEYOND_FLOATS || value > BEYOND_FLOATS)
        return value < 1 ? -FAR_LOD : FAR_LOD;
    int exponent;
    const double mantissa = frexp(value * M_SQRT2, &exponent) * M_SQRT2;
    const double t = (mantissa - 1) / (mantissa + 1), square = t * t;
    return exponent - 1 + 2 * M_LOG2E * t * (1 + square * (1.0 / 3 + square / 5));
}

/* "Derivative Operations": fine or coarse, so along either row or column of the quad. */
static void differentiate(const VrsLookupRange *range, uint32_t first, uint32_t axes, Footprint *footprint) {
    for (uint32_t axis = 0; axis < axes; axis++) {
        Range at[QUAD_LANES];
        for (uint32_t n = 0; n < QUAD_LANES; n++)
            at[n] = position_range(range->low.coord[axis], range->high.coord[axis], first + n);
        footprint->coord[axis] = range_hull(range_hull(at[0], at[1]), range_hull(at[2], at[3]));
        footprint->along[0][axis] = range_hull(range_subtract(at[1], at[0]), range_subtract(at[3], at[2]));
        footprint->along[1][axis] = range_hull(range_subtract(at[2], at[0]), range_subtract(at[3], at[1]));
        for (int n = 0; n < 2; n++)
            if (range->low.derivative_scale[n])
                footprint->along[n][axis] =
                    range_scale(footprint->along[n][axis], range->low.derivative_scale[n]->f[first]);
    }
}

static void take_gradients(const VrsLookupRange *range, uint32_t lane, uint32_t axes, Footprint *footprint) {
    for (uint32_t axis = 0; axis < axes; axis++) {
        footprint->coord[axis] = position_range(range->low.coord[axis], range->high.coord[axis], lane);
        footprint->along[0][axis] = position_range(range->low.dx[axis], range->high.dx[axis], lane);
        footprint->along[1][axis] = position_range(range->low.dy[axis], range->high.dy[axis], lane);
        /* A device may make a quad of them, and take the differences of its projections onto a cube. */
        const Range at = footprint->coord[axis];
        const Range step = range_hull(range_hull(footprint->along[0][axis], footprint->along[1][axis]), (Range){0, 0});
        footprint->coord[axis] = (Range){at.low + step.low, at.high + step.high};
    }
}

/* The least that the shorter scale factor may be. It "should" be the minor axis of the footprint's ellipse, which is at
 * least the area over the diagonal. */
static double least_minor_axis(Range texels[2][3], const Range factors[2]) {
    const Range area =
        range_subtract(range_multiply(texels[0][0], texels[1][1]), range_multiply(texels[0][1], texels[1][0]));
    double square = 0;
    for (int n = 0; n < 2; n++)
        for (int axis = 0; axis < 3; axis++)
            square += range_abs(texels[n][axis]).high * range_abs(texels[n][axis]).high;
    const double shorter = VRS_MIN(factors[0].low, factors[1].low);
    return square > 0 ? VRS_MIN(shorter, range_abs(area).low / sqrt(square)) : 0;
}

/* "Scale Factor Operation": rho max over eta. */
static Range scale_factor(const VrsTexture *texture, const VrsSampler *sampler, const Range along[2][3]) {
    Range texels[2][3] = {0}, factors[2] = {0};
    for (int n = 0; n < 2; n++) {
        for (uint32_t axis = 0; axis < texture->dimensions; axis++) {
            texels[n][axis] = range_scale(along[n][axis], texture->size[axis]);
            const Range magnitude = range_abs(texels[n][axis]);
            factors[n] = (Range){VRS_MAX(factors[n].low, magnitude.low), factors[n].high + M_SQRT2 * magnitude.high};
        }
    }
    Range factor = {VRS_MAX(factors[0].low, factors[1].low), VRS_MAX(factors[0].high, factors[1].high)};
    if (factor.high >= BEYOND_FLOATS)
        return (Range){0, INFINITY}; /* it may overflow, or be NaN */
    if (sampler->anisotropy <= 1)
        return factor;
    /* Eta may be rounded up to a supported rate, of which the powers of two are taken to be some. */
    const double most_probes = 2 << vrs_log2((uint32_t)round_up(sampler->anisotropy) - 1);
    factor.low = VRS_MAX(factor.low / most_probes, least_minor_axis(texels, factors) / 2);
    if (texture->dimensions != 2)
        return factor;
    /* It is less than the ratio only at the sampler's limit, or where the footprint is small. */
    const double least_limit = 1 << vrs_log2((uint32_t)sampler->anisotropy);
    const double shorter = VRS_MIN(factors[0].high, factors[1].high);
    factor.high = VRS_MAX(VRS_MAX(shorter, factor.high / least_limit), VRS_MIN(factor.high, LINEAR_TEXELS));
    return factor;
}

/* "Cube Map Derivative Transformation", anywhere in the quad and on any of its faces. That covers differences of
 * projected coordinates too. */
static Range cube_scale_factor(const VrsTexture *texture, const VrsSampler *sampler, const Footprint *footprint) {
    Range factor = {INFINITY, 0};
    for (uint32_t faces = vrs_possible_faces(footprint->coord); faces; faces &= faces - 1) {
        Range position[3], change[3], along[2][3];
        vrs_turn_to_face(__builtin_ctz(faces), footprint->coord, position);
        if (position[2].low <= 1 / BEYOND_FLOATS)
            return (Range){0, INFINITY};
        const Range inverse = {1 / position[2].high, 1 / position[2].low};
        for (int n = 0; n < 2; n++) {
            vrs_turn_to_face(__builtin_ctz(faces), footprint->along[n], change);
            for (int k = 0; k < 2; k++) {
                const Range drift = range_multiply(range_multiply(position[k], inverse), change[2]);
                along[n][k] = range_clamp(range_multiply(range_subtract(change[k], drift), range_scale(inverse, 0.5)),
                                          -BEYOND_FLOATS, BEYOND_FLOATS);
            }
        }
        factor = range_hull(factor, scale_factor(texture, sampler, along));
    }
    return factor;
}

/* What all lanes share. The sampler's values may be snapped either way, like any level of detail. */
typedef struct Clamps {
    double steps, step; /* of mipmapPrecisionBits */
    Range bias, min_lod, max_lod;
} Clamps;

static inline Range snap(const Clamps *clamps, Range lod) {
    lod = range_clamp(lod, -FAR_LOD, FAR_LOD);
    return (Range){(double)round_down(lod.low * clamps->steps) * clamps->step,
                   (double)round_up(lod.high * clamps->steps) * clamps->step};
}

static Clamps find_clamps(const VrsSampler *sampler, uint32_t mipmap_bits) {
    Clamps clamps = {1 << mipmap_bits, 1.0 / (1 << mipmap_bits)};
    clamps.bias = snap(&clamps, (Range){sampler->bias, sampler->bias});
    clamps.min_lod = snap(&clamps, (Range){sampler->min_lod, sampler->min_lod});
    clamps.max_lod = snap(&clamps, (Range){sampler->max_lod, sampler->max_lod});
    return clamps;
}

/* Lambda base. It is to be "computed with mipmapPrecisionBits of accuracy", but the conformance suite passes a device
 * that has the required 4 bits, whatever it reports. lavapipe's logarithm needs that. */
static Range derive_lod(const VrsTexture *texture, const VrsSampler *sampler, const VrsLookupRange *range,
                        uint32_t lane, Lod *lod) {
    const double error = 1.0 / (1 << LEAST_PRECISION_BITS);
    const uint32_t axes = texture->cube ? 3 : texture->dimensions;
    Footprint footprint;
    if (range->low.lod_source == VRS_LOD_IMPLICIT)
        differentiate(range, lane / QUAD_LANES * QUAD_LANES, axes, &footprint);
    else
        take_gradients(range, lane, axes, &footprint);
    /* On a cube no level spans the probes that cross an edge. */
    lod->anisotropic = sampler->anisotropy > 1;
    for (uint32_t axis = 0; lod->anisotropic && axis < axes; axis++) {
        const double x = range_abs(footprint.along[0][axis]).high, y = range_abs(footprint.along[1][axis]).high;
        lod->reaches[0][axis] = texture->cube ? x + y : sqrt(x * x + y * y) / 2;
        lod->reaches[1][axis] = x + y;
    }
    const Range factor = texture->cube ? cube_scale_factor(texture, sampler, &footprint)
                                       : scale_factor(texture, sampler, footprint.along);
    return (Range){logarithm(factor.low * (1 - VRS_FIXED_FUNCTION_ERROR)) - error,
                   logarithm(factor.high * (1 + VRS_FIXED_FUNCTION_ERROR)) + error};
}

/* The device's limit is not known, but it admits the sampler's bias. */
static Range total_bias(const Clamps *clamps, const VrsLookupRange *range, uint32_t lane) {
    if (range->low.lod_source == VRS_LOD_EXPLICIT || !range->low.lod)
        return clamps->bias;
    const Range operand = operand_range(range->low.lod, range->high.lod, lane);
    const Range bias = snap(clamps, (Range){clamps->bias.low + operand.low, clamps->bias.high + operand.high});
    const double least_limit = VRS_MAX(range_abs(clamps->bias).low, LEAST_MAX_LOD_BIAS);
    return range_hull(bias, range_clamp(bias, -least_limit, least_limit));
}

/* "LOD Operation". */
static void clamp_lod(const VrsTexture *texture, const Clamps *clamps, const VrsLookupRange *range, uint32_t lane,
                      Range base, Lod *lod) {
    const Range bias = total_bias(clamps, range, lane);
    Range least = clamps->min_lod;
    if (range->low.min_lod) {
        const Range operand = snap(clamps, operand_range(range->low.min_lod, range->high.min_lod, lane));
        least = (Range){VRS_MAX(operand.low, least.low), VRS_MAX(operand.high, least.high)};
        lod->undefined = least.high > clamps->max_lod.high;
    }
    lod->unclamped = snap(clamps, (Range){base.low + bias.low, base.high + bias.high});
    const Range clamped = {VRS_CLAMP(lod->unclamped.low, least.low, clamps->max_lod.low),
                           VRS_CLAMP(lod->unclamped.high, least.high, clamps->max_lod.high)};
    lod->magnified = clamped.low <= 0;
    lod->minified = clamped.high > 0;
    lod->level = range_clamp(clamped, 0, texture->levels - 1);
}

static bool is_same(const VrsRow *low, const VrsRow *high, uint32_t a, uint32_t b) {
    return !low || (low->u[a] == low->u[b] && high->u[a] == high->u[b]);
}

void vrs_bound_lods(const VrsTexture *texture, const VrsSampler *sampler, const VrsLookupRange *range,
                    uint32_t mipmap_bits, Lod lods[VRS_LANES]) {
    const VrsLookup *low = &range->low, *high = &range->high;
    const Clamps clamps = find_clamps(sampler, mipmap_bits);
    uint32_t previous = VRS_LANES;
    Range base = {0};
    for (VrsLaneMask left = low->lanes; left; left &= left - 1) {
        const uint32_t lane = __builtin_ctzll(left);
        const bool is_explicit = low->lod_source == VRS_LOD_EXPLICIT;
        const bool shares = is_explicit
                                ? previous < VRS_LANES
                                : low->lod_source == VRS_LOD_IMPLICIT && previous / QUAD_LANES == lane / QUAD_LANES;
        lods[lane] = shares ? lods[previous] : (Lod){0};
        if (!shares || !is_same(low->lod, high->lod, lane, previous) ||
            !is_same(low->min_lod, high->min_lod, lane, previous)) {
            if (is_explicit)
                base = operand_range(low->lod, high->lod, lane);
            else if (!shares)
                base = derive_lod(texture, sampler, range, lane, &lods[lane]);
            clamp_lod(texture, &clamps, range, lane, base, &lods[lane]);
        }
        previous = lane;
    }
}
