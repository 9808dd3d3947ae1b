#include "driver/record/draw_rules.h"

#include "driver/resource/validation.h"

#include <stdio.h>

void vrs_record_rate_is_set(VkCommandBuffer commands, bool is_set) {
    VRS_RECORD_STATE(commands, has_set_rate, is_set);
}

static bool writes(const VrsDraw *draw, uint32_t slot) {
    for (int i = 0; i < VRS_STAGE_FRAGMENT; i++) {
        const VrsInterface *stage = draw->stages[i] ? vrs_program_interface(draw->stages[i]) : NULL;
        for (uint32_t n = 0; stage && n < stage->output_count; n++)
            if (stage->outputs[n].slot == slot)
                return true;
    }
    return false;
}

void vrs_validate_executed_draw(VrsExecutor *executor, const VrsDraw *draw) {
    VkPipeline pipeline = executor->bound.pipelines[VK_PIPELINE_BIND_POINT_GRAPHICS];
    char where[VK_MAX_DESCRIPTION_SIZE];
    snprintf(where, sizeof where, draw->label ? "pass %u, draw %u \"%.200s\"" : "pass %u, draw %u",
             executor->passes - 1, executor->draws, draw->label);
    const VrsValidator *rules = VRS_LIVE_RULES(executor->device, where);
    const VrsDrawUsage usage = {
        .pipeline_flags = draw->state->pipeline_flags,
        .renders_with_rates = executor->renders_with_rates,
        .renders_with_density = executor->renders_with_density,
        .has_dynamic_rate = vrs_has_dynamic_rate(pipeline),
        .discards = draw->state->pre_raster.rasterization.discard,
        .has_set_rate = executor->bound.has_set_rate,
    };
    vrs_validate_draw(rules, &usage);
    if (!writes(draw, VRS_SLOT_PRIMITIVE_SHADING_RATE))
        return;
    const VrsPrimitiveRateUsage stages = {
        .has_mesh_shader = draw->stages[VRS_STAGE_MESH],
        .writes_viewport = writes(draw, VRS_SLOT_VIEWPORT_INDEX),
        .has_dynamic_viewport_count = pipeline->state.dynamic_mask.pre_raster.viewport_count,
        .viewport_count = draw->state->pre_raster.viewport_count,
    };
    vrs_validate_primitive_rate(rules, &stages);
}
