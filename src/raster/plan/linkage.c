#include "raster/plan/linkage.h"

#include "base/util.h"

static bool comes_from_vertices(const VrsLinkage *linkage, uint32_t slot) {
    return slot < VRS_SLOT_BUILT_INS || (slot >= VRS_SLOT_CLIP_DISTANCE && slot <= VRS_SLOT_VIEWPORT_INDEX) ||
           (slot == VRS_SLOT_PRIMITIVE_ID && (linkage->geometry || !linkage->vertex));
}

static uint32_t group_of(const VrsVariable *input) {
    if (input->interpolation == VRS_FLAT || input->slot >= VRS_SLOT_LAYER)
        return VRS_GROUP_FLAT;
    return (input->interpolation == VRS_NO_PERSPECTIVE ? VRS_GROUP_LINEAR : 0) |
           (input->sampling == VRS_AT_CENTROID ? VRS_GROUP_CENTROID : 0) |
           (input->sampling == VRS_AT_SAMPLE ? VRS_GROUP_SAMPLE : 0);
}

static void link_last_stage(VrsLinkage *linkage) {
    for (uint32_t i = 0; i < linkage->last->output_count; i++) {
        const uint32_t slot = linkage->last->outputs[i].slot;
        linkage->outputs[slot] = (int32_t)i;
        if (slot >= VRS_SLOT_CLIP_DISTANCE && slot < VRS_SLOT_CULL_DISTANCE)
            linkage->clip_distances |= 1u << (slot - VRS_SLOT_CLIP_DISTANCE);
        if (slot >= VRS_SLOT_CULL_DISTANCE && slot < VRS_SLOT_LAYER)
            linkage->cull_distances |= 1u << (slot - VRS_SLOT_CULL_DISTANCE);
        linkage->has_extras |= slot >= VRS_SLOT_POINT_SIZE && slot <= VRS_SLOT_PRIMITIVE_SHADING_RATE;
    }
}

static void link_fragment_stage(VrsLinkage *linkage, const VrsInterface *stage) {
    linkage->fragment_traits = stage->traits;
    linkage->row_count = VRS_MAX(linkage->row_count, stage->row_count);
    for (uint32_t i = 0; i < stage->output_count; i++)
        linkage->output_rows[stage->outputs[i].slot] = (int32_t)stage->outputs[i].row;
    for (const VrsVariable *input = stage->inputs; input < stage->inputs + stage->input_count; input++) {
        if (comes_from_vertices(linkage, input->slot))
            continue;
        linkage->input_rows[input->slot] = (int32_t)input->row;
        _Static_assert(VRS_SLOT_TESS_COORD - VRS_SLOT_BUILT_INS <= 64, "each has a bit");
        if (input->slot >= VRS_SLOT_BUILT_INS &&
            (input->slot < VRS_SLOT_FRAG_COORD || input->slot >= VRS_SLOT_POINT_COORD))
            linkage->rare_built_ins |= 1ull << (input->slot - VRS_SLOT_BUILT_INS);
    }
    for (uint32_t group = 0; group < VRS_GROUP_COUNT; group++) {
        const uint32_t first = linkage->words;
        for (const VrsVariable *input = stage->inputs; input < stage->inputs + stage->input_count; input++)
            if (comes_from_vertices(linkage, input->slot) && group_of(input) == group &&
                linkage->words < VRS_MAX_VERTEX_WORDS) {
                linkage->word_slots[linkage->words] = input->slot;
                linkage->word_rows[linkage->words++] = input->row;
            }
        linkage->groups[group] = (VrsWordRange){first, linkage->words - first};
        linkage->weighed_groups |= (uint32_t)(group != VRS_GROUP_FLAT && linkage->words > first) << group;
    }
}

void vrs_link(VrsLinkage *linkage, const VrsProgram *const stages[VRS_STAGE_COUNT], const VrsInterface *wider) {
    *linkage = (VrsLinkage){stages[stages[VRS_STAGE_EVALUATION] ? VRS_STAGE_EVALUATION : VRS_STAGE_VERTEX],
                            stages[VRS_STAGE_GEOMETRY], stages[VRS_STAGE_FRAGMENT], .words = 1};
    for (VrsStage stage = 0; stage < VRS_STAGE_COUNT; stage++) {
        if (!(linkage->stages[stage] = stages[stage]) || stage == VRS_STAGE_FRAGMENT)
            continue;
        linkage->last = vrs_program_interface(stages[stage]);
        linkage->row_count = VRS_MAX(linkage->row_count, linkage->last->row_count);
    }
    for (int slot = 0; slot < VRS_SLOT_COUNT; slot++)
        linkage->outputs[slot] = linkage->input_rows[slot] = linkage->output_rows[slot] = VRS_ABSENT;
    link_last_stage(linkage);
    if (linkage->fragment)
        link_fragment_stage(linkage, wider ? wider : vrs_program_interface(linkage->fragment));
    linkage->words = (uint32_t)vrs_round_up(linkage->words, 4);
}
