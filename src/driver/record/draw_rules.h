/* Validating draws as they execute. Call these only on a device that validates. */
#pragma once
#include "driver/record/record.h"

/* Records that the dynamic rate has been set, or that it no longer counts as set. */
void vrs_record_rate_is_set(VkCommandBuffer commands, bool is_set);

static inline bool vrs_has_dynamic_rate(VkPipeline pipeline) {
    return pipeline->state.dynamic_mask.pre_raster.rate.dynamic;
}

void vrs_validate_executed_draw(VrsExecutor *executor, const VrsDraw *draw);
