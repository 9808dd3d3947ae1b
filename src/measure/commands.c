#include "measure/commands.h"

#include "base/assert.h"
#include "base/chain.h"
#include "measure/local_read.h"
#include "measure/pipelines.h"
#include "measure/report.h"
#include "pipeline/info.h"

static const VrsObject *bound_pipeline(const VrsCommand *command) {
    const VrsCmdBindPipeline *bind = command->arguments;
    return command->id == VRS_CMD_BIND_PIPELINE ? VRS_OBJECT(bind->pipeline) : NULL;
}

static bool sets_rate(const VrsCommand *command) {
    const VrsObject *pipeline = bound_pipeline(command);
    return pipeline ? vrs_pipeline_uses_rate(pipeline->graphics) : vrs_command_sets_rate(command->id);
}

bool vrs_is_measurable(const VrsScenePass *pass) {
    if (pass->problem || !pass->target_count)
        return false;
    bool uses_rates = pass->rate_view || pass->density_view;
    for (uint32_t i = 0; i < pass->command_count && !uses_rates; i++)
        uses_rates = sets_rate(&pass->commands[i]);
    return uses_rates;
}

static bool reports(const VkGraphicsPipelineCreateInfo *info) {
    return vrs_find_stage(info, VK_SHADER_STAGE_FRAGMENT_BIT);
}

static bool takes_turns(const VkGraphicsPipelineCreateInfo *info) {
    return reports(info) && vrs_may_blend(info);
}

uint32_t vrs_count_blended_draws(const VrsScenePass *pass) {
    uint32_t count = 0;
    bool blends = false;
    for (const VrsCommand *command = pass->commands; command < pass->commands + pass->command_count; command++) {
        const VrsObject *pipeline = bound_pipeline(command);
        if (pipeline)
            blends = takes_turns(pipeline->graphics);
        count += blends && vrs_command_draws(command->id);
    }
    return count;
}

static bool may_move_samples(const VkGraphicsPipelineCreateInfo *info) {
    return VRS_FIND(info->pMultisampleState, PIPELINE_SAMPLE_LOCATIONS_STATE_CREATE_INFO_EXT) ||
           vrs_pipeline_is_dynamic(info, VK_DYNAMIC_STATE_SAMPLE_LOCATIONS_ENABLE_EXT);
}

typedef struct Walk {
    VrsSceneCopy *copy;
    VrsReportedDraws *draws;
    VrsCmdBindPipeline *binds; /* by the original pipeline's index, once it is instrumented */
    VrsCommand *bind;          /* the latest, among the copy's commands */
    const VrsObject *pipeline; /* the original that it bound */
    uint32_t subpass, blended_draws;
} Walk;

/* Only at a draw, as a pipeline that draws nothing need not fit the pass. */
static bool instrument_bind(Walk *walk) {
    VrsCmdBindPipeline *bind = &walk->binds[walk->pipeline->index];
    if (!bind->pipeline)
        bind->pipeline = VRS_HANDLE(VkPipeline, vrs_instrument_pipeline(walk->copy, walk->pipeline, walk->subpass));
    walk->bind->arguments = bind;
    return bind->pipeline;
}

static VrsCommand add_draw(Walk *walk, const VrsCommand *command) {
    const VkGraphicsPipelineCreateInfo *info = walk->pipeline->graphics;
    VrsReportedDraw *draw = &walk->draws->items[walk->draws->count++];
    *draw = (VrsReportedDraw){command, VRS_NO_PLAY, may_move_samples(info)};
    if (reports(info)) {
        draw->play = takes_turns(info) ? 1 + walk->blended_draws++ % (VRS_MOST_PLAYS - 1) : 0;
        walk->draws->plays |= 1u << draw->play;
    }
    return (VrsCommand){VRS_CMD_SET_BLEND_CONSTANTS, &draw->constants, .place = command->place};
}

bool vrs_instrument_commands(VrsSceneCopy *copy, VrsReportedDraws *draws) {
    VrsScenePass *pass = copy->pass;
    const VrsCommand *first = pass->commands, *end = first + pass->command_count;
    Walk walk = {copy, draws, vrs_copy_items(copy, NULL, 0, copy->original->object_count, sizeof *walk.binds)};
    *draws = (VrsReportedDraws){vrs_copy_items(copy, NULL, 0, pass->draw_count, sizeof *draws->items)};
    pass->commands = VRS_COPY_ITEMS(copy, first, 0, (size_t)pass->command_count + pass->draw_count);
    pass->command_count = 0;
    if (!walk.binds || !draws->items || !pass->commands)
        return false;
    for (const VrsCommand *command = first; command < end; command++) {
        walk.subpass += command->id == VRS_CMD_NEXT_SUBPASS;
        if (bound_pipeline(command)) {
            walk.pipeline = bound_pipeline(command);
            walk.bind = &pass->commands[pass->command_count];
        } else if (vrs_command_draws(command->id)) {
            VRS_ASSERT(walk.pipeline); /* the scene's reader refuses a draw without one */
            if (!instrument_bind(&walk))
                return false;
            pass->commands[pass->command_count++] = add_draw(&walk, command);
        }
        if (vrs_sets_blending(command->id))
            continue;
        pass->commands[pass->command_count] = *command;
        if (!vrs_extend_command_map(copy, &pass->commands[pass->command_count++]))
            return false;
    }
    return true;
}

void vrs_select_play(const VrsReportedDraws *draws, uint32_t play) {
    const float base = VRS_REPORT_DRAW_BASE;
    for (uint32_t number = 1; number <= draws->count; number++) {
        VrsReportedDraw *draw = &draws->items[number - 1];
        const uint32_t low = number % VRS_REPORT_DRAW_BASE, high = number / VRS_REPORT_DRAW_BASE;
        draw->constants = draw->play == play ? (VrsCmdSetBlendConstants){{(float)low / base, (float)high / base, 1, 1}}
                                             : (VrsCmdSetBlendConstants){0};
    }
}
