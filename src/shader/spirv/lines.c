/* Which line of source each instruction came from, by OpLine or any version of NonSemantic.Shader.DebugInfo. Debug
 * information that makes no sense is no error: it gives no line. */
#include "shader/spirv/translator.h"

const uint32_t *vrs_debug_definition(const Module *module, uint32_t number, SpvOp op, uint32_t words) {
    const Id *id = number < module->bound ? module->ids[number] : NULL;
    const uint32_t *at = id ? id->definition : NULL;
    return at && opcode_of(at) == op && length_of(at) >= words ? at : NULL;
}

const char *vrs_debug_string(const Module *module, uint32_t number, SpvOp op) {
    const uint32_t *at = vrs_debug_definition(module, number, op, 3);
    /* The last byte of a string's last word is always zero. */
    return at && at[length_of(at) - 1] >> 24 == 0 ? (const char *)(at + 2) : NULL;
}

bool vrs_is_debug(const Module *module, const uint32_t *at, uint32_t instruction, uint32_t words) {
    if (opcode_of(at) != SpvOpExtInst || length_of(at) < words || at[4] != instruction)
        return false;
    static const char name[] = "NonSemantic.Shader.DebugInfo.";
    const char *set = vrs_debug_string(module, at[3], SpvOpExtInstImport);
    return set && strncmp(set, name, strlen(name)) == 0;
}

/* Whether the instruction changes the line. */
static bool read_line(const Module *module, const uint32_t *at, SourceLine *line) {
    *line = (SourceLine){.word = at - module->first + HEADER_WORDS};
    if (opcode_of(at) == SpvOpLine && length_of(at) > 2) {
        line->file = vrs_debug_string(module, at[1], SpvOpString);
        line->line = at[2];
        return true;
    }
    if (vrs_is_debug(module, at, NonSemanticShaderDebugInfo100DebugLine, 7)) {
        const uint32_t *source = vrs_debug_definition(module, at[5], SpvOpExtInst, 6);
        const uint32_t *number = vrs_debug_definition(module, at[6], SpvOpConstant, 4);
        if (source && number) {
            line->file = vrs_debug_string(module, source[5], SpvOpString);
            line->line = number[3];
        }
        return true;
    }
    /* A line ends with its block. */
    return opcode_of(at) == SpvOpNoLine || opcode_of(at) == SpvOpLabel ||
           vrs_is_debug(module, at, NonSemanticShaderDebugInfo100DebugNoLine, 5);
}

void vrs_read_source_lines(const Module *module, Unit *unit) {
    if (!module->string_count)
        return;
    SourceLine line;
    uint32_t count = 0;
    for (const uint32_t *at = module->first; at < module->end; at += length_of(at))
        count += read_line(module, at, &line);
    unit->lines = JOB_NEW(module->job, SourceLine, count);
    for (const uint32_t *at = module->first; at < module->end; at += length_of(at))
        if (read_line(module, at, &line))
            unit->lines[unit->line_count++] = line;
}
