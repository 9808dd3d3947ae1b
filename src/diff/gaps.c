#include "diff/gaps.h"

#include "base/error.h"
#include "base/util.h"

#include <stdlib.h>

static const char *name_of(const VrsObject *object) {
    return object->name ? object->name : "";
}

static const char *find_note(const VrsScenePass *pass, const char *start) {
    for (uint32_t i = 0; i < pass->note_count; i++)
        if (strncmp(pass->notes[i], start, strlen(start)) == 0)
            return pass->notes[i];
    return NULL;
}

bool vrs_check_captured(const VrsScenePass *pass, VrsVerdict *verdict, VrsError *error) {
    const char *problem = pass->problem ? pass->problem : find_note(pass, "the density map could not be read");
    verdict->is_declined = pass->problem ? pass->is_declined : problem != NULL;
    if (problem)
        return vrs_fail(error, "%s: %s", verdict->is_declined ? "not captured" : "lost or damaged", problem);
    const VrsObject *map = pass->rate_view ? pass->rate_view : pass->density_view;
    const VrsObject *image = map ? VRS_OBJECT(map->view->image) : NULL;
    return !image || image->is_shared || image->image->part_count || !vrs_pass_has_results(pass) ||
           vrs_fail(error, "an input was not captured: the %s \"%s\" has no contents",
                    pass->rate_view ? "rate image" : "density map", name_of(image));
}

bool vrs_check_results(const VrsScenePass *pass, VrsVerdict *verdict, VrsError *error) {
    for (const VrsSceneTarget *target = pass->targets; target < pass->targets + pass->target_count; target++) {
        if (target->store_op != VK_ATTACHMENT_STORE_OP_STORE || target->captured)
            continue;
        const char *note = find_note(pass, "what was drawn to");
        verdict->is_declined = note;
        return note ? vrs_fail(error, "not captured: %s", note)
                    : vrs_fail(error, "lost or damaged: the capture lacks what was drawn to \"%s\"",
                               vrs_target_picture(target).name);
    }
    return true;
}

/* The first such read of the pass, or of one that it may depend on. */
static const VrsUndefinedRead *find_undefined_read(const VrsScene *scene, const VrsTrial *trial) {
    for (uint32_t i = 0; i <= trial->pass; i++)
        for (const VrsUndefinedRead *read = scene->passes[i].undefined_reads; read; read = read->next)
            if ((i == trial->pass || scene->passes[i].writes_shared) &&
                vrs_read_is_undefined(read, trial->ledger.device))
                return read;
    return NULL;
}

static bool has_undefined_rate(const VrsTrial *trial) {
    const VrsLedger *ledger = &trial->ledger;
    bool any = false;
    for (uint32_t slot = 0; slot < ledger->slot_count; slot++)
        any |= ledger->slots[slot].undefined;
    for (uint32_t i = 0; any && i < trial->cells; i++) {
        const VrsCell cell = vrs_trial_cell(trial, i);
        VRS_EACH_BIT(bit, vrs_cell_mask(&cell)) {
            const uint32_t slot = vrs_cell_slot(trial, &cell, bit);
            if (slot != VRS_NO_SLOT && ledger->slots[slot].undefined)
                return true;
        }
    }
    return false;
}

/* An image that the pass reads, and that has no contents at all. */
static const VrsObject *find_empty_input(const VrsObject *objects) {
    for (const VrsObject *object = objects; object; object = object->next)
        if (object->type == VK_OBJECT_TYPE_IMAGE && object->image->is_used && !object->is_written &&
            !object->image->part_count)
            return object;
    return NULL;
}

static const VrsObject *find_empty_load(const VrsScenePass *pass) {
    for (const VrsSceneTarget *target = pass->targets; target < pass->targets + pass->target_count; target++) {
        const VrsObject *image = VRS_OBJECT(target->view->view->image);
        if (target->load_op == VK_ATTACHMENT_LOAD_OP_LOAD && !target->is_resolve && !image->image->part_count &&
            !(image->is_shared && image->image->is_replaced_first))
            return image;
    }
    return NULL;
}

bool vrs_has_undefined_inputs(const VrsScene *scene, const VrsTrial *trial) {
    const VrsScenePass *pass = &scene->passes[trial->pass];
    return find_undefined_read(scene, trial) || has_undefined_rate(trial) || find_empty_load(pass) ||
           find_empty_input(pass->objects) || find_empty_input(scene->objects);
}

/* Of the pixels that the pass may draw, in all planes. */
typedef struct Census {
    uint64_t all, undefined, wrong, drawn;
} Census;

static bool is_rendered(const VrsScenePass *pass, const VrsTrial *trial, size_t pixel) {
    const VkRect2D area = pass->render_area;
    const uint32_t x = pixel % trial->extent.width, y = pixel / trial->extent.width % trial->extent.height;
    const uint32_t layer = pixel / trial->extent.width / trial->extent.height;
    return x - area.offset.x < area.extent.width && y - area.offset.y < area.extent.height && layer < pass->layers &&
           (!pass->view_mask || pass->view_mask >> layer & 1);
}

static Census count_classes(const VrsScenePass *pass, const VrsTrial *trial) {
    Census census = {0};
    bool has_any = false;
    for (const VrsDiffPlane *plane = trial->planes; plane < trial->planes + trial->plane_count; plane++) {
        census.wrong += memchr(plane->classes, VRS_PIXEL_WRONG, trial->pixels) != NULL;
        has_any |= memchr(plane->classes, VRS_PIXEL_UNDEFINED, trial->pixels) != NULL;
    }
    for (size_t pixel = 0; has_any && pixel < trial->pixels; pixel++) {
        if (!is_rendered(pass, trial, pixel))
            continue;
        census.all += trial->plane_count;
        census.drawn += trial->records[pixel].draw != 0;
        for (const VrsDiffPlane *plane = trial->planes; plane < trial->planes + trial->plane_count; plane++)
            census.undefined += plane->classes[pixel] == VRS_PIXEL_UNDEFINED;
    }
    return census;
}

/* DONT_CARE attachments start as zero, whatever the texels without contents are. */
static bool play_with_filler(VrsTrial *trial, uint8_t byte) {
    const VrsPassControls controls = {VRS_STRUCTURE_TYPE_PASS_CONTROLS, .choices = &(VrsChoices){.poison = -1}};
    const VrsPlayOptions options = VRS_PLAY_OPTIONS(.controls = &controls, .undefined_byte = byte);
    bool ok = vrs_player_play(trial->player, trial->pass, &options, trial->error);
    for (VrsDiffPlane *plane = trial->planes; ok && plane < trial->planes + trial->plane_count; plane++) {
        const VrsPicture *picture = vrs_player_read(trial->player, plane->target, trial->error);
        ok = picture && vrs_plane_show(plane, picture, trial->error);
    }
    return ok;
}

/* Counts the pixels that change with what the texels without contents hold. */
static bool count_dependents(const VrsScenePass *pass, VrsTrial *trial, uint64_t *count) {
    uint8_t **before = calloc(trial->plane_count, sizeof *before);
    bool ok = before ? play_with_filler(trial, 0) : vrs_fail_memory(trial->error);
    for (uint32_t i = 0; ok && i < trial->plane_count; i++)
        ok = (before[i] = vrs_plane_keep(&trial->planes[i], trial->error)) != NULL;
    ok = ok && play_with_filler(trial, VRS_POISON_BYTE);
    for (size_t pixel = 0; ok && pixel < trial->pixels; pixel++) {
        bool differs = false;
        for (uint32_t i = 0; i < trial->plane_count; i++)
            differs |= !vrs_pixels_equal(&trial->planes[i], before[i], trial->planes[i].variant, pixel);
        *count += differs && is_rendered(pass, trial, pixel);
    }
    for (uint32_t i = 0; before && i < trial->plane_count; i++)
        free(before[i]);
    free(before);
    return ok;
}

/* One of the pass's own that it reads, and that lacks some of its texels; one that lacks all, if there is any. */
static const VrsObject *find_incomplete_input(const VrsScenePass *pass) {
    const VrsObject *found = find_empty_input(pass->objects);
    found = found ? found : find_empty_load(pass);
    for (const VrsObject *object = pass->objects; object && !found; object = object->next)
        if (object->type == VK_OBJECT_TYPE_IMAGE && object->image->part_count &&
            vrs_has_undefined_texels(object->image))
            found = object;
    return found;
}

bool vrs_check_buffers(const VrsScenePass *pass, VrsError *error) {
    for (const VrsObject *object = pass->objects; object; object = object->next)
        if (object->type == VK_OBJECT_TYPE_BUFFER && !object->buffer->part_count && vrs_pass_has_results(pass))
            return vrs_fail(error, "an input was not captured: the buffer \"%s\" has no contents", name_of(object));
    return true;
}

static bool check_inputs(const VrsScenePass *pass, VrsTrial *trial, Census census) {
    if (census.wrong && !vrs_check_buffers(pass, trial->error))
        return false;
    const VrsObject *image = census.undefined && !pass->undefined_reads ? find_incomplete_input(pass) : NULL;
    uint64_t dependents = 0;
    if (image && !count_dependents(pass, trial, &dependents))
        return false;
    return !dependents ||
           vrs_fail(trial->error,
                    "an input was not captured: %zu pixels depend on texels that have no contents, as in \"%s\"",
                    (size_t)dependents, name_of(image));
}

bool vrs_check_classes(const VrsScenePass *pass, VrsTrial *trial, VrsFullVerdict *verdict) {
    const Census census = count_classes(pass, trial);
    if (vrs_pass_has_results(pass) && !check_inputs(pass, trial, census))
        return false;
    if (census.wrong || !census.all || census.undefined < census.all)
        return true;
    if (!census.drawn && !has_undefined_rate(trial) && !pass->undefined_reads)
        return vrs_find_nothing(verdict, trial->error, "it draws nothing, and what it starts with is undefined");
    for (const VrsUndefinedRead *read = pass->undefined_reads; read; read = read->next)
        if (vrs_read_is_undefined(read, trial->ledger.device))
            return vrs_fail(trial->error, "all its pixels are undefined: \"%s\" %s", name_of(read->image),
                            vrs_undefined_read_text(read->kind));
    return vrs_fail(trial->error, "all its pixels are undefined: %s",
                    has_undefined_rate(trial) ? "a rate or density is one that the specification forbids"
                                              : "they depend on unwritten contents, or on the order of invocations");
}
