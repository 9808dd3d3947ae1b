/* Reading texels at integer coordinates. */
#include "simd/sample_taps.h"

void swizzle_results(const VrsTexture *texture, const Components *components, VrsRow *const results[4]) {
    for (int c = 0; c < 4; c++) {
        uint32_t source = texture->swizzle[c];
        if (!results[c])
            continue;
        if (source >= VRS_SWIZZLE_ZERO)
            fill_row(results[c], source == VRS_SWIZZLE_ONE ? texture->layout.one : 0);
        else
            copy_row(results[c], components->rgba[source]);
    }
}

VEC_INLINE vi index_along(const VrsLookup *lookup, int axis, uint64_t n) {
    return (vi)((vu)operand(lookup->coord[axis], n) + (vu)operand(lookup->offset[axis], n));
}

/* Negative unless the index is from 0 to below the count. */
VEC_INLINE vi excess(vi index, vi count) {
    return index | (vi)((vu)count - 1 - (vu)index);
}

/* "Integer Texel Coordinate Validation". A lane whose texel does not exist gets element zero. `level` is that of all
 * lanes, or LEVELS_DIFFER. `plain` promises x and y, no other operand and no compression. */
VEC_INLINE void aim_each(const VrsTexture *restrict texture, const VrsLookup *restrict lookup, int32_t level,
                         bool plain, Taps *restrict taps) {
    const bool one_level = plain || level != LEVELS_DIFFER;
    const Shape common = shape_of_level(texture, one_level ? level : 0);
    VrsLaneMask outside = 0;
    EACH_OF (n, taps->vectors) {
        const vi x = plain ? vi_load(&lookup->coord[0]->u[n]) : index_along(lookup, 0, n);
        const vi y = plain ? vi_load(&lookup->coord[1]->u[n]) : index_along(lookup, 1, n);
        const vi asked = one_level ? vi_splat(level) : operand(lookup->lod, n), levels = asked & (VRS_LEVEL_TABLE - 1);
        const Shape shape = one_level ? common : shape_of_levels(texture, levels);
        vi beyond = excess(x, shape.size[0]) | excess(y, shape.size[1]);
        vu first = shape.first;
        if (!one_level)
            beyond |= excess(asked, vi_splat((int32_t)texture->levels));
        if (!plain && lookup->layer) {
            const vi layer = vi_load(&lookup->layer->u[n]);
            beyond |= excess(layer, vi_splat((int32_t)texture->layers));
            first += shape.layer_pitch * (vu)layer;
        }
        if (!plain && texture->dimensions == 3) {
            const vi z = index_along(lookup, 2, n);
            beyond |= excess(z, level_size(texture, 2, levels));
            first += shape.layer_pitch * (vu)z;
        }
        if (!plain && lookup->sample) {
            const vi sample = vi_load(&lookup->sample->u[n]);
            beyond |= excess(sample, vi_splat((int32_t)texture->samples));
            first += texture->sample_pitch * (vu)sample;
        }
        const vi element =
            element_of(texture, !plain && texture->decode_block, &taps->in_block[0], n, first, shape.row_pitch, x, y);
        vi_store(&taps->elements[0].u[n], element & ~(beyond >> 31));
        outside |= lanes_of(vi_lt(beyond, vi_splat(0)), n);
    }
    taps->outside[0] = outside & lookup->lanes;
}

static void aim_fetch(const VrsTexture *texture, const VrsLookup *lookup, Taps *taps) {
    begin_taps(taps, lookup, lookup->lanes, 1);
    int32_t level = lookup->lod ? lookup->lod->i[__builtin_ctzll(lookup->lanes)] : 0;
    if (lookup->lod && ((uint32_t)level >= texture->levels || !lanes_agree(lookup->lod, -1, lookup->lanes)))
        level = LEVELS_DIFFER;
    if (level != LEVELS_DIFFER && lookup->coord[0] && lookup->coord[1] && !lookup->offset[0] && !lookup->offset[1] &&
        !lookup->layer && !lookup->sample && texture->dimensions != 3 && !texture->decode_block)
        aim_each(texture, lookup, level, true, taps);
    else
        aim_each(texture, lookup, level, false, taps);
}

void fetch_texels(const VrsTexture *texture, const VrsLookup *lookup) {
    static const uint32_t zeros[4];
    Taps taps;
    aim_fetch(texture, lookup, &taps);
    load_taps(texture, &taps);
    if (!has_swizzle(texture)) {
        read_tap(texture, &taps, 0, zeros, lookup->result);
        return;
    }
    Components components;
    components_init(&components, texture, lookup->result);
    read_tap(texture, &taps, 0, zeros, components.rgba);
    swizzle_results(texture, &components, lookup->result);
}

VrsLaneMask locate_texels(const VrsTexture *texture, const VrsLookup *lookup, VrsRow *elements) {
    Taps taps;
    aim_fetch(texture, lookup, &taps);
    EACH_OF (n, taps.vectors)
        vi_store(&elements->u[n], vi_load(&taps.elements[0].u[n]));
    return lookup->lanes & ~taps.outside[0];
}
