#include "measure/measure.h"

#include "measure/attachments.h"
#include "measure/runs.h"
#include "player/player.h"

#include <stdlib.h>
#include <string.h>

/* Built-in outputs count against a stage's limit too. */
enum { LOCATIONS_FOR_BUILT_INS = 4 };

/* The last places that the device has, as programs fill theirs from the first. */
static VrsReportLayout choose_layout(const VkPhysicalDeviceLimits *limits, const VrsScenePass *pass) {
    uint32_t components = VRS_MIN(limits->maxVertexOutputComponents, limits->maxFragmentInputComponents);
    if (limits->maxGeometryOutputComponents)
        components = VRS_MIN(components, limits->maxGeometryOutputComponents);
    return (VrsReportLayout){pass->density_view != NULL,
                             VRS_MIN(limits->maxColorAttachments, VRS_LIMIT_COLOR_ATTACHMENTS) - 1,
                             components / 4 - LOCATIONS_FOR_BUILT_INS};
}

static uint32_t counted_draws(const VrsPlayer *player, VkBuffer buffer, VkDeviceSize offset, uint32_t most) {
    uint32_t count;
    memcpy(&count, (const char *)player->objects[VRS_OBJECT(buffer)->index].allocation.bytes + offset, sizeof count);
    return VRS_MIN(count, most);
}

uint32_t vrs_draws_of(const VrsPlayer *player, const VrsCommand *command) {
    const VrsCmdDrawIndirectCount *counted = command->arguments;
    if (vrs_draws_indirect_count(command->id))
        return counted_draws(player, counted->countBuffer, counted->countBufferOffset, counted->maxDrawCount);
    return vrs_draws_indirect(command->id) ? ((const VrsCmdDrawIndirect *)command->arguments)->drawCount : 1;
}

typedef struct Plays {
    VrsSceneCopy copy;
    VrsReportedDraws draws;
    uint32_t *draw_numbers;
    VrsPlayer *player; /* of the copy */
} Plays;

/* As the reference numbers them. The counts stand in buffers, which earlier passes may have written. */
static void number_draws(const Plays *plays) {
    uint32_t next = 1;
    for (uint32_t i = 0; i < plays->draws.count; i++) {
        plays->draw_numbers[i] = next;
        next += vrs_draws_of(plays->player, plays->draws.items[i].command);
    }
}

static bool measure_play(Plays *plays, uint32_t pass, uint32_t play, VrsMeasurement *measurement, VrsError *error) {
    const VrsScenePass *instrumented = plays->copy.pass;
    vrs_select_play(&plays->draws, play);
    vrs_forget_commands(plays->player, pass);
    if (!vrs_player_play(plays->player, pass, NULL, error))
        return false;
    number_draws(plays);
    for (uint32_t i = 0; i < instrumented->target_count; i++) {
        const VrsDrawnReport report = {vrs_player_read(plays->player, i, error),
                                       instrumented->render_area,
                                       vrs_pass_shape(instrumented, instrumented->targets[i].attachment).view_mask,
                                       plays->copy.layout.has_density_map,
                                       &plays->draws,
                                       plays->draw_numbers};
        if (!report.picture || !vrs_add_runs(measurement, &report, error))
            return false;
    }
    return true;
}

static bool measure_plays(Plays *plays, const VrsPlayer *like, uint32_t pass, VrsMeasurement *measurement,
                          VrsError *error) {
    if (!plays->draws.plays)
        return true;
    const VrsPlayerOptions options =
        VRS_PLAYER_OPTIONS(.use_gpu = !like->device.is_reference, .device_name = vrs_player_device_name(like));
    if (!(plays->draw_numbers = vrs_copy_items(&plays->copy, NULL, 0, plays->draws.count, sizeof(uint32_t))) ||
        !(plays->player = vrs_player_create(&plays->copy.scene, &options, error)))
        return false;
    for (uint32_t play = 0; play < VRS_MOST_PLAYS; play++)
        if (plays->draws.plays >> play & 1 && !measure_play(plays, pass, play, measurement, error))
            return false;
    return true;
}

bool vrs_measure_pass(const VrsPlayer *player, uint32_t pass, VrsMeasurement *measurement, VrsError *error) {
    const VrsScene *scene = player->scene;
    Plays plays = {.copy = {.original = scene,
                            .layout = choose_layout(&player->device.properties.limits, &scene->passes[pass]),
                            .error = error}};
    *measurement = (VrsMeasurement){0};
    const bool ok = vrs_copy_start(&plays.copy, pass) && vrs_attach_reports(&plays.copy) &&
                    vrs_instrument_commands(&plays.copy, &plays.draws) &&
                    measure_plays(&plays, player, pass, measurement, error);
    vrs_player_destroy(plays.player);
    vrs_copy_finish(&plays.copy);
    if (!ok) {
        free(measurement->runs);
        *measurement = (VrsMeasurement){0};
    }
    return ok;
}
