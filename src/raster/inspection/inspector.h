/* Carrying out VrsChoices.inspection. Without one, these do nothing. */
#pragma once
#include "raster/choices.h"
#include "raster/inspection.h"
#include "raster/shading/batch.h"

/* Both give false when memory runs out. The plan is yet to be derived. */
bool vrs_attach_inspector(VrsSubpass *subpass);
bool vrs_inspect_draw(const VrsSubpass *subpass, VrsPlan *plan, VrsPool *pool, const VrsDraw *draw, uint32_t number);

/* Calls `show` for each lane of the batch that is the chosen fragment. `run` is complete but for its lane. */
void vrs_show_inspected(const VrsFragments *batch, VrsShaderRun run, void (*show)(void *user, const VrsShaderRun *run));

static inline const VrsInspection *vrs_inspection_of(const VrsSubpass *subpass) {
    const VrsChoices *choices = subpass->info.controls.choices;
    return choices ? choices->inspection : NULL;
}
