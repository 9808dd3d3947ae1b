/* Watching the reference at work: the record of each fragment in a rectangle, and warnings about likely mistakes.
 * Put a VrsTrace in the VrsPassControls of a pass. Tracing changes no pixel.
 *
 * Only the library makes the records, and later versions may add members at their ends. A record and all that it
 * points to last until the callback returns. */
#ifndef VRSREF_TRACE_H
#define VRSREF_TRACE_H

#include <vrsref/rate.h>

enum { VRS_TRACE_MAX_SIDE = 4, VRS_TRACE_MAX_SAMPLES = 16, VRS_TRACE_MAX_COLORS = 8 };

typedef enum VrsSampleFate {
    VRS_FATE_NOT_COVERED,   /* by this primitive and invocation, within the scissor */
    VRS_FATE_NO_INVOCATION, /* the rate is "none" */
    VRS_FATE_MASKED,        /* by pSampleMask */
    VRS_FATE_DISCARDED,     /* by the shader */
    VRS_FATE_SHADER_MASKED, /* by its SampleMask output, or by alpha to coverage */
    VRS_FATE_FAILED_DEPTH_BOUNDS,
    VRS_FATE_FAILED_STENCIL,
    VRS_FATE_FAILED_DEPTH,
    VRS_FATE_WRITTEN,
} VrsSampleFate;

/* A colour as a shader sees it: floats, unless the attachment has an integer format. */
typedef struct VrsColorChange {
    VkClearColorValue before, after;
} VrsColorChange;

typedef struct VrsSampleRecord {
    VrsSampleFate fate;
    float depth;                            /* the fragment's, at this sample */
    float depth_before, depth_after;        /* the attachment's */
    uint32_t stencil_before, stencil_after; /* likewise */
    VrsColorChange colors[VRS_TRACE_MAX_COLORS];
    uint32_t reserved[4];
} VrsSampleRecord;

/* One scalar that the fragment shader reads. */
typedef struct VrsInputRecord {
    uint32_t location, component;
    const char *interpolation; /* as in GLSL: "smooth", "flat", "noperspective centroid" and so on */
    uint32_t bits;             /* a flat input may be an integer */
    float value, dx, dy;       /* the derivatives are differences to the neighbouring fragments of the quad */
    uint32_t reserved[2];
} VrsInputRecord;

/* One texture lookup whose level of detail was computed. */
typedef struct VrsLookupRecord {
    uint32_t set, binding;
    float lod;
    uint32_t reserved[3];
} VrsLookupRecord;

typedef struct VrsTargetRecord {
    VkFormat format; /* UNDEFINED where the pass has no such colour attachment */
    bool is_integer, is_signed;
    bool blends;
    VkColorComponentFlags outputs; /* the components that the shader declares */
    VkClearColorValue output;
    uint32_t reserved[2];
} VrsTargetRecord;

/* What one fragment shader invocation, or a fragment that was never shaded, did to one pixel that it covers. */
typedef struct VrsFragmentRecord {
    VkOffset2D pixel;
    uint32_t layer; /* or the view index, under multiview */

    uint32_t pass, subpass;    /* `pass` counts the render passes of the queue, from 0 */
    uint32_t draw;             /* counts from 1 in the pass */
    const char *label;         /* the innermost debug label, or NULL */
    uint32_t primitive;        /* counts from 0 in the draw, through all its instances */
    uint32_t provoking_vertex; /* its VertexIndex; after a geometry shader, that of the input primitive */
    bool front_facing;

    /* Why the rate is what it is. With a density map `query` and `decision` are zero. */
    const VrsRateDevice *device;
    VrsRateQuery query;
    VrsRateDecision decision;
    bool has_density;
    float density[2];
    VkOffset2D texel;      /* of the rate attachment or the density map, if there is one */
    uint32_t texel_layer;  /* likewise */
    VkRect2D texel_region; /* the pixels that read it */
    VrsRate rate;
    VrsRateSet legal;

    VkRect2D rectangle;
    uint32_t sample_count;
    /* The samples that the primitive covers in each pixel of the rectangle, by row and column. */
    uint32_t coverage[VRS_TRACE_MAX_SIDE][VRS_TRACE_MAX_SIDE];

    /* False if no sample was left for a shader, or there is none. The members up to `samples` then say nothing. */
    bool shaded;
    float position[4]; /* FragCoord */
    uint32_t input_count, lookup_count;
    const VrsInputRecord *inputs;
    const VrsLookupRecord *lookups; /* the first 32 */
    bool discarded, writes_depth;

    VrsSampleRecord samples[VRS_TRACE_MAX_SAMPLES]; /* of this pixel */
    VrsTargetRecord targets[VRS_TRACE_MAX_COLORS];
    bool has_depth, has_stencil; /* the test is enabled, and has its attachment */
} VrsFragmentRecord;

/* A likely mistake. */
typedef struct VrsWarning {
    const char *id; /* such as "forced-1x1"; docs/debugging.md lists them */
    const char *cause, *cure;
    uint32_t pass;
    uint32_t draw;     /* from 1; 0 if it concerns the whole pass */
    const char *label; /* the draw's, or NULL */
} VrsWarning;

/* The callbacks may be NULL. They are called one at a time, from a thread of the driver, and must not call Vulkan.
 * The order is the same on every run, and that of each pixel's fragments is primitive order. */
typedef struct VrsTrace {
    size_t size;   /* sizeof(VrsTrace) */
    VkRect2D area; /* the pixels to report fragments for, in every layer */
    void (*fragment)(void *user, const VrsFragmentRecord *record);
    void (*warning)(void *user, const VrsWarning *warning);
    void *user;
} VrsTrace;

#endif
