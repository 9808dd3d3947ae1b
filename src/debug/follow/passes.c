#include "debug/follow/passes.h"

#include "base/array.h"
#include "base/error.h"
#include "base/util.h"
#include "debug/follow/attachments.h"
#include "debug/follow/shaders.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { COLORS = 3, ALPHA = 3, RGB = 7 };

static uint32_t first_layer(const VrsObject *view) {
    return view->view->subresourceRange.baseArrayLayer;
}

/* ---- Fragments ---- */

typedef struct Blends {
    VrsBlendState *items; /* by draw */
    size_t capacity;
    bool lacks_memory;
} Blends;

static void note_blend(void *user, uint32_t draw, const VrsDrawState *state) {
    Blends *blends = user;
    if (!(blends->lacks_memory |= !VRS_RESERVE(&blends->items, &blends->capacity, (size_t)draw + 1)))
        blends->items[draw] = state->output.blend;
}

static bool changes(const VrsFragmentRecord *record, const Blends *blends, uint32_t index, uint32_t sample) {
    const VrsSampleRecord *own = &record->samples[sample];
    if (own->fate != VRS_FATE_WRITTEN)
        return false;
    if (index == VRS_DEPTH_ATTACHMENT)
        return own->depth_after != own->depth_before;
    return record->targets[index].outputs & blends->items[record->draw].attachments[index].colorWriteMask & RGB;
}

/* Whether the sample now has more of the fragment than of what was there. One that only multiplies has not. */
static bool prevails(const VrsFragmentRecord *record, const Blends *blends, uint32_t index, uint32_t sample) {
    if (index == VRS_DEPTH_ATTACHMENT || !record->targets[index].blends)
        return true;
    const VkPipelineColorBlendAttachmentState *state = &blends->items[record->draw].attachments[index];
    const VrsColorChange *color = &record->samples[sample].colors[index];
    const float alpha = record->targets[index].output.float32[ALPHA];
    float before = 0, added = 0;
    for (uint32_t n = 0; n < COLORS; n++) {
        before += fabsf(color->before.float32[n]);
        added += fabsf(color->after.float32[n] - color->before.float32[n]);
    }
    if (isfinite(before) && !isfinite(added))
        return true;
    if (state->colorBlendOp == VK_BLEND_OP_MIN || state->colorBlendOp == VK_BLEND_OP_MAX)
        return added > 0;
    if (state->srcColorBlendFactor == VK_BLEND_FACTOR_DST_COLOR ||
        state->dstColorBlendFactor == VK_BLEND_FACTOR_SRC_COLOR)
        return false;
    const float kept = state->dstColorBlendFactor == VK_BLEND_FACTOR_ZERO                  ? 0
                       : state->dstColorBlendFactor == VK_BLEND_FACTOR_SRC_ALPHA           ? alpha
                       : state->dstColorBlendFactor == VK_BLEND_FACTOR_ONE_MINUS_SRC_ALPHA ? 1 - alpha
                                                                                           : 1;
    return kept < 1 ? kept <= 0.5f : added > before;
}

/* Under a resolve: the first sample of the draw that was last in the most. */
static uint32_t choose_sample(const VrsFragmentList *list, const Blends *blends, uint32_t subpass, uint32_t index) {
    uint32_t draws[VRS_TRACE_MAX_SAMPLES] = {0}, count = 0, best = 0;
    for (size_t i = 0; i < list->count; i++) {
        const VrsFragmentRecord *record = &list->records[i];
        for (uint32_t n = 0; record->subpass == subpass && n < (count = record->sample_count); n++)
            draws[n] =
                changes(record, blends, index, n) && prevails(record, blends, index, n) ? record->draw : draws[n];
    }
    for (uint32_t n = 0, most = 0; n < count; n++) {
        uint32_t equal = 0;
        for (uint32_t k = 0; k < count; k++)
            equal += draws[k] == draws[n];
        best = equal > most ? n : best;
        most = equal > most ? equal : most;
    }
    return best;
}

static VrsHop *add_draw(VrsWalk *walk, VrsHopKind kind, const VrsFragmentRecord *record, VrsError *error) {
    VrsHop *hop = vrs_add_hop(walk, kind, error);
    if (!hop)
        return NULL;
    hop->draw = record->draw;
    hop->rate = record->rate;
    return !record->label || (hop->label = vrs_arena_string(&walk->path->arena, record->label)) ||
                   vrs_fail_memory(error)
               ? hop
               : NULL;
}

/* A draw that tests depth is a surface. So is one that reads nothing that the capture has made. */
static bool follow_fragment(VrsWalk *walk, const VrsFragmentRecord *record, uint32_t index, VrsError *error) {
    VrsHop *hop = add_draw(walk, VRS_HOP_DRAW, record, error);
    VrsReads reads = {0};
    walk->path->surface = record;
    if (!hop || (record->shaded && !record->has_depth && !vrs_weigh_fragment(&reads, walk, record, index, error)))
        return false;
    if ((walk->has_ended = !reads.heaviest.image))
        return true;
    walk->path->surface = NULL;
    memcpy(hop->reads, reads.images, sizeof hop->reads);
    walk->texel = reads.heaviest;
    walk->subpasses = record->subpass;
    if (!vrs_is_drawn_before(vrs_step(walk->scene, walk->step), record->subpass, reads.heaviest))
        vrs_leave_step(walk, reads.heaviest);
    return true;
}

static bool follow_subpass(VrsWalk *walk, Blends *blends, uint32_t index, VrsError *error) {
    const uint32_t number = walk->scene->steps[walk->step], subpass = walk->subpasses;
    const VrsTexel texel = walk->texel;
    const VkOffset3D pixel = {
        texel.at.x, texel.at.y,
        (int32_t)(texel.layer - first_layer(vrs_attachment_view(&walk->scene->passes[number], subpass, index, false)))};
    VrsFragmentList *list = &walk->path->fragments;
    vrs_free_fragments(list);
    if (!vrs_trace_pixel(list, walk->player, number, pixel, &(VrsInspection){blends, .state = note_blend}, error))
        return false;
    if (blends->lacks_memory)
        return vrs_fail_memory(error);
    const uint32_t sample =
        texel.sample < VRS_TRACE_MAX_SAMPLES ? texel.sample : choose_sample(list, blends, subpass, index);
    for (size_t n = list->count; n--;) {
        const VrsFragmentRecord *record = &list->records[n];
        if (record->subpass != subpass || !changes(record, blends, index, sample))
            continue;
        walk->texel.sample = sample;
        if (prevails(record, blends, index, sample))
            return follow_fragment(walk, record, index, error);
        if (!add_draw(walk, VRS_HOP_BLEND, record, error))
            return false;
    }
    return true;
}

/* ---- The pass ---- */

static bool follow_load(VrsWalk *walk, const VrsScenePass *pass, VrsError *error) {
    const VrsTexel texel = walk->texel;
    for (uint32_t i = 0; walk->subpasses == 0 && i < pass->target_count; i++) {
        const VrsSceneTarget *target = &pass->targets[i];
        if (target->aspect != texel.aspect || !vrs_view_shows(target->view, texel) ||
            target->load_op == VK_ATTACHMENT_LOAD_OP_LOAD)
            continue;
        walk->has_ended = true;
        if (target->load_op == VK_ATTACHMENT_LOAD_OP_CLEAR)
            return vrs_add_hop(walk, VRS_HOP_CLEAR, error);
        return vrs_fail(
            error,
            "%s draws nothing on texel %d,%d, and does not load it: it is undefined, unless vkCmdClearAttachments set it",
            vrs_step_title(walk->scene, walk->step).text, texel.at.x, texel.at.y);
    }
    vrs_leave_step(walk, texel);
    return true;
}

bool vrs_follow_pass(VrsWalk *walk, VrsError *error) {
    const VrsScenePass *pass = vrs_step(walk->scene, walk->step);
    const VkRect2D area = pass->render_area;
    const bool is_inside = (uint32_t)(walk->texel.at.x - area.offset.x) < area.extent.width &&
                           (uint32_t)(walk->texel.at.y - area.offset.y) < area.extent.height;
    if (!is_inside || !walk->subpasses || (!pass->rendering && !pass->render_pass))
        return follow_load(walk, pass, error);
    const uint32_t subpass = walk->subpasses = VRS_MIN(walk->subpasses, vrs_subpass_count(pass)) - 1;
    uint32_t index = vrs_find_attachment(pass, subpass, walk->texel, true);
    const VrsObject *source = index == VRS_NO_ATTACHMENT ? NULL : vrs_attachment_view(pass, subpass, index, false);
    if (source) {
        if (!vrs_add_hop(walk, VRS_HOP_RESOLVE, error))
            return false;
        const uint32_t layer = walk->texel.layer - first_layer(vrs_attachment_view(pass, subpass, index, true));
        walk->texel =
            (VrsTexel){VRS_OBJECT(source->view->image), walk->texel.aspect, source->view->subresourceRange.baseMipLevel,
                       first_layer(source) + layer,     VRS_ANY_SAMPLE,     walk->texel.at};
    }
    index = vrs_find_attachment(pass, subpass, walk->texel, false);
    Blends blends = {0};
    const bool ok = index == VRS_NO_ATTACHMENT || follow_subpass(walk, &blends, index, error);
    free(blends.items);
    return ok;
}
