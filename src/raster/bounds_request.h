/* How the diff asks for the bounds of a pass, through VrsChoices, and what it gets. See docs/architecture.md. */
#pragma once
#include "image/format.h"
#include "simd/tile.h"

struct VrsProgramInfo;

typedef enum VrsOriginKind {
    VRS_FROM_VERTEX_SHADER, /* these seven have a word, and are in the order of VrsStage */
    VRS_FROM_CONTROL_SHADER,
    VRS_FROM_EVALUATION_SHADER,
    VRS_FROM_GEOMETRY_SHADER,
    VRS_FROM_TASK_SHADER,
    VRS_FROM_MESH_SHADER,
    VRS_FROM_FRAGMENT_SHADER,
    VRS_FROM_MISSING_INPUT,   /* the fragment shader reads what the stage before lacks; `word` is the VrsSlot */
    VRS_FROM_MISSING_OUTPUT,  /* it has no such component for the attachment; likewise */
    VRS_FROM_UNREPRESENTABLE, /* its output is an integer that the format cannot hold; likewise */
    VRS_FROM_LOAD_OP,         /* VK_ATTACHMENT_LOAD_OP_DONT_CARE; there is no draw */
} VrsOriginKind;

/* Why some components of a sample may be anything. If they have several causes, this is one of them. */
typedef struct VrsSampleOrigin {
    uint32_t draw;             /* from 1 in the render pass */
    uint32_t components : 4;   /* bit n stands for component n. If there is none, the rest means nothing */
    uint32_t kind : 4;         /* VrsOriginKind */
    uint32_t is_undefined : 1; /* for certain, as VRS_ORIGIN_UNDEFINED has it */
    uint32_t word : 23;        /* the offset of the instruction in that stage's SPIR-V */
} VrsSampleOrigin;

/* What a device may leave in one aspect of one attachment, in one tile. It lasts as long as the callback.
 *
 * `low` and `high` are packed texels. Each component of theirs is an end of the values that it may have, in the order
 * of the numbers that they decode to. A float that reaches from the format's lowest value to infinity may be a NaN. */
typedef struct VrsTileBounds {
    uint32_t attachment; /* its index in the framebuffer; in dynamic rendering, among the colour attachments, or 0 */
    VkImageAspectFlagBits aspect;
    bool is_resolve;
    const VrsFormat *format; /* of the aspect alone */
    uint32_t samples;
    VkRect2D area; /* within the render area */
    uint32_t layer;
    VrsCellSet cells; /* those that were wanted; the others hold anything */
    const uint8_t *low, *high;
    const VrsSampleOrigin *origins; /* may be NULL if all is defined */
} VrsTileBounds;

/* Of the sample of framebuffer pixel x, y in `origins`, and times format->bytes in `low` and `high`. */
static inline size_t vrs_bounds_index(uint32_t x, uint32_t y, uint32_t sample) {
    return ((size_t)sample * VRS_TILE_SIZE + y % VRS_TILE_SIZE) * VRS_TILE_SIZE + x % VRS_TILE_SIZE;
}

/* The pass is drawn as the other choices say, but what it leaves in its attachments, records and statistics is
 * unspecified. Any thread may call the functions, and several at once. */
typedef struct VrsBoundsRequest {
    void *user;
    /* Called once for each tile with cells that VrsChoices.wants, and each attachment that the pass stores or resolves
     * to. One that only a later subpass needs may be given too. May be NULL. */
    void (*take)(void *user, const VrsTileBounds *bounds);
    /* If not NULL, is told of each draw, by one thread at a time. `stages` has one for each VrsStage, and lasts as long
     * as the pipeline. */
    void (*shaders)(void *user, uint32_t draw, const struct VrsProgramInfo *stages);
    /* The device's subPixelPrecisionBits. If it is 0, vertices lie exactly where the other choices put them. */
    uint32_t subpixel_bits;
    struct VrsLookupBounds *lookups; /* for VrsBindings.lookup_bounds; may be NULL */
    /* If not NULL, gives the texel that the device itself had in a colour attachment when a later subpass read it, or
     * NULL where that is not known. Such a read has that value, and not the attachment's bounds. */
    const uint8_t *(*read)(void *user, const VrsTileBounds *attachment, VkOffset3D pixel, uint32_t sample);
    /* The depth test takes a fragment's depth as anywhere within its bounds, and not as the reference's. */
    bool tests_depth_ends;
    /* Stored colours are left at an end of their bounds: the high one in these lanes of each cell, else the low one. */
    bool leaves_ends;
    VrsLaneMask high_ends;
    /* If not NULL, is told of each fragment that may write the colour of `pixel`, in order: for each component, the
     * instruction that widened it most, or word 0. That makes shading slower. */
    void (*widened)(void *user, uint32_t attachment, uint32_t sample, const VrsSampleOrigin wideners[4]);
    VkOffset3D pixel; /* z is the layer */
} VrsBoundsRequest;
