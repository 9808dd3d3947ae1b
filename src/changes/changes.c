#include "changes/changes.h"

#include "base/error.h"
#include "base/util.h"
#include "changes/contents.h"
#include "changes/effects.h"
#include "changes/inputs.h"
#include "changes/text.h"

#include <stdio.h>
#include <stdlib.h>

enum { PLAYS_PER_FRAME = 64 };

typedef struct Job {
    const VrsScene *scenes[VRS_SIDES];
    const VrsChangeListener *listener;
    uint32_t first[VRS_SIDES], counts[VRS_SIDES]; /* the steps of the frame at hand */
    VrsPlayer *player;                            /* of the new capture, once it is needed */
    uint32_t plays;                               /* that this frame has left */
    VrsFrameChanges changes;
    VrsError *error;
} Job;

/* What a step is, whatever its data. Labels are left out, as engines count things in them. */
static uint64_t key_of(const VrsScenePass *step) {
    uint64_t key =
        vrs_mix_key(step->kind, step->kind == VRS_STEP_TRANSFER && step->command_count ? step->commands->id : 0);
    for (uint32_t i = 0; i < step->target_count; i++) {
        const VkExtent3D extent = vrs_view_extent(step->targets[i].view);
        key = vrs_mix_key(vrs_mix_key(key, step->targets[i].view->view->format),
                          (uint64_t)extent.width << 32 | extent.height);
    }
    for (uint32_t i = 0; i < step->store_count; i++) {
        const VrsObject *object = step->stores[i].object;
        key = vrs_mix_key(key, object->type == VK_OBJECT_TYPE_IMAGE ? vrs_image_bytes(&object->image->info)
                                                                    : object->buffer->size);
    }
    return key;
}

static json_t *describe(const Job *job, const uint32_t steps[VRS_SIDES]) {
    const int side = steps[VRS_NEW] == VRS_NO_STEP ? VRS_OLD : VRS_NEW;
    const VrsScene *scene = job->scenes[side];
    json_t *json = json_pack("{ss so}", "kind", vrs_step_kind_name(vrs_step(scene, steps[side])->kind), "title",
                             vrs_json_text(vrs_step_title(scene, steps[side]).text));
    if (steps[VRS_NEW] != VRS_NO_STEP)
        vrs_json_put(&json, "step", json_integer(steps[VRS_NEW]));
    if (steps[VRS_OLD] != VRS_NO_STEP)
        vrs_json_put(&json, "oldStep", json_integer(steps[VRS_OLD]));
    return json;
}

static bool add_step(Job *job, json_t *json, const char *message) {
    if (message)
        vrs_json_put(&json, "message", vrs_json_text(message));
    return json_array_append_new(job->changes.steps, json) == 0 || vrs_fail_memory(job->error);
}

static bool add_lone_step(Job *job, int side, uint32_t step) {
    uint32_t steps[] = {VRS_NO_STEP, VRS_NO_STEP};
    steps[side] = step;
    job->changes.has_changed_step |= vrs_step(job->scenes[side], step)->kind != VRS_STEP_TRANSFER;
    return add_step(job, describe(job, steps),
                    side == VRS_NEW ? "only the new capture has it" : "only the old capture has it");
}

static void explain(Job *job, VrsStepPair *pair, uint32_t step) {
    vrs_compare_inputs(pair);
    if (pair->changed && !pair->has_failed && !job->player) {
        job->player = vrs_player_create(job->scenes[VRS_NEW], NULL, job->error);
        pair->has_failed = !job->player;
    }
    if (pair->changed && !pair->has_failed)
        vrs_drop_harmless_words(pair, job->player, step, &job->plays);
    vrs_note_changed_bytes(pair);
}

static bool compare_steps(Job *job, const uint32_t steps[VRS_SIDES]) {
    const VrsScenePass *ours = vrs_step(job->scenes[VRS_NEW], steps[VRS_NEW]),
                       *theirs = vrs_step(job->scenes[VRS_OLD], steps[VRS_OLD]);
    if (ours->kind != theirs->kind && ours->place && theirs->place) /* a damaged file does not tell its kind */
        return add_lone_step(job, VRS_NEW, steps[VRS_NEW]) && add_lone_step(job, VRS_OLD, steps[VRS_OLD]);
    if (ours->problem || theirs->problem) {
        json_t *json =
            json_pack("{so so}", "title", vrs_json_text(vrs_step_title(job->scenes[VRS_NEW], steps[VRS_NEW]).text),
                      "problem", vrs_json_text(ours->problem ? ours->problem : theirs->problem));
        return json_array_append_new(job->changes.lost_steps, json) == 0 || vrs_fail_memory(job->error);
    }
    json_t *results = json_array(), *inputs = json_array();
    VrsStepPair pair = {
        {job->scenes[VRS_NEW], job->scenes[VRS_OLD]}, {ours, theirs}, results, json_object(), .error = job->error};
    vrs_compare_results(&pair);
    pair.notes = inputs;
    if (json_array_size(results))
        explain(job, &pair, steps[VRS_NEW]);
    vrs_step_pair_finish(&pair);
    bool ok = !pair.has_failed;
    if (ok && json_array_size(results)) {
        json_t *json = describe(job, steps);
        vrs_json_put(&json, "results", json_incref(results));
        vrs_json_put(&json, "inputs", json_incref(inputs));
        job->changes.has_changed_step |= ours->kind != VRS_STEP_TRANSFER;
        ok = add_step(
            job, json,
            json_array_size(inputs)
                ? NULL
                : "no input that differs was found to have an effect, which points to the driver, a race or an undefined value");
    }
    json_decref(results);
    json_decref(inputs);
    return ok;
}

static bool compare_matches(Job *job, const VrsMatch *matches, uint32_t count) {
    bool ok = true;
    for (uint32_t i = 0; ok && i < count; i++) {
        const uint32_t *index = matches[i].index;
        const uint32_t steps[] = {job->first[VRS_NEW] + index[VRS_NEW], job->first[VRS_OLD] + index[VRS_OLD]};
        char line[64];
        snprintf(line, sizeof line, "frame %u: step %u of %u", job->changes.frame, i + 1, count);
        job->listener->progress(job->listener->user, line);
        ok = index[VRS_OLD] == VRS_UNPAIRED   ? add_lone_step(job, VRS_NEW, steps[VRS_NEW])
             : index[VRS_NEW] == VRS_UNPAIRED ? add_lone_step(job, VRS_OLD, steps[VRS_OLD])
                                              : compare_steps(job, steps);
    }
    return ok;
}

static bool is_writer(const json_t *steps, const json_t *number) {
    for (size_t i = 0; i < json_array_size(steps); i++) {
        const json_t *inputs = json_object_get(json_array_get(steps, i), "inputs");
        for (size_t n = 0; n < json_array_size(inputs); n++)
            if (json_equal(json_object_get(json_array_get(inputs, n), "writer"), number))
                return true;
    }
    return false;
}

static bool fills_buffer(const VrsScenePass *step) {
    return step->store_count && step->stores->object->type == VK_OBJECT_TYPE_BUFFER;
}

/* A transfer into a buffer, or one that only one capture has, counts only if a later step's result differs for it. */
static void drop_harmless_transfers(Job *job) {
    json_t *steps = job->changes.steps;
    for (size_t i = json_array_size(steps); i-- > 0;) {
        const json_t *ours = json_object_get(json_array_get(steps, i), "step");
        const json_t *theirs = json_object_get(json_array_get(steps, i), "oldStep");
        const VrsScenePass *step =
            vrs_step(job->scenes[ours ? VRS_NEW : VRS_OLD], json_integer_value(ours ? ours : theirs));
        if (step->kind == VRS_STEP_TRANSFER && (!ours || !theirs || fills_buffer(step)) && !is_writer(steps, ours)) {
            json_array_remove(steps, i);
            job->changes.harmless_transfers++;
        }
    }
}

static bool compare_all_steps(Job *job) {
    job->plays = PLAYS_PER_FRAME;
    uint64_t *keys[VRS_SIDES];
    for (int side = 0; side < VRS_SIDES; side++) {
        keys[side] = calloc(job->counts[side], sizeof **keys);
        for (uint32_t i = 0; keys[side] && i < job->counts[side]; i++)
            keys[side][i] = key_of(vrs_step(job->scenes[side], job->first[side] + i));
    }
    uint32_t count;
    VrsMatch *matches = keys[VRS_NEW] && keys[VRS_OLD] ? vrs_align(keys, job->counts, &count) : NULL;
    const bool ok = matches ? compare_matches(job, matches, count) : vrs_fail_memory(job->error);
    drop_harmless_transfers(job);
    free(matches);
    free(keys[VRS_NEW]);
    free(keys[VRS_OLD]);
    return ok;
}

/* A window shows no alpha. */
static bool read_picture(Job *job, int side) {
    const VrsScene *scene = job->scenes[side];
    VrsFrameSteps steps;
    if (!vrs_find_frame(scene, job->changes.frame, &steps, NULL) ||
        vrs_find_lost_picture(scene, &steps, NULL) != VRS_NO_STEP)
        return true;
    const VrsSceneTarget *target = &vrs_step(scene, steps.last)->targets[steps.target];
    if (!target->captured)
        return true;
    VrsPicture picture = vrs_target_picture(target);
    VrsRgba *rgba = &job->changes.pictures[side];
    *rgba = (VrsRgba){picture.width, picture.height};
    rgba->bytes = malloc(4 * vrs_rgba_pixels(rgba));
    void *texels = malloc(picture.size);
    picture.texels = texels;
    const bool ok = texels && rgba->bytes
                        ? vrs_scene_read_data(scene, target->captured, texels, job->error) &&
                              vrs_picture_read_rgba8(&picture, 0, VRS_ALL_SAMPLES, rgba->bytes, job->error)
                        : vrs_fail_memory(job->error);
    for (size_t i = 0; ok && i < vrs_rgba_pixels(rgba); i++)
        rgba->bytes[4 * i + 3] = UINT8_MAX;
    free(texels);
    return ok;
}

static bool compare_frame(Job *job, uint32_t frame) {
    VrsFrameChanges *changes = &job->changes;
    *changes = (VrsFrameChanges){frame, .steps = json_array(), .lost_steps = json_array()};
    bool ok = (changes->steps && changes->lost_steps) || vrs_fail_memory(job->error);
    for (int side = 0; side < VRS_SIDES; side++) {
        uint32_t end = job->first[side];
        while (end < job->scenes[side]->step_count && vrs_step(job->scenes[side], end)->frame == frame)
            end++;
        job->counts[side] = end - job->first[side];
        changes->is_there[side] = job->counts[side] > 0;
        ok = ok && (!changes->is_there[side] || read_picture(job, side));
    }
    ok = ok && (!changes->is_there[VRS_NEW] || !changes->is_there[VRS_OLD] || compare_all_steps(job));
    char *text = ok ? vrs_changed_steps_text(changes, job->error) : NULL;
    changes->text = text;
    ok = text && job->listener->frame(job->listener->user, changes, job->error);
    for (int side = 0; side < VRS_SIDES; side++) {
        free(changes->pictures[side].bytes);
        job->first[side] += job->counts[side];
    }
    free(text);
    json_decref(changes->steps);
    json_decref(changes->lost_steps);
    return ok;
}

/* Above any frame's number, at the end. */
static uint64_t next_frame(const Job *job, int side) {
    const VrsScene *scene = job->scenes[side];
    return job->first[side] < scene->step_count ? vrs_step(scene, job->first[side])->frame : UINT64_MAX;
}

bool vrs_tool_compare_captures(const char *const paths[2], const VrsChangeListener *listener, VrsError *error) {
    Job job = {.listener = listener, .error = error};
    VrsScene *scenes[VRS_SIDES] = {0};
    bool ok = true;
    for (int side = 0; ok && side < VRS_SIDES; side++) {
        job.scenes[side] = scenes[side] = vrs_scene_open(paths[side], error);
        ok = scenes[side] && (vrs_check_whole_frames(scenes[side], error) || vrs_fail_at(error, "%s", paths[side]));
    }
    for (uint64_t frame; ok && (frame = VRS_MIN(next_frame(&job, VRS_NEW), next_frame(&job, VRS_OLD))) != UINT64_MAX;)
        ok = compare_frame(&job, (uint32_t)frame);
    vrs_player_destroy(job.player);
    vrs_scene_close(scenes[VRS_NEW]);
    vrs_scene_close(scenes[VRS_OLD]);
    return ok;
}
