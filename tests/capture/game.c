#include "game.h"

#include "base/capture_settings.h"

#include <stdlib.h>

#define SHARED "layout(binding = 0) uniform Tint { uint tint; };"
#define STATE(access) "layout(binding = 1) " access " buffer State { uint sum, host, corner; };"
#define IMAGE(number, access, name) "layout(binding = " number ", r32ui) " access " uniform uimage2D " name ";"
#define FRAGMENT(declarations, value)                                                                                  \
    declarations "layout(location = 0) out uint color; void main() { color = " value "; }"
#define PLACE "uint(gl_FragCoord.x * 2) + 100 * uint(gl_FragCoord.y * 2)"

static const char SCENE[] = FRAGMENT(SHARED, "tint + (" PLACE ") * (" PLACE ")");
static const char PANEL[] = FRAGMENT("", PLACE);
static const char FINAL[] =
    FRAGMENT(STATE("readonly") IMAGE("3", "readonly", "history"),
             "imageLoad(history, ivec2(gl_FragCoord)).x + sum + 3 * host + 5 * corner + uint(gl_FragCoord.x)");
static const char ACCUMULATOR[] = STATE("") IMAGE("2", "readonly", "scene")
    IMAGE("3", "", "history") "layout(local_size_x = 8, local_size_y = 8) in;"
                              "void main() {"
                              "    const ivec2 at = ivec2(gl_GlobalInvocationID);"
                              "    const uint value = imageLoad(scene, at).x;"
                              "    imageStore(history, at, imageLoad(history, at) * 3 + value);"
                              "    atomicAdd(sum, value);"
                              "    atomicAdd(host, value);"
                              "    if (at == ivec2(31)) corner = value;"
                              "}";

typedef struct World {
    Gpu gpu;
    Game *game;
    Buffer tint, state;
    Image map, scene, panel, history, final;
    Layout layout;
    VkDescriptorSet set;
    VkPipeline draw_scene, draw_panel, draw_final;
    VkSwapchainKHR swapchain;
} World;

static const VkImageSubresourceLayers COLOR = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1};

static void take_attachment_rate(VkGraphicsPipelineCreateInfo *create) {
    VkPipelineFragmentShadingRateStateCreateInfoKHR *rate = (void *)((const VkBaseInStructure *)create->pNext)->pNext;
    rate->combinerOps[1] = VK_FRAGMENT_SHADING_RATE_COMBINER_OP_REPLACE_KHR;
}

static void make_map(World *world) {
    Gpu *gpu = &world->gpu;
    const bool has_density = world->game->has_density;
    world->map = gpu_image(
        gpu, (ImageInfo){has_density ? VK_FORMAT_R8G8_UNORM : VK_FORMAT_R8_UINT, MAP_SIZE,
                         .usage = has_density ? VK_IMAGE_USAGE_FRAGMENT_DENSITY_MAP_BIT_EXT
                                              : VK_IMAGE_USAGE_FRAGMENT_SHADING_RATE_ATTACHMENT_BIT_KHR,
                         .view_flags = has_density ? VK_IMAGE_VIEW_CREATE_FRAGMENT_DENSITY_MAP_DYNAMIC_BIT_EXT : 0});
    const Buffer texels = gpu_buffer(gpu, 0);
    for (int i = 0; i < MAP_TEXELS; i++)
        memcpy((char *)texels.words + i * (1 + has_density), world->game->map[i], 2);
    vk.CmdCopyBufferToImage(gpu->commands, texels.handle, world->map.handle, VK_IMAGE_LAYOUT_GENERAL, 1,
                            &(VkBufferImageCopy){.imageSubresource = COLOR, .imageExtent = world->map.info.extent});
}

static void make_set(World *world) {
    static const VkDescriptorType types[] = {VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,
                                             VK_DESCRIPTOR_TYPE_STORAGE_IMAGE, VK_DESCRIPTOR_TYPE_STORAGE_IMAGE};
    VkDescriptorSetLayoutBinding bindings[VRS_COUNT(types)];
    for (uint32_t i = 0; i < VRS_COUNT(types); i++)
        bindings[i] = (VkDescriptorSetLayoutBinding){i, types[i], 1, VK_SHADER_STAGE_ALL};
    world->layout =
        gpu_layout(&world->gpu, (VkDescriptorSetLayoutCreateInfo){.bindingCount = VRS_COUNT(types), bindings});
    world->set = gpu_set(&world->gpu, world->layout, NULL);
    for (uint32_t i = 0; i < VRS_COUNT(types); i++) {
        const VkDescriptorImageInfo image = {NULL, (i == 2 ? world->scene : world->history).view,
                                             VK_IMAGE_LAYOUT_GENERAL};
        const VkDescriptorBufferInfo buffer = {(i ? world->state : world->tint).handle, 0, 16};
        vk.UpdateDescriptorSets(
            world->gpu.device, 1,
            &(VkWriteDescriptorSet){TYPE(WRITE_DESCRIPTOR_SET), NULL, world->set, i, 0, 1, types[i], &image, &buffer},
            0, NULL);
    }
}

static void make_world(World *world) {
    Gpu *gpu = &world->gpu;
    const Game *game = world->game;
    const ImageInfo storage = {.usage = VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_STORAGE_BIT};
    world->tint = gpu_buffer(gpu, 0);
    world->state = gpu_buffer(gpu, 0);
    memset(world->state.words, 0, 16);
    world->scene = gpu_image(gpu, storage);
    world->history = gpu_image(gpu, storage);
    world->panel = gpu_image(gpu, (ImageInfo){0});
    world->final = gpu_image(gpu, (ImageInfo){0});
    make_map(world);
    make_set(world);
    PipelineInfo scene = {.fragment = SCENE, world->layout, .rate = game->rate};
    if (game->has_density)
        scene.flags = VK_PIPELINE_CREATE_RENDERING_FRAGMENT_DENSITY_MAP_ATTACHMENT_BIT_EXT;
    else if (!game->rate.width)
        scene = (PipelineInfo){.fragment = SCENE,
                               world->layout,
                               .rate = {1, 1},
                               .edit = take_attachment_rate,
                               .flags = VK_PIPELINE_CREATE_RENDERING_FRAGMENT_SHADING_RATE_ATTACHMENT_BIT_KHR};
    world->draw_scene = gpu_pipeline(gpu, scene);
    /* As Godot does it: without an attachment, this is 1x1. */
    PipelineInfo panel = {.fragment = PANEL, world->layout, .rate = {4, 4}, .edit = take_attachment_rate};
    world->draw_panel = gpu_pipeline(gpu, game->has_density ? (PipelineInfo){.fragment = PANEL, world->layout} : panel);
    world->draw_final = gpu_pipeline(gpu, (PipelineInfo){.fragment = FINAL, world->layout});
    gpu_check(gpu, vk.CreateHeadlessSurfaceEXT(
                       gpu->instance, &(VkHeadlessSurfaceCreateInfoEXT){TYPE(HEADLESS_SURFACE_CREATE_INFO_EXT)}, NULL,
                       &gpu->surface));
    world->swapchain = GPU_CREATE_WITH(
        gpu, SwapchainKHR, CreateSwapchainKHR, VkSwapchainCreateInfoKHR, TYPE(SWAPCHAIN_CREATE_INFO_KHR), NULL, 0,
        gpu->surface, 2, VK_FORMAT_R8G8B8A8_UNORM, VK_COLOR_SPACE_SRGB_NONLINEAR_KHR, {TARGET_SIZE, TARGET_SIZE}, 1,
        VK_IMAGE_USAGE_TRANSFER_DST_BIT, .preTransform = VK_SURFACE_TRANSFORM_IDENTITY_BIT_KHR,
        VK_COMPOSITE_ALPHA_OPAQUE_BIT_KHR, VK_PRESENT_MODE_FIFO_KHR);
    gpu_clear(gpu, &world->history, (VkClearColorValue){.uint32 = {7}});
    gpu_run(gpu);
}

static void draw(const World *world, const char *label, const Image *target, VkPipeline pipeline, const void *chain) {
    const VkCommandBuffer commands = world->gpu.commands;
    gpu_barrier(commands);
    vk.CmdBeginDebugUtilsLabelEXT(commands, &(VkDebugUtilsLabelEXT){TYPE(DEBUG_UTILS_LABEL_EXT), .pLabelName = label});
    gpu_begin_rendering(commands, target, 0, chain);
    vk.CmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, world->layout.pipeline, 0, 1, &world->set, 0,
                             NULL);
    gpu_cover(commands, pipeline);
    vk.CmdEndRendering(commands);
    vk.CmdEndDebugUtilsLabelEXT(commands);
    gpu_barrier(commands);
}

static void copy(VkCommandBuffer commands, const Image *from, const Image *to, uint32_t size) {
    vk.CmdCopyImage(commands, from->handle, VK_IMAGE_LAYOUT_GENERAL, to->handle, VK_IMAGE_LAYOUT_GENERAL, 1,
                    &(VkImageCopy){COLOR, {0}, COLOR, {0}, {size, size, 1}});
    gpu_barrier(commands);
}

static void present(World *world) {
    Gpu *gpu = &world->gpu;
    VkImage images[8];
    uint32_t index;
    const VkSemaphore acquired = GPU_CREATE(gpu, Semaphore, TYPE(SEMAPHORE_CREATE_INFO));
    const VkSemaphore drawn = GPU_CREATE(gpu, Semaphore, TYPE(SEMAPHORE_CREATE_INFO));
    uint32_t count;
    gpu_check(gpu, vk.GetSwapchainImagesKHR(gpu->device, world->swapchain, &count, NULL));
    gpu_check(gpu, vk.GetSwapchainImagesKHR(gpu->device, world->swapchain, &count, images));
    gpu_check(gpu, vk.AcquireNextImageKHR(gpu->device, world->swapchain, UINT64_MAX, acquired, NULL, &index));
    const Image screen = {images[index]};
    const VkCommandBuffer commands = gpu_commands(gpu, NULL, 0);
    change_layout(commands, &screen, VK_IMAGE_LAYOUT_UNDEFINED, VK_IMAGE_LAYOUT_GENERAL);
    copy(commands, &world->final, &screen, TARGET_SIZE);
    change_layout(commands, &screen, VK_IMAGE_LAYOUT_GENERAL, VK_IMAGE_LAYOUT_PRESENT_SRC_KHR);
    gpu_check(gpu, vk.EndCommandBuffer(commands));
    const VkPipelineStageFlags stage = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT;
    gpu_check(gpu, vk.QueueSubmit(
                       gpu->queue, 1,
                       &(VkSubmitInfo){TYPE(SUBMIT_INFO), NULL, 1, &acquired, &stage, 1, &commands, 1, &drawn}, NULL));
    gpu_check(gpu, vk.QueuePresentKHR(gpu->queue, &(VkPresentInfoKHR){TYPE(PRESENT_INFO_KHR), NULL, 1, &drawn, 1,
                                                                      &world->swapchain, &index}));
    gpu_check(gpu, vk.QueueWaitIdle(gpu->queue));
}

static void draw_frame(World *world, uint32_t frame) {
    Gpu *gpu = &world->gpu;
    const Game *game = world->game;
    const VkRenderingFragmentShadingRateAttachmentInfoKHR rates = {
        TYPE(RENDERING_FRAGMENT_SHADING_RATE_ATTACHMENT_INFO_KHR),
        NULL,
        world->map.view,
        VK_IMAGE_LAYOUT_GENERAL,
        {16, 16}};
    const VkRenderingFragmentDensityMapAttachmentInfoEXT density = {
        TYPE(RENDERING_FRAGMENT_DENSITY_MAP_ATTACHMENT_INFO_EXT), NULL, world->map.view, VK_IMAGE_LAYOUT_GENERAL};
    vk.CmdUpdateBuffer(gpu->commands, world->tint.handle, 0, sizeof frame, &frame);
    draw(world, "scene", &world->scene, world->draw_scene,
         game->has_density  ? (const void *)&density
         : game->rate.width ? NULL
                            : &rates);
    draw(world, "panel", &world->panel, world->draw_panel, NULL);
    copy(gpu->commands, &world->panel, &world->scene, 8);
    gpu_bind_compute(gpu, world->layout, ACCUMULATOR);
    vk.CmdBindDescriptorSets(gpu->commands, VK_PIPELINE_BIND_POINT_COMPUTE, world->layout.pipeline, 0, 1, &world->set,
                             0, NULL);
    vk.CmdDispatch(gpu->commands, TARGET_SIZE / 8, TARGET_SIZE / 8, 1);
    gpu_run(gpu);
    world->state.words[HOST_OFFSET / sizeof(uint32_t)] = 1000 + frame;
    draw(world, "final", &world->final, world->draw_final, NULL);
    gpu_run(gpu);
    present(world);
}

const VrsScene *run_game(Game *game) {
    setenv(VRS_CAPTURE_WHOLE_FRAMES, "1", true);
    setenv(VRS_CAPTURE_FRAMES, game->frames ? game->frames : "1000", true);
    prepare_session(game->frames);
    if (game->is_offscreen) {
        setenv("VK_ADD_LAYER_PATH",
               VRS_BUILD_DIR "/vrsref_capture_layer.json:" VRS_BUILD_DIR "/vrsref_offscreen_layer.json", true);
        setenv("VK_INSTANCE_LAYERS", VRS_CAPTURE_LAYER_NAME ":VK_LAYER_VRSREF_offscreen", true);
    }
    World world = {
        {game->has_density ? GPU_DENSITY | GPU_DYNAMIC_MAP | GPU_NON_SUBSAMPLED : 0, .has_rate_attachments = true},
        game};
    gpu_open(&world.gpu);
    make_world(&world);
    for (uint32_t frame = 0; frame < GAME_FRAMES; frame++) {
        draw_frame(&world, frame);
        if (!game->frames)
            memcpy(game->pictures[frame], gpu_read(&world.gpu, &world.final), sizeof *game->pictures);
    }
    return finish_session(&world.gpu);
}
