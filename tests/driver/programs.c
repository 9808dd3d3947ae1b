/* Unmodified programs on the reference, through `vrsref run`. */
#include "base/file.h"
#include "base/png.h"
#include "support/command.h"
#include "support/test.h"

#include <stdlib.h>
#include <string.h>

#define FOLDER VRS_BUILD_DIR "/tests/run"
#define IN_NEW_FOLDER(name)                                                                                            \
    "rm -rf '" FOLDER "/" name "' && mkdir -p '" FOLDER "/" name "' && cd '" FOLDER "/" name "' && "
#define VALIDATED "VK_INSTANCE_LAYERS=VK_LAYER_KHRONOS_validation "
#define VKCUBE TEST_VKCUBE_FAULT TEST_SYSTEM_PROGRAM "vkcube --width 200 --height 160"

static uint8_t *load_frame(const char *path) {
    size_t size;
    uint32_t width, height;
    char *file = vrs_read_file(path, SIZE_MAX / 2, &size, NULL);
    ck_assert_ptr_nonnull(file);
    uint8_t *rgba = vrs_png_decode(file, size, 1000, &width, &height, NULL);
    ck_assert(rgba && width == 200 && height == 160);
    free(file);
    return rgba;
}

START_TEST(vkcube_gives_the_same_turning_cube_on_every_run) {
    TestRun run = test_run(IN_NEW_FOLDER("cube") TEST_XVFB
                           "sh -c '"
                           "\"$0\" run -o \"new/first run\" --frames 3 -- env " VALIDATED VKCUBE " && "
                           "OMP_NUM_THREADS=3 \"$0\" run -o second --frames 3 -- " VKCUBE "' " TEST_VRSREF
                           " && diff -r new/* second && ls second");
    test_expect(run, 0, "3 frames saved in second\nframe-0000.png\nframe-0001.png\nframe-0002.png\n");
    ck_assert_msg(!strstr(run.output, "Validation") && !strstr(run.output, "frame-0003"), "%.2000s", run.output);

    uint8_t *first = load_frame(FOLDER "/cube/second/frame-0000.png"),
            *last = load_frame(FOLDER "/cube/second/frame-0002.png");
    ck_assert_mem_eq(first, ((uint8_t[]){51, 51, 51, 255}), 4); /* vkcube clears to 0.2 */
    int cube = 0, bluish = 0;
    for (const uint8_t *pixel = first; pixel < first + 200 * 160 * 4; pixel += 4) {
        cube += memcmp(pixel, first, 4) != 0;
        bluish += pixel[2] > pixel[0] + 20; /* its texture is teal and grey */
    }
    ck_assert_msg(cube > 200 * 160 / 5 && cube < 200 * 160 / 2 && bluish > cube / 10, "%d and %d pixels", cube, bluish);
    ck_assert_mem_ne(first, last, 200 * 160 * 4);
    free(first);
    free(last);
}

/* Weston runs in a folder whose path is short enough for a socket. Its log of requests shows what reached it. */
START_TEST(vkcube_presents_to_wayland) {
    TestRun run = test_run(IN_NEW_FOLDER(
        "wayland") "export XDG_RUNTIME_DIR=$(mktemp -d) WAYLAND_DISPLAY=test || exit; "
                   "WAYLAND_DEBUG=server weston --no-config --backend=headless-backend.so --use-pixman --shell=kiosk-shell.so --socket=test 2> requests & "
                   "while [ ! -S $XDG_RUNTIME_DIR/test ] && kill -0 $!; do sleep 0.05; done; " TEST_VRSREF
                   " run -o frames -- " TEST_SYSTEM_PROGRAM "vkcube-wayland --width 200 --height 160 --c 3; "
                   "kill $!; wait; rm -r $XDG_RUNTIME_DIR; "
                   "echo $(grep -c 'create_buffer' requests) buffers, $(grep -c 'attach(wl_buffer' requests) shown, $(grep -c 'wl_display@1.error' requests) errors");
    test_expect(run, 0, "3 frames saved in frames\n3 buffers, 3 shown, 0 errors");
}

START_TEST(vulkaninfo_is_clean_under_validation) {
    TestRun run =
        test_run(TEST_XVFB TEST_VRSREF " run --profile nvidia -- env " VALIDATED TEST_SYSTEM_PROGRAM "vulkaninfo");
    test_expect(run, 0, "vrsref (nvidia)");
    test_expect(run, 0, "FORMAT_B8G8R8A8_SRGB");
    ck_assert_ptr_null(strstr(run.output, "Validation Error"));
}

START_TEST(a_conformance_version_is_reported_only_on_request) {
#define CONFORMANCE " -- " TEST_SYSTEM_PROGRAM "vulkaninfo --summary | tr -d ' '"
    unsetenv("DISPLAY");
    test_expect(test_run(TEST_VRSREF " run" CONFORMANCE), 0, "conformanceVersion=0.0.0.0");
    test_expect(test_run(TEST_VRSREF " run --pretend-conformant" CONFORMANCE), 0, "conformanceVersion=1.0.0.0");
}

#define PRESENTS "printf \"P6\\n1 1\\n255\\nabc\" >> \"$VRSREF_FRAME_STREAM\""

START_TEST(each_ending_is_reported) {
    static const struct {
        const char *arguments;
        int status;
        const char *output;
    } CASES[] = {
        {"-o out -- sh -c '" PRESENTS "'", 0, "1 frame saved in out"},
        {"-o out --frames 2 -- sh -c '" PRESENTS "'", 2, "ended after 1 of 2 frames"},
        {"-o out -- true", 2, "presented no frame"},
        {"-- sh -c 'exit 7'", 2, "exited with status 7"},
        {"-o out -- no-such-program", 2, "cannot run no-such-program"},
        {"-o /dev/null/out -- true", 2, "cannot make this folder"},
        {"--profile nvidai -- true", 2, "nvidia"},
    };
    for (size_t i = 0; i < sizeof CASES / sizeof *CASES; i++)
        test_expect(test_run(IN_NEW_FOLDER("endings") TEST_VRSREF " run %s", CASES[i].arguments), CASES[i].status,
                    CASES[i].output);
}

START_TEST(the_pipe_leaves_nothing_behind) {
    TestRun run = test_run(IN_NEW_FOLDER("tidy") "mkdir tmp && TMPDIR=$PWD/tmp " TEST_VRSREF
                                                 " run -o out --frames 1 -- sh -c '%s' && rmdir tmp",
                           "ls \"$TMPDIR\"; " PRESENTS);
    test_expect(run, 0, "vrsref-");
}

void vrs_add_tests(TCase *tests) {
    tcase_add_test(tests, vkcube_gives_the_same_turning_cube_on_every_run);
    tcase_add_test(tests, vkcube_presents_to_wayland);
    tcase_add_test(tests, vulkaninfo_is_clean_under_validation);
    tcase_add_test(tests, a_conformance_version_is_reported_only_on_request);
    tcase_add_test(tests, each_ending_is_reported);
    tcase_add_test(tests, the_pipe_leaves_nothing_behind);
}
