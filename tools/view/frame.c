#include "frame.h"
#include "base/error.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void frame_clear(Frame *frame) {
    free(frame->colors);
    free(frame->pixels);
    memset(frame, 0, sizeof *frame);
}

static bool take_colors(Frame *frame, const VrsPicture *picture, uint32_t layer, VrsError *error) {
    size_t count = frame_pixel_count(frame), planes = picture->samples > 1 ? 1 + picture->samples : 1;
    frame->colors = calloc(planes * count, sizeof *frame->colors);
    if (!frame->colors)
        return vrs_fail_memory(error);
    for (uint32_t plane = 0; plane < planes; plane++)
        if (!vrs_picture_read_rgba8(picture, layer, plane ? plane - 1 : VRS_ALL_SAMPLES,
                                    (uint8_t *)(frame->colors + plane * count), error))
            return false;
    for (size_t n = 0; n < planes * count; n++)
        frame->colors[n] = SDL_SwapBE32(frame->colors[n]) >> 8;
    return true;
}

static bool take_picture(Frame *frame, VrsPlayer *player, FrameChoice *choice, VrsError *error) {
    const VrsPlayOptions options = VRS_PLAY_OPTIONS(.skipped_draws = choice->skipped_draws);
    if (!vrs_player_play(player, choice->pass, &options, error))
        return false;
    const VrsPicture *picture = vrs_player_read(player, choice->target, error);
    if (!picture)
        return false;
    *frame = (Frame){.width = (int)picture->width,
                     .height = (int)picture->height,
                     .layers = picture->layers,
                     .samples = picture->samples};
    snprintf(frame->name, sizeof frame->name, "%s%s", picture->name,
             picture->aspect == VK_IMAGE_ASPECT_STENCIL_BIT ? ":stencil" : "");
    if (choice->layer >= picture->layers)
        choice->layer = 0;
    return take_colors(frame, picture, choice->layer, error);
}

/* This takes a second play, since only the picture of the first tells how many records there are. */
static bool take_records(Frame *frame, VrsPlayer *player, const FrameChoice *choice, VrsError *error) {
    frame->pixels = calloc((choice->layer + 1) * frame_pixel_count(frame), sizeof *frame->pixels);
    if (!frame->pixels)
        return vrs_fail_memory(error);
    frame->records = frame->pixels + choice->layer * frame_pixel_count(frame);
    const VrsPassControls controls = {
        VRS_STRUCTURE_TYPE_PASS_CONTROLS, .statistics = &frame->statistics, .pixels = frame->pixels,
        .pixel_extent = {(uint32_t)frame->width, (uint32_t)frame->height, choice->layer + 1}};
    const VrsPlayOptions options = VRS_PLAY_OPTIONS(.controls = &controls, .skipped_draws = choice->skipped_draws);
    return vrs_player_play(player, choice->pass, &options, error);
}

bool frame_play(Frame *frame, VrsPlayer *player, FrameChoice *choice, VrsError *error) {
    frame_clear(frame);
    if (take_picture(frame, player, choice, error) && take_records(frame, player, choice, error))
        return true;
    frame_clear(frame);
    return false;
}
