/* The life of a tile's bounds: from loads and clears until they are given to whoever asked. */
#pragma once
#include "raster/bounds/state.h"

/* Finds or adds the subpass's attachments. */
bool vrs_keep_attachments(VrsPassBounds *pass);
void vrs_free_kept_attachments(VrsPassBounds *pass);

/* Of the thread's tile. NULL, without a failure, while memory has the exact values. */
VrsTileRanges *vrs_find_ranges(const VrsBoundsThread *thread, const VrsKeptAttachment *attachment);
/* The same, made if need be. New planes hold anything. */
VrsTileRanges *vrs_make_ranges(const VrsBoundsThread *thread, VrsKeptAttachment *attachment);

/* These make what is not there yet, with nothing undefined and nothing in doubt. */
bool vrs_make_origins(const VrsPassBounds *pass, VrsTileRanges *ranges);
bool vrs_make_doubts(const VrsPassBounds *pass, VrsTileRanges *ranges);

/* All of these work on the thread's tile. */
bool vrs_load_ranges(VrsBoundsThread *thread);
void vrs_clear_ranges(const VrsBoundsThread *thread, uint32_t attachments, const VkClearValue *value, VkRect2D rect);
/* The stencil's bounds are not followed while it is drawn: this takes them from the tile and from its doubts. */
void vrs_settle_stencil(const VrsBoundsThread *thread);
/* Gives all attachments of the render pass that have not been given, and frees them. */
void vrs_give_ranges(VrsBoundsThread *thread);
