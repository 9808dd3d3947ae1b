#include "session.h"

#include "base/capture_settings.h"
#include "support/command.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static char folder[PATH_MAX];
static VrsScene *finished;

void prepare_session(bool is_validated) {
    snprintf(folder, sizeof folder, VRS_BUILD_DIR "/tests/capture/session-%d", getpid());
    setenv(VRS_CAPTURE_FOLDER, folder, true);
    setenv(VRS_CAPTURE_ALL_PASSES, "1", false);
    setenv(is_validated ? "TEST_VALIDATE" : "TEST_LOADER", "1", true);
    setenv("VK_DRIVER_FILES", VRS_BUILD_DIR "/vrsref_icd.json", true);
    setenv("VK_ADD_LAYER_PATH",
           VRS_BUILD_DIR "/vrsref_capture_layer.json:" VRS_BUILD_DIR "/tests/vrsref_faulty_layer.json", true);
    /* The loader puts these before the validation layer, which the program itself enables. */
    setenv("VK_INSTANCE_LAYERS", VRS_CAPTURE_LAYER_NAME, false);
}

Gpu *start_session(uint32_t features) {
    static Gpu gpu;
    prepare_session(true);
    gpu = (Gpu){features};
    gpu_open(&gpu);
    return &gpu;
}

const char *session_folder(void) {
    return folder;
}

VrsScene *peek_at_session(void) {
    return open_capture(folder);
}

const VrsScene *finish_session(Gpu *gpu) {
    gpu_close(gpu);
    return finished = access(folder, F_OK) == 0 ? peek_at_session() : NULL;
}

void clean_up_session(void) {
    vrs_scene_close(finished);
    finished = NULL;
    test_run("rm -rf '%s'", folder);
}

void expect_passes(const VrsScene *scene, const uint32_t *words, uint32_t count) {
    ck_assert_ptr_nonnull(scene);
    ck_assert_uint_eq(scene->pass_count, count);
    for (uint32_t pass = 0; pass < count; pass++) {
        uint32_t *texels = captured_texels(scene, pass, 0);
        ck_assert_msg(count_equal(texels, TARGET_PIXELS, words[pass]) == TARGET_PIXELS, "pass %u has %u, not %u", pass,
                      texels[0], words[pass]);
        free(texels);
        expect_exact_replay(scene, pass);
    }
}

void expect_problem(const VrsScene *scene, uint32_t pass, const char *part) {
    const char *problem = vrs_scene_pass_problem(scene, pass);
    ck_assert_msg(problem && strstr(problem, part), "\"%s\" lacks \"%s\"", problem ? problem : "", part);
}

Painter make_painter(Gpu *gpu, PipelineInfo info) {
    info.fragment = CONSTANT_SHADER;
    info.layout = gpu_layout(gpu, (VkDescriptorSetLayoutCreateInfo){0});
    return (Painter){info.layout, gpu_pipeline(gpu, info)};
}

void paint(VkCommandBuffer commands, Painter painter, uint32_t word) {
    vk.CmdPushConstants(commands, painter.layout.pipeline, VK_SHADER_STAGE_ALL, 0, sizeof word, &word);
    gpu_cover(commands, painter.pipeline);
}

void paint_pass(VkCommandBuffer commands, const Image *target, Painter painter, uint32_t word) {
    gpu_begin_rendering(commands, target, 0, NULL);
    paint(commands, painter, word);
    vk.CmdEndRendering(commands);
    gpu_barrier(commands);
}

void change_layout(VkCommandBuffer commands, const Image *image, VkImageLayout from, VkImageLayout to) {
    VkImageMemoryBarrier2 barrier = {TYPE(IMAGE_MEMORY_BARRIER_2),
                                     .oldLayout = from,
                                     to,
                                     .image = image->handle,
                                     {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, VK_REMAINING_ARRAY_LAYERS}};
    vk.CmdPipelineBarrier2(commands,
                           &(VkDependencyInfo){TYPE(DEPENDENCY_INFO), .imageMemoryBarrierCount = 1, &barrier});
}

void submit_to(Gpu *gpu, VkQueue queue, uint32_t count, const VkCommandBuffer *buffers) {
    gpu_check(gpu, vk.QueueSubmit(queue, 1, &(VkSubmitInfo){TYPE(SUBMIT_INFO), .commandBufferCount = count, buffers},
                                  VK_NULL_HANDLE));
    gpu_check(gpu, vk.QueueWaitIdle(queue));
}
