/* The compiler from end to end: spirv/ translates a module to nodes, ir/ improves and orders them, emit.c writes the
 * program, and run/ runs it. */
#include "base/error.h"
#include "shader/emit.h"
#include "shader/spirv/module.h"

/* Returns NULL if any step failed. */
static VrsProgram *compile(Job *job, const VrsProgramInfo *info, VrsArena *arena) {
    if (setjmp(job->escape))
        return NULL;
    Unit unit;
    vrs_unit_translate(&unit, job, info);
    vrs_unit_lower_halves(&unit);
    vrs_unit_analyze(&unit);
    vrs_unit_schedule(&unit);
    vrs_unit_encode(&unit, vrs_shader_kernels(info->isa));
    vrs_unit_allocate(&unit);
    return vrs_unit_emit(&unit, info, arena);
}

VrsProgram *vrs_program_create(const VrsProgramInfo *info, VrsError *error) {
    Job job = {.error = error};
    VrsArena arena = {0};
    uint64_t modes = vrs_float_modes_enter();
    VrsProgram *program = compile(&job, info, &arena);
    vrs_float_modes_leave(modes);
    vrs_arena_free(&job.arena);
    if (program)
        return program;
    vrs_arena_free(&arena);
    if (job.instruction)
        vrs_fail_at(error, "Op%s at word %td", vrs_spirv_name("Op", opcode_of(job.instruction)).text,
                    job.instruction - info->code);
    return NULL;
}

void vrs_program_destroy(VrsProgram *program) {
    VrsArena arena = program ? program->arena : (VrsArena){0};
    vrs_arena_free(&arena);
}

const VrsInterface *vrs_program_interface(const VrsProgram *program) {
    return &program->interface;
}
