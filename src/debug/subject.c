#include "debug/subject.h"

#include "base/error.h"

static bool has_pixel(VkExtent3D extent, const VrsPixelQuestion *question) {
    return (uint32_t)question->pixel.x < extent.width && (uint32_t)question->pixel.y < extent.height &&
           question->layer < extent.depth;
}

static bool follow(VrsSubject *subject, VrsPlayer *player, const VrsScene *scene, VrsPassTaker *take, void *user,
                   VrsError *error) {
    VrsPixelQuestion *question = &subject->question;
    const VkOffset3D pixel = {question->pixel.x, question->pixel.y, (int32_t)question->layer};
    subject->is_followed = true;
    if (!vrs_tool_follow_pixel(&subject->path, player, scene, question->frame, pixel, error))
        return false;
    const VrsFragmentRecord *surface = subject->path.surface;
    if (!surface) {
        vrs_free_fragments(&subject->path.fragments);
        return true;
    }
    question->pixel = surface->pixel;
    question->layer = surface->layer;
    question->fragment =
        question->fragment ? question->fragment : (uint32_t)(surface - subject->path.fragments.records) + 1;
    return !take || take(user, surface->pass, 0, NULL, error);
}

bool vrs_trace_subject(VrsSubject *subject, VrsPlayer *player, const VrsScene *scene, VrsPassTaker *take, void *user,
                       VrsError *error) {
    const VrsPixelQuestion *question = &subject->question;
    const VkOffset3D pixel = {question->pixel.x, question->pixel.y, (int32_t)question->layer};
    const uint32_t pass_count = vrs_scene_pass_count(scene);
    uint32_t chosen;
    if (question->frame != VRS_ANY_FRAME && !question->pass)
        return follow(subject, player, scene, take, user, error);
    if (!vrs_tool_find_pass(scene, question->pass, question->frame, &chosen, error))
        return false;
    VkExtent3D largest = {0};
    bool found = false;
    for (uint32_t pass = 0; pass < pass_count; pass++) {
        if (chosen != VRS_ANY_PASS && chosen != pass)
            continue;
        const char *problem = vrs_scene_pass_problem(scene, pass);
        if (problem && (pass_count == 1 || chosen == pass))
            return vrs_fail(error, "pass %u was not captured: %s", pass, problem);
        const VkExtent3D extent = problem ? (VkExtent3D){0} : vrs_scene_pass_extent(scene, pass);
        if (!problem && extent.width >= largest.width)
            largest = extent;
        if (!problem && !has_pixel(extent, question))
            continue;
        const size_t first = subject->path.fragments.count;
        if ((!problem && !vrs_trace_pixel(&subject->path.fragments, player, pass, pixel, NULL, error)) ||
            (take && !take(user, pass, first, problem, error)))
            return false;
        found |= !problem;
    }
    return found || vrs_fail(error, "pixel %d,%d of layer %u is outside the frame of %ux%u pixels and %u layer%s",
                             pixel.x, pixel.y, question->layer, largest.width, largest.height, largest.depth,
                             largest.depth == 1 ? "" : "s");
}

void vrs_free_subject(VrsSubject *subject) {
    vrs_tool_free_path(&subject->path);
}

const VrsFragmentRecord *vrs_chosen_fragment(const VrsSubject *subject, VrsError *error) {
    const VrsFragmentList *list = &subject->path.fragments;
    const VrsPixelQuestion *question = &subject->question;
    if (!list->count && *subject->path.obstacle.message) {
        vrs_fail(error, "the pixel cannot be followed to a draw: %s", subject->path.obstacle.message);
        return NULL;
    }
    if (!list->count) {
        vrs_fail(error, "%s pixel %d,%d", subject->is_followed ? "no draw made" : "no primitive covers",
                 question->pixel.x, question->pixel.y);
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
