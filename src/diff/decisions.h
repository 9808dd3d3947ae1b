/* The rate decisions and density regions of a pass: what the profile made of each, what else is legal, and what the
 * driver under judgement seems to have chosen. The rasterizer's callbacks fill it. */
#pragma once
#include "raster/choices.h"

#include <vrsref/driver.h>

/* One set of inputs to the rate decision, or one region of a density map. A driver may pick any legal rate for it,
 * but the same one throughout. */
typedef struct VrsRateSlot {
    VrsRate decided, chosen;
    bool undefined;      /* an input is one that the specification forbids */
    VrsRateSet legal;    /* empty if the pass has no such slot */
    VrsRateSet measured; /* the legal rates that fit what the device mostly reported here; empty if it did not */
    /* Of a density region. vrs_density_allows() with `coarsest` says which areas are legal there, of any size. */
    VkOffset2D texel;
    float density[2];  /* of that texel */
    float coarsest[2]; /* within the profile's filter radius of it */
} VrsRateSlot;

/* Whether the measurement leaves no choice to be fitted to the picture. */
static inline bool vrs_slot_is_measured(const VrsRateSlot *slot) {
    return __builtin_popcount(slot->measured) == 1;
}

#define VRS_NO_SLOT UINT32_MAX

/* The texels of one subpass's rate attachment that lie under the pass. */
typedef struct VrsRateTexels {
    VkExtent2D texel_size, extent; /* the latter of the whole attachment */
    VkExtent2D grid;               /* of `values`, in each of the pass's layers */
    uint8_t *values;
} VrsRateTexels;

static inline uint8_t vrs_texel_value(const VrsRateTexels *texels, VkOffset2D at, uint32_t layer) {
    return texels->values[((size_t)layer * texels->grid.height + at.y) * texels->grid.width + at.x];
}

typedef struct VrsNotedDraw {
    uint32_t attachment; /* in VrsDecisions.attachments, if its state has one */
    uint32_t state;      /* in VrsDecisions.states, or VRS_NO_SLOT */
    uint32_t traits;
    char *label; /* or NULL */
} VrsNotedDraw;

typedef struct VrsDecisions {
    const VrsRateDevice *device;
    VkExtent3D extent;
    bool out_of_memory, is_complete;

    VrsNotedDraw *draws; /* indexed by the draw's number less one */
    uint32_t draw_count;
    uint32_t traits; /* of all draws */

    /* The distinct queries, whatever their primitive and attachment values. */
    VrsRateQuery *states;
    uint32_t state_count;
    VkExtent2D rate_texel; /* zero without a rate attachment */
    VrsRateTexels *attachments;
    uint32_t attachment_count;
    uint32_t attachment_values; /* a bit for each that a pixel record holds, numbered as in slots */

    VkExtent2D region; /* zero without a density map */
    VkExtent2D region_grid;

    VrsRateSlot *slots;
    uint32_t slot_count;

    size_t attachment_capacity, draw_capacity, state_capacity, slot_capacity;
} VrsDecisions;

static inline bool vrs_has_density_map(const VrsDecisions *decisions) {
    return decisions->region.width != 0;
}

void vrs_decisions_note_attachment(VrsDecisions *decisions, const VrsRateAttachment *attachment);
void vrs_decisions_note_draw(VrsDecisions *decisions, uint32_t draw, uint32_t traits, const char *label);

/* Each returns the slot, which it adds if it is new; or NULL if memory ran out or the region is outside the pass. */
VrsRateSlot *vrs_decisions_note_rate(VrsDecisions *decisions, uint32_t draw, const VrsRateQuery *query,
                                     VrsRate decided);
VrsRateSlot *vrs_decisions_note_region(VrsDecisions *decisions, const VrsDensityRegion *region, VrsRate decided);

/* After the first rendering, with its records. */
void vrs_decisions_complete(VrsDecisions *decisions, const VrsPixelRecord *records);

/* The slot behind the last fragment of a pixel, or VRS_NO_SLOT. */
uint32_t vrs_slot_at(const VrsDecisions *decisions, const VrsPixelRecord *record, uint32_t x, uint32_t y,
                     uint32_t layer);

/* The slot of a state's fragments that have these raw values. */
uint32_t vrs_slot_of(const VrsDecisions *decisions, uint32_t state, uint32_t primitive, uint32_t texel);

/* False if no fragment can have had this slot, or if its rate is undefined. */
bool vrs_slot_is_used(const VrsDecisions *decisions, uint32_t slot);

/* Not for density regions. */
VrsRateQuery vrs_slot_query(const VrsDecisions *decisions, uint32_t slot);

/* The legal rates other than the decided one, counting from 1. Past the last, it is the decided one. */
VrsRate vrs_slot_alternative(const VrsRateSlot *slot, uint32_t number);

static inline uint32_t vrs_draw_traits(const VrsDecisions *decisions, uint32_t draw) {
    return draw && draw <= decisions->draw_count ? decisions->draws[draw - 1].traits : 0;
}

void vrs_decisions_finish(VrsDecisions *decisions);
