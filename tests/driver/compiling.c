/* When shaders are compiled, which pipelines share one, and when an unsupported one is refused. */
#include "gpu.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

/* BULK makes a module too large to be compiled at once merely for being small. */
#define HEAD                                                                                                           \
    "#extension GL_ARB_shader_ballot : enable\n"                                                                       \
    "#define TEN(a) a a a a a a a a a a\n"                                                                             \
    "#define BULK TEN(TEN(words[1]++;))\n"                                                                             \
    "layout(binding = 0) buffer B { uint words[]; };\n"                                                                \
    "layout(constant_id = 0) const uint value = 0;\n"

static const char *const STORES_VALUE = HEAD "void main() { BULK words[0] += value; }";

static Layout buffer_layout(Gpu *gpu) {
    const VkDescriptorSetLayoutBinding binding = {0, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1, VK_SHADER_STAGE_ALL};
    return gpu_layout(gpu, (VkDescriptorSetLayoutCreateInfo){.bindingCount = 1, &binding});
}

/* From a module of its own, which is destroyed at once. */
static VkResult create(Gpu *gpu, Layout layout, const char *source, uint32_t value, VkPipeline *pipeline) {
    VkComputePipelineCreateInfo info = {TYPE(COMPUTE_PIPELINE_CREATE_INFO),
                                        .stage = gpu_stage(gpu, VK_SHADER_STAGE_COMPUTE_BIT, source), layout.pipeline};
    info.stage.pSpecializationInfo =
        &(VkSpecializationInfo){1, &(VkSpecializationMapEntry){0, 0, sizeof value}, sizeof value, &value};
    const VkResult result = vk.CreateComputePipelines(gpu->device, NULL, 1, &info, NULL, pipeline);
    vk.DestroyShaderModule(gpu->device, gpu->owned[--gpu->owned_count].handle, NULL);
    return result;
}

static uint32_t count_compiled(void) {
    FILE *dump = fopen("dump.txt", "r");
    uint32_t count = 0;
    for (char line[256]; fgets(line, sizeof line, dump);)
        count += strcmp(line, "; compute shader after translation\n") == 0;
    fclose(dump);
    return count;
}

START_TEST(only_bound_shaders_are_compiled_and_each_once) {
    setenv("VRSREF_DUMP", "ir", 1);
    const int saved = dup(STDERR_FILENO);
    FILE *dump = fopen("dump.txt", "w");
    dup2(fileno(dump), STDERR_FILENO);
    Gpu gpu = {0};
    gpu_open(&gpu);
    const Layout layout = buffer_layout(&gpu);
    const uint32_t values[] = {1, 1, 1, 20, 300};
    VkPipeline pipelines[VRS_COUNT(values)];
    for (size_t n = 0; n < VRS_COUNT(values); n++)
        gpu_check(&gpu, create(&gpu, layout, STORES_VALUE, values[n], &pipelines[n]));
    const uint32_t at_creation = count_compiled();

    vk.DestroyPipeline(gpu.device, pipelines[0], NULL);
    const Buffer buffer = gpu_buffer(&gpu, 0);
    const VkWriteDescriptorSet write = {TYPE(WRITE_DESCRIPTOR_SET), .dstSet = gpu_set(&gpu, layout, NULL),
                                        .descriptorCount = 1, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,
                                        .pBufferInfo = &(VkDescriptorBufferInfo){buffer.handle, 0, VK_WHOLE_SIZE}};
    vk.UpdateDescriptorSets(gpu.device, 1, &write, 0, NULL);
    vk.CmdBindDescriptorSets(gpu.commands, VK_PIPELINE_BIND_POINT_COMPUTE, layout.pipeline, 0, 1, &write.dstSet, 0,
                             NULL);
    for (int n = 1; n <= 3; n++) {
        vk.CmdBindPipeline(gpu.commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipelines[n]);
        vk.CmdDispatch(gpu.commands, 1, 1, 1);
    }
    gpu_run(&gpu);
    dup2(saved, STDERR_FILENO);
    close(saved);
    fclose(dump);
    unsetenv("VRSREF_DUMP");
    EXPECT_WORDS(buffer.words, 22, 300);
    ck_assert_uint_eq(at_creation, 0);
    ck_assert_uint_eq(count_compiled(), 2);
    for (size_t n = 1; n < VRS_COUNT(values); n++)
        vk.DestroyPipeline(gpu.device, pipelines[n], NULL);
    gpu_close(&gpu);
}
END_TEST

static const struct {
    const char *source, *cause;
} REFUSED[] = {
    {HEAD "\n#extension GL_EXT_shader_atomic_int64 : require\n#extension GL_ARB_gpu_shader_int64 : require\n"
          "shared uint64_t f; void main() { BULK atomicAdd(f, 1ul); }",
     "compute shader: OpCapability at word"},
    {HEAD "void main() { BULK words[0] = readFirstInvocationARB(words[2]); }", "OpSubgroupFirstInvocationKHR at word"},
    {HEAD "layout(binding = 7) buffer C { uint z; }; void main() { BULK z++; }", "set 0, binding 7"},
    {HEAD "shared uint s[20000]; void main() { BULK words[0] = s[words[2]]; }", "workgroup variables need over"},
    {HEAD "void main() { BULK uint a[20000]; words[0] = a[words[2]]; }", "private arrays need over"},
    {HEAD "layout(local_size_x = 64, local_size_y = 17) in; void main() { BULK }", "64 x 17 x 1"},
};

START_TEST(what_declarations_show_is_refused_at_creation) {
    Gpu gpu = {0};
    gpu_open(&gpu);
    gpu_expect_refusal(&gpu, create(&gpu, buffer_layout(&gpu), REFUSED[_i].source, 0, &(VkPipeline){0}),
                       REFUSED[_i].cause);
    gpu_close(&gpu);
}
END_TEST

/* Each array is harmless, and only compiling shows that all of them are in memory. */
static const char *const TOO_LARGE = HEAD "#define ARRAY { uint a[1000]; a[words[2]] = 1; words[0] += a[words[3]]; }\n"
                                          "void main() { BULK TEN(ARRAY) TEN(ARRAY) }";

START_TEST(what_only_compiling_shows_loses_the_device_on_use) {
    Gpu gpu = {0};
    gpu_open(&gpu);
    const Layout layout = buffer_layout(&gpu);
    gpu_bind_compute(&gpu, layout, TOO_LARGE);
    gpu_run(&gpu);
    gpu_bind_compute(&gpu, layout, TOO_LARGE);
    vk.CmdDispatch(gpu.commands, 1, 1, 1);
    gpu_check(&gpu, vk.EndCommandBuffer(gpu.commands));
    vk.QueueSubmit(gpu.queue, 1, &(VkSubmitInfo){TYPE(SUBMIT_INFO), .commandBufferCount = 1, &gpu.commands}, NULL);
    const VkResult result = vk.QueueWaitIdle(gpu.queue);
    ck_assert_int_eq(result, VK_ERROR_DEVICE_LOST);
    gpu_expect_refusal(&gpu, result, "private arrays need over");
    gpu_close(&gpu);
}
END_TEST

START_TEST(checking_compiles_at_creation) {
    setenv("VRSREF_CHECK", "1", 1);
    Gpu gpu = {0};
    gpu_open(&gpu);
    const VkResult result = create(&gpu, buffer_layout(&gpu), TOO_LARGE, 0, &(VkPipeline){0});
    unsetenv("VRSREF_CHECK");
    gpu_expect_refusal(&gpu, result, "private arrays need over");
    gpu_close(&gpu);
}
END_TEST

void vrs_add_tests(TCase *tests) {
    tcase_add_test(tests, only_bound_shaders_are_compiled_and_each_once);
    tcase_add_loop_test(tests, what_declarations_show_is_refused_at_creation, 0, VRS_COUNT(REFUSED));
    tcase_add_test(tests, what_only_compiling_shows_loses_the_device_on_use);
    tcase_add_test(tests, checking_compiles_at_creation);
}
