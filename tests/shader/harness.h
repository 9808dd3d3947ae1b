/* Compiles and runs shaders without a driver. */
#pragma once
#include "shader/shader.h"
#include "support/glsl.h"
#include "support/test.h"

enum { TEST_BINDINGS = 4, TEST_ARRAY_SIZE = 4 };

/* Set 0 has TEST_BINDINGS bindings of TEST_ARRAY_SIZE descriptors each. */
typedef struct TestShader {
    VrsProgram *program;
    const VrsInterface *interface;
    VrsDescriptor descriptors[TEST_BINDINGS][TEST_ARRAY_SIZE];
    VrsBindings bindings;
    VrsBatch batch;
    void *uniforms;
} TestShader;

VrsProgramInfo test_program_info(VkShaderStageFlagBits stage, TestSpirv spirv, VrsIsa isa);
/* Fails the test if the shader is refused. The rows start as noise. */
TestShader *test_shader_from_info(const VrsProgramInfo *info);
/* With the best instruction set, and as machine code if that has any. */
TestShader *test_shader(VkShaderStageFlagBits stage, const char *source, bool optimise);
void test_shader_free(TestShader *shader);

void test_set_buffer(TestShader *shader, uint32_t binding, void *data, size_t size);
/* Each fails the test if the interface lacks the slot. */
VrsRow *test_input(TestShader *shader, uint32_t slot, uint32_t vertex);
const VrsRow *test_output(const TestShader *shader, uint32_t slot);

/* Both bind first, and return false if the loop budget ran out. */
bool test_run(TestShader *shader, VrsLaneMask lanes);
bool test_dispatch(TestShader *shader, uint32_t workgroups);

/* Runs one workgroup with `input` at binding 0 and `output` at binding 1, on each instruction set with and without
 * machine code, as glslang wrote it and as spirv-opt did, and calls `check` each time. Fails if the instruction sets
 * differ by a bit. */
void test_compute_everywhere(const char *source, void *input, size_t input_bytes, size_t output_bytes,
                             void (*check)(const void *output, const void *context), const void *context);

/* From SPIR-V's text form, for what glslang does not write. */
TestSpirv test_assemble(const char *text);

void add_flow_tests(TCase *tests);
void add_arithmetic_tests(TCase *tests);
void add_narrow_tests(TCase *tests);
void add_form_tests(TCase *tests);
void add_machine_code_tests(TCase *tests);
void add_ir_tests(TCase *tests);
void add_memory_tests(TCase *tests);
void add_lane_tests(TCase *tests);
void add_stage_tests(TCase *tests);
void add_limit_tests(TCase *tests);
void add_bounds_tests(TCase *tests);
