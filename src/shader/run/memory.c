/* Bounded access to buffers and other memory, and the scalar steps, which mostly read it. Outside its memory, a load
 * gives zero and a store does nothing. */
#include "simd/memory.h"
#include "base/lane_counts.h"
#include "base/util.h"
#include "shader/run/program.h"

#include <spirv/unified1/spirv.h>
#include <string.h>

enum { WORD_BYTES = 4 };

typedef struct Memory {
    uint8_t *data;
    uint64_t size;
} Memory;

static inline Memory find_memory(const Run *run, Space space, uint32_t base) {
    switch (space) {
    case SPACE_PUSH_CONSTANTS: return (Memory){(uint8_t *)run->bindings->push_constants, VRS_MAX_PUSH_CONSTANT_BYTES};
    case SPACE_TABLES: return (Memory){(uint8_t *)run->program->tables, run->program->table_bytes};
    case SPACE_WORKGROUP: return (Memory){run->workgroup_memory, run->program->workgroup_bytes};
    case SPACE_INPUT_RECORDS:
    case SPACE_OUTPUT_RECORDS:
        return (Memory){run->batch->records[space - SPACE_INPUT_RECORDS].data,
                        run->batch->records[space - SPACE_INPUT_RECORDS].bytes};
    default: {
        const VrsDescriptor descriptor = find_descriptor(run, base);
        return (Memory){descriptor.data, descriptor.data ? descriptor.size : 0};
    }
    }
}

static inline uint8_t *bytes_at(Memory memory, uint64_t offset, uint32_t bytes) {
    return offset + bytes <= memory.size ? memory.data + offset : NULL;
}

/* NULL if none holds the address. */
static const VrsAddressRange *find_range(const VrsBindings *bindings, uint64_t address) {
    uint32_t low = 0, high = bindings->address_count;
    while (high - low > 1) {
        uint32_t middle = low + (high - low) / 2;
        *(bindings->addresses[middle].address <= address ? &low : &high) = middle;
    }
    const VrsAddressRange *range = high ? &bindings->addresses[low] : NULL;
    return range && range->data && address - range->address < range->size ? range : NULL;
}

static uint8_t *bytes_at_address(const VrsBindings *bindings, uint64_t address, uint32_t bytes) {
    const VrsAddressRange *range = find_range(bindings, address);
    return range ? bytes_at((Memory){range->data, range->size}, address - range->address, bytes) : NULL;
}

static inline uint8_t *find_bytes(const Run *run, Space space, uint32_t base, uint64_t offset, uint32_t bytes) {
    if (space == SPACE_ADDRESS)
        return bytes_at_address(run->bindings, ((uint64_t)base << 32) + offset, bytes);
    return bytes_at(find_memory(run, space, base), offset, bytes);
}

static inline uint32_t read_word(const uint8_t *at) {
    uint32_t word = 0;
    if (at)
        memcpy(&word, at, sizeof word);
    return word;
}

static inline uint32_t read_bytes(const uint8_t *at, uint32_t bytes) {
    if (bytes == WORD_BYTES || !at)
        return read_word(at);
    return bytes == 1 ? at[0] : at[0] | at[1] << 8;
}

static uint8_t *find_lane_bytes(const Run *run, const Call *call, uint32_t lane, uint32_t displacement) {
    VRS_ASSERT(call->detail != SPACE_PRIVATE);
    uint64_t offset = (uint64_t)in_lane(lanes_of(run, call->operands[1]), lane) + displacement;
    return find_bytes(run, call->detail, in_lane(lanes_of(run, call->operands[0]), lane), offset, call->bytes);
}

/* Where each lane's access, and those of the calls that follow, lie in one buffer, makes its addresses offsets. */
__attribute__((noinline)) static bool find_addressed_memory(const Run *run, const Call *call, uint32_t high,
                                                            VrsLaneAccess *access, VrsRow *spare, Memory *memory) {
    const uint64_t start = (uint64_t)high << 32;
    const VrsAddressRange *range =
        find_range(run->bindings, start + access->offsets->u[__builtin_ctzll(access->lanes)]);
    if (!range)
        return false;
    uint64_t reach = 0;
    for (uint32_t n = 0; n <= call->following; n++)
        reach = VRS_MAX(reach, (uint64_t)call[n].immediate + call->bytes);
    bool inside = reach <= range->size;
    for (uint32_t lane = 0; lane < VRS_LANES; lane++) {
        const uint64_t offset = start + access->offsets->u[lane] - range->address;
        inside &= offset <= range->size - reach || !(access->lanes >> lane & 1);
        spare->u[lane] = (uint32_t)offset;
    }
    access->offsets = spare;
    *memory = (Memory){range->data, range->size};
    return inside;
}

/* Fails unless the lanes point into one block of memory that the kernels take. */
__attribute__((always_inline)) static inline bool find_access(const Run *run, const Call *call, VrsLaneMask lanes,
                                                              VrsLaneAccess *access, VrsRow *spare) {
    const VrsProgram *program = run->program;
    *access = (VrsLaneAccess){.bytes = call->bytes, .offsets = row_of(run, call->operands[1], spare), .lanes = lanes};
    if (call->detail == SPACE_PRIVATE) {
        access->data = (uint8_t *)&run->machine.rows[program->private_row];
        access->size = (program->batch_rows - program->private_row) * WORD_BYTES;
        return true;
    }
    const Operand bases = call->operands[0];
    if (bases < OPERAND_SCALAR && !vrs_memory_kernels(program->isa)->is_uniform(&run->machine.rows[bases], lanes))
        return false;
    const uint32_t base = in_lane(lanes_of(run, bases), __builtin_ctzll(lanes));
    Memory memory;
    if (call->detail != SPACE_ADDRESS)
        memory = find_memory(run, call->detail, base);
    else if (!find_addressed_memory(run, call, base, access, spare, &memory))
        return false;
    access->data = memory.data;
    access->size = (uint32_t)memory.size;
    return memory.size >= WORD_BYTES && memory.size <= INT32_MAX;
}

void vrs_call_load(Run *run, const Call *call) {
    const VrsLaneMask lanes = lanes_reading(run);
    const uint32_t count = call->following + 1;
    VRS_ASSERT(count <= MAX_JOINED_LOADS);
    VrsLaneAccess access;
    VrsRow spare;
    if (lanes && find_access(run, call, lanes, &access, &spare)) {
        VRS_COUNT_LANES(VRS_WORK_LOADS, VRS_VECTOR_PATH, (uint64_t)count * __builtin_popcountll(lanes));
        VrsLaneLoad loads[MAX_JOINED_LOADS];
        for (uint32_t n = 0; n < count; n++)
            loads[n] = (VrsLaneLoad){call[n].immediate, &run->machine.rows[call[n].results[0]]};
        const VrsMemoryKernels *kernels = vrs_memory_kernels(run->program->isa);
        (call->detail == SPACE_PRIVATE ? kernels->load_private : kernels->load)(&access, loads, count);
        return;
    }
    for (const Call *load = call; load < call + count; load++) {
        VRS_COUNT_MASK(VRS_WORK_LOADS, VRS_SCALAR_PATH, lanes);
        FOR_EACH_LANE(lane, lanes) {
            result_of(run, load, 0)->u[lane] =
                read_bytes(find_lane_bytes(run, load, lane, load->immediate), load->bytes);
        }
    }
}

void vrs_call_store(Run *run, const Call *call) {
    const VrsLaneMask lanes = call->detail == SPACE_PRIVATE ? run->machine.active : lanes_with_effects(run);
    const bool observed = is_observed(run) && (call->detail == SPACE_STORAGE_BUFFER || call->detail == SPACE_ADDRESS);
    VrsRow spares[2];
    const VrsRow *values = row_of(run, call->operands[2], &spares[0]);
    VrsLaneAccess access;
    if (lanes && !observed && find_access(run, call, lanes, &access, &spares[1])) {
        VRS_COUNT_MASK(VRS_WORK_STORES, VRS_VECTOR_PATH, lanes);
        const VrsMemoryKernels *kernels = vrs_memory_kernels(run->program->isa);
        (call->detail == SPACE_PRIVATE ? kernels->store_private : kernels->store)(&access, call->immediate, values);
        return;
    }
    VRS_COUNT_MASK(VRS_WORK_STORES, VRS_SCALAR_PATH, lanes);
    FOR_EACH_LANE(lane, observed ? lanes : 0) {
        report_store(run, SpvOpStore, find_lane_bytes(run, call, lane, call->immediate), &values->u[lane], call->bytes);
    }
    FOR_EACH_LANE(lane, lanes) {
        uint8_t *at = find_lane_bytes(run, call, lane, call->immediate);
        if (at)
            memcpy(at, &values->u[lane], call->bytes);
    }
}

static uint32_t combine(SpvOp op, uint32_t old, uint32_t value, uint32_t comparator) {
    switch (op) {
    case SpvOpAtomicCompareExchange: return old == comparator ? value : old;
    case SpvOpAtomicIAdd: return old + value;
    case SpvOpAtomicISub: return old - value;
    case SpvOpAtomicSMin: return (uint32_t)VRS_MIN((int32_t)old, (int32_t)value);
    case SpvOpAtomicUMin: return VRS_MIN(old, value);
    case SpvOpAtomicSMax: return (uint32_t)VRS_MAX((int32_t)old, (int32_t)value);
    case SpvOpAtomicUMax: return VRS_MAX(old, value);
    case SpvOpAtomicAnd: return old & value;
    case SpvOpAtomicOr: return old | value;
    case SpvOpAtomicXor: return old ^ value;
    case SpvOpAtomicExchange: return value;
    default: return old;
    }
}

/* Only one thread has such memory, and the order in which a task or mesh shader fills it is not varied. */
static uint32_t update_shared(uint32_t op, uint32_t *word, uint32_t value, uint32_t comparator) {
    const uint32_t old = word ? *word : 0;
    if (word)
        *word = combine(op, old, value, comparator);
    return old;
}

uint32_t vrs_atomic(const Run *run, uint32_t op, uint32_t *word, uint32_t value, uint32_t comparator) {
    if (!word || (uintptr_t)word % WORD_BYTES)
        return 0;
    if (is_observed(run) && op != SpvOpAtomicLoad)
        report_store(run, op, word, &value, WORD_BYTES);
    uint32_t old = __atomic_load_n(word, __ATOMIC_SEQ_CST);
    /* An operation that changes nothing is a load, which leaves the cache line with the other threads too. */
    for (uint32_t next; (next = combine(op, old, value, comparator)) != old;)
        if (__atomic_compare_exchange_n(word, &old, next, true, __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST))
            break;
    const bool counts =
        op == SpvOpAtomicIAdd || op == SpvOpAtomicISub || op == SpvOpAtomicIIncrement || op == SpvOpAtomicIDecrement;
    /* An observer learns from `seen` what depends on the result, without a wild index that stores elsewhere. */
    return counts && run->bindings->poison && !run->bindings->stores ? ~old : old;
}

void vrs_call_atomic(Run *run, const Call *call) {
    Lanes values = lanes_of(run, call->operands[2]), comparators = lanes_of(run, call->operands[3]);
    VrsRow old = {0}, *result = result_of(run, call, 0);
    const VrsLaneMask lanes = call->immediate == SpvOpAtomicLoad ? run->machine.active : lanes_with_effects(run);
    const bool is_shared = run->batch && is_shared_space(call->detail);
    VRS_COUNT_MASK(VRS_WORK_ATOMICS, VRS_SCALAR_PATH, lanes);
    FOR_EACH_LANE(lane, lanes) {
        uint32_t *word = (uint32_t *)find_lane_bytes(run, call, lane, 0);
        const uint32_t value = in_lane(values, lane), comparator = in_lane(comparators, lane);
        old.u[lane] = is_shared ? update_shared(call->immediate, word, value, comparator)
                                : vrs_atomic(run, call->immediate, word, value, comparator);
    }
    if (result) {
        *result = old;
        run->seen |= VRS_SEEN_ATOMIC;
    }
}

static uint32_t buffer_size(const Run *run, uint32_t descriptor) {
    return VRS_MIN(find_descriptor(run, descriptor).size, UINT32_MAX);
}

void vrs_call_buffer_size(Run *run, const Call *call) {
    for (uint32_t lane = 0; lane < VRS_LANES; lane++)
        result_of(run, call, 0)->u[lane] = buffer_size(run, in_lane(lanes_of(run, call->operands[0]), lane));
}

/* Does the load of a word and those that follow it. */
static void load_scalars(const Run *run, const ScalarStep *first) {
    uint32_t *scalars = run->scalars;
    const Memory memory = find_memory(run, first->detail, scalars[first->operands[0]]);
    const uint64_t offset = scalars[first->operands[1]];
    for (const ScalarStep *step = first, *last = first + first->following; step <= last; step++)
        scalars[step->result] = read_word(bytes_at(memory, offset + step->immediate, WORD_BYTES));
}

void vrs_run_steps(Run *run, const ScalarStep *steps, uint32_t count) {
    uint32_t *scalars = run->scalars;
    for (const ScalarStep *step = steps; step < steps + count; step++) {
        uint32_t a = scalars[step->operands[0]], b = scalars[step->operands[1]], *result = &scalars[step->result];
        if (step->evaluate) {
            *result = step->evaluate(a, b, scalars[step->operands[2]]);
        } else if (step->following) {
            load_scalars(run, step);
            step += step->following;
        } else if (step->kind == CALL_LOAD) {
            *result =
                read_bytes(find_bytes(run, step->detail, a, (uint64_t)b + step->immediate, step->bytes), step->bytes);
        } else {
            *result = step->kind == CALL_BUFFER_SIZE ? buffer_size(run, a) : run->system_values[step->detail];
        }
    }
}
