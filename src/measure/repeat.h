/* Whether a device does in a replay what it did in the program's own run. */
#pragma once
#include <vrsref/play.h>

/* Plays a captured pass unchanged, and fails unless that gives the captured bytes. */
bool vrs_check_repeats(VrsPlayer *player, uint32_t pass, VrsError *error);
