/* On random scenes, what is traced and explained is what an untraced render draws. */
#include "base/json.h"
#include "patched_scene.h"
#include "support/test.h"

#include <stdio.h>
#include <string.h>
#include <vrsref/driver.h>
#include <vrsref/explain.h>

enum { SCENES = 12, WIDTH = 150, HEIGHT = 90, MOST_SAMPLES = 4, EXPLAINED_PIXELS = 12, PATCH_SIZE = 2048 };

typedef float Frame[MOST_SAMPLES][HEIGHT][WIDTH][4];

#define PICK(seed, ...)                                                                                                \
    ((const char *[]){__VA_ARGS__})[test_random(seed) % (sizeof((const char *[]){__VA_ARGS__}) / sizeof(char *))]

/* The rate image, or every third scene the density map, has 10x6 texels of 16x16 pixels. */
static void make_rate_patches(uint64_t *seed, bool density, char patches[3][PATCH_SIZE]) {
    char bytes[PATCH_SIZE / 2], *end = bytes;
    for (int i = 0; i < 10 * 6 * (density ? 2 : 1); i++)
        end += sprintf(end, "%s%s", i ? "," : "",
                       density ? PICK(seed, "255", "127", "63")
                               : PICK(seed, "0", "1", "2", "4", "5", "6", "8", "9", "10"));
    const char *ops[2];
    for (int i = 0; i < 2; i++)
        ops[i] = PICK(seed, "KEEP", "REPLACE", "MIN", "MAX", "MUL");
    snprintf(patches[0], PATCH_SIZE, density ? DENSITY_MAP("10, 6", "%s") : RATE_IMAGE("%s"), bytes);
    strcpy(patches[1], density ? "{}" : "{'images': {'rates': {'extent': [10, 6]}}}");
    snprintf(patches[2], PATCH_SIZE, density ? "{}" : RATE("%s", "%s", "%s"),
             PICK(seed, "1, 1", "2, 1", "2, 2", "4, 4"), ops[0], ops[1]);
}

static const char *write_random_scene(uint64_t *seed, int number) {
    char rates[3][PATCH_SIZE], shaders[PATCH_SIZE], samples[PATCH_SIZE], sizes[PATCH_SIZE], draws[PATCH_SIZE];
    const bool density = number % 3 == 2;
    make_rate_patches(seed, density, rates);
    const char *count = PICK(seed, "1", "1", "2", "4");
    snprintf(shaders, PATCH_SIZE, SHADERS("%s", "%s"), density ? "scatter" : "scatter_rated",
             PICK(seed, "plain", "plain", "plain", "discard", "depth", "mask", "sample_id"));
    snprintf(samples, PATCH_SIZE, SAMPLES("%s"), count, count);
    snprintf(sizes, PATCH_SIZE,
             "{'images': {'color': {'extent': [%d, %d]}, 'depth': {'extent': [%d, %d], 'samples': %s}}}", WIDTH, HEIGHT,
             WIDTH, HEIGHT, count);
    snprintf(draws, PATCH_SIZE,
             COMMANDS("{'cmd': 'vkCmdDraw', 'vertexCount': 60, 'instanceCount': 2, 'firstInstance': %d},"
                      "{'cmd': 'vkCmdDraw', 'vertexCount': 90, 'firstInstance': %d}"),
             3 * number, 3 * number + 2);
    return PATCHED_SCENE("random", rates[0], rates[1], rates[2], shaders, samples, (DEPTH_TEST), sizes, draws,
                         PICK(seed, "{}", "{}", (BLENDING)));
}

static void render(VrsPlayer *player, const VrsPassControls *controls, Frame frame) {
    VrsError error;
    ck_assert_msg(vrs_player_play(player, 0, &(VrsPlayOptions)VRS_PLAY_OPTIONS(.controls = controls), &error), "%s",
                  error.message);
    const VrsPicture *picture = vrs_player_read(player, 0, &error);
    memcpy(frame, picture->texels, picture->size);
}

static bool same_bits(const void *a, const void *b, size_t size) {
    return memcmp(a, b, size) == 0;
}

typedef struct Replay {
    Frame frame;
    uint64_t order; /* a hash of the records, in the order they came */
    uint32_t written, broken_chains;
} Replay;

/* Rebuilds the frame from the records alone. */
static void apply_record(void *user, const VrsFragmentRecord *record) {
    Replay *replay = user;
    replay->order = replay->order * 1000003 + (record->pixel.y * WIDTH + record->pixel.x) * 97 + record->primitive;
    for (uint32_t i = 0; i < record->sample_count; i++) {
        const VrsColorChange *change = &record->samples[i].colors[0];
        float *color = replay->frame[i][record->pixel.y][record->pixel.x];
        if (record->samples[i].fate != VRS_FATE_WRITTEN)
            continue;
        replay->written++;
        replay->broken_chains += !same_bits(color, &change->before, sizeof change->before);
        memcpy(color, &change->after, sizeof change->after);
    }
}

static void check_trace(VrsPlayer *player, Frame rendered) {
    static Replay replays[2];
    static Frame traced;
    for (int i = 0; i < 2; i++) {
        const VrsTrace trace = {sizeof trace, {.extent = {WIDTH, HEIGHT}}, apply_record, .user = &replays[i]};
        render(player, &(VrsPassControls){VRS_STRUCTURE_TYPE_PASS_CONTROLS, .trace = &trace}, traced);
    }
    ck_assert(same_bits(traced, rendered, sizeof traced));
    ck_assert(same_bits(replays[0].frame, rendered, sizeof traced));
    ck_assert_uint_gt(replays[0].written, WIDTH * HEIGHT / 8);
    ck_assert_uint_eq(replays[0].broken_chains, 0);
    ck_assert_uint_eq(replays[0].order, replays[1].order);
}

/* The last fragment that wrote sample 0, or NULL. */
static const json_t *last_writer(const json_t *report, const json_t **color) {
    const json_t *found = NULL, *fragments = json_object_get(report, "fragments");
    for (size_t i = 0; i < json_array_size(fragments); i++) {
        const json_t *sample = json_array_get(json_object_get(json_array_get(fragments, i), "samples"), 0);
        if (strcmp(json_string_value(json_object_get(sample, "fate")), "written") == 0) {
            found = json_array_get(fragments, i);
            *color = json_object_get(json_array_get(json_object_get(sample, "colors"), 0), "after");
        }
    }
    return found;
}

static void check_explanation(VrsPlayer *player, const VrsScene *scene, VkOffset2D pixel, const float rendered[4],
                              const VrsPixelRecord *record) {
    const VrsExplainOptions options = VRS_EXPLAIN_OPTIONS(.pixel = pixel, .format = VRS_REPORT_JSON);
    char *text = vrs_explain_pixel(player, scene, &options, NULL);
    json_t *report = vrs_json_parse(text, strlen(text), "report", NULL);
    const json_t *color = NULL, *fragment = last_writer(report, &color);
    ck_assert_int_eq(json_integer_value(json_object_get(fragment, "draw")), record->draw);
    for (size_t i = 0; i < 4; i++)
        ck_assert_float_eq((float)json_number_value(json_array_get(color, i)), rendered[i]);
    if (fragment) {
        const VrsRateName rate = vrs_rate_name((VrsRate){record->width, record->height, 1});
        ck_assert_str_eq(json_string_value(json_object_get(fragment, "rate")), rate.text);
        ck_assert_int_eq(json_integer_value(json_object_get(fragment, "primitive")), record->primitive);
        /* The first draw has 20 triangles in each instance, and the second a single instance. */
        ck_assert_int_eq(json_integer_value(json_object_get(fragment, "provokingVertex")),
                         3 * (record->draw == 1 ? record->primitive % 20 : record->primitive));
        ck_assert(json_is_true(json_object_get(fragment, "visible")));
    }
    json_decref(report);
    free(text);
}

START_TEST(explain_equals_the_render) {
    uint64_t seed = _i;
    VrsError error;
    VrsScene *scene = vrs_scene_open(write_random_scene(&seed, _i), &error);
    VrsProfile *profile = vrs_profile_open(_i % 3 == 1 ? "nvidia" : "reference", NULL);
    VrsPlayer *player =
        scene ? vrs_player_create(scene, &(VrsPlayerOptions)VRS_PLAYER_OPTIONS(.profile = profile), &error) : NULL;
    ck_assert_msg(player, "%s", error.message);

    static Frame rendered, again;
    static VrsPixelRecord records[HEIGHT][WIDTH];
    render(player, NULL, rendered);
    render(
        player,
        &(VrsPassControls){VRS_STRUCTURE_TYPE_PASS_CONTROLS, .pixels = records[0], .pixel_extent = {WIDTH, HEIGHT, 1}},
        again);
    check_trace(player, rendered);
    for (int i = 0; i < EXPLAINED_PIXELS; i++) {
        const int32_t x = (int32_t)(test_random(&seed) % WIDTH), y = (int32_t)(test_random(&seed) % HEIGHT);
        check_explanation(player, scene, (VkOffset2D){x, y}, rendered[0][y][x], &records[y][x]);
    }
    vrs_player_destroy(player);
    vrs_profile_free(profile);
    vrs_scene_close(scene);
}
END_TEST

void vrs_add_tests(TCase *tests) {
    tcase_add_loop_test(tests, explain_equals_the_render, 0, SCENES);
}
