/* Whether a cut has changed the region. Its bounds take in every texel that a correct device may read, so a cut that
 * keeps them holds for other devices than the reference. */
#include "base/rect.h"
#include "diff/lookup_limits.h"
#include "raster/bounds_request.h"
#include "raster/choices.h"
#include "shrink/cut.h"

#include <stdatomic.h>
#include <vrsref/profile.h>
#include <xxhash.h>

typedef struct BoundsDigest {
    VkRect2D region;
    _Atomic uint64_t sum; /* of the tiles, which come in any order */
} BoundsDigest;

static uint64_t wanted_cells(void *user, VkRect2D tile) {
    const VkRect2D area = vrs_intersect_rects(tile, ((const BoundsDigest *)user)->region);
    uint64_t cells = 0;
    for (uint32_t y = 0; y < area.extent.height; y++)
        for (uint32_t x = 0; x < area.extent.width; x++)
            cells |=
                (uint64_t)1 << vrs_cell_at((area.offset.x + x) % VRS_TILE_SIZE, (area.offset.y + y) % VRS_TILE_SIZE);
    return cells;
}

static void add_bounds(void *user, const VrsTileBounds *bounds) {
    BoundsDigest *digest = user;
    const VkRect2D area = vrs_intersect_rects(bounds->area, digest->region);
    const uint32_t place[] = {bounds->attachment, bounds->aspect, bounds->is_resolve,
                              bounds->layer,      area.offset.x,  area.offset.y};
    const size_t bytes = bounds->format->bytes;
    uint64_t hash = XXH3_64bits(place, sizeof place);
    for (uint32_t sample = 0; sample < bounds->samples; sample++) {
        for (uint32_t y = 0; y < area.extent.height; y++) {
            const size_t start = vrs_bounds_index(area.offset.x, area.offset.y + y, sample) * bytes;
            hash = XXH3_64bits_withSeed(bounds->low + start, area.extent.width * bytes, hash);
            hash = XXH3_64bits_withSeed(bounds->high + start, area.extent.width * bytes, hash);
        }
    }
    digest->sum += hash;
}

/* A device shows for itself which texels it reads. The bounds then only have to keep the one pixel's verdict. */
static VkRect2D bounded_area(const VrsCut *cut) {
    const VkOffset3D pixel = cut->options->pixel;
    return cut->device ? (VkRect2D){{pixel.x, pixel.y}, {1, 1}} : cut->region;
}

static bool digest_bounds(VrsCut *cut, uint64_t *result) {
    const VrsRateDevice *device = vrs_profile_rate_device(cut->reference->profile);
    BoundsDigest digest = {bounded_area(cut)};
    const VrsBoundsRequest request = {.user = &digest,
                                      .take = add_bounds,
                                      .subpixel_bits = device->subpixel_bits,
                                      .lookups = vrs_lookup_bounds_create(vrs_lookup_limits(cut->scene, device))};
    const VrsChoices choices = {.user = &digest, .wants = wanted_cells, .bounds = &request};
    const VrsPassControls controls = {VRS_STRUCTURE_TYPE_PASS_CONTROLS, .choices = &choices};
    const VrsPlayOptions options = VRS_PLAY_OPTIONS(.controls = &controls);
    const bool is_played = request.lookups ? vrs_player_play(cut->reference, cut->index, &options, cut->error)
                                           : vrs_fail_memory(cut->error);
    vrs_lookup_bounds_destroy(request.lookups);
    *result = digest.sum;
    return is_played;
}

/* Of what the capture holds, if there is no player. */
static bool digest_values(VrsCut *cut, VrsPlayer *player, uint64_t *digest) {
    if (player && !vrs_player_play(player, cut->index, NULL, cut->error))
        return false;
    *digest = 0;
    for (uint32_t i = 0; i < cut->pass->target_count; i++) {
        const VrsSceneTarget *target = &cut->pass->targets[i];
        const VrsPicture shape = vrs_target_picture(target);
        const VrsPicture *drawn = player && target->captured ? vrs_player_read(player, i, cut->error) : &shape;
        if (!drawn)
            return false;
        if (target->captured)
            *digest = vrs_digest_region(cut, &shape, player ? drawn->texels : target->captured->bytes, *digest);
    }
    return true;
}

bool vrs_take_witness(VrsCut *cut) {
    if (!digest_values(cut, cut->reference, &cut->values) || !digest_bounds(cut, &cut->bounds))
        return false;
    uint64_t captured = 0;
    if (cut->device && !(digest_values(cut, cut->device, &cut->device_values) && digest_values(cut, NULL, &captured)))
        return false;
    return captured == cut->device_values ||
           vrs_fail(cut->error,
                    "%s does not draw what the capture holds around that pixel, so it cannot check the cuts. The "
                    "capture is of another device or driver, or the fault needs more than this pass",
                    vrs_player_device_name(cut->device));
}

/* Zeros can keep a shader's loop from ending. That is a cut which does not hold, and the device is lost. */
static bool replace_reference(VrsCut *cut) {
    if (cut->error->out_of_memory)
        return false;
    vrs_player_destroy(cut->reference);
    return vrs_open_reference(cut);
}

bool vrs_open_reference(VrsCut *cut) {
    const VrsPlayerOptions options = VRS_PLAYER_OPTIONS(.profile = cut->options->player.profile);
    return (cut->reference = vrs_player_create(cut->scene, &options, cut->error)) != NULL;
}

bool vrs_check_cut(VrsCut *cut, bool *holds) {
    cut->checks++;
    if (cut->options->progress)
        cut->options->progress(cut->options->user, cut->stage, cut->checks);
    uint64_t digest = 0;
    *holds = false;
    /* The device comes last, so that it never meets a cut under which the reference's shaders did not end. */
    if (!digest_values(cut, cut->reference, &digest))
        return replace_reference(cut);
    if (digest != cut->values)
        return true;
    if (!digest_bounds(cut, &digest))
        return replace_reference(cut);
    if (digest != cut->bounds)
        return true;
    if (cut->device && !digest_values(cut, cut->device, &digest))
        return false;
    *holds = !cut->device || digest == cut->device_values;
    return true;
}

bool vrs_check_saved(VrsCut *cut, VrsScene *saved, bool *holds) {
    *holds = true;
    if (!cut->device)
        return true;
    vrs_player_destroy(cut->device);
    cut->device = NULL;
    VrsCut anew = {cut->options, saved, saved->passes, .region = cut->region, .error = cut->error};
    VrsPlayer *device = vrs_player_create(saved, &cut->options->player, cut->error);
    uint64_t digest = 0;
    const bool is_played = device && digest_values(&anew, device, &digest);
    vrs_player_destroy(device);
    *holds = digest == cut->device_values;
    return is_played;
}
