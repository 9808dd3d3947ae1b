#include "harness.h"

#include "base/util.h"
#include "shader/jit/jit.h"

#include <spirv-tools/libspirv.h>
#include <stdlib.h>
#include <string.h>

VrsProgramInfo test_program_info(VkShaderStageFlagBits stage, TestSpirv spirv, VrsIsa isa) {
    static VrsLayoutBinding layout[TEST_BINDINGS];
    for (uint32_t n = 0; n < TEST_BINDINGS; n++)
        layout[n] = (VrsLayoutBinding){.binding = n, .first = n * TEST_ARRAY_SIZE, .count = TEST_ARRAY_SIZE};
    return (VrsProgramInfo){spirv.words, spirv.bytes, stage, "main", NULL, layout, TEST_BINDINGS, isa};
}

static VrsRow *noisy_rows(uint32_t count) {
    static uint64_t seed;
    VrsRow *rows = aligned_alloc(_Alignof(VrsRow), count * sizeof *rows);
    ck_assert_ptr_nonnull(rows);
    for (uint32_t n = 0; n < count * VRS_LANES; n++)
        rows[n / VRS_LANES].u[n % VRS_LANES] = test_random(&seed);
    return rows;
}

TestShader *test_shader_from_info(const VrsProgramInfo *info) {
    VrsError error;
    TestShader *shader = calloc(1, sizeof *shader);
    ck_assert_ptr_nonnull(shader);
    shader->program = vrs_program_create(info, &error);
    ck_assert_msg(shader->program, "%s", error.message);
    shader->interface = vrs_program_interface(shader->program);
    shader->bindings.tables[0] = (VrsDescriptorTable){{shader->descriptors[0]}, TEST_BINDINGS * TEST_ARRAY_SIZE};
    shader->batch.rows = noisy_rows(shader->interface->row_count);
    shader->batch.uniforms = shader->uniforms =
        noisy_rows(vrs_divide_up(shader->interface->uniform_bytes, sizeof(VrsRow)));
    return shader;
}

TestShader *test_shader(VkShaderStageFlagBits stage, const char *source, bool optimise) {
    TestSpirv spirv = test_compile_glsl(stage, source, optimise);
    VrsProgramInfo info = test_program_info(stage, spirv, vrs_isa_best());
    TestShader *shader = test_shader_from_info(&info);
    ck_assert(vrs_jit_generate(shader->program) == vrs_jit_supports(info.isa));
    free(spirv.words);
    return shader;
}

void test_shader_free(TestShader *shader) {
    vrs_program_destroy(shader->program);
    free(shader->batch.rows);
    free(shader->uniforms);
    free(shader);
}

void test_set_buffer(TestShader *shader, uint32_t binding, void *data, size_t size) {
    shader->descriptors[binding][0] = (VrsDescriptor){data, size};
}

static VrsRow *find_row(const TestShader *shader, const VrsVariable *variables, uint32_t count, uint32_t slot,
                        uint32_t vertex) {
    for (uint32_t n = 0; n < count; n++)
        if (variables[n].slot == slot && variables[n].vertex == vertex)
            return &shader->batch.rows[variables[n].row];
    ck_abort_msg("the interface lacks slot %u", slot);
    return NULL;
}

VrsRow *test_input(TestShader *shader, uint32_t slot, uint32_t vertex) {
    return find_row(shader, shader->interface->inputs, shader->interface->input_count, slot, vertex);
}

const VrsRow *test_output(const TestShader *shader, uint32_t slot) {
    return find_row(shader, shader->interface->outputs, shader->interface->output_count, slot, 0);
}

static void bind(TestShader *shader) {
    VrsRow *scratch = noisy_rows(shader->interface->row_count);
    vrs_program_bind(shader->program, &shader->bindings, scratch, shader->uniforms);
    free(scratch);
}

bool test_run(TestShader *shader, VrsLaneMask lanes) {
    bind(shader);
    shader->batch.lanes = lanes;
    return vrs_program_run(shader->program, &shader->batch);
}

bool test_dispatch(TestShader *shader, uint32_t workgroups) {
    bind(shader);
    const uint32_t span = shader->interface->workgroups_per_run;
    for (uint32_t x = 0; x < workgroups; x += span)
        if (!vrs_program_run_workgroup(shader->program, shader->uniforms, shader->batch.rows, (uint32_t[]){x, 0, 0},
                                       VRS_MIN(span, workgroups - x), (uint32_t[]){workgroups, 1, 1}))
            return false;
    return true;
}

static void *compute(TestSpirv spirv, VrsIsa isa, bool as_code, void *input, size_t input_bytes, size_t output_bytes) {
    VrsProgramInfo info = test_program_info(VK_SHADER_STAGE_COMPUTE_BIT, spirv, isa);
    TestShader *shader = test_shader_from_info(&info);
    void *output = calloc(1, output_bytes);
    test_set_buffer(shader, 0, input, input_bytes);
    test_set_buffer(shader, 1, output, output_bytes);
    ck_assert(!as_code || vrs_jit_generate(shader->program));
    ck_assert(test_dispatch(shader, 1));
    test_shader_free(shader);
    return output;
}

void test_compute_everywhere(const char *source, void *input, size_t input_bytes, size_t output_bytes,
                             void (*check)(const void *output, const void *context), const void *context) {
    for (int optimise = 0; optimise < 2; optimise++) {
        TestSpirv spirv = test_compile_glsl(VK_SHADER_STAGE_COMPUTE_BIT, source, optimise);
        void *scalar = compute(spirv, VRS_ISA_SCALAR, false, input, input_bytes, output_bytes);
        check(scalar, context);
        for (VrsIsa isa = VRS_ISA_SCALAR + 1; isa < VRS_ISA_COUNT; isa++) {
            for (int as_code = 0; vrs_isa_available(isa) && as_code <= vrs_jit_supports(isa); as_code++) {
                void *output = compute(spirv, isa, as_code, input, input_bytes, output_bytes);
                ck_assert_msg(!memcmp(output, scalar, output_bytes), "%s%s differs from scalar", vrs_isa_name(isa),
                              as_code ? " machine code" : "");
                free(output);
            }
        }
        free(scalar);
        free(spirv.words);
    }
}

TestSpirv test_assemble(const char *text) {
    spv_context context = spvContextCreate(SPV_ENV_VULKAN_1_3);
    spv_binary binary;
    spv_diagnostic diagnostic = NULL;
    if (spvTextToBinary(context, text, strlen(text), &binary, &diagnostic) != SPV_SUCCESS)
        ck_abort_msg("%s", diagnostic->error);
    TestSpirv spirv = {malloc(binary->wordCount * sizeof *spirv.words), binary->wordCount * sizeof *spirv.words};
    ck_assert_ptr_nonnull(spirv.words);
    memcpy(spirv.words, binary->code, spirv.bytes);
    spvBinaryDestroy(binary);
    spvContextDestroy(context);
    return spirv;
}
