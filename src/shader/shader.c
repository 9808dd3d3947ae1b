/* The compiler from end to end: spirv/ translates a module to the nodes of ir/, passes/ improves and orders them,
 * emit.c writes the program, and run/ runs it. */
#include "base/error.h"
#include "base/spirv_words.h"
#include "base/stages.h"
#include "shader/bounds/bounds.h"
#include "shader/compile.h"
#include "shader/emit.h"
#include "shader/ir/spirv_name.h"
#include "shader/jit/jit.h"
#include "shader/passes/passes.h"
#include "shader/spirv/module.h"
#include "shader/spirv/translate.h"

#include <stdio.h>
#include <stdlib.h>

#ifdef VRS_ASSERTIONS
static const bool verifies = true;
#else
static const bool verifies = false;
#endif

#define PASS(name)                                                                                                     \
    { #name, vrs_pass_##name }
static const struct {
    const char *name;
    void (*run)(Unit *unit);
} passes[] = {
    PASS(clear_variables), PASS(absorb_negations), PASS(remove_dead), PASS(lower_halves),
    PASS(flatten),         PASS(remove_dead),      PASS(order),       PASS(find_rates),
    PASS(schedule),        PASS(interleave),       PASS(allocate),
};

static bool dumps_ir(void) {
    const char *wanted = getenv("VRSREF_DUMP");
    return wanted && strcmp(wanted, "ir") == 0;
}

static void dump(const Unit *unit, const char *step) {
    flockfile(stderr);
    fprintf(stderr, "; %s shader after %s\n", vrs_stage_names(unit->interface.stage).name, step);
    vrs_unit_print(unit, stderr);
    funlockfile(stderr);
}

/* A broken rule may here be the fault of an invalid module. */
static void translate(Unit *unit, Job *job, const VrsProgramInfo *info) {
    if (info->bounds == VRS_BOUNDS_NONE) {
        vrs_unit_translate(unit, job, info);
    } else {
        Unit *written = JOB_NEW(job, Unit, 1);
        vrs_unit_translate(written, job, info);
        if (dumps_ir())
            dump(written, "translation as written");
        vrs_pass_remove_dead(written);
        vrs_unit_bound(unit, written, info);
    }
    if (dumps_ir())
        dump(unit, "translation");
    const Node *culprit;
    const char *problem = verifies ? vrs_unit_verify(unit, &culprit) : NULL;
    if (problem) {
        job->instruction = culprit->origin ? info->code + culprit->origin : NULL;
        vrs_job_fail(job, "%s", problem);
    }
}

static void run_passes(Unit *unit) {
    const bool dumps = dumps_ir();
    for (size_t n = 0; n < VRS_COUNT(passes); n++) {
        passes[n].run(unit);
        if (dumps)
            dump(unit, passes[n].name);
        const Node *culprit;
        const char *problem = verifies ? vrs_unit_verify(unit, &culprit) : NULL;
        if (problem) {
            fprintf(stderr, "vrsref: after the pass %s, %s:\n", passes[n].name, problem);
            vrs_node_print(unit, culprit, stderr);
        }
        VRS_ASSERT(!problem);
    }
}

static uint32_t count_operations(const Unit *unit) {
    enum { PER_LOOKUP = 8 };
    uint32_t count = 1;
    for (uint32_t at = 0; at < unit->order_count; at++) {
        const Node *node = unit->order[at];
        if (is_call(node, CALL_SAMPLE) || is_call(node, CALL_GATHER) || is_call(node, CALL_FETCH))
            count += PER_LOOKUP;
        else if (is_varying(node))
            count += node->kind == NODE_INPUT || node->kind == NODE_ARITHMETIC || node->kind == NODE_CALL;
    }
    return count;
}

/* Stops after translation if `program` is NULL. */
static bool try_steps(Job *job, Unit *unit, const VrsProgramInfo *info, VrsArena *arena, VrsProgram **program) {
    if (setjmp(job->escape))
        return false;
    translate(unit, job, info);
    if (program) {
        run_passes(unit);
        unit->interface.operations = count_operations(unit);
        *program = vrs_unit_emit(unit, info, arena);
    }
    return true;
}

static bool compile(Job *job, Unit *unit, const VrsProgramInfo *info, VrsProgram **program) {
    VrsArena arena = {0};
    uint64_t modes = vrs_float_modes_enter();
    bool compiled = try_steps(job, unit, info, &arena, program);
    vrs_float_modes_leave(modes);
    if (compiled)
        return true;
    vrs_arena_free(&arena);
    if (job->instruction)
        vrs_fail_at(job->error, "Op%s at word %td", vrs_spirv_name("Op", opcode_of(job->instruction)).text,
                    job->instruction - info->code);
    return false;
}

VrsProgram *vrs_program_create(const VrsProgramInfo *info, VrsError *error) {
    const uint32_t doublings_for_bounds = 2;
    Job job = {.error = error, .doublings = info->bounds == VRS_BOUNDS_NONE ? 0 : doublings_for_bounds};
    Unit unit;
    VrsProgram *program = NULL;
    JitMode mode;
    if (vrs_jit_read_mode(&mode, error) && compile(&job, &unit, info, &program))
        vrs_jit_attach(program, mode);
    vrs_arena_free(&job.arena);
    return program;
}

static bool try_screening(Job *job, const VrsProgramInfo *info) {
    if (setjmp(job->escape))
        return false;
    return vrs_screen_declarations(job, info);
}

bool vrs_program_looks_supported(const VrsProgramInfo *info) {
    Job job = {.error = &(VrsError){0}};
    const uint64_t modes = vrs_float_modes_enter();
    const bool supported = try_screening(&job, info);
    vrs_float_modes_leave(modes);
    vrs_arena_free(&job.arena);
    return supported;
}

void vrs_program_destroy(VrsProgram *program) {
    if (!program)
        return;
    vrs_jit_detach(program);
    VrsArena arena = program->arena;
    vrs_arena_free(&arena);
}

const VrsInterface *vrs_program_interface(const VrsProgram *program) {
    return &program->interface;
}

typedef struct KeptUnit {
    Unit unit; /* first, so that a unit leads to its job */
    Job job;
} KeptUnit;

static Unit *create_unit(const VrsProgramInfo *info, Job job) {
    KeptUnit *kept = calloc(1, sizeof *kept);
    if (!kept) {
        vrs_fail_memory(job.error);
        return NULL;
    }
    kept->job = job;
    if (compile(&kept->job, &kept->unit, info, NULL))
        return &kept->unit;
    vrs_unit_destroy(&kept->unit);
    return NULL;
}

Unit *vrs_unit_create(const VrsProgramInfo *info, VrsError *error) {
    return create_unit(info, (Job){.error = error});
}

Unit *vrs_unit_create_marked(const VrsProgramInfo *info, VrsError *error) {
    const uint32_t doublings_for_marks = 2;
    return create_unit(info, (Job){.error = error, .doublings = doublings_for_marks, .marks = true});
}

void vrs_unit_destroy(Unit *unit) {
    if (unit)
        vrs_arena_free(&((KeptUnit *)unit)->job.arena);
    free(unit);
}

uint32_t vrs_shader_source_line(const VrsProgramInfo *info, uint32_t word, const char **file) {
    VrsError error;
    Unit *unit = vrs_unit_create(info, &error);
    const SourceLine *found = unit ? vrs_unit_source_line(unit, &(Node){.origin = word}) : NULL;
    uint32_t line = found ? found->line : 0;
    *file = found ? found->file : NULL;
    vrs_unit_destroy(unit);
    return line;
}

void vrs_name_instruction(const VrsProgramInfo *info, uint32_t word, char *name, size_t size) {
    enum { EXTENDED_NUMBER_WORD = 4 };
    const uint32_t *at = info->code + word;
    const bool is_extended =
        vrs_spirv_op(at) == SpvOpExtInst && word + EXTENDED_NUMBER_WORD < info->code_bytes / sizeof *at;
    const SpirvName found =
        is_extended ? vrs_spirv_name("GLSLstd450", at[EXTENDED_NUMBER_WORD]) : vrs_spirv_name("Op", vrs_spirv_op(at));
    snprintf(name, size, "%s", found.text);
}
