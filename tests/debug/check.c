/* `vrsref check` on one small scene for each mistake, and on their innocent neighbours. */
#include "base/util.h"
#include "patched_scene.h"
#include "support/command.h"
#include "support/test.h"

#include <string.h>

#define ARC "--profile intel-arc"
#define CLEAN "0 findings."
/* A pipeline that states its formats gets no flags from the player. */
#define OWN_RENDERING_INFO                                                                                             \
    PIPELINE("'pNext': {'VkPipelineRenderingCreateInfo': {'pColorAttachmentFormats': ['R32G32B32A32_SFLOAT']}}")
#define USES_ATTACHMENT RATE("1, 1", "KEEP", "REPLACE")

static const struct {
    const char *patches[6];
    const char *options, *id, *cause;
} cases[] = {
    {{SIZE("2, 2")}, "", CLEAN},
    {{SIZE("2, 2"), PIPELINE("'pMultisampleState': {'sampleShadingEnable': true}")},
     "",
     "forced-1x1",
     "sampleShadingEnable"},
    {{SIZE("2, 2"), SHADERS("cover", "sample_id")},
     "",
     "forced-1x1",
     "2x2 is shaded at 1x1, because the fragment shader uses SampleId"},
    {{SIZE("1, 1"), SHADERS("cover", "sample_id")}, "", CLEAN},
    {{SIZE("2, 2"), SHADERS("cover", "depth")},
     ARC,
     "forced-1x1",
     "lacks fragmentShadingRateWithShaderDepthStencilWrites"},
    {{SIZE("2, 2"), SHADERS("cover", "depth")}, "", CLEAN},
    {{SIZE("2, 2"), SHADERS("cover", "mask")}, ARC, "forced-1x1", "SampleMask in its interface"},
    {{RATE_IMAGE("0, 0, 0, 5"), USES_ATTACHMENT, SHADERS("cover", "sample_id")},
     "",
     "forced-1x1",
     "2x2 is shaded at 1x1"},

    {{RATE_IMAGE("0, 5, 5, 10"), USES_ATTACHMENT}, "", CLEAN},
    {{RATE_IMAGE("0, 5, 5, 10")}, "", "attachment-rate-unused", "combinerOps[1] is KEEP"},
    {{RATE_IMAGE("0, 5, 5, 10")}, "--ignore forced-1x1,attachment-rate-unused", CLEAN},
    {{SHADERS("rated", "plain"), COMMANDS(DRAW("5") "," DRAW("5"))},
     "",
     "draw 1 and 1 more: primitive-rate-unused",
     "combinerOps[0] is KEEP"},
    {{SHADERS("rated", "plain")}, "", CLEAN},
    {{SHADERS("rated", "plain"), RATE("1, 1", "REPLACE", "REPLACE"), COMMANDS(DRAW("5"))},
     "",
     "the primitive rate has no effect, because combinerOps[1] is REPLACE",
     "make that combiner KEEP or MAX"},
    {{SHADERS("rated", "plain"), USES_ATTACHMENT, COMMANDS(DRAW("5"))},
     "",
     "combinerOps[0] is KEEP",
     "make that combiner REPLACE or MAX, and combinerOps[1] KEEP or MAX"},
    {{SHADERS("rated", "plain"), RATE("1, 1", "REPLACE", "MAX"), COMMANDS(DRAW("5"))}, "", CLEAN},
    {{RATE("2, 2", "KEEP", "REPLACE")}, "", "pipeline-rate-unused", "by the attachment rate, which is absent"},
    {{RATE("4, 2", "KEEP", "REPLACE")},
     "",
     "set the pipeline's rate to 1x1",
     "to shade at 4x2, make that combiner KEEP"},

    {{SIZE("4, 4"), SAMPLES("4")}, "--profile nvidia", "rate-clamped", "4x4 is shaded at 2x2"},
    {{SHADERS("rated", "plain"), RATE("1, 1", "REPLACE", "KEEP"), COMMANDS(DRAW("8"))},
     ARC,
     "rate-clamped",
     "4x1 is shaded at 2x1"},
    {{RATE_IMAGE("10, 10, 10, 10"), RATE("2, 2", "KEEP", "MUL")}, "", CLEAN},

    {{RATE_IMAGE("0, 5, 34, 3"), USES_ATTACHMENT},
     "",
     "illegal-rate-texel",
     "1 of 4 texels of the rate image hold no legal rate; the first is texel 1,1 of layer 0, with 3"},
    {{SHADERS("rated", "plain"), RATE("1, 1", "REPLACE", "KEEP"), COMMANDS(DRAW("7"))},
     "",
     "illegal-primitive-rate",
     "writes 7"},
    {{RATE_IMAGE("0, 0, 0, 0"), USES_ATTACHMENT}, "", "rate-image-unwritten", "never written"},
    {{RATE_IMAGE("5"), USES_ATTACHMENT, "{'images': {'rates': {'extent': [2, 4]}}}"},
     "",
     "rate-image-size",
     "its 2x4 texels each govern 16x16 pixels, and the 32x32 attachments take 2x2"},
    {{RATE_IMAGE("5"), USES_ATTACHMENT, "{'images': {'rates': {'extent': [3, 3]}}}"}, "", CLEAN},
    {{RATE_IMAGE("5"), USES_ATTACHMENT,
      "{'images': {'color': {'extent': [64, 64]}, 'rates': {'extent': [4, 4]}}, 'pass': {'rendering': {'renderArea': {'extent': [16, 16]}}}}"},
     "",
     CLEAN},
    {{RATE_IMAGE("5, 5"), USES_ATTACHMENT, "{'images': {'rates': {'extent': [2, 1]}}}"}, "", "invalid-usage", "06121"},
    {{RATE_IMAGE("5, 5"), USES_ATTACHMENT, "{'images': {'rates': {'format': 'R8G8_UNORM'}}}"},
     "",
     "invalid-usage",
     "R8_UINT"},
    {{RATE_IMAGE("5, 5, 5, 5"), USES_ATTACHMENT, OWN_RENDERING_INFO}, "", "invalid-usage", "06183"},
    {{RATE_IMAGE("5, 5, 5, 5"), USES_ATTACHMENT,
      "{'images': {'color': {'arrayLayers': 2}}, 'pass': {'rendering': {'viewMask': 3}}}"},
     "",
     CLEAN},

    {{RATE_IMAGE("5"), USES_ATTACHMENT,
      "{'images': {'rates': {'extent': [32, 32]}}, 'target': {'imageView': 'rates'}}"},
     "",
     "invalid-usage",
     "must not also be a colour"},

    {{DENSITY_MAP("2, 2", "127, 63")}, "", CLEAN},
    {{DENSITY_MAP("2, 2", "127, 63"), OWN_RENDERING_INFO}, "", "invalid-usage", "06184"},
    {{DENSITY_MAP("3, 3", "127, 63")}, "", "density-map-size", "its 3x3 texels each govern 16x16 pixels"},
    {{DENSITY_MAP("2, 2", "128, 128")},
     "",
     "density-near-miss",
     "byte 128 is just over 1/2, so it gives a side of 1, not 2"},
    {{DENSITY_MAP("2, 2", "130, 130, 128, 128, 126, 126, 124, 124")}, "", CLEAN},
    {{DENSITY_MAP("2, 2", "255, 0")}, "", "density-zero", "4 of 4 texels"},

    {{RATE_IMAGE("0, 5, 5, 10"), USES_ATTACHMENT},
     "--all-profiles",
     CLEAN,
     "amd-rdna3         25.0%  if it took this texel size"},
    {{RATE_IMAGE("0, 5, 2, 8"), USES_ATTACHMENT},
     "--all-profiles --json",
     "\"findings\": []",
     "\"name\": \"nvidia\",\n      \"differingShare\": 0.5,"},
};

START_TEST(finds_what_is_there) {
    const char *scene = write_patched_scene("check", cases[_i].patches);
    const TestRun run = test_run(TEST_VRSREF " check '%s' %s", scene, cases[_i].options);
    const int status = strcmp(cases[_i].id, CLEAN) != 0 && !strstr(cases[_i].id, "[]");
    test_expect(run, status, cases[_i].id);
    if (cases[_i].cause)
        test_expect(run, status, cases[_i].cause);
}
END_TEST

START_TEST(an_unreadable_scene_is_an_error) {
    test_expect(test_run(TEST_VRSREF " check '%s'", PATCHED_SCENE("check", "{'imags': {}}")), 2, "imags");
}
END_TEST

START_TEST(a_live_program_warns_once_and_only_on_request) {
    const char *scene =
        PATCHED_SCENE("check", SIZE("2, 2"), SHADERS("cover", "sample_id"), COMMANDS(DRAW("0") "," DRAW("0")));
    const char *format =
        "VRSREF_CHECK=%s " TEST_VRSREF " render '%s' -o '%s.png' 2>&1 | grep -c 'vrsref: warning.*SampleId'";
    test_expect(test_run(format, "1", scene, scene), 0, "1");
    test_expect(test_run(format, "", scene, scene), 1, "0");
}
END_TEST

void vrs_add_tests(TCase *tests) {
    tcase_add_loop_test(tests, finds_what_is_there, 0, VRS_COUNT(cases));
    tcase_add_test(tests, an_unreadable_scene_is_an_error);
    tcase_add_test(tests, a_live_program_warns_once_and_only_on_request);
}
