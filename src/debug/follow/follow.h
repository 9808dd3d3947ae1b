/* Following a presented pixel back through a whole frame, to the draw that made its surface: docs/explain.md.
 * Each step on the way is played alone, from the inputs that the capture stores. */
#pragma once
#include "debug/replay.h"
#include "scene/steps.h"

#define VRS_ANY_SAMPLE UINT32_MAX

typedef struct VrsTexel {
    const VrsObject *image; /* of one step */
    VkImageAspectFlagBits aspect;
    uint32_t level, layer, sample;
    VkOffset2D at;
} VrsTexel;

typedef enum VrsHopKind {
    VRS_HOP_PRESENT,
    VRS_HOP_DRAW,
    VRS_HOP_BLEND, /* a draw that left more of what was there than it added */
    VRS_HOP_DISPATCH,
    VRS_HOP_RESOLVE,
    VRS_HOP_COPY,
    VRS_HOP_BLIT,
    VRS_HOP_CLEAR,
    VRS_HOP_UPLOAD, /* from a buffer */
} VrsHopKind;

enum { VRS_HOP_READS = 3 };

/* How a step made a texel. */
typedef struct VrsHop {
    VrsHopKind kind;
    uint32_t step;
    VrsTexel texel;
    uint32_t draw; /* 0 for none */
    const char *label;
    VrsRate rate;
    /* Of a shader: the image that is followed, and the heaviest others, with their shares of the weight. */
    struct VrsHopRead {
        const VrsObject *image; /* NULL from the last on */
        float share;
    } reads[VRS_HOP_READS];
} VrsHop;

/* It holds pointers into the scene and the player. All zero is empty. */
typedef struct VrsPixelPath {
    uint32_t frame;
    VrsHop *hops; /* from the screen backwards */
    size_t hop_count, hop_capacity;
    /* If the last hop is a draw: its fragment, among those that its pass has on that pixel. Else NULL. */
    const VrsFragmentRecord *surface;
    VrsFragmentList fragments;
    VrsError obstacle;        /* unless its message is empty: why the path could not be followed to its end */
    VrsError picture_problem; /* likewise: why it starts from an earlier picture than the presented one */
    VrsArena arena;
} VrsPixelPath;

/* `player` is an ordinary one, on the reference. `frame` may be VRS_LAST_FRAME. The pixel's z is the layer. Free the
 * path even if this fails. */
VRS_API bool vrs_tool_follow_pixel(VrsPixelPath *path, VrsPlayer *player, const VrsScene *scene, uint32_t frame,
                                   VkOffset3D pixel, VrsError *error);
VRS_API void vrs_tool_free_path(VrsPixelPath *path);
