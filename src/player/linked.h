/* The buffers and images of whole frames. All steps that have a resource share one copy of it on the device, so an
 * input whose link holds is simply left there, and any other is loaded from the capture. */
#pragma once
#include "player/player.h"
#include "player/rate_image.h"
#include "scene/steps.h"

typedef struct VrsLinked VrsLinked;

VrsLinked *vrs_linked_create(VrsPlayer *player, VrsError *error);
/* Once the player has let go of the steps' objects. Accepts NULL. */
void vrs_linked_destroy(VrsLinked *linked);

/* Forgets what steps have written, so that no link holds. */
void vrs_linked_restart(VrsLinked *linked);

/* Before the step is prepared: gives each of its buffers and images the shared copy, and the contents that it needs.
 * Sets the player's `has_own_depth`. */
bool vrs_linked_fill(VrsLinked *linked, uint32_t step, VrsError *error);

/* Then overwrites each layer of a rate image or density map with these texels. */
bool vrs_linked_replace(VrsLinked *linked, const VrsObject *view, const VrsData *texels, VrsError *error);

/* Whether the step was played or not. Fails only if memory runs out. */
bool vrs_linked_note_results(VrsLinked *linked, uint32_t step, bool is_played, VrsError *error);
