/* The driver as a guest in another program's process. */
#include "scenario.h"

#include "support/command.h"

#include <fenv.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <vrsref/profile.h>

START_TEST(exports_only_its_entry_points) {
    TestRun run = test_run("nm -D --defined-only --format=just-symbols '" VRS_BUILD_DIR "/libvrsref_driver.so'");
    ck_assert_str_eq(
        run.output,
        "vk_icdGetInstanceProcAddr\nvk_icdGetPhysicalDeviceProcAddr\nvk_icdNegotiateLoaderICDInterfaceVersion\nvrs_get_instance_proc_addr\n");
}

START_TEST(commands_exist_only_where_they_are_enabled) {
    Gpu gpu = {0};
    gpu_open(&gpu);
    ck_assert(vk.GetDeviceProcAddr(gpu.device, "vkCmdSetFragmentShadingRateKHR"));
    ck_assert(vk.GetDeviceProcAddr(gpu.device, "vkCmdBeginRendering"));
    ck_assert(vk.GetDeviceProcAddr(gpu.device, "vkCmdPushDescriptorSetWithTemplateKHR"));
    ck_assert(!vk.GetDeviceProcAddr(gpu.device, "vkCmdBeginRenderingKHR"));
    ck_assert(!vk.GetDeviceProcAddr(gpu.device, "vkEnumeratePhysicalDevices"));
    ck_assert(vrs_get_instance_proc_addr(gpu.instance, "vkCmdBeginRenderingKHR"));
    ck_assert(!vrs_get_instance_proc_addr(gpu.instance, "vkCreateXcbSurfaceKHR"));
    ck_assert(!vrs_get_instance_proc_addr(NULL, "vkCreateDevice"));
    gpu_close(&gpu);
}

START_TEST(bad_variable_is_explained) {
    static const char *const CASES[][3] = {{"VRSREF_ISA", "sse9", "\"sse9\" is not one of"},
                                           {"VRSREF_JIT", "off", "\"off\" is not one of"},
                                           {"VRSREF_PROFILE", "nvidai", "\"nvidia\""}};
    setenv(CASES[_i][0], CASES[_i][1], 1);
    ck_assert_ptr_nonnull(freopen("/dev/null", "w", stderr));
    static jmp_buf escape;
    static Gpu gpu = {.escape = &escape};
    if (!setjmp(escape))
        gpu_open_instance(&gpu);
    gpu_expect_refusal(&gpu, gpu.failure, CASES[_i][2]);
}

START_TEST(hosts_rounding_mode_is_set_aside_and_kept) {
    fesetround(FE_TOWARDZERO);
    Gpu gpu = {0};
    gpu_open(&gpu);
    Image target = gpu_image(&gpu, (ImageInfo){0});
    gpu_begin_rendering(gpu.commands, &target, 0, NULL);
    gpu_cover(
        gpu.commands,
        gpu_pipeline(
            &gpu,
            (PipelineInfo){
                .fragment =
                    "layout(location = 0) out uint color; void main() { color = floatBitsToUint(gl_FragCoord.w / 3); }"}));
    vk.CmdEndRendering(gpu.commands);
    ck_assert_uint_eq(count_equal(gpu_read(&gpu, &target), TARGET_PIXELS, 0x3eaaaaab), TARGET_PIXELS);
    ck_assert_int_eq(fegetround(), FE_TOWARDZERO);
    gpu_close(&gpu);
}

typedef struct Job {
    Gpu gpu;
    VkPipeline pipeline;
    Image target;
    const uint32_t *pixels;
} Job;

static void *render_frames(void *argument) {
    Job *job = argument;
    for (int frame = 0; frame < 10; frame++) {
        gpu_begin_rendering(job->gpu.commands, &job->target, 0, NULL);
        gpu_cover(job->gpu.commands, job->pipeline);
        vk.CmdEndRendering(job->gpu.commands);
        job->pixels = gpu_read(&job->gpu, &job->target);
    }
    return NULL;
}

START_TEST(devices_with_different_profiles_work_at_once) {
    static const struct {
        const char *profile;
        uint32_t rate; /* that it gives for 4x4 */
    } CASES[] = {{"reference", 2 << 2 | 2}, {"amd-rdna3", 1 << 2 | 1}, {"nvidia", 2 << 2 | 2}};
    enum { COUNT = VRS_COUNT(CASES) };
    static Job jobs[COUNT];
    VrsProfile *profiles[COUNT];
    pthread_t threads[COUNT];
    for (int i = 0; i < COUNT; i++) {
        Gpu *gpu = &jobs[i].gpu;
        gpu->profile = profiles[i] = vrs_profile_open(CASES[i].profile, NULL);
        gpu_open(gpu);
        jobs[i].target = gpu_image(gpu, (ImageInfo){0});
        jobs[i].pipeline = gpu_pipeline(
            gpu, (PipelineInfo){.fragment =
                                    "#extension GL_EXT_fragment_shading_rate : require\n"
                                    "layout(location = 0) out uint color; void main() { color = gl_ShadingRateEXT; }",
                                .rate = {4, 4}});
    }
    for (int i = 0; i < COUNT; i++)
        ck_assert_int_eq(pthread_create(&threads[i], NULL, render_frames, &jobs[i]), 0);
    for (int i = 0; i < COUNT; i++) {
        pthread_join(threads[i], NULL);
        ck_assert_uint_eq(count_equal(jobs[i].pixels, TARGET_PIXELS, CASES[i].rate), TARGET_PIXELS);
        gpu_close(&jobs[i].gpu);
        vrs_profile_free(profiles[i]);
    }
}

void vrs_add_tests(TCase *tests) {
    tcase_add_test(tests, exports_only_its_entry_points);
    tcase_add_test(tests, commands_exist_only_where_they_are_enabled);
    tcase_add_loop_test(tests, bad_variable_is_explained, 0, 3);
    tcase_add_test(tests, hosts_rounding_mode_is_set_aside_and_kept);
    tcase_add_test(tests, devices_with_different_profiles_work_at_once);
}
