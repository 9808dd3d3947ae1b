#include "tune/frame.h"

#include "base/error.h"

enum { MOST_DRAWS = 1 << 22 };

VkExtent2D vrs_drawn_extent(const VrsScenePass *pass) {
    const VkRect2D area = pass->render_area;
    return (VkExtent2D){area.offset.x + area.extent.width, area.offset.y + area.extent.height};
}

uint32_t vrs_most_draws(const VrsCommand *command) {
    if (vrs_draws_indirect(command->id))
        return ((const VrsCmdDrawIndirect *)command->arguments)->drawCount;
    if (vrs_draws_indirect_count(command->id))
        return ((const VrsCmdDrawIndirectCount *)command->arguments)->maxDrawCount;
    return vrs_command_draws(command->id);
}

static uint64_t importance(const VrsScenePass *pass) {
    const VkExtent2D extent = vrs_drawn_extent(pass);
    return (uint64_t)(vrs_map_view(pass) != NULL) << 63 | (uint64_t)extent.width * extent.height;
}

bool vrs_find_tuned_frame(VrsTunedFrame *frame, VrsError *error) {
    VrsFrameSteps *steps = &frame->steps;
    if (!vrs_find_frame(frame->scene, frame->options->frame, steps, error))
        return false;
    frame->first_draws = vrs_arena_alloc(&frame->arena, steps->last - steps->first + 2, sizeof *frame->first_draws);
    frame->uses_rates = vrs_arena_alloc(&frame->arena, steps->last - steps->first + 1, sizeof *frame->uses_rates);
    if (!frame->first_draws || !frame->uses_rates)
        return vrs_fail_memory(error);
    for (uint32_t step = steps->first; step <= steps->last; step++) {
        const VrsScenePass *pass = vrs_step(frame->scene, step);
        uint64_t end = vrs_first_draw(frame, step);
        for (uint32_t i = 0; i < pass->command_count; i++)
            end += vrs_most_draws(&pass->commands[i]);
        if (end > MOST_DRAWS)
            return vrs_fail(error, "frame %u may have more than %d draws, which is the limit", steps->frame,
                            MOST_DRAWS);
        frame->first_draws[step - steps->first + 1] = (uint32_t)end;
        if (pass->uses_rates && !pass->problem &&
            (!frame->main_pass || importance(pass) >= importance(frame->main_pass)))
            frame->main_pass = pass;
    }
    if (frame->main_pass)
        frame->main_extent = vrs_drawn_extent(frame->main_pass);
    return true;
}

VkOffset2D vrs_main_pixel(const VrsTunedFrame *frame, const VrsRgba *picture, size_t pixel, bool upside_down) {
    const uint64_t x = pixel % picture->width, row = pixel / picture->width;
    const uint64_t y = upside_down ? picture->height - 1 - row : row;
    return (VkOffset2D){(int32_t)((2 * x + 1) * frame->main_extent.width / (2ull * picture->width)),
                        (int32_t)((2 * y + 1) * frame->main_extent.height / (2ull * picture->height))};
}

bool vrs_is_upside_down(const VrsTunedFrame *frame, const VrsRgba *picture, const float *errors, const uint8_t *rates) {
    double at_1x1[2] = {0, 0};
    for (size_t pixel = 0; pixel < vrs_rgba_pixels(picture); pixel++)
        for (int turned = 0; turned < 2; turned++) {
            const VkOffset2D at = vrs_main_pixel(frame, picture, pixel, turned);
            at_1x1[turned] += rates[(size_t)at.y * frame->main_extent.width + at.x] == 0 ? errors[pixel] : 0;
        }
    return 2 * at_1x1[true] < at_1x1[false];
}
