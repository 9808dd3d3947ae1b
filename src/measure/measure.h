/* Asking a device which rate it gives each fragment of a pass: docs/diff.md, "Measured rates". */
#pragma once
#include "measure/commands.h"
#include "measure/measurement.h"

#include <vrsref/play.h>

/* Plays an instrumented copy of a measurable pass of the player's scene, on another instance of the player's device. */
bool vrs_measure_pass(const VrsPlayer *player, uint32_t pass, VrsMeasurement *measurement, VrsError *error);

/* How many numbers the reference gives a draw command of the pass that the player has prepared. */
uint32_t vrs_draws_of(const VrsPlayer *player, const VrsCommand *command);
