#include "shrink/strip.h"

#include "base/spirv_words.h"
#include "scene/non_semantic.h"

#include <stdbool.h>
#include <string.h>

static bool is_debug(SpvOp op) {
    switch (op) {
    case SpvOpSourceContinued:
    case SpvOpSource:
    case SpvOpSourceExtension:
    case SpvOpName:
    case SpvOpMemberName:
    case SpvOpString:
    case SpvOpLine:
    case SpvOpNoLine:
    case SpvOpModuleProcessed:
    case SpvOpDecorateString: /* HLSL's semantics and type names */
    case SpvOpMemberDecorateString: return true;
    default: return false;
    }
}

size_t vrs_strip_shader(uint32_t *words, size_t count) {
    count = vrs_strip_non_semantic(words, count);
    size_t kept = VRS_SPIRV_HEADER_WORDS;
    for (size_t next = kept, length = 0; next < count; next += length) {
        length = vrs_spirv_length(words + next);
        if (is_debug(vrs_spirv_op(words + next)))
            continue;
        memmove(words + kept, words + next, length * sizeof *words);
        kept += length;
    }
    return kept;
}
