#include "frame.h"
#include "base/error.h"
#include "diff/heat.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void frame_clear(Frame *frame) {
    free((void *)frame->reference.texels);
    free((void *)frame->device.texels);
    free(frame->errors);
    free(frame->colors);
    free(frame->pixels);
    memset(frame, 0, sizeof *frame);
}

bool frame_start(Frame *frame, FrameChoice *choice, VrsError *error) {
    const VrsPicture *picture = &frame->reference;
    const VrsValueType type = vrs_tool_value_type(picture);
    if (!type.components)
        return vrs_fail(error, "cannot show the format %s", type.format);
    if (choice->layer >= picture->layers)
        choice->layer = 0;
    frame->width = (int)picture->width;
    frame->height = (int)picture->height;
    frame->layers = picture->layers;
    frame->layer = choice->layer;
    frame->samples = picture->samples;
    snprintf(frame->name, sizeof frame->name, "%s%s", picture->name,
             picture->aspect == VK_IMAGE_ASPECT_STENCIL_BIT ? ":stencil" : "");
    const size_t count = frame_pixel_count(frame);
    frame->colors = calloc((frame->samples > 1 ? 1 + frame->samples : 1) * count, sizeof *frame->colors);
    frame->pixels = calloc((frame->layer + 1) * count, sizeof *frame->pixels);
    if (!frame->colors || !frame->pixels)
        return vrs_fail_memory(error);
    frame->records = frame->pixels + frame->layer * count;
    return true;
}

bool frame_record(Frame *frame, VrsPlayer *player, const FrameChoice *choice, VrsError *error) {
    const VrsPassControls controls = {
        VRS_STRUCTURE_TYPE_PASS_CONTROLS, .statistics = &frame->statistics, .pixels = frame->pixels,
        .pixel_extent = {(uint32_t)frame->width, (uint32_t)frame->height, choice->layer + 1}};
    const VrsPlayOptions options = VRS_PLAY_OPTIONS(.controls = &controls, .skipped_draws = choice->skipped_draws);
    return vrs_player_play(player, choice->pass, &options, error);
}

bool frame_compare(Frame *frame, const VrsPicture *reference, VrsError *error) {
    const size_t count = frame->device.samples * frame_pixel_count(frame);
    frame->errors = malloc(count * sizeof *frame->errors);
    if (!frame->errors)
        return vrs_fail_memory(error);
    vrs_tool_measure_errors(&frame->device, reference, frame_first_texel(frame, reference, 0), count, frame->errors);
    return true;
}

uint32_t frame_worst_sample(const Frame *frame, size_t index) {
    uint32_t worst = 0;
    for (uint32_t sample = 1; sample < frame->device.samples; sample++)
        if (frame_error(frame, index, sample) > frame_error(frame, index, worst))
            worst = sample;
    return worst;
}

ValueText frame_value(const Frame *frame, const VrsPicture *picture, size_t index, uint32_t sample) {
    const VrsValueType type = vrs_tool_value_type(picture);
    const bool is_wide = picture->texel_bytes > 2 * type.components;
    const int digits = type.is_integer ? 10 : is_wide ? 9 : 5;
    double values[4];
    vrs_tool_read_values(picture, frame_first_texel(frame, picture, sample) + index, 1, &values);
    ValueText value = {""};
    for (uint32_t c = 0; c < type.components; c++) {
        const size_t used = strlen(value.text);
        snprintf(value.text + used, sizeof value.text - used, "%s%.*g%s", c ? ", " : "(", digits, values[c],
                 c + 1 == type.components ? ")" : "");
    }
    return value;
}
