/* Shadow maps are large and read sparsely, so decoded blocks would seldom be used again. They are read in place. */
#pragma once
#include "image/bounds/box.h"
#include "image/bounds/range.h"

/* D16 and D32, and the colour formats that are like them. */
bool vrs_holds_depths(const VrsTexture *texture);
TexelRange vrs_range_of_depths(const VrsTexture *texture, Slice slice, Box box);
