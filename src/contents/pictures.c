#include "contents/pictures.h"

#include "base/assert.h"
#include "base/error.h"
#include "base/util.h"
#include "contents/texels.h"
#include "player/frame.h"
#include "player/picture.h"
#include "player/stores.h"
#include "scene/given_name.h"
#include "schema/tables.h"

#include <stdlib.h>
#include <string.h>

enum { RGBA = 4 };

/* The slices of a 3D image count as layers. There are none if the store is no picture. */
static VrsPicture store_picture(const VrsSceneStore *store) {
    if (store->object->type != VK_OBJECT_TYPE_IMAGE)
        return (VrsPicture){0};
    const VkImageCreateInfo *info = &store->object->image->info;
    const VkExtent3D extent = vrs_level_extent(info, store->subresource.mipLevel);
    const char *name = vrs_given_name(store->object);
    VrsPicture picture = {.name = name ? name : "image",
                          .format = info->format,
                          .aspect = (VkImageAspectFlagBits)store->subresource.aspectMask,
                          .width = extent.width,
                          .height = extent.height,
                          .samples = info->samples,
                          .size = store->captured.size};
    const VrsFormat *format = vrs_picture_format(&picture);
    if (format && !format->decode_block) {
        picture.texel_bytes = format->bytes;
        picture.layers =
            (uint32_t)(picture.size / ((size_t)extent.width * extent.height * info->samples * format->bytes));
    }
    return picture;
}

/* NULL past the last that is a picture. */
static const VrsSceneStore *find_store(const VrsScenePass *step, uint32_t number) {
    for (uint32_t i = 0; step->kind != VRS_STEP_PASS && i < step->store_count; i++)
        if (store_picture(&step->stores[i]).layers && !number--)
            return &step->stores[i];
    return NULL;
}

uint32_t vrs_tool_picture_count(const VrsScenePass *step) {
    uint32_t count = step->target_count;
    for (uint32_t i = 0; step->kind != VRS_STEP_PASS && i < step->store_count; i++)
        count += store_picture(&step->stores[i]).layers != 0;
    return count;
}

static void *make_texels(VrsPicture *picture, VrsError *error) {
    void *texels = malloc(picture->size);
    if (!texels)
        vrs_fail_memory(error);
    picture->texels = texels;
    return texels;
}

static bool play(VrsPlayer *player, const VrsScene *scene, uint32_t index, const VrsPlayOptions *options,
                 VrsError *error) {
    return index < scene->pass_count ? vrs_player_play(player, index, options, error)
                                     : vrs_player_play_step(player, vrs_step_of_pass(scene, index), options, error);
}

bool vrs_tool_play_picture(VrsPlayer *player, const VrsScene *scene, uint32_t index, uint32_t number,
                           const VrsPlayOptions *options, VrsPicture *picture, VrsError *error) {
    const VrsScenePass *step = &scene->passes[index];
    *picture = (VrsPicture){0};
    if (!step->problem && number >= vrs_tool_picture_count(step))
        return vrs_fail(error, "this %s makes no picture to show", vrs_step_kind_name(step->kind));
    if (!play(player, scene, index, options, error))
        return false;
    if (number >= step->target_count) {
        const VrsSceneStore *store = find_store(step, number - step->target_count);
        *picture = store_picture(store);
        void *texels = make_texels(picture, error);
        return texels && vrs_player_read_store(player, store, texels, error);
    }
    const VrsPicture *target = vrs_player_read(player, number, error);
    if (!target)
        return false;
    *picture = *target;
    void *texels = make_texels(picture, error);
    return texels && memcpy(texels, target->texels, target->size);
}

bool vrs_tool_stored_picture(const VrsScene *scene, uint32_t index, uint32_t number, VrsPicture *picture,
                             VrsError *error) {
    const VrsScenePass *step = &scene->passes[index];
    const VrsSceneStore *store = number < step->target_count ? NULL : find_store(step, number - step->target_count);
    const VrsData *data = store ? &store->captured : step->targets[number].captured;
    *picture = store ? store_picture(store) : vrs_target_picture(&step->targets[number]);
    if (!data)
        return true;
    if (data->size != picture->size)
        return vrs_fail(error, "the stored \"%s\" has %zu bytes, not %zu", picture->name, (size_t)data->size,
                        picture->size);
    void *texels = make_texels(picture, error);
    return texels && vrs_scene_read_data(scene, data, texels, error);
}

VrsValueType vrs_tool_value_type(const VrsPicture *picture) {
    const VrsFormat *format = vrs_picture_format(picture);
    const char *name = vrs_enum_name(&vrs_enum_VkFormat, picture->format);
    VrsValueType type = {name ? name : "unknown", .is_integer = format && vrs_format_is_integer(format)};
    for (uint32_t c = 0; format && c < RGBA; c++)
        if (format->layout.fields[c].coding != VRS_CODING_ABSENT)
            type.components = c + 1;
    const VrsCoding coding = format ? format->layout.fields[2].coding : VRS_CODING_ABSENT;
    type.is_float_color = coding == VRS_CODING_FLOAT || coding == VRS_CODING_HALF || coding == VRS_CODING_UFLOAT ||
                          coding == VRS_CODING_SHARED_EXPONENT;
    return type;
}

void vrs_tool_read_values(const VrsPicture *picture, size_t first, uint32_t count, double (*values)[4]) {
    VRS_ASSERT(count <= VRS_MOST_VALUES && (first + count) * picture->texel_bytes <= picture->size);
    VrsStoredTexels row = {
        *vrs_picture_format(picture), {count, 1, 1}, 1, 1, (uint8_t *)picture->texels + first * picture->texel_bytes};
    vrs_leave_srgb_encoded(&row.format);
    VkClearColorValue decoded[VRS_MOST_VALUES];
    vrs_decode_texel_row(&row, 0, 0, decoded);
    const VrsNumeric numeric = row.format.numeric;
    for (uint32_t i = 0; i < count; i++)
        for (uint32_t c = 0; c < RGBA; c++)
            values[i][c] = numeric == VRS_NUMERIC_UINT   ? (double)decoded[i].uint32[c]
                           : numeric == VRS_NUMERIC_SINT ? (double)decoded[i].int32[c]
                                                         : (double)decoded[i].float32[c];
}

bool vrs_tool_find_frame(const VrsScene *scene, uint32_t frame, VrsFrameSteps *steps, VrsError *error) {
    return vrs_find_frame(scene, frame, steps, error);
}
