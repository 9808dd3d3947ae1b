/* Confining a pass to a region. */
#include "base/rect.h"
#include "shrink/cut.h"

#include <string.h>
#include <xxhash.h>

static void narrow(const VkRect2D *scissors, uint32_t count, VkRect2D region) {
    for (uint32_t i = 0; scissors && i < count; i++)
        *(VkRect2D *)&scissors[i] = vrs_intersect_rects(scissors[i], region);
}

static void narrow_scissors(VrsScenePass *pass, VkRect2D region) {
    for (const VrsCommand *command = pass->commands; command < pass->commands + pass->command_count; command++) {
        if (command->id == VRS_CMD_SET_SCISSOR) {
            const VrsCmdSetScissor *set = command->arguments;
            narrow(set->pScissors, set->scissorCount, region);
        } else if (command->id == VRS_CMD_SET_SCISSOR_WITH_COUNT) {
            const VrsCmdSetScissorWithCount *set = command->arguments;
            narrow(set->pScissors, set->scissorCount, region);
        } else if (command->id == VRS_CMD_BIND_PIPELINE) {
            const VrsObject *pipeline = VRS_OBJECT(((const VrsCmdBindPipeline *)command->arguments)->pipeline);
            const VkPipelineViewportStateCreateInfo *state = pipeline->graphics->pViewportState;
            if (state)
                narrow(state->pScissors, state->scissorCount, region);
        }
    }
}

static bool narrow_measurement(VrsCut *cut) {
    if (!cut->pass->measured.runs)
        return true;
    VrsMeasurement *measured = &cut->measured;
    VrsData *data = vrs_cut_alloc(cut, 1, sizeof *data);
    if (!data || !vrs_read_measurement(cut->scene, cut->index, measured, cut->error))
        return false;
    size_t kept = 0;
    for (size_t i = 0; i < measured->count; i++) {
        VrsMeasuredRun run = measured->runs[i];
        const VkRect2D inside = vrs_intersect_rects((VkRect2D){{run.x, run.y}, {run.length, 1}}, cut->region);
        run.x = (uint16_t)inside.offset.x;
        run.length = (uint16_t)inside.extent.width;
        if (run.length)
            measured->runs[kept++] = run;
    }
    measured->count = kept;
    *data = (VrsData){measured->runs, .size = kept * sizeof *measured->runs, .place = cut->pass->measured.runs->place};
    cut->pass->measured.runs = data;
    return true;
}

bool vrs_confine_to_region(VrsCut *cut) {
    VrsScenePass *pass = cut->pass;
    narrow_scissors(pass, cut->region);
    /* What the shaders stored came from all fragments. */
    pass->stores = NULL;
    pass->store_count = 0;
    for (uint32_t i = 0; i < pass->target_count; i++)
        if (pass->targets[i].captured && !vrs_load_for_cutting(cut, (VrsData *)pass->targets[i].captured))
            return false;
    return narrow_measurement(cut);
}

static size_t row_count(const VrsPicture *picture) {
    return (size_t)picture->layers * picture->samples * picture->height;
}

static bool is_in_region(const VrsCut *cut, const VrsPicture *picture, size_t row) {
    return (uint32_t)(row % picture->height) - cut->region.offset.y < cut->region.extent.height;
}

bool vrs_settle_results(VrsCut *cut) {
    if (!vrs_player_play(cut->reference, cut->index, NULL, cut->error))
        return false;
    for (uint32_t i = 0; i < cut->pass->target_count; i++) {
        if (!cut->pass->targets[i].captured)
            continue;
        const VrsPicture *picture = vrs_player_read(cut->reference, i, cut->error);
        if (!picture)
            return false;
        const size_t bytes = picture->texel_bytes, stride = picture->width * bytes;
        const size_t left = cut->region.offset.x * bytes, right = left + cut->region.extent.width * bytes;
        for (size_t row = 0; row < row_count(picture); row++) {
            char *to = (char *)cut->pass->targets[i].captured->bytes + row * stride;
            const char *from = (const char *)picture->texels + row * stride;
            memcpy(to, from, is_in_region(cut, picture, row) ? left : right);
            memcpy(to + right, from + right, stride - right);
        }
    }
    return true;
}

uint64_t vrs_digest_region(const VrsCut *cut, const VrsPicture *picture, const void *texels, uint64_t seed) {
    for (size_t row = 0; row < row_count(picture); row++)
        if (is_in_region(cut, picture, row))
            seed = XXH3_64bits_withSeed((const char *)texels +
                                            (row * picture->width + cut->region.offset.x) * picture->texel_bytes,
                                        (size_t)cut->region.extent.width * picture->texel_bytes, seed);
    return seed;
}
