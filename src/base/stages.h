/* The shader stages that the project knows, and what each is called. */
#pragma once
#include "base/util.h"

#include <spirv/unified1/spirv.h>
#include <stddef.h>
#include <vulkan/vulkan_core.h>

enum {
    VRS_TESSELLATION_STAGES = VK_SHADER_STAGE_TESSELLATION_CONTROL_BIT | VK_SHADER_STAGE_TESSELLATION_EVALUATION_BIT,
    VRS_MESH_STAGES = VK_SHADER_STAGE_TASK_BIT_EXT | VK_SHADER_STAGE_MESH_BIT_EXT,
    VRS_GRAPHICS_STAGES = VK_SHADER_STAGE_ALL_GRAPHICS | VRS_MESH_STAGES,
    VRS_WORKGROUP_STAGES = VK_SHADER_STAGE_COMPUTE_BIT | VRS_MESH_STAGES,
};

typedef struct VrsStageNames {
    VkShaderStageFlagBits stage;
    SpvExecutionModel model;
    const char *name;
    const char *suffix; /* of a GLSL file */
} VrsStageNames;

/* In the order in which they run. */
static const VrsStageNames vrs_stages[] = {
    {VK_SHADER_STAGE_VERTEX_BIT, SpvExecutionModelVertex, "vertex", "vert"},
    {VK_SHADER_STAGE_TESSELLATION_CONTROL_BIT, SpvExecutionModelTessellationControl, "tessellation control", "tesc"},
    {VK_SHADER_STAGE_TESSELLATION_EVALUATION_BIT, SpvExecutionModelTessellationEvaluation, "tessellation evaluation",
     "tese"},
    {VK_SHADER_STAGE_GEOMETRY_BIT, SpvExecutionModelGeometry, "geometry", "geom"},
    {VK_SHADER_STAGE_TASK_BIT_EXT, SpvExecutionModelTaskEXT, "task", "task"},
    {VK_SHADER_STAGE_MESH_BIT_EXT, SpvExecutionModelMeshEXT, "mesh", "mesh"},
    {VK_SHADER_STAGE_FRAGMENT_BIT, SpvExecutionModelFragment, "fragment", "frag"},
    {VK_SHADER_STAGE_COMPUTE_BIT, SpvExecutionModelGLCompute, "compute", "comp"},
};

#define VRS_GLSL_ENDINGS ".vert, .tesc, .tese, .geom, .task, .mesh, .frag or .comp"

/* Any other value gives a `stage` of zero. */
static inline VrsStageNames vrs_stage_names(VkShaderStageFlags stage) {
    for (size_t n = 0; n < VRS_COUNT(vrs_stages); n++)
        if (vrs_stages[n].stage == stage)
            return vrs_stages[n];
    return (VrsStageNames){.model = SpvExecutionModelMax, "unknown", "shader"};
}

/* NULL, or why a graphics pipeline cannot have just these stages. */
static inline const char *vrs_fault_of_stages(VkShaderStageFlags stages) {
    const VkShaderStageFlags tessellation = stages & VRS_TESSELLATION_STAGES;
    if (stages & VRS_MESH_STAGES && stages & ~(VRS_MESH_STAGES | VK_SHADER_STAGE_FRAGMENT_BIT))
        return "task and mesh shaders cannot go with vertex, tessellation or geometry shaders";
    if (stages & VRS_MESH_STAGES)
        return stages & VK_SHADER_STAGE_MESH_BIT_EXT ? NULL : "a task shader needs a mesh shader";
    if (tessellation && tessellation != VRS_TESSELLATION_STAGES)
        return "tessellation needs both a control and an evaluation shader";
    return stages & VK_SHADER_STAGE_VERTEX_BIT ? NULL : "there is no vertex shader, and no mesh shader";
}
