/* One pass of an open capture, which is changed in place until little but one region of it is left. */
#pragma once
#include "base/planes.h"
#include "measure/measurement.h"
#include "player/player.h"
#include "shrink/options.h"

#include <string.h>

typedef struct VrsCut {
    const VrsShrinkOptions *options;
    VrsScene *scene;
    VrsScenePass *pass;
    uint32_t index; /* of the pass */
    VkRect2D region;
    VrsPlayer *reference, *device; /* the second may be NULL */
    VrsMeasurement measured;       /* within the region */

    /* Digests of what a cut must leave as it is. */
    uint64_t values, bounds, device_values;
    uint32_t checks;
    const char *stage;
    VrsError *error;
} VrsCut;

/* Each function that returns false has filled the cut's error. */

static inline void *vrs_cut_alloc(VrsCut *cut, size_t count, size_t size) {
    void *memory = vrs_arena_alloc(&cut->scene->arena, count, size);
    if (!memory)
        vrs_fail_memory(cut->error);
    return memory;
}

/* Replaces a file by its bytes, which may then be changed. */
static inline bool vrs_load_for_cutting(VrsCut *cut, VrsData *data) {
    void *bytes = vrs_cut_alloc(cut, data->size, 1);
    if (!bytes || !vrs_scene_read_data(cut->scene, data, bytes, cut->error))
        return false;
    *data = (VrsData){bytes, .size = data->size, .place = data->place};
    return true;
}

static inline bool vrs_is_all_zero(const uint8_t *bytes, size_t size) {
    return !size || (!bytes[0] && memcmp(bytes, bytes + 1, size - 1) == 0);
}

/* A part of one texel stands for all. */
static inline VrsRows vrs_rows_of(const VkImageCreateInfo *info, const VrsImagePart *part) {
    const VrsFormatBlock *block = vrs_format_block(info->format);
    const size_t unit = vrs_format_plane_bytes(block, part->subresource.aspectMask, (VkExtent3D){1, 1, 1});
    const size_t width = vrs_divide_up(vrs_level_extent(info, part->subresource.mipLevel).width, block->width);
    return (VrsRows){(uint32_t)VRS_MIN(width, part->data.size / unit), (uint32_t)unit};
}

/* region.c */
/* Before there are players: narrows every scissor and the measured rates, and loads the device's results. */
bool vrs_confine_to_region(VrsCut *cut);
/* Outside the region nothing is drawn any more, so there the results become those of the reference. */
bool vrs_settle_results(VrsCut *cut);
/* Of the region in all layers and samples, added to `seed`. */
uint64_t vrs_digest_region(const VrsCut *cut, const VrsPicture *picture, const void *texels, uint64_t seed);

/* witness.c */
bool vrs_open_reference(VrsCut *cut);
/* Takes the digests. Fails if the device does not draw what the capture holds. */
bool vrs_take_witness(VrsCut *cut);
/* Whether the region is as it was: in the reference's values, in the bounds of all legal ones, and on the device. */
bool vrs_check_cut(VrsCut *cut, bool *holds);
/* Whether a new device, without what the checks left in the old one, draws the region from the saved capture. */
bool vrs_check_saved(VrsCut *cut, VrsScene *saved, bool *holds);

/* draws.c: removes draws, and the primitives and instances at the ends of the others. */
bool vrs_cut_draws(VrsCut *cut);

/* commands.c: removes the commands that no draw depends on. */
void vrs_drop_dead_commands(VrsScenePass *pass);

/* data.c: zeroes what the region does not depend on. With `spares_images`, an image is zeroed whole or not at all. */
bool vrs_cut_data(VrsCut *cut, bool spares_images);

/* save.c: a capture of the one pass, with the objects that it still names. */
bool vrs_save_cut(VrsCut *cut, const char *path);
