#include "driver/record/compile.h"

/* The largest come first, so that the threads finish together. */
struct VrsWantedShader {
    VrsWantedShader *next;
    VrsShader *shader;
};

bool vrs_want_shader(VrsWantedShader **list, VrsArena *arena, VrsShader *shader) {
    const size_t bytes = vrs_shader_info(shader)->code_bytes;
    for (; *list && vrs_shader_info((*list)->shader)->code_bytes >= bytes; list = &(*list)->next)
        if ((*list)->shader == shader)
            return true;
    VrsWantedShader *added = vrs_arena_copy(arena, &(VrsWantedShader){*list, shader}, sizeof *added);
    if (added)
        *list = added;
    return added;
}

void vrs_compile_shaders(const VrsWantedShader *list) {
    while (list && vrs_shader_is_compiled(list->shader))
        list = list->next;
    if (!list)
        return;
    const VrsWantedShader *_Atomic next = list;
#pragma omp parallel if (list->next)
    for (const VrsWantedShader *own = next; own;) {
        if (!atomic_compare_exchange_weak(&next, &own, own->next))
            continue;
        vrs_shader_program(own->shader, &(VrsError){0});
        own = next;
    }
}

const VrsProgram *vrs_executor_program(VrsExecutor *executor, VrsShader *shader) {
    VrsError error;
    const VrsProgram *program = vrs_shader_program(shader, &error);
    if (!program)
        vrs_executor_fail(executor, error.message);
    return program;
}
