/* The order of translation, and handing each instruction to its family. */
#include "shader/spirv/translate.h"

#include "shader/spirv/translator.h"

enum { STEPS_PER_INSTRUCTION = 16 };

static void translate_extended(Translator *t) {
    const uint32_t *import = vrs_module_id(&t->module, word(t, 3))->definition;
    const char *set = vrs_module_string(&t->module, import, 2);
    if (strcmp(set, "GLSL.std.450") != 0)
        INVALID(t, "the instruction set \"%.100s\" is not supported", set);
    if (!vrs_translate_double(t))
        vrs_translate_glsl(t);
}

/* Those that only inform, or that the module's reader or vrs_read_execution_modes() deals with. */
static bool needs_nothing(SpvOp op) {
    switch (op) {
    case SpvOpNop:
    case SpvOpSourceContinued:
    case SpvOpSource:
    case SpvOpSourceExtension:
    case SpvOpName:
    case SpvOpMemberName:
    case SpvOpString:
    case SpvOpLine:
    case SpvOpNoLine:
    case SpvOpModuleProcessed:
    case SpvOpExtension:
    case SpvOpExtInstImport:
    case SpvOpMemoryModel:
    case SpvOpEntryPoint:
    case SpvOpExecutionMode:
    case SpvOpExecutionModeId:
    case SpvOpCapability:
    case SpvOpDecorate:
    case SpvOpDecorateId:
    case SpvOpDecorateString:
    case SpvOpMemberDecorate:
    case SpvOpMemberDecorateString:
    case SpvOpDecorationGroup:
    case SpvOpGroupDecorate:
    case SpvOpGroupMemberDecorate:
    case SpvOpAssumeTrueKHR:
    case SpvOpSelectionMerge:
    case SpvOpLoopMerge: return true;
    default: return false;
    }
}

/* A formula whose result is a half is worked out in halves, which is the precision that Vulkan gives its steps. */
static Width float_width(Translator *t) {
    bool has_result, has_type;
    SpvHasResultAndType(opcode_of(t->at), &has_result, &has_type);
    return has_type && (result_type(t)->width == WIDTH_HALF || vrs_is_relaxed(t, word(t, 2))) ? WIDTH_HALF : WIDTH_WORD;
}

void vrs_translate_instruction(Translator *t) {
    SpvOp op = opcode_of(t->at);
    vrs_job_spend(t->job, STEPS_PER_INSTRUCTION + length_of(t->at));
    if (vrs_module_is_non_semantic(&t->module, t->at) || (t->info->intercept && t->info->intercept(t)))
        return;
    t->ir->float_width = t->has_narrow || t->ir->as_written ? float_width(t) : WIDTH_WORD;
    if (op == SpvOpExtInst)
        translate_extended(t);
    else if (!vrs_translate_memory(t) && !vrs_translate_composite(t) && !needs_nothing(op) &&
             !vrs_translate_double(t) && !vrs_translate_wide(t) && !vrs_translate_scaling(t) &&
             !vrs_translate_arithmetic(t) && !vrs_translate_matrix(t) && !vrs_translate_image(t) &&
             !vrs_translate_subgroup(t) && !vrs_translate_stage(t) && !vrs_translate_constant(t))
        INVALID(t, "the instruction is not supported");
}

static void translate_types_and_constants(Translator *t) {
    for (const uint32_t *at = t->module.first; at < t->module.functions; at += length_of(at)) {
        t->at = t->job->instruction = at;
        if (vrs_module_is_non_semantic(&t->module, at))
            continue;
        if (opcode_of(at) == SpvOpExtInst)
            translate_extended(t);
        else if (opcode_of(at) != SpvOpVariable && !needs_nothing(opcode_of(at)) && !vrs_translate_type(t) &&
                 !vrs_translate_constant(t))
            INVALID(t, "the instruction is not supported");
    }
}

static bool is_interface_variable(Translator *t) {
    return opcode_of(t->at) == SpvOpVariable &&
           (word(t, 3) == SpvStorageClassInput || word(t, 3) == SpvStorageClassOutput);
}

/* The interface comes first, so that the outputs get the first cells. */
static void translate_globals(Translator *t) {
    for (uint32_t n = 0; n < t->module.interface_count; n++) {
        const Id *id = vrs_module_id(&t->module, t->module.interface[n]);
        t->at = t->job->instruction = id->definition;
        if (is_interface_variable(t) && !id->value.type)
            vrs_translate_variable(t);
    }
    for (const uint32_t *at = t->module.first; at < t->module.functions; at += length_of(at)) {
        t->at = t->job->instruction = at;
        if (opcode_of(at) == SpvOpVariable && !is_interface_variable(t))
            vrs_translate_variable(t);
    }
}

static void translate_declarations(Translator *t, ModulePart part) {
    *t->unit = (Unit){.interface.stage = t->info->stage};
    vrs_module_read(&t->module, t->job, t->info, part);
    if (!t->in_memory)
        t->in_memory = JOB_NEW(t->job, bool, t->module.bound);
    vrs_ir_init(t->ir, t->job, t->info->code);
    t->ir->as_written = t->info->bounds != VRS_BOUNDS_NONE;
    translate_types_and_constants(t);
    vrs_read_execution_modes(t);
    translate_globals(t);
}

/* Whether a valid function could be refused because of this declaration. */
static bool invites_refusal(Translator *t) {
    enum { MOST_PRIVATE_SCALARS = 1024 }; /* a sixteenth of the limit on all variables together */
    switch (opcode_of(t->at)) {
    case SpvOpCapability: return !vrs_spirv_supports_all_of(word(t, 1));
    case SpvOpExtInstImport: {
        const char *set = vrs_module_string(&t->module, t->at, 2);
        return strcmp(set, "GLSL.std.450") != 0 && !is_non_semantic_set(set);
    }
    case SpvOpTypePointer:
        return (word(t, 2) == SpvStorageClassFunction || word(t, 2) == SpvStorageClassPrivate) &&
               vrs_type(t, word(t, 3))->scalars > MOST_PRIVATE_SCALARS;
    case SpvOpVariable: {
        const Place *place = vrs_module_id(&t->module, word(t, 2))->value.place;
        return place && place->unbound;
    }
    default: return false;
    }
}

bool vrs_screen_declarations(Job *job, const VrsProgramInfo *info) {
    Unit unit;
    Translator t = {.job = job, .ir = &unit.ir, .unit = &unit, .info = info};
    translate_declarations(&t, MODULE_DECLARATIONS);
    for (t.at = t.module.first; t.at < t.module.functions; t.at += length_of(t.at))
        if (invites_refusal(&t))
            return false;
    return true;
}

/* Only translation shows which variables must live in memory. When it finds one, it runs again. */
void vrs_unit_translate(Unit *unit, Job *job, const VrsProgramInfo *info) {
    Translator t = {.must_restart = true};
    while (t.must_restart) {
        t = (Translator){.job = job, .ir = &unit->ir, .unit = unit, .info = info, .in_memory = t.in_memory};
        translate_declarations(&t, MODULE_WHOLE);
        bool reached = vrs_translate_entry_point(&t);
        job->instruction = t.module.entry_point;
        vrs_finish_outputs(&t, reached);
        vrs_finish_records(&t);
    }
    job->instruction = NULL;
    vrs_read_source_lines(&t.module, unit);
    vrs_finish_marks(&t);
}
