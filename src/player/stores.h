/* Reading the buffers and images that a pass's shaders may have stored to. */
#pragma once
#include "scene/model.h"

#include <vrsref/play.h>

/* Whether the player has made the object, as it does for all that the passes played so far use. */
bool vrs_player_has_object(const VrsPlayer *player, const VrsObject *object);

/* Copies the part as it stands now: `store->captured.size` bytes. The player must have the object. */
bool vrs_player_read_store(VrsPlayer *player, const VrsSceneStore *store, void *bytes, VrsError *error);
