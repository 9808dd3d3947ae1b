#include "simd/gather.h"
#include "simd/memory.h"
#include "simd/subgroup.h"

#include <limits.h>

enum { WORD_BYTES = 4, VECTOR_BITS = (1 << VEC_WIDTH) - 1 };

VEC_INLINE VrsLaneMask lanes_equal(const VrsRow *row, uint32_t first, uint32_t count, uint32_t value) {
    VrsLaneMask equal = 0;
#pragma GCC unroll 16
    for (uint32_t n = first; n < first + count; n += VEC_WIDTH)
        equal |= (VrsLaneMask)vm_bits(vi_eq(vi_load(&row->u[n]), vi_splat((int32_t)value))) << n;
    return equal;
}

VEC_INLINE bool is_uniform(const VrsRow *row, VrsLaneMask lanes) {
    return !(lanes & ~lanes_equal(row, 0, VRS_LANES, row->u[__builtin_ctzll(lanes)]));
}

/* How many offsets, from zero on, lie inside the memory. */
VEC_INLINE int32_t count_inside(const VrsLaneAccess *access, uint32_t displacement) {
    const int64_t count = (int64_t)access->size - access->bytes - displacement + 1;
    return count > 0 ? (int32_t)count : 0;
}

VEC_INLINE vm is_inside(vi offsets, int32_t inside) {
    return vi_lt(offsets ^ INT32_MIN, vi_splat(inside ^ INT32_MIN));
}

VEC_INLINE VrsLaneMask lanes_inside(const VrsLaneAccess *access, uint32_t displacement) {
    const int32_t inside = count_inside(access, displacement);
    VrsLaneMask lanes = 0;
#pragma GCC unroll 16
    for (uint32_t n = 0; n < VRS_LANES; n += VEC_WIDTH)
        lanes |= (VrsLaneMask)vm_bits(is_inside(vi_load(&access->offsets->u[n]), inside)) << n;
    return lanes & access->lanes;
}

VEC_INLINE uint32_t read_bytes(const uint8_t *at, uint32_t bytes) {
    uint32_t word;
    if (bytes != WORD_BYTES)
        return bytes == 1 ? at[0] : at[0] | (uint32_t)at[1] << CHAR_BIT;
    memcpy(&word, at, sizeof word);
    return word;
}

/* Engines take care that an offset is the same throughout a subgroup, as GPUs reward that. */
VEC_INLINE bool find_subgroup_offsets(const VrsLaneAccess *access, uint32_t offsets[VRS_ROW_SUBGROUPS]) {
    VrsLaneMask equal = 0;
#pragma GCC unroll 16
    for (uint32_t subgroup = 0; subgroup < VRS_ROW_SUBGROUPS; subgroup++) {
        const uint32_t first = subgroup * VRS_SUBGROUP_LANES;
        const VrsLaneMask rest = access->lanes >> first << first;
        offsets[subgroup] = access->offsets->u[__builtin_ctzll(rest ? rest : access->lanes)];
        equal |= lanes_equal(access->offsets, first, VRS_SUBGROUP_LANES, offsets[subgroup]);
    }
    return !(access->lanes & ~equal);
}

VEC_INLINE void broadcast(VrsLaneAccess access, const uint32_t offsets[VRS_ROW_SUBGROUPS], VrsLaneLoad load) {
    const uint32_t inside = (uint32_t)count_inside(&access, load.displacement);
#pragma GCC unroll 16
    for (uint32_t subgroup = 0; subgroup < VRS_ROW_SUBGROUPS; subgroup++) {
        const uint32_t offset = offsets[subgroup];
        const vi word = __builtin_expect(offset < inside, true)
                            ? vi_splat((int32_t)read_bytes(access.data + load.displacement + offset, access.bytes))
                            : vi_splat(0);
#pragma GCC unroll 16
        for (uint32_t n = 0; n < VRS_SUBGROUP_LANES; n += VEC_WIDTH)
            vi_store(&load.result->u[subgroup * VRS_SUBGROUP_LANES + n], word);
    }
}

/* A lane that is outside reads offset 0, and drops the word. Part of a word comes from a whole one that is inside. */
VEC_INLINE void gather(VrsLaneAccess access, VrsLaneLoad load) {
    const int32_t inside = count_inside(&access, load.displacement);
    const vi last_word = vi_splat((int32_t)access.size - WORD_BYTES);
    const uint32_t kept_bits = UINT32_MAX >> (WORD_BYTES - access.bytes) * CHAR_BIT;
    for (uint32_t n = 0; n < VRS_LANES; n += VEC_WIDTH) {
        if (!(access.lanes >> n & VECTOR_BITS))
            continue;
        const vi offsets = vi_load(&access.offsets->u[n]), zero = vi_splat(0);
        const vm valid = is_inside(offsets, inside) & vm_from_bits(access.lanes >> n);
        const vi wanted = vi_select(valid, (vi)((vu)offsets + load.displacement), zero), at = vi_min(wanted, last_word);
        const vu words = (vu)vi_gather(access.data, at) >> (vu)(wanted - at) * CHAR_BIT & kept_bits;
        vi_store(&load.result->u[n], vi_select(valid, (vi)words, zero));
    }
}

/* How many of the loads, 1, 2 or 4, take words that lie side by side. */
VEC_INLINE int count_neighbours(const VrsLaneLoad *loads, uint32_t count) {
    uint32_t n = 1;
    while (n < count && n < 4 && loads[n].displacement == loads->displacement + n * WORD_BYTES)
        n++;
    return n == 3 ? 2 : (int)n;
}

VEC_INLINE void gather_neighbours(const uint8_t *data, const VrsRow *offsets, Vectors vectors, const VrsLaneLoad *loads,
                                  int count) {
    VrsRow *results[4];
    EACH_UNROLLED (k, count)
        results[k] = loads[k].result;
    data += loads->displacement;
    EACH_OF (n, vectors) {
        vi words[4];
        gather_words(data, 1, &offsets->u[n], count, words);
        EACH_UNROLLED (k, count)
            vi_store(&results[k]->u[n], words[k]);
    }
}

/* Where no lane reads outside the memory, the words of a vector are one load. False, with nothing done, elsewhere. */
VEC_INLINE bool gather_inside(const VrsLaneAccess *access, const VrsLaneLoad *loads, uint32_t count) {
    uint32_t furthest = 0;
    for (uint32_t n = 0; n < count; n++)
        furthest = loads[n].displacement > furthest ? loads[n].displacement : furthest;
    if (access->bytes != WORD_BYTES || lanes_inside(access, furthest) != access->lanes)
        return false;
    const Vectors vectors = vectors_of(access->lanes);
    const VrsRow *offsets = access->offsets;
    VrsRow kept;
    if (~access->lanes) {
        EACH_OF (n, vectors)
            vi_store(&kept.u[n], vi_select(vm_from_bits(access->lanes >> n), vi_load(&offsets->u[n]), vi_splat(0)));
        offsets = &kept;
    }
    for (uint32_t n = 0; n < count;) {
        const int neighbours = count_neighbours(loads + n, count - n);
        if (neighbours == 4)
            gather_neighbours(access->data, offsets, vectors, loads + n, 4);
        else if (neighbours == 2)
            gather_neighbours(access->data, offsets, vectors, loads + n, 2);
        else
            gather_neighbours(access->data, offsets, vectors, loads + n, 1);
        n += (uint32_t)neighbours;
    }
    return true;
}

static void load(const VrsLaneAccess *given, const VrsLaneLoad *loads, uint32_t count) {
    const VrsLaneAccess access = *given;
    uint32_t offsets[VRS_ROW_SUBGROUPS];
    if (find_subgroup_offsets(&access, offsets)) {
        if (access.bytes == WORD_BYTES)
            for (uint32_t n = 0; n < count; n++)
                broadcast((VrsLaneAccess){access.data, access.size, WORD_BYTES}, offsets, loads[n]);
        else
            for (uint32_t n = 0; n < count; n++)
                broadcast(access, offsets, loads[n]);
        return;
    }
    if (gather_inside(&access, loads, count))
        return;
    for (uint32_t n = 0; n < count; n++)
        gather(access, loads[n]);
}

/* Neighbouring words belong to other threads, so only a full vector of consecutive ones is stored at once. */
static void store(const VrsLaneAccess *access, uint32_t displacement, const VrsRow *values) {
    const VrsLaneMask lanes = lanes_inside(access, displacement);
    const uint32_t *offsets = access->offsets->u, bytes = access->bytes;
    uint8_t *data = access->data;
    for (uint32_t n = 0; n < VRS_LANES; n += VEC_WIDTH) {
        uint32_t left = lanes >> n & VECTOR_BITS;
        const vi consecutive = (vi)((vu)vi_iota() * WORD_BYTES + offsets[n]);
        if (bytes == WORD_BYTES && (left & vm_bits(vi_eq(vi_load(offsets + n), consecutive))) == VECTOR_BITS) {
            vi_store(data + displacement + offsets[n], vi_load(&values->u[n]));
            continue;
        }
        if (bytes == WORD_BYTES && left == VECTOR_BITS) {
            EACH_UNROLLED (k, VEC_WIDTH)
                memcpy(data + displacement + offsets[n + k], &values->u[n + k], WORD_BYTES);
            continue;
        }
        for (; left; left &= left - 1) {
            const uint32_t lane = n + (uint32_t)__builtin_ctz(left);
            if (bytes == WORD_BYTES)
                memcpy(data + displacement + offsets[lane], &values->u[lane], WORD_BYTES);
            else
                memcpy(data + displacement + offsets[lane], &values->u[lane], bytes == 1 ? 1 : 2);
        }
    }
}

VEC_INLINE VrsRow *private_row(const VrsLaneAccess *access, uint32_t displacement, uint32_t lane) {
    return (VrsRow *)access->data + (access->offsets->u[lane] + displacement) / WORD_BYTES;
}

static void load_private(const VrsLaneAccess *access, const VrsLaneLoad *loads, uint32_t count) {
    const bool one_offset = is_uniform(access->offsets, access->lanes);
    const uint32_t first = (uint32_t)__builtin_ctzll(access->lanes);
    for (const VrsLaneLoad *load = loads; load < loads + count; load++) {
        const int32_t inside = count_inside(access, load->displacement);
        if (one_offset && access->offsets->u[first] < (uint32_t)inside) {
            const VrsRow *row = private_row(access, load->displacement, first);
#pragma GCC unroll 16
            for (uint32_t n = 0; n < VRS_LANES; n += VEC_WIDTH)
                vi_store(&load->result->u[n], vi_load(&row->u[n]));
            continue;
        }
        for (uint32_t n = 0; n < VRS_LANES; n += VEC_WIDTH) {
            const vi offsets = vi_load(&access->offsets->u[n]), zero = vi_splat(0);
            const vm valid = is_inside(offsets, inside);
            const vu row = ((vu)offsets + load->displacement) / WORD_BYTES;
            const vi at = vi_select(valid, (vi)(row * VRS_LANES + n + (vu)vi_iota()), zero) * WORD_BYTES;
            if (access->lanes >> n & VECTOR_BITS)
                vi_store(&load->result->u[n], vi_select(valid, vi_gather(access->data, at), zero));
        }
    }
}

static void store_private(const VrsLaneAccess *access, uint32_t displacement, const VrsRow *values) {
    VrsLaneMask lanes = lanes_inside(access, displacement);
    if (lanes && is_uniform(access->offsets, lanes)) {
        VrsRow *row = private_row(access, displacement, (uint32_t)__builtin_ctzll(lanes));
#pragma GCC unroll 16
        for (uint32_t n = 0; n < VRS_LANES; n += VEC_WIDTH)
            vi_store_masked(&row->u[n], vm_from_bits(lanes >> n), vi_load(&values->u[n]));
        return;
    }
    for (; lanes; lanes &= lanes - 1) {
        const uint32_t lane = (uint32_t)__builtin_ctzll(lanes);
        private_row(access, displacement, lane)->u[lane] = values->u[lane];
    }
}

const VrsMemoryKernels VRS_PER_ISA(vrs_memory_kernels) = {load, store, load_private, store_private, is_uniform};
