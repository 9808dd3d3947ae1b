/* What the user has chosen to look at, and all that follows from it. No window is involved. */
#pragma once
#include "history.h"
#include "overlay.h"
#include "tone.h"
#include "work.h"

#include <vrsref/profile.h>

typedef struct SessionOptions {
    const char *path;
    const char *image; /* as vrs_scene_find_target takes it */
    const char *pass;  /* a number or a label, or NULL */
    uint32_t frame;    /* or VRS_ANY_FRAME */
    uint32_t layer;
    const uint32_t *pixel; /* x and y, or NULL */
    VrsDiffOptions diff;   /* what the verdict judges; its profile, which may be NULL, is the one to start with */
} SessionOptions;

/* Start from `options` alone. While `work` runs an action, no other thread may look at the rest. */
typedef struct Session {
    SessionOptions options;
    Work work;
    VrsScene *scene;
    VrsProfile *first_profile, *profile;
    uint32_t profile_number;
    VrsPlayer *player;
    FrameChoice choice;
    Frame frame;
    Tone tone;

    bool is_on_screen; /* the choice is the picture of a whole frame */
    struct {
        VrsPicture picture; /* of the whole frame that was played last with this profile, if it has texels */
        uint32_t frame;
        uint32_t stand_ins; /* steps that could not be played */
    } presented;

    OverlayKind overlay_kind;
    Overlay overlay;
    VrsVerdict *verdict; /* of this pass and profile, once it has been asked for */

    bool has_pixel;
    SDL_Point pixel;
    History history;
    char *measured; /* what the capture's device reported there; may be NULL or empty */
    char *way_back; /* from the screen to that pixel, or NULL */
    size_t fragment;

    VrsError problem; /* with the last action; its message is empty if there was none */
} Session;

/* The list has the steps of whole frames, or else the passes. */
static inline uint32_t session_list_length(const Session *session) {
    return session->scene->step_count ? session->scene->step_count : session->scene->pass_count;
}

/* As FrameChoice.pass. */
static inline uint32_t session_listed(const Session *session, uint32_t place) {
    return session->scene->step_count ? session->scene->steps[place] : place;
}

static inline uint32_t session_place_in_list(const Session *session) {
    uint32_t place = 0;
    while (place + 1 < session_list_length(session) && session_listed(session, place) != session->choice.pass)
        place++;
    return place;
}

static inline const VrsScenePass *session_step(const Session *session) {
    return &session->scene->passes[session->choice.pass];
}

static inline bool session_is_on_pass(const Session *session) {
    return session->choice.pass < session->scene->pass_count;
}

static inline uint32_t session_draws_shown(const Session *session) {
    return session_step(session)->draw_count - session->choice.skipped_draws;
}

/* NULL if there is none. */
static inline const Fragment *session_fragment(const Session *session) {
    return session->history.count ? &session->history.fragments[session->fragment] : NULL;
}
