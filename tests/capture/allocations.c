/* A program under a copy of the layer whose first allocation fails, then its second, and so on. The sanitizers' build
 * finds any leak. */
#include "session.h"

#include "driver/failing_allocator.h"

#include <jansson.h>
#include <stdio.h>
#include <stdlib.h>

/* Jansson allocates for every value, always with the same handling, so only some of its failures are tried. */
enum { JSON_STRIDE = 23 };

static long json_successes_left;

static void *allocate_json(size_t size) {
    return json_successes_left-- == 0 ? NULL : malloc(size);
}

static void draw_multisampled_and_plain(Gpu *gpu) {
    Image samples = gpu_image(gpu, (ImageInfo){.samples = 4}), target = gpu_image(gpu, (ImageInfo){0});
    paint_pass(gpu->commands, &samples, make_painter(gpu, (PipelineInfo){.samples = 4}), 1);
    paint_pass(gpu->commands, &target, make_painter(gpu, (PipelineInfo){0}), 2);
    ck_assert_uint_eq(count_equal(gpu_read(gpu, &target), TARGET_PIXELS, 2), TARGET_PIXELS);
}

/* Returns the passes that were captured, or -1 if the allocation that was to fail never came. */
static int run_program(long successes, bool in_json) {
    static jmp_buf escape;
    static Gpu gpu;
    gpu = (Gpu){.escape = &escape};
    json_successes_left = in_json ? successes : -1;
    allocator_fail_after(in_json ? -1 : successes);
    if (!setjmp(escape)) {
        gpu_open(&gpu);
        draw_multisampled_and_plain(&gpu);
    }
    gpu_close(&gpu);
    const bool has_failed = in_json ? json_successes_left < 0 : allocator_has_failed();
    json_successes_left = -1;
    allocator_fail_after(-1);
    ck_assert(gpu.failure == VK_SUCCESS || gpu.failure == VK_ERROR_OUT_OF_HOST_MEMORY);

    VrsError error;
    VrsScene *scene = vrs_scene_open(session_folder(), &error);
    int captured = 0;
    for (uint32_t pass = 0; scene && pass < scene->pass_count; pass++)
        if (!scene->passes[pass].problem && !scene->passes[pass].note_count)
            captured += (int)expect_exact_replay(scene, pass);
    vrs_scene_close(scene);
    clean_up_session();
    ck_assert(has_failed || captured == 2);
    return has_failed ? captured : -1;
}

START_TEST(failed_allocation_changes_no_output_and_spoils_no_capture) {
    prepare_session(false);
    setenv("VK_ADD_LAYER_PATH", VRS_BUILD_DIR "/tests/capture/failing_layer.json", true);
    ck_assert_ptr_nonnull(freopen("/dev/null", "w", stderr));
    json_set_alloc_funcs(allocate_json, free);
    long faults = 0, survivors = 0;
    for (int captured; (captured = run_program(faults * (_i ? JSON_STRIDE : 1), _i)) >= 0; faults++)
        survivors += captured;
    ck_assert(faults > 0 && survivors > 0);
    printf("%ld faults injected\n", faults);
}

void vrs_add_tests(TCase *tests) {
    tcase_add_loop_test(tests, failed_allocation_changes_no_output_and_spoils_no_capture, 0, 2);
}
