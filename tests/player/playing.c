/* What the player draws on the reference, and that passes may be replayed in any order. */
#include "base/util.h"
#include "support/scene.h"
#include "support/test.h"

#include <stdio.h>
#include <vrsref/play.h>

enum { SIDE = 32, AREA = SIDE * SIDE };

static VrsScene *scene;
static VrsPlayer *player;

static void start(const char *path, VkExtent2D forced_rate) {
    VrsError error;
    scene = test_open_scene(path);
    player = vrs_player_create(scene, &(VrsPlayerOptions)VRS_PLAYER_OPTIONS(.forced_rate = forced_rate), &error);
    ck_assert_msg(player, "%s", error.message);
}

static void stop(void) {
    vrs_player_destroy(player);
    vrs_scene_close(scene);
}

static const void *read_target(uint32_t target) {
    VrsError error;
    const VrsPicture *picture = vrs_player_read(player, target, &error);
    ck_assert_msg(picture, "%s", error.message);
    return picture->texels;
}

/* Returns the first target. */
static const uint8_t *play(uint32_t pass, VrsPlayOptions options) {
    VrsError error;
    options.size = sizeof options;
    ck_assert_msg(vrs_player_play(player, pass, &options, &error), "%s", error.message);
    return read_target(0);
}

/* Twice the centre of the fragment that holds a pixel. */
static uint8_t centre(uint32_t pixel, uint32_t size) {
    return pixel / size * size * 2 + size;
}

START_TEST(the_frozen_scene_of_format_1_draws_as_it_always_has) {
    static const VkExtent2D rates[2][2] = {{{1, 1}, {2, 2}}, {{4, 4}, {2, 1}}}, forced[] = {{0, 0}, {2, 4}};
    enum { SUM_OF_TERMS = 100 + 3 + 20 + 1 + 7, MEAN_OF_RAMP = (10 + 20 + 30 + 43 + 2) / 4 };
    start(VRS_SOURCE_DIR "/tests/scene/format-1", forced[_i]);
    const uint8_t *bgra = play(1, (VrsPlayOptions){0});
    const uint16_t *centres = read_target(1);
    for (uint32_t i = 0; i < AREA; i++, bgra += 4, centres += 2) {
        const uint32_t x = i % SIDE, y = i / SIDE;
        const VkExtent2D rate = _i ? forced[_i] : rates[y / 16][x / 16];
        ck_assert(centres[0] == centre(x, rate.width) && centres[1] == centre(y, rate.height));
        ck_assert(bgra[0] == SUM_OF_TERMS && bgra[3] == MEAN_OF_RAMP);
        ck_assert(_i || (bgra[2] == centres[0] && bgra[1] == centres[1]));
    }
    stop();
}

#define ADDING_PIPELINE                                                                                                \
    "'pipelines': {'main': {'pStages': [{'module': 'cover.vert'}, {'module': 'one.frag'}], 'pColorBlendState': "       \
    "{'pAttachments': [{'blendEnable': true, 'srcColorBlendFactor': 'ONE', 'dstColorBlendFactor': 'ONE'}]}}}"
#define DRAW "{'cmd': 'vkCmdDraw', 'vertexCount': 3}"
#define ADD_TWO(objects, image, load)                                                                                  \
    "{" objects "'rendering': {'pColorAttachments': [{'imageView': '" image "', 'loadOp': '" load "'}]}, "             \
    "'commands': [{'cmd': 'vkCmdBindPipeline', 'pipeline': 'main'}, " DRAW ", " DRAW "]}"
#define OWN_IMAGE(members) "'images': {'own': {'format': 'R8G8B8A8_UNORM', 'extent': [32, 32]" members "}}, "

static void start_adding(const char *top) {
    test_write_text("one.frag", "#version 450\nlayout(location = 0) out vec4 c;\nvoid main() { c = vec4(1. / 255); }");
    start(test_write_scene(top, NULL), (VkExtent2D){0});
}

START_TEST(any_order_of_passes_gives_the_same_pictures) {
    /* clang-format off */
    start_adding("{" ADDING_PIPELINE ", 'images': {'color': {'data': {'uint8': [10, 0, 0, 0]}}}, 'passes': ["
                 ADD_TWO("", "color", "LOAD") ", "
                 ADD_TWO(OWN_IMAGE(", 'data': {'uint32': 50}"), "own", "LOAD") ", "
                 ADD_TWO("", "color", "LOAD") ", "
                 ADD_TWO("", "color", "CLEAR") ", "
                 ADD_TWO("", "color", "LOAD") "]}");
    /* clang-format on */
    static const uint8_t expected[] = {12, 52, 14, 2, 4};
    uint64_t seed = 1;
    for (int round = 0; round < 200; round++) {
        const uint32_t pass = test_random(&seed) % VRS_COUNT(expected), skipped = test_random(&seed) % 3;
        ck_assert_uint_eq(*play(pass, (VrsPlayOptions){.skipped_draws = skipped}), expected[pass] - skipped);
    }
    stop();
}

START_TEST(undefined_texels_take_the_byte_asked_for) {
    start_adding("{" ADDING_PIPELINE
                 ", 'passes': [" ADD_TWO("", "color", "LOAD") ", " ADD_TWO(OWN_IMAGE(""), "own", "LOAD") "]}");
    static const uint8_t bytes[] = {0, 90, 90, 0, 7};
    for (uint32_t i = 0; i < 2 * VRS_COUNT(bytes); i++) {
        const uint8_t byte = bytes[i % VRS_COUNT(bytes)];
        ck_assert_uint_eq(*play(i / VRS_COUNT(bytes), (VrsPlayOptions){.undefined_byte = byte}), byte + 2);
    }
    stop();
}

START_TEST(samples_and_layers_go_in_and_come_out_in_order) {
    start(
        test_write_scene("{'images': {'color': {'format': 'R8_UINT', 'extent': [2, 1], 'samples': 2, 'arrayLayers': 2,"
                         "                      'data': {'uint8': [1, 2, 3, 4, 5, 6, 7, 8]}}}}",
                         "{'rendering': {'pColorAttachments': [{'imageView': 'color'}], 'layerCount': 2}, 'commands': "
                         "[{'cmd': 'vkCmdClearAttachments', 'pAttachments': [{'aspectMask': 'COLOR'}],"
                         "  'pRects': [{'rect': [[1, 0], [1, 1]], 'baseArrayLayer': 1}]}]}"),
        (VkExtent2D){0});
    ck_assert_mem_eq(play(0, (VrsPlayOptions){0}), ((uint8_t[]){1, 2, 3, 4, 5, 0, 7, 0}), 8);
    stop();
}

START_TEST(a_buffer_keeps_its_device_address_and_is_restored) {
    test_write_text("count.frag", "#version 450\n#extension GL_EXT_buffer_reference : require\n"
                                  "layout(buffer_reference) buffer Counter { uint value; };\n"
                                  "layout(push_constant) uniform Push { Counter counter; };\n"
                                  "layout(location = 0) out uint c;\nvoid main() { c = atomicAdd(counter.value, 1); }");
    start(
        test_write_scene(
            "{'images': {'color': {'format': 'R8_UINT', 'extent': [1, 1]}},"
            " 'buffers': {'b': {'deviceAddress': '0x700000000', 'contents': [{'offset': 16, 'data': {'uint32': 41}}]}},"
            " 'pipelines': {'main': {'pStages': [{'module': 'cover.vert'}, {'module': 'count.frag'}],"
            "                        'layout': {'pPushConstantRanges': [{'size': 8}]}}}}",
            "{'commands': [{'cmd': 'vkCmdBindPipeline', 'pipeline': 'main'},"
            " {'cmd': 'vkCmdPushConstants', 'pValues': {'uint64': '0x700000010'}}, " DRAW ", " DRAW "]}"),
        (VkExtent2D){0});
    for (int round = 0; round < 2; round++)
        ck_assert_uint_eq(*play(0, (VrsPlayOptions){0}), 42);
    stop();
}

START_TEST(each_view_reads_its_layer_of_the_density_map_unless_a_rate_is_forced) {
    static const VkExtent2D forced[] = {{0, 0}, {4, 2}};
    static const uint8_t expected[][2][2] = {{{2, 1}, {1, 4}}, {{4, 2}, {4, 2}}};
    test_write_text("size.frag", "#version 450\n#extension GL_EXT_fragment_invocation_density : require\n"
                                 "layout(location = 0) out uvec2 c;\nvoid main() {\n"
                                 "c = uvec2(gl_FragSizeEXT.x, gl_FragSizeEXT.y * gl_FragInvocationCountEXT); }");
    start(test_write_scene("{'images': {'color': {'format': 'R8G8_UINT', 'arrayLayers': 2, 'flags': 'SUBSAMPLED'},"
                           "            'map': {'format': 'R8G8_UNORM', 'extent': [1, 1], 'arrayLayers': 2,"
                           "                    'data': {'uint8': [127, 255, 128, 63]}}},"
                           " 'pipelines': {'main': {'pStages': [{'module': 'cover.vert'}, {'module': 'size.frag'}]}}}",
                           "{'rendering': {'viewMask': 3, 'pNext': {'VkRenderingFragmentDensityMapAttachmentInfoEXT': "
                           "{'imageView': 'map'}}}}"),
          forced[_i]);
    const uint8_t *sizes = play(0, (VrsPlayOptions){0});
    for (size_t i = 0; i < 2 * AREA; i++)
        ck_assert_mem_eq(sizes + 2 * i, expected[_i][i / AREA], 2);
    stop();
}

START_TEST(a_geometry_shader_gives_each_layer_its_own_rate) {
    test_write_text("layers.geom", "#version 450\n#extension GL_EXT_fragment_shading_rate : require\n"
                                   "layout(triangles, invocations = 2) in;\n"
                                   "layout(triangle_strip, max_vertices = 3) out;\n"
                                   "void main() { for (int i = 0; i < 3; i++) {\n"
                                   "gl_Position = gl_in[i].gl_Position; gl_Layer = gl_InvocationID;\n"
                                   "gl_PrimitiveShadingRateEXT = 4 + gl_InvocationID; EmitVertex(); } }");
    start(test_write_scene("{'images': {'color': {'arrayLayers': 2}}, 'pipelines': {'main': {"
                           "'pStages': [{'module': 'cover.vert'}, {'module': 'layers.geom'}, {'module': 'white.frag'}],"
                           "'pNext': {'VkPipelineFragmentShadingRateStateCreateInfoKHR': "
                           "{'combinerOps': ['REPLACE', 'KEEP']}}}}}",
                           "{'rendering': {'layerCount': 2}}"),
          (VkExtent2D){0});
    static VrsPixelRecord pixels[2 * AREA];
    play(0, (VrsPlayOptions){
                .controls = &(VrsPassControls){.pixels = pixels, .pixel_extent = vrs_scene_pass_extent(scene, 0)}});
    for (size_t i = 0; i < VRS_COUNT(pixels); i++)
        ck_assert(pixels[i].width == 2 && pixels[i].height == 1 + i / AREA);
    stop();
}

START_TEST(a_pass_that_fails_leaves_the_others_playable) {
    /* clang-format off */
    start_adding("{" ADDING_PIPELINE ", 'passes': [{'problem': 'it traces rays'}, "
                 ADD_TWO(OWN_IMAGE(", 'flags': 'SUBSAMPLED'"), "own", "CLEAR") ", "
                 ADD_TWO("", "color", "CLEAR") "]}");
    /* clang-format on */
    VrsError error;
    ck_assert(!vrs_player_play(player, 0, NULL, &error));
    test_expect_error(&error, "it traces rays");
    ck_assert(!vrs_player_play(player, 1, NULL, &error));
    test_expect_error(&error, "fragmentDensityMap");
    ck_assert_ptr_null(vrs_player_read(player, 0, &error));
    ck_assert(!vrs_player_play(player, 3, NULL, &error));
    ck_assert_uint_eq(*play(2, (VrsPlayOptions){0}), 2);
    stop();
}

#define COUNTS(words) "'buffers': {'counts': {'data': {'uint32': [" words "]}}}"
#define INDIRECT(name, members)                                                                                        \
    "'commands': [{'cmd': 'vkCmdBindPipeline', 'pipeline': 'main'}, {'cmd': 'vkCmd" name                               \
    "', 'buffer': 'counts'" members "}]"
#define MESH_PIPELINE ", 'pipelines': {'main': {'pStages': [{'module': 'empty.mesh'}, {'module': 'white.frag'}]}}"
#define COMPUTE_PIPELINE ", 'pipelines': {'other': {'stage': {'module': 'empty.comp'}}}"
#define DISPATCH                                                                                                       \
    "{'rendering': false, 'commands': [{'cmd': 'vkCmdBindPipeline', 'pipeline': 'other'}, {'cmd': 'vkCmdDispatchIndirect', 'buffer': 'counts'}]}"

static const struct {
    const char *top, *pass, *refusal;
} indirect_work[] = {
    {"{" COUNTS("3, 1, 0, 0") "}", "{" INDIRECT("DrawIndirect", ", 'drawCount': 1") "}"},
    {"{" COUNTS("32768, 32768, 0, 0") "}", "{" INDIRECT("DrawIndirect", ", 'drawCount': 1") "}",
     "limit of 1073741824 vertices"},
    {"{" COUNTS("0, 4000000000, 0, 0") "}",
     "{" INDIRECT("DrawIndirectCount",
                  ", 'countBuffer': 'counts', 'countBufferOffset': 4, 'maxDrawCount': 1, 'stride': 16") "}",
     "limit of 1073741824 vertices"},
    {"{" COUNTS("2, 2, 2") MESH_PIPELINE "}", "{" INDIRECT("DrawMeshTasksIndirectEXT", ", 'drawCount': 1") "}"},
    {"{" COUNTS("2147483648, 2147483648, 4") MESH_PIPELINE "}",
     "{" INDIRECT("DrawMeshTasksIndirectEXT", ", 'drawCount': 1") "}", "the limit is 65535 along y and z"},
    {"{" COUNTS("2147483648, 32768, 4") MESH_PIPELINE "}",
     "{" INDIRECT("DrawMeshTasksIndirectEXT", ", 'drawCount': 1") "}", "limit of 1073741824 vertices"},
    {"{" COUNTS("2, 2, 2") COMPUTE_PIPELINE "}", DISPATCH},
    {"{" COUNTS("65535, 65535, 65535") COMPUTE_PIPELINE "}", DISPATCH, "limit of 67108864 workgroups"},
};

START_TEST(counts_in_buffers_have_the_limits_of_direct_ones) {
    test_write_text("empty.comp", "#version 450\nvoid main() {}");
    test_write_text("empty.mesh", "#version 460\n#extension GL_EXT_mesh_shader : require\n"
                                  "layout(triangles, max_vertices = 3, max_primitives = 1) out;\n"
                                  "void main() { SetMeshOutputsEXT(0, 0); }");
    VrsScene *opened = test_open_scene(test_write_scene(indirect_work[_i].top, indirect_work[_i].pass));
    VrsError error = {0};
    VrsPlayer *own = vrs_player_create(opened, NULL, &error);
    ck_assert_msg(own && vrs_player_play(own, 0, NULL, &error) == !indirect_work[_i].refusal, "%s", error.message);
    if (indirect_work[_i].refusal)
        test_expect_error(&error, indirect_work[_i].refusal);
    vrs_player_destroy(own);
    vrs_scene_close(opened);
}

void vrs_add_tests(TCase *tests) {
    tcase_add_loop_test(tests, the_frozen_scene_of_format_1_draws_as_it_always_has, 0, 2);
    tcase_add_test(tests, any_order_of_passes_gives_the_same_pictures);
    tcase_add_test(tests, undefined_texels_take_the_byte_asked_for);
    tcase_add_test(tests, samples_and_layers_go_in_and_come_out_in_order);
    tcase_add_test(tests, a_buffer_keeps_its_device_address_and_is_restored);
    tcase_add_loop_test(tests, each_view_reads_its_layer_of_the_density_map_unless_a_rate_is_forced, 0, 2);
    tcase_add_test(tests, a_geometry_shader_gives_each_layer_its_own_rate);
    tcase_add_loop_test(tests, counts_in_buffers_have_the_limits_of_direct_ones, 0,
                        sizeof indirect_work / sizeof *indirect_work);
    tcase_add_test(tests, a_pass_that_fails_leaves_the_others_playable);
}
