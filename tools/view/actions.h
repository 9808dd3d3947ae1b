/* What the user can do to a session. */
#pragma once
#include "session.h"

typedef enum ActionKind {
    ACTION_OPEN, /* the first. It has failed if the frame is empty afterwards */
    /* By a `number` of 1 or -1. Draws, fragments and exposure stop at their ends, and the others go round. */
    ACTION_DRAW,
    ACTION_FRAGMENT,
    ACTION_STEP,
    ACTION_TARGET,
    ACTION_LAYER,
    ACTION_PROFILE,
    ACTION_EXPOSURE,
    ACTION_CHANNEL,
    /* These three turn on and off. */
    ACTION_FIT_RANGE,
    ACTION_GAMMA,
    ACTION_DEVICE,
    ACTION_OVERLAY, /* of the kind `number` */
    ACTION_GO,      /* to the step `number` of the list */
    ACTION_SCREEN,  /* to the picture of the step's whole frame */
    ACTION_SELECT,  /* `pixel`; one outside the frame selects none */
    ACTION_FOLLOW,  /* the same, but from a whole frame's picture it goes to the pixel's source */
} ActionKind;

typedef struct Action {
    ActionKind kind;
    int number;
    SDL_Point pixel;
} Action;

void session_act(Session *session, Action action);
void session_close(Session *session);
