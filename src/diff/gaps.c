#include "diff/gaps.h"

#include "base/error.h"
#include "base/util.h"
#include "scene/steps.h"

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
    const VrsObject *map = vrs_map_view(pass);
    const VrsObject *image = map ? VRS_OBJECT(map->view->image) : NULL;
    return !image || image->is_shared || image->image->part_count || !vrs_pass_has_results(pass) ||
           vrs_fail(error, "an input was not captured: the %s \"%s\" has no contents",
                    pass->rate_view ? "rate image" : "density map", name_of(image));
}

bool vrs_check_results(const VrsComparison *comparison, VrsVerdict *verdict) {
    const VrsScenePass *pass = &comparison->scene->passes[comparison->pass];
    VrsError *error = comparison->error;
    if (!comparison->is_of_capture)
        return true;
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
static const VrsUndefinedRead *find_undefined_read(const VrsScene *scene, const VrsComparison *comparison) {
    for (uint32_t i = 0; i <= comparison->pass; i++)
        for (const VrsUndefinedRead *read = scene->passes[i].undefined_reads; read; read = read->next)
            if ((i == comparison->pass || scene->passes[i].writes_shared) &&
                vrs_read_is_undefined(read, comparison->decisions.device))
                return read;
    return NULL;
}

static bool has_undefined_rate(const VrsComparison *comparison) {
    const VrsDecisions *decisions = &comparison->decisions;
    bool any = false;
    for (uint32_t slot = 0; slot < decisions->slot_count; slot++)
        any |= decisions->slots[slot].undefined;
    for (uint32_t i = 0; any && i < comparison->cells; i++) {
        const VrsCell cell = vrs_nth_cell(comparison, i);
        VRS_EACH_BIT(bit, vrs_cell_mask(&cell)) {
            const uint32_t slot = vrs_cell_slot(comparison, &cell, bit);
            if (slot != VRS_NO_SLOT && decisions->slots[slot].undefined)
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

bool vrs_has_undefined_inputs(const VrsScene *scene, const VrsComparison *comparison) {
    const VrsScenePass *pass = &scene->passes[comparison->pass];
    return find_undefined_read(scene, comparison) || has_undefined_rate(comparison) || find_empty_load(pass) ||
           find_empty_input(pass->objects) || find_empty_input(scene->objects);
}

/* Of the pixels that the pass may draw, in all planes. */
typedef struct Census {
    uint64_t all, undefined, wrong, drawn;
    uint64_t colors, undefined_colors; /* the part of `all` and `undefined` in colour attachments */
} Census;

static bool is_rendered(const VrsScenePass *pass, const VrsComparison *comparison, size_t pixel) {
    const VkRect2D area = pass->render_area;
    const uint32_t x = pixel % comparison->extent.width,
                   y = pixel / comparison->extent.width % comparison->extent.height;
    const uint32_t layer = pixel / comparison->extent.width / comparison->extent.height;
    return x - area.offset.x < area.extent.width && y - area.offset.y < area.extent.height && layer < pass->layers &&
           (!pass->view_mask || pass->view_mask >> layer & 1);
}

static Census count_classes(const VrsScenePass *pass, const VrsComparison *comparison) {
    Census census = {0};
    bool has_any = false;
    for (const VrsDiffPlane *plane = comparison->planes; plane < comparison->planes + comparison->plane_count;
         plane++) {
        census.wrong += memchr(plane->classes, VRS_PIXEL_WRONG, comparison->pixels) != NULL;
        has_any |= memchr(plane->classes, VRS_PIXEL_UNDEFINED, comparison->pixels) != NULL;
    }
    for (size_t pixel = 0; has_any && pixel < comparison->pixels; pixel++) {
        if (!is_rendered(pass, comparison, pixel))
            continue;
        census.all += comparison->plane_count;
        census.drawn += comparison->records[pixel].draw != 0;
        for (const VrsDiffPlane *plane = comparison->planes; plane < comparison->planes + comparison->plane_count;
             plane++) {
            const bool is_undefined = plane->classes[pixel] == VRS_PIXEL_UNDEFINED;
            census.undefined += is_undefined;
            census.colors += plane->aspect == VK_IMAGE_ASPECT_COLOR_BIT;
            census.undefined_colors += is_undefined && plane->aspect == VK_IMAGE_ASPECT_COLOR_BIT;
        }
    }
    return census;
}

/* DONT_CARE attachments start as zero, whatever the texels without contents are. */
static bool play_with_filler(VrsComparison *comparison, uint8_t byte) {
    const VrsPassControls controls = {VRS_STRUCTURE_TYPE_PASS_CONTROLS, .choices = &(VrsChoices){.poison = -1}};
    const VrsPlayOptions options = VRS_PLAY_OPTIONS(.controls = &controls, .undefined_byte = byte);
    bool ok = vrs_player_play(comparison->player, comparison->pass, &options, comparison->error);
    for (VrsDiffPlane *plane = comparison->planes; ok && plane < comparison->planes + comparison->plane_count;
         plane++) {
        const VrsPicture *picture = vrs_player_read(comparison->player, plane->target, comparison->error);
        ok = picture && vrs_plane_show(plane, picture, comparison->error);
    }
    return ok;
}

/* Counts the pixels that change with what the texels without contents hold. */
static bool count_dependents(const VrsScenePass *pass, VrsComparison *comparison, uint64_t *count) {
    uint8_t **before = calloc(comparison->plane_count, sizeof *before);
    bool ok = before ? play_with_filler(comparison, 0) : vrs_fail_memory(comparison->error);
    for (uint32_t i = 0; ok && i < comparison->plane_count; i++)
        ok = (before[i] = vrs_plane_keep(&comparison->planes[i], comparison->error)) != NULL;
    ok = ok && play_with_filler(comparison, VRS_POISON_BYTE);
    for (size_t pixel = 0; ok && pixel < comparison->pixels; pixel++) {
        bool differs = false;
        for (uint32_t i = 0; i < comparison->plane_count; i++)
            differs |= !vrs_pixels_equal(&comparison->planes[i], before[i], comparison->planes[i].variant, pixel);
        *count += differs && is_rendered(pass, comparison, pixel);
    }
    for (uint32_t i = 0; before && i < comparison->plane_count; i++)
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

static bool check_inputs(const VrsScenePass *pass, VrsComparison *comparison, Census census) {
    if (census.wrong && !vrs_check_buffers(pass, comparison->error))
        return false;
    const VrsObject *image = census.undefined && !pass->undefined_reads ? find_incomplete_input(pass) : NULL;
    uint64_t dependents = 0;
    if (image && !count_dependents(pass, comparison, &dependents))
        return false;
    return !dependents ||
           vrs_fail(comparison->error,
                    "an input was not captured: %zu pixels depend on texels that have no contents, as in \"%s\"",
                    (size_t)dependents, name_of(image));
}

bool vrs_check_classes(const VrsScenePass *pass, VrsComparison *comparison, VrsFullVerdict *verdict) {
    const Census census = count_classes(pass, comparison);
    if (vrs_pass_has_results(pass) && !check_inputs(pass, comparison, census))
        return false;
    /* Depth says nothing about shading. But a colour attachment that is merely left alone takes nothing from it. */
    const bool shades_undefined = census.colors && census.undefined_colors == census.colors &&
                                  (has_undefined_rate(comparison) || pass->undefined_reads);
    if (census.wrong || !census.all ||
        ((census.undefined < census.all || verdict->survey.is_partly_defined) && !shades_undefined))
        return true;
    if (!census.drawn && !has_undefined_rate(comparison) && !pass->undefined_reads)
        return vrs_find_nothing(verdict, comparison->error, "it draws nothing, and what it starts with is undefined");
    for (const VrsUndefinedRead *read = pass->undefined_reads; read; read = read->next)
        if (vrs_read_is_undefined(read, comparison->decisions.device))
            return vrs_fail(comparison->error, "all its pixels are undefined: \"%s\" %s", name_of(read->image),
                            vrs_undefined_read_text(read->kind));
    return vrs_fail(comparison->error, "all its pixels are undefined: %s",
                    has_undefined_rate(comparison)
                        ? "a rate or density is one that the specification forbids"
                        : "they depend on unwritten contents, or on the order of invocations");
}
