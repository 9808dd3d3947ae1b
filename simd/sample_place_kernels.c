/* From a lookup's operands to a layer, a cube face and levels. */
#include "simd/cube.h"
#include "simd/sample_stages.h"

#include <float.h>

static const VrsRow zeros;

/* ---- Faces and layers ---- */

VEC_INLINE void load_vector(const VrsRow *const rows[3], uint64_t n, vf vector[3]) {
    EACH_UNROLLED (axis, 3)
        vector[axis] = (vf)operand(rows[axis], n);
}

static void place_on_faces(const VrsLookup *lookup, Placement *placement) {
    EACH_OF (n, placement->vectors) {
        vf direction[3], turned[3];
        load_vector(lookup->coord, n, direction);
        vi face = select_face(direction);
        turn_to_face(face, direction, turned);
        vi_store(&placement->face.u[n], face);
        EACH_UNROLLED (axis, 2)
            vf_store(&placement->face_coord[axis].f[n], vf_saturate(turned[axis] / turned[2] * 0.5f + 0.5f));
    }
    placement->coord[0] = &placement->face_coord[0];
    placement->coord[1] = &placement->face_coord[1];
    placement->layer = &placement->face;
}

/* "Cube Map Derivative Transformation". */
VEC_INLINE void derivative_on_face(const VrsLookup *lookup, const Placement *placement, uint64_t n, vf derivative[3]) {
    vi face = vi_load(&placement->face.u[n]);
    vf direction[3], position[3], change[3];
    load_vector(lookup->coord, n, direction);
    turn_to_face(face, direction, position);
    turn_to_face(face, derivative, change);
    vf inverse = 1 / position[2];
    EACH_UNROLLED (axis, 2)
        derivative[axis] = (change[axis] - position[axis] * inverse * change[2]) * inverse * 0.5f;
}

VEC_INLINE void place_coordinates(const VrsTexture *texture, const VrsLookup *lookup, Placement *placement) {
    placement->vectors = vectors_of(lookup->lanes);
    placement->anisotropic = false;
    placement->layer = NULL;
    EACH_UNROLLED (axis, 3)
        placement->coord[axis] = lookup->coord[axis] ? lookup->coord[axis] : &zeros;
    if (texture->cube)
        place_on_faces(lookup, placement);
    if (!lookup->layer)
        return;
    const int32_t last = (int32_t)(texture->cube ? texture->layers / VRS_CUBE_FACES : texture->layers) - 1;
    EACH_OF (n, placement->vectors) {
        vi layer = vi_round(vf_clamp(vf_load(&lookup->layer->f[n]), vf_splat(0), vf_splat((float)last)));
        if (texture->cube)
            layer = layer * VRS_CUBE_FACES + vi_load(&placement->face.u[n]);
        vi_store(&placement->layer_row.u[n], layer);
    }
    placement->layer = &placement->layer_row;
}

/* ---- Scale factors ---- */

/* log2(sqrt(square)) by a minimax fit of the mantissa, within 1e-4 and exact at powers of two. */
VEC_INLINE vf lod_from_square(vf square) {
    vi bits = (vi)vf_clamp(square, vf_splat(0), vf_splat(FLT_MAX));
    vf m = (vf)((bits & 0x7fffff) | 0x3f800000) - 1;
    vf fit = vf_fma(vf_splat(-0.0423751368f), m, vf_splat(0.162782374f));
    fit = vf_fma(vf_fma(fit, m, vf_splat(-0.339964275f)), m, vf_splat(0.719506252f));
    return vf_fma(fit, m, vf_from_int((bits >> 23) - 127) * 0.5f);
}

/* In texels of the first level. */
VEC_INLINE vf squared_length(const VrsTexture *texture, const vf derivative[3], uint32_t dimensions) {
    vf sum = vf_splat(0);
#pragma GCC unroll 3
    for (uint32_t axis = 0; axis < 3; axis++) {
        if (axis == dimensions)
            break;
        vf texels = derivative[axis] * (float)(int32_t)texture->size[axis];
        sum = vf_fma(texels, texels, sum);
    }
    return sum;
}

/* Implicit derivatives are the coarse ones, as on GPUs. */
VEC_INLINE void differentiate(const float *quads, vf *dx, vf *dy) {
    vf corners[4];
    vf_load_quads(quads, corners);
    *dx = corners[1] - corners[0];
    *dy = corners[2] - corners[0];
}

/* A value of each lane from `n` on, or of each quad. */
VEC_INLINE void spread(bool by_quad, VrsRow *row, uint64_t n, vf value) {
    if (by_quad)
        vf_store_quads(&row->f[n], value);
    else
        vf_store(&row->f[n], value);
}

/* "Scale Factor Operation". Gives the level of detail, and fills in the probes if there are any. */
VEC_INLINE vf scale(const VrsTexture *texture, const VrsSampler *sampler, vf derivative[2][3], bool by_quad, uint64_t n,
                    Placement *placement) {
    const vf squares[2] = {squared_length(texture, derivative[0], texture->dimensions),
                           squared_length(texture, derivative[1], texture->dimensions)};
    const vf square = vf_max(squares[0], squares[1]);
    if (!placement->anisotropic)
        return lod_from_square(square);
    /* Keeps a ratio that is a whole number but for rounding from costing another probe. */
    const float slack = 1.0f / FILTER_ONE;
    vm along_y = vf_lt(squares[0], squares[1]);
    vf major = vf_select(along_y, squares[1], squares[0]), minor = vf_select(along_y, squares[0], squares[1]);
    /* The ratio may be lowered for a small footprint, and probes closer than a texel would add nothing. */
    vf ratio = major / vf_max(minor, vf_splat(1));
    ratio = vf_clamp(ratio, vf_splat(1), vf_splat(sampler->anisotropy * sampler->anisotropy));
    spread(by_quad, &placement->probes, n, -vf_floor(slack - vf_sqrt(ratio)));
    EACH_UNROLLED (axis, 3)
        spread(by_quad, &placement->major_axis[axis], n, vf_select(along_y, derivative[1][axis], derivative[0][axis]));
    return lod_from_square(square / ratio);
}

VEC_INLINE vf scale_quads(const VrsTexture *texture, const VrsSampler *sampler, uint64_t n, Placement *placement) {
    vf derivative[2][3] = {0};
    EACH_UNROLLED (axis, 3)
        if (axis < 2 || texture->dimensions == 3)
            differentiate(&placement->coord[axis]->f[n], &derivative[0][axis], &derivative[1][axis]);
    return scale(texture, sampler, derivative, true, n, placement);
}

typedef struct Derivatives {
    const VrsRow *along[2][3];
    VrsRow rows[2][3];
} Derivatives;

static void find_derivatives(const VrsLookup *lookup, Vectors vectors, Derivatives *derivatives) {
    for (int axis = 0; axis < 3; axis++) {
        bool implicit = lookup->lod_source == VRS_LOD_IMPLICIT && lookup->coord[axis];
        derivatives->along[0][axis] = implicit ? &derivatives->rows[0][axis] : lookup->dx[axis];
        derivatives->along[1][axis] = implicit ? &derivatives->rows[1][axis] : lookup->dy[axis];
        for (uint32_t n = 0; implicit && n < VRS_LANES; n += 4 * VEC_WIDTH) {
            vf dx, dy;
            differentiate(&lookup->coord[axis]->f[n], &dx, &dy);
            vf_store_quads(&derivatives->rows[0][axis].f[n], dx);
            vf_store_quads(&derivatives->rows[1][axis].f[n], dy);
        }
        for (int along = 0; implicit && along < 2; along++) {
            float *row = derivatives->rows[along][axis].f;
            EACH_OF (n, lookup->derivative_scale[along] ? vectors : 0)
                vf_store(row + n, vf_load(row + n) * vf_load(&lookup->derivative_scale[along]->f[n]));
        }
    }
}

static void scale_lanes(const VrsTexture *texture, const VrsSampler *sampler, const VrsLookup *lookup,
                        Placement *placement) {
    Derivatives derivatives;
    find_derivatives(lookup, placement->vectors, &derivatives);
    EACH_OF (n, placement->vectors) {
        vf derivative[2][3];
        EACH_UNROLLED (along, 2) {
            load_vector(derivatives.along[along], n, derivative[along]);
            if (texture->cube)
                derivative_on_face(lookup, placement, n, derivative[along]);
        }
        vf_store(&placement->lod.f[n], scale(texture, sampler, derivative, false, n, placement));
    }
}

/* ---- "LOD Operation" and "Image Level(s) Selection" ---- */

VEC_INLINE bool scales_by_quad(const VrsTexture *texture, const VrsLookup *lookup) {
    return lookup->lod_source == VRS_LOD_IMPLICIT && !texture->cube && !lookup->derivative_scale[0] &&
           !lookup->derivative_scale[1];
}

/* Gives the row that has the level of detail before the biases. */
static const VrsRow *find_base_lod(const VrsTexture *texture, const VrsSampler *sampler, const VrsLookup *lookup,
                                   Placement *placement) {
    if (lookup->lod_source == VRS_LOD_EXPLICIT)
        return lookup->lod ? lookup->lod : &zeros;
    if (scales_by_quad(texture, lookup))
        for (uint32_t n = 0; n < VRS_LANES; n += 4 * VEC_WIDTH)
            vf_store_quads(&placement->lod.f[n], scale_quads(texture, sampler, n, placement));
    else
        scale_lanes(texture, sampler, lookup, placement);
    return &placement->lod;
}

VEC_INLINE vf biased_lod(const VrsSampler *sampler, const VrsLookup *lookup, vf lod, uint64_t n) {
    vf bias = vf_splat(sampler->bias);
    if (lookup->lod_source == VRS_LOD_EXPLICIT)
        return lod + bias;
    if (lookup->lod)
        bias = vf_clamp(bias + vf_load(&lookup->lod->f[n]), vf_splat(-VRS_MAX_LOD_BIAS), vf_splat(VRS_MAX_LOD_BIAS));
    return lod + (bias + lookup->bias);
}

VEC_INLINE vf clamp_lod(const VrsSampler *sampler, const VrsLookup *lookup, vf lod, uint64_t n) {
    vf least = vf_splat(sampler->min_lod);
    if (lookup->min_lod)
        least = vf_max(vf_load(&lookup->min_lod->f[n]), least);
    return vf_clamp(lod, least, vf_splat(sampler->max_lod));
}

/* A vector of Placement.levels. */
VEC_INLINE vi select_levels(const VrsTexture *texture, const VrsSampler *sampler, vf lod) {
    const vf last = vf_from_int(vi_splat((int32_t)texture->levels - 1));
    const vi fixed = vi_round(vf_clamp(lod, vf_splat(0), last) * (float)FILTER_ONE);
    return sampler->linear_mip ? fixed : (fixed + FILTER_ONE / 2 - 1) & -FILTER_ONE;
}

VEC_INLINE vf final_lod(const VrsSampler *sampler, const VrsLookup *lookup, vf base, uint64_t n) {
    return clamp_lod(sampler, lookup, biased_lod(sampler, lookup, base, n), n);
}

/* The work is done once for all lanes, or once for each quad, where they cannot differ. */
VEC_INLINE void place_on_levels(const VrsTexture *restrict texture, const VrsSampler *restrict sampler,
                                const VrsLookup *restrict lookup, Placement *restrict placement) {
    const VrsRow *given = lookup->lod ? lookup->lod : &zeros;
    if (lookup->lod_source == VRS_LOD_EXPLICIT && !lookup->min_lod &&
        (!lookup->lod || lanes_agree(given, -1, lookup->lanes))) {
        const vf lod = final_lod(sampler, lookup, vf_splat(given->f[__builtin_ctzll(lookup->lanes)]), 0);
        const int32_t levels = select_levels(texture, sampler, lod)[0];
        if (lookup->observed_lod || sampler->linear_mag != sampler->linear_min)
            fill_row(&placement->lod, ((vu)lod)[0]);
        fill_row(&placement->levels, levels);
        placement->level = levels >> VRS_FILTER_BITS;
        placement->blended = levels % FILTER_ONE ? lookup->lanes : 0;
        return;
    }
    placement->anisotropic = lookup->lod_source != VRS_LOD_EXPLICIT && sampler->anisotropy > 1;
    if (scales_by_quad(texture, lookup) && !lookup->lod && !lookup->min_lod) {
        for (uint32_t n = 0; n < VRS_LANES; n += 4 * VEC_WIDTH) {
            const vf lod = final_lod(sampler, lookup, scale_quads(texture, sampler, n, placement), n);
            vf_store_quads(&placement->lod.f[n], lod);
            vf_store_quads(&placement->levels.f[n], (vf)select_levels(texture, sampler, lod));
        }
    } else {
        const VrsRow *base = find_base_lod(texture, sampler, lookup, placement);
        EACH_OF (n, placement->vectors) {
            const vf lod = final_lod(sampler, lookup, vf_load(&base->f[n]), n);
            vf_store(&placement->lod.f[n], lod);
            vi_store(&placement->levels.u[n], select_levels(texture, sampler, lod));
        }
    }
    const VrsRow *levels = &placement->levels;
    placement->level = lanes_agree(levels, -FILTER_ONE, lookup->lanes)
                           ? levels->i[__builtin_ctzll(lookup->lanes)] >> VRS_FILTER_BITS
                           : LEVELS_DIFFER;
    placement->blended = sampler->linear_mip ? lookup->lanes & ~lanes_that_match(levels, FILTER_ONE - 1, 0) : 0;
}

void place_at_base(const VrsTexture *texture, const VrsLookup *lookup, Placement *placement) {
    place_coordinates(texture, lookup, placement);
    fill_row(&placement->levels, 0);
    placement->level = 0;
    placement->blended = 0;
    placement->linear = UINT64_MAX;
}

void place_lookup(const VrsTexture *texture, const VrsSampler *sampler, const VrsLookup *lookup, Placement *placement) {
    const bool one_filter = sampler->linear_mag == sampler->linear_min;
    if (texture->levels == 1 && one_filter && sampler->anisotropy == 1 && !lookup->observed_lod) {
        place_at_base(texture, lookup, placement);
    } else {
        place_coordinates(texture, lookup, placement);
        place_on_levels(texture, sampler, lookup, placement);
    }
    VrsLaneMask minified = 0;
    EACH_OF (n, one_filter ? 0 : placement->vectors)
        minified |= lanes_of(vf_lt(vf_splat(0), vf_load(&placement->lod.f[n])), n);
    placement->linear = (sampler->linear_min ? minified : 0) | (sampler->linear_mag ? ~minified : 0);
}

/* "Image Query Instructions": the level parameter, and the level of detail before the clamps. */
void query_lod(const VrsTexture *texture, const VrsSampler *sampler, const VrsLookup *lookup) {
    Placement placement;
    place_coordinates(texture, lookup, &placement);
    placement.anisotropic = sampler->anisotropy > 1;
    const VrsRow *base = find_base_lod(texture, sampler, lookup, &placement);
    EACH_OF (n, placement.vectors) {
        const vf lod = biased_lod(sampler, lookup, vf_load(&base->f[n]), n);
        const vi levels = select_levels(texture, sampler, clamp_lod(sampler, lookup, lod, n));
        if (lookup->result[0])
            vf_store(&lookup->result[0]->f[n], vf_from_int(levels) / FILTER_ONE);
        if (lookup->result[1])
            vf_store(&lookup->result[1]->f[n], lod);
    }
}
