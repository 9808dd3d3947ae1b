/* Whole frames. What a changed frame must show is what the program itself presents when it is changed likewise. */
#include "game.h"

#include "base/png.h"
#include "player/frame.h"
#include "support/command.h"
#include "support/scene.h"

#include <stdio.h>
#include <stdlib.h>

#define RATES                                                                                                          \
    {                                                                                                                  \
        {5}, {0}, {10}, {                                                                                              \
            4                                                                                                          \
        }                                                                                                              \
    }
#define DENSITIES                                                                                                      \
    {                                                                                                                  \
        {255, 255}, {127, 127}, {63, 63}, {                                                                            \
            127, 255                                                                                                   \
        }                                                                                                              \
    }
#define IN_SESSION "cd '%s' && "
#define RENDER TEST_VRSREF " render . "

static void expect_picture(VrsFramePlayer *player, const VrsScene *scene, uint32_t frame, const VrsRateImage *image,
                           const uint32_t *expected) {
    VrsError error;
    VrsFrameSteps steps;
    const bool is_played = vrs_find_frame(scene, frame, &steps, &error) &&
                           vrs_play_steps(player, &(VrsFrameOptions){steps.first_linked, steps.last, image}, &error);
    const VrsPicture *picture = is_played ? vrs_frame_player_read(player, steps.target, &error) : NULL;
    ck_assert_msg(picture, "%s", error.message);
    expect_words(picture->texels, expected, TARGET_PIXELS);
}

static VrsFramePlayer *make_player(const VrsScene *scene, VkExtent2D forced) {
    VrsError error;
    VrsFramePlayer *player =
        vrs_frame_player_create(scene, &(VrsPlayerOptions)VRS_PLAYER_OPTIONS(.forced_rate = forced), &error);
    ck_assert_msg(player, "%s", error.message);
    return player;
}

/* The step's buffer or image that the other has too. */
static const VrsObject *common(const VrsScene *scene, uint32_t step, uint32_t other, VkObjectType type) {
    for (const VrsObject *object = vrs_step(scene, step)->objects; object; object = object->next)
        if (object->type == type && vrs_object_in_step(scene, other, object))
            return object;
    ck_abort_msg("steps %u and %u have nothing in common", step, other);
}

static uint32_t image_writer(const VrsScene *scene, uint32_t step, uint32_t other) {
    return vrs_image_writer(common(scene, step, other, VK_OBJECT_TYPE_IMAGE), VK_IMAGE_ASPECT_COLOR_BIT, 0, 0);
}

START_TEST(each_input_names_its_last_writer) {
    const VrsScene *scene = run_game(&(Game){"1-2", .map = RATES, .is_offscreen = true});
    static const VrsStepKind kinds[GAME_STEPS] = {[SET_TINT] = VRS_STEP_TRANSFER,
                                                  [COPY_PANEL] = VRS_STEP_TRANSFER,
                                                  [ACCUMULATE] = VRS_STEP_DISPATCH,
                                                  [COPY_FINAL] = VRS_STEP_TRANSFER,
                                                  [PRESENT] = VRS_STEP_PRESENT};
    ck_assert(scene->step_count == 2 * GAME_STEPS && scene->pass_count == 2 * 3);
    for (uint32_t i = 0; i < scene->step_count; i++) {
        const VrsScenePass *step = vrs_step(scene, i);
        ck_assert_msg(!step->problem, "%s", step->problem);
        ck_assert(step->kind == kinds[i % GAME_STEPS] && step->frame == 1 + i / GAME_STEPS);
        ck_assert(step->uses_rates == (i % GAME_STEPS == DRAW_SCENE));
    }
    const VrsObject *tint = common(scene, DRAW_SCENE, SET_TINT, VK_OBJECT_TYPE_BUFFER);
    ck_assert(vrs_buffer_writer(tint, 3) == SET_TINT && vrs_buffer_writer(tint, 4) == VRS_NO_STEP);
    const VrsObject *state = common(scene, DRAW_FINAL, ACCUMULATE, VK_OBJECT_TYPE_BUFFER);
    ck_assert_uint_eq(vrs_buffer_writer(state, SUM_OFFSET), ACCUMULATE);
    ck_assert_uint_eq(vrs_buffer_writer(state, HOST_OFFSET), VRS_NO_STEP);
    ck_assert_uint_eq(vrs_buffer_writer(state, CORNER_OFFSET), ACCUMULATE);
    ck_assert_uint_eq(image_writer(scene, COPY_PANEL, DRAW_SCENE), DRAW_SCENE);
    ck_assert_uint_eq(image_writer(scene, ACCUMULATE, DRAW_SCENE), COPY_PANEL);
    ck_assert_uint_eq(image_writer(scene, PRESENT, COPY_FINAL), COPY_FINAL);
    /* The history: DRAW_FINAL only reads it, and the frame before is not captured. */
    ck_assert_uint_eq(image_writer(scene, ACCUMULATE, DRAW_FINAL), VRS_NO_STEP);
    ck_assert_uint_eq(image_writer(scene, GAME_STEPS + ACCUMULATE, DRAW_FINAL), ACCUMULATE);
    VrsPlayer *alone = vrs_player_create(scene, NULL, NULL);
    const VrsPicture *presented =
        vrs_player_play_step(alone, PRESENT, NULL, NULL) ? vrs_player_read(alone, 0, NULL) : NULL;
    uint32_t *drawn = captured_texels(scene, scene->steps[DRAW_FINAL], 0);
    ck_assert(presented && presented->is_opaque);
    expect_words(presented->texels, drawn, TARGET_PIXELS);
    free(drawn);
    vrs_player_destroy(alone);
    test_expect(test_run(TEST_VRSREF " diff '%s'", session_folder()), 0, "6 passed");
}

START_TEST(frames_that_are_not_in_a_row_are_not_linked) {
    const VrsScene *scene = run_game(&(Game){"0,2", .map = RATES});
    VrsFrameSteps steps;
    ck_assert(vrs_find_frame(scene, VRS_LAST_FRAME, &steps, NULL) && steps.frame == 2);
    ck_assert_uint_eq(steps.first_linked, steps.first);
    ck_assert_uint_eq(image_writer(scene, steps.first + ACCUMULATE, steps.first + DRAW_FINAL), VRS_NO_STEP);
    test_expect(test_run(IN_SESSION RENDER "--frame 1", session_folder()), 2, "has no frame 1, only 0,2");
}

START_TEST(a_forced_rate_flows_through_the_history_and_spares_other_passes) {
    static Game expected[] = {{.map = RATES}, {.rate = {1, 1}}, {.rate = {2, 4}}};
    for (size_t i = 0; i < VRS_COUNT(expected); i++)
        run_game(&expected[i]);
    const VrsScene *scene = run_game(&(Game){"0-2", .map = RATES});
    for (size_t i = 0; i < VRS_COUNT(expected); i++) {
        ck_assert(!i || expected[i].pictures[2][0] != expected[0].pictures[2][0]);
        VrsFramePlayer *player = make_player(scene, expected[i].rate);
        for (uint32_t frame = GAME_FRAMES; frame-- > 0;)
            expect_picture(player, scene, frame, NULL, expected[i].pictures[frame]);
        vrs_frame_player_destroy(player);
    }
}

START_TEST(another_rate_image_or_density_map_flows_to_the_screen) {
    static const VkExtent2D sizes[MAP_TEXELS] = {{4, 4}, {2, 1}, {1, 1}, {2, 2}};
    static Game games[][2] = {{{.map = RATES}, {.map = {{10}, {4}, {0}, {5}}}},
                              {{.has_density = true, .map = DENSITIES},
                               {.has_density = true, .map = {{63, 63}, {127, 255}, {255, 255}, {127, 127}}}}};
    Game *own = &games[_i][0], *other = &games[_i][1], captured = *own;
    run_game(own);
    run_game(other);
    ck_assert_uint_ne(own->pictures[2][0], other->pictures[2][0]);
    captured.frames = "0-2";
    const VrsScene *scene = run_game(&captured);
    VrsFramePlayer *player = make_player(scene, (VkExtent2D){0});
    for (VrsRateEncoding encoding = VRS_RATE_ENCODING_VULKAN; encoding <= VRS_RATE_ENCODING_GODOT; encoding++) {
        /* Three pixels for each texel along x. */
        uint8_t rgba[3 * MAP_TEXELS][4];
        for (size_t i = 0; i < VRS_COUNT(rgba); i++)
            vrs_encode_rate(encoding, own->has_density, i % 3 == 1 ? sizes[i / 3] : (VkExtent2D){1, 2}, rgba[i]);
        expect_picture(player, scene, 2, &(VrsRateImage){3 * MAP_SIZE, MAP_SIZE, *rgba, encoding}, other->pictures[2]);
        expect_picture(player, scene, 2, NULL, own->pictures[2]);
    }
    vrs_frame_player_destroy(player);
}

static void expect_file(const char *name, const uint32_t *words) {
    test_write_bytes("expected.raw", words, TARGET_PIXELS * sizeof *words);
    test_expect(test_run(IN_SESSION "cmp %s '%s'", session_folder(), name, test_path("expected.raw")), 0, "");
}

START_TEST(the_command_plays_a_frame_and_says_what_stands_in) {
    static Game own = {.map = RATES}, fine = {0}, clamped = {.map = {{5}, {0}, {5}, {4}}};
    run_game(&own);
    run_game(&fine);
    run_game(&clamped);
    run_game(&(Game){"0-1", .map = RATES});
    const char *folder = session_folder();
    test_expect(test_run(IN_SESSION RENDER "--frame 1 -o a.raw", folder), 0, "played 18 of 18 steps, from frame 0 on");
    expect_file("a.raw", own.pictures[1]);
    /* This device has texels of 8x8 only, and no fragment above 2x2. */
    test_expect(test_run(IN_SESSION RENDER "--frame 1 --profile amd-rdna3 -o a.raw", folder), 0, "played 18 of 18");
    expect_file("a.raw", clamped.pictures[1]);
    ck_assert(vrs_png_save(test_path("fine.png"), (uint8_t[]){0, 0, 0, 255}, 1, 1, NULL));
    test_expect(test_run(IN_SESSION RENDER "--frame 1 --rate-image '%s' --pass final -o a.raw --json", folder,
                         test_path("fine.png")),
                0, "\"invocations\": 1024,");
    expect_file("a.raw", fine.pictures[1]);
    ck_assert(vrs_png_save(test_path("bright.png"), (uint8_t[]){200, 0, 0, 255}, 1, 1, NULL));
    test_expect(test_run(IN_SESSION RENDER "--rate-image '%s'", folder, test_path("bright.png")), 2,
                "--rate-encoding godot");
    test_expect(test_run(IN_SESSION RENDER "--frame 0 --pass 3", folder), 2, "pass 3 is not in frame 0");
    test_expect(test_run(IN_SESSION RENDER "--pass scene", folder), 2, "\"scene\" fits 2 passes (0, 3)");
    test_expect(test_run(IN_SESSION RENDER "--frame 1 --pass scone", folder), 2, "no pass has the label \"scone\"");

    /* All that the rates change goes through the dispatch of frame 1. */
    test_expect(test_run(IN_SESSION "sed -i 's/[0-9a-f]*\\.spv/gone.spv/' steps/00000014.json && " RENDER
                                    "--frame 1 --force-rate 1x1 -o a.raw",
                         folder),
                0, "stored results stand in for 14");
    expect_file("a.raw", own.pictures[1]);
    test_expect(test_run(IN_SESSION "sed -i 's/\"steps\": \"steps\"/\"description\": \"\"/' scene.json && " RENDER
                                    "--frame 1",
                         folder),
                2, "vrsref capture --whole-frames");
}

START_TEST(any_pass_can_be_a_golden_at_full_precision) {
    run_game(&(Game){"1", .map = RATES});
    const char *folder = session_folder();
#define DIFF IN_SESSION TEST_VRSREF " diff . --exact --against "
    test_expect(test_run(DIFF "scene.raw --pass scene --accept", folder), 0, "wrote scene.raw");
    test_expect(test_run(IN_SESSION RENDER "-q --pass 0 -o a.raw && cmp a.raw scene.raw", folder), 0, "");
    test_expect(test_run(DIFF "scene.raw --pass panel", folder), 1, "");
    test_expect(test_run(DIFF "goldens --raw --pass scene --accept && cmp goldens/*.raw a.raw", folder), 0, "");
    /* A change that no PNG would show, as both values are far above 255. */
    test_expect(test_run(IN_SESSION "printf x | dd of=scene.raw bs=1 seek=2003 conv=notrunc && " TEST_VRSREF
                                    " diff . --exact --against scene.raw --pass scene --json",
                         folder),
                1, "\"wrong\": 1");
    test_expect(test_run(IN_SESSION "echo >> scene.raw && " TEST_VRSREF " diff . --against scene.raw --pass 0", folder),
                2, "has 4097 bytes");
}

START_TEST(false_links_are_refused) {
    static const struct {
        const char *file, *edit, *message;
    } cases[] = {
        {"steps/00000007", "s/\"step\":6/\"step\":7/", "step 7 does not come before this one"},
        {"steps/00000007", "s/\"step\":6/\"step\":4/", "step 4 does not write this"},
        {"steps/00000007", "s/R8G8B8A8_UNORM/B8G8R8A8_UNORM/", "differs from resource"},
        {"passes/00000000", "s/\"offset\":0,\"size\":4/\"offset\":8,\"size\":4/", "step 0 does not write this"},
        {"passes/00000000", "s/\"size\":4,/\"size\":99999,/", "reaches past the buffer"},
        {"steps/00000004", "s/\"step\":3/\"mipLevel\":1,&/", "lies outside the image"},
        {"steps/00000002", "s/\"pass\":1/\"pass\":0/", "later than that of any step before"},
    };
    run_game(&(Game){"1", .map = RATES});
    for (size_t i = 0; i < VRS_COUNT(cases); i++) {
        test_expect(test_run(IN_SESSION "sed -i.kept '%s' %s.json", session_folder(), cases[i].edit, cases[i].file), 0,
                    "");
        VrsError error = {0};
        VrsScene *scene = vrs_scene_open(session_folder(), &error);
        for (uint32_t step = 0; scene && step < scene->step_count; step++)
            if (vrs_step(scene, step)->problem)
                snprintf(error.message, sizeof error.message, "%s", vrs_step(scene, step)->problem);
        test_expect_error(&error, cases[i].message);
        vrs_scene_close(scene);
        test_run(IN_SESSION "mv %s.json.kept %s.json", session_folder(), cases[i].file, cases[i].file);
    }
}

void vrs_add_tests(TCase *tests) {
    tcase_add_checked_fixture(tests, NULL, clean_up_session);
    tcase_add_test(tests, each_input_names_its_last_writer);
    tcase_add_test(tests, frames_that_are_not_in_a_row_are_not_linked);
    tcase_add_test(tests, a_forced_rate_flows_through_the_history_and_spares_other_passes);
    tcase_add_loop_test(tests, another_rate_image_or_density_map_flows_to_the_screen, 0, 2);
    tcase_add_test(tests, the_command_plays_a_frame_and_says_what_stands_in);
    tcase_add_test(tests, any_pass_can_be_a_golden_at_full_precision);
    tcase_add_test(tests, false_links_are_refused);
    add_transfer_tests(tests);
}
