/* One stage of a pipeline. Pipelines with the same code, constants and layout share it, and most shaders are compiled
 * only when a command buffer that binds them runs. */
#pragma once
#include "driver/device/device.h"
#include "shader/shader.h"

typedef struct VrsShader VrsShader;

/* Fails on a shader that is seen to be unsupported. Each success is paired with a release, which accepts NULL. */
VrsShader *vrs_shader_take(VkDevice device, VkPipelineLayout layout, const VkPipelineShaderStageCreateInfo *stage,
                           VkPipelineCreateFlags flags, VrsError *error);
VrsShader *vrs_shader_retain(VkDevice device, VrsShader *shader);
void vrs_shader_release(VkDevice device, VrsShader *shader);

/* It lasts as long as the shader, with all that it points to. */
const VrsProgramInfo *vrs_shader_info(const VrsShader *shader);
bool vrs_shader_is_compiled(const VrsShader *shader);
/* Compiles it the first time. Any thread may call this. */
const VrsProgram *vrs_shader_program(VrsShader *shader, VrsError *error);

const char *vrs_shader_stage_name(VkShaderStageFlagBits stage);
