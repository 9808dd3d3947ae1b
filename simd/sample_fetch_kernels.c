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

/* "Integer Texel Coordinate Validation". A lane whose texel does not exist gets the first of the view. */
VEC_INLINE void aim_each(const VrsTexture *restrict texture, const VrsLookup *restrict lookup, bool first_level,
                         Taps *restrict taps) {
    const Shape base = shape_of_level(texture, 0);
    VrsLaneMask outside = 0;
    EACH_OF (n, taps->vectors) {
        const vi x = index_along(lookup, 0, n), y = index_along(lookup, 1, n);
        const vi asked = first_level ? vi_splat(0) : operand(lookup->lod, n), level = asked & (VRS_LEVEL_TABLE - 1);
        const Shape shape = first_level ? base : shape_of_levels(texture, level);
        vm inside = is_index(x, shape.size[0]) & is_index(y, shape.size[1]);
        vu first = shape.first;
        if (!first_level)
            inside &= is_index(asked, vi_splat((int32_t)texture->levels));
        if (lookup->layer) {
            const vi layer = vi_load(&lookup->layer->u[n]);
            inside &= is_index(layer, vi_splat((int32_t)texture->layers));
            first += shape.layer_pitch * (vu)layer;
        }
        if (texture->dimensions == 3) {
            const vi z = index_along(lookup, 2, n);
            inside &= is_index(z, level_size(texture, 2, level));
            first += shape.layer_pitch * (vu)z;
        }
        if (lookup->sample) {
            const vi sample = vi_load(&lookup->sample->u[n]);
            inside &= is_index(sample, vi_splat((int32_t)texture->samples));
            first += texture->sample_pitch * (vu)sample;
        }
        set_tap(texture, taps, 0, n, first, shape.row_pitch, x, y);
        vi_store(&taps->elements[0].u[n], vi_select(inside, vi_load(&taps->elements[0].u[n]), (vi)base.first));
        outside |= lanes_of(vm_not(inside), n);
    }
    taps->outside[0] = outside & lookup->lanes;
}

static void aim_fetch(const VrsTexture *texture, const VrsLookup *lookup, Taps *taps) {
    taps->count = 1;
    taps->vectors = taps->scattered = vectors_of(lookup->lanes);
    if (!lookup->lod || !(lookup->lanes & ~lanes_that_match(lookup->lod, -1, 0)))
        aim_each(texture, lookup, true, taps);
    else
        aim_each(texture, lookup, false, taps);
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
