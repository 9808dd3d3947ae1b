/* The window, and what its keys and its mouse do. */
#pragma once
#include "session.h"

/* Returns when the user quits. It starts close to the session's pixel, if one is selected. */
bool window_run(Session *session, VrsError *error);
