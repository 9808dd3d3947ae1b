/* The limits on work, for the counts that a pass takes from buffers. They are read on the host, so on any device. */
#pragma once
#include "player/player.h"

/* Once the pass is prepared and its inputs stand ready. Counts that the pass itself may write are left to the device.
 */
bool vrs_check_buffered_counts(const VrsPlayer *player, const VrsScenePass *pass, VrsError *error);
