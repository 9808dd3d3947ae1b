/* Each scene breaks one valid-usage rule, and is refused with its VUID. The numbers are the specification's. */
#include "base/util.h"
#include "support/scene.h"
#include "support/test.h"

#include <stdio.h>
#include <vrsref/play.h>

#define PROFILE(name) "'profile': '" name "', "
#define WITHOUT(feature) "'features': {'" feature "': false}, "
#define MAP(members) "'images': {'map': {'extent': [4, 4], " members "}}"
#define RATES MAP("'format': 'R8_UINT'")
#define DENSITIES MAP("'format': 'R8G8_UNORM'")
#define STATE(name, members)                                                                                           \
    "'pipelines': {'main': {'pNext': {'VkPipelineFragmentShadingRate" name "': {" members "}}}}"
#define SIZE_STATE(members) STATE("StateCreateInfoKHR", members)
#define ENUM_STATE(rate) STATE("EnumStateCreateInfoNV", "'shadingRateType': 'ENUMS', 'shadingRate': '" rate "'")
#define COMMAND(name, members) "{'commands': [{'cmd': 'vkCmdSetFragmentShadingRate" name "', " members "}]}"
#define DYNAMIC_RATE "'pipelines': {'main': {'pDynamicState': {'pDynamicStates': ['FRAGMENT_SHADING_RATE']}}}"
#define BIND "{'cmd': 'vkCmdBindPipeline', 'pipeline': 'main'}, "
#define SET_RATE "{'cmd': 'vkCmdSetFragmentShadingRateKHR', 'pFragmentSize': [2, 2]}, "
#define DRAW_AFTER(commands) "{'commands': [" commands "{'cmd': 'vkCmdDraw', 'vertexCount': 3}]}"
#define KEEP "'combinerOps': ['KEEP', 'KEEP']"

#define RENDERING(members)                                                                                             \
    "{'rendering': {'pNext': {'VkRenderingFragmentShadingRateAttachmentInfoKHR': {'imageView': 'map', " members "}}}}"
#define TEXEL(size) "'shadingRateAttachmentTexelSize': " size
#define BEGIN(map_format, members)                                                                                     \
    "{'rendering': false, 'commands': [], 'renderPasses': {'r': {'pAttachments': [{'format': 'R8G8B8A8_UNORM'}, "      \
    "{'format': '" map_format "'}], " members "}}, 'renderPassBegin': {'renderPass': 'r', "                            \
    "'framebuffer': {'renderPass': 'r', 'pAttachments': ['color', 'map']}}}"
#define SUBPASS(layout, size)                                                                                          \
    BEGIN("R8_UINT", "'pSubpasses': [{'pColorAttachments': [{}], 'pNext': {'VkFragmentShadingRateAttachmentInfoKHR': " \
                     "{'pFragmentShadingRateAttachment': [1, '" layout "'], " TEXEL(size) "}}}]")
#define DENSITY_MAP(view)                                                                                              \
    "'rendering': {'pNext': {'VkRenderingFragmentDensityMapAttachmentInfoEXT': {'imageView': " view "}}}"
#define DENSITY "{" DENSITY_MAP("'map'") "}"
#define OFFSET_IMAGES                                                                                                  \
    "'images': {'color': {'flags': 'FRAGMENT_DENSITY_MAP_OFFSET'}, "                                                   \
    "'map': {'flags': 'FRAGMENT_DENSITY_MAP_OFFSET', 'extent': [4, 4], 'format': 'R8G8_UNORM'}}"
#define OFFSETS(list) "{'fragmentDensityOffsets': " list ", " DENSITY_MAP("'map'") "}"
#define LAYERS(color, map)                                                                                             \
    "'images': {'color': {'arrayLayers': " #color                                                                      \
    "}, 'map': {'format': 'R8G8_UNORM', 'extent': [4, 4], 'arrayLayers': " #map "}}"
#define LAYERED "'features': {'fragmentDensityMapLayered': true}, "
#define PER_LAYER(count)                                                                                               \
    "{'rendering': {'flags': 'PER_LAYER_FRAGMENT_DENSITY', 'layerCount': " #count                                      \
    ", 'pNext': {'VkRenderingFragmentDensityMapAttachmentInfoEXT': {'imageView': 'map'}}}}"
#define DENSITY_PASS(flags, layers) DENSITY_SUBPASS(flags, layers, "'pColorAttachments': [{}]")
#define DENSITY_SUBPASS(flags, layers, subpass)                                                                                      \
    "{'rendering': false, 'commands': [], 'renderPasses': {'r': {'flags': " flags                                                    \
    ", 'pAttachments': [{'format': 'R8G8B8A8_UNORM'}, "                                                                              \
    "{'format': 'R8G8_UNORM', 'storeOp': 'DONT_CARE'}], 'pSubpasses': [{" subpass "}], "                                             \
    "'pNext': {'VkRenderPassFragmentDensityMapCreateInfoEXT': {'fragmentDensityMapAttachment': [1]}}}}, "                            \
    "'renderPassBegin': {'renderPass': 'r', 'framebuffer': {'renderPass': 'r', 'pAttachments': ['color', 'map'], 'layers': " #layers \
    "}}}"
#define WITH_DENSITY "'features': {'fragmentDensityMap': true}, "
#define SUBSAMPLED_TARGET(members) WITH_DENSITY "'images': {'color': {" members "}}"
#define TARGET_VIEW(members) "{'rendering': {'pColorAttachments': [{'imageView': {'image': 'color', " members "}}]}}"
#define SAMPLER(members)                                                                                                    \
    WITH_DENSITY                                                                                                            \
    "'pipelines': {'main': {'layout': {'pSetLayouts': [{'pBindings': [{'descriptorType': 'SAMPLER', 'descriptorCount': 1, " \
    "'pImmutableSamplers': [{'flags': 'SUBSAMPLED', " members "}]}]}]}}}"
#define CLAMPED "'addressModeU': 'CLAMP_TO_EDGE', 'addressModeV': 'CLAMP_TO_EDGE', 'maxLod': 0, "
#define SUBSAMPLED_MAP MAP("'format': 'R8G8_UNORM', 'flags': 'SUBSAMPLED'")

static const struct {
    const char *top, *pass;
    const char *expected; /* NULL for a valid scene */
} cases[] = {
    {RATES, SUBPASS("GENERAL", "[8, 32]"), NULL},
    {RATES, SUBPASS("SHADER_READ_ONLY_OPTIMAL", "[8, 8]"), "-04524)"},
    {RATES, SUBPASS("GENERAL", "[12, 8]"), "-04525)"},
    {RATES, SUBPASS("GENERAL", "[64, 32]"), "-04526)"},
    {PROFILE("nvidia") RATES, SUBPASS("GENERAL", "[8, 16]"), "-04527)"},
    {RATES, SUBPASS("GENERAL", "[8, 0]"), "-04528)"},
    {PROFILE("amd-rdna3") RATES, SUBPASS("GENERAL", "[8, 16]"), "-04529)"},
    {RATES, SUBPASS("GENERAL", "[8, 4]"), "-04530)"},
    {"'profile': 'square.json', " RATES, SUBPASS("GENERAL", "[16, 8]"), "-04531)"},
    {"'profile': 'square.json', " RATES, SUBPASS("GENERAL", "[8, 16]"), "-04532)"},
    {"'images': {'map': {'format': 'R8_UINT', 'extent': [3, 4]}}", SUBPASS("GENERAL", "[8, 8]"), "-04539)"},
    {MAP("'format': 'R8_UINT', 'usage': 'SAMPLED'"), SUBPASS("GENERAL", "[8, 8]"), "-04548)"},
    {RATES, RENDERING(TEXEL("[8, 8]")), NULL},
    {RATES, RENDERING(TEXEL("[12, 16]")), "-06149)"},
    {RATES, RENDERING(TEXEL("[64, 32]")), "-06150)"},
    {RATES, RENDERING(TEXEL("[4, 8]")), "-06151)"},
    {RATES, RENDERING(TEXEL("[16, 12]")), "-06152)"},
    {RATES, RENDERING(TEXEL("[32, 64]")), "-06153)"},
    {RATES, RENDERING(TEXEL("[8, 4]")), "-06154)"},
    {RATES, RENDERING(TEXEL("[8, 24]")),
     "passes[0].rendering.pNext.VkRenderingFragmentShadingRateAttachmentInfoKHR.shadingRateAttachmentTexelSize: the "
     "height must be a power of two"},
    {"'images': {'map': {'format': 'R8_UINT', 'extent': [4, 3]}}", RENDERING(TEXEL("[8, 8]")), "-06121)"},
    {DENSITIES, RENDERING(TEXEL("[8, 8]")), "-04550)"},
    {PROFILE("amd-rdna3") MAP("'format': 'R8_UINT', 'arrayLayers': 2"), RENDERING(TEXEL("[8, 8]")), "-04551)"},
    {PROFILE("intel-tigerlake") RATES, RENDERING(TEXEL("[8, 8]")), "attachmentFragmentShadingRate"},
    {RATES ", 'pipelines': {'main': {'pNext': {'VkPipelineRenderingCreateInfo': "
           "{'pColorAttachmentFormats': ['R8G8B8A8_UNORM']}}}}",
     RENDERING(TEXEL("[8, 8]")), "-06183)"},
    {SIZE_STATE("'fragmentSize': [0, 1]"), NULL, "-04494)"},
    {SIZE_STATE("'fragmentSize': [1, 3]"), NULL, "-04497)"},
    {SIZE_STATE("'fragmentSize': [8, 1]"), NULL, "-04498)"},
    {WITHOUT("pipelineFragmentShadingRate") SIZE_STATE("'fragmentSize': [1, 2]"), NULL, "-04500)"},
    {WITHOUT("primitiveFragmentShadingRate") SIZE_STATE("'combinerOps': ['MAX', 'KEEP']"), NULL, "-04501)"},
    {WITHOUT("attachmentFragmentShadingRate") SIZE_STATE("'combinerOps': ['MAX', 'MIN']"), NULL, "-04502)"},
    {"'profile': 'square.json', " SIZE_STATE("'combinerOps': ['REPLACE', 'MUL']"), NULL, "-04506)"},
    {PROFILE("intel-arc") ENUM_STATE("1_INVOCATION_PER_2X2_PIXELS"), NULL, "-04569)"},
    {ENUM_STATE("4_INVOCATIONS_PER_PIXEL"), NULL, "-04574)"},
    {ENUM_STATE("NO_INVOCATIONS"), NULL, "-04575)"},
    {"'features': {'noInvocationFragmentShadingRates': true}, " ENUM_STATE("NO_INVOCATIONS"), NULL, NULL},
    {"", COMMAND("KHR", KEEP ", 'pFragmentSize': [2, 8]"), "-04518)"},
    {"'features': {'fragmentDensityMap': true}", COMMAND("KHR", KEEP ", 'pFragmentSize': [1, 1]"), "-04509)"},
    {"", COMMAND("EnumNV", KEEP ", 'shadingRate': '2_INVOCATIONS_PER_PIXEL'"), "-04577)"},
    {DYNAMIC_RATE, DRAW_AFTER(BIND), "-09238)"},
    {DYNAMIC_RATE, DRAW_AFTER(SET_RATE BIND), NULL},
    {"", DRAW_AFTER(BIND SET_RATE), "-08608)"},
    {"", DRAW_AFTER(SET_RATE BIND), NULL},
    {DENSITIES, DENSITY, NULL},
    {DENSITIES ", " SIZE_STATE(KEEP), DENSITY, NULL},
    {DENSITIES ", " SIZE_STATE("'fragmentSize': [2, 2]"), DENSITY, "-04500)"},
    {PROFILE("nvidia") DENSITIES, DENSITY, "needs the feature fragmentDensityMap,"},
    {RATES, DENSITY, "such as R8G8_UNORM (VUID-VkImageViewCreateInfo-usage-12488)"},
    {WITHOUT("fragmentDensityMapNonSubsampledImages") DENSITIES, DENSITY, "-06107)"},
    {MAP("'format': 'R8G8_UNORM', 'arrayLayers': 2"), DENSITY, "-06109)"},
    {"'images': {'color': {'extent': [1025, 1]}, 'map': {'format': 'R8G8_UNORM', 'extent': [1, 1]}}", DENSITY,
     "-06112)"},
    {PROFILE("adreno-7xx") DENSITIES, "{" DENSITY_MAP("{'image': 'map', 'flags': 'FRAGMENT_DENSITY_MAP_DYNAMIC'}") "}",
     "-02572)"},
    {DENSITIES,
     BEGIN("R8G8_UNORM", "'pSubpasses': [{'pColorAttachments': [{}]}], 'pNext': "
                         "{'VkRenderPassFragmentDensityMapCreateInfoEXT': {'fragmentDensityMapAttachment': [1]}}"),
     "-02551)"},
    {LAYERED LAYERS(2, 2), PER_LAYER(2), NULL},
    {LAYERS(2, 2), PER_LAYER(2), "-10827)"},
    {PROFILE("quest-3") LAYERED LAYERS(2, 2), PER_LAYER(2), "-10827)"},
    {PROFILE("adreno-7xx") LAYERED LAYERS(17, 17), PER_LAYER(17), "-10826)"},
    {LAYERED LAYERS(3, 2), PER_LAYER(3), "one for each view or layer"},
    {LAYERS(2, 2), DENSITY_PASS("'PER_LAYER_FRAGMENT_DENSITY'", 2), "-10829)"},
    {PROFILE("adreno-7xx") LAYERED LAYERS(17, 17), DENSITY_PASS("'PER_LAYER_FRAGMENT_DENSITY'", 17), "-10830)"},
    {DENSITIES, DENSITY_PASS("0", 1), NULL},
    {SUBSAMPLED_MAP, DENSITY_PASS("0", 1), "-02552)"},
    {SUBSAMPLED_MAP, DENSITY, "-06159)"},
    {WITHOUT("fragmentDensityMapNonSubsampledImages") DENSITIES, DENSITY_PASS("0", 1), "-02553)"},
    {WITHOUT("fragmentDensityMapNonSubsampledImages") DENSITIES,
     DENSITY_SUBPASS("0", 1, "'pInputAttachments': [[0, 'GENERAL', 'COLOR']]"), "-02553)"},
    {WITHOUT("fragmentDensityMapDeferred") DENSITIES,
     "{" DENSITY_MAP("{'image': 'map', 'flags': 'FRAGMENT_DENSITY_MAP_DEFERRED'}") "}", "-03567)"},
    {DENSITIES,
     "{" DENSITY_MAP(
         "{'image': 'map', 'flags': ['FRAGMENT_DENSITY_MAP_DEFERRED', 'FRAGMENT_DENSITY_MAP_DYNAMIC']}") "}",
     "-03568)"},
    {SUBSAMPLED_TARGET("'flags': ['SUBSAMPLED', '2D_ARRAY_COMPATIBLE'], 'imageType': '3D'"),
     TARGET_VIEW("'viewType': '2D'"), "-02566)"},
    {SUBSAMPLED_TARGET("'flags': ['SUBSAMPLED', 'CUBE_COMPATIBLE'], 'arrayLayers': 6"),
     TARGET_VIEW("'viewType': '2D_ARRAY'"), "-02567)"},
    {SUBSAMPLED_TARGET("'flags': 'SUBSAMPLED', 'mipLevels': 2"), TARGET_VIEW("'subresourceRange': {'levelCount': 1}"),
     "-02568)"},
    {SAMPLER(CLAMPED "'minFilter': 'LINEAR', 'magFilter': 'NEAREST'"), NULL, "-02574)"},
    {SAMPLER(CLAMPED "'mipmapMode': 'LINEAR'"), NULL, "-02575)"},
    {SAMPLER("'maxLod': 1"), NULL, "-02576)"},
    {SAMPLER("'maxLod': 0, 'addressModeU': 'REPEAT'"), NULL, "-02577)"},
    {SAMPLER(CLAMPED "'anisotropyEnable': true"), NULL, "-02578)"},
    {SAMPLER(CLAMPED "'compareEnable': true"), NULL, "-02579)"},
    {SAMPLER(CLAMPED "'unnormalizedCoordinates': true"), NULL, "-02580)"},
    {DENSITIES,
     "{'rendering': {'pNext': {'VkRenderingFragmentDensityMapAttachmentInfoEXT': {'imageView': {'image': 'map', 'components': {'r': 'G'}}}}}}",
     NULL}, /* tolerated */
    {OFFSET_IMAGES, OFFSETS("[[8, -16]]"), NULL},
    {OFFSET_IMAGES, OFFSETS("[[8, 4]]"), "-06513)"},
    {OFFSET_IMAGES, OFFSETS("[[0, 0], [0, 0]]"), "-06511)"},
    {DENSITIES, OFFSETS("[[0, 0]]"), "-06504)"},
};

/* No built-in profile has texels of several sizes that must be square, or rates from all sources without MUL. */
static void write_square_profile(void) {
    test_write_text("square.json", "{\"profileVersion\": 1, \"base\": \"reference\", \"properties\": {"
                                   "\"maxFragmentShadingRateAttachmentTexelSizeAspectRatio\": 1,"
                                   "\"fragmentShadingRateNonTrivialCombinerOps\": false}}");
}

START_TEST(rules_are_enforced) {
    write_square_profile();
    for (size_t i = 0; i < VRS_COUNT(cases); i++) {
        char top[1024];
        snprintf(top, sizeof top, "{%s}", cases[i].top);
        VrsError error = {0};
        VrsScene *scene = test_open_scene(test_write_scene(top, cases[i].pass));
        VrsPlayer *player = vrs_player_create(scene, NULL, &error);
        ck_assert_msg(player, "%s", error.message);
        const bool is_played = vrs_player_play(player, 0, NULL, &error);
        ck_assert_msg(is_played == !cases[i].expected, "case %zu: %s", i, is_played ? "was accepted" : error.message);
        if (!is_played) {
            test_expect_error(&error, cases[i].expected);
            test_expect_error(&error, "scene.json:");
        }
        vrs_player_destroy(player);
        vrs_scene_close(scene);
    }
}

void vrs_add_tests(TCase *tests) {
    tcase_add_test(tests, rules_are_enforced);
}
