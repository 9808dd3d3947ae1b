/* From a lookup's operands to a layer, a cube face and a level of detail. */
#include "simd/sample_stages.h"

#include <float.h>

static const VrsRow zeros;

/* ---- Cube maps ---- */

/* "Cube Map Face Selection": z wins a tie over y, and y over x. */
VEC_INLINE vi select_face(const vf direction[3]) {
    vf x = vf_abs(direction[0]), y = vf_abs(direction[1]), z = vf_abs(direction[2]);
    vm along_x = vf_lt(y, x) & vf_lt(z, x), along_y = vf_lt(z, y);
    vf major = vf_select(along_x, direction[0], vf_select(along_y, direction[1], direction[2]));
    vi face = vi_select(along_x, vi_splat(0), vi_select(along_y, vi_splat(2), vi_splat(4)));
    return vi_select(vf_lt(major, vf_splat(0)), face + 1, face);
}

/* A direction or its derivative, as the face sees it: sc, tc and the distance along the face's outward axis. */
VEC_INLINE void turn_to_face(vi face, const vf vector[3], vf turned[3]) {
    vm along_x = vi_lt(face, vi_splat(2)), along_y = vi_eq(face >> 1, vi_splat(1));
    vf sign = vf_from_int(1 - 2 * (face & 1));
    turned[0] = vf_select(along_x, -sign * vector[2], vf_select(along_y, vector[0], sign * vector[0]));
    turned[1] = vf_select(along_y, sign * vector[2], -vector[1]);
    turned[2] = sign * vf_select(along_x, vector[0], vf_select(along_y, vector[1], vector[2]));
}

VEC_INLINE void load_vector(const VrsRow *const rows[3], uint32_t n, vf vector[3]) {
    vector[0] = (vf)operand(rows[0], n);
    vector[1] = (vf)operand(rows[1], n);
    vector[2] = (vf)operand(rows[2], n);
}

static void place_on_faces(const VrsLookup *lookup, Placement *placement) {
    EACH_VECTOR (n, placement->span) {
        vf direction[3], turned[3];
        load_vector(lookup->coord, n, direction);
        vi face = select_face(direction);
        turn_to_face(face, direction, turned);
        vi_store(&placement->face.u[n], face);
        for (int axis = 0; axis < 2; axis++)
            vf_store(&placement->face_coord[axis].f[n], vf_saturate(turned[axis] / turned[2] * 0.5f + 0.5f));
    }
    placement->coord[0] = &placement->face_coord[0];
    placement->coord[1] = &placement->face_coord[1];
}

/* "Cube Map Derivative Transformation". */
VEC_INLINE void derivative_on_face(const VrsLookup *lookup, const Placement *placement, uint32_t n, vf derivative[3]) {
    vi face = vi_load(&placement->face.u[n]);
    vf direction[3], position[3], change[3];
    load_vector(lookup->coord, n, direction);
    turn_to_face(face, direction, position);
    turn_to_face(face, derivative, change);
    vf inverse = 1 / position[2];
    for (int axis = 0; axis < 2; axis++)
        derivative[axis] = (change[axis] - position[axis] * inverse * change[2]) * inverse * 0.5f;
}

void place_coordinates(const VrsTexture *texture, const VrsLookup *lookup, Placement *placement) {
    placement->span = lane_span(lookup->lanes);
    placement->anisotropic = false;
    for (int axis = 0; axis < 3; axis++)
        placement->coord[axis] = lookup->coord[axis] ? lookup->coord[axis] : &zeros;
    if (texture->cube)
        place_on_faces(lookup, placement);

    placement->layer = NULL;
    if (!lookup->layer)
        return;
    int32_t step = texture->cube ? VRS_CUBE_FACES : 1, last = (int32_t)texture->layers / step - 1;
    EACH_VECTOR (n, placement->span) {
        vf layer = vf_clamp(vf_load(&lookup->layer->f[n]), vf_splat(0), vf_splat((float)last));
        vi_store(&placement->layer_row.u[n], vi_round(layer) * step);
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

/* The usual lookup needs the work only once per quad. */
static void scale_2d_quads(const VrsTexture *texture, Placement *placement) {
    for (uint32_t n = 0; n < placement->span; n += 4 * VEC_WIDTH) {
        vf dx[3], dy[3];
        differentiate(&placement->coord[0]->f[n], &dx[0], &dy[0]);
        differentiate(&placement->coord[1]->f[n], &dx[1], &dy[1]);
        vf square = vf_max(squared_length(texture, dx, 2), squared_length(texture, dy, 2));
        vf_store_quads(&placement->lod.f[n], lod_from_square(square));
    }
}

typedef struct Derivatives {
    const VrsRow *along[2][3];
    VrsRow rows[2][3];
} Derivatives;

static void multiply(VrsRow *row, const VrsRow *factors, uint32_t span) {
    EACH_VECTOR (n, span)
        vf_store(&row->f[n], vf_load(&row->f[n]) * vf_load(&factors->f[n]));
}

static void find_derivatives(const VrsLookup *lookup, uint32_t span, Derivatives *derivatives) {
    for (int axis = 0; axis < 3; axis++) {
        bool implicit = lookup->lod_source == VRS_LOD_IMPLICIT && lookup->coord[axis];
        derivatives->along[0][axis] = implicit ? &derivatives->rows[0][axis] : lookup->dx[axis];
        derivatives->along[1][axis] = implicit ? &derivatives->rows[1][axis] : lookup->dy[axis];
        for (uint32_t n = 0; implicit && n < span; n += 4 * VEC_WIDTH) {
            vf dx, dy;
            differentiate(&lookup->coord[axis]->f[n], &dx, &dy);
            vf_store_quads(&derivatives->rows[0][axis].f[n], dx);
            vf_store_quads(&derivatives->rows[1][axis].f[n], dy);
        }
        for (int along = 0; implicit && along < 2; along++)
            if (lookup->derivative_scale[along])
                multiply(&derivatives->rows[along][axis], lookup->derivative_scale[along], span);
    }
}

/* Fills in the probes, and gives the squared ratio of anisotropy. */
VEC_INLINE vf spread_probes(const VrsSampler *sampler, vf derivative[2][3], const vf squares[2], uint32_t n,
                            Placement *placement) {
    /* Keeps a ratio that is a whole number but for rounding from costing another probe. */
    const float slack = 1.0f / FILTER_ONE;
    vm along_y = vf_lt(squares[0], squares[1]);
    vf major = vf_select(along_y, squares[1], squares[0]), minor = vf_select(along_y, squares[0], squares[1]);
    /* The ratio may be lowered for a small footprint, and probes closer than a texel would add nothing. */
    vf ratio = major / vf_max(minor, vf_splat(1));
    ratio = vf_clamp(ratio, vf_splat(1), vf_splat(sampler->anisotropy * sampler->anisotropy));
    vf_store(&placement->probes.f[n], -vf_floor(slack - vf_sqrt(ratio)));
#pragma GCC unroll 3
    for (int axis = 0; axis < 3; axis++)
        vf_store(&placement->major_axis[axis].f[n], vf_select(along_y, derivative[1][axis], derivative[0][axis]));
    return ratio;
}

/* "Scale Factor Operation". */
static void scale_lanes(const VrsTexture *texture, const VrsSampler *sampler, const VrsLookup *lookup,
                        Placement *placement) {
    Derivatives derivatives;
    find_derivatives(lookup, placement->span, &derivatives);
    placement->anisotropic = sampler->anisotropy > 1;
    EACH_VECTOR (n, placement->span) {
        vf derivative[2][3], squares[2];
#pragma GCC unroll 2
        for (int along = 0; along < 2; along++) {
            load_vector(derivatives.along[along], n, derivative[along]);
            if (texture->cube)
                derivative_on_face(lookup, placement, n, derivative[along]);
            squares[along] = squared_length(texture, derivative[along], texture->dimensions);
        }
        vf square = vf_max(squares[0], squares[1]);
        if (placement->anisotropic)
            square /= spread_probes(sampler, derivative, squares, n, placement);
        vf_store(&placement->lod.f[n], lod_from_square(square));
    }
}

/* ---- "LOD Operation" ---- */

static void find_base_lod(const VrsTexture *texture, const VrsSampler *sampler, const VrsLookup *lookup,
                          Placement *placement) {
    if (lookup->lod_source == VRS_LOD_EXPLICIT) {
        EACH_VECTOR (n, placement->span)
            vi_store(&placement->lod.u[n], operand(lookup->lod, n));
    } else if (lookup->lod_source == VRS_LOD_IMPLICIT && texture->dimensions == 2 && !texture->cube &&
               sampler->anisotropy == 1 && !lookup->derivative_scale[0] && !lookup->derivative_scale[1]) {
        scale_2d_quads(texture, placement);
    } else {
        scale_lanes(texture, sampler, lookup, placement);
    }
}

VEC_INLINE vf biased_lod(const VrsSampler *sampler, const VrsLookup *lookup, const Placement *placement, uint32_t n) {
    vf lod = vf_load(&placement->lod.f[n]), bias = vf_splat(sampler->bias);
    if (lookup->lod_source == VRS_LOD_EXPLICIT)
        return lod + bias;
    if (lookup->lod)
        bias = vf_clamp(bias + vf_load(&lookup->lod->f[n]), vf_splat(-VRS_MAX_LOD_BIAS), vf_splat(VRS_MAX_LOD_BIAS));
    return lod + (bias + lookup->bias);
}

VEC_INLINE vf clamp_lod(const VrsSampler *sampler, const VrsLookup *lookup, vf lod, uint32_t n) {
    vf least = vf_splat(sampler->min_lod);
    if (lookup->min_lod)
        least = vf_max(vf_load(&lookup->min_lod->f[n]), least);
    return vf_clamp(lod, least, vf_splat(sampler->max_lod));
}

void place_lod(const VrsTexture *texture, const VrsSampler *sampler, const VrsLookup *lookup, Placement *placement) {
    find_base_lod(texture, sampler, lookup, placement);
    EACH_VECTOR (n, placement->span)
        vf_store(&placement->lod.f[n], clamp_lod(sampler, lookup, biased_lod(sampler, lookup, placement, n), n));
}

/* "Image Query Instructions": the level parameter, and the level of detail before the clamps. */
void query_lod(const VrsTexture *texture, const VrsSampler *sampler, const VrsLookup *lookup) {
    Placement placement;
    place_coordinates(texture, lookup, &placement);
    find_base_lod(texture, sampler, lookup, &placement);
    EACH_VECTOR (n, placement.span) {
        vf lod = biased_lod(sampler, lookup, &placement, n);
        Levels levels = select_levels(level_rule(texture, sampler), clamp_lod(sampler, lookup, lod, n));
        if (lookup->result[0])
            vf_store(&lookup->result[0]->f[n], vf_from_int(levels.level * FILTER_ONE + levels.weight) / FILTER_ONE);
        if (lookup->result[1])
            vf_store(&lookup->result[1]->f[n], lod);
    }
}
