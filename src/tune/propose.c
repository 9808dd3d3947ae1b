/* The frame is played with each rate everywhere, which predicts each tile's error at that rate. But blur, glow and
 * FLIP's own filters carry error across tiles. So the choice is played too, and made finer until it keeps the limits.
 */
#include "tune/propose.h"

#include "base/chain.h"
#include "base/error.h"
#include "base/util.h"

#include <stdlib.h>
#include <string.h>
#include <vrsref/profile.h>

/* From fine to coarse. Few devices have 4x1 and 1x4. */
static const VrsRate all_rates[VRS_PROPOSED_RATES] = {{1, 1, 1}, {2, 1, 1}, {1, 2, 1}, {2, 2, 1},
                                                      {4, 2, 1}, {2, 4, 1}, {4, 4, 1}};

typedef struct Tile {
    double predicted[VRS_PROPOSED_RATES]; /* the sum of its errors at each of Search.rates */
    double played;                        /* and in the last play */
    uint32_t pixels;                      /* of the presented picture */
    uint8_t rate;
    bool has_changed; /* in the last play; if not, all its error is from the tiles around it */
    bool is_blamed;
} Tile;

typedef struct Search {
    VrsTunedFrame *frame;
    VrsFramePlayer *player;
    const VrsCandidate *at_1x1;
    VrsProposal *proposal;
    VrsRate rates[VRS_PROPOSED_RATES]; /* those that the device has */
    uint32_t rate_count;
    Tile *tiles;
    size_t tile_count;
    bool is_upside_down;
    VrsError *error;
} Search;

static VkExtent2D attachment_texel_size(const VrsScenePass *pass) {
    if (pass->rendering) {
        const VkRenderingFragmentShadingRateAttachmentInfoKHR *info = vrs_find_struct(
            pass->rendering->pNext, VK_STRUCTURE_TYPE_RENDERING_FRAGMENT_SHADING_RATE_ATTACHMENT_INFO_KHR);
        return info->shadingRateAttachmentTexelSize;
    }
    const VkSubpassDescription2 *subpass = VRS_OBJECT(pass->render_pass->renderPass)->render_pass->pSubpasses;
    while (!vrs_subpass_rate_attachment(subpass))
        subpass++;
    return vrs_subpass_rate_attachment(subpass)->shadingRateAttachmentTexelSize;
}

static bool has_rate(const VrsRateDevice *device, VrsRate rate) {
    for (uint32_t i = 0; i < device->rate_count; i++)
        if (device->rates[i].fragmentSize.width == rate.width && device->rates[i].fragmentSize.height == rate.height)
            return true;
    return false;
}

static bool lay_out(Search *search) {
    VrsProposal *proposal = search->proposal;
    const VrsScenePass *pass = search->frame->main_pass;
    VrsProfile *profile = vrs_player_read_profile(vrs_frame_player_base(search->player), search->error);
    if (!profile)
        return false;
    const VrsRateDevice *device = vrs_profile_rate_device(profile);
    const VkExtent3D extent = vrs_view_extent(vrs_map_view(pass));
    proposal->tile = pass->rate_view ? attachment_texel_size(pass)
                                     : vrs_density_region_size(device, search->frame->main_extent,
                                                               (VkExtent2D){extent.width, extent.height});
    for (size_t i = 0; i < VRS_COUNT(all_rates); i++)
        if (i == 0 || !pass->rate_view || has_rate(device, all_rates[i]))
            search->rates[search->rate_count++] = all_rates[i];
    vrs_profile_free(profile);
    proposal->image.width = extent.width;
    proposal->image.height = extent.height;
    search->tile_count = (size_t)extent.width * extent.height;
    proposal->image.rgba = calloc(search->tile_count, 4);
    search->tiles = calloc(search->tile_count, sizeof *search->tiles);
    return (proposal->image.rgba && search->tiles) || vrs_fail_memory(search->error);
}

static Tile *tile_at(const Search *search, VkOffset2D pixel) {
    const VrsProposal *proposal = search->proposal;
    const size_t row = VRS_MIN(pixel.y / proposal->tile.height, proposal->image.height - 1);
    return &search->tiles[row * proposal->image.width +
                          VRS_MIN(pixel.x / proposal->tile.width, proposal->image.width - 1)];
}

static bool play(Search *search, VrsCandidate *candidate) {
    VrsRateImage *image = &search->proposal->image;
    for (size_t i = 0; i < search->tile_count; i++) {
        const VrsRate rate = search->rates[search->tiles[i].rate];
        vrs_encode_rate(image->encoding, !search->frame->main_pass->rate_view, (VkExtent2D){rate.width, rate.height},
                        image->rgba + 4 * i);
        search->tiles[i].played = search->tiles[i].pixels = 0;
        search->tiles[i].has_changed = false;
    }
    if (!vrs_play_candidate(search->frame, search->player, image, search->at_1x1, candidate, search->error))
        return false;
    if (candidate->refusal)
        return vrs_fail(search->error, "%s", candidate->refusal);
    const VrsRgba *picture = &candidate->picture.rgba;
    for (size_t pixel = 0; pixel < vrs_rgba_pixels(picture); pixel++) {
        Tile *tile = tile_at(search, vrs_main_pixel(search->frame, picture, pixel, search->is_upside_down));
        tile->played += candidate->difference.errors[pixel];
        tile->has_changed |= candidate->difference.changed[pixel];
        tile->pixels++;
    }
    return true;
}

/* With one half coarse, the errors show which way up the picture is. The first half may be too flat to have any. */
static bool find_way_up(Search *search) {
    const VkExtent2D extent = search->frame->main_extent;
    const size_t half = tile_at(search, (VkOffset2D){0, (int32_t)extent.height / 2}) - search->tiles;
    double in_coarse = 0, in_fine = 0;
    bool ok = true;
    for (int is_lower = 0; ok && is_lower < 2 && in_coarse + in_fine == 0; is_lower++) {
        for (size_t i = 0; i < search->tile_count; i++)
            search->tiles[i].rate = (i >= half) == is_lower ? search->rate_count - 1 : 0;
        VrsCandidate probe = {VRS_CANDIDATE_UNIFORM, "one half coarse"};
        ok = play(search, &probe);
        vrs_drop_pictures(&probe);
        for (size_t i = 0; i < search->tile_count; i++)
            *(search->tiles[i].rate ? &in_coarse : &in_fine) += search->tiles[i].played;
    }
    search->is_upside_down = in_fine > 2 * in_coarse;
    return ok;
}

static bool predict(Search *search) {
    VrsProposal *proposal = search->proposal;
    for (uint32_t rate = 1; rate < search->rate_count; rate++) {
        char name[sizeof "all " + sizeof(VrsRateName)];
        stpcpy(stpcpy(name, "all "), vrs_rate_name(search->rates[rate]).text);
        VrsCandidate *uniform = &proposal->uniform[proposal->uniform_count++];
        *uniform = (VrsCandidate){VRS_CANDIDATE_UNIFORM, vrs_arena_string(&search->frame->arena, name)};
        for (size_t i = 0; i < search->tile_count; i++)
            search->tiles[i].rate = rate;
        const bool ok = uniform->name ? play(search, uniform) : vrs_fail_memory(search->error);
        vrs_drop_pictures(uniform);
        if (!ok)
            return false;
        for (size_t i = 0; i < search->tile_count; i++)
            search->tiles[i].predicted[rate] = search->tiles[i].has_changed ? search->tiles[i].played : 0;
    }
    return true;
}

static uint32_t area_of(const Search *search, uint32_t rate) {
    return (uint32_t)search->rates[rate].width * search->rates[rate].height;
}

/* Of at most `most_area` pixels. Between two as coarse, it is the one with the lower error. */
static uint8_t coarsest_rate(const Search *search, const Tile *tile, double limit, uint32_t most_area) {
    uint32_t best = 0;
    for (uint32_t rate = 1; rate < search->rate_count && area_of(search, rate) <= most_area; rate++)
        if (tile->predicted[rate] <= limit * tile->pixels &&
            (area_of(search, rate) > area_of(search, best) || tile->predicted[rate] < tile->predicted[best]))
            best = rate;
    return best;
}

static double predicted_sum(const Search *search, double limit) {
    double sum = 0;
    for (const Tile *tile = search->tiles; tile < search->tiles + search->tile_count; tile++)
        sum += tile->predicted[coarsest_rate(search, tile, limit, area_of(search, tile->rate))];
    return sum;
}

/* Makes the tiles finer, by the highest limit up to `limit` at which their predicted errors sum to at most `budget`. */
static double tighten(Search *search, double limit, double budget) {
    enum { HALVINGS = 30 };
    if (predicted_sum(search, limit) > budget) {
        double low = 0;
        for (int i = 0; i < HALVINGS; i++) {
            const double middle = (low + limit) / 2;
            *(predicted_sum(search, middle) > budget ? &limit : &low) = middle;
        }
        limit = low;
    }
    for (Tile *tile = search->tiles; tile < search->tiles + search->tile_count; tile++)
        tile->rate = coarsest_rate(search, tile, limit, area_of(search, tile->rate));
    return limit;
}

static void blame_around(Search *search, size_t index, uint32_t radius) {
    const uint32_t width = search->proposal->image.width, height = search->proposal->image.height;
    const uint32_t column = index % width, row = index / width;
    for (uint32_t y = row - VRS_MIN(row, radius); y < VRS_MIN(row + radius + 1, height); y++)
        for (uint32_t x = column - VRS_MIN(column, radius); x < VRS_MIN(column + radius + 1, width); x++)
            search->tiles[(size_t)y * width + x].is_blamed = true;
}

/* A tile with too much error takes the next finer rate. Once it is at 1x1, the tiles around it do. Returns whether any
 * changed. */
static bool refine_tiles(Search *search, double limit, uint32_t radius) {
    for (size_t i = 0; i < search->tile_count; i++)
        if (search->tiles[i].played > limit * search->tiles[i].pixels)
            blame_around(search, i, search->tiles[i].rate ? 0 : radius);
    bool changed = false;
    for (Tile *tile = search->tiles; tile < search->tiles + search->tile_count; tile++) {
        changed |= tile->is_blamed && tile->rate;
        if (tile->is_blamed)
            tile->rate = coarsest_rate(search, tile, limit, area_of(search, tile->rate) / 2);
        tile->is_blamed = false;
    }
    return changed;
}

/* False if all that it could change is at 1x1 already. */
static bool refine(Search *search, double limit) {
    const VrsRateImage *image = &search->proposal->image;
    for (uint32_t radius = 1; radius < 2 * VRS_MAX(image->width, image->height); radius *= 2)
        if (refine_tiles(search, limit, radius))
            return true;
    return false;
}

static double worst_tile(const Search *search) {
    double worst = 0;
    for (const Tile *tile = search->tiles; tile < search->tiles + search->tile_count; tile++)
        worst = tile->pixels ? VRS_MAX(worst, tile->played / tile->pixels) : worst;
    return worst;
}

/* Each round makes some tile finer, so it ends. */
static bool choose(Search *search, double tile_limit, double frame_limit) {
    VrsProposal *proposal = search->proposal;
    const double pixels = (double)vrs_rgba_pixels(&search->at_1x1->picture.rgba);
    double limit = tighten(search, tile_limit, frame_limit * pixels), margin = 1.0 / 256;
    for (;;) {
        if (!play(search, &proposal->candidate))
            return false;
        proposal->worst_tile = worst_tile(search);
        const double flip = proposal->candidate.difference.flip, sum = predicted_sum(search, limit);
        if (flip > frame_limit && sum > 0) {
            limit = tighten(search, limit, sum * frame_limit / flip * (1 - margin));
            margin = VRS_MIN(2 * margin, 1);
        } else if (!refine(search, flip > frame_limit ? frame_limit : tile_limit)) {
            return true;
        }
    }
}

bool vrs_propose(VrsTunedFrame *frame, VrsFramePlayer *player, const VrsCandidate *at_1x1, double tile_limit,
                 double frame_limit, VrsProposal *proposal, VrsError *error) {
    Search search = {frame, player, at_1x1, proposal, .error = error};
    proposal->candidate = (VrsCandidate){VRS_CANDIDATE_PROPOSED, "proposed"};
    const bool ok = lay_out(&search) && find_way_up(&search) && predict(&search) &&
                    choose(&search, tile_limit < 0 ? 1 : tile_limit, frame_limit < 0 ? 1 : frame_limit);
    free(search.tiles);
    return ok;
}

void vrs_proposal_finish(VrsProposal *proposal) {
    vrs_drop_pictures(&proposal->candidate);
    free(proposal->image.rgba);
}
