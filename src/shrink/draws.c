/* Finding the draws and primitives that matter, by halving. */
#include "measure/measure.h"
#include "shrink/cut.h"

#include <stdlib.h>

enum { TRIANGLE = 3 };

typedef struct Draw {
    VrsCommand *command;
    uint32_t *amount, full_amount; /* the draw is left out while this argument is 0 */
    uint32_t number, numbers;      /* the first of those that it has in the whole pass, and how many */
    uint32_t new_number;
    bool is_measured; /* the device showed it in the region, whatever the reference does */
} Draw;

static uint32_t *amount_of(const VrsCommand *command) {
    switch (command->id) {
    case VRS_CMD_DRAW: return &((VrsCmdDraw *)command->arguments)->vertexCount;
    case VRS_CMD_DRAW_INDEXED: return &((VrsCmdDrawIndexed *)command->arguments)->indexCount;
    case VRS_CMD_DRAW_INDIRECT_BYTE_COUNT_EXT:
        return &((VrsCmdDrawIndirectByteCountEXT *)command->arguments)->instanceCount;
    case VRS_CMD_DRAW_MESH_TASKS_EXT: return &((VrsCmdDrawMeshTasksEXT *)command->arguments)->groupCountX;
    default:
        return vrs_draws_indirect(command->id) ? &((VrsCmdDrawIndirect *)command->arguments)->drawCount
                                               : &((VrsCmdDrawIndirectCount *)command->arguments)->maxDrawCount;
    }
}

static void forget_commands(VrsCut *cut) {
    vrs_forget_commands(cut->reference, cut->index);
    if (cut->device)
        vrs_forget_commands(cut->device, cut->index);
}

static bool check(VrsCut *cut, bool *holds) {
    forget_commands(cut);
    return vrs_check_cut(cut, holds);
}

static bool leave_out(VrsCut *cut, Draw *draws, uint32_t count) {
    bool has_any = false, holds = true;
    for (uint32_t i = 0; i < count; i++) {
        has_any |= !draws[i].is_measured && draws[i].full_amount;
        *draws[i].amount = draws[i].is_measured ? draws[i].full_amount : 0;
    }
    if (has_any && !check(cut, &holds))
        return false;
    for (uint32_t i = 0; !holds && i < count; i++)
        *draws[i].amount = draws[i].full_amount;
    return holds || count == 1 ||
           (leave_out(cut, draws, count / 2) && leave_out(cut, draws + count / 2, count - count / 2));
}

/* Takes multiples of `unit` off the end of a range, or off its start if there is a `first`. */
static bool trim(VrsCut *cut, uint32_t *first, uint32_t *count, uint32_t unit) {
    for (uint32_t step = *count > unit ? unit << vrs_log2(*count / unit) : 0; step >= unit; step /= 2) {
        if (step >= *count)
            continue;
        bool holds = false;
        *count -= step;
        if (first)
            *first += step;
        if (!check(cut, &holds))
            return false;
        *count += holds ? 0 : step;
        if (first && !holds)
            *first -= step;
    }
    return true;
}

static bool trim_ends(VrsCut *cut, uint32_t *first, uint32_t *count, uint32_t unit) {
    return trim(cut, NULL, count, unit) && trim(cut, first, count, unit);
}

/* The checks refuse a step that the topology does not allow, or that a shader sees in PrimitiveId. */
static bool trim_draw(VrsCut *cut, const VrsCommand *command, uint32_t unit) {
    VrsCmdDrawMeshTasksEXT *mesh = command->arguments;
    VrsCmdDraw *plain = command->arguments;
    VrsCmdDrawIndexed *indexed = command->arguments;
    if (command->id == VRS_CMD_DRAW_MESH_TASKS_EXT)
        return trim(cut, NULL, &mesh->groupCountZ, 1) && trim(cut, NULL, &mesh->groupCountY, 1) &&
               trim(cut, NULL, &mesh->groupCountX, 1);
    if (command->id == VRS_CMD_DRAW)
        return trim_ends(cut, &plain->firstInstance, &plain->instanceCount, 1) &&
               trim_ends(cut, &plain->firstVertex, &plain->vertexCount, unit);
    return command->id != VRS_CMD_DRAW_INDEXED ||
           (trim_ends(cut, &indexed->firstInstance, &indexed->instanceCount, 1) &&
            trim_ends(cut, &indexed->firstIndex, &indexed->indexCount, unit));
}

static bool trim_draws(VrsCut *cut) {
    const VrsScenePass *pass = cut->pass;
    const VkGraphicsPipelineCreateInfo *pipeline = NULL;
    uint32_t patch_size = TRIANGLE;
    for (const VrsCommand *command = pass->commands; command < pass->commands + pass->command_count; command++) {
        if (command->id == VRS_CMD_SET_PATCH_CONTROL_POINTS_EXT)
            patch_size = ((const VrsCmdSetPatchControlPointsEXT *)command->arguments)->patchControlPoints;
        if (command->id == VRS_CMD_BIND_PIPELINE)
            pipeline = VRS_OBJECT(((const VrsCmdBindPipeline *)command->arguments)->pipeline)->graphics;
        if (!pipeline || !vrs_command_draws(command->id))
            continue;
        uint32_t unit = TRIANGLE;
        if (vrs_stages_of(pipeline) & VK_SHADER_STAGE_TESSELLATION_CONTROL_BIT)
            unit = vrs_pipeline_is_dynamic(pipeline, VK_DYNAMIC_STATE_PATCH_CONTROL_POINTS_EXT)
                       ? patch_size
                       : pipeline->pTessellationState->patchControlPoints;
        if (!trim_draw(cut, command, unit))
            return false;
    }
    return true;
}

static int compare_number(const void *number, const void *entry) {
    const uint32_t wanted = *(const uint32_t *)number;
    const Draw *draw = entry;
    return wanted < draw->number ? -1 : wanted - draw->number >= draw->numbers;
}

static Draw *draw_of(const VrsMeasuredRun *run, Draw *draws, uint32_t count) {
    return bsearch(&run->draw, draws, count, sizeof *draws, compare_number);
}

static void drop_empty_draws_from(VrsScenePass *pass, uint32_t first) {
    uint32_t kept = first;
    for (uint32_t i = first; i < pass->command_count; i++)
        if (!vrs_command_draws(pass->commands[i].id) || *amount_of(&pass->commands[i]))
            pass->commands[kept++] = pass->commands[i];
    pass->command_count = kept;
}

static void drop_empty_draws(VrsScenePass *pass) {
    drop_empty_draws_from(pass, 0);
}

static void drop_last_empty_draws(VrsScenePass *pass) {
    uint32_t end = pass->command_count;
    while (end && !(vrs_command_draws(pass->commands[end - 1].id) && *amount_of(&pass->commands[end - 1])))
        end--;
    drop_empty_draws_from(pass, end);
}

/* Commands that do nothing on a correct device can be what sets a fault off. They then stay. */
static bool try_dropping(VrsCut *cut, void (*drop)(VrsScenePass *), bool *holds) {
    VrsScenePass *pass = cut->pass;
    VrsCommand *all = pass->commands, *fewer = vrs_cut_alloc(cut, pass->command_count, sizeof *all);
    const uint32_t count = pass->command_count;
    if (!fewer)
        return false;
    pass->commands = memcpy(fewer, all, count * sizeof *all);
    drop(pass);
    if (!check(cut, holds))
        return false;
    if (!*holds) {
        pass->commands = all;
        pass->command_count = count;
    }
    return true;
}

static void renumber(VrsCut *cut, Draw *draws, uint32_t count, bool keeps_empty) {
    uint32_t number = 1;
    for (Draw *draw = draws; draw < draws + count; draw++) {
        draw->new_number = number;
        if (*draw->amount || keeps_empty)
            number += *draw->amount ? draw->numbers : vrs_draws_of(cut->reference, draw->command);
    }
    for (size_t i = 0; i < cut->measured.count; i++) {
        VrsMeasuredRun *run = &cut->measured.runs[i];
        const Draw *draw = draw_of(run, draws, count);
        if (draw)
            run->draw += draw->new_number - draw->number;
    }
}

bool vrs_cut_draws(VrsCut *cut) {
    VrsScenePass *pass = cut->pass;
    Draw *draws = vrs_cut_alloc(cut, pass->command_count, sizeof *draws);
    if (!draws)
        return false;
    uint32_t count = 0, number = 1;
    for (VrsCommand *command = pass->commands; command < pass->commands + pass->command_count; command++) {
        if (!vrs_command_draws(command->id))
            continue;
        draws[count] =
            (Draw){command, amount_of(command), *amount_of(command), number, vrs_draws_of(cut->reference, command)};
        number += draws[count++].numbers;
    }
    for (size_t i = 0; i < cut->measured.count; i++) {
        Draw *draw = draw_of(&cut->measured.runs[i], draws, count);
        if (draw)
            draw->is_measured = true;
    }
    bool are_empty_gone = false, holds = false;
    if (!leave_out(cut, draws, count) || !try_dropping(cut, drop_empty_draws, &are_empty_gone) ||
        (!are_empty_gone && !try_dropping(cut, drop_last_empty_draws, &holds)) ||
        !try_dropping(cut, vrs_drop_dead_commands, &holds))
        return false;
    renumber(cut, draws, count, !are_empty_gone);
    pass->draw_count = 0;
    for (uint32_t i = 0; i < pass->command_count; i++)
        pass->draw_count += vrs_command_draws(pass->commands[i].id);
    if (!trim_draws(cut))
        return false;
    forget_commands(cut);
    return true;
}
