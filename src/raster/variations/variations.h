/* The only code of the rasterizer that reads VrsChoices. It edits a subpass, its plans and its bindings before the
 * stages see them, and fills VrsHooks. The last three functions are only for a subpass that has hooks. */
#pragma once
#include "raster/plan/plan.h"

/* Once it has begun. Gives it hooks if its pass has choices. False when memory runs out. */
bool vrs_vary_subpass(VrsSubpass *subpass);

/* Once the plan has its state, and before anything is derived from that. */
void vrs_vary_state(const VrsSubpass *subpass, VrsPlan *plan);

/* Once it is complete. False leaves the draw out. */
bool vrs_vary_plan(const VrsSubpass *subpass, VrsPlan *plan, const VrsDraw *draw, uint32_t number);

void vrs_vary_bindings(const VrsSubpass *subpass, VrsBindings *bindings);
