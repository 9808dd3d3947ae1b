/* The arguments of `vrsref view`, which vrsref-view takes too. */
#pragma once
#include "cli.h"

/* clang-format off */
#define CLI_VIEW_COMMAND(function) {                                                                                   \
    .name = "view",                                                                                                    \
    .summary = "look at a scene's rates and fragments in a window",                                                    \
    .usage = "SCENE [OPTION...]",                                                                                      \
    .details = "The window lists its keys.",                                                                           \
    .options = {{"pixel", "X,Y", "start close to this pixel, and explain it"},                                         \
                {"frame", "N", "start with the picture of this whole frame (default: the last)"},                      \
                {"pass", "N|LABEL", "start with this pass, counted from 0"},                                           \
                {"image", "NAME", "start with this attachment"},                                                       \
                {"layer", "N", "start with this layer, or view under multiview"},                                      \
                {"against", "IMAGE.png", "show the verdict on this picture"},                                          \
                {"device", "gpu|NAME", "show the verdict on what this device draws"},                                  \
                CLI_OPTION_PROFILE},                                                                                   \
    .min_operands = 1,                                                                                                 \
    .max_operands = 1,                                                                                                 \
    .run = (function),                                                                                                 \
}
/* clang-format on */
