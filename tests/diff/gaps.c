/* No pass passes on no evidence. */
#include "helpers.h"

#define DIFF TEST_VRSREF " diff "
#define YARD " '" TEST_FIXTURES "yard.vrs'"

#define IMAGE_USED_AS(usage) "[i for i in p['images'].values() if '" usage "' in str(i['usage'])][0]"

static const struct {
    const char *edit, *reason;
    int status_if_allowed;
} gaps[] = {
    {"p = {'problem': 'it uses tessellation'}", "not captured: it uses tessellation", 0},
    {"p = {'problem': 'the device was lost', 'lost': True}", "lost or damaged: the device was lost", 2},
    {"p['commands'] = 7", "commands: must be a list", 2},
    {"os.remove('capture/' + p['results'][0]['file'])", "lost or damaged", 2},
    {"p['results'].pop()", "the capture lacks what was drawn to", 2},
    {"p['results'].pop(); p['notes'] = ['what was drawn to depth is left out']", "not captured: what was drawn", 0},
    {"del " IMAGE_USED_AS("SAMPLED") "['contents']", "an input was not captured", 2},
    {IMAGE_USED_AS("SAMPLED") "['contents'].pop(1)", "pixels depend on texels that have no contents", 2},
    {"del " IMAGE_USED_AS("SHADING_RATE") "['contents']", "an input was not captured: the rate image", 2},
};

START_TEST(only_what_the_layer_declined_is_excused) {
    capture_on(TEST_REFERENCE, "yard.json");
    edit_pass(0, gaps[_i].edit);
    test_expect(test_run(DIFF "capture" YARD), 2, gaps[_i].reason);
    test_expect(test_run(DIFF "capture" YARD " --allow-skipped"), gaps[_i].status_if_allowed, "1 not judged");
}

START_TEST(a_buffer_without_contents_is_not_the_drivers_fault) {
    derive("stores.frag", "stores.frag", "s|STORES|imageStore(canvas, at, vec4(count));|");
    derive("stores.json", "stores.json", "s/\"size\": 16384/&, \"data\": {\"uint32\": 1}/");
    capture_on(TEST_REFERENCE, "stores.json");
    edit_pass(0, "del [*p['buffers'].values()][0]['contents']");
    test_expect(test_run(DIFF "capture"), 2, "an input was not captured: the buffer");
}

START_TEST(an_unfinished_pass_of_format_1_is_lost) {
    test_expect(test_run("echo '{\"version\": 1, \"passes\": [{\"problem\": \"the program ended, or\"}]}' >a.json"), 0,
                "");
    test_expect(test_run(DIFF "a.json" YARD " --allow-skipped"), 2, "lost or damaged: the program ended");
}

START_TEST(a_changed_byte_in_the_zip_is_found) {
    test_expect(test_run("python3 -c 'import zipfile; source = zipfile.ZipFile(\"" TEST_FIXTURES "yard.vrs\");"
                         "out = zipfile.ZipFile(\"a.vrs\", \"w\");"
                         "[out.writestr(name, source.read(name)) for name in source.namelist()];"
                         "at = max(out.infolist(), key=lambda entry: entry.file_size).header_offset + 999; out.close();"
                         "data = bytearray(open(\"a.vrs\", \"rb\").read()); data[at] ^= 1;"
                         "open(\"a.vrs\", \"wb\").write(data)'"),
                0, "");
    test_expect(test_run(DIFF "a.vrs" YARD " --allow-skipped"), 2, "1 passed, 0 failed, 1 not judged");
}

START_TEST(a_golden_is_not_silently_held_against_an_earlier_pass) {
    const char *const diff = DIFF "capture --against golden.png --exact";
    capture_on(TEST_REFERENCE, "subsampled.json");
    test_expect(test_run("%s --accept && cp golden.png kept.png", diff), 0, "wrote golden.png");
    edit_pass(1, "p = {'problem': 'it uses tessellation'}");
    test_expect(test_run("%s", diff), 2,
                "it uses tessellation; the image may show this pass, but is held against pass 0");
    test_expect(test_run("rm golden.png; %s --accept || test -e golden.png", diff), 1, "it uses tessellation");
    test_expect(test_run("%s --accept --allow-skipped", diff), 0, "1 passed, 0 failed, 1 not judged");
}

START_TEST(a_pass_whose_rates_are_all_illegal_is_not_judged) {
    derive(
        "ramp.json", "ramp.json",
        "s/drawn.frag/flat.frag/; s/\\[2, 2\\]/&, \"combinerOps\": [\"KEEP\", \"REPLACE\"]/;"
        "s/\"CLEAR\"\\}\\]/&, \"pNext\": {\"VkRenderingFragmentShadingRateAttachmentInfoKHR\": {\"imageView\": {\"image\":"
        "{\"format\": \"R8_UINT\", \"extent\": [32, 4], \"data\": {\"uint8\": 3}}}, "
        "\"shadingRateAttachmentTexelSize\": [16, 16]}}/");
    test_expect(
        test_run("echo '#version 450\nlayout(location = 0) out vec4 c; void main() { c = vec4(1); }' >flat.frag"), 0,
        "");
    render("ramp.json");
    test_expect(test_run(DIFF "ramp.json --against image.png"), 2, "all its pixels are undefined: a rate");
    derive("ramp.json", "depth.json",
           "s/\"images\": \\{/&\"depth\": {\"format\": \"D32_SFLOAT\", \"extent\": [512, 64]}, /; "
           "s/\"pColorAttachments\"/\"pDepthAttachment\": {\"imageView\": \"depth\", \"loadOp\": \"CLEAR\"}, &/");
    capture_faulty("none", "depth", "");
    test_expect(test_run(DIFF "faulty.vrs"), 2, "all its pixels are undefined: a rate");
}

START_TEST(a_pass_that_draws_nothing_on_undefined_contents_has_nothing_to_compare) {
    derive("stores.frag", "stores.frag", "s|STORES|atomicAdd(count, 1u);|");
    derive("stores.json", "stores.json", "s/\"CLEAR\"/\"DONT_CARE\"/");
    capture_on(TEST_REFERENCE, "stores.json");
    test_expect(test_run(DIFF "capture"), 0, "NOTHING TO COMPARE capture, pass 1 (clear)\n  it draws nothing");
}

static const char *const misreads[][2] = {
    {"s/, \"pImmutableSamplers\": \\[\"lens\"\\]//", "is not read through an immutable subsampled sampler"},
    {"s/\"lens\": \\{\"flags\": \"SUBSAMPLED\", /\"lens\": {/", "is not read through an immutable subsampled sampler"},
    {"s/\\], \"flags\": \"SUBSAMPLED\"/]/", "is not subsampled, but is read through a subsampled sampler"},
};

START_TEST(a_subsampled_image_that_is_misread_is_undefined) {
    render("subsampled.json");
    expect_passed(judge_image("subsampled.json"), VRS_PIXEL_MATCHING, 64 * 64);
    test_expect(test_run(TEST_VRSREF " check subsampled.json"), 0, "0 findings");
    derive("subsampled.json", "subsampled.json", misreads[_i][0]);
    test_expect(test_run(DIFF "subsampled.json --against image.png"), 2, misreads[_i][1]);
    test_expect(test_run(TEST_VRSREF " check subsampled.json"), 1, misreads[_i][1]);
    capture_on(TEST_REFERENCE, "subsampled.json");
    test_expect(test_run(DIFF "capture"), 2, "1 passed, 0 failed, 1 not judged");
}

START_TEST(a_subsampled_load_is_undefined_where_the_device_says_so) {
    derive("subsampled.json", "load.json", "s/\"shown\", \"loadOp\": \"CLEAR\"/\"eye\"/; /\"cmd\"/d");
    render("load.json");
    expect_passed(judge_image("load.json"), VRS_PIXEL_MATCHING, 64 * 64);
    test_expect(test_run(TEST_VRSREF " profile reference --json >p.json"), 0, "");
    derive("p.json", "p.json", "s/(\"subsampledLoads\": )true/\\1false/");
    test_expect(test_run(DIFF "load.json --against image.png --profile p.json"), 2, "without subsampledLoads");
    test_expect(test_run(TEST_VRSREF " check load.json --profile p.json"), 1, "without subsampledLoads");
}

START_TEST(a_subsampled_input_attachment_is_defined_only_by_an_earlier_subpass) {
    const char *const subpasses[] = {"", "{\"pColorAttachments\": [{\"attachment\": 0}]},"};
    test_expect(
        test_run("echo '{\"version\": 1, \"features\": {\"fragmentDensityMap\": true}, "
                 "\"images\": {\"eye\": {\"format\": \"R8_UNORM\", \"extent\": [8, 8], "
                 "\"flags\": \"SUBSAMPLED\"}}, \"renderPasses\": {\"r\": {\"pAttachments\": [{\"format\": "
                 "\"R8_UNORM\"}], \"pSubpasses\": [%s {\"pInputAttachments\": [{\"attachment\": 0, \"aspectMask\": "
                 "\"COLOR\"}]}]}}, \"passes\": [{\"renderPassBegin\": {\"renderPass\": \"r\", \"framebuffer\": "
                 "{\"renderPass\": \"r\", \"pAttachments\": [\"eye\"]}}, \"commands\": [%s]}]}' >input.json",
                 subpasses[_i], _i ? "{\"cmd\": \"vkCmdNextSubpass\"}" : ""),
        0, "");
    test_expect(test_run(TEST_VRSREF " check input.json"), !_i, _i ? "0 findings" : "no earlier subpass wrote");
}

void vrs_add_tests(TCase *tests) {
    use_scene_folders(tests);
    tcase_add_loop_test(tests, only_what_the_layer_declined_is_excused, 0, sizeof gaps / sizeof *gaps);
    tcase_add_test(tests, a_buffer_without_contents_is_not_the_drivers_fault);
    tcase_add_test(tests, an_unfinished_pass_of_format_1_is_lost);
    tcase_add_test(tests, a_changed_byte_in_the_zip_is_found);
    tcase_add_test(tests, a_golden_is_not_silently_held_against_an_earlier_pass);
    tcase_add_test(tests, a_pass_whose_rates_are_all_illegal_is_not_judged);
    tcase_add_test(tests, a_pass_that_draws_nothing_on_undefined_contents_has_nothing_to_compare);
    tcase_add_loop_test(tests, a_subsampled_image_that_is_misread_is_undefined, 0, sizeof misreads / sizeof *misreads);
    tcase_add_test(tests, a_subsampled_load_is_undefined_where_the_device_says_so);
    tcase_add_loop_test(tests, a_subsampled_input_attachment_is_defined_only_by_an_earlier_subpass, 0, 2);
}
