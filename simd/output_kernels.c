#include "simd/block.h"
#include "simd/output_move.h"

VEC_INLINE void store_words(const VrsPlanes planes, const VrsBlockWrite *writes, uint32_t count, const VrsRow *words) {
    for (const VrsBlockWrite *next = writes; next < writes + count; next++) {
        const VrsBlockWrite write = {next->lanes, next->block, next->first_lane, .size = next->size};
        uint32_t *block = vrs_block_words(&planes, write.block, 0);
        for (uint32_t word = 0; word < planes.words; word++, block += VRS_LANES) {
            vi values[VRS_BLOCK_LANES / VEC_WIDTH];
            EACH_BLOCK_VECTOR(lane) {
                values[lane / VEC_WIDTH] = spread_to_pixels(&write, &words[word], lane);
            }
            for (size_t sample = 0; sample < planes.samples; sample++) {
                const uint32_t pixels = next->samples[sample];
                EACH_BLOCK_VECTOR(lane) {
                    vi_store_masked(block + sample * planes.words * VRS_LANES + lane, vm_from_bits(pixels >> lane),
                                    values[lane / VEC_WIDTH]);
                }
            }
        }
    }
}

static void store(const VrsPlanes *planes, const VrsBlockWrite *writes, uint32_t count, const VrsRow *words) {
    if (planes->samples == 1 && planes->words == 1)
        store_words((VrsPlanes){planes->rows, 1, 1}, writes, count, words);
    else
        store_words(*planes, writes, count, words);
}

typedef struct ByteBlend {
    vf source[2][2], destination[2][2];
    vi write_bits;
    const VrsRow *colors[4];
} ByteBlend;

VEC_INLINE void blend_block(const VrsPlanes planes, const VrsBlockWrite *write, bool is_coarse,
                            const ByteBlend *blend) {
    const VrsBlockWrite place = {write->lanes, write->block, write->first_lane};
    EACH_BLOCK_VECTOR(lane) {
        const vf alpha = vf_saturate((vf)spread_with(&place, is_coarse, blend->colors[3], lane));
        vf added[4], kept[4];
#pragma GCC unroll 4
        for (int n = 0; n < 4; n++) {
            const vf value = n == 3 ? alpha : vf_saturate((vf)spread_with(&place, is_coarse, blend->colors[n], lane));
            added[n] = value * (float)UINT8_MAX * vf_fma(blend->source[n == 3][1], alpha, blend->source[n == 3][0]);
            kept[n] = vf_fma(blend->destination[n == 3][1], alpha, blend->destination[n == 3][0]);
        }
        for (uint32_t sample = 0; sample < planes.samples; sample++) {
            uint32_t *words = vrs_block_words(&planes, place.block, sample) + lane;
            const vi before = vi_load(words);
            vi sums[4];
#pragma GCC unroll 4
            for (int n = 0; n < 4; n++)
                sums[n] = vi_round(vf_fma(vf_from_int((vi)((vu)before >> 8 * n & UINT8_MAX)), kept[n], added[n]));
            const vi after = before ^ ((before ^ vi_pack_bytes(sums)) & blend->write_bits);
            vi_store(words, vi_select(vm_from_bits(write->samples[sample] >> lane), after, before));
        }
    }
}

static void blend_bytes(const VrsPlanes *shared, const VrsBlockWrite *writes, uint32_t count, const VrsByteBlend *how,
                        const VrsRow *const source[4]) {
    const VrsPlanes planes = {shared->rows, shared->samples, 1};
    ByteBlend blend;
    blend.write_bits = vi_splat((int32_t)how->write_bits);
#pragma GCC unroll 4
    for (int n = 0; n < 4; n++) {
        blend.source[n / 2][n % 2] = vf_splat(how->source[n / 2][n % 2]);
        blend.destination[n / 2][n % 2] = vf_splat(how->destination[n / 2][n % 2]);
        blend.colors[n] = source[n];
    }
    for (const VrsBlockWrite *write = writes; write < writes + count; write++)
        if (write->size)
            blend_block(planes, write, true, &blend);
        else if (planes.samples == 1)
            blend_block((VrsPlanes){planes.rows, 1, 1}, write, false, &blend);
        else
            blend_block(planes, write, false, &blend);
}

static void spread(const VrsBlockWrite *write, const VrsRow *row, uint32_t *pixels) {
    EACH_BLOCK_VECTOR(lane) {
        vi_store(pixels + lane, spread_to_pixels(write, row, lane));
    }
}

VEC_INLINE vf limited(const VrsBlend *blend, vf value) {
    return blend->clamps ? vf_clamp(value, vf_splat(blend->lowest), vf_splat(1)) : value;
}

/* The operands are clamped already. One minus a negative one is left above 1, as the conformance suite demands of
 * SNORM, though "Blend Operations" can be read to clamp it again. */
VEC_INLINE vf factor_of(VrsBlendFactor factor, const vf *operands) {
    return factor.inverted ? 1.0f - operands[factor.operand] : operands[factor.operand];
}

static void blend(const VrsBlend *how, const VrsRow *sources, VrsRow destination[4], uint32_t lanes) {
    vf operands[VRS_OPERAND_COUNT];
    operands[VRS_OPERAND_ZERO] = vf_splat(0);
    for (int n = 0; n < 4; n++)
        operands[VRS_OPERAND_CONSTANT + n] = limited(how, vf_splat(how->constants[n]));
    for (uint32_t lane = 0; lane < lanes; lane += VEC_WIDTH) {
        for (int n = 0; n < (how->uses_second_source ? 8 : 4); n++)
            operands[n] = limited(how, vf_load(sources[n].f + lane));
        for (int n = 0; n < 4; n++)
            operands[VRS_OPERAND_DESTINATION + n] = vf_load(destination[n].f + lane);
        operands[VRS_OPERAND_SATURATED_ALPHA] =
            vf_min(operands[VRS_OPERAND_SOURCE + 3], 1.0f - operands[VRS_OPERAND_DESTINATION + 3]);
        for (int n = 0; n < 4; n++) {
            vf from = operands[VRS_OPERAND_SOURCE + n], onto = operands[VRS_OPERAND_DESTINATION + n], result;
            vf added = from * factor_of(how->components[n].source, operands);
            vf kept = onto * factor_of(how->components[n].destination, operands);
            switch (how->components[n].op) {
            case VRS_BLEND_SUBTRACT: result = added - kept; break;
            case VRS_BLEND_REVERSE: result = kept - added; break;
            case VRS_BLEND_MIN: result = vf_min(from, onto); break;
            case VRS_BLEND_MAX: result = vf_max(from, onto); break;
            default: result = added + kept; break;
            }
            vf_store(destination[n].f + lane, result);
        }
    }
}

static void merge(uint32_t *block, const uint32_t *words, uint32_t pixels, uint32_t bits) {
    EACH_BLOCK_VECTOR(lane) {
        vu merged = ((vu)vi_load(words + lane) & bits) | ((vu)vi_load(block + lane) & ~bits);
        vi_store_masked(block + lane, vm_from_bits(pixels >> lane), (vi)merged);
    }
}

static void narrow(VrsBlockWrite *write, uint32_t samples, const VrsRow *masks, const uint8_t *shifts) {
    EACH_BLOCK_VECTOR(lane) {
        vi mask = (vi)((vu)spread_to_pixels(write, masks, lane) >> (vu)vi_load_bytes(shifts + lane));
        for (uint32_t sample = 0; sample < samples; sample++)
            write->samples[sample] &= ~(vm_bits(vi_eq(mask & (1 << sample), vi_splat(0))) << lane);
    }
}

static void fill(VrsRow *rows, uint32_t count, uint32_t step, VrsLaneMask lanes, uint32_t word) {
    for (; count; count--, rows += step) {
#pragma GCC unroll 8
        for (int lane = 0; lane < VRS_LANES; lane += VEC_WIDTH)
            if (!~lanes)
                vi_store(rows->u + lane, vi_splat((int32_t)word));
            else
                vi_store_masked(rows->u + lane, vm_from_bits(lanes >> lane), vi_splat((int32_t)word));
    }
}

static void average_bytes(const VrsRow *rows, uint32_t count, VrsRow *mean) {
    const uint32_t alternate = 0x00ff00ff, shift = (uint32_t)__builtin_ctz(count);
    for (int lane = 0; lane < VRS_LANES; lane += VEC_WIDTH) {
        vu even = (vu)vi_splat((int32_t)(count / 2 * 0x10001)), odd = even;
        for (uint32_t n = 0; n < count; n++) {
            vu word = (vu)vi_load(rows[n].u + lane);
            even += word & alternate;
            odd += word >> 8 & alternate;
        }
        vi_store(mean->u + lane, (vi)((even >> shift & alternate) | (odd >> shift & alternate) << 8));
    }
}

static void load_tile(const VrsPlanes *planes, uint32_t sample, const VrsTileWindow *window) {
    move_tile(planes, sample, window, false);
}

static void store_tile(const VrsPlanes *planes, uint32_t sample, const VrsTileWindow *window) {
    move_tile(planes, sample, window, true);
}

VEC_INLINE bool holds_line(const uint8_t *memory, const uint8_t *line) {
    vi difference = vi_splat(0);
#pragma GCC unroll 16
    for (size_t part = 0; part < CACHE_LINE; part += sizeof(vi))
        difference |= vi_load(memory + part) ^ vi_load(line + part);
    return !vm_bits(vm_not(vi_eq(difference, vi_splat(0))));
}

static void fill_window(const VrsTileWindow *window, const void *texel, bool mostly_filled) {
    uint8_t line[CACHE_LINE];
    for (uint32_t at = 0; at < sizeof line; at++)
        line[at] = ((const uint8_t *)texel)[at & (window->texel_bytes - 1)];
    const size_t bytes = (size_t)window->width * window->texel_bytes, pitch = window->row_pitch;
    for (uint8_t *row = window->data, *end = row + window->height * pitch; row != end; row += pitch) {
        size_t at = 0;
        for (; at + sizeof line <= bytes; at += sizeof line) {
            __builtin_prefetch(row + pitch + at);
            if (mostly_filled && holds_line(row + at, line))
                continue;
#pragma GCC unroll 16
            for (size_t part = 0; part < sizeof line; part += sizeof(vi))
                vi_store(row + at + part, vi_load(line + part));
        }
        if (at < bytes)
            memcpy(row + at, line, bytes - at);
    }
}

const VrsOutputKernels VRS_PER_ISA(vrs_output_kernels) = {
    store, blend_bytes, spread, blend, merge, narrow, fill, average_bytes, load_tile, store_tile, fill_window};
