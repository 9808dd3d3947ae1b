#include "debug/compare_profiles.h"

#include "base/assert.h"
#include "base/error.h"

#include "profile/profile.h"

#include <stdlib.h>
#include <vrsref/driver.h>

static size_t volume(VkExtent3D extent) {
    return (size_t)extent.width * extent.height * extent.depth;
}

static VrsPixelRecord *record_pixels(VrsPlayer *player, uint32_t pass, VkExtent3D extent, VrsError *error) {
    if (!vrs_player_prepare(player, pass, error)) /* which refuses an extent too large to allocate for */
        return NULL;
    VrsPixelRecord *pixels = calloc(volume(extent), sizeof *pixels);
    const VrsPassControls controls = {VRS_STRUCTURE_TYPE_PASS_CONTROLS, .pixels = pixels, .pixel_extent = extent};
    if (pixels ? vrs_player_play(player, pass, &(VrsPlayOptions)VRS_PLAY_OPTIONS(.controls = &controls), error)
               : vrs_fail_memory(error))
        return pixels;
    free(pixels);
    return NULL;
}

static bool compare_pass(VrsPlayer *const players[2], uint32_t pass, VkExtent3D extent,
                         VrsProfileComparison *comparison, VrsError *error) {
    VrsPixelRecord *theirs = record_pixels(players[1], pass, extent, error);
    VrsPixelRecord *ours = theirs ? record_pixels(players[0], pass, extent, error) : NULL;
    const bool played = ours != NULL;
    comparison->pixels += volume(extent);
    for (size_t i = 0; played && i < volume(extent); i++)
        comparison->differing += ours[i].width != theirs[i].width || ours[i].height != theirs[i].height ||
                                 ours[i].invocations != theirs[i].invocations;
    free(ours);
    free(theirs);
    return played;
}

static bool compare_passes(VrsPlayer *player, const VrsScene *scene, const VrsProfile *profile,
                           VrsProfileComparison *comparison, VrsError *error) {
    VrsPlayer *other = vrs_player_create(scene, &(VrsPlayerOptions)VRS_PLAYER_OPTIONS(.profile = profile), error);
    bool played = other != NULL;
    comparison->pixels = comparison->differing = 0;
    for (uint32_t pass = 0; played && pass < vrs_scene_pass_count(scene); pass++) {
        const VkExtent3D extent = vrs_scene_pass_extent(scene, pass);
        if (volume(extent) > 0)
            played = compare_pass((VrsPlayer *[]){player, other}, pass, extent, comparison, error);
    }
    vrs_player_destroy(other);
    return played;
}

bool vrs_compare_profile(VrsPlayer *player, const VrsScene *scene, VrsProfileComparison *comparison, VrsError *error) {
    VrsProfile profile;
    const bool is_built_in = vrs_find_builtin_profile(comparison->name, &profile);
    VRS_ASSERT(is_built_in);
    comparison->compared = compare_passes(player, scene, &profile, comparison, &comparison->refusal);
    if (comparison->compared)
        return true;
    VrsError again = {0};
    vrs_accept_any_texel_size(&profile.device);
    comparison->compared = compare_passes(player, scene, &profile, comparison, &again);
    if (comparison->refusal.out_of_memory || again.out_of_memory)
        return vrs_fail_memory(error);
    if (!comparison->compared)
        comparison->refusal = again;
    return true;
}
