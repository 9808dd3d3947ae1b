#include "ration.h"

#include "base/util.h"
#include "shader/run/program.h"

/* In instructions. A batch of a stage before the rasterizer also pays for the primitives that it may make. */
enum { RATION = 1 << 21, BATCH_COST = 64, GEOMETRY_COST = 4096, LOOP_BUDGET = 1 << 14 };

static _Atomic int64_t left;

void renew_ration(void) {
    left = RATION;
}

static bool pay_for(const VrsProgram *program) {
    const VrsInterface *interface = &program->interface;
    const bool makes_primitives = !(interface->stage & (VK_SHADER_STAGE_FRAGMENT_BIT | VK_SHADER_STAGE_COMPUTE_BIT));
    const int64_t batches = VRS_MAX(vrs_divide_up(interface->workgroup_invocations, VRS_LANES), 1);
    const int64_t cost = batches * program->instruction_count + (makes_primitives ? GEOMETRY_COST : BATCH_COST);
    return atomic_fetch_sub(&left, cost) >= cost;
}

// NOLINTBEGIN(bugprone-reserved-identifier): the linker's names
__typeof__(vrs_program_create) __real_vrs_program_create;
__typeof__(vrs_program_run) __real_vrs_program_run;
__typeof__(vrs_program_run_workgroup) __real_vrs_program_run_workgroup;
__typeof__(vrs_program_run_mesh_stage) __real_vrs_program_run_mesh_stage;

VrsProgram *__wrap_vrs_program_create(const VrsProgramInfo *info, VrsError *error) {
    VrsProgram *program = __real_vrs_program_create(info, error);
    if (program)
        program->loop_budget = LOOP_BUDGET;
    return program;
}

bool __wrap_vrs_program_run(const VrsProgram *program, VrsBatch *batch) {
    return __real_vrs_program_run(program, batch) && pay_for(program);
}

bool __wrap_vrs_program_run_workgroup(const VrsProgram *program, const void *uniforms, VrsRow *scratch,
                                      const uint32_t id[3], uint32_t span, const uint32_t count[3]) {
    return __real_vrs_program_run_workgroup(program, uniforms, scratch, id, span, count) && pay_for(program);
}

bool __wrap_vrs_program_run_mesh_stage(const VrsProgram *program, VrsBatch *batch, const VrsWorkgroups *workgroups) {
    return __real_vrs_program_run_mesh_stage(program, batch, workgroups) && pay_for(program);
}
// NOLINTEND(bugprone-reserved-identifier)
