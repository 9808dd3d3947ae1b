/* Checks on a finished capture. */
#pragma once
#include "scene/model.h"
#include "support/test.h"

/* Fails the test if it does not open. */
VrsScene *open_capture(const char *path);

/* The texels that were captured of a target, which the caller frees. */
void *captured_texels(const VrsScene *scene, uint32_t pass, uint32_t target);

/* Plays the pass alone on the reference, which must give every captured byte. Returns the targets compared. */
uint32_t expect_exact_replay(const VrsScene *scene, uint32_t pass);

/* Likewise for what each step of a whole frame stores. */
void expect_steps_to_play_alone(const VrsScene *scene);
