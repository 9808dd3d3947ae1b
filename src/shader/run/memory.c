/* Bounded access to buffers and other memory, and the scalar steps, which mostly read it. Outside its memory, a load
 * gives zero and a store does nothing. */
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
    default: {
        const VrsDescriptor *descriptor = find_descriptor(run, base);
        return (Memory){descriptor->data, descriptor->data ? descriptor->size : 0};
    }
    }
}

static inline uint8_t *bytes_at(Memory memory, uint64_t offset, uint32_t bytes) {
    return offset + bytes <= memory.size ? memory.data + offset : NULL;
}

static inline uint8_t *word_at(Memory memory, uint64_t offset) {
    return bytes_at(memory, offset, WORD_BYTES);
}

static uint8_t *bytes_at_address(const VrsBindings *bindings, uint64_t address, uint32_t bytes) {
    uint32_t low = 0, high = bindings->address_count;
    while (high - low > 1) {
        uint32_t middle = low + (high - low) / 2;
        *(bindings->addresses[middle].address <= address ? &low : &high) = middle;
    }
    const VrsAddressRange *range = high ? &bindings->addresses[low] : NULL;
    if (!range || !range->data || address - range->address >= range->size)
        return NULL;
    return bytes_at((Memory){range->data, range->size}, address - range->address, bytes);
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

/* The word of a lane's pointer. Each row of private memory holds one word of every lane. */
static inline uint8_t *find_lane_word(const Run *run, const Call *call, uint32_t lane, uint32_t displacement) {
    uint64_t offset = (uint64_t)in_lane(lanes_of(run, call->operands[1]), lane) + displacement;
    if (call->detail != SPACE_PRIVATE)
        return find_bytes(run, call->detail, in_lane(lanes_of(run, call->operands[0]), lane), offset, WORD_BYTES);
    uint64_t row = run->program->private_row + offset / WORD_BYTES;
    return row < run->program->batch_rows ? (uint8_t *)&run->machine.rows[row].u[lane] : NULL;
}

static inline uint32_t read_bytes(const uint8_t *at, uint32_t bytes) {
    if (bytes == WORD_BYTES || !at)
        return read_word(at);
    return bytes == 1 ? at[0] : at[0] | at[1] << 8;
}

/* For a load or a store of less than a word, which private memory never has. */
static uint8_t *find_lane_bytes(const Run *run, const Call *call, uint32_t lane) {
    VRS_ASSERT(call->detail != SPACE_PRIVATE);
    uint64_t offset = (uint64_t)in_lane(lanes_of(run, call->operands[1]), lane) + call->immediate;
    return find_bytes(run, call->detail, in_lane(lanes_of(run, call->operands[0]), lane), offset, call->bytes);
}

/* All lanes point into the same buffer or block of memory. */
static bool shares_memory(const Call *call) {
    return call->detail != SPACE_PRIVATE && call->detail != SPACE_ADDRESS && call->operands[0] >= OPERAND_SCALAR;
}

static Memory shared_memory(const Run *run, const Call *call) {
    return find_memory(run, call->detail, in_lane(lanes_of(run, call->operands[0]), 0));
}

static void gather(VrsRow *restrict result, Memory memory, const VrsRow *offsets, uint32_t displacement) {
    for (uint32_t lane = 0; lane < VRS_LANES; lane++)
        result->u[lane] = read_word(word_at(memory, (uint64_t)offsets->u[lane] + displacement));
}

void vrs_call_load(Run *run, const Call *call) {
    VrsRow *result = result_of(run, call, 0);
    bool one_offset = call->operands[1] >= OPERAND_SCALAR;
    /* A load from uniform memory may have been moved out of the region that needs it, so it serves all lanes. */
    VrsLaneMask lanes = call->detail <= SPACE_UNIFORM_BUFFER ? vrs_first_lanes(VRS_LANES) : lanes_reading(run);
    if (call->bytes != WORD_BYTES) {
        *result = (VrsRow){0};
        FOR_EACH_LANE(lane, lanes) {
            result->u[lane] = read_bytes(find_lane_bytes(run, call, lane), call->bytes);
        }
    } else if (call->detail == SPACE_PRIVATE && one_offset) {
        const VrsRow *row = (const VrsRow *)find_lane_word(run, call, 0, call->immediate);
        *result = row ? *row : (VrsRow){0};
    } else if (shares_memory(call) && !~lanes) {
        VRS_ASSERT(!one_offset); /* or the load would be a scalar step */
        gather(result, shared_memory(run, call), &run->machine.rows[call->operands[1]], call->immediate);
    } else {
        *result = (VrsRow){0};
        FOR_EACH_LANE(lane, lanes) {
            result->u[lane] = read_word(find_lane_word(run, call, lane, call->immediate));
        }
    }
}

static inline void write_word(uint8_t *at, uint32_t word) {
    if (at)
        memcpy(at, &word, sizeof word);
}

static void scatter(Memory memory, const VrsRow *offsets, uint32_t displacement, const VrsRow *values,
                    VrsLaneMask lanes) {
    FOR_EACH_LANE(lane, lanes) {
        write_word(word_at(memory, (uint64_t)offsets->u[lane] + displacement), values->u[lane]);
    }
}

void vrs_call_store(Run *run, const Call *call) {
    VrsRow spares[2];
    const VrsRow *values = row_of(run, call->operands[2], &spares[0]);
    if (is_observed(run) && (call->detail == SPACE_STORAGE_BUFFER || call->detail == SPACE_ADDRESS)) {
        FOR_EACH_LANE(lane, lanes_with_effects(run)) {
            report_store(run, SpvOpStore, find_lane_bytes(run, call, lane), &values->u[lane], call->bytes);
        }
    }
    if (call->bytes != WORD_BYTES) {
        FOR_EACH_LANE(lane, lanes_with_effects(run)) {
            uint8_t *at = find_lane_bytes(run, call, lane);
            if (at)
                memcpy(at, &values->u[lane], call->bytes);
        }
        return;
    }
    if (shares_memory(call)) {
        scatter(shared_memory(run, call), row_of(run, call->operands[1], &spares[1]), call->immediate, values,
                lanes_with_effects(run));
        return;
    }
    FOR_EACH_LANE(lane, call->detail == SPACE_PRIVATE ? run->machine.active : lanes_with_effects(run)) {
        write_word(find_lane_word(run, call, lane, call->immediate), values->u[lane]);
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

uint32_t vrs_atomic(const Run *run, uint32_t op, uint32_t *word, uint32_t value, uint32_t comparator) {
    if (!word || (uintptr_t)word % WORD_BYTES)
        return 0;
    if (is_observed(run) && op != SpvOpAtomicLoad)
        report_store(run, op, word, &value, WORD_BYTES);
    uint32_t old = __atomic_load_n(word, __ATOMIC_SEQ_CST);
    while (op != SpvOpAtomicLoad && !__atomic_compare_exchange_n(word, &old, combine(op, old, value, comparator), true,
                                                                 __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST))
        continue;
    const bool counts =
        op == SpvOpAtomicIAdd || op == SpvOpAtomicISub || op == SpvOpAtomicIIncrement || op == SpvOpAtomicIDecrement;
    /* An observer learns from `seen` what depends on the result, without a wild index that stores elsewhere. */
    return counts && run->bindings->poison && !run->bindings->stores ? ~old : old;
}

void vrs_call_atomic(Run *run, const Call *call) {
    Lanes values = lanes_of(run, call->operands[2]), comparators = lanes_of(run, call->operands[3]);
    VrsRow old = {0}, *result = result_of(run, call, 0);
    FOR_EACH_LANE(lane, call->immediate == SpvOpAtomicLoad ? run->machine.active : lanes_with_effects(run)) {
        uint32_t *word = (uint32_t *)find_lane_word(run, call, lane, 0);
        old.u[lane] = vrs_atomic(run, call->immediate, word, in_lane(values, lane), in_lane(comparators, lane));
    }
    if (result) {
        *result = old;
        run->seen |= VRS_SEEN_ATOMIC;
    }
}

static uint32_t buffer_size(const Run *run, uint32_t descriptor) {
    return VRS_MIN(find_descriptor(run, descriptor)->size, UINT32_MAX);
}

void vrs_call_buffer_size(Run *run, const Call *call) {
    for (uint32_t lane = 0; lane < VRS_LANES; lane++)
        result_of(run, call, 0)->u[lane] = buffer_size(run, in_lane(lanes_of(run, call->operands[0]), lane));
}

void vrs_run_steps(Run *run, const ScalarStep *steps, uint32_t count) {
    uint32_t *scalars = run->scalars;
    for (const ScalarStep *step = steps; step < steps + count; step++) {
        uint32_t a = scalars[step->operands[0]], b = scalars[step->operands[1]], *result = &scalars[step->result];
        if (step->evaluate)
            *result = step->evaluate(a, b, scalars[step->operands[2]]);
        else if (step->kind == CALL_LOAD)
            *result =
                read_bytes(find_bytes(run, step->detail, a, (uint64_t)b + step->immediate, step->bytes), step->bytes);
        else
            *result = step->kind == CALL_BUFFER_SIZE ? buffer_size(run, a) : run->system_values[step->detail];
    }
}
