/* Bringing a session's results up to date with its choices. Each function leaves its failure in `problem`. */
#pragma once
#include "session.h"

/* With its colours and its overlay. */
void update_frame(Session *session);
void update_overlay(Session *session);
void update_history(Session *session);

void forget_verdict(Session *session);
void forget_presented(Session *session);

/* False if the scene has no whole frames, or the chosen step's has no picture. */
bool find_screen(const Session *session, FrameChoice *screen, VrsError *error);
