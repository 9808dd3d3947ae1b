/* The little that the layer needs to know of a shader. */
#pragma once
#include "base/arena.h"

#include <spirv/unified1/spirv.h>
#include <stdbool.h>
#include <stdint.h>

/* Also the detail of a tracked shader module. */
typedef struct VrsSpirv {
    const uint32_t *words;
    size_t count;
} VrsSpirv;

typedef struct VrsUsedBinding {
    struct VrsUsedBinding *next;
    uint32_t set, binding;
    bool is_read_only; /* decorated NonWritable, as a whole or in each member */
} VrsUsedBinding;

bool vrs_spirv_has_capability(const VrsSpirv *code, SpvCapability capability);

/* Adds to `*list` the descriptor bindings that the entry point statically uses. False when memory runs out. */
bool vrs_spirv_list_bindings(const VrsSpirv *code, SpvExecutionModel model, const char *entry_point, VrsArena *arena,
                             VrsUsedBinding **list);
