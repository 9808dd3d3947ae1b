#include "scene/steps.h"

#include "base/error.h"
#include "base/util.h"
#include "scene/step_summary.h"

#include <stdio.h>
#include <string.h>

VrsStepTitle vrs_step_title(const VrsScene *scene, uint32_t step) {
    const VrsScenePass *pass = vrs_step(scene, step);
    const bool is_pass = pass->kind == VRS_STEP_PASS;
    const char *name = is_pass ? vrs_given_pass_name(scene, scene->steps[step]) : *pass->name ? pass->name : NULL;
    char number[sizeof " 4294967295"] = "";
    if (is_pass)
        snprintf(number, sizeof number, " %u", scene->steps[step]);
    /* A long name is cut between two characters of UTF-8. */
    int length = name ? (int)strnlen(name, 100) : 0;
    while (length && (name[length] & 0xc0) == 0x80)
        length--;
    VrsStepTitle title;
    snprintf(title.text, sizeof title.text, "step %u (%s%s%s%.*s%s)", step, vrs_step_kind_name(pass->kind), number,
             name ? ", \"" : "", length, name ? name : "", name ? "\"" : "");
    return title;
}

bool vrs_tool_summarize_step(const VrsScene *scene, uint32_t step, VrsStepSummary *summary) {
    if (step < scene->step_count)
        *summary = (VrsStepSummary){vrs_step(scene, step)->kind, vrs_step(scene, step)->problem};
    return step < scene->step_count;
}

uint32_t vrs_step_of_pass(const VrsScene *scene, uint32_t pass) {
    for (uint32_t step = 0; step < scene->step_count; step++)
        if (scene->steps[step] == pass)
            return step;
    return VRS_NO_STEP;
}

static bool follows(const VrsScene *scene, uint32_t step) {
    return vrs_step(scene, step)->frame - vrs_step(scene, step - 1)->frame <= 1;
}

static bool fail_without_frame(const VrsScene *scene, uint32_t frame, VrsError *error) {
    char list[120] = "";
    for (uint32_t step = 0, first = 0; step < scene->step_count; step++) {
        if (step + 1 < scene->step_count && follows(scene, step + 1))
            continue;
        const uint32_t low = vrs_step(scene, first)->frame, high = vrs_step(scene, step)->frame;
        const size_t used = strlen(list);
        snprintf(list + used, sizeof list - used, low == high ? "%s%u" : "%s%u-%u", used ? "," : "", low, high);
        first = step + 1;
    }
    return vrs_fail(error, "the capture has no frame %u, only %s", frame, list);
}

/* How well a step shows its frame: 0 for not at all. */
static int rank_picture(const VrsScene *scene, uint32_t step, uint32_t *target) {
    uint32_t pass = scene->steps[step];
    *target = 0;
    if (!vrs_step(scene, step)->target_count)
        return 0;
    if (pass >= scene->pass_count)
        return 3;
    vrs_scene_find_target(scene, NULL, &pass, target, NULL);
    return vrs_step(scene, step)->targets[*target].aspect == VK_IMAGE_ASPECT_COLOR_BIT ? 2 : 1;
}

static bool find_picture(const VrsScene *scene, VrsFrameSteps *steps, VrsError *error) {
    int best = 0;
    for (uint32_t step = steps->first, target; step < scene->step_count && best < 3; step++) {
        const int rank = vrs_step(scene, step)->frame == steps->frame ? rank_picture(scene, step, &target) : 0;
        if (rank && rank >= best) {
            best = rank;
            steps->last = step;
            steps->target = target;
        }
    }
    return best ||
           vrs_fail(error, "frame %u neither presents nor draws a picture that the capture holds", steps->frame);
}

/* What a program does after its last present is a frame too, but seldom the one that is meant. */
static uint32_t last_frame(const VrsScene *scene) {
    for (uint32_t step = scene->step_count; step-- > 0;)
        if (vrs_step(scene, step)->kind == VRS_STEP_PRESENT)
            return vrs_step(scene, step)->frame;
    return vrs_step(scene, scene->step_count - 1)->frame;
}

bool vrs_check_whole_frames(const VrsScene *scene, VrsError *error) {
    return scene->step_count || vrs_fail(error, "this holds passes, but no whole frames; make a capture of those with "
                                                "`vrsref capture --whole-frames --frames N -o OUT.vrs -- PROGRAM`");
}

bool vrs_find_frame(const VrsScene *scene, uint32_t frame, VrsFrameSteps *steps, VrsError *error) {
    if (!vrs_check_whole_frames(scene, error))
        return false;
    *steps = (VrsFrameSteps){frame == VRS_LAST_FRAME ? last_frame(scene) : frame};
    while (steps->first < scene->step_count && vrs_step(scene, steps->first)->frame != steps->frame)
        steps->first++;
    if (steps->first == scene->step_count)
        return fail_without_frame(scene, frame, error);
    for (steps->first_linked = steps->first; steps->first_linked && follows(scene, steps->first_linked);)
        steps->first_linked--;
    return find_picture(scene, steps, error);
}

/* A step whose file is damaged has no place, and may be of any kind. */
static bool may_be_lost_picture(const VrsScenePass *step) {
    return step->problem && (step->kind == VRS_STEP_PASS || step->kind == VRS_STEP_PRESENT || !step->place);
}

uint32_t vrs_find_lost_picture(const VrsScene *scene, const VrsFrameSteps *steps, VrsError *why) {
    if (vrs_step(scene, steps->last)->kind == VRS_STEP_PRESENT)
        return VRS_NO_STEP;
    for (uint32_t step = scene->step_count; --step > steps->last;) {
        const VrsScenePass *lost = vrs_step(scene, step);
        if (lost->frame != steps->frame || !may_be_lost_picture(lost))
            continue;
        vrs_fail(why, "the picture is that of %s, as the capture lacks %s: %s", vrs_step_title(scene, steps->last).text,
                 vrs_step_title(scene, step).text, lost->problem);
        return step;
    }
    return VRS_NO_STEP;
}

VrsWrite vrs_layers_range(const VrsObject *image, VkImageSubresourceLayers layers, uint32_t step) {
    const uint64_t first =
        vrs_subresource_index(&image->image->info, layers.aspectMask, layers.mipLevel, layers.baseArrayLayer);
    return (VrsWrite){first, first + layers.layerCount, step};
}

VrsWrite vrs_linked_range(const VrsObject *object, const VrsLink *link) {
    return object->type == VK_OBJECT_TYPE_IMAGE ? vrs_layers_range(object, link->subresource, link->step)
                                                : (VrsWrite){link->offset, link->offset + link->size, link->step};
}

VkImageSubresourceLayers vrs_attached_layers(const VrsObject *view, VkImageAspectFlagBits aspect) {
    const VkImageSubresourceRange *range = &view->view->subresourceRange;
    const bool has_slices = vrs_view_image(view)->info.imageType == VK_IMAGE_TYPE_3D;
    return (VkImageSubresourceLayers){aspect, range->baseMipLevel, has_slices ? 0 : range->baseArrayLayer,
                                      has_slices ? 1 : range->layerCount};
}

bool vrs_next_result(const VrsScenePass *step, uint32_t *at, VrsStepResult *result) {
    while (*at < step->target_count && step->targets[*at].store_op == VK_ATTACHMENT_STORE_OP_NONE)
        ++*at;
    if (*at >= step->target_count + step->store_count)
        return false;
    const VrsObject *object;
    VrsWrite range;
    if (*at < step->target_count) {
        const VrsSceneTarget *target = &step->targets[*at];
        object = VRS_OBJECT(target->view->view->image);
        range = vrs_layers_range(object, vrs_attached_layers(target->view, target->aspect), 0);
    } else {
        const VrsSceneStore *store = &step->stores[*at - step->target_count];
        object = store->object;
        range = object->type == VK_OBJECT_TYPE_IMAGE ? vrs_layers_range(object, store->subresource, 0)
                                                     : (VrsWrite){store->offset, store->offset + store->captured.size};
    }
    *result = (VrsStepResult){object, range.first, range.end};
    ++*at;
    return true;
}

static uint32_t find_writer(const VrsObject *object, uint64_t at) {
    for (uint32_t i = 0; i < object->link_count; i++) {
        const VrsWrite range = vrs_linked_range(object, &object->links[i]);
        if (range.first <= at && at < range.end)
            return range.step;
    }
    return VRS_NO_STEP;
}

uint32_t vrs_image_writer(const VrsObject *image, VkImageAspectFlagBits aspect, uint32_t level, uint32_t layer) {
    return find_writer(image, vrs_subresource_index(&image->image->info, aspect, level, layer));
}

uint32_t vrs_buffer_writer(const VrsObject *buffer, VkDeviceSize offset) {
    return find_writer(buffer, offset);
}

const VrsObject *vrs_object_in_step(const VrsScene *scene, uint32_t step, const VrsObject *object) {
    for (const VrsObject *other = vrs_step(scene, step)->objects; other && object->first; other = other->next)
        if (other->first == object->first)
            return other;
    return NULL;
}
