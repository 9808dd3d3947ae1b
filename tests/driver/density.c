/* When a density map is read, and what of it reaches the rasterizer. */
#include "scenario.h"

#define SIZE_SHADER                                                                                                    \
    "#extension GL_EXT_fragment_invocation_density : require\n"                                                        \
    "layout(location = 0) out uint color; void main() { color = 10 * gl_FragSizeEXT.x + gl_FragSizeEXT.y; }"

/* Regions are 8x8 pixels. */
enum { MAP_SIZE = TARGET_SIZE / 8 };

static Image density_map(Gpu *gpu, ImageInfo info) {
    info.format = VK_FORMAT_R8G8_UNORM;
    info.size = MAP_SIZE;
    info.usage = VK_IMAGE_USAGE_FRAGMENT_DENSITY_MAP_BIT_EXT;
    return gpu_image(gpu, info);
}

/* Uses a command buffer of its own, and has finished when it returns. */
static void set_density_now(Gpu *gpu, const Image *map, float x, float y) {
    VkCommandBuffer recording = gpu->commands;
    gpu->commands = gpu_commands(gpu, NULL, 0);
    gpu_clear(gpu, map, (VkClearColorValue){{x, y}});
    gpu_run(gpu);
    gpu->commands = recording;
}

static void draw_sizes(Gpu *gpu, VkCommandBuffer commands, const Image *target, const Image *map, VkRect2D scissor) {
    VkRenderingFragmentDensityMapAttachmentInfoEXT attachment = {
        TYPE(RENDERING_FRAGMENT_DENSITY_MAP_ATTACHMENT_INFO_EXT), NULL, map->view, VK_IMAGE_LAYOUT_GENERAL};
    gpu_begin_rendering(commands, target, 0, &attachment);
    vk.CmdSetScissor(commands, 0, 1, &scissor);
    gpu_cover(
        commands,
        gpu_pipeline(gpu, (PipelineInfo){.fragment = SIZE_SHADER,
                                         .flags = VK_PIPELINE_CREATE_RENDERING_FRAGMENT_DENSITY_MAP_ATTACHMENT_BIT_EXT,
                                         .dynamic = &(VkDynamicState){VK_DYNAMIC_STATE_SCISSOR},
                                         1}));
    vk.CmdEndRendering(commands);
}

/* The map asks for 2x1 as the pass is recorded, 1x2 as the primary command buffer ends and 4x4 as it executes. */
static uint32_t size_with_flags(Gpu *gpu, VkImageViewCreateFlags flags, bool in_secondary) {
    Image target = gpu_image(gpu, (ImageInfo){0}), map = density_map(gpu, (ImageInfo){.view_flags = flags});
    gpu_run(gpu);
    set_density_now(gpu, &map, 0.4f, 1);
    VkCommandBuffer commands =
        in_secondary ? gpu_commands(gpu, &(VkCommandBufferInheritanceInfo){TYPE(COMMAND_BUFFER_INHERITANCE_INFO)}, 0)
                     : gpu->commands;
    draw_sizes(gpu, commands, &target, &map, (VkRect2D)TARGET_AREA);
    if (in_secondary) {
        gpu_check(gpu, vk.EndCommandBuffer(commands));
        vk.CmdExecuteCommands(gpu->commands, 1, &commands);
    }
    set_density_now(gpu, &map, 1, 0.4f);
    gpu_check(gpu, vk.EndCommandBuffer(gpu->commands));
    set_density_now(gpu, &map, 0.2f, 0.2f);
    gpu_submit(gpu);
    const uint32_t *pixels = gpu_read(gpu, &target);
    ck_assert_uint_eq(count_equal(pixels, TARGET_PIXELS, pixels[0]), TARGET_PIXELS);
    return pixels[0];
}

static void plain_map_is_read_when_the_pass_is_recorded(Gpu *gpu) {
    ck_assert_uint_eq(size_with_flags(gpu, 0, false), 21);
}

static void deferred_map_is_read_when_the_primary_ends(Gpu *gpu) {
    for (int in_secondary = 0; in_secondary < 2; in_secondary++)
        ck_assert_uint_eq(
            size_with_flags(gpu, VK_IMAGE_VIEW_CREATE_FRAGMENT_DENSITY_MAP_DEFERRED_BIT_EXT, in_secondary), 12);
}

static void dynamic_map_is_read_when_the_pass_executes(Gpu *gpu) {
    ck_assert_uint_eq(size_with_flags(gpu, VK_IMAGE_VIEW_CREATE_FRAGMENT_DENSITY_MAP_DYNAMIC_BIT_EXT, false), 44);
}

static void map_is_read_through_its_swizzle(Gpu *gpu) {
    Image target = gpu_image(gpu, (ImageInfo){0}),
          map = density_map(gpu, (ImageInfo){.components = {VK_COMPONENT_SWIZZLE_ONE, VK_COMPONENT_SWIZZLE_R}});
    gpu_clear(gpu, &map, (VkClearColorValue){{0.2f, 0.4f}});
    gpu_run(gpu);
    draw_sizes(gpu, gpu->commands, &target, &map, (VkRect2D)TARGET_AREA);
    ck_assert_uint_eq(count_equal(gpu_read(gpu, &target), TARGET_PIXELS, 14), TARGET_PIXELS);
}

static void scissor_takes_or_leaves_whole_fragments(Gpu *gpu) {
    Image target = gpu_image(gpu, (ImageInfo){0}), map = density_map(gpu, (ImageInfo){0});
    gpu_clear(gpu, &map, (VkClearColorValue){{0.2f, 0.4f}});
    gpu_run(gpu);
    /* It holds the top left pixels of the 4x2 fragments at x = 4 and 8, and y = 2 and 4. */
    draw_sizes(gpu, gpu->commands, &target, &map, (VkRect2D){{3, 1}, {8, 4}});
    const uint32_t *pixels = gpu_read(gpu, &target);
    ck_assert_uint_eq(count_equal(pixels, TARGET_PIXELS, 42), 8 * 4);
    EXPECT_WORDS(pixels + 2 * TARGET_SIZE + 3, 0, 42, 42, 42, 42, 42, 42, 42, 42, 0);
}

static void offset_at_the_end_of_the_pass_moves_the_map(Gpu *gpu) {
    const ImageInfo movable = {.flags = VK_IMAGE_CREATE_FRAGMENT_DENSITY_MAP_OFFSET_BIT_QCOM};
    Image target = gpu_image(gpu, movable), map = density_map(gpu, movable);
    Buffer texels = gpu_buffer(gpu, 0);
    memset(texels.words, 255, 2 * MAP_SIZE * MAP_SIZE);
    memset((uint8_t *)texels.words + 2 * (MAP_SIZE + 1), 127, 2); /* texel 1,1 */
    vk.CmdCopyBufferToImage(
        gpu->commands, texels.handle, map.handle, VK_IMAGE_LAYOUT_GENERAL, 1,
        &(VkBufferImageCopy){.imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1}, .imageExtent = map.info.extent});
    gpu_run(gpu);

    const VkImageLayout general = VK_IMAGE_LAYOUT_GENERAL;
    VkAttachmentDescription attachments[] = {
        {0, target.info.format, 1, .initialLayout = general, general},
        {0, map.info.format, 1, .storeOp = VK_ATTACHMENT_STORE_OP_DONT_CARE, .initialLayout = general, general}};
    VkRenderPassFragmentDensityMapCreateInfoEXT uses_map = {
        TYPE(RENDER_PASS_FRAGMENT_DENSITY_MAP_CREATE_INFO_EXT), NULL, {1, general}};
    VkRenderPass pass =
        GPU_CREATE(gpu, RenderPass, TYPE(RENDER_PASS_CREATE_INFO), &uses_map, 0, 2, attachments, 1,
                   &(VkSubpassDescription){.colorAttachmentCount = 1, &(VkAttachmentReference){0, general}});
    VkFramebuffer framebuffer = GPU_CREATE(gpu, Framebuffer, TYPE(FRAMEBUFFER_CREATE_INFO), NULL, 0, pass, 2,
                                           (VkImageView[]){target.view, map.view}, TARGET_SIZE, TARGET_SIZE, 1);
    vk.CmdBeginRenderPass(gpu->commands,
                          &(VkRenderPassBeginInfo){TYPE(RENDER_PASS_BEGIN_INFO), NULL, pass, framebuffer, TARGET_AREA},
                          VK_SUBPASS_CONTENTS_INLINE);
    gpu_cover(gpu->commands, gpu_pipeline(gpu, (PipelineInfo){.fragment = SIZE_SHADER, .pass = pass}));
    VkSubpassFragmentDensityMapOffsetEndInfoQCOM offset = {TYPE(SUBPASS_FRAGMENT_DENSITY_MAP_OFFSET_END_INFO_QCOM),
                                                           NULL, 1, &(VkOffset2D){16, 8}};
    vk.CmdEndRenderPass2(gpu->commands, &(VkSubpassEndInfo){TYPE(SUBPASS_END_INFO), &offset});
    const uint32_t *pixels = gpu_read(gpu, &target);
    ck_assert_uint_eq(pixels[16 * TARGET_SIZE + 24], 22);
    ck_assert_uint_eq(count_equal(pixels, TARGET_PIXELS, 22), 8 * 8);
}

const Scenario DENSITY_SCENARIOS[] = {
    {plain_map_is_read_when_the_pass_is_recorded, GPU_ALL_DENSITY},
    {deferred_map_is_read_when_the_primary_ends, GPU_ALL_DENSITY},
    {dynamic_map_is_read_when_the_pass_executes, GPU_ALL_DENSITY},
    {map_is_read_through_its_swizzle, GPU_ALL_DENSITY, .is_invalid = true}, /* VUID 09486 */
    {scissor_takes_or_leaves_whole_fragments, GPU_ALL_DENSITY},
    {offset_at_the_end_of_the_pass_moves_the_map, GPU_ALL_DENSITY, .not_validated = true},
    {0},
};
