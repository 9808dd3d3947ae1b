#include "raster/rates.h"

#include "base/util.h"
#include "raster/choices.h"
#include "rate/attachment.h"
#include "rate/rules.h"

#include <stdlib.h>
#include <string.h>

static uint32_t conditions_of(const VrsPlan *plan) {
    const VrsMultisampleState *multisample = &plan->state.output.multisample;
    const uint32_t traits = plan->linkage.fragment_traits, all_samples = (1u << multisample->samples) - 1;
    return (multisample->sample_shading ? VRS_CONDITION_SAMPLE_SHADING : 0) |
           (traits & VRS_SHADER_HAS_SAMPLE_BUILT_IN ? VRS_CONDITION_SAMPLE_BUILT_IN : 0) |
           (traits & VRS_SHADER_READS_SAMPLE_INPUT ? VRS_CONDITION_SAMPLE_INPUT : 0) |
           (~multisample->mask & all_samples ? VRS_CONDITION_SAMPLE_MASK : 0) |
           (traits & VRS_SHADER_HAS_SAMPLE_MASK ? VRS_CONDITION_SHADER_SAMPLE_MASK : 0) |
           (traits & VRS_SHADER_HAS_DEPTH_OUTPUT ? VRS_CONDITION_DEPTH_STENCIL_WRITE : 0) |
           (plan->dilation ? VRS_CONDITION_CONSERVATIVE : 0) |
           (traits & VRS_SHADER_INTERLOCKS ? VRS_CONDITION_INTERLOCK : 0) |
           (multisample->custom_locations ? VRS_CONDITION_SAMPLE_LOCATIONS : 0);
}

static uint32_t open_conditions_of(const VrsLinkage *linkage) {
    const uint32_t traits = linkage->fragment_traits;
    const bool exports = vrs_exports(linkage, VRS_SLOT_FRAG_DEPTH) || vrs_exports(linkage, VRS_SLOT_FRAG_STENCIL_REF);
    return (traits & VRS_SHADER_HAS_SAMPLE_INPUT && !(traits & VRS_SHADER_READS_SAMPLE_INPUT)
                ? VRS_CONDITION_SAMPLE_INPUT
                : 0) |
           (traits & VRS_SHADER_HAS_DEPTH_OUTPUT && !exports ? VRS_CONDITION_DEPTH_STENCIL_WRITE : 0);
}

static VrsRateQuery query_of(const VrsPlan *plan, const VrsPassInfo *pass) {
    const VrsPipelineRateState *rate = &plan->state.pre_raster.rate;
    return (VrsRateQuery){
        .size_state = {.fragmentSize = rate->size, .combinerOps = {rate->combiners[0], rate->combiners[1]}},
        .enum_state = {.shadingRateType = rate->type,
                       .shadingRate = rate->nv_rate,
                       .combinerOps = {rate->combiners[0], rate->combiners[1]}},
        .dynamic = rate->dynamic,
        .has_primitive = plan->linkage.outputs[VRS_SLOT_PRIMITIVE_SHADING_RATE] != VRS_ABSENT,
        .has_attachment = pass->rate_attachment.data,
        .supersample_rates = pass->features.supersample,
        .no_invocation_rates = pass->features.no_invocation,
        .samples = plan->state.output.multisample.samples,
        .conditions = conditions_of(plan),
        .open_conditions = open_conditions_of(&plan->linkage),
        .min_sample_shading = plan->state.output.multisample.min_sample_shading};
}

static uint8_t size_code(VrsRate rate) {
    return (uint8_t)vrs_rate_code((VrsRate){VRS_CLAMP(rate.width, 1, 4), VRS_CLAMP(rate.height, 1, 4), 1});
}

static VrsFinalRate decide(const VrsPassInfo *pass, const VrsRateQuery *query, uint32_t draw_number) {
    const VrsChoices *choices = pass->controls.choices;
    VrsRateDecision decision;
    vrs_rate_decide(pass->device, query, &decision);
    if (choices && choices->rate && !pass->density.texels) {
        const VrsRate chosen = choices->rate(choices->user, draw_number, query, decision.rate);
        if (vrs_rate_code(chosen) != vrs_rate_code(decision.rate))
            decision.built_in = vrs_rate_code(chosen);
        decision.rate = chosen;
    }
    return (VrsFinalRate){size_code(decision.rate), (uint8_t)VRS_MIN(decision.rate.invocations, query->samples),
                          (uint8_t)decision.built_in};
}

static void decide_all(VrsPlan *plan, const VrsPassInfo *pass, uint32_t draw_number) {
    VrsRateQuery query = plan->query;
    for (query.primitive = 0; query.primitive < (query.has_primitive ? VRS_RATE_CODE_COUNT : 1); query.primitive++)
        for (query.attachment = 0; query.attachment < (query.has_attachment ? VRS_RATE_CODE_COUNT : 1);
             query.attachment++)
            plan->rates[query.primitive][query.attachment] = decide(pass, &query, draw_number);
}

/* NOLINTBEGIN(bugprone-suspicious-memory-comparison): a false difference only costs another table. */
static void recall_or_decide(VrsPlan *plan, const VrsPassInfo *pass, uint32_t draw_number, VrsRateTables *tables) {
    if (memcmp(&tables->device, pass->device, sizeof tables->device) != 0) {
        memcpy(&tables->device, pass->device, sizeof tables->device);
        tables->made = 0;
    }
    for (uint32_t n = 0; n < VRS_MIN(tables->made, VRS_RECENT_RATE_TABLES); n++)
        if (memcmp(&tables->recent[n].query, &plan->query, sizeof plan->query) == 0) {
            memcpy(plan->rates, tables->recent[n].rates, sizeof plan->rates);
            return;
        }
    decide_all(plan, pass, draw_number);
    const uint32_t slot = tables->made++ % VRS_RECENT_RATE_TABLES;
    memcpy(&tables->recent[slot].query, &plan->query, sizeof plan->query);
    memcpy(tables->recent[slot].rates, plan->rates, sizeof plan->rates);
}
/* NOLINTEND(bugprone-suspicious-memory-comparison) */

void vrs_plan_rates(VrsPlan *plan, const VrsPassInfo *pass, uint32_t draw_number, VrsRateTables *tables) {
    const VrsChoices *choices = pass->controls.choices;
    const VrsRateQuery query = plan->query = query_of(plan, pass);
    const VrsRateInputs inputs = vrs_rate_inputs(&query);
    plan->pipeline_rate = (uint8_t)inputs.sources[VRS_STEP_PIPELINE].value;
    plan->enums = inputs.enums;
    plan->whole_pixels = !(query.conditions & VRS_SAMPLE_SHADING_CONDITIONS) &&
                         pass->device->choices.supersamples_at_center != (choices && choices->other_grouping);
    if (choices)
        decide_all(plan, pass, draw_number);
    else
        recall_or_decide(plan, pass, draw_number, tables);
    for (uint32_t primitive = 0; primitive < (query.has_primitive ? VRS_RATE_CODE_COUNT : 1); primitive++) {
        VrsFinalRate *row = plan->rates[primitive];
        for (uint32_t attachment = 0; attachment < (query.has_attachment ? VRS_RATE_CODE_COUNT : 1); attachment++)
            plan->skips_cells |= !row[attachment].invocations;
        /* A density map sets the size. Sample shading still sets the invocations. */
        for (uint32_t size = 0; plan->density && size < VRS_SIZE_CODES; size++)
            row[size] = (VrsFinalRate){(uint8_t)size, row[0].invocations, 0};
    }
}

static uint32_t moved(const VrsChoices *choices, int axis, uint32_t texel, uint32_t size) {
    int64_t at = VRS_MIN(texel, size - 1);
    if (choices)
        at = (choices->map_flip[axis] ? size - 1 - at : at) + choices->map_shift[axis];
    return (uint32_t)VRS_CLAMP(at, 0, (int64_t)size - 1);
}

VrsMapTexel vrs_rate_texel_at(const VrsPassInfo *pass, uint32_t x, uint32_t y, uint32_t layer) {
    const VrsSurface *map = &pass->rate_attachment;
    const VkOffset2D at = vrs_attachment_texel(pass->rate_texel_size, x, y);
    const VrsMapTexel texel = {(uint32_t)at.x, (uint32_t)at.y, vrs_attachment_layer(map->layers, layer)};
    if (pass->features.robust_attachment && (texel.x >= map->width || texel.y >= map->height))
        return texel;
    return (VrsMapTexel){moved(pass->controls.choices, 0, texel.x, map->width),
                         moved(pass->controls.choices, 1, texel.y, map->height), texel.layer};
}

VrsMapTexel vrs_density_texel_at(const VrsPassInfo *pass, VkExtent2D region, uint32_t x, uint32_t y, uint32_t layer) {
    const VrsDensityMap *map = &pass->density;
    layer = vrs_density_layer(pass->view_mask, map->layers, layer);
    const VkOffset2D offset = layer < map->offset_count ? map->offsets[layer] : (VkOffset2D){0};
    const VkOffset2D texel =
        vrs_density_texel(region, (VkExtent2D){map->width, map->height}, offset, (VkOffset2D){(int32_t)x, (int32_t)y});
    return (VrsMapTexel){moved(pass->controls.choices, 0, (uint32_t)texel.x, map->width),
                         moved(pass->controls.choices, 1, (uint32_t)texel.y, map->height), layer};
}

const float *vrs_density_of(const VrsPassInfo *pass, VrsMapTexel texel) {
    const VrsDensityMap *map = &pass->density;
    return map->texels[((size_t)texel.layer * map->height + texel.y) * map->width + texel.x];
}

static uint8_t area_of_region(const VrsPassInfo *pass, const VrsDensityAreas *areas, uint32_t x, uint32_t y,
                              uint32_t layer) {
    const VrsChoices *choices = pass->controls.choices;
    const VkExtent2D size = areas->grain;
    const VrsMapTexel texel = vrs_density_texel_at(pass, areas->region, x * size.width, y * size.height, layer);
    const float *density = vrs_density_of(pass, texel);
    VrsRate area = vrs_density_area(density[0], density[1]);
    if (choices && choices->density) {
        const VrsDensityMap *map = &pass->density;
        const VrsDensityLayer texels = {map->texels + (size_t)texel.layer * map->height * map->width,
                                        {map->width, map->height}};
        area = choices->density(
            choices->user, &(VrsDensityRegion){x, y, layer, size, texels, {(int32_t)texel.x, (int32_t)texel.y}}, area);
    }
    return size_code(area);
}

bool vrs_find_density_areas(VrsDensityAreas *areas, const VrsPassInfo *pass, uint32_t layer_count) {
    const VrsDensityMap *map = &pass->density;
    const VkExtent2D region =
        vrs_density_region_size(pass->device, map->framebuffer, (VkExtent2D){map->width, map->height});
    const bool by_cell = pass->controls.choices && pass->device->choices.density_filter_radius;
    const VkExtent2D grain = by_cell ? (VkExtent2D){VRS_CELL_SIZE, VRS_CELL_SIZE} : region;
    const VkExtent2D count = {(uint32_t)vrs_divide_up(pass->area.offset.x + pass->area.extent.width, grain.width),
                              (uint32_t)vrs_divide_up(pass->area.offset.y + pass->area.extent.height, grain.height)};
    *areas = (VrsDensityAreas){malloc((size_t)count.width * count.height * layer_count + 1), region, grain, count};
    uint8_t *code = areas->codes;
    for (uint32_t layer = 0; code && layer < layer_count; layer++)
        for (uint32_t y = 0; y < count.height; y++)
            for (uint32_t x = 0; x < count.width; x++)
                *code++ = area_of_region(pass, areas, x, y, layer);
    return areas->codes;
}

/* Each format that a rate attachment may have keeps the low byte of its first component first. */
static uint8_t value_at(const VrsPassInfo *pass, const VrsDensityAreas *areas, uint32_t x, uint32_t y, uint32_t layer) {
    if (areas->codes)
        return areas->codes[((size_t)layer * areas->count.height + y / areas->grain.height) * areas->count.width +
                            x / areas->grain.width];
    const VrsMapTexel texel = vrs_rate_texel_at(pass, x, y, layer);
    if (texel.x >= pass->rate_attachment.width || texel.y >= pass->rate_attachment.height)
        return VRS_MISSING_RATE_TEXEL;
    return *vrs_surface_texel(&pass->rate_attachment, texel.x, texel.y, texel.layer, 0);
}

uint8_t vrs_attachment_value_at(const void *pass, uint32_t x, uint32_t y, uint32_t layer) {
    return value_at(pass, &(VrsDensityAreas){0}, x, y, layer);
}

void vrs_find_tile_rates(VrsTileRates *rates, const VrsPassInfo *pass, const VrsDensityAreas *areas, VkRect2D tile,
                         uint32_t layer) {
    *rates = (VrsTileRates){0};
    if (!areas->codes && !pass->rate_attachment.data) {
        rates->cells[0] = ~(VrsCellSet)0;
        rates->present = 1;
        return;
    }
    for (uint32_t y = tile.offset.y & -VRS_CELL_SIZE; y < tile.offset.y + tile.extent.height; y += VRS_CELL_SIZE)
        for (uint32_t x = tile.offset.x & -VRS_CELL_SIZE; x < tile.offset.x + tile.extent.width; x += VRS_CELL_SIZE) {
            const uint32_t cell = vrs_cell_at(x % VRS_TILE_SIZE, y % VRS_TILE_SIZE);
            const uint8_t value = rates->values[cell] = value_at(pass, areas, x, y, layer);
            rates->cells[value % VRS_RATE_CODE_COUNT] |= 1ull << cell;
            rates->present |= 1u << value % VRS_RATE_CODE_COUNT;
        }
}
