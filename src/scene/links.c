/* Reading the steps of whole frames, and holding their links to what the steps write. */
#include "scene/loader.h"
#include "scene/steps.h"
#include "schema/transfer.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

static bool read_link(VrsLoader *loader, const json_t *json, const VrsObject *object, VrsLink *link) {
    VrsJsonReader *reader = &loader->reader;
    const VrsPlace *place = link->place;
    const VrsMember *bytes = VRS_AS(UNSIGNED, uint64_t);
    if (object->type == VK_OBJECT_TYPE_IMAGE
            ? !vrs_read_struct(reader, &vrs_type_VkImageSubresourceLayers, json, place, (const char *[]){"step", NULL},
                               &link->subresource) ||
                  !vrs_check_subresource(&object->image->info, &link->subresource, place, reader->error)
            : !vrs_check_keys(reader, json, place, NULL, (const char *[]){"step", "offset", "size", NULL}) ||
                  !vrs_read_key(reader, bytes, json, "offset", place, &link->offset) ||
                  !vrs_read_key(reader, bytes, json, "size", place, &link->size))
        return false;
    if (object->type == VK_OBJECT_TYPE_BUFFER && !vrs_range_fits(link->offset, link->size, object->buffer->size))
        return vrs_fail_in(reader->error, place, "reaches past the buffer's %zu bytes", (size_t)object->buffer->size);
    return json_object_get(json, "step")
               ? vrs_read_key(reader, VRS_AS(UNSIGNED, uint32_t), json, "step", place, &link->step)
               : vrs_fail_in(reader->error, place, "needs a \"step\"");
}

bool vrs_read_links(VrsLoader *loader, const json_t *json, VrsObject *object) {
    const json_t *list = json_object_get(json, "links");
    if (!vrs_read_key(&loader->reader, VRS_AS(UNSIGNED, uint64_t), json, "resource", object->place, &object->resource))
        return false;
    bool is_read = !list || (object->links = vrs_read_list(&loader->reader, list, VRS_AT_KEY(object->place, "links"),
                                                           sizeof *object->links, &object->link_count));
    for (uint32_t i = 0; is_read && i < object->link_count; i++)
        is_read = (object->links[i].place = vrs_keep_place(loader, VRS_AT_ITEM(object->place, "links", i))) &&
                  read_link(loader, json_array_get(list, i), object, &object->links[i]);
    return is_read;
}

bool vrs_read_presented(VrsLoader *loader, const json_t *json, VrsScenePass *step) {
    VrsJsonReader *reader = &loader->reader;
    uint64_t view = 0;
    if (!vrs_read_key(reader, VRS_AS(HANDLE, uint64_t, .object_type = VK_OBJECT_TYPE_IMAGE_VIEW), json, "image",
                      step->place, &view))
        return false;
    const VkImageCreateInfo *info = view ? &vrs_view_image(VRS_OBJECT(view))->info : NULL;
    if (!info || info->imageType != VK_IMAGE_TYPE_2D || info->mipLevels != 1 ||
        vrs_format_block(info->format)->aspects != VK_IMAGE_ASPECT_COLOR_BIT ||
        vrs_format_block(info->format)->width > 1)
        return vrs_fail_in(reader->error, step->place,
                           "a present needs an \"image\": 2D, of plain colours and one level");
    if (!(step->targets = vrs_reader_alloc(reader, 1, sizeof *step->targets)))
        return false;
    step->targets[step->target_count++] = (VrsSceneTarget){
        VRS_OBJECT(view), VK_IMAGE_ASPECT_COLOR_BIT, .store_op = VK_ATTACHMENT_STORE_OP_NONE, .is_presented = true};
    return true;
}

static bool read_kind(const json_t *json, const VrsPlace *place, VrsStepKind *kind, VrsError *error) {
    const char *name = json_string_value(json_object_get(json, "kind"));
    for (*kind = VRS_STEP_DISPATCH; name && *kind <= VRS_STEP_PRESENT; ++*kind)
        if (strcmp(name, vrs_step_kind_name(*kind)) == 0)
            return true;
    *kind = VRS_STEP_TRANSFER;
    return vrs_fail_in(error, place,
                       "a step needs a \"pass\", or a \"kind\": \"dispatch\", \"transfer\" or \"present\"");
}

/* Passes come in their order, so none can come twice. */
static bool read_pass_step(VrsLoader *loader, const json_t *json, const VrsPlace *place, uint32_t *index) {
    VrsJsonReader *reader = &loader->reader;
    uint32_t number = 0;
    if (!vrs_check_keys(reader, json, place, NULL, (const char *[]){"pass", "usesRates", NULL}) ||
        !vrs_read_key(reader, VRS_AS(UNSIGNED, uint32_t), json, "pass", place, &number))
        return false;
    if (number >= loader->scene->pass_count || number < loader->next_step_pass)
        return vrs_fail_in(reader->error, VRS_AT_KEY(place, "pass"),
                           "must be one of the %u passes, and later than that of any step before",
                           loader->scene->pass_count);
    if (!vrs_read_key(reader, VRS_AS(BOOL, bool), json, "usesRates", place, &loader->scene->passes[number].uses_rates))
        return false;
    loader->next_step_pass = (*index = number) + 1;
    return true;
}

static bool check_work(const VrsScenePass *step, VrsError *error) {
    if (step->problem || step->kind == VRS_STEP_PRESENT)
        return true;
    const VrsCommandId last = step->command_count ? step->commands[step->command_count - 1].id : VRS_COMMAND_COUNT;
    if (step->kind == VRS_STEP_TRANSFER)
        return (step->command_count == 1 && vrs_command_transfers(last)) ||
               vrs_fail_in(error, step->place, "a transfer step holds one transfer command");
    return last == VRS_CMD_DISPATCH || last == VRS_CMD_DISPATCH_INDIRECT ||
           vrs_fail_in(error, step->place, "the commands of a dispatch step end in a dispatch");
}

bool vrs_read_step(VrsLoader *loader, const json_t *json, const VrsPlace *place, VrsScenePass *other, uint32_t *index) {
    if (json_object_get(json, "pass"))
        return read_pass_step(loader, json, place, index);
    return read_kind(json, place, &other->kind, loader->reader.error) && vrs_read_pass(loader, json, place, other) &&
           check_work(other, loader->reader.error);
}

static bool are_alike(const VrsObject *a, const VrsObject *b) {
    if (a->type != b->type || a->type == VK_OBJECT_TYPE_BUFFER)
        return a->type == b->type && a->buffer->size == b->buffer->size;
    const VkImageCreateInfo *x = &a->image->info, *y = &b->image->info;
    return x->flags == y->flags && x->imageType == y->imageType && x->format == y->format &&
           memcmp(&x->extent, &y->extent, sizeof x->extent) == 0 && x->mipLevels == y->mipLevels &&
           x->arrayLayers == y->arrayLayers && x->samples == y->samples && x->usage == y->usage;
}

/* `firsts` is a hash table, from a resource's number to the address of its first object. */
static bool find_first(json_t *firsts, VrsObject *object, VrsError *error) {
    char key[sizeof "18446744073709551615"];
    snprintf(key, sizeof key, "%" PRIu64, object->resource);
    object->first = object->resource ? VRS_OBJECT(json_integer_value(json_object_get(firsts, key))) : NULL;
    if (object->first)
        return are_alike(object->first, object) ||
               vrs_fail_in(error, object->place, "differs from resource %s of an earlier step", key);
    object->first = object;
    return json_object_set_new(firsts, key, json_integer((intptr_t)object)) == 0 || vrs_fail_memory(error);
}

static bool is_written_by(const VrsScenePass *step, const VrsObject *object, VrsWrite range) {
    VrsStepResult result;
    for (uint32_t at = 0; vrs_next_result(step, &at, &result);)
        if (result.object->first == object->first && result.first < range.end && range.first < result.end)
            return true;
    return false;
}

static bool check_links(const VrsScene *scene, uint32_t step, const VrsObject *object, VrsError *error) {
    for (const VrsLink *link = object->links; link && link < object->links + object->link_count; link++) {
        if (link->step >= step)
            return vrs_fail_in(error, link->place, "step %u does not come before this one, which is %u", link->step,
                               step);
        if (!vrs_step(scene, link->step)->problem &&
            !is_written_by(vrs_step(scene, link->step), object, vrs_linked_range(object, link)))
            return vrs_fail_in(error, link->place, "step %u does not write this", link->step);
    }
    return true;
}

bool vrs_join_steps(VrsScene *scene, VrsError *error) {
    json_t *firsts = json_object();
    bool is_joined = firsts || vrs_fail_memory(error);
    for (uint32_t i = 0; is_joined && i < scene->step_count; i++) {
        VrsScenePass *step = &scene->passes[scene->steps[i]];
        if (!step->place && i) /* its file is damaged, and may not have said */
            step->frame = VRS_MAX(step->frame, vrs_step(scene, i - 1)->frame);
        for (VrsObject *object = step->objects; object && is_joined; object = object->next)
            is_joined =
                !vrs_is_resource(object) || (find_first(firsts, object, error) && check_links(scene, i, object, error));
    }
    json_decref(firsts);
    return is_joined;
}
