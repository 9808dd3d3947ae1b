/* A program written against the headers of release 1.0.0, which lie beside it. It calls into each of them, and prints
 * what it gets: program SOURCE_DIR OUTPUT_DIR. expected.txt is its output with that release's libraries. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <vrsref/diff.h>
#include <vrsref/explain.h>

#define HERE "tests/release/1.0.0/"
#define SCENE "tests/diff/scenes/yard.json"
#define OTHER_SCENE "tests/diff/scenes/forced.json"

static VrsError error;

static void require(bool has_succeeded) {
    if (has_succeeded)
        return;
    fprintf(stderr, "%s\n", error.message);
    exit(EXIT_FAILURE);
}

/* FNV-1a. */
static uint32_t digest(uint32_t hash, const void *bytes, size_t size) {
    for (size_t i = 0; i < size; i++)
        hash = (hash ^ ((const uint8_t *)bytes)[i]) * 16777619u;
    return hash;
}

/* Reports may gain members and words, so only a part of each is looked for. */
static void print_whether_it_has(const char *what, char *report, const char *part) {
    require(report);
    printf("%s %s %s\n", what, strstr(report, part) ? "has" : "lacks", part);
    free(report);
}

/* Of every pair of a pipeline's and an attachment's size, with each combiner and sample count. */
static uint32_t digest_decisions(const VrsRateDevice *device) {
    uint32_t hash = 0;
    for (uint32_t n = 0; n < 9 * 9 * 5 * 4; n++) {
        const VrsRateQuery query = {
            .size_state = {.fragmentSize = {1u << n % 3, 1u << n / 3 % 3}, .combinerOps[1] = n / 81 % 5},
            .has_attachment = true,
            .attachment = n / 9 % 3 << 2 | n / 27 % 3,
            .samples = 1u << n / 405,
        };
        VrsRateDecision decision;
        vrs_rate_decide(device, &query, &decision);
        hash = digest(hash, &decision.rate, sizeof decision.rate);
    }
    return hash;
}

static void use_profile(const char *path) {
    VrsProfile *profile = vrs_profile_open(path, &error);
    require(profile);
    const VrsRateDevice device = *vrs_profile_rate_device(profile); /* a copy, of that release's size */
    const VkExtent2D region = vrs_density_region_size(&device, (VkExtent2D){1000, 500}, (VkExtent2D){32, 32});
    printf("%s: %u rates, %u subpixel bits, regions of %ux%u, decisions %08x\n", vrs_profile_name(profile),
           device.rate_count, device.subpixel_bits, region.width, region.height, digest_decisions(&device));
    vrs_profile_free(profile);
}

static void print_fragment(void *user, const VrsFragmentRecord *record) {
    printf("fragment at %d,%d: draw %u, primitive %u, %s, fate %d, %u inputs, depth test %d\n", record->pixel.x,
           record->pixel.y, record->draw, record->primitive, vrs_rate_name(record->rate).text, record->samples[0].fate,
           record->input_count, record->has_depth);
}

static void play(VrsPlayer *player, const VrsScene *scene, const char *golden) {
    const VkExtent3D extent = vrs_scene_pass_extent(scene, 0);
    const size_t count = (size_t)extent.width * extent.height * extent.depth;
    VrsPassStatistics statistics = {0};
    const VrsTrace trace = {sizeof trace, {{40, 40}, {1, 1}}, print_fragment};
    const VrsPassControls controls = {VRS_STRUCTURE_TYPE_PASS_CONTROLS,      NULL,   &statistics,
                                      calloc(count, sizeof(VrsPixelRecord)), extent, &trace};
    require(controls.pixels &&
            vrs_player_play(player, 0, &(VrsPlayOptions)VRS_PLAY_OPTIONS(.controls = &controls), &error));
    printf("statistics %08x, records %08x\n", digest(0, &statistics, sizeof statistics),
           digest(0, controls.pixels, count * sizeof *controls.pixels));
    free(controls.pixels);
    const VrsPicture *picture = vrs_player_read(player, 0, &error);
    require(picture && vrs_picture_save_png(picture, golden, &error));
    printf("%s: %ux%u, %zu bytes, texels %08x\n", picture->name, picture->width, picture->height, picture->size,
           digest(0, picture->texels, picture->size));
}

static void use_scene(const char *golden) {
    VrsScene *scene = vrs_scene_open(SCENE, &error);
    VrsProfile *profile = scene ? vrs_profile_open(HERE "reference.json", &error) : NULL;
    VrsPlayer *player =
        profile ? vrs_player_create(scene, &(VrsPlayerOptions)VRS_PLAYER_OPTIONS(.profile = profile), &error) : NULL;
    require(player);
    play(player, scene, golden);
    const VrsExplainOptions question = VRS_EXPLAIN_OPTIONS(.pixel = {40, 40}, .format = VRS_REPORT_JSON);
    print_whether_it_has("explain", vrs_explain_pixel(player, scene, &question, &error), "\"fragments\"");
    vrs_player_destroy(player);
    vrs_profile_free(profile);
    vrs_scene_close(scene);
}

static void judge(const char *path, const VrsDiffOptions *options) {
    VrsScene *scene = vrs_scene_open(path, &error);
    VrsDiff *diff = scene ? vrs_diff_create(scene, options, &error) : NULL;
    VrsVerdict *verdict = diff ? vrs_diff_judge(diff, 0, &error) : NULL;
    VrsReport *report = verdict ? vrs_report_create(VRS_REPORT_JUNIT, &error) : NULL;
    require(report && vrs_report_add(report, path, verdict, &error));
    printf("%s: outcome %d, %u targets, the first %s of %ux%u, %" PRIu64 " wrong pixels\n", path, verdict->outcome,
           verdict->target_count, verdict->targets[0]->name, verdict->targets[0]->width, verdict->targets[0]->height,
           verdict->wrong_pixels);
    print_whether_it_has("its report", vrs_report_text(report, &error), "<failure");
    vrs_report_destroy(report);
    vrs_verdict_free(verdict);
    vrs_diff_destroy(diff);
    vrs_scene_close(scene);
}

static void check(const char *path) {
    uint32_t findings;
    const VrsCheckOptions options = VRS_CHECK_OPTIONS(.format = VRS_REPORT_JSON);
    print_whether_it_has("check", vrs_check_scene(path, &options, &findings, &error), "\"forced-1x1\"");
}

static void use_driver(void) {
    VrsProfile *profile = vrs_profile_open(HERE "amd-rdna3.json", &error);
    const VrsInstanceSettings settings = {VRS_STRUCTURE_TYPE_INSTANCE_SETTINGS, .profile = profile};
    const VkInstanceCreateInfo info = {VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO, &settings};
    VkInstance instance = VK_NULL_HANDLE;
    VkPhysicalDevice device = VK_NULL_HANDLE;
    VkPhysicalDeviceProperties properties;
#define VK(name) ((PFN_vk##name)vrs_get_instance_proc_addr(instance, "vk" #name))
    require(profile && VK(CreateInstance)(&info, NULL, &instance) == VK_SUCCESS &&
            VK(EnumeratePhysicalDevices)(instance, &(uint32_t){1}, &device) == VK_SUCCESS);
    VK(GetPhysicalDeviceProperties)(device, &properties);
    printf("the driver is %s\n", properties.deviceName);
    VK(DestroyInstance)(instance, NULL);
    vrs_profile_free(profile);
}

int main(int argc, char **argv) {
    char golden[4096];
    require(argc == 3 && chdir(argv[1]) == 0);
    snprintf(golden, sizeof golden, "%s/golden.png", argv[2]);
    printf("major version %.1s\n", vrs_version());
    use_profile(HERE "reference.json");
    use_profile(HERE "amd-rdna3.json");
    use_profile(HERE "intel-tigerlake.json");
    use_profile(HERE "quest-3.json");
    use_profile("tests/profile/format-1.json");
    use_scene(golden);
    VrsProfile *profile = vrs_profile_open(HERE "reference.json", &error);
    judge(SCENE, &(VrsDiffOptions)VRS_DIFF_OPTIONS(.against = golden, .profile = profile, .exact = true));
    vrs_profile_free(profile);
    judge(OTHER_SCENE, &(VrsDiffOptions)VRS_DIFF_OPTIONS(.against = golden, .exact = true));
    judge("tests/capture/fixtures/format-1.vrs", NULL);
    judge(HERE "density.vrs", &(VrsDiffOptions)VRS_DIFF_OPTIONS(.exact = true));
    check(OTHER_SCENE);
    use_driver();
    return EXIT_SUCCESS;
}
