/* The JSON of `info`. docs/contents.md lists its members. */
#include "base/chain.h"
#include "base/error.h"
#include "base/json.h"
#include "base/util.h"
#include "contents/info_text.h"
#include "contents/rates.h"
#include "contents/selection.h"
#include "contents/stored.h"
#include "scene/files.h"
#include "scene/given_name.h"
#include "scene/steps.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* A list of the report, with the place of each entry under a key that tells equal ones apart from others. */
typedef struct Catalogue {
    json_t *entries, *places;
} Catalogue;

typedef struct Lister {
    const VrsScene *scene;
    const VrsScenePass *step; /* NULL for the scene's shared objects */
    Catalogue images, shaders;
    json_t *counted; /* the names of the files whose bytes have been counted */
    uint64_t bytes[VRS_STORED_MEASUREMENT + 1][2], step_bytes;
    VrsError *error;
    bool has_error;
} Lister;

typedef struct Key {
    char text[512];
} Key;

static json_t *name_json(const char *name) {
    return name && *name ? vrs_json_text(name) : json_null();
}

static json_t *number_json(uint32_t number) {
    return number == VRS_ALL ? json_null() : json_integer(number);
}

/* Returns the entry's index. Takes over the reference to `entry`, which it drops if the key is known. */
static json_t *enter(Catalogue *catalogue, const Key *key, json_t *entry) {
    json_t *place = json_object_get(catalogue->places, key->text);
    if (place) {
        json_decref(entry);
        return json_incref(place);
    }
    place = json_integer((json_int_t)json_array_size(catalogue->entries));
    vrs_json_append(&catalogue->entries, entry);
    if (json_object_set_nocheck(catalogue->places, key->text, place) == 0)
        return place;
    json_decref(place);
    return NULL;
}

/* Each step of a capture has its own objects. Without links, an image is known by its shape and by its name, or else
 * by a file that it held. */
static Key image_key(const VrsObject *image, const char *file) {
    const VkImageCreateInfo *info = &image->image->info;
    const char *mark = vrs_given_name(image) ? image->name : file;
    Key key;
    if (image->resource)
        snprintf(key.text, sizeof key.text, "%llu", (unsigned long long)image->resource);
    else
        snprintf(key.text, sizeof key.text, "%u %d %u %u %u %u %u %u %s", mark ? 0 : image->index, info->format,
                 info->extent.width, info->extent.height, info->extent.depth, info->mipLevels, info->arrayLayers,
                 info->samples, mark ? mark : "");
    return key;
}

static json_t *image_index(Lister *lister, const VrsObject *image) {
    const VkImageCreateInfo *info = &image->image->info;
    const Key key = image_key(image, image->image->part_count ? image->image->parts->data.file : NULL);
    return enter(&lister->images, &key,
                 json_pack("{so ss? s[iii] si si si si}", "name", name_json(vrs_given_name(image)), "format",
                           vrs_enum_name(&vrs_enum_VkFormat, info->format), "extent", info->extent.width,
                           info->extent.height, info->extent.depth, "levels", info->mipLevels, "layers",
                           info->arrayLayers, "samples", info->samples, "storedBytes", 0));
}

/* A capture names its files by their contents. */
static json_t *shader_index(Lister *lister, const VrsObject *shader) {
    const VrsData *code = &shader->shader->code;
    Key key;
    snprintf(key.text, sizeof key.text, "%u %s", code->file ? 0 : shader->index, code->file ? code->file : "");
    return enter(&lister->shaders, &key,
                 json_pack("{so ss so si}", "name", name_json(vrs_given_name(shader)), "stage",
                           vrs_stage_suffix(vrs_shader_stages(lister->scene, lister->step, shader)), "file",
                           name_json(code->file), "storedBytes", 0));
}

static bool add_bytes(const Catalogue *catalogue, json_t *index, uint64_t bytes) {
    const json_t *entry = index ? json_array_get(catalogue->entries, (size_t)json_integer_value(index)) : NULL;
    json_t *sum = json_object_get(entry, "storedBytes");
    json_decref(index);
    return json_integer_set(sum, json_integer_value(sum) + (json_int_t)bytes) == 0;
}

/* A file counts for the first step that has it, as it lies in the zip. */
static bool count_bytes(void *user, const VrsStored *stored) {
    Lister *lister = user;
    const char *file = stored->data->file;
    uint64_t bytes = stored->data->size;
    if (file && stored->kind == VRS_STORED_IMAGE && stored->is_result &&
        json_object_set_new_nocheck(lister->images.places, image_key(stored->object, file).text,
                                    image_index(lister, stored->object)) != 0)
        return false;
    if (file && json_object_get(lister->counted, file))
        return true;
    if (file && !vrs_files_packed_size(lister->scene->files, file, &bytes, lister->error))
        return !(lister->has_error = true);
    lister->bytes[stored->kind][stored->is_result] += bytes;
    lister->step_bytes += bytes;
    return (!file || json_object_set_new_nocheck(lister->counted, file, json_true()) == 0) &&
           (stored->kind != VRS_STORED_IMAGE ||
            add_bytes(&lister->images, image_index(lister, stored->object), bytes)) &&
           (stored->kind != VRS_STORED_SHADER ||
            add_bytes(&lister->shaders, shader_index(lister, stored->object), bytes));
}

static json_t *objects_json(Lister *lister, const VrsObject *objects, VkObjectType type) {
    json_t *list = json_array();
    for (const VrsObject *object = objects; object; object = object->next)
        if (object->type == type)
            vrs_json_append(&list, (type == VK_OBJECT_TYPE_IMAGE ? image_index : shader_index)(lister, object));
    return list;
}

static json_t *rate_state_json(VrsRate rate, const VkFragmentShadingRateCombinerOpKHR ops[2]) {
    const VrsEnumType *type = &vrs_enum_VkFragmentShadingRateCombinerOpKHR;
    return json_pack("{ss s[s?s?]}", "rate", vrs_rate_name(rate).text, "combinerOps", vrs_enum_name(type, ops[0]),
                     vrs_enum_name(type, ops[1]));
}

static VrsRate size_rate(VkExtent2D size) {
    return (VrsRate){size.width, size.height, 1};
}

/* `set` is the last command that set the rate, or NULL. */
static json_t *draw_rate_json(const VkGraphicsPipelineCreateInfo *pipeline, const VrsCommand *set) {
    if (vrs_pipeline_is_dynamic(pipeline, VK_DYNAMIC_STATE_FRAGMENT_SHADING_RATE_KHR)) {
        if (!set)
            return json_null();
        const VrsCmdSetFragmentShadingRateKHR *size = set->arguments;
        const VrsCmdSetFragmentShadingRateEnumNV *enums = set->arguments;
        return set->id == VRS_CMD_SET_FRAGMENT_SHADING_RATE_KHR
                   ? rate_state_json(size_rate(*size->pFragmentSize), size->combinerOps)
                   : rate_state_json(vrs_rate_decode(enums->shadingRate, true), enums->combinerOps);
    }
    const VkPipelineFragmentShadingRateStateCreateInfoKHR *size =
        VRS_FIND(pipeline, PIPELINE_FRAGMENT_SHADING_RATE_STATE_CREATE_INFO_KHR);
    const VkPipelineFragmentShadingRateEnumStateCreateInfoNV *enums =
        VRS_FIND(pipeline, PIPELINE_FRAGMENT_SHADING_RATE_ENUM_STATE_CREATE_INFO_NV);
    if (enums && enums->shadingRateType == VK_FRAGMENT_SHADING_RATE_TYPE_ENUMS_NV)
        return rate_state_json(vrs_rate_decode(enums->shadingRate, true), enums->combinerOps);
    return size ? rate_state_json(size_rate(size->fragmentSize), size->combinerOps) : json_null();
}

static json_t *draw_json(Lister *lister, const VrsCommand *draw, const VrsObject *pipeline, const VrsCommand *set) {
    uint32_t count = 0;
    const VkPipelineShaderStageCreateInfo *stages = vrs_pipeline_stages(pipeline, &count);
    json_t *shaders = json_array();
    for (uint32_t i = 0; i < count; i++)
        vrs_json_append(&shaders, shader_index(lister, VRS_OBJECT(stages[i].module)));
    return json_pack("{so ss so so so}", "label", name_json(draw->label), "command",
                     vrs_command_types[draw->id].arguments->name, "pipeline", name_json(vrs_given_name(pipeline)),
                     "shaders", shaders, "pipelineRate", draw_rate_json(pipeline->graphics, set));
}

static json_t *draws_json(Lister *lister) {
    json_t *draws = json_array();
    const VrsObject *pipeline = NULL;
    const VrsCommand *set = NULL;
    for (uint32_t i = 0; i < lister->step->command_count; i++) {
        const VrsCommand *command = &lister->step->commands[i];
        if (command->id == VRS_CMD_BIND_PIPELINE)
            pipeline = VRS_OBJECT(((const VrsCmdBindPipeline *)command->arguments)->pipeline);
        else if (vrs_command_sets_rate(command->id))
            set = command;
        else if (pipeline && vrs_command_draws(command->id))
            vrs_json_append(&draws, draw_json(lister, command, pipeline, set));
    }
    return draws;
}

/* Frees the grid's records. Gives null where there are none. */
static json_t *rate_counts_json(Lister *lister, bool is_read, const VrsRateGrid *grid) {
    lister->has_error |= !is_read;
    json_t *counts = !is_read ? NULL : grid->records ? json_object() : json_null();
    for (size_t i = 0, end = 0; is_read && grid->records && i < vrs_rate_grid_size(grid); i = end) {
        const VrsPixelRecord *record = &grid->records[i];
        while (end < vrs_rate_grid_size(grid) && memcmp(record, &grid->records[end], sizeof *record) == 0)
            end++;
        const VrsRateName name = vrs_rate_name((VrsRate){record->width, record->height, record->invocations});
        if (record->draw)
            vrs_json_put(&counts, name.text,
                         json_integer(json_integer_value(json_object_get(counts, name.text)) + (json_int_t)(end - i)));
    }
    free(grid->records);
    return counts;
}

static void put_rates(Lister *lister, uint32_t pass, json_t **json) {
    const VrsScenePass *step = lister->step;
    const VrsObject *view = vrs_map_view(step);
    VrsRateGrid grid;
    if (view) {
        vrs_json_put(json, step->rate_view ? "rateImage" : "densityMap",
                     image_index(lister, VRS_OBJECT(view->view->image)));
        const bool is_read = vrs_read_asked_rates(lister->scene, step, &grid, lister->error);
        vrs_json_put(json, "texelsByRate", rate_counts_json(lister, is_read, &grid));
    }
    if (step->measured.runs) {
        const bool is_read = vrs_read_measured_rates(lister->scene, pass, &grid, lister->error);
        vrs_json_put(json, "measuredPixelsByRate", rate_counts_json(lister, is_read, &grid));
    }
}

static json_t *written_json(Lister *lister) {
    const VrsScenePass *step = lister->step;
    const VrsObject *last = NULL;
    json_t *images = json_array();
    for (uint32_t i = 0; i < step->target_count + step->store_count; i++) {
        const VrsObject *object = i < step->target_count ? VRS_OBJECT(step->targets[i].view->view->image)
                                                         : step->stores[i - step->target_count].object;
        if (object != last && object->type == VK_OBJECT_TYPE_IMAGE)
            vrs_json_append(&images, image_index(lister, object));
        last = object;
    }
    return images;
}

static json_t *step_json(Lister *lister, const VrsChosenStep *chosen) {
    const VrsScenePass *step = lister->step = chosen->work;
    const char *name = chosen->pass == VRS_ALL ? step->name : vrs_given_pass_name(lister->scene, chosen->pass);
    json_t *json =
        json_pack("{si so so ss so}", "frame", step->frame, "step", number_json(chosen->step), "pass",
                  number_json(chosen->pass), "kind", vrs_step_kind_name(step->kind), "name", name_json(name));
    if (step->problem) {
        vrs_json_put(&json, "problem", vrs_json_text(step->problem));
        return json;
    }
    if (step->kind == VRS_STEP_TRANSFER && step->command_count)
        vrs_json_put(&json, "command", json_string(vrs_command_types[step->commands->id].arguments->name));
    if (step->rendering || step->render_pass) {
        const VkExtent2D size = step->render_area.extent;
        vrs_json_put(&json, "size", json_pack("[ii]", size.width, size.height));
        vrs_json_put(&json, "draws", draws_json(lister));
        put_rates(lister, chosen->pass, &json);
    }
    vrs_json_put(&json, "writes", written_json(lister));
    vrs_json_put(&json, "images", objects_json(lister, step->objects, VK_OBJECT_TYPE_IMAGE));
    vrs_json_put(&json, "shaders", objects_json(lister, step->objects, VK_OBJECT_TYPE_SHADER_MODULE));
    lister->step_bytes = 0;
    const bool is_counted =
        vrs_each_input(step->objects, count_bytes, lister) && vrs_each_result(step, count_bytes, lister);
    vrs_json_put(&json, "storedBytes", is_counted ? json_integer((json_int_t)lister->step_bytes) : NULL);
    return json;
}

static json_t *space_json(const Lister *lister) {
    const uint64_t(*bytes)[2] = lister->bytes;
    return json_pack("{sI sI sI sI sI sI}", "inputImages", (json_int_t)bytes[VRS_STORED_IMAGE][0], "resultImages",
                     (json_int_t)bytes[VRS_STORED_IMAGE][1], "inputBuffers", (json_int_t)bytes[VRS_STORED_BUFFER][0],
                     "resultBuffers", (json_int_t)bytes[VRS_STORED_BUFFER][1], "shaders",
                     (json_int_t)bytes[VRS_STORED_SHADER][0], "measuredRates",
                     (json_int_t)bytes[VRS_STORED_MEASUREMENT][1]);
}

static json_t *info_json(Lister *lister, const VrsChosenStep *chosen, uint32_t count) {
    const VrsScene *scene = lister->scene;
    if (!vrs_each_input(scene->objects, count_bytes, lister))
        return NULL;
    json_t *info = json_pack("{si so so sb}", "version", scene->version, "device", name_json(scene->device.name),
                             "engine", name_json(scene->engine), "wholeFrames", scene->step_count > 0);
    json_t *steps = json_array();
    for (uint32_t i = 0; steps && i < count; i++)
        vrs_json_append(&steps, step_json(lister, &chosen[i]));
    vrs_json_put(&info, "steps", steps);
    vrs_json_put(&info, "images", json_incref(lister->images.entries));
    vrs_json_put(&info, "shaders", json_incref(lister->shaders.entries));
    vrs_json_put(&info, "storedBytes", space_json(lister));
    return info;
}

char *vrs_tool_info(const VrsScene *scene, VrsSelection selection, VrsReportFormat format, VrsError *error) {
    uint32_t count = 0;
    VrsChosenStep *steps = vrs_choose_steps(scene, selection, &count, error);
    if (!steps)
        return NULL;
    Lister lister = {scene,         NULL,          {json_array(), json_object()}, {json_array(), json_object()},
                     json_object(), .error = error};
    json_t *info = info_json(&lister, steps, count);
    char *report = NULL;
    if (!lister.has_error)
        report =
            format == VRS_REPORT_JSON || !info ? vrs_json_finish(json_incref(info), error) : vrs_info_text(info, error);
    json_t *owned[] = {info,           lister.images.entries, lister.images.places, lister.shaders.entries,
                       lister.counted, lister.shaders.places};
    for (size_t i = 0; i < VRS_COUNT(owned); i++)
        json_decref(owned[i]);
    free(steps);
    return report;
}
