#include "base/util.h"
#include "mutate.h"
#include "shader/spirv/module.h"

#include <stdlib.h>

enum { GENERATOR_WORD = 2, BOUND_WORD = 3, EXTENDED_NUMBER_WORD = 4, GLSL_INSTRUCTIONS = 82 };

typedef struct Words {
    uint32_t *at;
    size_t count, capacity;
} Words;

/* Of those up to the first that does not fit; NULL if there is none. */
static uint32_t *choose_instruction(const Words *words, unsigned *seed) {
    uint32_t *chosen = NULL;
    for (size_t at = HEADER_WORDS, seen = 0, length;
         at < words->count && (length = length_of(words->at + at)) && length <= words->count - at; at += length)
        if (rand_r(seed) % ++seen == 0)
            chosen = words->at + at;
    return chosen;
}

/* Instructions with the same operands mostly have neighbouring numbers. */
static void change_operation(uint32_t *at, const uint32_t *donor, unsigned *seed) {
    if (opcode_of(at) == SpvOpExtInst && length_of(at) > EXTENDED_NUMBER_WORD)
        at[EXTENDED_NUMBER_WORD] = rand_r(seed) % GLSL_INSTRUCTIONS;
    else
        *at = (*at & ~SpvOpCodeMask) | ((rand_r(seed) % 4 ? *at + rand_r(seed) % 33 - 16 : *donor) & SpvOpCodeMask);
}

static void change_operand(uint32_t *at, const uint32_t *donor, unsigned *seed) {
    static const uint32_t numbers[] = {0, 1, 8, 16, 32, 64, 1024, 4096, 65536, 0x7f800000, INT32_MAX, UINT32_MAX};
    uint32_t *word = at + VRS_MAX(rand_r(seed) % length_of(at), length_of(at) > 1);
    switch (rand_r(seed) % 4) {
    case 0: *word = numbers[rand_r(seed) % VRS_COUNT(numbers)]; break;
    case 1: *word = donor[rand_r(seed) % length_of(donor)]; break;
    default: *word += rand_r(seed) % 9 - 4; break;
    }
}

static void remove_instruction(Words *words, uint32_t *at) {
    const uint32_t length = length_of(at);
    words->count -= length;
    memmove(at, at + length, (words->at + words->count - at) * sizeof *at);
}

/* The copy gets a result of its own. */
static void insert_copy(Words *words, uint32_t *at, const uint32_t *donor) {
    const uint32_t length = length_of(donor);
    if (length > words->capacity - words->count)
        return;
    memmove(at + length, at, (words->at + words->count - at) * sizeof *at);
    memcpy(at, donor + (donor >= at ? length : 0), length * sizeof *at);
    words->count += length;
    bool has_result, has_type;
    SpvHasResultAndType(opcode_of(at), &has_result, &has_type);
    if (has_result && length > 1u + has_type)
        at[1 + has_type] = words->at[BOUND_WORD]++;
}

size_t mutate_spirv(uint8_t *data, size_t size, size_t capacity, unsigned *seed) {
    Words words = {(uint32_t *)data, size / sizeof(uint32_t), capacity / sizeof(uint32_t)};
    uint32_t *at = choose_instruction(&words, seed);
    const uint32_t *donor = choose_instruction(&words, seed);
    switch (at ? rand_r(seed) % 16 : 0) {
    case 0: return LLVMFuzzerMutate(data, size, capacity);
    case 1: words.at[GENERATOR_WORD] = rand_r(seed); break;
    case 2: remove_instruction(&words, at); break;
    case 3: insert_copy(&words, at, donor); break;
    case 4:
    case 5:
    case 6:
    case 7: change_operation(at, donor, seed); break;
    default: change_operand(at, donor, seed); break;
    }
    return words.count * sizeof(uint32_t);
}
