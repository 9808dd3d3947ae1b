/* An install that was moved elsewhere, used as its users would. */
#include "support/command.h"
#include "support/test.h"

#include <stdlib.h>
#include <unistd.h>

#define FOLDER VRS_BUILD_DIR "/tests/installed"
#define PREFIX "'moved here'"
#define LIBRARIES PREFIX "/" VRS_LIBDIR
#define VRSREF PREFIX "/bin/vrsref"
#define TRIANGLE PREFIX "/share/vrsref/examples/triangle"
#define CMAKE "'" VRS_CMAKE "'"
#define CONFIGURE_CONSUMER                                                                                             \
    "CC='" VRS_CC "' CFLAGS='" VRS_CFLAGS "' " CMAKE " -S '" VRS_SOURCE_DIR "/tests/install/consumer'"

static void install_and_move(void) {
    test_expect(test_run("rm -rf '" FOLDER "' && " CMAKE " --install '" VRS_BUILD_DIR "' --prefix '" FOLDER "/first'"),
                0, "vrsref_icd.json");
    ck_assert_int_eq(chdir(FOLDER), 0);
    test_expect(test_run("mv first " PREFIX), 0, "");
}

static void expect_silence(TestRun run) {
    ck_assert_str_eq(run.output, "");
}

START_TEST(it_renders_captures_and_diffs) {
    test_expect(test_run("ldd " VRSREF " | grep libvrsref_driver"), 0, "moved here");
    test_expect(test_run("VK_ICD_FILENAMES=\"$PWD\"/" PREFIX "/share/vrsref/vrsref_icd.json " VRSREF
                         " capture -o triangle.vrs -- " VRSREF " render " TRIANGLE " --device gpu -o triangle.png"),
                0, "");
    test_expect(test_run(VRSREF " diff triangle.vrs --exact"), 0, "");
    test_expect(test_run(VRSREF " diff " TRIANGLE " --against triangle.png --exact"), 0, "");
}
END_TEST

START_TEST(the_loader_does_not_find_it_unasked) {
    expect_silence(test_run("find " PREFIX " -path '*/vulkan/*.d*' -not -path '*/share/vrsref/*'"));
}
END_TEST

START_TEST(the_libraries_export_only_their_interface) {
    static const char exports[] =
        "nm --dynamic --defined-only --format=just-symbols --without-symbol-versions " LIBRARIES;
    test_expect(test_run("%s/libvrsref.so.1", exports), 0, "vrs_version");
    expect_silence(
        test_run("for name in $(%s/libvrsref.so.1 | grep -v -e ^VRSREF_ -e ^vrs_tool_); do grep -qrw $name " PREFIX
                 "/include || echo $name; done",
                 exports));
    expect_silence(test_run("%s/libvrsref_driver.so.1 | grep -v -e ^vk_icd -e ^vrs_get_instance_proc_addr$", exports));
    expect_silence(
        test_run("%s/libvrsref_capture_layer.so | grep -v ^vkNegotiateLoaderLayerInterfaceVersion$", exports));
    expect_silence(
        test_run("%s/libvrsref_offscreen_layer.so | grep -v ^vkNegotiateLoaderLayerInterfaceVersion$", exports));
}
END_TEST

START_TEST(each_header_compiles_alone_as_c_and_as_cpp) {
    static const char *const compilers[] = {"cc -x c -std=c11", "c++ -x c++ -std=c++11"};
    expect_silence(test_run("for header in " PREFIX "/include/vrsref/*.h; do "
                            "echo \"#include <vrsref/${header##*/}>\" | "
                            "%s -Wall -Wextra -pedantic -fsyntax-only -I" PREFIX "/include -; done",
                            compilers[_i]));
}
END_TEST

START_TEST(pkg_config_gives_the_flags) {
    /* eval, because pkg-config escapes the space in the prefix. */
    test_expect(test_run("eval \"'" VRS_CC "' " VRS_CFLAGS " " PREFIX
                         "/share/vrsref/examples/library/render.c -o render "
                         "$(PKG_CONFIG_PATH=" LIBRARIES "/pkgconfig pkg-config --cflags --libs vrsref)\" && "
                         "LD_LIBRARY_PATH=" LIBRARIES " ./render " TRIANGLE " linked.png"),
                0, "2x2: ");
}
END_TEST

START_TEST(a_cmake_project_finds_it_and_runs_its_tests) {
    test_expect(test_run(CONFIGURE_CONSUMER " -B found -DCMAKE_PREFIX_PATH=\"$PWD\"/" PREFIX), 0, "");
    test_expect(test_run(CMAKE " --build found"), 0, "");
    test_expect(test_run("'" VRS_CTEST "' --test-dir found --output-on-failure"), 0, "0 tests failed out of 4");
}
END_TEST

/* Programs in mocks/ that stand in for apt and its mirror, and give the headers of this build. */
static void mock_apt(void) {
    test_expect(test_run("mkdir -p mocks/usr/include mocks/usr/share/vulkan/registry && cd mocks && "
                         "cp -RL '" VRS_NEW_INCLUDE_DIR "/vulkan' '" VRS_NEW_INCLUDE_DIR "/vk_video' usr/include && "
                         "cp '" VRS_VK_XML "' usr/share/vulkan/registry/vk.xml"),
                0, "");
    test_expect(test_run("cd mocks && printf '#!/bin/sh\\necho mirror' >apt-get && "
                         "printf '#!/bin/sh\\ncp -R \"${0%%%%/*}\" \"$3\"' >dpkg-deb && chmod +x apt-get dpkg-deb"),
                0, "");
}

/* Only configured: building it would compile all of vrsref once more. Its user has no cache, so where the system's
 * headers are old it unpacks newer ones, which must not take the place of the command. */
START_TEST(a_cmake_project_fetches_it) {
    mock_apt();
    test_expect(test_run("PATH=\"$PWD/mocks:$PATH\" XDG_CACHE_HOME=\"$PWD/empty\" " CONFIGURE_CONSUMER
                         " -B fetched -DVRSREF_URL=unused "
                         "'-DVulkan_INCLUDE_DIR=" VRS_VULKAN_INCLUDE_DIR "' "
                         "'-DFETCHCONTENT_SOURCE_DIR_VRSREF=" VRS_SOURCE_DIR "'"),
                0, "");
    test_expect(test_run("'" VRS_CTEST "' --test-dir fetched --show-only"), 0, "Total Tests: 4");
    expect_silence(test_run("find fetched/_deps/vrsref-build -maxdepth 1 -name vrsref"));
}
END_TEST

START_TEST(the_man_page_has_every_command) {
    static const char commands[] = VRSREF " --help | sed -n 's/^  \\([a-z]\\+\\)  .*/\\1/p'";
    test_expect(test_run("%s", commands), 0, "render\n");
    expect_silence(test_run("for name in $(%s); do grep -q \"^\\.BI* .*vrsref $name\" " PREFIX
                            "/share/man/man1/vrsref.1 || echo $name; done",
                            commands));
}
END_TEST

void vrs_add_tests(TCase *tests) {
    tcase_add_unchecked_fixture(tests, install_and_move, NULL);
    tcase_add_test(tests, it_renders_captures_and_diffs);
    tcase_add_test(tests, the_loader_does_not_find_it_unasked);
    tcase_add_test(tests, the_libraries_export_only_their_interface);
    tcase_add_loop_test(tests, each_header_compiles_alone_as_c_and_as_cpp, 0, 2);
    tcase_add_test(tests, pkg_config_gives_the_flags);
    tcase_add_test(tests, a_cmake_project_finds_it_and_runs_its_tests);
    tcase_add_test(tests, a_cmake_project_fetches_it);
    tcase_add_test(tests, the_man_page_has_every_command);
}
