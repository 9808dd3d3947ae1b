/* Passes with random attachments, states, shaders and vertices, which reach every kernel of the rasterizer. */
#pragma once
#include "canvas.h"

/* The ways to run a pass that must not change a byte. */
typedef struct Manner {
    VrsIsa isa;
    uint32_t threads;
    bool queried, with_statistics; /* each forces the ordered path */
    bool flushed;                  /* after each draw, so that the tiles are stored and loaded again */
    bool with_bounds;              /* which may change the picture */
    Shader fragment;               /* if given, every draw has it, and the picture is another */
} Manner;

/* Returns the digest of its attachments. One seed in four has NaNs, infinities and huge numbers in its vertices. */
uint64_t render_random_pass(uint64_t seed, Manner manner);
/* The same, but gives the canvas, which the caller closes. */
Canvas *draw_random_pass(uint64_t seed, Manner manner);
