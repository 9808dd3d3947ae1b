/* A small program whose frames have passes, a dispatch, copies, writes by the host, a history and a present. */
#pragma once
#include "session.h"

enum { GAME_FRAMES = 3, MAP_SIZE = 2, MAP_TEXELS = MAP_SIZE * MAP_SIZE };

/* The steps of each frame. */
enum { SET_TINT, DRAW_SCENE, DRAW_PANEL, COPY_PANEL, ACCUMULATE, DRAW_FINAL, COPY_FINAL, PRESENT, GAME_STEPS };

/* The bytes of the buffer that ACCUMULATE writes and DRAW_FINAL reads. In between, the host writes the second word. */
enum { SUM_OFFSET = 0, HOST_OFFSET = 4, CORNER_OFFSET = 8 };

typedef struct Game {
    const char *frames; /* to capture; NULL for none */
    bool has_density;   /* a density map instead of a rate image */
    VkExtent2D rate;    /* of the scene's pipeline, instead of either */
    uint8_t map[MAP_TEXELS][2];
    bool is_offscreen;
    uint32_t pictures[GAME_FRAMES][TARGET_PIXELS]; /* what it presented, if nothing is captured */
} Game;

/* As finish_session. */
const VrsScene *run_game(Game *game);

void add_transfer_tests(TCase *tests);
