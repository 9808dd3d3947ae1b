/* Compiling the shaders that a command buffer binds, on all threads, just before it runs. */
#pragma once
#include "base/arena.h"
#include "driver/pipeline/shader.h"
#include "driver/record/executor.h"

typedef struct VrsWantedShader VrsWantedShader;

/* Adds the shader to the list, unless it is there. False when memory runs out. */
bool vrs_want_shader(VrsWantedShader **list, VrsArena *arena, VrsShader *shader);
/* Reports no failure: that is left to a draw or dispatch that uses the shader. */
void vrs_compile_shaders(const VrsWantedShader *list);

/* NULL after it has failed the executor. */
const VrsProgram *vrs_executor_program(VrsExecutor *executor, VrsShader *shader);
