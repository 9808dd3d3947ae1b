/* Defaults, and the refusal of scenes that are misspelt or would reach outside an object. */
#include "base/chain.h"
#include "base/util.h"
#include "scene/model.h"
#include "support/scene.h"
#include "support/test.h"

#define IMAGE(members) "{'images': {'x': {'format': 'R8_UNORM', 'extent': [4, 4], " members "}}}"
#define VIEW(members) "{'imageViews': {'x': {'image': 'color', " members "}}}"
#define PIPELINE(members) "{'pipelines': {'main': {" members "}}}"
#define BUFFER "'buffers': {'b': {'size': 32}}"
#define SET(binding, write)                                                                                            \
    "{" BUFFER ", 'descriptorSets': {'s': {'layout': {'pBindings': [{" binding "}]}, 'writes': [{" write "}]}}}"
#define UNIFORM "'descriptorType': 'UNIFORM_BUFFER'"
#define SUBPASS(members)                                                                                               \
    "{'renderPasses': {'r': {'pAttachments': [{'format': 'R8_UNORM'}], 'pSubpasses': [{" members "}]}}}"
#define COMMAND(members) "{" BUFFER ", 'commands': [{'cmd': 'vkCmdBindPipeline', 'pipeline': 'main'}, {" members "}]}"

static const struct {
    const char *top, *pass, *expected;
} refusals[] = {
    {"{'version': false}", NULL, "needs \"version\": 2"},
    {"{'version': 3, 'novelty': 1}", NULL, "reads format versions 1 to 2, not 3; open it with a later release"},
    {"{'version': 0}", NULL, "reads format versions 1 to 2, not 0"},
    {"{'device': {'deviceUUID': '0123'}}", NULL, "device.deviceUUID: must be 32 hexadecimal digits"},
    {"{'passes': []}", NULL, "at least one pass"},
    {"{'imges': {}}", NULL, "imges: unknown member; did you mean \"images\"?"},
    {"{'profile': 'nvida'}", NULL, "did you mean \"nvidia\"?"},
    {"{'features': {'robustBufferAcess': true}}", NULL, "did you mean \"robustBufferAccess\"?"},
    {IMAGE("'mipLevel': 2"), NULL,
     "images.x.mipLevel: unknown member of VkImageCreateInfo; did you mean \"mipLevels\"?"},
    {IMAGE("'usage': ['SAMPELD']"), NULL,
     "usage[0]: \"SAMPELD\" is not a VkImageUsageFlagBits; did you mean \"SAMPLED\"?"},
    {IMAGE("'samples': 3"), NULL, "must be the name or the number of a VkSampleCountFlagBits"},
    {IMAGE("'arrayLayers': -1"), NULL, "whole number from 0 to 4294967295"},
    {IMAGE("'arrayLayers': 1.5"), NULL, "whole number"},
    {IMAGE("'arrayLayers': 4096"), NULL, "from 1 to 2048"},
    {IMAGE("'mipLevels': 4"), NULL, "from 1 to 3 at this size"},
    {IMAGE("'data': {'uint8': [1, 2, 3]}"), NULL, "has 3 bytes, but the texels take 16"},
    {IMAGE("'data': {'uint8': 256}"), NULL, "from 0 to 255"},
    {IMAGE("'data': {'float': 1}"), NULL, "did you mean \"float32\"?"},
    {IMAGE("'data': {'rate': '3x3'}"), NULL, "must be a rate"},
    {IMAGE("'file': 'absent.png'"), NULL, "absent.png: cannot open"},
    {IMAGE("'contents': [{'baseArrayLayer': 1, 'data': {'uint8': 0}}]"), NULL, "lies outside"},
    {IMAGE("'contents': [{'data': {'uint8': 0}}, {'data': {'uint8': 0}}]"), NULL, "overlap"},
    {"{'images': {'color': {'extent': [16385, 1]}}}", NULL, "must be from 1x1x1 to 16384x16384x2048"},
    {"{'images': {'color': {'extent': [16384, 16384], 'arrayLayers': 5}}}", NULL, "the limit is 4294967296"},
    {"{'images': {'color': {'usage': 'SAMPLED'}}}", NULL, "usage lacks COLOR_ATTACHMENT"},
    {"{'buffers': {'b': {'size': 4, 'contents': [{'offset': '0xffffffffffffffff', 'data': {'uint16': 1}}]}}}", NULL,
     "do not fit in 4"},
    {"{'buffers': {'b': {}}}", NULL, "needs data, or a size"},
    {"{" BUFFER ", 'bufferViews': {'v': {'buffer': 'b', 'format': 'R8_UINT', 'offset': 16, 'range': 17}}}", NULL,
     "past the buffer's 32 bytes"},
    {VIEW("'subresourceRange': {'baseMipLevel': 1}"), NULL, "outside the image's 1 levels"},
    {VIEW("'subresourceRange': {'baseArrayLayer': 4294967295, 'layerCount': 2}"), NULL, "outside the image's 1 layers"},
    {VIEW("'format': 'R32G32B32A32_UINT'"), NULL, "same block size"},
    {VIEW("'viewType': 'CUBE'"), NULL, "does not suit the image"},
    {"{'imageViews': {'x': {}}}", NULL, "VkImageViewCreateInfo needs \"image\""},
    {SET(UNIFORM, UNIFORM ", 'dstBinding': 1, 'pBufferInfo': [{'buffer': 'b'}]"), NULL, "has no binding 1"},
    {SET(UNIFORM, UNIFORM ", 'dstArrayElement': 1, 'pBufferInfo': [{'buffer': 'b'}]"), NULL, "past the 1 descriptors"},
    {SET(UNIFORM, UNIFORM ", 'pBufferInfo': [{'buffer': 'b', 'offset': 33}]"), NULL, "past the buffer"},
    {SET(UNIFORM, UNIFORM ", 'pImageInfo': [{}]"), NULL, "takes pBufferInfo"},
    {SET(UNIFORM, "'pBufferInfo': [{'buffer': 'b'}]"), NULL, "binding 0 of the layout is UNIFORM_BUFFER"},
    {SET("", "'pImageInfo': [{}]"), NULL, "needs a \"sampler\""},
    {SET("'descriptorCount': 4294967295", ""), NULL, "more than 4194304 descriptors"},
    {SUBPASS("'pColorAttachments': [{'attachment': 1}]"), NULL, "only 1 attachments"},
    {SUBPASS("'pDepthStencilAttachment': {}"), NULL, "R8_UNORM cannot serve"},
    {SUBPASS("'pColorAttachments': [{}], 'pResolveAttachments': [{}, {}]"), NULL, "another member makes it 1"},
    {SUBPASS("'colorAttachmentCount': 1"), NULL, "needs \"pColorAttachments\""},
    {PIPELINE("'pNext': {'VkPipelineFragmentShadingRateStateCreateInfo': {}}"), NULL,
     "did you mean \"VkPipelineFragmentShadingRateStateCreateInfoKHR\"?"},
    {PIPELINE("'pStages': [{'module': 'white.frag'}]"), NULL, "there is no vertex shader"},
    {PIPELINE("'pStages': [{'module': 'cover.vert', 'pSpecializationInfo': {'pMapEntries': [[0, 2, 4]],"
              " 'pData': {'uint32': 0}}}]"),
     NULL, "of the 4 bytes of pData"},
    {PIPELINE("'pViewportState': {'viewportCount': 17}"), NULL, "at most 16"},
    {PIPELINE("'pVertexInputState': {'pVertexAttributeDescriptions': [[32, 0, 'R8_UINT']]}"), NULL, "below 32"},
    {PIPELINE("'pMultisampleState': {'rasterizationSamples': 4}"), NULL, "the attachments have 1"},
    {PIPELINE("'pNext': {'VkPipelineRenderingCreateInfo': {'pColorAttachmentFormats': ['R8_UINT']}}"), NULL,
     "made for other attachments"},
    {NULL, "{'rendering': {'pColorAttachments': [{'imageView': 'colour'}]}}", "did you mean \"color\"?"},
    {NULL, "{'rendering': {'renderArea': [[1, 0], [32, 32]]}}", "the pass draws 33x32"},
    {NULL, "{'rendering': {'renderArea': [[-1, 0], [8, 8]]}}", "needs an area to draw in"},
    {NULL, "{'rendering': {'viewMask': 2}}", "with 1 layers, but the pass draws 32x32 with 2"},
    {NULL, "{'rendering': false}", "a graphics pipeline needs a pass with"},
    {NULL, "{'commands': [{'cmd': 'vkCmdDraw'}]}", "needs a pipeline bound"},
    {NULL, "{'results': [{'imageView': 'color', 'file': 'white.frag'}]}", "the view takes 4096"},
    {NULL, COMMAND("'cmd': 'vkCmdDrawIndexd'"), "did you mean \"vkCmdDrawIndexed\"?"},
    {NULL, COMMAND("'cmd': 'vkCmdDrawIndexed'"), "needs an index buffer"},
    {NULL, COMMAND("'cmd': 'vkCmdDrawIndirect', 'buffer': 'b', 'drawCount': 3, 'stride': 16"), "past the buffer"},
    {NULL, COMMAND("'cmd': 'vkCmdBindVertexBuffers', 'firstBinding': 32, 'pBuffers': ['b']"), "only the first 32"},
    {NULL, COMMAND("'cmd': 'vkCmdSetScissor', 'firstScissor': 4294967295, 'pScissors': [{}, {}]"), "only the first 16"},
    {NULL, COMMAND("'cmd': 'vkCmdPushConstants', 'pValues': {'uint32': 1}"), "layout's 0 bytes"},
    {NULL, COMMAND("'cmd': 'vkCmdBindDescriptorSets', 'pDescriptorSets': [{'layout': {}}]"), "has only 0 sets"},
    {NULL, COMMAND("'cmd': 'vkCmdClearAttachments', 'pRects': [{'rect': [[8, 8], [32, 1]]}]"),
     "outside the render area"},
    {NULL, COMMAND("'cmd': 'vkCmdDraw', 'vertexCount': 65536, 'instanceCount': 65536"), "limit of 1073741824 vertices"},
    {NULL, COMMAND("'cmd': 'vkCmdNextSubpass'"), "no further subpass"},
    {NULL, COMMAND("'cmd': 'vkCmdDispatch'"), "needs a compute pipeline"},
};

START_TEST(mistakes_are_named) {
    for (size_t i = 0; i < VRS_COUNT(refusals); i++) {
        VrsError error;
        ck_assert_msg(!vrs_scene_open(test_write_scene(refusals[i].top, refusals[i].pass), &error),
                      "accepted what should give: %s", refusals[i].expected);
        test_expect_error(&error, refusals[i].expected);
    }
}

START_TEST(errors_give_the_line) {
    VrsError error;
    test_write_text("a.json", "{\"version\": 1, \"description\": \"\\\"passes\\\": [{\",\n \"passes\": [\n  {},\n"
                              "  {\"name\": \"é\",\n   \"frame\": \"x\"}]}");
    ck_assert_ptr_null(vrs_scene_open(test_path("a.json"), &error));
    test_expect_error(&error, "/a.json:5: passes[1].frame: must be");
    test_write_text("a.json", "{\"version\": 1,\n \"passes\": [,]}");
    ck_assert_ptr_null(vrs_scene_open(test_path("a.json"), &error));
    test_expect_error(&error, "/a.json:2:");
}

/* Lists of commands are not parsed with the rest, and must still be held to JSON's rules. */
START_TEST(commands_are_read_as_json) {
#define PASS(text) "{\"version\": 1, \"passes\": [{\n" text "}]}"
#define WIDTH "{\"cmd\": \"vkCmdSetLineWidth\", \"lineWidth\": 1"
    static const char *const malformed[] = {
        PASS("\"commands\": [" WIDTH "},]"),
        PASS("\"commands\": [" WIDTH "} " WIDTH "}]"),
        PASS("\"commands\": [" WIDTH "}}"),
        PASS("\"commands\": [" WIDTH "]]"),
        PASS("\"commands\": [" WIDTH ", \"lineWidth\": 1}]"),
        PASS("\"commands\": [\"\\"),
        PASS("\"commands\": [], \"commands\": []"),
        PASS("\"commands\" []"),
        PASS("\"commands\": [],"),
        PASS("\"commands\": []") "}",
    };
    VrsError error;
    for (size_t i = 0; i < VRS_COUNT(malformed); i++) {
        test_write_text("a.json", malformed[i]);
        ck_assert_msg(!vrs_scene_open(test_path("a.json"), &error), "accepted %s", malformed[i]);
        test_expect_error(&error, "/a.json:2:");
        test_expect_error(&error, "invalid JSON");
    }
    test_write_text("a.json", PASS("\"rendering\": {\"renderArea\": [[0, 0], [8, 8]]}, "
                                   "\"comm\\u0061nds\" : [ " WIDTH ", \"label\": \"\\\"],[{\\\\\"} , " WIDTH "} ]"));
    VrsScene *scene = test_open_scene(test_path("a.json"));
    ck_assert_uint_eq(scene->passes->command_count, 2);
    ck_assert_str_eq(scene->passes->commands->label, "\"],[{\\");
    vrs_scene_close(scene);
}

START_TEST(a_pipeline_is_fitted_to_its_first_pass) {
    VrsScene *scene = test_open_scene(test_write_scene(
        "{'images': {'color': {'samples': 4, 'arrayLayers': 2}, 'rates': {'format': 'R8_UINT', 'extent': [2, 2]}}}",
        "{'rendering': {'viewMask': 3, 'pNext': {'VkRenderingFragmentShadingRateAttachmentInfoKHR': "
        "{'imageView': 'rates'}}}}"));
    const VrsScenePass *pass = scene->passes;
    const VkGraphicsPipelineCreateInfo *info =
        VRS_OBJECT(((const VrsCmdBindPipeline *)pass->commands->arguments)->pipeline)->graphics;
    const VkPipelineRenderingCreateInfo *rendering = VRS_FIND(info, PIPELINE_RENDERING_CREATE_INFO);
    ck_assert_uint_eq(info->flags, VK_PIPELINE_CREATE_RENDERING_FRAGMENT_SHADING_RATE_ATTACHMENT_BIT_KHR);
    ck_assert_uint_eq(info->pMultisampleState->rasterizationSamples, 4);
    ck_assert_uint_eq(info->pStages[1].stage, VK_SHADER_STAGE_FRAGMENT_BIT);
    ck_assert_uint_eq(rendering->viewMask, 3);
    ck_assert_uint_eq(rendering->pColorAttachmentFormats[0], VK_FORMAT_R8G8B8A8_UNORM);
    ck_assert_uint_eq(pass->targets->view->view->viewType, VK_IMAGE_VIEW_TYPE_2D_ARRAY);
    ck_assert_uint_eq(vrs_view_image(pass->rate_view)->info.usage,
                      VK_IMAGE_USAGE_FRAGMENT_SHADING_RATE_ATTACHMENT_BIT_KHR);
    ck_assert_uint_eq(vrs_scene_pass_extent(scene, 0).depth, 2);
    vrs_scene_close(scene);
}

START_TEST(targets_are_found_by_name) {
    VrsScene *scene = test_open_scene(test_write_scene(
        "{'images': {'many': {'format': 'R8G8B8A8_UNORM', 'extent': [32, 32], 'samples': 4},"
        "            'depth': {'format': 'D32_SFLOAT_S8_UINT', 'extent': [32, 32], 'samples': 4}}}",
        "{'rendering': {'pColorAttachments': [{'imageView': 'many', 'resolveMode': 'AVERAGE', 'resolveImageView': 'color'}],"
        "               'pDepthAttachment': {'imageView': 'depth'}, 'pStencilAttachment': {'imageView': 'depth'}}}"));
    const char *const names[] = {"many", NULL, "depth", "depth:stencil"};
    VrsError error;
    for (uint32_t i = 0, pass = VRS_ANY_PASS, target; i < VRS_COUNT(names); i++) {
        ck_assert(vrs_scene_find_target(scene, names[i], &pass, &target, &error));
        ck_assert_uint_eq(target, i);
    }
    ck_assert(!vrs_scene_find_target(scene, "dpeth", &(uint32_t){VRS_ANY_PASS}, &(uint32_t){0}, &error));
    test_expect_error(&error, "did you mean \"depth\"?");
    vrs_scene_close(scene);
}

void vrs_add_tests(TCase *tests) {
    tcase_add_test(tests, mistakes_are_named);
    tcase_add_test(tests, errors_give_the_line);
    tcase_add_test(tests, commands_are_read_as_json);
    tcase_add_test(tests, a_pipeline_is_fitted_to_its_first_pass);
    tcase_add_test(tests, targets_are_found_by_name);
}
