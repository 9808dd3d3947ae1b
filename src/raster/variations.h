/* Those of the VrsChoices that take more than a line. Callers come here only if the pass has choices. */
#pragma once
#include "raster/choices.h"
#include "raster/tile.h"

/* Before the subpass begins. */
void vrs_poison_attachments(VrsPassInfo *pass);

/* Once the plan has its state, and before anything is derived from that. */
void vrs_vary_plan(const VrsPassInfo *pass, VrsPlan *plan);

/* Equal vertices stay equal, so that edges stay watertight. */
void vrs_vary_vertices(const VrsChoices *choices, const VrsJob *job, const VrsRow *const position[4],
                       VrsProjectedRows *vertices, uint32_t lanes);

/* Before a primitive's covered samples in a cell are tested. Changes them, and where the job takes their depth. */
void vrs_vary_coverage(VrsTile *tile, VrsCoverJob *job, const VrsCellFragments *cell);

/* Before the shader's inputs are filled. */
void vrs_vary_inputs(VrsFragments *batch);

/* Points `color` to `varied` where it changes a component. */
void vrs_vary_color(const VrsFragments *batch, const VrsFormat *format, const VrsRow *color[4], VrsRow varied[4]);
