#include "diff/origins.h"

#include "base/array.h"
#include "base/spirv_words.h"
#include "base/stages.h"
#include "pipeline/state.h"
#include "shader/shader.h"

#include <stdio.h>

void vrs_note_shaders(VrsDrawShaders *shaders, uint32_t draw, const VrsProgramInfo *stages) {
    if (!VRS_RESERVE(&shaders->stages, &shaders->capacity, draw)) {
        shaders->out_of_memory = true;
        return;
    }
    while (shaders->count < draw)
        shaders->stages[shaders->count++] = NULL;
    shaders->stages[draw - 1] = stages;
}

static void describe_instruction(const VrsDrawShaders *shaders, VrsSampleOrigin origin, VrsOriginText *result) {
    _Static_assert((int)VRS_FROM_FRAGMENT_SHADER == VRS_STAGE_FRAGMENT && VRS_STAGE_COUNT < VRS_COUNT(vrs_stages),
                   "a kind is a stage");
    const char *stage = vrs_stages[origin.kind].name, *file = NULL;
    const VrsProgramInfo *all = origin.draw - 1 < shaders->count ? shaders->stages[origin.draw - 1] : NULL;
    const VrsProgramInfo *info = all ? &all[origin.kind] : NULL;
    if (!info || origin.word < VRS_SPIRV_HEADER_WORDS || origin.word >= info->code_bytes / sizeof *info->code) {
        snprintf(result->text, sizeof result->text, "the %s shader of draw %u", stage, origin.draw);
        return;
    }
    vrs_name_instruction(info, origin.word, result->instruction, sizeof result->instruction);
    result->line = vrs_shader_source_line(info, origin.word, &file);
    if (!result->line) {
        snprintf(result->text, sizeof result->text, "%s at word %u of the %s shader of draw %u", result->instruction,
                 origin.word, stage, origin.draw);
        return;
    }
    snprintf(result->file, sizeof result->file, "%s", file ? file : "");
    snprintf(result->text, sizeof result->text, "%s at %s%s%u, in the %s shader of draw %u", result->instruction,
             result->file, *result->file ? ":" : "line ", result->line, stage, origin.draw);
}

VrsOriginText vrs_describe_origin(const VrsDrawShaders *shaders, VrsSampleOrigin origin) {
    VrsOriginText result = {0};
    const uint32_t location = origin.word / 4, component = origin.word % 4;
    switch (origin.kind) {
    case VRS_FROM_MISSING_INPUT:
        snprintf(result.text, sizeof result.text,
                 "input %u, component %u of the fragment shader of draw %u, which the stage before does not write",
                 location, component, origin.draw);
        break;
    case VRS_FROM_MISSING_OUTPUT:
        snprintf(result.text, sizeof result.text, "an output that the fragment shader of draw %u does not write",
                 origin.draw);
        break;
    case VRS_FROM_UNREPRESENTABLE:
        snprintf(result.text, sizeof result.text, "an integer from draw %u that the format cannot hold", origin.draw);
        break;
    case VRS_FROM_LOAD_OP: snprintf(result.text, sizeof result.text, "the load operation DONT_CARE"); break;
    default: describe_instruction(shaders, origin, &result);
    }
    return result;
}
