/* The places where the stages let their results be changed. src/raster/variations/ fills them for the diff; an ordinary
 * subpass has none. */
#pragma once
#include "image/format.h"
#include "simd/cover.h"
#include "simd/vertex.h"

#include <vulkan/vulkan_core.h>

struct VrsCellFragments;
struct VrsFragments;
struct VrsJob;
struct VrsSubpass;
struct VrsTile;

/* None is NULL. Any thread may call them. */
typedef struct VrsHooks {
    /* After `position` has been taken to the framebuffer. `instances` has one for each lane, or is NULL. */
    void (*vertices)(const struct VrsSubpass *subpass, const struct VrsJob *job, const VrsRow *const position[4],
                     const uint32_t *instances, VrsProjectedRows *vertices, uint32_t lanes);
    /* The cells that must be drawn. Without any, the tile is left as it is. */
    VrsCellSet (*wanted_cells)(const struct VrsTile *tile);
    /* Where the plan has coarse_coverage, before a cell's covered samples are tested. `masks` has the whole tile's. It
     * may change them, and where the job takes their depth. */
    void (*coverage)(const struct VrsTile *tile, VrsCoverJob *job, const struct VrsCellFragments *cell,
                     VrsCellMasks *masks);
    /* Before the shader's inputs are filled. */
    void (*inputs)(struct VrsFragments *batch);
    /* Gives the alpha that becomes coverage. */
    void (*coverage_alpha)(const struct VrsFragments *batch, const VrsRow *alpha, VrsRow *varied);
    /* Points `color` to `varied` where it changes a component. */
    void (*color)(const struct VrsFragments *batch, const VrsFormat *format, const VrsRow *color[4], VrsRow varied[4]);
} VrsHooks;
