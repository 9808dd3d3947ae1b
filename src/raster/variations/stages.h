/* The choices that act while the stages run. */
#pragma once
#include "raster/subpass/hooks.h"

extern const VrsHooks vrs_varying_hooks;
