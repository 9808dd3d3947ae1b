#include "raster/variations/variations.h"

#include "raster/bounds_request.h"
#include "raster/choices.h"
#include "raster/plan/rates.h"
#include "raster/variations/maps.h"
#include "raster/variations/stages.h"
#include "raster/variations/undefined.h"
#include "rate/rules.h"
#include "simd/fixed_function.h"

#include <math.h>

bool vrs_vary_subpass(VrsSubpass *subpass) {
    const VrsChoices *choices = subpass->info.controls.choices;
    if (!choices)
        return true;
    subpass->hooks = &vrs_varying_hooks;
    subpass->resampled = vrs_resampled_attachments(subpass, choices->resamples_loads);
    vrs_poison_attachments(&subpass->info, choices->poison);
    return vrs_vary_maps(subpass, choices);
}

void vrs_vary_state(const VrsSubpass *subpass, VrsPlan *plan) {
    const VrsChoices *choices = subpass->info.controls.choices;
    VkCompareOp *compare = &plan->state.fragment.depth_stencil.depth_compare;
    plan->coarse_coverage = !plan->density && (choices->coverage || choices->coarse_depth);
    plan->coarse_depth = choices->coarse_depth;
    plan->state.pre_raster.rasterization.depth_bias_constant *= 1 + choices->depth_bias_error;
    plan->state.pre_raster.rasterization.depth_bias_slope *= 1 + choices->depth_bias_error;
    plan->unclipped_points = plan->unclipped_lines = choices->unclipped_points;
    plan->loose_lines = choices->loose_lines;
    plan->point_size_error = choices->point_size_error;
    plan->tessellator.choices = choices->tessellator;
    for (int axis = 0; axis < 2; axis++)
        if (choices->vertex_shift[axis] != 0)
            plan->clip_error[axis] = copysignf(VRS_FIXED_FUNCTION_ERROR, choices->vertex_shift[axis]);
    plan->depth_slack = choices->nearly_equal_depths + choices->more_depth_slack;
    if (choices->flips_equal_depths && !(*compare & VRS_PASS_LESS) != !(*compare & VRS_PASS_GREATER))
        *compare ^= VRS_PASS_EQUAL;
}

static uint32_t traits_of(const VrsPlan *plan, const VrsDraw *draw) {
    const bool lines = plan->lines && (!vrs_has_segments(plan) || plan->state.pre_raster.rasterization.line_mode ==
                                                                      VK_LINE_RASTERIZATION_MODE_BRESENHAM);
    const bool centroid = vrs_has_inputs_at(&plan->linkage, VRS_GROUP_CENTROID) ||
                          plan->linkage.fragment_traits & VRS_SHADER_INTERPOLATES;
    return (lines ? VRS_DRAW_LINES : 0) | (plan->stippled_lines ? VRS_DRAW_STIPPLED_LINES : 0) |
           (plan->smooth_lines ? VRS_DRAW_SMOOTH_LINES : 0) |
           (draw->stages[VRS_STAGE_CONTROL] ? VRS_DRAW_TESSELLATED : 0) |
           (plan->state.output.multisample.alpha_to_coverage ? VRS_DRAW_ALPHA_TO_COVERAGE : 0) |
           (centroid ? VRS_DRAW_CENTROID : 0) | (plan->samples > 1 ? VRS_DRAW_MULTISAMPLED : 0);
}

static void choose_rates(const VrsChoices *choices, VrsPlan *plan, uint32_t number) {
    VrsRateQuery query = plan->query;
    plan->skips_cells = false;
    for (query.primitive = 0; query.primitive < vrs_table_values(query.has_primitive); query.primitive++)
        for (query.attachment = 0; query.attachment < vrs_table_values(query.has_attachment); query.attachment++) {
            VrsFinalRate *entry = &plan->rates[query.primitive][query.attachment];
            const VrsRate decided = {vrs_size_width(entry->size), vrs_size_height(entry->size), entry->invocations};
            const VrsRate chosen = choices->rate(choices->user, number, &query, decided);
            const uint32_t code = vrs_rate_code(chosen);
            *entry = vrs_final_rate(chosen, query.samples, code == vrs_rate_code(decided) ? entry->built_in : code);
            plan->skips_cells |= !entry->invocations;
        }
}

bool vrs_vary_plan(const VrsSubpass *subpass, VrsPlan *plan, const VrsDraw *draw, uint32_t number) {
    const VrsChoices *choices = subpass->info.controls.choices;
    if (choices->draw && !choices->draw(choices->user, number, traits_of(plan, draw), draw->label))
        return false;
    if (choices->rate && !plan->density)
        choose_rates(choices, plan, number);
    for (uint32_t index = 0; index < VRS_MAX_VIEWPORTS; index++)
        for (int axis = 0; axis < 2; axis++)
            plan->viewports[index].transform.offset[axis] += choices->vertex_shift[axis];
    plan->whole_pixels ^= choices->other_grouping && !(plan->query.conditions & VRS_SAMPLE_SHADING_CONDITIONS);
    /* These short cuts pass the hooks by. */
    plan->triangles.centers_only = plan->shades_by_pixel = false;
    return true;
}

void vrs_vary_bindings(const VrsSubpass *subpass, VrsBindings *bindings) {
    const VrsChoices *choices = subpass->info.controls.choices;
    bindings->lod_bias = choices->lod_bias;
    bindings->poison = choices->poison;
    bindings->stores = choices->stores;
    bindings->lookup_bounds = choices->bounds ? choices->bounds->lookups : NULL;
    bindings->other_derivatives = choices->other_derivatives;
}
