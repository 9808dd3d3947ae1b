#include "scene/non_semantic.h"

#include <spirv/unified1/spirv.h>
#include <stdbool.h>
#include <string.h>

enum { HEADER_WORDS = 5, MAX_SETS = 16, OP_EXT_INST_WITH_FORWARD_REFS = 4433 };

typedef struct Sets {
    uint32_t ids[MAX_SETS];
    uint32_t count;
} Sets;

static bool string_starts(const uint32_t *at, uint32_t index, const char *prefix) {
    const uint32_t length = *at >> SpvWordCountShift;
    return length > index && strlen(prefix) <= (length - index) * sizeof *at &&
           memcmp(at + index, prefix, strlen(prefix)) == 0;
}

static bool is_stripped(Sets *sets, const uint32_t *at) {
    switch (*at & SpvOpCodeMask) {
    case SpvOpExtension: return string_starts(at, 1, "SPV_KHR_relaxed_extended_instruction");
    case SpvOpExtInstImport:
        if (sets->count == MAX_SETS || !string_starts(at, 2, "NonSemantic."))
            return false;
        sets->ids[sets->count++] = at[1];
        return true;
    case SpvOpExtInst:
    case OP_EXT_INST_WITH_FORWARD_REFS:
        for (uint32_t n = 0; n < sets->count && *at >> SpvWordCountShift > 3; n++)
            if (sets->ids[n] == at[3])
                return true;
        return false;
    default: return false;
    }
}

size_t vrs_strip_non_semantic(uint32_t *words, size_t count) {
    if (count < HEADER_WORDS)
        return count;
    Sets sets = {0};
    size_t kept = HEADER_WORDS;
    for (size_t next = HEADER_WORDS, length; next < count; next += length) {
        length = words[next] >> SpvWordCountShift;
        if (!length || length > count - next)
            length = count - next;
        else if (is_stripped(&sets, words + next))
            continue;
        memmove(words + kept, words + next, length * sizeof *words);
        kept += length;
    }
    return kept;
}
