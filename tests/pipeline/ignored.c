/* Each pointer that Vulkan ignores is given an address that cannot be read. */
#include "base/util.h"
#include "pipeline/pipeline.h"
#include "support/test.h"

#define TYPE(name) .sType = VK_STRUCTURE_TYPE_PIPELINE_##name##_CREATE_INFO
#define WILD ((void *)8)

typedef struct Given {
    VkGraphicsPipelineCreateInfo create;
    VkPipelineRenderingCreateInfo rendering;
    VkPipelineRasterizationStateCreateInfo rasterization;
    VkPipelineViewportStateCreateInfo viewport;
    VkPipelineMultisampleStateCreateInfo multisample;
    VkPipelineColorBlendStateCreateInfo blend;
    VkPipelineDepthStencilStateCreateInfo depth;
    VkPipelineDynamicStateCreateInfo dynamic;
} Given;

static Given given;
static VrsPipelineInfo info;
static VrsPipelineState state;

static void start(void) {
    static const VkViewport viewport = {.width = 7};
    static const VkRect2D scissor = {.extent.width = 9};
    static const VkPipelineColorBlendAttachmentState attachment = {.colorWriteMask = 5};
    given = (Given){{.pNext = &given.rendering,
                     .pTessellationState = WILD,
                     &given.viewport,
                     &given.rasterization,
                     &given.multisample,
                     &given.depth,
                     &given.blend,
                     &given.dynamic},
                    {TYPE(RENDERING), .colorAttachmentCount = 1, .depthAttachmentFormat = VK_FORMAT_D16_UNORM},
                    .viewport = {.viewportCount = 1, &viewport, 1, &scissor},
                    {.rasterizationSamples = 4},
                    {.attachmentCount = 1, &attachment},
                    {.depthTestEnable = true}};
    state = (VrsPipelineState){0};
}

#define MAKE_DYNAMIC(...)                                                                                              \
    const VkDynamicState states[] = {__VA_ARGS__};                                                                     \
    given.dynamic.dynamicStateCount = VRS_COUNT(states);                                                               \
    given.dynamic.pDynamicStates = states

static const VrsDrawState *read_given(VrsSubpassTargets subpass) {
    VrsError error;
    vrs_trim_pipeline(&info, &given.create, subpass, (VrsSubsets){0});
    ck_assert_msg(vrs_read_pipeline_state(&state, &info, &error), "%s", error.message);
    ck_assert_ptr_null(info.create.pTessellationState);
    return &state.fixed;
}

START_TEST(discarding_ignores_the_later_groups) {
    given.rasterization.rasterizerDiscardEnable = true;
    given.create.pViewportState = WILD;
    given.create.pMultisampleState = WILD;
    given.create.pDepthStencilState = WILD;
    given.create.pColorBlendState = WILD;
    ck_assert_uint_eq(read_given((VrsSubpassTargets){0})->output.multisample.samples, 1);
}

START_TEST(dynamic_discarding_ignores_nothing) {
    given.rasterization.rasterizerDiscardEnable = true;
    MAKE_DYNAMIC(VK_DYNAMIC_STATE_RASTERIZER_DISCARD_ENABLE);
    const VrsDrawState *fixed = read_given((VrsSubpassTargets){0});
    ck_assert(fixed->pre_raster.viewports[0].width == 7 && fixed->pre_raster.scissors[0].extent.width == 9);
    ck_assert(fixed->output.multisample.samples == 4 && fixed->output.blend.attachments[0].colorWriteMask == 5);
    ck_assert(fixed->fragment.depth_stencil.depth_test);
}

/* With a render pass, the struct for dynamic rendering says the opposite, and is ignored. */
START_TEST(state_for_absent_attachments_is_ignored) {
    const bool has_color = _i & 1, has_depth = _i & 2, has_pass = _i & 4;
    given.create.renderPass = has_pass ? WILD : NULL;
    given.rendering.colorAttachmentCount = has_color != has_pass;
    given.rendering.depthAttachmentFormat = has_depth != has_pass ? VK_FORMAT_D16_UNORM : VK_FORMAT_UNDEFINED;
    given.create.pColorBlendState = has_color ? &given.blend : WILD;
    given.create.pDepthStencilState = has_depth ? &given.depth : WILD;
    const VkAttachmentReference2 color = {.attachment = has_color ? 0 : VK_ATTACHMENT_UNUSED},
                                 depth = {.attachment = has_depth ? 1 : VK_ATTACHMENT_UNUSED};
    const VkSubpassDescription2 subpass = {.colorAttachmentCount = 1, &color, .pDepthStencilAttachment = &depth};
    const VrsDrawState *fixed = read_given(vrs_subpass_targets(&subpass));
    ck_assert_uint_eq(fixed->output.blend.attachments[0].colorWriteMask, has_color ? 5 : 0);
    ck_assert(fixed->fragment.depth_stencil.depth_test == has_depth);
}

START_TEST(dynamic_state_replaces_what_the_pipeline_points_to) {
    const VkPipelineSampleLocationsStateCreateInfoEXT custom = {
        VK_STRUCTURE_TYPE_PIPELINE_SAMPLE_LOCATIONS_STATE_CREATE_INFO_EXT,
        NULL,
        true,
        {.sampleLocationsCount = 4, WILD}};
    given.multisample.pNext = &custom;
    given.viewport.pViewports = WILD;
    given.viewport.pScissors = WILD;
    MAKE_DYNAMIC(VK_DYNAMIC_STATE_VIEWPORT, VK_DYNAMIC_STATE_SCISSOR_WITH_COUNT, VK_DYNAMIC_STATE_SAMPLE_LOCATIONS_EXT);
    read_given((VrsSubpassTargets){0});
    const VkPipelineSampleLocationsStateCreateInfoEXT *kept = info.create.pMultisampleState->pNext;
    ck_assert(kept->sampleLocationsEnable && !kept->sampleLocationsInfo.pSampleLocations);
    VrsDrawState set = {.pre_raster.viewports[0].width = 3, .output.multisample.samples = 8}, merged;
    vrs_merge_state(&state, &set, &merged);
    ck_assert(merged.pre_raster.viewports[0].width == 3 && merged.output.multisample.samples == 4);
}

START_TEST(extended_dynamic_state_is_trimmed_too) {
    given.create.pVertexInputState = WILD;
    given.multisample.pSampleMask = WILD;
    given.blend.pAttachments = WILD;
    MAKE_DYNAMIC(VK_DYNAMIC_STATE_VERTEX_INPUT_EXT, VK_DYNAMIC_STATE_SAMPLE_MASK_EXT,
                 VK_DYNAMIC_STATE_COLOR_BLEND_ENABLE_EXT, VK_DYNAMIC_STATE_COLOR_BLEND_EQUATION_EXT,
                 VK_DYNAMIC_STATE_COLOR_WRITE_MASK_EXT);
    vrs_trim_pipeline(&info, &given.create, (VrsSubpassTargets){0}, (VrsSubsets){0});
    ck_assert(!info.create.pVertexInputState && !info.create.pMultisampleState->pSampleMask &&
              !info.create.pColorBlendState->pAttachments);
    given.dynamic.dynamicStateCount--;
    vrs_trim_pipeline(&info, &given.create, (VrsSubpassTargets){0}, (VrsSubsets){0});
    ck_assert(info.create.pColorBlendState->pAttachments);
}

void vrs_add_tests(TCase *tests) {
    tcase_add_checked_fixture(tests, start, NULL);
    tcase_add_test(tests, discarding_ignores_the_later_groups);
    tcase_add_test(tests, dynamic_discarding_ignores_nothing);
    tcase_add_loop_test(tests, state_for_absent_attachments_is_ignored, 0, 8);
    tcase_add_test(tests, dynamic_state_replaces_what_the_pipeline_points_to);
    tcase_add_test(tests, extended_dynamic_state_is_trimmed_too);
}
