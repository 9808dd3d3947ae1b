#include "raster/plan/plan.h"

#include "base/util.h"
#include "raster/plan/assembly.h"

#include <math.h>
#include <string.h>

/* The first pixel whose centre is not before `edge`. */
static int32_t first_pixel_from(float edge) {
    return edge > 0 ? (int32_t)ceilf(VRS_MIN(edge, VRS_MAX_FRAMEBUFFER_SIZE) - 0.5f) : 0;
}

static VrsPixelBounds bounds_of(VkRect2D rect) {
    const int64_t right = (int64_t)rect.offset.x + rect.extent.width;
    const int64_t bottom = (int64_t)rect.offset.y + rect.extent.height;
    return (VrsPixelBounds){rect.offset.x, rect.offset.y, (int32_t)VRS_CLAMP(right, 0, VRS_MAX_FRAMEBUFFER_SIZE) - 1,
                            (int32_t)VRS_CLAMP(bottom, 0, VRS_MAX_FRAMEBUFFER_SIZE) - 1};
}

static VrsPixelBounds intersect(VrsPixelBounds a, VrsPixelBounds b) {
    return (VrsPixelBounds){VRS_MAX(a.left, b.left), VRS_MAX(a.top, b.top), VRS_MIN(a.right, b.right),
                            VRS_MIN(a.bottom, b.bottom)};
}

static float unit_clamped(float value) {
    return value > 0 ? VRS_MIN(value, 1) : 0;
}

/* The render area always cuts by pixels, so where `bounds` reaches its edge,
 * `exact` goes on without limit. */
static VrsPixelBounds widen_to_blocks(VrsPlan *plan, VrsPixelBounds bounds, VrsPixelBounds area,
                                      VrsPixelBounds *exact) {
    const int32_t last = VRS_BLOCK_SIDE - 1;
    *exact = (VrsPixelBounds){bounds.left > area.left ? bounds.left : 0, bounds.top > area.top ? bounds.top : 0,
                              bounds.right < area.right ? bounds.right : INT32_MAX,
                              bounds.bottom < area.bottom ? bounds.bottom : INT32_MAX};
    if (bounds.left > bounds.right || bounds.top > bounds.bottom)
        return bounds;
    plan->scissors_fragments |= (exact->left | exact->top | ~exact->right | ~exact->bottom) & last;
    return intersect(
        (VrsPixelBounds){bounds.left & ~last, bounds.top & ~last, bounds.right | last, bounds.bottom | last}, area);
}

static void plan_viewport(VrsPlan *plan, const VrsPassInfo *pass, uint32_t index) {
    const VkViewport *v = &plan->state.pre_raster.viewports[index];
    const bool clamps = plan->state.pre_raster.rasterization.depth_clamp;
    const VrsDepthClip clip = plan->state.pre_raster.rasterization.depth_clip;
    VrsViewportPlan *out = &plan->viewports[index];
    out->transform = (VrsViewportTransform){{v->width / 2, v->height / 2, v->maxDepth - v->minDepth},
                                            {v->x + v->width / 2, v->y + v->height / 2, v->minDepth},
                                            clip == VRS_CLIP_UNLESS_CLAMPED ? !clamps : clip == VRS_CLIP_DEPTH};
    if (plan->state.pre_raster.negative_one_to_one) {
        out->transform.negative_one_to_one = true;
        out->transform.scale[2] /= 2;
        out->transform.offset[2] = (v->maxDepth + v->minDepth) / 2;
    }
    out->scissor = intersect(bounds_of(plan->state.pre_raster.scissors[index]), bounds_of(pass->area));
    const float top = VRS_MIN(v->y, v->y + v->height), bottom = VRS_MAX(v->y, v->y + v->height);
    out->polygons =
        intersect(out->scissor, (VrsPixelBounds){first_pixel_from(v->x), first_pixel_from(top),
                                                 first_pixel_from(v->x + v->width) - 1, first_pixel_from(bottom) - 1});
    if (plan->density) {
        out->scissor = widen_to_blocks(plan, out->scissor, bounds_of(pass->area), &out->exact_scissor);
        out->polygons = widen_to_blocks(plan, out->polygons, bounds_of(pass->area), &out->exact_polygons);
    }
    plan->depth_ranges[index][0] = clamps ? unit_clamped(VRS_MIN(v->minDepth, v->maxDepth)) : 0;
    plan->depth_ranges[index][1] = clamps ? unit_clamped(VRS_MAX(v->minDepth, v->maxDepth)) : 1;
}

/* A smooth line takes each pixel that it touches, and a device may add "nearby" ones. A Bresenham line's pixels may
 * deviate by one. A rectangle's ends snap, and its width becomes one that the device has: "Required Limits" lets those
 * lie a whole pixel apart. */
static int32_t loose_reach(const VrsPlan *plan) {
    const VrsRasterizationState *state = &plan->state.pre_raster.rasterization;
    if (plan->smooth_lines || state->line_mode == VK_LINE_RASTERIZATION_MODE_BRESENHAM)
        return VRS_SUBPIXELS;
    return 2 * VRS_LINE_SNAPPING + (state->line_width > 1 ? VRS_SUBPIXELS / 4 : 0);
}

static void plan_lines(VrsPlan *plan, const VrsDraw *draw) {
    const VrsRasterizationState *state = &plan->state.pre_raster.rasterization;
    const VkPrimitiveTopology topology = plan->state.vertex_input.topology;
    const uint32_t corners = vrs_drawn_corner_count(draw);
    plan->lines = corners == 2 || (corners == 3 && state->polygon_mode == VK_POLYGON_MODE_LINE);
    plan->smooth_lines = plan->lines && state->line_mode == VK_LINE_RASTERIZATION_MODE_RECTANGULAR_SMOOTH;
    plan->stippled_lines = plan->lines && state->line_stipple;
    plan->stippled_strips =
        plan->stippled_lines && draw->stages[VRS_STAGE_VERTEX] && !draw->stages[VRS_STAGE_GEOMETRY] &&
        (topology == VK_PRIMITIVE_TOPOLOGY_LINE_STRIP || topology == VK_PRIMITIVE_TOPOLOGY_LINE_STRIP_WITH_ADJACENCY);
    plan->lines_by_pixel =
        plan->smooth_lines || (plan->lines && state->line_mode == VK_LINE_RASTERIZATION_MODE_BRESENHAM &&
                               (plan->samples > 1 || plan->state.output.multisample.custom_locations));
    plan->loose_lines &= vrs_has_segments(plan);
    plan->unclipped_lines |= plan->loose_lines;
    plan->line_reach = (plan->smooth_lines ? VRS_SUBPIXELS / 2 : 0) + (plan->loose_lines ? loose_reach(plan) : 0);
}

static void plan_triangles(VrsPlan *plan) {
    const VrsRasterizationState *state = &plan->state.pre_raster.rasterization;
    const bool over = state->conservative == VK_CONSERVATIVE_RASTERIZATION_MODE_OVERESTIMATE_EXT;
    const int32_t extra = over ? (int32_t)(unit_clamped(state->extra_overestimation) * VRS_SUBPIXELS) : 0;
    if (state->conservative != VK_CONSERVATIVE_RASTERIZATION_MODE_DISABLED_EXT)
        plan->dilation = over ? VRS_SUBPIXELS / 2 + extra : -VRS_SUBPIXELS / 2;
    const bool front_is_clockwise = state->front_face == VK_FRONT_FACE_CLOCKWISE;
    VrsTriangleRules *rules = &plan->triangles;
    rules->limits = plan->viewports[0].polygons;
    rules->culls_clockwise = vrs_is_culled(state, front_is_clockwise);
    rules->culls_counterclockwise = vrs_is_culled(state, !front_is_clockwise);
    rules->centers_only = plan->samples == 1 && plan->state.output.multisample.mask & 1 &&
                          !plan->state.output.multisample.custom_locations && !plan->dilation && !plan->density;
    rules->spread.whole = plan->density ? VRS_BLOCK_SIDE - 1 : 0;
    const int32_t reach = extra + plan->line_reach * (plan->density ? VRS_BLOCK_SIDE : 1);
    for (int axis = 0; axis < 2; axis++) {
        const bool anywhere = plan->dilation || plan->density || plan->lines_by_pixel || plan->line_reach;
        rules->spread.before[axis] = anywhere ? -reach - over : VRS_SUBPIXELS - 1 - plan->pattern->highest[axis];
        rules->spread.after[axis] = anywhere ? reach : -plan->pattern->lowest[axis];
    }
}

static VrsStencilFace face_of(const VkStencilOpState *state) {
    return (VrsStencilFace){state->compareOp & VRS_PASS_ALWAYS,        (VrsStencilOp)state->failOp,
                            (VrsStencilOp)state->depthFailOp,          (VrsStencilOp)state->passOp,
                            (int32_t)(state->compareMask & UINT8_MAX), (int32_t)(state->writeMask & UINT8_MAX),
                            (int32_t)(state->reference & UINT8_MAX)};
}

static int32_t depth_as_stored(VkFormat format, float depth) {
    int32_t stored = 0;
    vrs_format_encode_one(vrs_format(format), &(VkClearColorValue){{unit_clamped(depth)}}, &stored);
    return stored;
}

static void plan_tests(VrsPlan *plan, const VrsPassInfo *pass) {
    const VrsDepthStencilState *state = &plan->state.fragment.depth_stencil;
    const VrsSurface *depth = &pass->depth.surface;
    VrsSampleTests *tests = &plan->tests;
    *tests = (VrsSampleTests){.depth = state->depth_test && depth->data,
                              .bounds = state->depth_bounds_test && depth->data,
                              .stencil = state->stencil_test && pass->stencil.surface.data,
                              .faces = {face_of(&state->back), face_of(&state->front)},
                              .ranges = (const float(*)[2])plan->depth_ranges};
    tests->writes_depth = tests->depth && state->depth_write;
    tests->depth_compare = tests->depth ? state->depth_compare & VRS_PASS_ALWAYS : VRS_PASS_ALWAYS;
    tests->nearly_equal =
        tests->depth_compare & VRS_PASS_EQUAL && tests->depth_compare != VRS_PASS_ALWAYS ? plan->depth_slack : 0;
    if (depth->data && depth->format != VK_FORMAT_D32_SFLOAT)
        tests->depth_scale = depth->format == VK_FORMAT_D16_UNORM ? 0xffff : 0xffffff;
    if (tests->bounds) {
        tests->bounds_range[0] = depth_as_stored(depth->format, state->min_depth_bounds);
        tests->bounds_range[1] = depth_as_stored(depth->format, state->max_depth_bounds);
    }
    plan->written |= (uint32_t)tests->writes_depth << VRS_DEPTH_INDEX | (uint32_t)tests->stencil << VRS_STENCIL_INDEX;
}

/* An attachment for which the shader has no output at all keeps its contents. Returns whether all are replaced. */
static bool plan_targets(VrsPlan *plan, const VrsPassInfo *pass) {
    bool replaces_all = true;
    for (uint32_t index = 0; index < pass->color_count; index++) {
        bool has_output = false;
        for (uint32_t component = 0; component < 4; component++)
            has_output |= vrs_exports(&plan->linkage, vrs_color_slot(plan, index) + component);
        if (!pass->colors[index].surface.data)
            continue;
        if (has_output)
            vrs_plan_target(&plan->targets[index], &plan->state.output.blend, index,
                            pass->colors[index].surface.format);
        plan->written |= (uint32_t)(plan->targets[index].kind != VRS_TARGET_UNTOUCHED) << index;
        replaces_all &= plan->targets[index].kind == VRS_TARGET_REPLACED;
    }
    return replaces_all;
}

/* Tests move before the shader where nobody can tell. Where only their writes must wait for it, a test whose bound
 * moves one way still culls early: what fails now would fail after the batch in progress too. */
static void plan_test_order(VrsPlan *plan, bool observed) {
    const VrsLinkage *linkage = &plan->linkage;
    const VrsSampleTests *tests = &plan->tests;
    plan->early_tests = *tests;
    if (!tests->depth && !tests->bounds && !tests->stencil)
        return;
    const bool needs_shader = linkage->fragment_traits & VRS_SHADER_WRITES_MEMORY ||
                              vrs_exports(linkage, VRS_SLOT_FRAG_DEPTH) ||
                              vrs_exports(linkage, VRS_SLOT_FRAG_STENCIL_REF);
    const bool writes_wait = plan->narrows && (tests->writes_depth || tests->stencil);
    plan->tests_late = !(linkage->fragment_traits & VRS_SHADER_EARLY_FRAGMENT_TESTS) && (needs_shader || writes_wait);
    plan->early_tests.writes_depth &= !plan->tests_late;
    const bool one_way = !(tests->depth_compare & VRS_PASS_LESS) != !(tests->depth_compare & VRS_PASS_GREATER);
    plan->tests_early = !plan->tests_late || (one_way && !needs_shader && !tests->stencil && !tests->bounds &&
                                              !observed && !(linkage->fragment_traits & VRS_SHADER_USES_SUBGROUPS));
}

static bool is_seen_whole(const VrsSubpass *subpass) {
    bool any = false;
    for (const VrsObserver *observer = subpass->observers; observer; observer = observer->next)
        any |= observer->sees_all;
    return any;
}

static void plan_path(VrsPlan *plan, const VrsSubpass *subpass, bool replaces_all) {
    const VrsLinkage *linkage = &plan->linkage;
    const uint32_t traits = linkage->fragment_traits;
    const bool observed = plan->counted || plan->inspected || is_seen_whole(subpass);
    plan->narrows = traits & VRS_SHADER_DISCARDS || vrs_exports(linkage, VRS_SLOT_SAMPLE_MASK) ||
                    (plan->state.output.multisample.alpha_to_coverage && linkage->fragment);
    /* A sample that may not be covered is one that may be discarded before its tests. */
    if (plan->loose_lines && !plan->narrows)
        plan->linkage.fragment_traits &= ~VRS_SHADER_EARLY_FRAGMENT_TESTS;
    plan->narrows |= plan->loose_lines;
    const VrsMultisampleState *multisample = &plan->state.output.multisample;
    plan->moves_lone_sample =
        plan->samples == 1 && multisample->custom_locations &&
        (multisample->sample_shading || traits & (VRS_SHADER_HAS_SAMPLE_BUILT_IN | VRS_SHADER_READS_SAMPLE_INPUT));
    plan->needs_coverage = plan->moves_lone_sample || vrs_has_inputs_at(linkage, VRS_GROUP_CENTROID) ||
                           traits & VRS_SHADER_INTERPOLATES || vrs_reads(linkage, VRS_SLOT_SAMPLE_MASK) ||
                           vrs_reads(linkage, VRS_SLOT_FULLY_COVERED);
    plan->isolates = traits & (VRS_SHADER_INTERLOCKS | VRS_SHADER_USES_SUBGROUPS);
    plan->isolates_batches = plan->isolates && (traits & (VRS_SHADER_INTERLOCKS | VRS_SHADER_WRITES_MEMORY) ||
                                                observed || subpass->observers || subpass->hooks);
    plan_test_order(plan, observed);
    const bool writes_color = plan->written & ((1u << VRS_MAX_COLOR_ATTACHMENTS) - 1);
    plan->shades =
        linkage->fragment && (writes_color || observed || plan->tests_late || traits & VRS_SHADER_WRITES_MEMORY);

    const bool only_colors = replaces_all && !plan->narrows && !plan->needs_coverage && !plan->isolates &&
                             !plan->tests_late && !(traits & (VRS_SHADER_WRITES_MEMORY | VRS_SHADER_READS_ATTACHMENTS));
    const bool plain_samples = !plan->tests.stencil && !plan->tests.bounds && !plan->tests.nearly_equal &&
                               !plan->dilation && !plan->lines_by_pixel && !plan->stippled_lines &&
                               !plan->coarse_coverage && !plan->scissors_fragments;
    plan->path = plain_samples && !observed && (only_colors || !plan->shades) ? VRS_PATH_VISIBILITY : VRS_PATH_ORDERED;
    plan->shades_by_pixel = plan->samples == 1 && !(traits & VRS_SHADER_USES_QUADS) && !linkage->rare_built_ins;
}

VrsPlan *vrs_plan_create(VrsPool *pool, const VrsPassInfo *pass, const VrsDraw *draw) {
    VrsPlan *plan = VRS_POOL_NEW(pool, VrsPlan, 1);
    if (!plan)
        return NULL;
    memset(plan, 0, sizeof *plan);
    memcpy(&plan->state, draw->state, sizeof plan->state);
    plan->samples = draw->state->output.multisample.samples;
    plan->counted = draw->counters;
    plan->density = pass->density.texels;
    return plan;
}

bool vrs_plan_derive(VrsPlan *plan, VrsPool *pool, const VrsSubpass *subpass, const VrsDraw *draw,
                     const VrsPlan *previous) {
    VRS_ASSERT(plan->samples >= 1 && plan->samples <= VRS_MAX_SAMPLES);
    const VrsPassInfo *pass = &subpass->info;
    const VrsMultisampleState *multisample = &plan->state.output.multisample;
    const bool same_samples = previous && !multisample->custom_locations &&
                              !previous->state.output.multisample.custom_locations &&
                              previous->samples == plan->samples;
    plan->pattern = same_samples ? previous->pattern
                                 : vrs_pattern_create(pool, multisample, plan->density || plan->coarse_coverage);
    if (!plan->pattern)
        return false;
    vrs_link(&plan->linkage, draw->stages, plan->inspected);
    if (draw->stages[VRS_STAGE_CONTROL]) {
        plan->tessellator.modes = vrs_tessellation_modes(draw);
        plan->tessellator.lower_left = plan->state.pre_raster.domain_origin == VK_TESSELLATION_DOMAIN_ORIGIN_LOWER_LEFT;
    }
    for (uint32_t index = 0; index < VRS_CLAMP(plan->state.pre_raster.viewport_count, 1, VRS_MAX_VIEWPORTS); index++)
        plan_viewport(plan, pass, index);
    plan_lines(plan, draw);
    plan_triangles(plan);
    plan_tests(plan, pass);
    plan_path(plan, subpass, plan_targets(plan, pass));
    return true;
}

bool vrs_plan_serves(const VrsPlan *plan, const VrsDraw *draw) {
    return plan->linkage.fragment == draw->stages[VRS_STAGE_FRAGMENT] &&
           !memcmp(plan->linkage.stages, draw->stages, sizeof draw->stages) &&
           plan->counted == (draw->counters != NULL) &&
           /* NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): a false difference only costs another plan. */
           !memcmp(&plan->state, draw->state, sizeof plan->state);
}
