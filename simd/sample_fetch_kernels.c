/* Reading texels at integer coordinates. */
#include "simd/sample_stages.h"

VEC_INLINE vu of_level(const uint32_t *table, const VrsRow *levels, uint32_t n) {
    return (vu)(levels ? vi_lookup16(table, vi_load(&levels->u[n]) & (VRS_LEVEL_TABLE - 1))
                       : vi_splat((int32_t)table[0]));
}

static void number_elements(const VrsTexture *restrict texture, const TexelAddresses *addresses, VrsLaneMask lanes,
                            uint32_t span, VrsRow *restrict elements) {
    const TexelAddresses at = *addresses;
    const VrsRow *levels = texture->levels > 1 ? at.level : NULL;
    vi some_element = vi_splat((int32_t)texture->first[0]);
    EACH_VECTOR (n, span) {
        vu x = (vu)operand(at.x, n), y = (vu)operand(at.y, n);
        if (texture->decode_block) {
            x /= VRS_BLOCK_SIZE;
            y /= VRS_BLOCK_SIZE;
        }
        vu element = of_level(texture->first, levels, n) + of_level(texture->row_pitch, levels, n) * y + x;
        if (at.layer)
            element += of_level(texture->layer_pitch, levels, n) * (vu)vi_load(&at.layer->u[n]);
        if (at.sample)
            element += texture->sample_pitch * (vu)vi_load(&at.sample->u[n]);
        vi_store(&elements->u[n], vi_select(vm_from_bits(lanes >> n), (vi)element, some_element));
    }
}

static const uint8_t *decoded_block(const VrsTexture *texture, uint32_t element, BlockCache *cache) {
    uint32_t slot = element * 0x9e3779b1u >> (32 - BLOCK_CACHE_BITS); /* Fibonacci hashing */
    if (cache->blocks[slot] != element + 1) {
        cache->blocks[slot] = element + 1;
        texture->decode_block(texture->data + (size_t)element * texture->element_bytes, cache->texels[slot]);
    }
    return cache->texels[slot];
}

static void load_compressed(const VrsTexture *texture, const TexelAddresses *addresses, const VrsRow *elements,
                            uint32_t span, BlockCache *cache, VrsRow *words) {
    VrsRow offsets;
    EACH_VECTOR (n, span) {
        vi x = operand(addresses->x, n) & (VRS_BLOCK_SIZE - 1), y = operand(addresses->y, n) & (VRS_BLOCK_SIZE - 1);
        vi_store(&offsets.u[n], (y * VRS_BLOCK_SIZE + x) * (int32_t)texture->layout.bytes);
    }
    for (uint32_t n = 0; n < span; n++) {
        const uint8_t *texel = decoded_block(texture, elements->u[n], cache) + offsets.u[n];
        memcpy(&words[0].u[n], texel, 4);
        memcpy(&words[1].u[n], texel + 4, 4);
    }
}

void read_texels(const VrsTexture *texture, const TexelAddresses *addresses, VrsLaneMask lanes, uint32_t span,
                 BlockCache *cache, VrsRow *const rgba[4]) {
    const VrsTexelKernels *texels = &VRS_PER_ISA(vrs_texel_kernels);
    VrsRow elements, words[VRS_TEXEL_WORDS];
    number_elements(texture, addresses, lanes, span, &elements);
    if (texture->decode_block)
        load_compressed(texture, addresses, &elements, span, cache, words);
    else
        texels->load(texture->data, texture->element_bytes, &elements, words, span);
    texels->decode(&texture->layout, words, rgba, span);
}

void swizzle_results(const VrsTexture *texture, const Components *components, VrsRow *const results[4], uint32_t span) {
    for (int c = 0; c < 4; c++) {
        uint32_t source = texture->swizzle[c];
        if (!results[c])
            continue;
        if (source >= VRS_SWIZZLE_ZERO)
            vec_fill(results[c], source == VRS_SWIZZLE_ONE ? texture->layout.one : 0, span);
        else
            copy_row(results[c], components->rgba[source], span);
    }
}

/* "Integer Texel Coordinate Validation". `coord` is storage for the addresses. */
static VrsLaneMask validate(const VrsTexture *texture, const VrsLookup *lookup, VrsRow coord[3],
                            TexelAddresses *addresses) {
    const VrsRow *layer = texture->dimensions == 3 ? &coord[2] : lookup->layer;
    *addresses = (TexelAddresses){&coord[0], &coord[1], layer, lookup->lod, lookup->sample};
    uint32_t axes = texture->dimensions == 3 ? 3 : 2;
    VrsLaneMask valid = 0;
    EACH_VECTOR (n, lane_span(lookup->lanes)) {
        vi level = operand(lookup->lod, n);
        vm inside = is_index(level, vi_splat((int32_t)texture->levels)) &
                    is_index(operand(lookup->layer, n), vi_splat((int32_t)texture->layers)) &
                    is_index(operand(lookup->sample, n), vi_splat((int32_t)texture->samples));
        for (uint32_t axis = 0; axis < axes; axis++) {
            vi index = (vi)((vu)operand(lookup->coord[axis], n) + (vu)operand(lookup->offset[axis], n));
            inside &= is_index(index, level_size(texture, axis, level & (VRS_LEVEL_TABLE - 1)));
            vi_store(&coord[axis].u[n], index);
        }
        valid |= lanes_of(inside, n);
    }
    return valid & lookup->lanes;
}

void fetch_texels(const VrsTexture *texture, const VrsLookup *lookup) {
    VrsRow coord[3];
    TexelAddresses addresses;
    BlockCache cache;
    Components components;
    uint32_t span = lane_span(lookup->lanes);
    VrsLaneMask valid = validate(texture, lookup, coord, &addresses);
    block_cache_init(&cache, texture);
    components_init(&components, texture, lookup->result);
    read_texels(texture, &addresses, valid, span, &cache, components.rgba);
    if (valid != lookup->lanes)
        replace_texels(texture, components.rgba, ~valid, (const uint32_t[4]){0}, span);
    swizzle_results(texture, &components, lookup->result, span);
}

void replace_texels(const VrsTexture *texture, VrsRow *const rgba[4], VrsLaneMask lanes, const uint32_t value[4],
                    uint32_t span) {
    for (int c = 0; c < 4; c++)
        if (rgba[c] && texture->layout.fields[c].coding != VRS_CODING_ABSENT)
            EACH_VECTOR (n, span)
                vi_store_masked(&rgba[c]->u[n], vm_from_bits(lanes >> n), vi_splat((int32_t)value[c]));
}

VrsLaneMask locate_texels(const VrsTexture *texture, const VrsLookup *lookup, VrsRow *elements) {
    VrsRow coord[3];
    TexelAddresses addresses;
    VrsLaneMask valid = validate(texture, lookup, coord, &addresses);
    number_elements(texture, &addresses, valid, lane_span(lookup->lanes), elements);
    return valid;
}
