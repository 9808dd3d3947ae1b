#include "measure/repeat.h"

#include "player/player.h"

#include <stdlib.h>
#include <string.h>

enum { LARGEST_TEXEL = 32, DEPTH24_BYTES = 3 };

/* The top byte of a copied 24-bit depth is undefined. */
static size_t compared_bytes(const VrsPicture *picture) {
    const bool has_24_bits =
        picture->format == VK_FORMAT_D24_UNORM_S8_UINT || picture->format == VK_FORMAT_X8_D24_UNORM_PACK32;
    return has_24_bits && picture->aspect == VK_IMAGE_ASPECT_DEPTH_BIT ? DEPTH24_BYTES : picture->texel_bytes;
}

/* Where nothing is drawn over undefined contents, the program kept whatever was there, and the player has zero. */
static size_t count_in_row(const VrsPicture *again, const uint8_t *captured, size_t first, uint32_t length,
                           bool starts_undefined) {
    static const uint8_t zero[LARGEST_TEXEL];
    const size_t bytes = compared_bytes(again);
    size_t differences = 0;
    for (size_t i = first; i < first + length; i++) {
        const uint8_t *texel = (const uint8_t *)again->texels + i * again->texel_bytes;
        differences += memcmp(texel, captured + i * again->texel_bytes, bytes) != 0 &&
                       !(starts_undefined && memcmp(texel, zero, bytes) == 0);
    }
    return differences;
}

static size_t count_differences(const VrsScenePass *pass, const VrsSceneTarget *target, const VrsPicture *again,
                                const uint8_t *captured) {
    const VkRect2D area = pass->render_area;
    const bool starts_undefined =
        target->load_op != VK_ATTACHMENT_LOAD_OP_CLEAR &&
        (target->load_op == VK_ATTACHMENT_LOAD_OP_DONT_CARE || !vrs_view_image(target->view)->part_count);
    size_t differences = 0;
    for (size_t plane = 0; plane < (size_t)pass->layers * again->samples; plane++) {
        if (pass->view_mask && !(pass->view_mask >> plane / again->samples & 1))
            continue;
        for (uint32_t y = area.offset.y; y < area.offset.y + area.extent.height; y++)
            differences += count_in_row(again, captured, (plane * again->height + y) * again->width + area.offset.x,
                                        area.extent.width, starts_undefined);
    }
    return differences;
}

static bool check_target(VrsPlayer *player, const VrsScenePass *pass, uint32_t index, VrsError *error) {
    const VrsSceneTarget *target = &pass->targets[index];
    const VrsPicture *again = vrs_player_read(player, index, error);
    if (!again)
        return false;
    uint8_t *captured = malloc(again->size);
    if (!captured)
        return vrs_fail_memory(error);
    const bool is_read = vrs_scene_read_data(player->scene, target->captured, captured, error);
    const size_t differences = is_read ? count_differences(pass, target, again, captured) : 0;
    free(captured);
    return is_read && (!differences || vrs_fail(error,
                                                "played again on the same device, \"%s\" differs in %zu samples, which "
                                                "points at a race or at state that leaked into the pass",
                                                again->name, differences));
}

bool vrs_check_repeats(VrsPlayer *player, uint32_t index, VrsError *error) {
    const VrsScenePass *pass = &player->scene->passes[index];
    if (!vrs_player_play(player, index, NULL, error))
        return false;
    for (uint32_t i = 0; i < pass->target_count; i++)
        if (pass->targets[i].captured && pass->targets[i].store_op != VK_ATTACHMENT_STORE_OP_DONT_CARE &&
            !check_target(player, pass, i, error))
            return false;
    return true;
}
