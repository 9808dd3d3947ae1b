/* How a frame's values become colours. */
#pragma once
#include "frame.h"

typedef enum Channel { CHANNEL_RGB, CHANNEL_R, CHANNEL_G, CHANNEL_B, CHANNEL_A, CHANNEL_COUNT } Channel;

enum { MOST_STOPS = 32 };

typedef struct Tone {
    VkFormat format; /* of the pictures that it was chosen for */
    int exposure;    /* in stops */
    Channel channel;
    bool is_fitted; /* to the lowest and highest finite value */
    bool has_gamma;
    bool shows_device;
} Tone;

const char *channel_name(Channel channel);

/* Sets `colors`, `black` and `white`. For a picture of another format, the tone starts afresh. */
void tone_apply(Tone *tone, Frame *frame);

static inline bool tone_shows_device(const Tone *tone, const Frame *frame) {
    return tone->shows_device && frame->errors;
}
