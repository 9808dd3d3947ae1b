#include "scene/built_in_groups.h"

#include <stdlib.h>
#include <string.h>

/* SPIR-V's "Universal Limits" has the first. One word of a group's targets becomes at most the second. */
enum { LARGEST_BOUND = 4194303, DECORATION_WORDS = 4 };

typedef struct Group {
    bool exists, has_built_in;
    uint32_t built_in;
} Group;

/* Whether its instructions are whole, and one of them makes a group. */
static bool has_groups(const VrsSpirvWords *module) {
    bool any = false;
    VRS_EACH_INSTRUCTION(at, module) {
        if (!vrs_spirv_length(at) || vrs_spirv_length(at) > module->count - (size_t)(at - module->words))
            return false;
        any |= vrs_spirv_op(at) == SpvOpDecorationGroup;
    }
    return any && module->words[VRS_SPIRV_BOUND_WORD] <= LARGEST_BOUND;
}

/* The entry of an instruction's first operand, or else that of 0, which is no id. */
static Group *entry_of(const VrsSpirvWords *module, Group *groups, const uint32_t *at) {
    return &groups[vrs_spirv_length(at) > 1 && at[1] < module->words[VRS_SPIRV_BOUND_WORD] ? at[1] : 0];
}

static void decorate_targets(VrsSpirvWords *result, const uint32_t *at, uint32_t built_in) {
    const bool is_member = vrs_spirv_op(at) == SpvOpGroupMemberDecorate;
    for (uint32_t word = 2; word + is_member < vrs_spirv_length(at); word += 1 + is_member) {
        uint32_t *out = result->words + result->count;
        *out++ =
            (DECORATION_WORDS + is_member) << SpvWordCountShift | (is_member ? SpvOpMemberDecorate : SpvOpDecorate);
        *out++ = at[word];
        if (is_member)
            *out++ = at[word + 1];
        *out++ = SpvDecorationBuiltIn;
        *out++ = built_in;
        result->count = (size_t)(out - result->words);
    }
}

/* A group's decorations come before it is applied. */
static void copy_ungrouped(const VrsSpirvWords *module, Group *groups, VrsSpirvWords *result) {
    VRS_EACH_INSTRUCTION(at, module) {
        entry_of(module, groups, at)->exists |= vrs_spirv_op(at) == SpvOpDecorationGroup;
    }
    groups->exists = false;
    VRS_EACH_INSTRUCTION(at, module) {
        Group *group = entry_of(module, groups, at);
        const SpvOp op = vrs_spirv_op(at);
        if (group->exists && op == SpvOpDecorate && vrs_spirv_length(at) == DECORATION_WORDS &&
            at[2] == SpvDecorationBuiltIn) {
            *group = (Group){true, true, at[3]};
            continue;
        }
        memcpy(result->words + result->count, at, vrs_spirv_length(at) * sizeof *at);
        result->count += vrs_spirv_length(at);
        if (group->has_built_in && (op == SpvOpGroupDecorate || op == SpvOpGroupMemberDecorate))
            decorate_targets(result, at, group->built_in);
    }
}

bool vrs_ungroup_built_ins(VrsSpirvWords *module) {
    if (module->count <= VRS_SPIRV_HEADER_WORDS || !has_groups(module))
        return true;
    Group *groups = calloc(module->words[VRS_SPIRV_BOUND_WORD] + 1, sizeof *groups);
    VrsSpirvWords result = {malloc((1 + DECORATION_WORDS) * module->count * sizeof *result.words),
                            VRS_SPIRV_HEADER_WORDS};
    if (!groups || !result.words) {
        free(groups);
        free(result.words);
        return false;
    }
    memcpy(result.words, module->words, VRS_SPIRV_HEADER_WORDS * sizeof *result.words);
    copy_ungrouped(module, groups, &result);
    free(groups);
    free(module->words);
    *module = result;
    return true;
}
