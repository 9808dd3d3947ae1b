#include "tone.h"

#include <math.h>

enum { FULL = 255, NAN_COLOR = 0xff00ff };
#define GAMMA 2.2

typedef struct Source {
    const VrsPicture *picture;
    uint32_t components[3]; /* that become red, green and blue */
    bool has_gamma;
} Source;

const char *channel_name(Channel channel) {
    return (const char *[]){"RGB", "R", "G", "B", "A"}[channel];
}

static Source source_of(const VrsPicture *picture, const Tone *tone) {
    if (tone->channel == CHANNEL_RGB && vrs_tool_value_type(picture).components > 1)
        return (Source){picture, {0, 1, 2}, tone->has_gamma};
    const uint32_t only = tone->channel == CHANNEL_RGB ? 0 : tone->channel - CHANNEL_R;
    return (Source){picture, {only, only, only}, tone->has_gamma};
}

/* Leaves the range as it is if all values are equal. */
static void fit(Frame *frame, Source source) {
    const uint32_t present = vrs_tool_value_type(source.picture).components;
    const size_t first = frame_first_texel(frame, source.picture, 0);
    const size_t total = source.picture->samples * frame_pixel_count(frame);
    double lowest = INFINITY, highest = -INFINITY, values[VRS_MOST_VALUES][4];
    for (size_t done = 0; done < total; done += VRS_MOST_VALUES) {
        const uint32_t count = (uint32_t)SDL_min(total - done, VRS_MOST_VALUES);
        vrs_tool_read_values(source.picture, first + done, count, values);
        for (uint32_t i = 0; i < count; i++) {
            for (int c = 0; c < 3; c++) {
                const double value = values[i][source.components[c]];
                if (source.components[c] < present && isfinite(value)) {
                    lowest = SDL_min(lowest, value);
                    highest = SDL_max(highest, value);
                }
            }
        }
    }
    if (lowest < highest) {
        frame->black = lowest;
        frame->white = highest;
    }
}

static Color color_of(const Frame *frame, const Source *source, const double *values) {
    Color color = 0;
    for (int c = 0; c < 3; c++) {
        const double share = (values[source->components[c]] - frame->black) / (frame->white - frame->black);
        if (isnan(values[source->components[c]]))
            return NAN_COLOR;
        const double clamped = share > 0 ? SDL_min(share, 1) : 0;
        color = color << 8 | (Color)lround((source->has_gamma ? pow(clamped, 1 / GAMMA) : clamped) * FULL);
    }
    return color;
}

static void paint_plane(const Frame *frame, const Source *source, uint32_t sample, Color *colors) {
    const size_t total = frame_pixel_count(frame);
    double values[VRS_MOST_VALUES][4];
    for (size_t done = 0; done < total; done += VRS_MOST_VALUES) {
        const uint32_t count = (uint32_t)SDL_min(total - done, VRS_MOST_VALUES);
        vrs_tool_read_values(source->picture, frame_first_texel(frame, source->picture, sample) + done, count, values);
        for (uint32_t i = 0; i < count; i++)
            colors[done + i] = color_of(frame, source, values[i]);
    }
}

static void average_samples(Frame *frame) {
    const size_t count = frame_pixel_count(frame);
    for (size_t n = 0; n < count; n++) {
        Color color = 0;
        for (int shift = 0; shift < 24; shift += 8) {
            uint32_t sum = frame->samples / 2;
            for (uint32_t sample = 0; sample < frame->samples; sample++)
                sum += frame->colors[(1 + sample) * count + n] >> shift & FULL;
            color |= sum / frame->samples << shift;
        }
        frame->colors[n] = color;
    }
}

void tone_apply(Tone *tone, Frame *frame) {
    if (!frame->colors)
        return;
    if (tone->format != frame->reference.format)
        *tone = (Tone){frame->reference.format, .has_gamma = vrs_tool_value_type(&frame->reference).is_float_color,
                       .shows_device = tone->shows_device};
    const VrsPicture *shown = tone_shows_device(tone, frame) ? &frame->device : &frame->reference;
    frame->black = 0;
    frame->white = vrs_tool_value_type(shown).is_integer ? FULL : 1;
    /* Both pictures get the reference's range, so that they can be compared by eye. */
    if (tone->is_fitted)
        fit(frame, source_of(shown->format == frame->reference.format ? &frame->reference : shown, tone));
    frame->white = frame->black + ldexp(frame->white - frame->black, -tone->exposure);
    const Source source = source_of(shown, tone);
    for (uint32_t sample = 0; sample < frame->samples; sample++)
        paint_plane(frame, &source, sample,
                    frame->colors + (frame->samples > 1 ? 1 + sample : 0) * frame_pixel_count(frame));
    if (frame->samples > 1)
        average_samples(frame);
}
