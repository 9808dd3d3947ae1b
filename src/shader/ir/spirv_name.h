/* SPIR-V's numbers, in the words of the installed header. */
#pragma once
#include <stdint.h>

typedef struct SpirvName {
    char text[80];
} SpirvName;

/* `family` is "Op", "Capability", "BuiltIn" and so on. The family is not part of the result. */
SpirvName vrs_spirv_name(const char *family, uint32_t value);
