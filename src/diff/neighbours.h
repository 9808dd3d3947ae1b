/* Freedoms of coverage that the reference cannot draw: a pixel may then have what its neighbours may. */
#pragma once
#include "diff/evidence.h"

bool vrs_try_neighbours(VrsEvidence *evidence);
