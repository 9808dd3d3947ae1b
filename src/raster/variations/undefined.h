/* Giving what is undefined other values, so that the diff sees which pixels depend on it. */
#pragma once
#include "raster/raster.h"

/* Before anything is drawn. `poison` is that of VrsChoices. */
void vrs_poison_attachments(VrsPassInfo *pass, int8_t poison);
