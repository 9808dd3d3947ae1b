/* The steps that a user chose. In a scene without whole frames, each pass counts as a step. */
#pragma once
#include "contents/contents.h"
#include "scene/model.h"

typedef struct VrsChosenStep {
    const VrsScenePass *work;
    uint32_t step, pass; /* VRS_ALL where it has no such number */
} VrsChosenStep;

/* In order, and at least one. The caller frees the list. */
VrsChosenStep *vrs_choose_steps(const VrsScene *scene, VrsSelection selection, uint32_t *count, VrsError *error);
