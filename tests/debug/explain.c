/* `vrsref explain` on scenes whose numbers can be worked out by hand. */
#include "base/util.h"
#include "patched_scene.h"
#include "support/command.h"
#include "support/test.h"

#define ENUM_RATE(name)                                                                                                          \
    "{'features': {'supersampleFragmentShadingRates': true, 'noInvocationFragmentShadingRates': true}}",                         \
        PIPELINE(                                                                                                                \
            "'pNext': {'VkPipelineFragmentShadingRateEnumStateCreateInfoNV': {'shadingRateType': 'ENUMS', 'shadingRate': '" name \
            "'}}")

/* 32x32 texels over 32x32 pixels: the level of detail is log2 of the fragment's size. */
#define TEXTURED                                                                                                        \
    "{'images': {'t': {'format': 'R8G8B8A8_UNORM', 'extent': [32, 32], 'mipLevels': 6}}, 'samplers': {'s': {}},"        \
    " 'descriptorSetLayouts': {'l': {'pBindings': [{'binding': 3, 'descriptorType': 'COMBINED_IMAGE_SAMPLER'}]}},"      \
    " 'descriptorSets': {'d': {'layout': 'l', 'writes': [{'dstBinding': 3, 'descriptorType': 'COMBINED_IMAGE_SAMPLER'," \
    " 'pImageInfo': [{'sampler': 's', 'imageView': 't'}]}]}}, 'pipeline': {'layout': {'pSetLayouts': ['l']}}}",         \
        SHADERS("cover", "texture"),                                                                                    \
        COMMANDS("{'cmd': 'vkCmdBindDescriptorSets', 'pDescriptorSets': ['d']}, " DRAW("0"))

#define STENCIL_TEST(state)                                                                                            \
    "{'images': {'stencil': {'format': 'S8_UINT', 'extent': [32, 32]}},"                                               \
    " 'pipeline': {'pDepthStencilState': {'stencilTestEnable': true, 'front': " state ", 'back': " state "}},"         \
    " 'pass': {'rendering': {'pStencilAttachment': {'imageView': 'stencil', 'loadOp': 'CLEAR'}}}}"

static const struct {
    const char *patches[8];
    const char *options;
    const char *parts[9];
} cases[] = {
    {{RATE_IMAGE("0, 9, 5, 10"), RATE("1, 1", "KEEP", "MAX"),
      COMMANDS("{'cmd': 'vkCmdDraw', 'vertexCount': 3, 'label': 'sky\\n'}")},
     "--pixel 21,7",
     {"Fragment 1: pass 0, draw 1 \"sky\\x0a\", primitive 0 (provoking vertex 0, back-facing)",
      "attachment   4x2 (value 9 in texel 1,0, for the 16x16 pixels at 16,0)", "MAX(1x1, 4x2) = 4x2",
      "4x2, as the attachment gives 4x2 (value 9 in texel 1,0)\n", "4x2 at 20,6",
      "coverage      #  #  #  #\n                # [#] #  #\n", "at FragCoord 22, 7, 0.25, 1",
      "smooth xy = 22, 7; d/dx 4, 0; d/dy 0, 2", "colour 0 \"color\" (0, 0, 0, 0) -> (22, 7, 0, 0.5)\n"}},
    {{SIZE("2, 2"), COMMANDS("{'cmd': 'vkCmdSetScissor', 'pScissors': [[[5, 0], [9, 9]]]}, " DRAW("0"))},
     "--pixel 5,0",
     {"coverage      . [#]\n                .  #\n"}},
    {{COMMANDS("{'cmd': 'vkCmdSetScissor', 'pScissors': [[[5, 0], [9, 9]]]}, " DRAW("0"))},
     "--pixel 4,0",
     {"no primitive covers the pixel"}},
    {{SIZE("4, 4"), SAMPLES("4")},
     "--pixel 0,0",
     {"4x2, as the pipeline gives 4x4; 4x4 -> 4x2: ", "also legal   2x4", "[####] ####", "sample 3     written"}},
    {{RATE_IMAGE("5, 0, 0, 0"), RATE("4, 4", "KEEP", "REPLACE"), SAMPLES("4")},
     "--pixel 0,0",
     {"clamp-input  4x4 -> 4x2", "2x2, as the attachment gives 2x2 (value 5 in texel 0,0)\n"}},
    {{SIZE("2, 2"), SHADERS("cover", "depth"), DEPTH_TEST},
     "--pixel 0,0 --profile intel-arc",
     {"fragmentShadingRateWithShaderDepthStencilWrites is false", "the shader's depth 0.125 against 1"}},
    {{DEPTH_TEST, COMMANDS(DRAW("1") "," DRAW("0") "," DRAW("2"))},
     "--pixel 31,31",
     {"by fragment 2.\n  draw 2, primitive 0: 1x1, as the pipeline gives 1x1\n\nFragment 2:",
      "fragment 1   draw 1, primitive 0, at 1x1: drawn over\n  fragment 3   draw 3, primitive 0, at 1x1: failed the depth test\n\n"}},
    {{DEPTH_TEST, COMMANDS(DRAW("1") "," DRAW("0") "," DRAW("2"))},
     "--pixel 31,31 --all",
     {"written; depth 0.5 against 1", "written; depth 0.25 against 0.5",
      "failed the depth test; depth 0.75 against 0.25", "last written by fragment 2."}},
    {{STENCIL_TEST(
          "{'compareOp': 'EQUAL', 'passOp': 'INCREMENT_AND_CLAMP', 'failOp': 'INVERT', 'compareMask': 255, 'writeMask': 255}"),
      COMMANDS(DRAW("0") "," DRAW("0"))},
     "--pixel 3,3 --fragment 2",
     {"written; stencil 0 -> 1", "failed the stencil test; stencil 1 -> 254"}},
    {{BLENDING, COMMANDS(DRAW("0") "," DRAW("0"))},
     "--pixel 1,2",
     {"(0.75, 1.25, 0, 0.5) -> (1.5, 2.5, 0, 0.5), blended"}},
    {{SHADERS("cover", "discard")}, "--pixel 4,0", {"discarded by the shader", "no fragment wrote the pixel"}},
    {{SAMPLES("4"), SHADERS("cover", "mask"), PIPELINE("'pMultisampleState': {'pSampleMask': 14}")},
     "--pixel 0,0",
     {"sample 0     masked by pSampleMask", "sample 1     masked by the shader's", "sample 2     written"}},
    {{PIPELINE("'pMultisampleState': {'pSampleMask': 0}")},
     "--pixel 0,0 --all",
     {"shaded       no", "masked by pSampleMask"}},
    {{SHADERS("rated", "plain"), RATE("1, 1", "REPLACE", "KEEP"), COMMANDS(DRAW("37"))},
     "--pixel 0,0",
     {"2x2 (value 37): not a legal value", "the result is undefined"}},
    {{PIPELINE("'pInputAssemblyState': {'topology': 'TRIANGLE_STRIP'}"),
      COMMANDS("{'cmd': 'vkCmdDraw', 'vertexCount': 4, 'instanceCount': 2}")},
     "--pixel 31,31 --json",
     {"\"primitive\": 2,\n      \"provokingVertex\": 0"}},
    {{SIZE("4, 4"), TEXTURED}, "--pixel 9,9", {"set 0, binding 3, at LOD 2.000"}},
    {{ENUM_RATE("NO_INVOCATIONS")}, "--pixel 0,0 --all", {"none: nothing is drawn", "dropped, as the rate is none"}},
    {{SAMPLES("4"), ENUM_RATE("2_INVOCATIONS_PER_PIXEL")},
     "--pixel 0,0",
     {"1x1x2", "last written by fragment 1 and 2."}},
    {{DENSITY_MAP("2, 2", "255, 255, 255, 255, 127, 63, 255, 255")},
     "--pixel 3,21",
     {"0.498, 0.2471 in texel 0,1, for the 16x16 pixels at 0,16", "2x4 at 2,20", "at FragCoord 3, 22"}},
    {{"{'images': {'color': {'arrayLayers': 2}}, 'pass': {'rendering': {'viewMask': 2}}}"},
     "--pixel 0,0 --layer 1",
     {"by fragment 1."}},
    {{SIZE("2, 1"), DEPTH_TEST, COMMANDS(DRAW("0") "," DRAW("1"))},
     "--pixel 0,0 --json",
     {"\"rate\": \"2x1\"", "\"fate\": \"failed-depth\"", "\"visible\": true", "\"visible\": false"}},
};

START_TEST(tells_what_happened) {
    const TestRun run =
        test_run(TEST_VRSREF " explain '%s' %s", write_patched_scene("explain", cases[_i].patches), cases[_i].options);
    for (size_t i = 0; i < VRS_COUNT(cases[_i].parts) && cases[_i].parts[i]; i++)
        test_expect(run, 0, cases[_i].parts[i]);
}
END_TEST

static const char *const refusals[][2] = {
    {"", "Give --pixel X,Y"},
    {"--pixel 3", "two whole numbers"},
    {"--pixel 32,0", "outside the frame of 32x32 pixels"},
    {"--pixel 0,0 --layer 1", "and 1 layer"},
    {"--pixel 0,0 --pass 1 --json", "there is no pass 1"},
    {"--pixel 0,0 --fragment 2", "the pixel has fragments 1 to 1"},
    {"--pixel 0,0 --frame 0", "--whole-frames"},
};

START_TEST(refuses_a_pixel_that_is_not_there) {
    test_expect(test_run(TEST_VRSREF " explain '%s' %s", PATCHED_SCENE("explain", "{}"), refusals[_i][0]), 2,
                refusals[_i][1]);
}
END_TEST

void vrs_add_tests(TCase *tests) {
    tcase_add_loop_test(tests, tells_what_happened, 0, VRS_COUNT(cases));
    tcase_add_loop_test(tests, refuses_a_pixel_that_is_not_there, 0, VRS_COUNT(refusals));
}
