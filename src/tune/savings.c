#include "tune/savings.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void vrs_find_passes_with_rates(VrsTunedFrame *frame, const VrsCandidate *candidate, const VrsCandidate *at_1x1) {
    for (uint32_t step = frame->steps.first; step <= frame->steps.last; step++) {
        const VrsScenePass *pass = vrs_step(frame->scene, step);
        bool *uses_rates = &frame->uses_rates[step - frame->steps.first];
        *uses_rates |= vrs_map_view(pass) != NULL;
        for (uint32_t i = vrs_first_draw(frame, step); pass->uses_rates && i < vrs_first_draw(frame, step + 1); i++) {
            const char *obstacle = candidate->obstacles[i].id;
            const VrsDrawCount *count = &candidate->draws[i];
            *uses_rates |=
                (count->pixels == at_1x1->draws[i].pixels && count->invocations > at_1x1->draws[i].invocations) ||
                count->coarse_pixels || (obstacle && strcmp(obstacle, "forced-1x1") == 0);
        }
    }
}

static void add_draws(VrsSaving *saving, const VrsCandidate *candidate, const VrsCandidate *at_1x1, uint32_t first,
                      uint32_t end) {
    for (uint32_t draw = first; draw < end; draw++) {
        saving->invocations += candidate->draws[draw].invocations;
        saving->invocations_at_1x1 += at_1x1->draws[draw].invocations;
        saving->work += candidate->draws[draw].work;
        saving->work_at_1x1 += at_1x1->draws[draw].work;
    }
}

VrsSaving vrs_step_saving(const VrsTunedFrame *frame, const VrsCandidate *candidate, const VrsCandidate *at_1x1,
                          uint32_t step) {
    VrsSaving saving = {0};
    add_draws(&saving, candidate, at_1x1, vrs_first_draw(frame, step), vrs_first_draw(frame, step + 1));
    return saving;
}

VrsSaving vrs_frame_saving(const VrsTunedFrame *frame, const VrsCandidate *candidate, const VrsCandidate *at_1x1,
                           VrsPassChoice passes) {
    VrsSaving saving = {0};
    for (uint32_t step = frame->steps.first; step <= frame->steps.last; step++)
        if (passes == VRS_ALL_PASSES || vrs_uses_rates(frame, step))
            add_draws(&saving, candidate, at_1x1, vrs_first_draw(frame, step), vrs_first_draw(frame, step + 1));
    return saving;
}

/* Were half of its pixels in coarse fragments of large triangles, it would save a quarter of its work. */
static void find_reason(VrsGainlessDraw *draw, const VrsDrawCount *count, const VrsObstacle *obstacle) {
    char *message = draw->message;
    if (obstacle->id && !count->coarse_pixels) {
        draw->reason = obstacle->id;
        snprintf(message, sizeof draw->message, "%s; %s", obstacle->cause, obstacle->cure);
    } else if (count->invocations > count->pixels && count->invocations > draw->saving.invocations_at_1x1) {
        draw->reason = "supersampled";
        snprintf(message, sizeof draw->message, "its rate asks for several invocations in a pixel");
    } else if (2 * count->coarse_pixels < count->pixels || !count->coarse_invocations) {
        draw->reason = "full-rate";
        draw->is_intended = true;
        snprintf(message, sizeof draw->message, "the rate is 1x1 in %.0f%% of its pixels",
                 100 * vrs_share_saved(count->coarse_pixels, count->pixels));
    } else {
        draw->reason = "tiny-triangles";
        snprintf(message, sizeof draw->message,
                 "tiny or thin triangles: a coarse fragment has %.1f pixels on average, and each triangle still takes "
                 "whole quads",
                 (double)count->coarse_pixels / (double)count->coarse_invocations);
    }
}

static int by_interest(const void *first, const void *second) {
    const VrsGainlessDraw *a = first, *b = second;
    if (a->is_intended != b->is_intended)
        return a->is_intended - b->is_intended;
    if (a->saving.work != b->saving.work)
        return a->saving.work > b->saving.work ? -1 : 1;
    return a->pass != b->pass ? (a->pass > b->pass) - (a->pass < b->pass) : (a->draw > b->draw) - (a->draw < b->draw);
}

/* After a command whose number of draws lies in a buffer, it is not known which command a draw is of. */
static const char *label_of(const VrsScenePass *pass, uint32_t draw) {
    for (const VrsCommand *command = pass->commands;; command++) {
        if (vrs_draws_indirect_count(command->id))
            return NULL;
        if (draw <= vrs_most_draws(command))
            return command->label;
        draw -= vrs_most_draws(command);
    }
}

VrsGainlessDraw *vrs_gainless_draws(const VrsTunedFrame *frame, const VrsCandidate *candidate,
                                    const VrsCandidate *at_1x1, size_t *count) {
    const double least_gain = 0.1;
    VrsGainlessDraw *list = calloc(vrs_first_draw(frame, frame->steps.last + 1) + 1, sizeof *list);
    *count = 0;
    for (uint32_t step = frame->steps.first; list && step <= frame->steps.last; step++) {
        const uint32_t first = vrs_first_draw(frame, step), end = vrs_first_draw(frame, step + 1);
        for (uint32_t index = first; vrs_uses_rates(frame, step) && index < end; index++) {
            VrsGainlessDraw draw = {frame->scene->steps[step], index - first + 1};
            add_draws(&draw.saving, candidate, at_1x1, index, index + 1);
            if (!draw.saving.work_at_1x1 || vrs_work_saved(draw.saving) >= least_gain)
                continue;
            draw.label = label_of(vrs_step(frame->scene, step), draw.draw);
            find_reason(&draw, &candidate->draws[index], &candidate->obstacles[index]);
            list[(*count)++] = draw;
        }
    }
    if (list)
        qsort(list, *count, sizeof *list, by_interest);
    return list;
}
