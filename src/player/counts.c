#include "player/counts.h"

#include "schema/transfer.h"

#include <string.h>

typedef struct Tally {
    const VrsPlayer *player;
    const VrsCommand *command;
    VrsError *error;
    uint64_t vertices_left, groups_left;
    bool may_have_written; /* an earlier command of the pass, to a buffer */
    bool may_discard;      /* by conditional rendering */
} Tally;

/* False if the words are not known yet. The scene has checked that they lie within the buffer. */
static bool read_words(const Tally *tally, VkBuffer buffer, VkDeviceSize offset, uint32_t *words, size_t count) {
    const VrsObject *object = VRS_OBJECT(buffer);
    const char *bytes = object ? tally->player->objects[object->index].allocation.bytes : NULL;
    if (!bytes || (tally->may_have_written && object->is_written))
        return false;
    memcpy(words, bytes + offset, count * sizeof *words);
    return true;
}

static bool spend_vertices(Tally *tally, uint64_t cost) {
    return vrs_spend(&tally->vertices_left, cost) ||
           vrs_fail_in(tally->error, tally->command->place,
                       "with the counts in its buffers, the pass goes past its limit of %d vertices here",
                       VRS_LIMIT_VERTICES);
}

static bool count_indirect_draws(Tally *tally, VkBuffer buffer, VkDeviceSize offset, uint32_t count, uint32_t stride) {
    const bool is_mesh = vrs_draws_mesh_tasks(tally->command->id);
    uint32_t words[3]; /* a grid; or the vertices or indices, and the instances */
    for (uint64_t i = 0; i < count && read_words(tally, buffer, offset + i * stride, words, VRS_COUNT(words)); i++) {
        if (is_mesh && VRS_MAX(words[1], words[2]) > VRS_LIMIT_GROUPS_PER_AXIS)
            return vrs_fail_in(tally->error, tally->command->place,
                               "its buffer asks for %ux%ux%u groups; the limit is %d along y and z", words[0], words[1],
                               words[2], VRS_LIMIT_GROUPS_PER_AXIS);
        if (!spend_vertices(tally, VRS_INDIRECT_DRAW_COST + (is_mesh ? vrs_mesh_cost(words[0], words[1], words[2])
                                                                     : vrs_draw_cost(words[0], words[1]))))
            return false;
    }
    return true;
}

static bool count_draw(Tally *tally) {
    const VrsCommandId id = tally->command->id;
    const void *arguments = tally->command->arguments;
    uint32_t word;
    if (vrs_draws_indirect(id)) {
        const VrsCmdDrawIndirect *draw = arguments;
        return count_indirect_draws(tally, draw->buffer, draw->offset, draw->drawCount, draw->stride);
    }
    if (vrs_draws_indirect_count(id)) {
        const VrsCmdDrawIndirectCount *draw = arguments;
        return !read_words(tally, draw->countBuffer, draw->countBufferOffset, &word, 1) ||
               count_indirect_draws(tally, draw->buffer, draw->offset, VRS_MIN(word, draw->maxDrawCount), draw->stride);
    }
    if (id == VRS_CMD_DRAW_INDIRECT_BYTE_COUNT_EXT) {
        const VrsCmdDrawIndirectByteCountEXT *draw = arguments;
        return !read_words(tally, draw->counterBuffer, draw->counterBufferOffset, &word, 1) ||
               spend_vertices(tally, vrs_draw_cost((word - VRS_MIN(word, draw->counterOffset)) / draw->vertexStride,
                                                   draw->instanceCount));
    }
    if (id == VRS_CMD_DRAW_MESH_TASKS_EXT) {
        const VrsCmdDrawMeshTasksEXT *draw = arguments;
        return spend_vertices(tally, vrs_mesh_cost(draw->groupCountX, draw->groupCountY, draw->groupCountZ));
    }
    const VrsCmdDraw *draw = arguments; /* an indexed draw begins alike */
    return spend_vertices(tally, vrs_draw_cost(draw->vertexCount, draw->instanceCount));
}

static bool count_dispatch(Tally *tally) {
    const VrsCommand *command = tally->command;
    const VrsCmdDispatchIndirect *indirect = command->arguments;
    uint32_t grid[3];
    if (command->id == VRS_CMD_DISPATCH)
        memcpy(grid, command->arguments, sizeof grid);
    else if (!read_words(tally, indirect->buffer, indirect->offset, grid, VRS_COUNT(grid)))
        return true;
    if (VRS_MAX(VRS_MAX(grid[0], grid[1]), grid[2]) > VRS_LIMIT_GROUPS_PER_AXIS)
        return vrs_fail_in(tally->error, command->place,
                           "its buffer asks for %ux%ux%u groups; the limit is %d each way", grid[0], grid[1], grid[2],
                           VRS_LIMIT_GROUPS_PER_AXIS);
    return vrs_spend(&tally->groups_left, vrs_grid_size(grid[0], grid[1], grid[2])) ||
           vrs_fail_in(tally->error, command->place,
                       "with the counts in its buffers, the pass goes past its limit of %d workgroups here",
                       VRS_LIMIT_GROUPS);
}

static bool may_discard(const Tally *tally) {
    const VkConditionalRenderingBeginInfoEXT *info =
        ((const VrsCmdBeginConditionalRenderingEXT *)tally->command->arguments)->pConditionalRenderingBegin;
    uint32_t condition;
    return !read_words(tally, info->buffer, info->offset, &condition, 1) ||
           !condition == !(info->flags & VK_CONDITIONAL_RENDERING_INVERTED_BIT_EXT);
}

bool vrs_check_buffered_counts(const VrsPlayer *player, const VrsScenePass *pass, VrsError *error) {
    Tally tally = {player, NULL, error, VRS_LIMIT_VERTICES, VRS_LIMIT_GROUPS};
    for (uint32_t i = 0; i < pass->command_count; i++) {
        const VrsCommandId id = (tally.command = &pass->commands[i])->id;
        const bool dispatches = id == VRS_CMD_DISPATCH || id == VRS_CMD_DISPATCH_INDIRECT;
        if (id == VRS_CMD_BEGIN_CONDITIONAL_RENDERING_EXT || id == VRS_CMD_END_CONDITIONAL_RENDERING_EXT)
            tally.may_discard = id == VRS_CMD_BEGIN_CONDITIONAL_RENDERING_EXT && may_discard(&tally);
        if (!tally.may_discard &&
            ((dispatches && !count_dispatch(&tally)) || (vrs_command_draws(id) && !count_draw(&tally))))
            return false;
        /* What a draw's shaders store is visible to later draws only after one of these. */
        tally.may_have_written |= dispatches || vrs_command_transfers(id) || id == VRS_CMD_END_TRANSFORM_FEEDBACK_EXT ||
                                  id == VRS_CMD_NEXT_SUBPASS || id == VRS_CMD_PIPELINE_BARRIER ||
                                  id == VRS_CMD_PIPELINE_BARRIER_2;
    }
    return true;
}
