/* When a program gets machine code. */
#include "shader/jit/jit.h"

#include "base/environment.h"
#include "base/error.h"
#include "shader/jit/x86/code.h"

/* Generating an instruction takes about as long as its code saves in PATIENT_RUNS runs, and mapping the code as long as
 * generating MAPPING_INSTRUCTIONS. Waiting until then costs at most twice what foresight would. */
enum { PATIENT_RUNS = 200, MAPPING_INSTRUCTIONS = 64 };

#if !defined(__x86_64__)
const MachineCode *vrs_x86_create(const VrsProgram *program) {
    return NULL;
}

void vrs_x86_destroy(const MachineCode *code) {}
#endif

bool vrs_jit_read_mode(JitMode *mode, VrsError *error) {
    static const char *const names[] = {[JIT_WHEN_HOT] = "hot", [JIT_NEVER] = "never", [JIT_ALWAYS] = "always"};
    const char *name = vrs_variable("VRSREF_JIT");
    for (*mode = JIT_WHEN_HOT; *mode <= JIT_ALWAYS; ++*mode)
        if (!name || strcmp(name, names[*mode]) == 0)
            return true;
    return vrs_fail(error, "VRSREF_JIT: \"%s\" is not one of hot, never and always", name);
}

bool vrs_jit_generate(const VrsProgram *program) {
    Tier *tier = program->tier;
    tier->patience = 0;
    if (!tier->code && vrs_jit_supports(program->isa))
        tier->code = vrs_x86_create(program);
    return tier->code;
}

void vrs_jit_attach(const VrsProgram *program, JitMode mode) {
    program->tier->generate = vrs_jit_generate;
    if (mode == JIT_ALWAYS)
        vrs_jit_generate(program);
    else if (mode == JIT_WHEN_HOT)
        program->tier->patience = (int64_t)PATIENT_RUNS * (program->instruction_count + MAPPING_INSTRUCTIONS);
}

void vrs_jit_detach(const VrsProgram *program) {
    vrs_x86_destroy(program->tier->code);
}
