/* What the user has chosen to look at, and all that follows from it. No window is involved. */
#pragma once
#include "history.h"
#include "overlay.h"

#include <vrsref/profile.h>

typedef struct SessionOptions {
    const char *path;
    const char *image; /* as vrs_scene_find_target takes it */
    const char *pass;  /* a number or a label, or NULL */
    uint32_t layer;
    VrsDiffOptions diff; /* what the verdict judges; its profile, which may be NULL, is the one to start with */
} SessionOptions;

/* Things to step through. Draws and fragments stop at their ends, and the others go round. */
typedef enum Step { STEP_DRAW, STEP_FRAGMENT, STEP_PASS, STEP_TARGET, STEP_LAYER, STEP_PROFILE } Step;

typedef struct Session {
    SessionOptions options;
    VrsScene *scene;
    VrsProfile *first_profile, *profile;
    uint32_t profile_number;
    VrsPlayer *player;
    FrameChoice choice;
    Frame frame;

    OverlayKind overlay_kind;
    Overlay overlay;
    VrsVerdict *verdict; /* of this pass and profile, once it has been asked for */

    bool has_pixel;
    SDL_Point pixel;
    History history;
    char *measured; /* what the capture's device reported there; may be NULL or empty */
    size_t fragment;

    VrsError problem; /* with the last action; its message is empty if there was none */
} Session;

/* Call session_close() whatever the result. After a failure, `problem` says why. */
bool session_open(Session *session, const SessionOptions *options);
void session_close(Session *session);

/* `direction` is 1 or -1. */
void session_step(Session *session, Step step, int direction);
void session_show_overlay(Session *session, OverlayKind kind);
/* A pixel outside the frame selects none. */
void session_select(Session *session, SDL_Point pixel);

static inline uint32_t session_draw_count(const Session *session) {
    return vrs_scene_draw_count(session->scene, session->choice.pass);
}

static inline uint32_t session_draws_shown(const Session *session) {
    return session_draw_count(session) - session->choice.skipped_draws;
}

/* NULL if there is none. */
static inline const Fragment *session_fragment(const Session *session) {
    return session->history.count ? &session->history.fragments[session->fragment] : NULL;
}
