/* The window, which goes on painting while the session works. */
#pragma once
#include "session.h"

/* Opens the session, and returns when the user quits. If that is in the middle of an action, the process ends.
 * After a failure, the session's `problem` says why. */
bool window_run(Session *session);
