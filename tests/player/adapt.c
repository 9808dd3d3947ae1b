/* What the player changes in a scene's structs, where the validation layer of the tests would not notice. */
#include "base/chain.h"
#include "player/player.h"
#include "support/scene.h"
#include "support/test.h"

/* VUID-VkGraphicsPipelineCreateInfo-pNext-12427. */
START_TEST(only_a_pipeline_without_a_render_pass_keeps_its_rendering_struct) {
    VrsScene *scene = test_open_scene(test_write_scene(NULL, NULL));
    VrsPlayer *player = vrs_player_create(scene, NULL, NULL);
    ck_assert_ptr_nonnull(player);
    const bool has_render_pass = _i;
    VkPipelineRenderingCreateInfo rendering = {VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO};
    VkGraphicsPipelineCreateInfo info = {VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO, &rendering,
                                         .renderPass = has_render_pass ? (VkRenderPass)scene : VK_NULL_HANDLE};
    VrsArena arena = {0};
    ck_assert(vrs_adapt_info(player, &arena, &vrs_type_VkGraphicsPipelineCreateInfo, &info));
    ck_assert_ptr_eq(VRS_FIND(&info, PIPELINE_RENDERING_CREATE_INFO), has_render_pass ? NULL : &rendering);
    vrs_arena_free(&arena);
    vrs_player_destroy(player);
    vrs_scene_close(scene);
}

void vrs_add_tests(TCase *tests) {
    tcase_add_loop_test(tests, only_a_pipeline_without_a_render_pass_keeps_its_rendering_struct, 0, 2);
}
