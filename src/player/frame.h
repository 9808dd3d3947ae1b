/* Playing whole frames: each step takes what the steps before it have just made, in place of its stored inputs. */
#pragma once
#include "player/rate_image.h"
#include "scene/steps.h"

#include <vrsref/play.h>

/* Keeps every step's pipelines and one copy of each buffer and image, so playing again costs only the drawing. */
typedef struct VrsFramePlayer VrsFramePlayer;

/* As vrs_player_create, but `forced_rate` applies only to the passes that use rates. */
VrsFramePlayer *vrs_frame_player_create(const VrsScene *scene, const VrsPlayerOptions *options, VrsError *error);
void vrs_frame_player_destroy(VrsFramePlayer *player); /* accepts NULL */

/* The player inside: for its name and profile, and for vrs_player_read and vrs_player_read_store of the step that has
 * just been played. */
VrsPlayer *vrs_frame_player_base(VrsFramePlayer *player);

typedef struct VrsFrameOptions {
    uint32_t first, last;           /* the steps to play. Inputs from before `first` are the stored ones */
    const VrsRateImage *rate_image; /* replaces each rate image and density map; may be NULL */
    /* Both may be NULL. What `before` puts into the zeroed `controls` is heeded if the step is a pass. */
    void (*before)(void *user, uint32_t step, struct VrsPassControls *controls);
    /* `problem` is NULL, or why the step was not played: later ones then take what the capturing device made of it.
     * Returning false ends the play as failed. */
    bool (*after)(void *user, uint32_t step, const char *problem, VrsError *error);
    void *user;
} VrsFrameOptions;

bool vrs_play_steps(VrsFramePlayer *player, const VrsFrameOptions *options, VrsError *error);

/* A target of the step that was last, as vrs_player_read gives it; or its stored result, if it was not played. */
const VrsPicture *vrs_frame_player_read(VrsFramePlayer *player, uint32_t target, VrsError *error);

/* With an ordinary player: any step alone, from its stored inputs, as vrs_player_play does for a pass. */
bool vrs_player_play_step(VrsPlayer *player, uint32_t step, const VrsPlayOptions *options, VrsError *error);
