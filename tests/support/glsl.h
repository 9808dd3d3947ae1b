/* GLSL to SPIR-V, for tests that hold their shaders as text. */
#pragma once
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <vulkan/vulkan_core.h>

typedef struct TestSpirv {
    uint32_t *words; /* the caller frees it */
    size_t bytes;
} TestSpirv;

/* A source that does not compile fails the running test. */
TestSpirv test_compile_glsl(VkShaderStageFlagBits stage, const char *source, bool optimise);
TestSpirv test_compile_glsl_with_lines(VkShaderStageFlagBits stage, const char *source);
