/* Showing the diff the rate attachment or the density map, and reading either as it asks. */
#pragma once
#include "raster/choices.h"
#include "raster/subpass/subpass.h"

/* False when memory runs out. */
bool vrs_vary_maps(VrsSubpass *subpass, const VrsChoices *choices);
