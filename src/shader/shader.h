/* SPIR-V compiled to a program that runs VRS_LANES invocations at a time. */
#pragma once
#include "shader/bindings.h"
#include "simd/isa.h"
#include "simd/row.h"

#include <vrsref/base.h>

enum {
    VRS_MAX_LOCATIONS = 32,
    VRS_MAX_CLIP_DISTANCES = 8,
    VRS_VERTEX_STREAMS = 4,
    VRS_FEEDBACK_BUFFERS = 4,
    VRS_MAX_FEEDBACK_STRIDE = 2048,
    VRS_SUBGROUP_SIZE = 16,
    VRS_MAX_WORKGROUP_INVOCATIONS = 1024
};

/* Names one 32-bit scalar of a stage's interface. Below VRS_SLOT_BUILT_INS it is 4 * location + component. Values are
 * as SPIR-V has them; a boolean is 0 or all ones. */
typedef enum VrsSlot {
    VRS_SLOT_BUILT_INS = 4 * VRS_MAX_LOCATIONS,
    VRS_SLOT_POSITION = VRS_SLOT_BUILT_INS, /* 4 */
    VRS_SLOT_POINT_SIZE = VRS_SLOT_POSITION + 4,
    VRS_SLOT_CLIP_DISTANCE,
    VRS_SLOT_CULL_DISTANCE = VRS_SLOT_CLIP_DISTANCE + VRS_MAX_CLIP_DISTANCES,
    VRS_SLOT_LAYER = VRS_SLOT_CULL_DISTANCE + VRS_MAX_CLIP_DISTANCES,
    VRS_SLOT_VIEWPORT_INDEX,
    VRS_SLOT_PRIMITIVE_SHADING_RATE,
    VRS_SLOT_PRIMITIVE_ID,
    VRS_SLOT_VERTEX_INDEX,
    VRS_SLOT_INSTANCE_INDEX,
    VRS_SLOT_BASE_VERTEX,
    VRS_SLOT_BASE_INSTANCE,
    VRS_SLOT_DRAW_INDEX,
    VRS_SLOT_VIEW_INDEX,
    VRS_SLOT_INVOCATION_ID,
    VRS_SLOT_FRAG_COORD,                                 /* 4 */
    VRS_SLOT_POINT_COORD = VRS_SLOT_FRAG_COORD + 4,      /* 2 */
    VRS_SLOT_SAMPLE_POSITION = VRS_SLOT_POINT_COORD + 2, /* 2 */
    VRS_SLOT_FRAG_SIZE = VRS_SLOT_SAMPLE_POSITION + 2,   /* 2 */
    VRS_SLOT_FRAG_INVOCATION_COUNT = VRS_SLOT_FRAG_SIZE + 2,
    VRS_SLOT_FRONT_FACING,
    VRS_SLOT_SAMPLE_ID,
    VRS_SLOT_SAMPLE_MASK, /* in or out */
    VRS_SLOT_SHADING_RATE,
    VRS_SLOT_FULLY_COVERED,
    VRS_SLOT_FRAG_DEPTH,
    VRS_SLOT_FRAG_STENCIL_REF,
    VRS_SLOT_SECOND_COLOR, /* 4: location 0, index 1 */
    /* 3: the x, y and layer that subpass loads read. The layer is the view index or Layer. */
    VRS_SLOT_ATTACHMENT_TEXEL = VRS_SLOT_SECOND_COLOR + 4,
    /* An exact output of a bounds program that discards: whether it may. VrsBatch.discarded says where it must. */
    VRS_SLOT_MAY_DISCARD = VRS_SLOT_ATTACHMENT_TEXEL + 3,
    /* No fragment shader has any of the rest. */
    VRS_SLOT_TESS_COORD,                                       /* 3 */
    VRS_SLOT_TESS_LEVEL_OUTER = VRS_SLOT_TESS_COORD + 3,       /* 4 */
    VRS_SLOT_TESS_LEVEL_INNER = VRS_SLOT_TESS_LEVEL_OUTER + 4, /* 2 */
    VRS_SLOT_PATCH_VERTICES = VRS_SLOT_TESS_LEVEL_INNER + 2,
    VRS_SLOT_CULL_PRIMITIVE,
    VRS_SLOT_PRIMITIVE_INDICES, /* 3 */
    /* 2, by VrsDirection: the bytes that come before the invocation's record in VrsBatch.records. */
    VRS_SLOT_RECORD = VRS_SLOT_PRIMITIVE_INDICES + 3,
    VRS_SLOT_COUNT = VRS_SLOT_RECORD + 2
} VrsSlot;

typedef enum VrsInterpolation { VRS_PERSPECTIVE, VRS_NO_PERSPECTIVE, VRS_FLAT } VrsInterpolation;
typedef enum VrsSampling { VRS_AT_CENTER, VRS_AT_CENTROID, VRS_AT_SAMPLE, VRS_AT_OFFSET } VrsSampling;

/* A bounds program runs beside the plain one, and works out which results Vulkan allows. It writes no memory. Its
 * interface lists a slot once for each part that it has: a value or else ends, and perhaps an origin. */
typedef enum VrsPart {
    VRS_PART_VALUE, /* exact */
    /* An output has both ends or neither. Integers are ordered as signed. A float with an infinite end may also be
     * NaN; an output's ends are never NaN themselves. */
    VRS_PART_LOW,
    VRS_PART_HIGH,
    VRS_PART_ORIGIN,  /* a VrsOrigin; unless it is 0, the value may be anything, whatever its ends say */
    VRS_PART_WIDENER, /* under VRS_ORIGIN_WORD, the instruction that widened the ends most, or 0 */
    VRS_PARTS
} VrsPart;

/* Why a value has no bounds. Where several origins meet, the greatest is kept. */
typedef enum VrsOrigin {
    VRS_ORIGIN_WORD = (1 << 22) - 1, /* the word of the module at which the instruction starts */
    VRS_ORIGIN_TAG = 0xff << 22,     /* 0 from this shader; an input's origin passes through with its own */
    /* The instruction's result is undefined, which is a fault of the shader. Without this bit it only may be, or it
     * cannot be bounded, as with the result of an atomic or a load at an index that can go both ways. */
    VRS_ORIGIN_UNDEFINED = 1 << 30,
} VrsOrigin;

/* What the caller gives of an input. Without ends it is exact. */
typedef enum VrsInputBounds { VRS_INPUT_HAS_ENDS = 1, VRS_INPUT_HAS_ORIGIN = 2 } VrsInputBounds;

typedef enum VrsBoundsMode { VRS_BOUNDS_NONE, VRS_BOUNDS, VRS_BOUNDS_WITH_WIDENERS } VrsBoundsMode;

typedef struct VrsVariable {
    uint16_t slot;         /* VrsSlot */
    uint8_t vertex;        /* of a geometry shader's input */
    uint8_t interpolation; /* VrsInterpolation, of a fragment shader's input */
    uint8_t sampling;      /* VrsSampling, likewise */
    uint8_t part;          /* VrsPart */
    bool is_float;
    uint32_t row;     /* in VrsBatch.rows. Running may overwrite inputs, and outputs may share rows. */
    bool is_captured; /* by transform feedback, at this place of each vertex: */
    uint8_t feedback_buffer;
    uint16_t feedback_offset;
} VrsVariable;

/* What several invocations share of a stage's interface lies in memory: a record for each patch or workgroup, of one
 * word for each scalar. A task shader's output record holds the three counts that it launches and then the payload,
 * which is the mesh shader's input record. A mesh shader's starts with its counts of vertices and of primitives.
 *
 * A bounds program has VRS_RECORD_PARTS words for each of those: the VrsParts from VRS_PART_LOW on. In its outputs an
 * origin is one too large, so that 0 stands for a value that was never written. And one more value comes before
 * all its output records, whose origin, as it is, holds for each of them. */
typedef enum VrsDirection { VRS_INPUTS, VRS_OUTPUTS } VrsDirection;
enum { VRS_COUNT_WORDS = 3, VRS_RECORD_PARTS = VRS_PARTS - VRS_PART_LOW };

/* Element n, of `count`, is word `first + n * stride` of the record. */
typedef struct VrsRecordField {
    uint16_t slot;
    bool is_float;
    bool per_primitive; /* or per patch; else there is an element for each vertex */
    uint32_t first, stride, count;
} VrsRecordField;

typedef struct VrsRecordLayout {
    const VrsRecordField *fields; /* the inputs that are read, or the outputs that may be written */
    const uint16_t (*numbers)[2]; /* by slot and `per_primitive`: one more than the field's index, or 0 */
    uint32_t field_count, words;
} VrsRecordLayout;

static inline const VrsRecordField *vrs_record_field(const VrsRecordLayout *layout, uint32_t slot, bool per_primitive) {
    const uint32_t number = layout->numbers ? layout->numbers[slot][per_primitive] : 0;
    return number ? &layout->fields[number - 1] : NULL;
}

typedef enum VrsDomain { VRS_NO_DOMAIN, VRS_TRIANGLES, VRS_QUADS, VRS_ISOLINES } VrsDomain;
typedef enum VrsSpacing { VRS_NO_SPACING, VRS_EQUAL, VRS_FRACTIONAL_EVEN, VRS_FRACTIONAL_ODD } VrsSpacing;

/* Either tessellation shader may state each of these, and zero means that it does not. */
typedef struct VrsTessellationModes {
    VrsDomain domain;
    VrsSpacing spacing;
    bool clockwise, points;
    uint32_t output_vertices;
} VrsTessellationModes;

/* What a shader statically does, where the pipeline around it must know. */
typedef enum VrsShaderTrait {
    VRS_SHADER_DISCARDS = 1 << 0,
    VRS_SHADER_WRITES_MEMORY = 1 << 1,
    VRS_SHADER_USES_SUBGROUPS = 1 << 2,
    VRS_SHADER_USES_QUADS = 1 << 3, /* derivatives, implicit levels of detail, quad operations, HelperInvocation */
    VRS_SHADER_READS_ATTACHMENTS = 1 << 4,
    VRS_SHADER_EARLY_FRAGMENT_TESTS = 1 << 5,
    VRS_SHADER_INTERLOCKS = 1 << 6,
    VRS_SHADER_READS_SAMPLE_INPUT = 1 << 7, /* even to no effect */
    VRS_SHADER_HAS_SAMPLE_MASK = 1 << 8,    /* in its interface, in or out */
    VRS_SHADER_INTERPOLATES = 1 << 9,       /* calls VrsBatch.interpolate */
    VRS_SHADER_POST_DEPTH_COVERAGE = 1 << 10,
    /* "Static Use" counts all that is in the interface, whether or not any code touches it. */
    VRS_SHADER_HAS_SAMPLE_BUILT_IN = 1 << 16, /* SampleId or SamplePosition */
    VRS_SHADER_HAS_SAMPLE_INPUT = 1 << 17,
    VRS_SHADER_HAS_DEPTH_OUTPUT = 1 << 18, /* FragDepth or FragStencilRefEXT */
} VrsShaderTrait;

typedef struct VrsInterface {
    VkShaderStageFlagBits stage;
    uint32_t traits;
    const VrsVariable *inputs; /* those that are read */
    uint32_t input_count;
    /* Those that may be written; zero in lanes that did not write them. A mesh shader has one, without a row, for each
     * field of its output record. */
    const VrsVariable *outputs;
    uint32_t output_count;
    uint32_t row_count;   /* that VrsBatch.rows must have */
    size_t uniform_bytes; /* that vrs_program_bind() fills */
    uint32_t operations;  /* a rough cost of one invocation, which docs/tuning.md defines */
    uint32_t workgroup_invocations;
    uint32_t workgroups_per_run; /* more than 1 if they are small enough to share a batch */
    struct {
        uint32_t input_vertices, max_vertices, invocations;
        uint32_t output_corners; /* 1 for points, 2 for lines, 3 for triangles */
        uint32_t max_primitives; /* of a mesh shader, which also has `max_vertices` and `output_corners` */
    } geometry;
    VrsTessellationModes tessellation;
    VrsRecordLayout records[2]; /* by VrsDirection */
    struct {
        uint32_t stride; /* 0 if it captures nothing */
        uint32_t stream;
    } feedback[VRS_FEEDBACK_BUFFERS];
} VrsInterface;

struct Translator;

typedef struct VrsProgramInfo {
    const uint32_t *code;
    size_t code_bytes;
    VkShaderStageFlagBits stage;
    const char *entry_point;
    const VkSpecializationInfo *specialization; /* or NULL */
    const VrsLayoutBinding *bindings;
    uint32_t binding_count;
    VrsIsa isa;
    bool view_is_device;  /* VK_PIPELINE_CREATE_VIEW_INDEX_FROM_DEVICE_INDEX_BIT */
    VrsBoundsMode bounds; /* not for a compute shader */
    /* VrsInputBounds for each VrsSlot. If NULL, floats have ends, integers are exact, and nothing has an origin. */
    const uint8_t *input_bounds;
    /* For tests, or NULL: sees each instruction of a block first, and returns true if it has translated it. */
    bool (*intercept)(struct Translator *translator);
} VrsProgramInfo;

typedef struct VrsBatch VrsBatch;

enum { VRS_BEGINS_STRIP = 1, VRS_STREAM_SHIFT = 1 };

/* Up to VRS_LANES invocations of a graphics stage. A fragment's lane is 4 * quad + 2 * y + x. */
struct VrsBatch {
    VrsRow *rows; /* the thread's scratch: between runs other programs use it, so only inputs are defined on entry */
    const void *uniforms;
    VrsLaneMask lanes;     /* those that run, helpers included; the other lanes of the inputs hold anything */
    VrsLaneMask helpers;   /* have no side effects */
    VrsLaneMask discarded; /* set by the run: killed, terminated or demoted */

    /* A geometry shader stores vertex v of lane l at emitted[(l * max_vertices + v) * (output_count + 1)]: a word with
     * VRS_BEGINS_STRIP and the stream, then the outputs in the order of the interface. */
    uint32_t *emitted;
    uint32_t emitted_count[VRS_LANES]; /* set by the run */

    /* By VrsDirection. The caller clears the outputs. */
    struct {
        void *data;
        size_t bytes;
    } records[2];

    /* If not NULL, multiply the derivatives along x and y from which a lookup takes its level of detail. */
    const VrsRow *lod_scale[2];

    /* The InterpolateAt functions. `arguments` are the sample index, or the offset's x and y. A bounds program
     * asks for each end in turn. */
    void (*interpolate)(VrsBatch *batch, const VrsVariable *input, VrsSampling where, const VrsRow *const arguments[2],
                        VrsRow *result);
    /* If not NULL, a bounds program calls it after each subpass load, to widen what was read. Any row may be NULL. */
    void (*widen_attachment)(VrsBatch *batch, const struct VrsTexture *attachment, const VrsRow *sample,
                             VrsRow *const low[4], VrsRow *const high[4], VrsRow *const origin[4]);
    /* If not NULL, is told the level of detail of each lookup that computes one. */
    void (*observe_lod)(VrsBatch *batch, uint32_t set, uint32_t binding, VrsLaneMask lanes, const VrsRow *lod);
};

/* A program never changes once made, so any number of threads may run it. */
typedef struct VrsProgram VrsProgram;

VrsProgram *vrs_program_create(const VrsProgramInfo *info, VrsError *error);
void vrs_program_destroy(VrsProgram *program);
const VrsInterface *vrs_program_interface(const VrsProgram *program);

/* The source line of the instruction at `word` of a module. Returns 0 if the module does not say; else `*file` points
 * into info->code. */
uint32_t vrs_shader_source_line(const VrsProgramInfo *info, uint32_t word, const char **file);

/* As "FDiv", or "Pow" for an instruction of GLSL.std.450. */
void vrs_name_instruction(const VrsProgramInfo *info, uint32_t word, char *name, size_t size);

/* Does, once per draw, the work that is the same for all invocations. `uniforms` has uniform_bytes, aligned to 64;
 * `scratch` has row_count rows. The result may point to `bindings`, which the caller keeps. */
void vrs_program_bind(const VrsProgram *program, const VrsBindings *bindings, VrsRow *scratch, void *uniforms);

/* `span` task or mesh workgroups, from `id` along x: at least 1 and at most workgroups_per_run. */
typedef struct VrsWorkgroups {
    uint32_t id[3], count[3], span;
    uint32_t view, draw_index;
} VrsWorkgroups;

/* These return false if the loop budget ended the shader. A tessellation control shader needs a patch's invocations
 * in one batch. */
bool vrs_program_run(const VrsProgram *program, VrsBatch *batch);
/* Runs `span` workgroups, from `id` along x: at least 1 and at most workgroups_per_run. */
bool vrs_program_run_workgroup(const VrsProgram *program, const void *uniforms, VrsRow *scratch, const uint32_t id[3],
                               uint32_t span, const uint32_t count[3]);
/* Of the batch, this takes the rows, the uniforms and the records. The workgroups' output records follow each other. */
bool vrs_program_run_mesh_stage(const VrsProgram *program, VrsBatch *batch, const VrsWorkgroups *workgroups);
