#include "diff/decisions.h"

#include "base/array.h"
#include "base/assert.h"
#include "base/util.h"
#include "rate/attachment.h"
#include "rate/rules.h"

#include <stdlib.h>
#include <string.h>

/* A state has a slot for each primitive and attachment value. The last of each stands for all that are too large. */
enum { VALUES = VRS_RATE_CODE_COUNT + 1, SLOTS_PER_STATE = VALUES * VALUES };

/* Callbacks cannot fail, so a lack of memory is kept for the end of the rendering. */
static bool succeeded(VrsDecisions *decisions, bool allocated) {
    decisions->out_of_memory |= !allocated;
    return allocated;
}

void vrs_decisions_note_attachment(VrsDecisions *decisions, const VrsRateAttachment *attachment) {
    const VkExtent2D size = decisions->rate_texel = attachment->texel_size;
    const VkExtent2D grid = {vrs_divide_up(decisions->extent.width, size.width),
                             vrs_divide_up(decisions->extent.height, size.height)};
    if (decisions->is_complete ||
        !succeeded(decisions, VRS_RESERVE(&decisions->attachments, &decisions->attachment_capacity,
                                          decisions->attachment_count + 1)))
        return;
    uint8_t *value = malloc((size_t)grid.width * grid.height * decisions->extent.depth);
    decisions->attachments[decisions->attachment_count++] = (VrsRateTexels){size, attachment->extent, grid, value};
    for (uint32_t layer = 0; layer < decisions->extent.depth && succeeded(decisions, value); layer++)
        for (uint32_t y = 0; y < grid.height; y++)
            for (uint32_t x = 0; x < grid.width; x++)
                *value++ = attachment->value_at(attachment->pass, x * size.width, y * size.height, layer);
}

void vrs_decisions_note_draw(VrsDecisions *decisions, uint32_t draw, uint32_t traits, const char *label) {
    if (draw <= decisions->draw_count ||
        !succeeded(decisions, VRS_RESERVE(&decisions->draws, &decisions->draw_capacity, draw)))
        return;
    while (decisions->draw_count < draw)
        decisions->draws[decisions->draw_count++].state = VRS_NO_SLOT;
    decisions->draws[draw - 1].attachment = decisions->attachment_count - 1;
    decisions->draws[draw - 1].traits = traits;
    decisions->traits |= traits;
    if (label)
        succeeded(decisions, (decisions->draws[draw - 1].label = strdup(label)) != NULL);
}

static bool same_state(const VrsRateQuery *a, const VrsRateQuery *b) {
    const VrsRateInputs x = vrs_rate_inputs(a), y = vrs_rate_inputs(b);
    return vrs_rate_equal(x.sources[VRS_STEP_PIPELINE].result, y.sources[VRS_STEP_PIPELINE].result) &&
           x.sources[VRS_STEP_PIPELINE].illegal == y.sources[VRS_STEP_PIPELINE].illegal && x.ops[0] == y.ops[0] &&
           x.ops[1] == y.ops[1] && a->has_primitive == b->has_primitive && a->has_attachment == b->has_attachment &&
           a->samples == b->samples && a->conditions == b->conditions && a->open_conditions == b->open_conditions &&
           a->min_sample_shading == b->min_sample_shading;
}

static uint32_t find_state(VrsDecisions *decisions, const VrsRateQuery *query) {
    for (uint32_t i = 0; i < decisions->state_count; i++)
        if (same_state(&decisions->states[i], query))
            return i;
    const uint32_t count = decisions->state_count;
    if (!succeeded(decisions,
                   VRS_RESERVE(&decisions->states, &decisions->state_capacity, count + 1) &&
                       VRS_RESERVE(&decisions->slots, &decisions->slot_capacity, (count + 1) * SLOTS_PER_STATE)))
        return VRS_NO_SLOT;
    decisions->slot_count += SLOTS_PER_STATE;
    decisions->states[count] = *query;
    return decisions->state_count++;
}

static uint32_t slot_of_values(const VrsDecisions *decisions, uint32_t state, uint32_t primitive, uint32_t attachment) {
    const VrsRateQuery *query = &decisions->states[state];
    return state * SLOTS_PER_STATE + (query->has_primitive ? VRS_MIN(primitive, VALUES - 1) * VALUES : 0) +
           (query->has_attachment ? VRS_MIN(attachment, VALUES - 1) : 0);
}

uint32_t vrs_slot_of(const VrsDecisions *decisions, uint32_t state, uint32_t primitive, uint32_t texel) {
    const VrsRateQuery *query = &decisions->states[state];
    return slot_of_values(decisions, state, primitive,
                          vrs_attachment_value(texel, query->supersample_rates || query->no_invocation_rates));
}

VrsRateQuery vrs_slot_query(const VrsDecisions *decisions, uint32_t slot) {
    VRS_ASSERT(slot < decisions->slot_count && !vrs_has_density_map(decisions));
    VrsRateQuery query = decisions->states[slot / SLOTS_PER_STATE];
    query.primitive = slot % SLOTS_PER_STATE / VALUES;
    query.attachment = slot % VALUES;
    return query;
}

static void fill_slot(VrsDecisions *decisions, uint32_t slot, VrsRate decided) {
    const VrsRateQuery query = vrs_slot_query(decisions, slot);
    const VrsRateInputs inputs = vrs_rate_inputs(&query);
    decisions->slots[slot] = (VrsRateSlot){.decided = decided,
                                           .chosen = decided,
                                           .undefined = vrs_has_illegal_source(&inputs),
                                           .legal = vrs_rate_legal(decisions->device, &query)};
}

VrsRateSlot *vrs_decisions_note_rate(VrsDecisions *decisions, uint32_t draw, const VrsRateQuery *query,
                                     VrsRate decided) {
    if (draw == 0 || draw > decisions->draw_count || vrs_has_density_map(decisions))
        return NULL;
    uint32_t *state = &decisions->draws[draw - 1].state;
    if (*state == VRS_NO_SLOT && (*state = find_state(decisions, query)) == VRS_NO_SLOT)
        return NULL;
    const uint32_t slot = slot_of_values(decisions, *state, query->primitive, query->attachment);
    if (!decisions->slots[slot].legal)
        fill_slot(decisions, slot, decided);
    return &decisions->slots[slot];
}

static uint32_t region_slot(const VrsDecisions *decisions, uint32_t x, uint32_t y, uint32_t layer) {
    const VkExtent2D grid = decisions->region_grid;
    const bool inside = x < grid.width && y < grid.height && layer < decisions->extent.depth;
    return inside ? (layer * grid.height + y) * grid.width + x : VRS_NO_SLOT;
}

/* Regions that are smaller than a texel share its window, which is wide. */
static const float *coarsest_around(const VrsDecisions *decisions, const VrsRateSlot *slot,
                                    const VrsDensityRegion *region) {
    const VrsRateSlot *before[] = {region->x ? slot - 1 : NULL, region->y ? slot - decisions->region_grid.width : NULL};
    for (size_t i = 0; i < VRS_COUNT(before); i++)
        if (before[i] && before[i]->legal && before[i]->texel.x == region->texel.x &&
            before[i]->texel.y == region->texel.y)
            return before[i]->coarsest;
    return vrs_density_coarsest(region->map, region->texel, decisions->device->choices.density_filter_radius);
}

static void fill_region(const VrsDecisions *decisions, VrsRateSlot *slot, const VrsDensityRegion *region,
                        VrsRate decided) {
    const float *own = vrs_density_coarsest(region->map, region->texel, 0),
                *coarsest = coarsest_around(decisions, slot, region);
    *slot = (VrsRateSlot){.decided = decided,
                          .chosen = decided,
                          .undefined = !vrs_density_is_defined(coarsest[0], coarsest[1]),
                          .legal = vrs_density_legal(coarsest[0], coarsest[1]),
                          .texel = region->texel,
                          .density = {own[0], own[1]},
                          .coarsest = {coarsest[0], coarsest[1]}};
}

VrsRateSlot *vrs_decisions_note_region(VrsDecisions *decisions, const VrsDensityRegion *region, VrsRate decided) {
    if (!vrs_has_density_map(decisions)) {
        const VkExtent2D grid = {vrs_divide_up(decisions->extent.width, region->size.width),
                                 vrs_divide_up(decisions->extent.height, region->size.height)};
        const uint32_t count = grid.width * grid.height * decisions->extent.depth;
        if (!succeeded(decisions, VRS_RESERVE(&decisions->slots, &decisions->slot_capacity, count)))
            return NULL;
        decisions->slot_count = count;
        decisions->region = region->size;
        decisions->region_grid = grid;
    }
    const uint32_t index = region_slot(decisions, region->x, region->y, region->layer);
    if (index == VRS_NO_SLOT)
        return NULL;
    VrsRateSlot *slot = &decisions->slots[index];
    if (!slot->legal)
        fill_region(decisions, slot, region, decided);
    return slot;
}

void vrs_decisions_complete(VrsDecisions *decisions, const VrsPixelRecord *records) {
    decisions->is_complete = true;
    if (vrs_has_density_map(decisions))
        return;
    const size_t pixels = (size_t)decisions->extent.width * decisions->extent.height * decisions->extent.depth;
    for (size_t i = 0; i < pixels; i++)
        if (records[i].draw)
            decisions->attachment_values |=
                1u << VRS_MIN(vrs_attachment_value(records[i].attachment_rate, records[i].enums), VALUES - 1);
    /* The rasterizer's tables hold no values past 15, but records do. */
    for (uint32_t slot = 0; slot < decisions->slot_count; slot++) {
        const VrsRateQuery query = vrs_slot_query(decisions, slot);
        if (VRS_MAX(query.primitive, query.attachment) == VALUES - 1) {
            const VrsRateInputs inputs = vrs_rate_inputs(&query);
            decisions->slots[slot].undefined = vrs_has_illegal_source(&inputs);
        }
    }
}

uint32_t vrs_slot_at(const VrsDecisions *decisions, const VrsPixelRecord *record, uint32_t x, uint32_t y,
                     uint32_t layer) {
    if (vrs_has_density_map(decisions))
        return region_slot(decisions, x / decisions->region.width, y / decisions->region.height, layer);
    if (record->draw == 0 || record->draw > decisions->draw_count ||
        decisions->draws[record->draw - 1].state == VRS_NO_SLOT)
        return VRS_NO_SLOT;
    return slot_of_values(decisions, decisions->draws[record->draw - 1].state, record->primitive_rate,
                          vrs_attachment_value(record->attachment_rate, record->enums));
}

bool vrs_slot_is_used(const VrsDecisions *decisions, uint32_t slot) {
    VRS_ASSERT(slot < decisions->slot_count);
    const VrsRateSlot *entry = &decisions->slots[slot];
    if (!entry->legal || entry->undefined)
        return false;
    /* A rate that draws nothing leaves no record. */
    return vrs_has_density_map(decisions) || !decisions->states[slot / SLOTS_PER_STATE].has_attachment ||
           entry->decided.invocations == 0 || decisions->attachment_values >> slot % VALUES & 1;
}

VrsRate vrs_slot_alternative(const VrsRateSlot *slot, uint32_t number) {
    VrsRateSet others = slot->undefined ? 0 : slot->legal & ~vrs_rate_bit(slot->decided);
    for (; others && number > 1; number--)
        others &= others - 1;
    return others ? vrs_rate_decode(__builtin_ctz(others), true) : slot->decided;
}

void vrs_decisions_finish(VrsDecisions *decisions) {
    for (uint32_t i = 0; i < decisions->draw_count; i++)
        free(decisions->draws[i].label);
    for (uint32_t i = 0; i < decisions->attachment_count; i++)
        free(decisions->attachments[i].values);
    free(decisions->attachments);
    free(decisions->draws);
    free(decisions->states);
    free(decisions->slots);
}
