/* Which subpass each load, store and resolve operation falls to. */
#include "scenario.h"

static VkAttachmentDescription cleared(VkSampleCountFlagBits samples, VkAttachmentStoreOp store) {
    return (VkAttachmentDescription){0,
                                     VK_FORMAT_R32_UINT,
                                     samples,
                                     VK_ATTACHMENT_LOAD_OP_CLEAR,
                                     store,
                                     .initialLayout = VK_IMAGE_LAYOUT_GENERAL,
                                     VK_IMAGE_LAYOUT_GENERAL};
}

static const VkAttachmentReference FIRST = {0, VK_IMAGE_LAYOUT_GENERAL}, SECOND = {1, VK_IMAGE_LAYOUT_GENERAL};
static const VkSubpassDependency IN_ORDER = {0,
                                             1,
                                             VK_PIPELINE_STAGE_ALL_GRAPHICS_BIT,
                                             VK_PIPELINE_STAGE_ALL_GRAPHICS_BIT,
                                             VK_ACCESS_COLOR_ATTACHMENT_WRITE_BIT,
                                             VK_ACCESS_INPUT_ATTACHMENT_READ_BIT |
                                                 VK_ACCESS_COLOR_ATTACHMENT_WRITE_BIT};

/* Attachment n is cleared to 40 + n. */
static void begin_pass(Gpu *gpu, VkRenderPass pass, VkFramebuffer framebuffer, uint32_t size, const void *chain) {
    const VkClearValue values[] = {{.color.uint32 = {40}}, {.color.uint32 = {41}}};
    vk.CmdBeginRenderPass(
        gpu->commands,
        &(VkRenderPassBeginInfo){
            TYPE(RENDER_PASS_BEGIN_INFO), chain, pass, framebuffer, {{0, 0}, {size, size}}, 2, values},
        VK_SUBPASS_CONTENTS_INLINE);
}

static VkFramebuffer framebuffer_of(Gpu *gpu, VkRenderPass pass, uint32_t size, uint32_t count,
                                    const VkImageView *views) {
    return GPU_CREATE(gpu, Framebuffer, TYPE(FRAMEBUFFER_CREATE_INFO), NULL, 0, pass, count, views, size, size, 1);
}

/* The first subpass leaves 7 in a 5x2 rectangle at 3,0 and 40 elsewhere. The second adds 100 to what it loads.
 * A device with density maps shades both at 2x2. */
static const uint32_t *load_in_second_subpass(Gpu *gpu, uint32_t size, VkExtent2D rate) {
    VkAttachmentDescription attachments[] = {cleared(1, VK_ATTACHMENT_STORE_OP_DONT_CARE),
                                             cleared(1, VK_ATTACHMENT_STORE_OP_STORE)};
    VkSubpassDescription subpasses[] = {{.colorAttachmentCount = 1, &FIRST},
                                        {.inputAttachmentCount = 1, &FIRST, 1, &SECOND}};
    VkRenderPass pass =
        GPU_CREATE(gpu, RenderPass, TYPE(RENDER_PASS_CREATE_INFO), NULL, 0, 2, attachments, 2, subpasses, 1, &IN_ORDER);
    Image between = gpu_image(gpu, (ImageInfo){.size = size}), target = gpu_image(gpu, (ImageInfo){0});
    Layout layout = gpu_layout(
        gpu, (VkDescriptorSetLayoutCreateInfo){.bindingCount = 1,
                                               &(VkDescriptorSetLayoutBinding){0, VK_DESCRIPTOR_TYPE_INPUT_ATTACHMENT,
                                                                               1, VK_SHADER_STAGE_FRAGMENT_BIT}});
    VkDescriptorSet set = gpu_set(gpu, layout, NULL);
    VkWriteDescriptorSet write = {TYPE(WRITE_DESCRIPTOR_SET),
                                  NULL,
                                  set,
                                  0,
                                  0,
                                  1,
                                  VK_DESCRIPTOR_TYPE_INPUT_ATTACHMENT,
                                  &(VkDescriptorImageInfo){NULL, between.view, VK_IMAGE_LAYOUT_GENERAL}};
    vk.UpdateDescriptorSets(gpu->device, 1, &write, 0, NULL);
    VkPipeline reader = gpu_pipeline(
        gpu,
        (PipelineInfo){.fragment =
                           "layout(binding = 0, input_attachment_index = 0) uniform usubpassInput before;"
                           "layout(location = 0) out uint color; void main() { color = subpassLoad(before).x + 100; }",
                       layout,
                       pass,
                       1,
                       .rate = rate});
    begin_pass(gpu, pass, framebuffer_of(gpu, pass, size, 2, (VkImageView[]){between.view, target.view}), size, NULL);
    vk.CmdClearAttachments(gpu->commands, 1, &(VkClearAttachment){VK_IMAGE_ASPECT_COLOR_BIT, 0, {.color.uint32 = {7}}},
                           1, &(VkClearRect){{{3, 0}, {5, 2}}, 0, 1});
    vk.CmdNextSubpass(gpu->commands, VK_SUBPASS_CONTENTS_INLINE);
    vk.CmdBindDescriptorSets(gpu->commands, VK_PIPELINE_BIND_POINT_GRAPHICS, layout.pipeline, 0, 1, &set, 0, NULL);
    gpu_cover(gpu->commands, reader);
    vk.CmdEndRenderPass(gpu->commands);
    return gpu_read(gpu, &target);
}

/* The last 2x2 fragment of a 31x31 pass has its centre outside the attachment. */
static uint32_t load_over_the_edge(Gpu *gpu, VkExtent2D rate) {
    return load_in_second_subpass(gpu, TARGET_SIZE - 1, rate)[(TARGET_SIZE - 2) * (TARGET_SIZE + 1)];
}

static void rate_fragment_over_the_edge_loads_zero(Gpu *gpu) {
    ck_assert_uint_eq(load_over_the_edge(gpu, (VkExtent2D){2, 2}), 100);
}

static void density_fragment_over_the_edge_loads_its_own_pixel(Gpu *gpu) {
    ck_assert_uint_eq(load_over_the_edge(gpu, (VkExtent2D){0}), 140);
}

static void unstored_attachment_reaches_the_subpass_that_reads_it(Gpu *gpu) {
    const uint32_t *pixels = load_in_second_subpass(gpu, TARGET_SIZE, (VkExtent2D){1, 1});
    ck_assert_uint_eq(pixels[3], 107);
    ck_assert_uint_eq(count_equal(pixels, TARGET_PIXELS, 140), TARGET_PIXELS - 10);
}

static void each_view_is_cleared_where_it_is_first_used(Gpu *gpu) {
    VkAttachmentDescription attachment = cleared(1, VK_ATTACHMENT_STORE_OP_STORE);
    VkSubpassDescription subpasses[] = {{.colorAttachmentCount = 1, &FIRST}, {.colorAttachmentCount = 1, &FIRST}};
    VkRenderPassMultiviewCreateInfo views = {TYPE(RENDER_PASS_MULTIVIEW_CREATE_INFO), NULL, 2,
                                             (uint32_t[]){1 << 0, 1 << 0 | 1 << 2}};
    VkRenderPass pass = GPU_CREATE(gpu, RenderPass, TYPE(RENDER_PASS_CREATE_INFO), &views, 0, 1, &attachment, 2,
                                   subpasses, 1, &IN_ORDER);
    Image target = gpu_image(gpu, (ImageInfo){.layers = 3});
    gpu_clear(gpu, &target, (VkClearColorValue){.uint32 = {9}});
    begin_pass(gpu, pass, framebuffer_of(gpu, pass, TARGET_SIZE, 1, &target.view), TARGET_SIZE, NULL);
    gpu_cover(gpu->commands, gpu_pipeline(gpu, (PipelineInfo){.fragment = ONE_SHADER, .pass = pass}));
    vk.CmdNextSubpass(gpu->commands, VK_SUBPASS_CONTENTS_INLINE);
    vk.CmdEndRenderPass(gpu->commands);
    const uint32_t *pixels = gpu_read(gpu, &target), expected[] = {1, 9, 40};
    for (int layer = 0; layer < 3; layer++)
        ck_assert_uint_eq(count_equal(pixels + layer * TARGET_PIXELS, TARGET_PIXELS, expected[layer]), TARGET_PIXELS);
}

static void imageless_framebuffer_resolves(Gpu *gpu) {
    VkAttachmentDescription attachments[] = {cleared(4, VK_ATTACHMENT_STORE_OP_DONT_CARE),
                                             cleared(1, VK_ATTACHMENT_STORE_OP_STORE)};
    VkRenderPass pass = GPU_CREATE(gpu, RenderPass, TYPE(RENDER_PASS_CREATE_INFO), NULL, 0, 2, attachments, 1,
                                   &(VkSubpassDescription){.colorAttachmentCount = 1, &FIRST, &SECOND});
    Image images[] = {gpu_image(gpu, (ImageInfo){.samples = 4}), gpu_image(gpu, (ImageInfo){0})};
    VkFramebufferAttachmentImageInfo like = {TYPE(FRAMEBUFFER_ATTACHMENT_IMAGE_INFO),
                                             NULL,
                                             0,
                                             images->info.usage,
                                             TARGET_SIZE,
                                             TARGET_SIZE,
                                             1,
                                             1,
                                             &images->info.format};
    VkFramebufferAttachmentsCreateInfo described = {TYPE(FRAMEBUFFER_ATTACHMENTS_CREATE_INFO), NULL, 2,
                                                    (VkFramebufferAttachmentImageInfo[]){like, like}};
    VkFramebuffer framebuffer =
        GPU_CREATE(gpu, Framebuffer, TYPE(FRAMEBUFFER_CREATE_INFO), &described, VK_FRAMEBUFFER_CREATE_IMAGELESS_BIT,
                   pass, 2, NULL, TARGET_SIZE, TARGET_SIZE, 1);
    begin_pass(gpu, pass, framebuffer, TARGET_SIZE,
               &(VkRenderPassAttachmentBeginInfo){TYPE(RENDER_PASS_ATTACHMENT_BEGIN_INFO), NULL, 2,
                                                  (VkImageView[]){images[0].view, images[1].view}});
    gpu_cover(gpu->commands, gpu_pipeline(gpu, (PipelineInfo){.fragment = ONE_SHADER, .pass = pass, .samples = 4}));
    vk.CmdEndRenderPass(gpu->commands);
    ck_assert_uint_eq(count_equal(gpu_read(gpu, &images[1]), TARGET_PIXELS, 1), TARGET_PIXELS);
}

static void aspect_that_is_not_resolved_is_still_cleared(Gpu *gpu) {
    const VkImageLayout general = VK_IMAGE_LAYOUT_GENERAL;
    VkAttachmentDescription2 attachments[2];
    VkAttachmentReference2 references[2];
    Image images[2];
    for (uint32_t i = 0; i < 2; i++) {
        images[i] = gpu_image(gpu, (ImageInfo){VK_FORMAT_D32_SFLOAT_S8_UINT, .layers = 2, i ? 1 : 4,
                                               VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT});
        attachments[i] = (VkAttachmentDescription2){TYPE(ATTACHMENT_DESCRIPTION_2),
                                                    .format = images[i].info.format,
                                                    images[i].info.samples,
                                                    VK_ATTACHMENT_LOAD_OP_CLEAR,
                                                    .stencilLoadOp = VK_ATTACHMENT_LOAD_OP_CLEAR,
                                                    .initialLayout = general,
                                                    general};
        references[i] = (VkAttachmentReference2){TYPE(ATTACHMENT_REFERENCE_2), NULL, i, general};
    }
    VkSubpassDescriptionDepthStencilResolve resolve = {TYPE(SUBPASS_DESCRIPTION_DEPTH_STENCIL_RESOLVE), NULL,
                                                       VK_RESOLVE_MODE_NONE, VK_RESOLVE_MODE_SAMPLE_ZERO_BIT,
                                                       &references[1]};
    VkRenderPass pass = GPU_CREATE_WITH(
        gpu, RenderPass, CreateRenderPass2, VkRenderPassCreateInfo2, TYPE(RENDER_PASS_CREATE_INFO_2), NULL, 0, 2,
        attachments, 1,
        &(VkSubpassDescription2){TYPE(SUBPASS_DESCRIPTION_2), &resolve, .pDepthStencilAttachment = references});
    VkFramebuffer framebuffer =
        GPU_CREATE(gpu, Framebuffer, TYPE(FRAMEBUFFER_CREATE_INFO), NULL, 0, pass, 2,
                   (VkImageView[]){images[0].view, images[1].view}, TARGET_SIZE, TARGET_SIZE, 2);
    const VkClearValue values[] = {{.depthStencil = {0.25f, 1}}, {.depthStencil = {0.5f, 2}}};
    vk.CmdBeginRenderPass(
        gpu->commands,
        &(VkRenderPassBeginInfo){TYPE(RENDER_PASS_BEGIN_INFO), NULL, pass, framebuffer, TARGET_AREA, 2, values},
        VK_SUBPASS_CONTENTS_INLINE);
    vk.CmdEndRenderPass(gpu->commands);
    gpu_barrier(gpu->commands);
    const Buffer buffer = gpu_buffer(gpu, 0);
    const VkBufferImageCopy copies[] = {
        {0, .imageSubresource = {VK_IMAGE_ASPECT_DEPTH_BIT, 0, 1, 1}, .imageExtent = {1, 1, 1}},
        {4, .imageSubresource = {VK_IMAGE_ASPECT_STENCIL_BIT, 0, 1, 1}, .imageExtent = {4, 1, 1}}};
    vk.CmdCopyImageToBuffer(gpu->commands, images[1].handle, general, buffer.handle, 2, copies);
    gpu_run(gpu);
    EXPECT_WORDS(buffer.words, 0x3f000000 /* 0.5 */, 0x01010101);
}

static void resumed_rendering_does_not_clear_again(Gpu *gpu) {
    Image target = gpu_image(gpu, (ImageInfo){0});
    VkPipeline pipeline = gpu_pipeline(gpu, (PipelineInfo){.fragment = ONE_SHADER});
    gpu_begin_rendering(gpu->commands, &target, VK_RENDERING_SUSPENDING_BIT, NULL);
    gpu_cover(gpu->commands, pipeline);
    vk.CmdEndRendering(gpu->commands);
    gpu_begin_rendering(gpu->commands, &target, VK_RENDERING_RESUMING_BIT, NULL);
    vk.CmdEndRendering(gpu->commands);
    ck_assert_uint_eq(count_equal(gpu_read(gpu, &target), TARGET_PIXELS, 1), TARGET_PIXELS);
}

const Scenario PASS_SCENARIOS[] = {
    {unstored_attachment_reaches_the_subpass_that_reads_it},
    {rate_fragment_over_the_edge_loads_zero},
    {density_fragment_over_the_edge_loads_its_own_pixel, GPU_ALL_DENSITY},
    {each_view_is_cleared_where_it_is_first_used},
    {imageless_framebuffer_resolves},
    {aspect_that_is_not_resolved_is_still_cleared},
    {resumed_rendering_does_not_clear_again},
    {0},
};
