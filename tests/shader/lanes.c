/* The kernels for memory and subgroups, on each instruction set, against their definitions taken lane by lane. */
#include "base/util.h"
#include "harness.h"
#include "simd/memory.h"
#include "simd/shader.h"
#include "simd/subgroup.h"

#include <stdlib.h>
#include <string.h>

enum { ROUNDS = 3000, MOST_WORDS = 96, LOADS = 3 };

static uint64_t seed = 1;

static uint32_t below(uint32_t limit) {
    return (uint32_t)test_random(&seed) % limit;
}

static uint32_t random_word(void) {
    return below(1 << 16) << 16 | below(1 << 16);
}

static VrsLaneMask random_lanes(void) {
    const VrsLaneMask noise = (VrsLaneMask)random_word() << 32 | random_word();
    const VrsLaneMask kinds[] = {~0ull, noise | 1, 1ull << below(VRS_LANES), (noise | 1ull << 40) & 0xffff0000ffffu};
    return kinds[below(VRS_COUNT(kinds))];
}

static VrsRow random_row(void) {
    VrsRow row;
    for (uint32_t lane = 0; lane < VRS_LANES; lane++)
        row.u[lane] = random_word();
    return row;
}

/* The same in all lanes or in each subgroup, consecutive, or scattered; near the end or wrapping round. */
static VrsRow random_offsets(uint32_t size, uint32_t unit, VrsLaneMask lanes) {
    VrsRow row = random_row();
    const uint32_t kind = below(4), start = below(size + 8) - 4, step = below(9);
    for (uint32_t lane = 0; lane < VRS_LANES; lane++) {
        const uint32_t distances[] = {0, lane / VRS_SUBGROUP_LANES * step, 4 * lane - size / 2, below(64) - 32};
        if (lanes >> lane & 1)
            row.u[lane] = (start + distances[kind]) / unit * unit;
    }
    return row;
}

static uint8_t *place_of(const VrsLaneAccess *access, bool is_private, uint32_t lane, uint32_t displacement) {
    const uint64_t offset = (uint64_t)access->offsets->u[lane] + displacement;
    if (!(access->lanes >> lane & 1) || offset + access->bytes > access->size)
        return NULL;
    return access->data + (is_private ? offset * VRS_LANES + 4 * lane : offset);
}

static bool loads_match(const VrsMemoryKernels *kernels, const VrsLaneAccess *access, bool is_private) {
    VrsRow results[LOADS];
    const VrsLaneLoad loads[LOADS] = {{0, &results[0]}, {4 * below(8), &results[1]}, {0xfffffffc, &results[2]}};
    (is_private ? kernels->load_private : kernels->load)(access, loads, LOADS);
    bool match = true;
    for (const VrsLaneLoad *load = loads; load < loads + LOADS; load++)
        for (uint32_t lane = 0; lane < VRS_LANES; lane++) {
            const uint8_t *place = place_of(access, is_private, lane, load->displacement);
            uint32_t expected = 0;
            if (place)
                memcpy(&expected, place, access->bytes);
            match &= !(access->lanes >> lane & 1) || load->result->u[lane] == expected;
        }
    return match;
}

static bool store_matches(const VrsMemoryKernels *kernels, const VrsLaneAccess *access, bool is_private, size_t total) {
    static uint8_t expected[MOST_WORDS * sizeof(VrsRow)];
    const VrsRow values = random_row();
    const uint32_t displacement = 4 * below(3);
    memcpy(expected, access->data, total);
    for (uint32_t lane = 0; lane < VRS_LANES; lane++) {
        const uint8_t *place = place_of(access, is_private, lane, displacement);
        if (place)
            memcpy(expected + (place - access->data), &values.u[lane], access->bytes);
    }
    (is_private ? kernels->store_private : kernels->store)(access, displacement, &values);
    return memcmp(expected, access->data, total) == 0;
}

START_TEST(accesses_match_their_definition) {
    for (int round = 0; vrs_isa_available(_i) && round < ROUNDS; round++) {
        const bool is_private = round % 4 == 0;
        const uint32_t size = is_private ? 4 + 4 * below(8) : 4 + below(4 * MOST_WORDS);
        const uint32_t bytes = is_private || round % 2 ? 4 : 1 + below(2);
        const size_t total = is_private ? size * VRS_LANES : size;
        const VrsLaneMask lanes = random_lanes();
        const VrsRow offsets = random_offsets(size, is_private ? 4 : 1, lanes);
        /* Of the exact size, so that the sanitizers see a stray access. */
        const VrsLaneAccess access = {is_private ? aligned_alloc(sizeof(VrsRow), total) : malloc(total), size, bytes,
                                      &offsets, lanes};
        for (size_t n = 0; n < total; n++)
            access.data[n] = below(256);
        if (!loads_match(vrs_memory_kernels(_i), &access, is_private) ||
            !store_matches(vrs_memory_kernels(_i), &access, is_private, total))
            ck_abort_msg("round %d differs", round);
        free(access.data);
    }
}
END_TEST

static uint32_t scanned(const VrsScan *scan, const VrsRow *values, VrsLaneMask lanes, uint32_t lane) {
    const uint32_t first = lane - lane % scan->cluster;
    const uint32_t end =
        scan->kind == VRS_SCAN_REDUCE ? first + scan->cluster : lane + (scan->kind == VRS_SCAN_INCLUSIVE);
    uint32_t total = scan->identity;
    for (uint32_t other = first; other < end; other++)
        if (lanes >> other & 1)
            total = vrs_op_info[scan->op].evaluate(total, values->u[other], 0);
    return total;
}

START_TEST(subgroups_match_their_definition) {
    static const struct {
        VrsOpcode op;
        uint32_t identity;
    } operations[] = {{VRS_OP_FADD, 0},
                      {VRS_OP_FMUL, 0x3f800000},
                      {VRS_OP_NMIN, 0x7f800000},
                      {VRS_OP_NMAX, 0xff800000},
                      {VRS_OP_IADD, 0},
                      {VRS_OP_IMUL, 1},
                      {VRS_OP_IMIN, INT32_MAX},
                      {VRS_OP_IMAX, 1u << 31},
                      {VRS_OP_UMIN, UINT32_MAX},
                      {VRS_OP_UMAX, 0},
                      {VRS_OP_AND, UINT32_MAX},
                      {VRS_OP_OR, 0},
                      {VRS_OP_XOR, 0}};
    const VrsSubgroupKernels *kernels = vrs_subgroup_kernels(_i);
    for (int round = 0; vrs_isa_available(_i) && round < ROUNDS; round++) {
        const uint32_t which = below(VRS_COUNT(operations)), kind = below(3);
        const VrsScan scan = {operations[which].op, kind, kind == VRS_SCAN_REDUCE ? 16u >> below(10) / 2 : 16,
                              operations[which].identity};
        const VrsLaneMask lanes = random_lanes();
        VrsRow values = random_row(), sources = random_row(), conditions, totals, shuffled, votes;
        VrsLaneMask true_lanes = 0;
        for (uint32_t lane = 0; lane < VRS_LANES; lane++) {
            if (scan.op < VRS_OP_FIRST_EXACT) /* between 1/2 and 2, where each sum rounds */
                values.u[lane] = (values.u[lane] & 0x80ffffff) | 0x3f000000;
            conditions.u[lane] = -below(2);
            true_lanes |= (VrsLaneMask)(conditions.u[lane] & 1) << lane;
        }
        kernels->scan(&scan, &values, lanes, &totals);
        kernels->shuffle(&values, &sources, lanes, &shuffled);
        kernels->ballot(&conditions, lanes, &votes);
        for (uint32_t lane = 0; lane < VRS_LANES; lane++) {
            const uint32_t first = lane / 16 * 16, source = first + sources.u[lane] % 16;
            if (totals.u[lane] != scanned(&scan, &values, lanes, lane) ||
                shuffled.u[lane] != (lanes >> source & 1 ? values.u[source] : 0) ||
                votes.u[lane] != ((lanes & true_lanes) >> first & 0xffff))
                ck_abort_msg("round %d differs in lane %u", round, lane);
        }
    }
}
END_TEST

void add_lane_tests(TCase *tests) {
    tcase_add_loop_test(tests, accesses_match_their_definition, 0, VRS_ISA_COUNT);
    tcase_add_loop_test(tests, subgroups_match_their_definition, 0, VRS_ISA_COUNT);
}
