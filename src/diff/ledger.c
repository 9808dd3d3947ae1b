#include "diff/ledger.h"

#include "base/array.h"
#include "base/util.h"
#include "rate/attachment.h"
#include "rate/rules.h"

#include <stdlib.h>
#include <string.h>

/* A state has a slot for each primitive and attachment value. The last of each stands for all that are too large. */
enum { VALUES = VRS_RATE_CODE_COUNT + 1, SLOTS_PER_STATE = VALUES * VALUES };

/* Callbacks cannot fail, so a lack of memory is kept for the end of the rendering. */
static bool succeeded(VrsLedger *ledger, bool allocated) {
    ledger->out_of_memory |= !allocated;
    return allocated;
}

void vrs_ledger_note_attachment(VrsLedger *ledger, const VrsRateAttachment *attachment) {
    const VkExtent2D size = ledger->rate_texel = attachment->texel_size;
    const VkExtent2D grid = {vrs_divide_up(ledger->extent.width, size.width),
                             vrs_divide_up(ledger->extent.height, size.height)};
    if (ledger->is_complete || !succeeded(ledger, VRS_RESERVE(&ledger->attachments, &ledger->attachment_capacity,
                                                              ledger->attachment_count + 1)))
        return;
    uint8_t *value = malloc((size_t)grid.width * grid.height * ledger->extent.depth);
    ledger->attachments[ledger->attachment_count++] = (VrsRateTexels){size, attachment->extent, grid, value};
    for (uint32_t layer = 0; layer < ledger->extent.depth && succeeded(ledger, value); layer++)
        for (uint32_t y = 0; y < grid.height; y++)
            for (uint32_t x = 0; x < grid.width; x++)
                *value++ = attachment->value_at(attachment->pass, x * size.width, y * size.height, layer);
}

void vrs_ledger_note_draw(VrsLedger *ledger, uint32_t draw, uint32_t traits, const char *label) {
    if (draw <= ledger->draw_count || !succeeded(ledger, VRS_RESERVE(&ledger->draws, &ledger->draw_capacity, draw)))
        return;
    while (ledger->draw_count < draw)
        ledger->draws[ledger->draw_count++].state = VRS_NO_SLOT;
    ledger->draws[draw - 1].attachment = ledger->attachment_count - 1;
    ledger->draws[draw - 1].traits = traits;
    ledger->traits |= traits;
    if (label)
        succeeded(ledger, (ledger->draws[draw - 1].label = strdup(label)) != NULL);
}

static bool same_state(const VrsRateQuery *a, const VrsRateQuery *b) {
    const VrsRateInputs x = vrs_rate_inputs(a), y = vrs_rate_inputs(b);
    return vrs_rate_equal(x.sources[VRS_STEP_PIPELINE].result, y.sources[VRS_STEP_PIPELINE].result) &&
           x.sources[VRS_STEP_PIPELINE].illegal == y.sources[VRS_STEP_PIPELINE].illegal && x.ops[0] == y.ops[0] &&
           x.ops[1] == y.ops[1] && a->has_primitive == b->has_primitive && a->has_attachment == b->has_attachment &&
           a->samples == b->samples && a->conditions == b->conditions && a->open_conditions == b->open_conditions &&
           a->min_sample_shading == b->min_sample_shading;
}

static uint32_t find_state(VrsLedger *ledger, const VrsRateQuery *query) {
    for (uint32_t i = 0; i < ledger->state_count; i++)
        if (same_state(&ledger->states[i], query))
            return i;
    const uint32_t count = ledger->state_count;
    if (!succeeded(ledger, VRS_RESERVE(&ledger->states, &ledger->state_capacity, count + 1) &&
                               VRS_RESERVE(&ledger->slots, &ledger->slot_capacity, (count + 1) * SLOTS_PER_STATE)))
        return VRS_NO_SLOT;
    ledger->slot_count += SLOTS_PER_STATE;
    ledger->states[count] = *query;
    return ledger->state_count++;
}

static uint32_t slot_of_values(const VrsLedger *ledger, uint32_t state, uint32_t primitive, uint32_t attachment) {
    const VrsRateQuery *query = &ledger->states[state];
    return state * SLOTS_PER_STATE + (query->has_primitive ? VRS_MIN(primitive, VALUES - 1) * VALUES : 0) +
           (query->has_attachment ? VRS_MIN(attachment, VALUES - 1) : 0);
}

uint32_t vrs_ledger_slot_of(const VrsLedger *ledger, uint32_t state, uint32_t primitive, uint32_t texel) {
    const VrsRateQuery *query = &ledger->states[state];
    return slot_of_values(ledger, state, primitive,
                          vrs_attachment_value(texel, query->supersample_rates || query->no_invocation_rates));
}

VrsRateQuery vrs_ledger_query(const VrsLedger *ledger, uint32_t slot) {
    VrsRateQuery query = ledger->states[slot / SLOTS_PER_STATE];
    query.primitive = slot % SLOTS_PER_STATE / VALUES;
    query.attachment = slot % VALUES;
    return query;
}

static void fill_slot(VrsLedger *ledger, uint32_t slot, VrsRate decided) {
    const VrsRateQuery query = vrs_ledger_query(ledger, slot);
    const VrsRateInputs inputs = vrs_rate_inputs(&query);
    ledger->slots[slot] = (VrsRateSlot){.decided = decided,
                                        .chosen = decided,
                                        .undefined = vrs_has_illegal_source(&inputs),
                                        .legal = vrs_rate_legal(ledger->device, &query)};
}

VrsRateSlot *vrs_ledger_note_rate(VrsLedger *ledger, uint32_t draw, const VrsRateQuery *query, VrsRate decided) {
    if (draw == 0 || draw > ledger->draw_count || vrs_ledger_has_density(ledger))
        return NULL;
    uint32_t *state = &ledger->draws[draw - 1].state;
    if (*state == VRS_NO_SLOT && (*state = find_state(ledger, query)) == VRS_NO_SLOT)
        return NULL;
    const uint32_t slot = slot_of_values(ledger, *state, query->primitive, query->attachment);
    if (!ledger->slots[slot].legal)
        fill_slot(ledger, slot, decided);
    return &ledger->slots[slot];
}

static uint32_t region_slot(const VrsLedger *ledger, uint32_t x, uint32_t y, uint32_t layer) {
    const VkExtent2D grid = ledger->region_grid;
    const bool inside = x < grid.width && y < grid.height && layer < ledger->extent.depth;
    return inside ? (layer * grid.height + y) * grid.width + x : VRS_NO_SLOT;
}

/* Regions that are smaller than a texel share its window, which is wide. */
static const float *coarsest_around(const VrsLedger *ledger, const VrsRateSlot *slot, const VrsDensityRegion *region) {
    const VrsRateSlot *before[] = {region->x ? slot - 1 : NULL, region->y ? slot - ledger->region_grid.width : NULL};
    for (size_t i = 0; i < VRS_COUNT(before); i++)
        if (before[i] && before[i]->legal && before[i]->texel.x == region->texel.x &&
            before[i]->texel.y == region->texel.y)
            return before[i]->coarsest;
    return vrs_density_coarsest(region->map, region->texel, ledger->device->choices.density_filter_radius);
}

static void fill_region(const VrsLedger *ledger, VrsRateSlot *slot, const VrsDensityRegion *region, VrsRate decided) {
    const float *own = vrs_density_coarsest(region->map, region->texel, 0),
                *coarsest = coarsest_around(ledger, slot, region);
    *slot = (VrsRateSlot){.decided = decided,
                          .chosen = decided,
                          .undefined = !vrs_density_is_defined(coarsest[0], coarsest[1]),
                          .legal = vrs_density_legal(coarsest[0], coarsest[1]),
                          .texel = region->texel,
                          .density = {own[0], own[1]},
                          .coarsest = {coarsest[0], coarsest[1]}};
}

VrsRateSlot *vrs_ledger_note_region(VrsLedger *ledger, const VrsDensityRegion *region, VrsRate decided) {
    if (!vrs_ledger_has_density(ledger)) {
        const VkExtent2D grid = {vrs_divide_up(ledger->extent.width, region->size.width),
                                 vrs_divide_up(ledger->extent.height, region->size.height)};
        const uint32_t count = grid.width * grid.height * ledger->extent.depth;
        if (!succeeded(ledger, VRS_RESERVE(&ledger->slots, &ledger->slot_capacity, count)))
            return NULL;
        ledger->slot_count = count;
        ledger->region = region->size;
        ledger->region_grid = grid;
    }
    const uint32_t index = region_slot(ledger, region->x, region->y, region->layer);
    if (index == VRS_NO_SLOT)
        return NULL;
    VrsRateSlot *slot = &ledger->slots[index];
    if (!slot->legal)
        fill_region(ledger, slot, region, decided);
    return slot;
}

void vrs_ledger_complete(VrsLedger *ledger, const VrsPixelRecord *records) {
    ledger->is_complete = true;
    if (vrs_ledger_has_density(ledger))
        return;
    const size_t pixels = (size_t)ledger->extent.width * ledger->extent.height * ledger->extent.depth;
    for (size_t i = 0; i < pixels; i++)
        if (records[i].draw)
            ledger->attachment_values |=
                1u << VRS_MIN(vrs_attachment_value(records[i].attachment_rate, records[i].enums), VALUES - 1);
    /* The rasterizer's tables hold no values past 15, but records do. */
    for (uint32_t slot = 0; slot < ledger->slot_count; slot++) {
        const VrsRateQuery query = vrs_ledger_query(ledger, slot);
        if (VRS_MAX(query.primitive, query.attachment) == VALUES - 1) {
            const VrsRateInputs inputs = vrs_rate_inputs(&query);
            ledger->slots[slot].undefined = vrs_has_illegal_source(&inputs);
        }
    }
}

uint32_t vrs_ledger_slot_at(const VrsLedger *ledger, const VrsPixelRecord *record, uint32_t x, uint32_t y,
                            uint32_t layer) {
    if (vrs_ledger_has_density(ledger))
        return region_slot(ledger, x / ledger->region.width, y / ledger->region.height, layer);
    if (record->draw == 0 || record->draw > ledger->draw_count || ledger->draws[record->draw - 1].state == VRS_NO_SLOT)
        return VRS_NO_SLOT;
    return slot_of_values(ledger, ledger->draws[record->draw - 1].state, record->primitive_rate,
                          vrs_attachment_value(record->attachment_rate, record->enums));
}

bool vrs_ledger_in_play(const VrsLedger *ledger, uint32_t slot) {
    const VrsRateSlot *entry = &ledger->slots[slot];
    if (!entry->legal || entry->undefined)
        return false;
    /* A rate that draws nothing leaves no record. */
    return vrs_ledger_has_density(ledger) || !ledger->states[slot / SLOTS_PER_STATE].has_attachment ||
           entry->decided.invocations == 0 || ledger->attachment_values >> slot % VALUES & 1;
}

VrsRate vrs_slot_alternative(const VrsRateSlot *slot, uint32_t number) {
    VrsRateSet others = slot->undefined ? 0 : slot->legal & ~vrs_rate_bit(slot->decided);
    for (; others && number > 1; number--)
        others &= others - 1;
    return others ? vrs_rate_decode(__builtin_ctz(others), true) : slot->decided;
}

void vrs_ledger_finish(VrsLedger *ledger) {
    for (uint32_t i = 0; i < ledger->draw_count; i++)
        free(ledger->draws[i].label);
    for (uint32_t i = 0; i < ledger->attachment_count; i++)
        free(ledger->attachments[i].values);
    free(ledger->attachments);
    free(ledger->draws);
    free(ledger->states);
    free(ledger->slots);
}
