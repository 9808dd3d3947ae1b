/* How the diff asks for the bounds of a pass, through VrsChoices, and what it gets. See docs/architecture.md. */
#pragma once
#include "image/format.h"
#include "simd/tile.h"

typedef enum VrsOriginKind {
    VRS_ORIGIN_VERTEX_SHADER, /* these three have a word */
    VRS_ORIGIN_GEOMETRY_SHADER,
    VRS_ORIGIN_FRAGMENT_SHADER,
    VRS_ORIGIN_UNWRITTEN_INPUT,  /* the fragment shader reads what the stage before lacks; `word` is the VrsSlot */
    VRS_ORIGIN_UNWRITTEN_OUTPUT, /* it has no such component for the attachment; likewise */
    VRS_ORIGIN_NOT_LOADED,       /* VK_ATTACHMENT_LOAD_OP_DONT_CARE; there is no draw */
} VrsOriginKind;

/* Why some components of a sample are undefined. If they have several causes, this is one of them. */
typedef struct VrsOrigin {
    uint32_t draw;           /* from 1 in the render pass */
    uint32_t components : 4; /* bit n: component n is undefined. If there is none, the rest means nothing */
    uint32_t kind : 4;       /* VrsOriginKind */
    uint32_t word : 24;      /* the offset of the instruction in that stage's SPIR-V */
} VrsOrigin;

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
    const VrsOrigin *origins; /* NULL if all is defined */
} VrsTileBounds;

/* Of the sample of framebuffer pixel x, y in `origins`, and times format->bytes in `low` and `high`. */
static inline size_t vrs_bounds_index(uint32_t x, uint32_t y, uint32_t sample) {
    return ((size_t)sample * VRS_TILE_SIZE + y % VRS_TILE_SIZE) * VRS_TILE_SIZE + x % VRS_TILE_SIZE;
}

/* The pass is drawn as the other choices say, but its own picture is unspecified where a fragment may be discarded. Any
 * thread may call the functions, and several at once. */
typedef struct VrsBoundsRequest {
    void *user;
    /* Which cells of a tile that VrsChoices.wants has let through: bit vrs_cell_at(). NULL wants them all. Fragments
     * outside them are mostly not shaded with bounds. */
    VrsCellSet (*wants)(void *user, VkRect2D tile, uint32_t layer);
    /* Called once for each tile with such cells and each attachment that the pass stores or resolves to. */
    void (*take)(void *user, const VrsTileBounds *bounds);
    /* The device's subPixelPrecisionBits. If it is 0, vertices lie exactly where the other choices put them. */
    uint32_t subpixel_bits;
} VrsBoundsRequest;
