#include "contents/selection.h"

#include "base/error.h"

#include <stdlib.h>

static bool allows(uint32_t wanted, uint32_t number) {
    return wanted == VRS_ALL || wanted == number;
}

static void name_absence(const VrsScene *scene, VrsSelection selection, VrsError *error) {
    if (selection.step != VRS_ALL && !scene->step_count)
        vrs_fail(error, "only a capture made with --whole-frames has steps; choose a pass");
    else if (selection.step != VRS_ALL && selection.step >= scene->step_count)
        vrs_fail(error, "there is no step %u; the last is %u", selection.step, scene->step_count - 1);
    else if (selection.pass != VRS_ALL && selection.pass >= scene->pass_count)
        vrs_fail(error, "there is no pass %u; the last is %u", selection.pass, scene->pass_count - 1);
    else if (selection.pass == VRS_ALL && selection.step == VRS_ALL)
        vrs_fail(error, "there is no frame %u; the first is %u and the last %u", selection.frame, scene->passes->frame,
                 scene->passes[scene->pass_count - 1].frame);
    else
        vrs_fail(error, "that frame, pass and step have nothing in common; give one of them");
}

VrsChosenStep *vrs_choose_steps(const VrsScene *scene, VrsSelection selection, uint32_t *count, VrsError *error) {
    const uint32_t all = scene->step_count ? scene->step_count : scene->pass_count;
    VrsChosenStep *steps = calloc(all, sizeof *steps);
    if (!steps) {
        vrs_fail_memory(error);
        return NULL;
    }
    *count = 0;
    for (uint32_t i = 0; i < all; i++) {
        const uint32_t index = scene->step_count ? scene->steps[i] : i;
        const VrsChosenStep step = {&scene->passes[index], scene->step_count ? i : VRS_ALL,
                                    index < scene->pass_count ? index : VRS_ALL};
        if (allows(selection.frame, step.work->frame) && allows(selection.pass, step.pass) &&
            allows(selection.step, step.step))
            steps[(*count)++] = step;
    }
    if (*count)
        return steps;
    name_absence(scene, selection, error);
    free(steps);
    return NULL;
}
