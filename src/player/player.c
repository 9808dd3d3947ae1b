/* A player's life, and keeping each pass's inputs as the scene has them. */
#include "player/player.h"

#include "base/options.h"
#include "profile/device.h"

#include <stdlib.h>
#include <string.h>
#include <vrsref/driver.h>

static bool check_forced_rate(const VrsPlayer *player, VrsError *error) {
    const VkExtent2D rate = player->forced_rate;
    if (!rate.width && !rate.height)
        return true;
    if (VRS_MAX(rate.width, rate.height) > 4 || !vrs_is_power_of_two(rate.width) || !vrs_is_power_of_two(rate.height))
        return vrs_fail(error, "a forced rate is 1, 2 or 4 pixels each way, not %ux%u", rate.width, rate.height);
    return rate.width * rate.height == 1 || player->device.enabled.rates.pipelineFragmentShadingRate ||
           vrs_fail(error, "%s has no shading rates, so only 1x1 can be forced", player->device.properties.deviceName);
}

static bool start(VrsPlayer *player, const VrsPlayerOptions *options, VrsError *error) {
    const VrsScene *scene = player->scene;
    if (!vrs_device_open(&player->device, scene, options, error) || !check_forced_rate(player, error) ||
        !(player->profile = vrs_player_read_profile(player, error)))
        return false;
    return !scene ||
           ((player->objects = calloc(scene->object_count + 1, sizeof *player->objects)) &&
            (player->passes = calloc(scene->pass_count + scene->other_count, sizeof *player->passes))) ||
           vrs_fail_memory(error);
}

VrsPlayer *vrs_player_create(const VrsScene *scene, const VrsPlayerOptions *given, VrsError *error) {
    VrsPlayerOptions options;
    if (!vrs_take_options(&options, sizeof options, given, error))
        return NULL;
    VrsPlayer *player = calloc(1, sizeof *player);
    if (!player) {
        vrs_fail_memory(error);
        return NULL;
    }
    player->scene = scene;
    player->forced_rate = options.forced_rate;
    player->prepared = player->played = VRS_ANY_PASS;
    if (start(player, &options, error))
        return player;
    vrs_player_destroy(player);
    return NULL;
}

void vrs_release_pass(VrsPlayer *player, uint32_t index) {
    vrs_destroy_objects(player, player->scene->passes[index].objects);
    vrs_arena_free(&player->passes[index].arena);
    player->passes[index] = (VrsLivePass){0};
    if (player->played == index)
        player->played = VRS_ANY_PASS;
}

void vrs_player_destroy(VrsPlayer *player) {
    if (!player)
        return;
    vrs_free_target_copies(player);
    if (player->passes) {
        for (uint32_t i = 0; i < player->scene->pass_count + player->scene->other_count; i++)
            vrs_release_pass(player, i);
        vrs_destroy_objects(player, player->scene->objects);
    }
    vrs_painter_finish(&player->painter, &player->device);
    vrs_device_close(&player->device);
    vrs_profile_free(player->profile);
    free(player->objects);
    free(player->passes);
    free(player);
}

const char *vrs_player_device_name(const VrsPlayer *player) {
    return player->device.properties.deviceName;
}

VrsProfile *vrs_player_read_profile(const VrsPlayer *player, VrsError *error) {
    const VrsPlayerDevice *device = &player->device;
    return vrs_profile_from_device(&(VrsPhysicalDevice){device->physical, device->EnumerateDeviceExtensionProperties,
                                                        device->GetPhysicalDeviceFeatures2,
                                                        device->GetPhysicalDeviceProperties2,
                                                        device->GetPhysicalDeviceFragmentShadingRatesKHR},
                                   error);
}

static bool owns_resources(const VrsScenePass *pass) {
    for (const VrsObject *object = pass->objects; object; object = object->next)
        if (vrs_is_resource(object))
            return true;
    return false;
}

static bool check_index(const VrsPlayer *player, uint32_t pass, VrsError *error) {
    return (player->scene && pass < player->scene->pass_count) || vrs_fail(error, "there is no pass %u", pass);
}

bool vrs_prepare_alone(VrsPlayer *player, uint32_t pass, VrsError *error) {
    const uint32_t before = player->prepared;
    if (before != pass && before != VRS_ANY_PASS && owns_resources(&player->scene->passes[before]))
        vrs_release_pass(player, before);
    player->prepared = pass;
    if (player->passes[pass].arguments || vrs_prepare_pass(player, pass, error))
        return true;
    vrs_release_pass(player, pass);
    return false;
}

bool vrs_player_prepare(VrsPlayer *player, uint32_t pass, VrsError *error) {
    return check_index(player, pass, error) && vrs_prepare_alone(player, pass, error);
}

/* Plays a pass whose shared inputs stand ready. */
static bool play_next(VrsPlayer *player, uint32_t index, const VrsPlayOptions *options, VrsError *error) {
    const VrsScenePass *pass = &player->scene->passes[index];
    VrsLivePass *live = &player->passes[index];
    if (!vrs_prepare_alone(player, index, error) ||
        (live->is_spent && pass->accumulates && !vrs_restore_resources(player, pass->objects, false, error)) ||
        !vrs_overwrite_undefined_reads(player, pass, error))
        return false;
    live->is_spent = true;
    const bool has_run = vrs_run_pass(player, index, options, error);
    player->played = has_run ? index : VRS_ANY_PASS;
    if (pass->writes_shared) {
        player->position = index + 1;
        player->is_off_course = !has_run || options->skipped_draws || (options->controls && options->controls->choices);
    }
    return has_run;
}

static bool rewind_scene(VrsPlayer *player, bool undefined_too, VrsError *error) {
    player->position = 0;
    player->is_off_course = !vrs_restore_resources(player, player->scene->objects, undefined_too, error);
    return !player->is_off_course;
}

static bool change_undefined_byte(VrsPlayer *player, uint8_t byte, VrsError *error) {
    const uint8_t before = player->undefined_byte;
    if (byte == before || !player->device.is_reference)
        return true;
    player->undefined_byte = byte;
    if (rewind_scene(player, true, error) &&
        (player->prepared == VRS_ANY_PASS ||
         vrs_restore_resources(player, player->scene->passes[player->prepared].objects, true, error)))
        return true;
    player->undefined_byte = before;
    return false;
}

static bool seek(VrsPlayer *player, uint32_t index, const VrsPassControls *controls, VrsError *error) {
    const VrsScenePass *passes = player->scene->passes;
    const bool anew = controls || player->had_earlier_controls;
    if (!anew && player->position == index + 1 && !passes[index].accumulates)
        return true;
    if ((anew || player->position > index || player->is_off_course) && !rewind_scene(player, false, error))
        return false;
    player->had_earlier_controls = controls != NULL;
    for (uint32_t i = player->position; i < index; i++)
        if (passes[i].writes_shared && !play_next(player, i, &(VrsPlayOptions){.controls = controls}, error))
            return false;
    return true;
}

bool vrs_player_play(VrsPlayer *player, uint32_t pass, const VrsPlayOptions *given, VrsError *error) {
    VrsPlayOptions options;
    const bool has_played =
        vrs_take_options(&options, sizeof options, given, error) && check_index(player, pass, error) &&
        change_undefined_byte(player, options.undefined_byte, error) &&
        seek(player, pass, options.earlier_controls, error) && play_next(player, pass, &options, error);
    if (!has_played)
        player->played = VRS_ANY_PASS;
    return has_played;
}

bool vrs_play_alone(VrsPlayer *player, uint32_t index, const VrsPlayOptions *given, VrsError *error) {
    VRS_ASSERT(!player->scene->objects);
    VrsPlayOptions options;
    return vrs_take_options(&options, sizeof options, given, error) &&
           change_undefined_byte(player, options.undefined_byte, error) && play_next(player, index, &options, error);
}
