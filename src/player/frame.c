#include "player/frame.h"

#include "player/linked.h"

#include <stdlib.h>

struct VrsFramePlayer {
    VrsPlayer *base;
    VrsLinked *linked;
    VkExtent2D forced_rate;
    uint32_t last;     /* the step that was last played or stood in, or VRS_NO_STEP */
    VrsPicture stored; /* the last that was read of a step which stood in */
};

VrsFramePlayer *vrs_frame_player_create(const VrsScene *scene, const VrsPlayerOptions *options, VrsError *error) {
    if (!vrs_check_whole_frames(scene, error))
        return NULL;
    VrsFramePlayer *player = calloc(1, sizeof *player);
    if (player ? (player->base = vrs_player_create(scene, options, error)) &&
                     (player->linked = vrs_linked_create(player->base, error))
               : vrs_fail_memory(error)) {
        player->forced_rate = player->base->forced_rate;
        player->last = VRS_NO_STEP;
        return player;
    }
    vrs_frame_player_destroy(player);
    return NULL;
}

void vrs_frame_player_destroy(VrsFramePlayer *player) {
    if (!player)
        return;
    for (uint32_t i = 0; player->linked && i < player->base->scene->step_count; i++)
        vrs_release_pass(player->base, player->base->scene->steps[i]);
    vrs_linked_destroy(player->linked);
    vrs_player_destroy(player->base);
    free((void *)player->stored.texels);
    free(player);
}

VrsPlayer *vrs_frame_player_base(VrsFramePlayer *player) {
    return player->base;
}

static bool replace_map(VrsFramePlayer *player, const VrsScenePass *pass, const VrsRateImage *image, VrsError *error) {
    const VrsObject *view = vrs_map_view(pass);
    const VkExtent3D extent = vrs_view_extent(view);
    const size_t size = (size_t)extent.width * extent.height * vrs_format_block(view->view->format)->bytes;
    uint8_t *texels = malloc(size);
    const bool is_replaced = texels
                                 ? vrs_rate_image_texels(image, view, !pass->rate_view, texels, error) &&
                                       vrs_linked_replace(player->linked, view,
                                                          &(VrsData){texels, .size = size, .place = view->place}, error)
                                 : vrs_fail_memory(error);
    free(texels);
    return is_replaced;
}

/* A pass that uses no rates is the same with 1x1 forced. */
static bool prepare(VrsFramePlayer *player, uint32_t step, VrsError *error) {
    VrsPlayer *base = player->base;
    const uint32_t index = base->scene->steps[step];
    const VrsScenePass *pass = &base->scene->passes[index];
    if (pass->problem)
        return vrs_fail(error, "it was not captured: %s", pass->problem);
    if (vrs_forces_rate(base))
        base->forced_rate = pass->uses_rates ? player->forced_rate : (VkExtent2D){1, 1};
    base->prepared = index;
    if (vrs_linked_fill(player->linked, step, error) &&
        (base->passes[index].arguments || vrs_prepare_pass(base, index, error)))
        return true;
    vrs_release_pass(base, index);
    return false;
}

static bool play_step(VrsFramePlayer *player, uint32_t step, const VrsFrameOptions *options, VrsError *error) {
    VrsPlayer *base = player->base;
    const VrsScenePass *pass = vrs_step(base->scene, step);
    VrsPassControls controls = {0};
    if (options->before)
        options->before(options->user, step, &controls);
    VrsError problem = {0};
    bool is_played = prepare(player, step, &problem);
    if (is_played && options->rate_image && vrs_map_view(pass) &&
        !replace_map(player, pass, options->rate_image, error))
        return false;
    is_played = is_played && vrs_run_pass(base, base->prepared, &(VrsPlayOptions){.controls = &controls}, &problem);
    if (!is_played && problem.out_of_memory)
        return vrs_fail_memory(error);
    base->played = is_played ? base->prepared : VRS_ANY_PASS;
    player->last = step;
    return vrs_linked_note_results(player->linked, step, is_played, error) &&
           (!options->after || options->after(options->user, step, is_played ? NULL : problem.message, error));
}

static bool check_rate_image(const VrsFramePlayer *player, const VrsFrameOptions *options, VrsError *error) {
    if (player->forced_rate.width)
        return vrs_fail(error, "a forced rate leaves out rate images and density maps, so none can be replaced");
    for (uint32_t step = options->first; step <= options->last; step++)
        if (vrs_map_view(vrs_step(player->base->scene, step)))
            return true;
    return vrs_fail(error, "no pass of the frame has a rate image or a density map to replace");
}

bool vrs_play_steps(VrsFramePlayer *player, const VrsFrameOptions *options, VrsError *error) {
    VRS_ASSERT(options->first <= options->last && options->last < player->base->scene->step_count);
    player->last = VRS_NO_STEP;
    if (options->rate_image && !check_rate_image(player, options, error))
        return false;
    vrs_linked_restart(player->linked);
    for (uint32_t step = options->first; step <= options->last; step++)
        if (!play_step(player, step, options, error))
            return false;
    return true;
}

const VrsPicture *vrs_frame_player_read(VrsFramePlayer *player, uint32_t target, VrsError *error) {
    const VrsScene *scene = player->base->scene;
    if (player->last == VRS_NO_STEP || player->base->played != VRS_ANY_PASS)
        return vrs_player_read(player->base, target, error);
    const VrsScenePass *pass = vrs_step(scene, player->last);
    if (target >= pass->target_count || !pass->targets[target].captured) {
        vrs_fail(error, "%s could not be played, and has no such result stored",
                 vrs_step_title(scene, player->last).text);
        return NULL;
    }
    free((void *)player->stored.texels);
    player->stored = vrs_target_picture(&pass->targets[target]);
    void *texels = malloc(player->stored.size);
    player->stored.texels = texels;
    return (texels ? vrs_scene_read_data(scene, pass->targets[target].captured, texels, error) : vrs_fail_memory(error))
               ? &player->stored
               : NULL;
}

bool vrs_player_play_step(VrsPlayer *player, uint32_t step, const VrsPlayOptions *options, VrsError *error) {
    VRS_ASSERT(step < player->scene->step_count);
    const char *problem = vrs_step(player->scene, step)->problem;
    player->played = VRS_ANY_PASS;
    return problem ? vrs_fail(error, "%s cannot be played: %s", vrs_step_title(player->scene, step).text, problem)
                   : vrs_play_alone(player, player->scene->steps[step], options, error);
}
