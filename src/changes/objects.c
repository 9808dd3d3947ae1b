#include "changes/objects.h"

#include "base/spirv_words.h"
#include "base/stages.h"
#include "base/util.h"
#include "changes/contents.h"
#include "schema/write.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { PATH_BYTES = 160 };

/* These change no result by themselves, or are compared elsewhere. */
static bool is_left_out(const char *key) {
    static const char *const keys[] = {"pStages",   "stage",        "usage",         "VkImageViewUsageCreateInfo",
                                       "layout",    "imageLayout",  "initialLayout", "finalLayout",
                                       "srcOffset", "bufferOffset", "pData",         "pDependencies"};
    for (size_t i = 0; i < VRS_COUNT(keys); i++)
        if (strcmp(key, keys[i]) == 0)
            return true;
    return false;
}

static void note_values(VrsStepPair *pair, const VrsSubject *subject, const char *path, json_t *ours, json_t *theirs) {
    const size_t flags = JSON_ENCODE_ANY | JSON_REAL_PRECISION(8);
    char *now = ours ? json_dumps(ours, flags) : NULL, *before = theirs ? json_dumps(theirs, flags) : NULL;
    if ((ours && !now) || (theirs && !before))
        vrs_pair_lacks_memory(pair);
    vrs_note(pair, subject, VRS_NO_STEP, "%s is %.100s, and was %.100s", path, now ? now : "the default",
             before ? before : "the default");
    free(now);
    free(before);
}

/* A member that has its default is NULL. */
static void compare_json(VrsStepPair *pair, const VrsSubject *subject, const char *path, json_t *ours, json_t *theirs) {
    char inner[PATH_BYTES];
    if (json_equal(ours, theirs))
        return;
    if (json_is_object(ours) || json_is_object(theirs)) {
        json_t *const sides[] = {ours, theirs};
        for (int side = 0; side < VRS_SIDES; side++) {
            const char *key;
            json_t *value;
            json_object_foreach (sides[side], key, value) {
                /* An image's srcOffset is a struct, and does count. */
                const bool counts = !is_left_out(key) || (strcmp(key, "srcOffset") == 0 && json_is_object(value));
                if (!counts || (side == VRS_OLD && json_object_get(ours, key)))
                    continue;
                snprintf(inner, sizeof inner, "%.100s%s%s", path, *path ? "." : "", key);
                compare_json(pair, subject, inner, json_object_get(ours, key), json_object_get(theirs, key));
            }
        }
    } else if (json_is_object(json_array_get(ours, 0)) && json_array_size(ours) == json_array_size(theirs)) {
        for (size_t i = 0; i < json_array_size(ours); i++) {
            snprintf(inner, sizeof inner, "%.100s[%zu]", path, i);
            compare_json(pair, subject, inner, json_array_get(ours, i), json_array_get(theirs, i));
        }
    } else {
        note_values(pair, subject, path, ours, theirs);
    }
}

static json_t *name_alike(void *context, VkObjectType type, uint64_t handle, VrsError *error) {
    return json_true();
}

/* A clear colour is written as bits. Most are floats, and are easier to read so. */
static void show_clear_colors(json_t *json) {
    json_t *words = json_object_get(json_object_get(json, "color"), "uint32"), *child;
    for (size_t i = 0; i < json_array_size(words); i++) {
        const VkClearColorValue value = {.uint32 = {(uint32_t)json_integer_value(json_array_get(words, i))}};
        if (value.float32[0] > 1e-10f && value.float32[0] < 1e10f)
            json_array_set_new(words, i, json_real(value.float32[0]));
    }
    const char *key;
    json_object_foreach (json, key, child)
        show_clear_colors(child);
    for (size_t i = 0; i < json_array_size(json); i++)
        show_clear_colors(json_array_get(json, i));
    if (words)
        json_object_set(json, "color", words);
}

void vrs_compare_structs(VrsStepPair *pair, const VrsSubject *subject, const VrsStructType *type, const void *ours,
                         const void *theirs) {
    const VrsHandleNamer namer = {name_alike};
    json_t *now = pair->has_failed ? NULL : vrs_struct_to_json(type, ours, &namer, pair->error);
    json_t *before = now ? vrs_struct_to_json(type, theirs, &namer, pair->error) : NULL;
    pair->has_failed = !before;
    show_clear_colors(now);
    show_clear_colors(before);
    if (before)
        compare_json(pair, subject, "", now, before);
    json_decref(now);
    json_decref(before);
}

bool vrs_are_both_there(VrsStepPair *pair, const VrsSubject *subject, const void *ours, const void *theirs) {
    if (!ours != !theirs && vrs_is_first_sight(pair, ours, theirs, 0, 0))
        vrs_note(pair, subject, VRS_NO_STEP, "only the %s capture has it", ours ? "new" : "old");
    return ours && theirs;
}

static bool is_new_pair(VrsStepPair *pair, const VrsSubject *subject, const void *ours, const void *theirs) {
    return vrs_are_both_there(pair, subject, ours, theirs) && vrs_is_first_sight(pair, ours, theirs, 0, 0);
}

void vrs_compare_infos(VrsStepPair *pair, const VrsSubject *subject, const VrsObject *ours, const VrsObject *theirs) {
    if (!is_new_pair(pair, subject, ours, theirs))
        return;
    if (ours->type == VK_OBJECT_TYPE_IMAGE)
        vrs_compare_structs(pair, subject, &vrs_type_VkImageCreateInfo, &ours->image->info, &theirs->image->info);
    else
        vrs_compare_structs(pair, subject, ours->info_type, ours->info, theirs->info);
}

void vrs_compare_views(VrsStepPair *pair, const VrsSubject *subject, const VrsObject *ours, const VrsObject *theirs) {
    if (!is_new_pair(pair, subject, ours, theirs))
        return;
    const VrsObject *const images[] = {VRS_OBJECT(ours->view->image), VRS_OBJECT(theirs->view->image)};
    const size_t noted = json_array_size(pair->notes);
    vrs_compare_infos(pair, subject, images[VRS_NEW], images[VRS_OLD]);
    if (json_array_size(pair->notes) == noted)
        vrs_compare_structs(pair, subject, &vrs_type_VkImageViewCreateInfo, ours->view, theirs->view);
    VkImageSubresourceRange ranges[] = {ours->view->subresourceRange, theirs->view->subresourceRange};
    for (int side = 0; side < VRS_SIDES; side++)
        if (images[side]->image->info.imageType == VK_IMAGE_TYPE_3D) { /* a view may count its slices as layers */
            ranges[side].baseArrayLayer = 0;
            ranges[side].layerCount = 1;
        }
    vrs_compare_images(pair, subject, images, ranges);
}

static void compare_code(VrsStepPair *pair, const VrsSubject *subject, const VrsObject *ours, const VrsObject *theirs) {
    const VrsData *now = &ours->shader->code, *before = &theirs->shader->code;
    if (vrs_is_same_file(now, before) || !vrs_is_first_sight(pair, ours, theirs, 0, 0))
        return;
    VrsSpirvWords modules[VRS_SIDES] = {0};
    for (int side = 0; side < VRS_SIDES && !pair->has_failed; side++) {
        modules[side].words = vrs_scene_read_shader(pair->scenes[side], side == VRS_NEW ? ours : theirs,
                                                    &modules[side].count, pair->error);
        pair->has_failed = !modules[side].words;
    }
    if (!pair->has_failed && (modules[VRS_NEW].count != modules[VRS_OLD].count ||
                              memcmp(modules[VRS_NEW].words, modules[VRS_OLD].words, 4 * modules[VRS_NEW].count) != 0))
        vrs_note(pair, subject, VRS_NO_STEP, "its code is %s (%zu words), and was %s (%zu)",
                 now->file ? now->file : "inline", modules[VRS_NEW].count, before->file ? before->file : "inline",
                 modules[VRS_OLD].count);
    free(modules[VRS_NEW].words);
    free(modules[VRS_OLD].words);
}

static const VkSpecializationMapEntry *find_constant(const VkSpecializationInfo *info, uint32_t id) {
    for (uint32_t i = 0; info && i < info->mapEntryCount; i++)
        if (info->pMapEntries[i].constantID == id)
            return &info->pMapEntries[i];
    return NULL;
}

static void compare_constants(VrsStepPair *pair, const char *stage,
                              const VkSpecializationInfo *const infos[VRS_SIDES]) {
    for (int side = 0; side < VRS_SIDES; side++)
        for (uint32_t i = 0; infos[side] && i < infos[side]->mapEntryCount; i++) {
            const uint32_t id = infos[side]->pMapEntries[i].constantID;
            const VkSpecializationMapEntry *ours = find_constant(infos[VRS_NEW], id),
                                           *theirs = find_constant(infos[VRS_OLD], id);
            const VrsSubject subject =
                vrs_subject("constant", NULL, "specialization constant %u of the %s shader", id, stage);
            if (vrs_are_both_there(pair, &subject, ours, theirs) && side == VRS_NEW)
                vrs_compare_bytes(pair, &subject,
                                  (const uint8_t *[]){(const uint8_t *)infos[VRS_NEW]->pData + ours->offset,
                                                      (const uint8_t *)infos[VRS_OLD]->pData + theirs->offset},
                                  VRS_MIN(ours->size, theirs->size), 0);
        }
}

static const VkPipelineShaderStageCreateInfo *find_stage(const VrsObject *pipeline, VkShaderStageFlagBits stage) {
    if (pipeline->info_type == &vrs_type_VkComputePipelineCreateInfo)
        return stage == VK_SHADER_STAGE_COMPUTE_BIT ? &pipeline->compute->stage : NULL;
    for (uint32_t i = 0; i < pipeline->graphics->stageCount; i++)
        if (pipeline->graphics->pStages[i].stage == stage)
            return &pipeline->graphics->pStages[i];
    return NULL;
}

void vrs_compare_pipelines(VrsStepPair *pair, const VrsObject *ours, const VrsObject *theirs) {
    const VrsSubject state = vrs_subject("state", NULL, "the pipeline");
    if (!is_new_pair(pair, &state, ours, theirs))
        return;
    for (const VrsStageNames *stage = vrs_stages; stage < vrs_stages + VRS_COUNT(vrs_stages); stage++) {
        const VkPipelineShaderStageCreateInfo *now = find_stage(ours, stage->stage),
                                              *before = find_stage(theirs, stage->stage);
        const VrsSubject shader =
            vrs_subject("shader", now ? VRS_OBJECT(now->module) : NULL, "the %s shader", stage->name);
        if (!vrs_are_both_there(pair, &shader, now, before))
            continue;
        compare_code(pair, &shader, VRS_OBJECT(now->module), VRS_OBJECT(before->module));
        if (strcmp(now->pName, before->pName) != 0)
            vrs_note(pair, &shader, VRS_NO_STEP, "its entry point is %s, and was %s", now->pName, before->pName);
        compare_constants(pair, stage->name,
                          (const VkSpecializationInfo *[]){now->pSpecializationInfo, before->pSpecializationInfo});
    }
    if (ours->info_type == theirs->info_type)
        vrs_compare_structs(pair, &state, ours->info_type, ours->info, theirs->info);
}
