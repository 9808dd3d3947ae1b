/* The rasterizer as the driver sees it: a subpass, and the draws and clears in it.
 * One thread calls it; the work is queued, and done by that thread's OpenMP team at a flush or at the end. */
#pragma once
#include "image/surface.h"
#include "pipeline/state.h"
#include "raster/draw_counts.h"
#include "shader/shader.h"

#include <vrsref/driver.h>

enum { VRS_MAX_PATCH_SIZE = 32, VRS_MAX_MESH_WORKGROUPS = 1 << 22 }; /* the latter of one draw or one task */

typedef struct VrsAttachment {
    VrsSurface surface; /* its layer 0 is the view's first; no data if the attachment is unused */
    bool clear;         /* the render area, before anything is drawn */
    bool undefined;     /* its load operation is DONT_CARE */
    bool reloaded;      /* it is LOAD, and the store operation is not NONE */
    bool discard;       /* nothing reads it after this subpass, so it need not be stored */
    VkClearValue clear_value;
    VrsSurface resolve; /* no data for none */
    VkResolveModeFlagBits resolve_mode;
    uint32_t number, resolve_number; /* in the framebuffer, or among the colour attachments of dynamic rendering */
} VrsAttachment;

typedef struct VrsDensityMap {
    const float (*texels)[2]; /* [layer][y][x], as they were when the map was read, after the swizzle; or NULL */
    uint32_t width, height, layers;
    VkExtent2D framebuffer;    /* the size that regions are derived from */
    const VkOffset2D *offsets; /* one per layer */
    uint32_t offset_count;
    bool per_layer; /* VK_VALVE_fragment_density_map_layered */
} VrsDensityMap;

typedef struct VrsRateFeatures {
    bool pipeline, primitive, attachment;   /* VK_KHR_fragment_shading_rate */
    bool enums, supersample, no_invocation; /* VK_NV_fragment_shading_rate_enums */
    bool robust_attachment; /* maintenance7, on a device with robustFragmentShadingRateAttachmentAccess */
} VrsRateFeatures;

/* A list of the debug labels that are open, the innermost first. */
typedef struct VrsLabel {
    struct VrsLabel *next;
    char name[];
} VrsLabel;

/* The struct is copied; what it points to stays valid until vrs_raster_end(). */
typedef struct VrsPassInfo {
    VkRect2D area; /* inside every attachment */
    uint32_t layers;
    uint32_t view_mask;
    uint32_t color_count;
    VrsAttachment colors[VRS_MAX_COLOR_ATTACHMENTS], depth, stencil;
    VrsSurface rate_attachment;
    VkExtent2D rate_texel_size;
    VrsDensityMap density;
    const struct VrsRateDevice *device;
    VrsRateFeatures features; /* those that are enabled */
    VrsPassControls controls;
    VrsDrawCounts draw_counts;
    bool dynamic_rendering;
    bool is_continued;   /* another subpass of the render pass follows */
    uint32_t number;     /* of the render pass on this queue, from 0; for traces */
    uint32_t subpass;    /* likewise */
    uint32_t first_draw; /* how many draws the earlier subpasses had */
    /* For a debugger: the scene's number under a player, and else `number`. The labels last for vrs_raster_begin(). */
    uint32_t shown_number;
    const VrsLabel *labels;
} VrsPassInfo;

/* What queries count. */
typedef struct VrsCounters {
    uint64_t input_vertices, input_primitives, vertex_invocations, geometry_invocations, geometry_primitives;
    uint64_t clipping_invocations, clipping_primitives, fragment_invocations, samples_passed;
    uint64_t control_patches, evaluation_invocations, task_invocations, mesh_invocations, mesh_primitives;
    struct {
        uint64_t generated;
        uint64_t needed, written; /* while transform feedback is active */
    } streams[VRS_VERTEX_STREAMS];
} VrsCounters;

/* The buffers of an active transform feedback. Draws move `offset` on as they are done, in their order. */
typedef struct VrsFeedback {
    struct {
        uint8_t *data; /* NULL if none is bound */
        uint64_t size, offset;
    } buffers[VRS_FEEDBACK_BUFFERS];
} VrsFeedback;

typedef struct VrsBufferRange {
    const uint8_t *data;
    uint64_t size;
} VrsBufferRange;

/* Structs are copied; programs, buffers, descriptors and the label stay valid until the next flush. */
typedef struct VrsDraw {
    const VrsProgram *stages[VRS_STAGE_COUNT]; /* NULL for one that it lacks; it has a vertex or a mesh shader */
    struct VrsShaderSources *sources;          /* of those; needed only for bounds */
    const VrsDrawState *state;
    bool has_same_state; /* and stages as the draw before, if that is known */
    const VrsBindings *bindings;
    const VrsBufferRange *vertex_buffers; /* VRS_MAX_VERTEX_INPUTS of them */
    VrsBufferRange indices;
    uint32_t index_bytes;  /* 0 if the draw is not indexed */
    uint32_t first, count; /* vertices or indices */
    int32_t vertex_offset;
    uint32_t first_instance, instance_count;
    uint32_t workgroups[3]; /* of a mesh draw, which has none of the members from `indices` to here */
    uint32_t draw_index;
    const char *label;       /* the innermost debug label, or NULL */
    VrsCounters *counters;   /* added to by the next flush; NULL when no query is active, which is faster */
    VrsFeedback *feedback;   /* likewise changed by the next flush; NULL unless it is active */
    uint64_t *vertices_left; /* of base/work_limits.h, for what its task or control shader asks; or NULL */
} VrsDraw;

typedef struct VrsRaster VrsRaster;

VrsRaster *vrs_raster_create(VrsIsa isa);
void vrs_raster_destroy(VrsRaster *raster);

/* The first error of a pass is kept for vrs_raster_end(), and the work after it is skipped. */
void vrs_raster_begin(VrsRaster *raster, const VrsPassInfo *pass);
void vrs_raster_draw(VrsRaster *raster, const VrsDraw *draw);
void vrs_raster_clear(VrsRaster *raster, const VkClearAttachment *what, const VkClearRect *where);
/* Brings attachments, counters and shaders' writes up to date: for a barrier or the end of a query. */
void vrs_raster_flush(VrsRaster *raster);
bool vrs_raster_end(VrsRaster *raster, VrsError *error);
