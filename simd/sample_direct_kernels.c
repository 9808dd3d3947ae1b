/* The lookups that an engine makes most, without the rows between the stages: a bilinear filter of one level, with all
 * taps inside it, that compares depths or reads 10-bit colours. The bits are those of filter_any(). */
#include "simd/gather.h"
#include "simd/sample_taps.h"
#include "simd/texel_fields.h"

enum { WORD_BYTES = 4, COLOR_BITS = 10 };

typedef struct Squares {
    Vectors vectors;
    const uint8_t *rows[2]; /* `elements` lead from these to the top left texel, and to the one below it */
    VrsRow elements, fixed[2];
} Squares;

/* Fails if an active lane has a tap outside the level. */
VEC_INLINE bool aim_squares(const Probe *probe, const VrsRow *layer, Squares *squares) {
    const VrsTexture *texture = probe->texture;
    const int32_t level = probe->placement->level;
    const VrsRow *const coords[2] = {probe->coord[0], probe->coord[1]};
    const Shape shape = shape_of_level(texture, level);
    VrsLaneMask outside = 0;
    squares->vectors = probe->placement->vectors;
    squares->rows[0] = texture->data;
    EACH_OF (n, squares->vectors) {
        vi fixed[2], beyond = {0};
        EACH_UNROLLED (k, 2) {
            const vf scale = vf_from_int(shape.size[k] << VRS_FILTER_BITS);
            fixed[k] = linear_inside(vf_load(&coords[k]->f[n]), scale, shape.size[k], &beyond);
            vi_store(&squares->fixed[k].u[n], fixed[k]);
        }
        vu element =
            shape.first + ((vu)fixed[1] >> VRS_FILTER_BITS) * shape.row_pitch + ((vu)fixed[0] >> VRS_FILTER_BITS);
        if (layer)
            element += shape.layer_pitch * (vu)vi_load(&layer->u[n]);
        vi_store(&squares->elements.u[n], (vi)element & ~(beyond >> 31));
        outside |= lanes_of(vi_lt(beyond, vi_splat(0)), n);
    }
    if (outside & probe->lanes)
        return false;
    squares->rows[1] = texture->data + (size_t)texture->row_pitch[level] * texture->element_bytes;
    return true;
}

/* Zero elsewhere. Where a mask is a vector, that takes no blend. */
VEC_INLINE vi vi_keep(vm mask, vi value) {
#if defined(VRS_COMPILE_AVX2)
    return mask & value;
#else
    return vi_select(mask, value, vi_splat(0));
#endif
}

/* Of the second column or row, in FILTER_ONE. */
VEC_INLINE vf fraction(const Squares *squares, int axis, uint64_t n) {
    return vf_from_int(vi_load(&squares->fixed[axis].u[n]) & (FILTER_ONE - 1));
}

/* Each tap's weight counts whole or not at all, so the sum is exact in any order. With both sides negated, greater is
 * less. */
VEC_INLINE void compare_squares(const Probe *probe, const Squares *squares, int bytes, bool or_equal) {
    const vi flip = vi_splat(probe->sampler->compare & VRS_PASS_GREATER ? INT32_MIN : 0);
    FieldReader reader = field_reader(VRS_CODING_UNORM, (VrsField){.bits = 16});
    reader.high = (vf)((vi)reader.high ^ flip);
    reader.low = (vf)((vi)reader.low ^ flip);
    const VrsRow *references = probe->lookup->dref;
    VrsRow *results = probe->lookup->result[0];
    const uint8_t *const rows[2] = {squares->rows[0], squares->rows[1]};
    EACH_OF (n, squares->vectors) {
        const vf given = vf_load(&references->f[n]);
        const vf reference = (vf)((vi)(bytes == 2 ? vf_saturate(given) : given) ^ flip);
        const vf right = fraction(squares, 0, n), columns[2] = {FILTER_ONE - right, right};
        vf sums[2];
        EACH_UNROLLED (row, 2) {
            vi words[2], passed[2];
            gather_words(rows[row], bytes, &squares->elements.u[n], bytes / 2, words);
            EACH_UNROLLED (k, 2) {
                const vf depth = bytes == 2 ? normalize(k ? (vi)((vu)words[0] >> 16) : words[0] & UINT16_MAX, reader)
                                            : (vf)(words[k] ^ flip);
                const vm passes = or_equal ? vf_le(reference, depth) : vf_lt(reference, depth);
                passed[k] = vi_keep(passes, (vi)columns[k]);
            }
            sums[row] = (vf)passed[0] + (vf)passed[1];
        }
        const vf sum = vf_fma(sums[1] - sums[0], fraction(squares, 1, n), sums[0] * FILTER_ONE);
        vf_store(&results->f[n], sum * (1.0f / FILTER_ONE / FILTER_ONE));
    }
}

/* Reads a field where it lies. A power of two in the reciprocal does the shift, and changes no rounding. */
VEC_INLINE vf read_color(vi word, int field) {
    const int shift = field * COLOR_BITS;
    if (field == 3)
        return normalize((vi)((vu)word >> shift), field_reader(VRS_CODING_UNORM, (VrsField){.bits = 2}));
    FieldReader reader = field_reader(VRS_CODING_UNORM, (VrsField){.bits = COLOR_BITS});
    reader.high /= (float)(1 << shift);
    reader.low /= (float)(1 << shift);
    return normalize(word & (vi)(reader.mask << shift), reader);
}

static void blend_colors(const Probe *probe, const Squares *squares) {
    VrsRow *const *rgba = probe->lookup->result;
    const bool bgra = probe->texture->layout.fields[0].shift != 0;
    VrsRow *const by_field[4] = {rgba[bgra ? 2 : 0], rgba[1], rgba[bgra ? 0 : 2], rgba[3]};
    const uint8_t *const rows[2] = {squares->rows[0], squares->rows[1]};
    EACH_OF (n, squares->vectors) {
        vi words[SQUARE];
        prefetch_along_row(rows[1] + (size_t)squares->elements.u[n] * WORD_BYTES);
        EACH_UNROLLED (row, 2)
            gather_words(rows[row], WORD_BYTES, &squares->elements.u[n], 2, words + 2 * row);
        const vf right = fraction(squares, 0, n), bottom = fraction(squares, 1, n) * (1.0f / FILTER_ONE / FILTER_ONE);
        vf weights[SQUARE];
        EACH_UNROLLED (tap, SQUARE)
            weights[tap] = (tap & 1 ? right : FILTER_ONE - right) * (tap & 2 ? bottom : 1.0f / FILTER_ONE - bottom);
        EACH_UNROLLED (field, 4) {
            if (!by_field[field])
                continue;
            vf sum = weights[0] * read_color(words[0], field);
            EACH_UNROLLED (k, SQUARE - 1)
                sum = vf_fma(weights[k + 1], read_color(words[k + 1], field), sum);
            vf_store(&by_field[field]->f[n], sum);
        }
    }
}

static bool is_plain_square(const Probe *probe) {
    const VrsTexture *texture = probe->texture;
    const Placement *placement = probe->placement;
    return texture->dimensions == 2 && !texture->cube && !has_swizzle(texture) && !probe->sampler->unnormalized &&
           probe->sampler->reduction == VRS_REDUCE_AVERAGE && !probe->lookup->offset[0] && !probe->lookup->offset[1] &&
           !placement->anisotropic && placement->level != LEVELS_DIFFER && !placement->blended &&
           !(probe->lanes & ~placement->linear);
}

static bool compares_by_order(const Probe *probe) {
    const VrsTexture *texture = probe->texture;
    const VrsField depth = texture->layout.fields[0];
    const uint32_t compare = probe->sampler->compare;
    VrsRow *const *results = probe->lookup->result;
    const bool is_short = depth.coding == VRS_CODING_UNORM && depth.bits == 16 && texture->element_bytes == 2;
    const bool is_float = depth.coding == VRS_CODING_FLOAT && texture->element_bytes == WORD_BYTES;
    return (texture->fixed_point_depth ? is_short : is_float) &&
           !(compare & VRS_PASS_LESS) != !(compare & VRS_PASS_GREATER) && results[0] && !results[1] && !results[2] &&
           !results[3];
}

bool filter_directly(const Probe *probe) {
    const VrsField first = probe->texture->layout.fields[0];
    const VrsRow *layer = probe->placement->layer;
    const bool compares = probe->lookup->dref;
    if (!(compares ? compares_by_order(probe) : first.coding == VRS_CODING_UNORM && first.bits == COLOR_BITS) ||
        !is_plain_square(probe))
        return false;
    Squares squares;
    if (!(layer ? aim_squares(probe, layer, &squares) : aim_squares(probe, NULL, &squares)))
        return false;
    const bool or_equal = probe->sampler->compare & VRS_PASS_EQUAL;
    if (!compares)
        blend_colors(probe, &squares);
    else if (probe->texture->element_bytes == 2)
        or_equal ? compare_squares(probe, &squares, 2, true) : compare_squares(probe, &squares, 2, false);
    else
        or_equal ? compare_squares(probe, &squares, 4, true) : compare_squares(probe, &squares, 4, false);
    return true;
}
