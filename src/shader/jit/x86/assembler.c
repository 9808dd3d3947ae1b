#include "shader/jit/x86/assembler.h"

#include "base/assert.h"

#include <stdlib.h>

enum { FIRST_CAPACITY = 4096, MAX_CAPACITY = 1 << 28 };

static bool make_room(Assembler *a) {
    if (a->failed || a->capacity - a->size >= ZYDIS_MAX_INSTRUCTION_LENGTH)
        return !a->failed;
    const uint32_t capacity = VRS_MAX(2 * a->capacity, FIRST_CAPACITY);
    uint8_t *bytes = capacity <= MAX_CAPACITY ? realloc(a->bytes, capacity) : NULL;
    if (bytes)
        *a = (Assembler){bytes, a->size, capacity};
    a->failed = !bytes;
    return bytes;
}

/* Returns the length. */
static uint32_t encode(Assembler *a, ZydisEncoderRequest *request, uint32_t offset) {
    request->machine_mode = ZYDIS_MACHINE_MODE_LONG_64;
    ZyanUSize length = a->capacity - offset;
    const bool encoded = ZYAN_SUCCESS(ZydisEncoderEncodeInstruction(request, a->bytes + offset, &length));
    VRS_ASSERT(encoded);
    a->failed |= !encoded;
    return encoded ? length : 0;
}

static void add_operand(ZydisEncoderRequest *request, Argument argument) {
    ZydisEncoderOperand *operand = &request->operands[request->operand_count++];
    operand->type = argument.type;
    if (argument.type == ZYDIS_OPERAND_TYPE_REGISTER) {
        operand->reg.value = argument.base;
        operand->reg.is4 = request->mnemonic == ZYDIS_MNEMONIC_VBLENDVPS && request->operand_count == 4;
    } else if (argument.type == ZYDIS_OPERAND_TYPE_MEMORY) {
        operand->mem.base = argument.base;
        operand->mem.index = argument.index;
        operand->mem.scale = argument.index != ZYDIS_REGISTER_NONE;
        operand->mem.displacement = argument.number;
        operand->mem.size = argument.bytes;
    } else {
        operand->imm.s = argument.number;
    }
}

static bool is_among(Argument argument, ZydisRegister first, ZydisRegister last) {
    return argument.type == ZYDIS_OPERAND_TYPE_REGISTER && argument.base >= first && argument.base <= last;
}

void vrs_x86_put(Assembler *a, ZydisMnemonic mnemonic, const Argument *arguments, uint32_t count) {
    if (!make_room(a))
        return;
    bool wide = false;
    for (uint32_t n = 0; n < count; n++)
        wide |= is_among(arguments[n], ZYDIS_REGISTER_ZMM0, ZYDIS_REGISTER_ZMM31);
    ZydisEncoderRequest request = {.mnemonic = mnemonic,
                                   .allowed_encodings =
                                       wide ? ZYDIS_ENCODABLE_ENCODING_EVEX
                                            : ZYDIS_ENCODABLE_ENCODING_LEGACY | ZYDIS_ENCODABLE_ENCODING_VEX};
    for (uint32_t n = 0; n < count; n++) {
        if (n == 1 && wide && mnemonic != ZYDIS_MNEMONIC_VPMOVD2M &&
            !is_among(arguments[n], ZYDIS_REGISTER_K0, ZYDIS_REGISTER_K7))
            add_operand(&request, REGISTER(K0));
        add_operand(&request, arguments[n]);
    }
    a->size += encode(a, &request, a->size);
}

/* Always with 32 bits, so that aiming it changes no length. */
static uint32_t encode_jump(Assembler *a, Jump jump, int64_t distance) {
    ZydisEncoderRequest request = {
        .mnemonic = jump.mnemonic, .branch_type = ZYDIS_BRANCH_TYPE_NEAR, .branch_width = ZYDIS_BRANCH_WIDTH_32};
    add_operand(&request, immediate(distance));
    return encode(a, &request, jump.start);
}

Jump vrs_x86_jump(Assembler *a, ZydisMnemonic mnemonic) {
    Jump jump = {mnemonic, a->size};
    if (make_room(a))
        a->size += encode_jump(a, jump, 0);
    jump.end = a->size;
    return jump;
}

void vrs_x86_aim(Assembler *a, Jump jump, uint32_t target) {
    if (!a->failed)
        encode_jump(a, jump, (int64_t)target - jump.end);
}
