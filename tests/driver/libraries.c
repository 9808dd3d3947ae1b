/* Pipeline libraries, extended dynamic state 3 and shader objects. */
#include "scenario.h"

#define SUBSET(name) VK_GRAPHICS_PIPELINE_LIBRARY_##name##_BIT_EXT
#define STATE(Name, NAME, ...)                                                                                         \
    &(VkPipeline##Name##StateCreateInfo) {                                                                             \
        TYPE(PIPELINE_##NAME##_STATE_CREATE_INFO), __VA_ARGS__                                                         \
    }
#define WITH_RATE "#extension GL_EXT_fragment_shading_rate : require\n"

enum { RATE_2X2 = 1 << 2 | 1, RATE_4X2 = 2 << 2 | 1 };

static void expect_all(Gpu *gpu, const Image *target, uint32_t value) {
    const uint32_t *texels = gpu_read(gpu, target);
    ck_assert_msg(count_equal(texels, TARGET_PIXELS, value) == TARGET_PIXELS, "%u, not %u", texels[0], value);
}

/* What the subset ignores cannot be read, unless the validation layer is there to try. */
static VkGraphicsPipelineCreateInfo wild_pipeline(void) {
    void *wild = gpu_validates() ? NULL : (void *)8;
    return (VkGraphicsPipelineCreateInfo){TYPE(GRAPHICS_PIPELINE_CREATE_INFO),
                                          NULL,
                                          VK_PIPELINE_CREATE_LIBRARY_BIT_KHR,
                                          !!wild,
                                          wild,
                                          wild,
                                          wild,
                                          wild,
                                          wild,
                                          wild,
                                          wild,
                                          wild,
                                          wild};
}

static VkPipeline make_library(Gpu *gpu, VkGraphicsPipelineCreateInfo create,
                               VkGraphicsPipelineLibraryFlagsEXT subsets) {
    const VkGraphicsPipelineLibraryCreateInfoEXT named = {TYPE(GRAPHICS_PIPELINE_LIBRARY_CREATE_INFO_EXT), create.pNext,
                                                          subsets};
    create.pNext = &named;
    return gpu_create_pipeline(gpu, &create);
}

static VkPipelineLayout independent_layout(Gpu *gpu, VkDescriptorSetLayout first, VkDescriptorSetLayout second) {
    return GPU_CREATE(gpu, PipelineLayout, TYPE(PIPELINE_LAYOUT_CREATE_INFO), NULL,
                      VK_PIPELINE_LAYOUT_CREATE_INDEPENDENT_SETS_BIT_EXT, 2, (VkDescriptorSetLayout[]){first, second});
}

static VkDescriptorSet set_with_word(Gpu *gpu, VkShaderStageFlags stage, uint32_t word,
                                     VkDescriptorSetLayout *set_layout) {
    const VkDescriptorType type = VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER;
    const Layout layout = gpu_layout(
        gpu, (VkDescriptorSetLayoutCreateInfo){.bindingCount = 1, &(VkDescriptorSetLayoutBinding){0, type, 1, stage}});
    const Buffer buffer = gpu_buffer(gpu, 0);
    buffer.words[0] = word;
    const VkWriteDescriptorSet write = {TYPE(WRITE_DESCRIPTOR_SET),
                                        NULL,
                                        gpu_set(gpu, layout, NULL),
                                        0,
                                        0,
                                        1,
                                        type,
                                        .pBufferInfo = &(VkDescriptorBufferInfo){buffer.handle, 0, 16}};
    vk.UpdateDescriptorSets(gpu->device, 1, &write, 0, NULL);
    *set_layout = layout.set;
    return write.dstSet;
}

static void libraries_link_with_independent_sets(Gpu *gpu) {
    VkDescriptorSetLayout layouts[2];
    const VkDescriptorSet sets[] = {set_with_word(gpu, VK_SHADER_STAGE_VERTEX_BIT, 100, &layouts[0]),
                                    set_with_word(gpu, VK_SHADER_STAGE_FRAGMENT_BIT, 20, &layouts[1])};
    const VkPipelineShaderStageCreateInfo stages[] = {
        gpu_stage(
            gpu, VK_SHADER_STAGE_VERTEX_BIT,
            "layout(set = 0, binding = 0) uniform U { uint word; }; layout(location = 0) out uint passed;"
            "void main() { int i = gl_VertexIndex; gl_Position = vec4(i == 1 ? 3 : -1, i == 2 ? 3 : -1, 0, 1); passed = word; }"),
        gpu_stage(gpu, VK_SHADER_STAGE_FRAGMENT_BIT,
                  WITH_RATE
                  "layout(set = 1, binding = 0) uniform U { uint word; }; layout(location = 0) flat in uint passed;"
                  "layout(location = 0) out uint color; void main() { color = passed + word + gl_ShadingRateEXT; }")};
    const VkPipelineRenderingCreateInfo no_formats = {TYPE(PIPELINE_RENDERING_CREATE_INFO),
                                                      .colorAttachmentCount = !gpu_validates(),
                                                      (void *)wild_pipeline().pStages};
    const VkPipelineFragmentShadingRateStateCreateInfoKHR rate = {
        TYPE(PIPELINE_FRAGMENT_SHADING_RATE_STATE_CREATE_INFO_KHR), &no_formats, {2, 2}};

    VkGraphicsPipelineCreateInfo input = wild_pipeline(), before = input, fragment = input, output = input;
    input.pVertexInputState = STATE(VertexInput, VERTEX_INPUT);
    input.pInputAssemblyState = STATE(InputAssembly, INPUT_ASSEMBLY, .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST);
    /* A state of another subset has no effect: the viewport stays static. */
    input.pDynamicState = STATE(Dynamic, DYNAMIC, .dynamicStateCount = 1, &(VkDynamicState){VK_DYNAMIC_STATE_VIEWPORT});
    before.pNext = fragment.pNext = &rate;
    before.stageCount = fragment.stageCount = 1;
    before.pStages = &stages[0];
    before.layout = independent_layout(gpu, layouts[0], NULL);
    before.pViewportState =
        STATE(Viewport, VIEWPORT, .viewportCount = 1, &(VkViewport){0, 0, TARGET_SIZE, TARGET_SIZE, 0, 1}, 1);
    before.pRasterizationState = STATE(Rasterization, RASTERIZATION, .lineWidth = 1);
    before.pDynamicState = STATE(Dynamic, DYNAMIC, .dynamicStateCount = 1, &(VkDynamicState){VK_DYNAMIC_STATE_SCISSOR});
    fragment.pStages = &stages[1];
    fragment.layout = independent_layout(gpu, NULL, layouts[1]);
    fragment.pMultisampleState = NULL;
    fragment.pDepthStencilState = STATE(DepthStencil, DEPTH_STENCIL);
    output.pNext = &(VkPipelineRenderingCreateInfo){TYPE(PIPELINE_RENDERING_CREATE_INFO), .colorAttachmentCount = 1,
                                                    &(VkFormat){VK_FORMAT_R32_UINT}};
    output.pMultisampleState = STATE(Multisample, MULTISAMPLE, .rasterizationSamples = 1);
    output.pColorBlendState = STATE(ColorBlend, COLOR_BLEND, .attachmentCount = 1,
                                    &(VkPipelineColorBlendAttachmentState){.colorWriteMask = VK_COLOR_COMPONENT_R_BIT});

    /* A library may itself be linked from others, and state a subset of its own. */
    const VkPipeline inner[] = {make_library(gpu, fragment, SUBSET(FRAGMENT_SHADER)),
                                make_library(gpu, before, SUBSET(PRE_RASTERIZATION_SHADERS))};
    input.pNext = &(VkPipelineLibraryCreateInfoKHR){TYPE(PIPELINE_LIBRARY_CREATE_INFO_KHR), NULL, 2, inner};
    input.layout = independent_layout(gpu, layouts[0], layouts[1]);
    const VkPipeline outer[] = {make_library(gpu, output, SUBSET(FRAGMENT_OUTPUT_INTERFACE)),
                                make_library(gpu, input, SUBSET(VERTEX_INPUT_INTERFACE))};
    VkGraphicsPipelineCreateInfo whole = wild_pipeline();
    whole.pNext = &(VkPipelineLibraryCreateInfoKHR){TYPE(PIPELINE_LIBRARY_CREATE_INFO_KHR), NULL, 2, outer};
    whole.flags = 0;
    whole.layout = input.layout;

    const Image target = gpu_image(gpu, (ImageInfo){0});
    gpu_begin_rendering(gpu->commands, &target, 0, NULL);
    vk.CmdBindDescriptorSets(gpu->commands, VK_PIPELINE_BIND_POINT_GRAPHICS, whole.layout, 0, 2, sets, 0, NULL);
    vk.CmdSetScissor(gpu->commands, 0, 1, &(VkRect2D){.extent = {TARGET_SIZE, 4}});
    gpu_cover(gpu->commands, gpu_create_pipeline(gpu, &whole));
    vk.CmdEndRendering(gpu->commands);
    ck_assert_uint_eq(count_equal(gpu_read(gpu, &target), TARGET_PIXELS, 120 + RATE_2X2), 4 * TARGET_SIZE);
}

#define ATTRIBUTE_SHADER                                                                                               \
    "layout(location = 3) in uint word; layout(location = 0) out uint passed;"                                         \
    "void main() { int i = gl_VertexIndex; gl_Position = vec4(i == 1 ? 3 : -1, i == 2 ? 3 : -1, 0, 1); passed = word; }"
#define PASSED_SHADER                                                                                                  \
    "layout(location = 0) flat in uint passed; layout(location = 0) out uint color; void main() { color = passed; }"

static void set_input(VkCommandBuffer commands, uint32_t stride, uint32_t offset) {
    vk.CmdSetVertexInputEXT(commands, 1,
                            &(VkVertexInputBindingDescription2EXT){TYPE(VERTEX_INPUT_BINDING_DESCRIPTION_2_EXT), NULL,
                                                                   2, stride, VK_VERTEX_INPUT_RATE_INSTANCE, 1},
                            1,
                            &(VkVertexInputAttributeDescription2EXT){TYPE(VERTEX_INPUT_ATTRIBUTE_DESCRIPTION_2_EXT),
                                                                     NULL, 3, 2, VK_FORMAT_R32_UINT, offset});
}

/* Word n has bit n, and each draw that reaches the target adds the word that it read. */
static void draw_with_changing_state(Gpu *gpu, const Image *target) {
    VkCommandBuffer commands = gpu->commands;
    const Buffer bits = gpu_buffer(gpu, 0);
    for (uint32_t n = 0; n < 32; n++)
        bits.words[n] = 1u << n;
    gpu_begin_rendering(commands, target, 0, NULL);
    vk.CmdSetLogicOpEnableEXT(commands, true);
    vk.CmdSetLogicOpEXT(commands, VK_LOGIC_OP_OR);
    vk.CmdSetColorWriteMaskEXT(commands, 0, 1, &(VkColorComponentFlags){VK_COLOR_COMPONENT_R_BIT});
    vk.CmdSetColorWriteEnableEXT(commands, 1, &(VkBool32){true});
    vk.CmdSetSampleMaskEXT(commands, VK_SAMPLE_COUNT_1_BIT, &(VkSampleMask){1});
    vk.CmdSetPolygonModeEXT(commands, VK_POLYGON_MODE_FILL);
    vk.CmdBindVertexBuffers(commands, 2, 1, &bits.handle, &(VkDeviceSize){0});
    set_input(commands, 4, 0);
    vk.CmdDraw(commands, 3, 1, 0, 1);
    /* Of the two commands that give a stride, the later one counts. */
    vk.CmdBindVertexBuffers2(commands, 2, 1, &bits.handle, &(VkDeviceSize){0}, NULL, &(VkDeviceSize){12});
    vk.CmdDraw(commands, 3, 1, 0, 1);
    set_input(commands, 20, 16);
    vk.CmdDraw(commands, 3, 1, 0, 1);

    vk.CmdSetColorWriteMaskEXT(commands, 0, 1, &(VkColorComponentFlags){0});
    vk.CmdDraw(commands, 3, 1, 0, 2);
    vk.CmdSetColorWriteMaskEXT(commands, 0, 1, &(VkColorComponentFlags){VK_COLOR_COMPONENT_R_BIT});
    vk.CmdSetColorWriteEnableEXT(commands, 1, &(VkBool32){false});
    vk.CmdDraw(commands, 3, 1, 0, 3);
    vk.CmdSetColorWriteEnableEXT(commands, 1, &(VkBool32){true});
    vk.CmdSetSampleMaskEXT(commands, VK_SAMPLE_COUNT_1_BIT, &(VkSampleMask){0});
    vk.CmdDraw(commands, 3, 1, 0, 4);
    vk.CmdSetSampleMaskEXT(commands, VK_SAMPLE_COUNT_1_BIT, &(VkSampleMask){1});
    vk.CmdDraw(commands, 3, 1, 0, 5);
    vk.CmdEndRendering(commands);
    expect_all(gpu, target, 1 << 1 | 1 << 3 | 1 << 9 | 1 << 29);
}

static void pipeline_takes_extended_dynamic_state(Gpu *gpu) {
    const VkDynamicState states[] = {
        VK_DYNAMIC_STATE_VERTEX_INPUT_EXT,     VK_DYNAMIC_STATE_VERTEX_INPUT_BINDING_STRIDE,
        VK_DYNAMIC_STATE_LOGIC_OP_ENABLE_EXT,  VK_DYNAMIC_STATE_LOGIC_OP_EXT,
        VK_DYNAMIC_STATE_COLOR_WRITE_MASK_EXT, VK_DYNAMIC_STATE_COLOR_WRITE_ENABLE_EXT,
        VK_DYNAMIC_STATE_SAMPLE_MASK_EXT,      VK_DYNAMIC_STATE_POLYGON_MODE_EXT};
    const Image target = gpu_image(gpu, (ImageInfo){0});
    vk.CmdBindPipeline(
        gpu->commands, VK_PIPELINE_BIND_POINT_GRAPHICS,
        gpu_pipeline(gpu, (PipelineInfo){ATTRIBUTE_SHADER, PASSED_SHADER, .dynamic = states, VRS_COUNT(states)}));
    draw_with_changing_state(gpu, &target);
}

static void shader_objects_take_the_same_state(Gpu *gpu) {
    const Image target = gpu_image(gpu, (ImageInfo){0});
    gpu_bind_shaders(gpu, (Layout){0}, ATTRIBUTE_SHADER, PASSED_SHADER);
    draw_with_changing_state(gpu, &target);
}

static void shader_objects_and_pipelines_replace_each_other(Gpu *gpu) {
    const Image target = gpu_image(gpu, (ImageInfo){0});
    const VkDynamicState scissor = VK_DYNAMIC_STATE_SCISSOR;
    const VkShaderStageFlagBits stage = VK_SHADER_STAGE_FRAGMENT_BIT;
    gpu_begin_rendering(gpu->commands, &target, 0, NULL);
    gpu_bind_shaders(gpu, (Layout){0}, NULL,
                     WITH_RATE "layout(location = 0) out uint color; void main() { color = gl_ShadingRateEXT; }");
    vk.CmdSetFragmentShadingRateKHR(gpu->commands, &(VkExtent2D){4, 2}, (VkFragmentShadingRateCombinerOpKHR[2]){0});
    vk.CmdDraw(gpu->commands, 3, 1, 0, 0);
    vk.CmdSetScissor(gpu->commands, 0, 1, &(VkRect2D){.extent = {TARGET_SIZE, 8}});
    gpu_cover(gpu->commands, gpu_pipeline(gpu, (PipelineInfo){.fragment = ONE_SHADER, .dynamic = &scissor, 1}));
    gpu_bind_shaders(gpu, (Layout){0}, NULL, "layout(location = 0) out uint color; void main() { color = 2; }");
    vk.CmdSetScissorWithCount(gpu->commands, 1, &(VkRect2D){.extent = {TARGET_SIZE, 2}});
    vk.CmdDraw(gpu->commands, 3, 1, 0, 0);
    vk.CmdSetScissorWithCount(gpu->commands, 1, &(VkRect2D)TARGET_AREA);
    vk.CmdBindShadersEXT(gpu->commands, 1, &stage, NULL);
    vk.CmdSetColorWriteMaskEXT(gpu->commands, 0, 1, &(VkColorComponentFlags){0});
    vk.CmdDraw(gpu->commands, 3, 1, 0, 0);
    vk.CmdEndRendering(gpu->commands);
    const uint32_t *texels = gpu_read(gpu, &target);
    ck_assert_uint_eq(count_equal(texels, TARGET_PIXELS, 2), 2 * TARGET_SIZE);
    ck_assert_uint_eq(count_equal(texels, TARGET_PIXELS, 1), 6 * TARGET_SIZE);
    ck_assert_uint_eq(count_equal(texels, TARGET_PIXELS, RATE_4X2), 24 * TARGET_SIZE);
}

static void binary_keeps_its_constants_and_notices_damage(Gpu *gpu) {
    const VkShaderStageFlagBits stage = VK_SHADER_STAGE_COMPUTE_BIT;
    const VkDescriptorType type = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;
    const Layout layout =
        gpu_layout(gpu, (VkDescriptorSetLayoutCreateInfo){.flags = VK_DESCRIPTOR_SET_LAYOUT_CREATE_PUSH_DESCRIPTOR_BIT,
                                                          1,
                                                          &(VkDescriptorSetLayoutBinding){0, type, 1, stage}});
    VkShaderCreateInfoEXT info = gpu_shader_info(
        stage,
        "layout(constant_id = 4) const uint given = 0; layout(binding = 0) buffer B { uint word; }; void main() { word = given; }",
        &layout);
    info.pSpecializationInfo = &(VkSpecializationInfo){1, &(VkSpecializationMapEntry){4, 0, 4}, 4, &(uint32_t){77}};
    VkShaderEXT shader = gpu_shader(gpu, info);
    static _Alignas(16) uint8_t binary[4096];
    size_t size = 16;
    ck_assert_int_eq(vk.GetShaderBinaryDataEXT(gpu->device, shader, &size, binary), VK_INCOMPLETE);
    size = sizeof binary;
    gpu_check(gpu, vk.GetShaderBinaryDataEXT(gpu->device, shader, &size, binary));
    info.codeType = VK_SHADER_CODE_TYPE_BINARY_EXT;
    info.codeSize = size;
    info.pCode = binary;
    info.pSpecializationInfo = NULL;
    binary[size / 2] ^= 1;
    ck_assert_int_eq(vk.CreateShadersEXT(gpu->device, 1, &info, NULL, &shader), VK_INCOMPATIBLE_SHADER_BINARY_EXT);
    ck_assert_ptr_null(shader);
    binary[size / 2] ^= 1;
    shader = gpu_shader(gpu, info);

    const Buffer result = gpu_buffer(gpu, 0);
    vk.CmdBindShadersEXT(gpu->commands, 1, &stage, &shader);
    vk.CmdPushDescriptorSetKHR(gpu->commands, VK_PIPELINE_BIND_POINT_COMPUTE, layout.pipeline, 0, 1,
                               &(VkWriteDescriptorSet){TYPE(WRITE_DESCRIPTOR_SET), .descriptorCount = 1, type,
                                                       .pBufferInfo = &(VkDescriptorBufferInfo){result.handle, 0, 4}});
    vk.CmdDispatch(gpu->commands, 1, 1, 1);
    gpu_run(gpu);
    EXPECT_WORDS(result.words, 77);
}

const Scenario LIBRARY_SCENARIOS[] = {
    {libraries_link_with_independent_sets, GPU_MODERN},
    {pipeline_takes_extended_dynamic_state, GPU_MODERN},
    {shader_objects_take_the_same_state, GPU_MODERN},
    {shader_objects_and_pipelines_replace_each_other, GPU_MODERN},
    {binary_keeps_its_constants_and_notices_damage, GPU_MODERN},
    {0},
};
