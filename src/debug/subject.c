#include "debug/subject.h"

#include "base/error.h"

static bool has_pixel(VkExtent3D extent, const VrsPixelQuestion *question) {
    return (uint32_t)question->pixel.x < extent.width && (uint32_t)question->pixel.y < extent.height &&
           question->layer < extent.depth;
}

bool vrs_trace_subject(VrsSubject *subject, VrsPlayer *player, const VrsScene *scene, VrsPassTaker *take, void *user,
                       VrsError *error) {
    const VrsPixelQuestion *question = &subject->question;
    const VkOffset3D pixel = {question->pixel.x, question->pixel.y, (int32_t)question->layer};
    const uint32_t pass_count = vrs_scene_pass_count(scene);
    if (question->pass != VRS_ANY_PASS && question->pass >= pass_count)
        return vrs_fail(error, "there is no pass %u: the scene has passes 0 to %u", question->pass, pass_count - 1);
    VkExtent3D largest = {0};
    bool found = false;
    for (uint32_t pass = 0; pass < pass_count; pass++) {
        if (question->pass != VRS_ANY_PASS && question->pass != pass)
            continue;
        const char *problem = vrs_scene_pass_problem(scene, pass);
        if (problem && (pass_count == 1 || question->pass == pass))
            return vrs_fail(error, "pass %u was not captured: %s", pass, problem);
        const VkExtent3D extent = problem ? (VkExtent3D){0} : vrs_scene_pass_extent(scene, pass);
        if (!problem && extent.width >= largest.width)
            largest = extent;
        if (!problem && !has_pixel(extent, question))
            continue;
        const size_t first = subject->fragments.count;
        if ((!problem && !vrs_trace_pixel(&subject->fragments, player, pass, pixel, NULL, error)) ||
            (take && !take(user, pass, first, problem, error)))
            return false;
        found |= !problem;
    }
    return found || vrs_fail(error, "pixel %d,%d of layer %u is outside the frame of %ux%u pixels and %u layer%s",
                             pixel.x, pixel.y, question->layer, largest.width, largest.height, largest.depth,
                             largest.depth == 1 ? "" : "s");
}

void vrs_free_subject(VrsSubject *subject) {
    vrs_free_fragments(&subject->fragments);
}

const VrsFragmentRecord *vrs_chosen_fragment(const VrsSubject *subject, VrsError *error) {
    const VrsFragmentList *list = &subject->fragments;
    const VrsPixelQuestion *question = &subject->question;
    if (!list->count) {
        vrs_fail(error, "no primitive covers pixel %d,%d", question->pixel.x, question->pixel.y);
        return NULL;
    }
    if (question->fragment > list->count) {
        vrs_fail(error, "there is no fragment %u: the pixel has fragments 1 to %zu", question->fragment, list->count);
        return NULL;
    }
    if (question->fragment)
        return &list->records[question->fragment - 1];
    size_t best = 0;
    for (size_t n = 0, best_rank = 0; n < list->count; n++) {
        const size_t rank = 2 * (size_t)list->records[n].shaded + !vrs_is_hidden(list, n);
        best = rank >= best_rank ? n : best;
        best_rank = rank >= best_rank ? rank : best_rank;
    }
    return &list->records[best];
}
