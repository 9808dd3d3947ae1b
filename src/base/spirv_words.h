/* Walking a SPIR-V module that has passed the validator, so that its instructions are whole. */
#pragma once
#include <spirv/unified1/spirv.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { VRS_SPIRV_VERSION_WORD = 1, VRS_SPIRV_BOUND_WORD = 3, VRS_SPIRV_HEADER_WORDS = 5 };

/* From this version on, an entry point lists all its global variables, and not only inputs and outputs. */
enum { VRS_SPIRV_1_4 = 0x10400 };

typedef struct VrsSpirvWords {
    uint32_t *words;
    size_t count;
} VrsSpirvWords;

static inline uint32_t vrs_spirv_length(const uint32_t *instruction) {
    return *instruction >> SpvWordCountShift;
}

static inline SpvOp vrs_spirv_op(const uint32_t *instruction) {
    return (SpvOp)(*instruction & SpvOpCodeMask);
}

static inline bool vrs_spirv_is_chain(const uint32_t *instruction) {
    return vrs_spirv_op(instruction) == SpvOpAccessChain || vrs_spirv_op(instruction) == SpvOpInBoundsAccessChain;
}

#define VRS_EACH_INSTRUCTION(at, module)                                                                               \
    for (const uint32_t *(at) = (module)->words + VRS_SPIRV_HEADER_WORDS; (at) < (module)->words + (module)->count;    \
         (at) += vrs_spirv_length(at))

/* The first instruction of that kind whose word `index` is `value`, or NULL. */
static inline const uint32_t *vrs_spirv_find(const VrsSpirvWords *module, SpvOp op, uint32_t index, uint32_t value) {
    VRS_EACH_INSTRUCTION(at, module) {
        if (vrs_spirv_op(at) == op && at[index] == value)
            return at;
    }
    return NULL;
}
