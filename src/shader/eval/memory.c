/* Loads, stores and atomics. Outside its memory a load gives zero and a store does nothing. */
#include "base/util.h"
#include "shader/eval/calls.h"

#include <limits.h>
#include <spirv/unified1/spirv.h>

VrsDescriptor vrs_evaluate_descriptor(const Group *group, uint32_t descriptor) {
    return vrs_read_descriptor(group->around->bindings, descriptor >> DESCRIPTOR_INDEX_BITS,
                               descriptor & DESCRIPTOR_INDEX_MASK);
}

static uint32_t bytes_of(const Node *node) {
    return width_bits(node->width) / CHAR_BIT;
}

static uint8_t *within(const void *memory, uint64_t size, uint64_t offset, const Node *node) {
    return memory && offset < size && bytes_of(node) <= size - offset ? (uint8_t *)memory + offset : NULL;
}

uint8_t *vrs_evaluate_address(const Group *group, const Invocation *self, const Node *node) {
    const Unit *unit = group->unit;
    const VrsBindings *bindings = group->around->bindings;
    const uint32_t base = operand_value(self, node, 0);
    const uint64_t offset = (uint64_t)operand_value(self, node, 1) + (node->op == CALL_ATOMIC ? 0 : node->immediate);
    switch ((Space)node->detail) {
    case SPACE_PUSH_CONSTANTS: return within(bindings->push_constants, sizeof bindings->push_constants, offset, node);
    case SPACE_TABLES: return within(unit->tables, unit->table_words * sizeof *unit->tables, offset, node);
    case SPACE_WORKGROUP: return within(group->around->workgroup_memory, unit->workgroup_bytes, offset, node);
    case SPACE_INPUT_RECORDS:
    case SPACE_OUTPUT_RECORDS:
        return within(group->around->records[node->detail - SPACE_INPUT_RECORDS].data,
                      group->around->records[node->detail - SPACE_INPUT_RECORDS].bytes, offset, node);
    case SPACE_PRIVATE: return within(self->private_words, unit->private_bytes, offset, node);
    case SPACE_ADDRESS:
        for (uint32_t n = 0; n < bindings->address_count; n++) {
            const VrsAddressRange *range = &bindings->addresses[n];
            uint8_t *found = within(range->data, range->size, ((uint64_t)base << 32) + offset - range->address, node);
            if (found)
                return found;
        }
        return NULL;
    default: {
        VrsDescriptor buffer = vrs_evaluate_descriptor(group, base);
        return within(buffer.data, buffer.size, offset, node);
    }
    }
}

static uint32_t new_value(SpvOp op, uint32_t original, uint32_t value, uint32_t comparator) {
    switch (op) {
    case SpvOpAtomicExchange: return value;
    case SpvOpAtomicCompareExchange: return original == comparator ? value : original;
    case SpvOpAtomicIAdd: return original + value;
    case SpvOpAtomicISub: return original - value;
    case SpvOpAtomicSMin: return (int32_t)value < (int32_t)original ? value : original;
    case SpvOpAtomicUMin: return value < original ? value : original;
    case SpvOpAtomicSMax: return (int32_t)value > (int32_t)original ? value : original;
    case SpvOpAtomicUMax: return value > original ? value : original;
    case SpvOpAtomicAnd: return original & value;
    case SpvOpAtomicOr: return original | value;
    default: VRS_ASSERT(op == SpvOpAtomicXor); return original ^ value;
    }
}

/* A helper invocation gets zero from an atomic that writes. */
uint32_t vrs_evaluate_atomic(const Invocation *self, const Node *node, void *word, uint32_t value,
                             uint32_t comparator) {
    const bool writes = node->immediate != SpvOpAtomicLoad;
    if (!word || (uintptr_t)word % sizeof(uint32_t) || !(writes ? has_effects(self) : is_active(self)))
        return 0;
    const uint32_t original = *(uint32_t *)word;
    if (writes)
        *(uint32_t *)word = new_value(node->immediate, original, value, comparator);
    return original;
}

uint32_t vrs_evaluate_memory(const Group *group, Invocation *self, const Node *node) {
    if (node->op == CALL_FENCE)
        return 0;
    if (node->op == CALL_BUFFER_SIZE) {
        uint64_t size = vrs_evaluate_descriptor(group, operand_value(self, node, 0)).size;
        return VRS_MIN(size, UINT32_MAX);
    }
    uint8_t *at = vrs_evaluate_address(group, self, node);
    const uint32_t value = operand_value(self, node, 2);
    if (node->op == CALL_ATOMIC)
        return vrs_evaluate_atomic(self, node, at, value, operand_value(self, node, 3));
    uint32_t loaded = 0;
    for (uint32_t n = 0; at && n < bytes_of(node); n++) {
        if (node->op == CALL_LOAD)
            loaded |= (uint32_t)at[n] << CHAR_BIT * n;
        else if (node->detail == SPACE_PRIVATE ? is_active(self) : has_effects(self))
            at[n] = value >> CHAR_BIT * n;
    }
    return loaded;
}
