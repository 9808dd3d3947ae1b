#include "support/glsl.h"

#include "support/test.h"

#include <shaderc/shaderc.h>
#include <stdlib.h>
#include <string.h>

static shaderc_shader_kind kind_of(VkShaderStageFlagBits stage) {
    switch (stage) {
    case VK_SHADER_STAGE_VERTEX_BIT: return shaderc_vertex_shader;
    case VK_SHADER_STAGE_GEOMETRY_BIT: return shaderc_geometry_shader;
    case VK_SHADER_STAGE_TESSELLATION_CONTROL_BIT: return shaderc_tess_control_shader;
    case VK_SHADER_STAGE_TESSELLATION_EVALUATION_BIT: return shaderc_tess_evaluation_shader;
    case VK_SHADER_STAGE_TASK_BIT_EXT: return shaderc_task_shader;
    case VK_SHADER_STAGE_MESH_BIT_EXT: return shaderc_mesh_shader;
    case VK_SHADER_STAGE_FRAGMENT_BIT: return shaderc_fragment_shader;
    default: return shaderc_compute_shader;
    }
}

static TestSpirv compile(VkShaderStageFlagBits stage, const char *source, bool optimise, bool with_lines) {
    static shaderc_compiler_t compiler; /* kept, as its first use builds glslang's tables, which is slow */
    if (!compiler)
        compiler = shaderc_compiler_initialize();
    shaderc_compile_options_t options = shaderc_compile_options_initialize();
    shaderc_compile_options_set_target_env(options, shaderc_target_env_vulkan, shaderc_env_version_vulkan_1_2);
    if (with_lines)
        shaderc_compile_options_set_generate_debug_info(options);
    if (optimise)
        shaderc_compile_options_set_optimization_level(options, shaderc_optimization_level_performance);
    shaderc_compilation_result_t result =
        shaderc_compile_into_spv(compiler, source, strlen(source), kind_of(stage), "test", "main", options);
    ck_assert_msg(shaderc_result_get_compilation_status(result) == shaderc_compilation_status_success, "%s",
                  shaderc_result_get_error_message(result));
    TestSpirv spirv = {.bytes = shaderc_result_get_length(result)};
    spirv.words = malloc(spirv.bytes);
    ck_assert_ptr_nonnull(spirv.words);
    memcpy(spirv.words, shaderc_result_get_bytes(result), spirv.bytes);
    shaderc_result_release(result);
    shaderc_compile_options_release(options);
    return spirv;
}

TestSpirv test_compile_glsl(VkShaderStageFlagBits stage, const char *source, bool optimise) {
    return compile(stage, source, optimise, false);
}

TestSpirv test_compile_glsl_with_lines(VkShaderStageFlagBits stage, const char *source) {
    return compile(stage, source, false, true);
}
