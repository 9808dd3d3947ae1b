/* Gives a block's vectors their registers, and writes its code. When none is free, the vector that is read last gives
 * up its own, and goes to the row that the interpreter would have it in. */
#include "shader/jit/x86/block.h"

#include <limits.h>

enum { MAX_REGISTERS = 32, NEVER = UINT16_MAX };
/* A block of fewer steps is not worth a branch to skip a group. */
enum { SKIPPED_STEPS = 8 };
/* A row that is read again is loaded, and not left as an operand in memory, if more registers than this are free. */
enum { RESERVED_REGISTERS = 2 };

typedef struct Allocator {
    Block *block;
    Assembler *a;
    uint32_t at; /* the step */
    uint32_t register_count;
    uint32_t free, pinned; /* a bit for each register */
    uint16_t holders[MAX_REGISTERS];
} Allocator;

static void find_next_reads(Block *block) {
    for (uint32_t n = 0; n < block->vector_count; n++)
        block->vectors[n].next_read = NEVER;
    for (uint32_t at = block->step_count; at--;) {
        Step *step = &block->steps[at];
        for (uint32_t n = 0; n < 3; n++)
            step->next_reads[n] = block->vectors[step->operands[n]].next_read;
        for (uint32_t n = 0; n < 3; n++)
            block->vectors[step->operands[n]].next_read = at;
    }
}

/* ---- Registers and memory ---- */

static Argument sized_register(uint32_t number, uint32_t bytes) {
    const ZydisRegister first = bytes == ZMM_BYTES   ? ZYDIS_REGISTER_ZMM0
                                : bytes == YMM_BYTES ? ZYDIS_REGISTER_YMM0
                                                     : ZYDIS_REGISTER_XMM0;
    return in_register(first + number);
}

static Argument vector_register(const Allocator *r, uint32_t number) {
    return sized_register(number, r->block->vector_bytes);
}

static Argument address_of(const Allocator *r, const Vector *vector) {
    switch (vector->place) {
    case PLACE_ROW: return in_memory(GROUP_ROWS, vector->offset, r->block->vector_bytes);
    case PLACE_POOL: return in_memory(POOL, vector->offset, r->block->vector_bytes);
    case PLACE_SCALAR: return in_memory(SCALARS, vector->offset, sizeof(uint32_t));
    default: {
        VRS_ASSERT(vector->place == PLACE_MASK);
        Argument word = in_memory(MACHINE, vector->offset, sizeof(uint16_t));
        word.index = GROUP_BYTE;
        return word;
    }
    }
}

static void store(Allocator *r, Vector *vector) {
    PUT_ANY(r->a, vector->place == PLACE_SCALAR ? ZYDIS_MNEMONIC_VMOVSS : ZYDIS_MNEMONIC_VMOVAPS, address_of(r, vector),
            vector_register(r, vector->held - 1));
    vector->in_place = true;
}

static void copy_to(Allocator *r, uint32_t number, const Vector *vector) {
    VRS_ASSERT(vector->held || vector->in_place);
    const ZydisMnemonic mnemonic = vector->held                    ? ZYDIS_MNEMONIC_VMOVAPS
                                   : vector->place == PLACE_SCALAR ? ZYDIS_MNEMONIC_VBROADCASTSS
                                   : vector->place == PLACE_MASK   ? ZYDIS_MNEMONIC_VPBROADCASTW
                                                                   : ZYDIS_MNEMONIC_VMOVAPS;
    PUT_ANY(r->a, mnemonic, vector_register(r, number),
            vector->held ? vector_register(r, vector->held - 1) : address_of(r, vector));
}

static void release(Allocator *r, Vector *vector) {
    if (vector->held)
        r->free |= 1u << (vector->held - 1);
    vector->held = 0;
}

static void evict(Allocator *r) {
    Vector *chosen = NULL;
    uint32_t best = 0;
    for (uint32_t n = 0; n < r->register_count; n++) {
        Vector *vector = &r->block->vectors[r->holders[n]];
        const uint32_t distance = (vector->next_read - r->at + 1) * (vector->in_place ? 2 : 1);
        if (!(r->pinned >> n & 1) && vector->place != PLACE_NONE && distance > best) {
            chosen = vector;
            best = distance;
        }
    }
    VRS_ASSERT(chosen);
    if (!chosen->in_place)
        store(r, chosen);
    release(r, chosen);
}

/* It stays pinned until the step ends. */
static uint32_t take_register(Allocator *r) {
    if (!r->free)
        evict(r);
    const uint32_t number = __builtin_ctz(r->free);
    r->free &= ~(1u << number);
    r->pinned |= 1u << number;
    return number;
}

static void hold(Allocator *r, uint32_t number, uint16_t vector) {
    r->holders[number] = vector;
    r->block->vectors[vector].held = (int8_t)(number + 1);
}

/* ---- Operands ---- */

static Vector *operand(const Allocator *r, const Step *step, uint32_t index) {
    return &r->block->vectors[step->operands[index]];
}

static bool dies_in_register(const Allocator *r, const Step *step, uint32_t index) {
    return operand(r, step, index)->held && step->next_reads[index] == NEVER;
}

static bool stays_in_memory(const Allocator *r, const Step *step, uint32_t index) {
    const Vector *vector = operand(r, step, index);
    if (vector->held || (vector->place != PLACE_ROW && vector->place != PLACE_POOL))
        return false;
    return vector->place == PLACE_POOL || step->next_reads[index] == NEVER ||
           __builtin_popcount(r->free) <= RESERVED_REGISTERS;
}

static Argument loaded(Allocator *r, const Step *step, uint32_t index) {
    Vector *vector = operand(r, step, index);
    if (!vector->held) {
        const uint32_t number = take_register(r);
        copy_to(r, number, vector);
        hold(r, number, step->operands[index]);
    }
    return vector_register(r, vector->held - 1);
}

static Argument anywhere(Allocator *r, const Step *step, uint32_t index) {
    return stays_in_memory(r, step, index) ? address_of(r, operand(r, step, index)) : loaded(r, step, index);
}

static void finish_reading(Allocator *r, const Step *step) {
    for (uint32_t n = 0; n < 3; n++) {
        operand(r, step, n)->next_read = step->next_reads[n];
        if (step->next_reads[n] == NEVER)
            release(r, operand(r, step, n));
    }
    r->pinned = 0;
}

/* Of a step that writes it only after it has read its operands, so it may be one of theirs. */
static uint32_t take_result(Allocator *r, const Step *step) {
    finish_reading(r, step);
    const uint32_t number = take_register(r);
    hold(r, number, step->result);
    return number;
}

/* A register with the operand's value, which the step may overwrite. */
static uint32_t take_over(Allocator *r, const Step *step, uint32_t index) {
    if (dies_in_register(r, step, index))
        return operand(r, step, index)->held - 1;
    const uint32_t number = take_register(r);
    copy_to(r, number, operand(r, step, index));
    return number;
}

static void finish_taken_over(Allocator *r, const Step *step, uint32_t number) {
    finish_reading(r, step);
    r->free &= ~(1u << number);
    hold(r, number, step->result);
}

/* ---- Steps ---- */

static bool is_wide(const Allocator *r) {
    return r->block->vector_bytes == ZMM_BYTES;
}

static void put_unary(Allocator *r, const Step *step) {
    const Argument a = step->shape == SHAPE_SHIFT ? loaded(r, step, 0) : anywhere(r, step, 0);
    const Argument arguments[] = {vector_register(r, take_result(r, step)), a, immediate(step->immediate)};
    const bool rounds = step->mnemonic == ZYDIS_MNEMONIC_VROUNDPS;
    vrs_x86_put(r->a, rounds && is_wide(r) ? ZYDIS_MNEMONIC_VRNDSCALEPS : step->mnemonic, arguments,
                step->shape == SHAPE_UNARY ? 2 : 3);
}

static void put_binary(Allocator *r, const Step *step) {
    const bool swap = step->shape == SHAPE_COMMUTING && stays_in_memory(r, step, 0) && !stays_in_memory(r, step, 1);
    const Argument a = loaded(r, step, swap), b = anywhere(r, step, !swap);
    const Argument result = vector_register(r, take_result(r, step));
    const bool to_mask = is_wide(r) && (step->shape == SHAPE_COMPARE || step->shape == SHAPE_COMPARE_WITH);
    const Argument arguments[] = {to_mask ? REGISTER(K1) : result, a, b, immediate(step->immediate)};
    vrs_x86_put(r->a, step->mnemonic, arguments, step->shape == SHAPE_COMPARE_WITH ? 4 : 3);
    if (to_mask)
        PUT(r->a, VPMOVM2D, result, REGISTER(K1));
}

static void put_select(Allocator *r, const Step *step) {
    const Argument condition = loaded(r, step, 0), otherwise = loaded(r, step, 2), chosen = anywhere(r, step, 1);
    const Argument result = vector_register(r, take_result(r, step));
    if (is_wide(r)) {
        PUT(r->a, VPMOVD2M, REGISTER(K1), condition);
        PUT(r->a, VBLENDMPS, result, REGISTER(K1), otherwise, chosen);
    } else {
        PUT(r->a, VBLENDVPS, result, otherwise, chosen, condition);
    }
}

/* The one that costs least to overwrite. */
static uint32_t choose_overwritten(const Allocator *r, const Step *step) {
    uint32_t chosen = 0, least = UINT32_MAX;
    for (uint32_t n = 0; n < 3; n++) {
        const uint32_t cost = dies_in_register(r, step, n)  ? 0
                              : operand(r, step, n)->held   ? 3
                              : stays_in_memory(r, step, n) ? 2
                                                            : 1;
        if (cost < least) {
            chosen = n;
            least = cost;
        }
    }
    return chosen;
}

static void put_fused(Allocator *r, const Step *step) {
#define FORMS(name)                                                                                                    \
    { ZYDIS_MNEMONIC_##name##231PS, ZYDIS_MNEMONIC_##name##213PS, ZYDIS_MNEMONIC_##name##132PS }
    static const ZydisMnemonic families[][3] = {FORMS(VFMADD), FORMS(VFMSUB), FORMS(VFNMADD)};
    uint32_t family = 0;
    while (families[family][0] != step->mnemonic)
        family++;
    const uint32_t overwritten = choose_overwritten(r, step), number = take_over(r, step, overwritten);
    const uint32_t others[] = {overwritten == 0, overwritten == 2 ? 1 : 2};
    const bool swap = stays_in_memory(r, step, others[0]) && !stays_in_memory(r, step, others[1]);
    const Argument second = loaded(r, step, others[swap]), third = anywhere(r, step, others[!swap]);
    PUT_ANY(r->a, families[family][overwritten == 2 ? 0 : 1 + swap], vector_register(r, number), second, third);
    finish_taken_over(r, step, number);
}

static void put_halves(Allocator *r, const Step *step) {
    const uint8_t to_nearest = 0, even_quadwords = 8;
    const Argument a = loaded(r, step, 0);
    const uint32_t number = take_result(r, step);
    const Argument result = vector_register(r, number), halves = sized_register(number, r->block->vector_bytes / 2);
    if (step->shape == SHAPE_THROUGH_HALF) {
        PUT(r->a, VCVTPS2PH, halves, a, immediate(to_nearest));
    } else if (is_wide(r)) {
        PUT(r->a, VPMOVDW, halves, a);
    } else {
        PUT(r->a, VPACKUSDW, result, a, a);
        if (r->block->vector_bytes == YMM_BYTES)
            PUT(r->a, VPERMQ, result, result, immediate(even_quadwords));
    }
    PUT_ANY(r->a, step->mnemonic, result, halves);
}

static void put_test(Allocator *r, const Step *step) {
    const Argument condition = loaded(r, step, 0);
    if (is_wide(r)) {
        PUT(r->a, VPMOVD2M, REGISTER(K1), condition);
        PUT(r->a, KMOVW, REGISTER(EAX), REGISTER(K1));
    } else {
        PUT(r->a, VMOVMSKPS, REGISTER(EAX), condition);
    }
    if (step->immediate)
        PUT(r->a, SHL, REGISTER(RAX), immediate(step->immediate));
    PUT(r->a, OR, in_register(TESTED), REGISTER(RAX));
    finish_reading(r, step);
}

static void put_step(Allocator *r, const Step *step) {
    r->pinned = 0;
    for (uint32_t n = 0; n < 3; n++)
        if (operand(r, step, n)->held)
            r->pinned |= 1u << (operand(r, step, n)->held - 1);
    switch ((Shape)step->shape) {
    case SHAPE_COPY: finish_taken_over(r, step, take_over(r, step, 0)); break;
    case SHAPE_UNARY:
    case SHAPE_UNARY_WITH:
    case SHAPE_SHIFT: put_unary(r, step); break;
    case SHAPE_BINARY:
    case SHAPE_COMMUTING:
    case SHAPE_COMPARE:
    case SHAPE_COMPARE_WITH: put_binary(r, step); break;
    case SHAPE_FUSED: put_fused(r, step); break;
    case SHAPE_SELECT: put_select(r, step); break;
    case SHAPE_THROUGH_HALF:
    case SHAPE_FROM_HALF: put_halves(r, step); break;
    case SHAPE_TEST: put_test(r, step); return;
    }
    Vector *result = &r->block->vectors[step->result];
    if (result->outlives)
        store(r, result);
    if (result->next_read == NEVER)
        release(r, result);
}

static void put_steps(Block *block, Assembler *a) {
    const uint32_t count = block->vector_bytes == ZMM_BYTES ? MAX_REGISTERS : MAX_REGISTERS / 2;
    Allocator r = {block, a, .register_count = count, .free = vrs_first_lanes(count)};
    block->vectors[NO_VECTOR] = (Vector){0};
    find_next_reads(block);
    for (; r.at < block->step_count; r.at++)
        put_step(&r, &block->steps[r.at]);
}

static void put_loop(Block *block, Assembler *a) {
    const uint32_t row_bytes = block->parts * block->vector_bytes, lanes = row_bytes / sizeof(uint32_t);
    PUT(a, MOV, in_register(GROUP_ROWS), in_register(ROWS));
    PUT(a, XOR, in_register(GROUP_BYTE), in_register(GROUP_BYTE));
    if (block->tests)
        PUT(a, XOR, in_register(TESTED), in_register(TESTED));
    const uint32_t top = a->size;
    const bool skips = block->step_count >= SKIPPED_STEPS;
    Jump skip = {0};
    if (skips) {
        Argument active = in_memory(MACHINE, offsetof(VrsMachine, active), lanes / CHAR_BIT);
        active.index = GROUP_BYTE;
        PUT(a, CMP, active, immediate(0));
        skip = vrs_x86_jump(a, ZYDIS_MNEMONIC_JZ);
    }
    put_steps(block, a);
    if (skips)
        vrs_x86_aim(a, skip, a->size);
    if (block->tests && lanes < VRS_LANES)
        PUT(a, ROR, in_register(TESTED), immediate(lanes));
    PUT(a, ADD, in_register(GROUP_ROWS), immediate(row_bytes));
    PUT(a, ADD, in_register(GROUP_BYTE), immediate(lanes / CHAR_BIT));
    PUT(a, CMP, in_register(GROUP_BYTE), immediate(sizeof(VrsLaneMask)));
    vrs_x86_aim(a, vrs_x86_jump(a, ZYDIS_MNEMONIC_JNZ), top);
}

void vrs_block_assemble(Block *block, Assembler *a) {
    if (block->step_count)
        (block->of_scalars ? put_steps : put_loop)(block, a);
}
