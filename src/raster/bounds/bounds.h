/* Drawing a render pass with bounds, as VrsChoices.bounds asks: an observer that runs each batch's bounds program, and
 * keeps a low end, a high end and an origin for each sample. */
#pragma once
#include "raster/plan/plan.h"

typedef struct VrsPassBounds VrsPassBounds;

/* Once a subpass has begun and been varied. `*bounds` is NULL unless its pass asks for them. False when memory runs
 * out. `refusal` gets the cause of a later VRS_REFUSED. */
bool vrs_begin_bounds(VrsPassBounds **bounds, VrsSubpass *subpass, uint32_t thread_count, VrsError *refusal);

/* For each plan, in the order of the draws, once it has been varied. */
void vrs_plan_bounds(VrsPassBounds *bounds, VrsPlan *plan);

/* Before a subpass ends. After the last of its pass, gives the tiles that are left and sets `*bounds` to NULL. */
void vrs_end_bounds(VrsPassBounds **bounds);

void vrs_bounds_destroy(VrsPassBounds *bounds); /* accepts NULL */

/* For VrsBoundsRequest.shaders. */
void vrs_tell_shaders(const VrsPassBounds *bounds, const VrsDraw *draw, uint32_t number);
