/* Instructions, encoded by Zydis into a buffer that grows. */
#pragma once
#include "base/util.h"

#include <Zydis/Encoder.h>
#include <stddef.h>

/* Starts as zeros. The caller frees the bytes. */
typedef struct Assembler {
    uint8_t *bytes;
    uint32_t size, capacity;
    bool failed; /* the bytes are then of no use */
} Assembler;

typedef struct Argument {
    uint8_t type;   /* ZydisOperandType */
    uint8_t bytes;  /* of memory */
    uint16_t base;  /* ZydisRegister: the register itself, or that of an address */
    uint16_t index; /* is added to an address */
    int64_t number; /* an immediate or a displacement */
} Argument;

/* What generated code keeps in registers. Calls preserve the first five. */
#define MACHINE ZYDIS_REGISTER_RBX
#define SCALARS ZYDIS_REGISTER_R13
#define ROWS ZYDIS_REGISTER_R12
#define POOL ZYDIS_REGISTER_R14
#define SAVED ZYDIS_REGISTER_R15
#define GROUP_ROWS ZYDIS_REGISTER_RSI /* in a block: ROWS, moved on to the first lane of the group */
#define GROUP_BYTE ZYDIS_REGISTER_RCX /* likewise: where that lane is in a VrsLaneMask */
#define TESTED ZYDIS_REGISTER_R8      /* after a block: the lanes that met its condition */

static inline Argument in_register(ZydisRegister name) {
    return (Argument){ZYDIS_OPERAND_TYPE_REGISTER, .base = name};
}

static inline Argument in_memory(ZydisRegister base, size_t offset, uint32_t bytes) {
    return (Argument){ZYDIS_OPERAND_TYPE_MEMORY, bytes, base, .number = (int64_t)offset};
}

static inline Argument immediate(int64_t number) {
    return (Argument){ZYDIS_OPERAND_TYPE_IMMEDIATE, .number = number};
}

#define REGISTER(name) in_register(ZYDIS_REGISTER_##name)

/* In Intel's order. An instruction on 512 bits that is given no write mask gets none. */
void vrs_x86_put(Assembler *a, ZydisMnemonic mnemonic, const Argument *arguments, uint32_t count);
#define PUT_ANY(a, mnemonic, ...)                                                                                      \
    vrs_x86_put(a, mnemonic, (Argument[]){__VA_ARGS__}, sizeof(Argument[]){__VA_ARGS__} / sizeof(Argument))
#define PUT(a, name, ...) PUT_ANY(a, ZYDIS_MNEMONIC_##name, __VA_ARGS__)

typedef struct Jump {
    ZydisMnemonic mnemonic;
    uint32_t start, end;
} Jump;

/* It leads nowhere until it is aimed. */
Jump vrs_x86_jump(Assembler *a, ZydisMnemonic mnemonic);
void vrs_x86_aim(Assembler *a, Jump jump, uint32_t target);
