/* A scene in memory: Vulkan's own structs, with every default filled in. It does not change once it is open.
 *
 * A handle in any of these structs is a pointer to a VrsObject: VRS_OBJECT() turns it back. */
#pragma once
#include "base/arena.h"
#include "base/step_kind.h"
#include "pipeline/pipeline.h"
#include "scene/bounds.h"
#include "schema/place.h"
#include "schema/tables.h"

#include <vrsref/picture.h>
#include <vrsref/rate.h>
#include <vrsref/scene.h>

#define VRS_OBJECT(handle) ((VrsObject *)(uintptr_t)(handle))
/* The cast lets a 32-bit build keep a pointer in a 64-bit handle. */
#define VRS_HANDLE(type, object) ((type)(uintptr_t)(object))

/* Bytes that are either in memory or still in a file of the scene. vrs_scene_read_data fetches them. */
typedef struct VrsData {
    const void *bytes;
    const char *file;
    uint64_t size;
    const VrsPlace *place;
    bool is_planes; /* the file is filtered (base/planes.h), and `size` is that of its texels */
} VrsData;

typedef struct VrsBufferPart {
    VkDeviceSize offset;
    VrsData data;
} VrsBufferPart;

typedef struct VrsSceneBuffer {
    VkDeviceSize size;
    VkDeviceAddress device_address; /* 0 if nothing depends on it */
    VrsBufferPart *parts;           /* the rest is zero */
    uint32_t part_count;
} VrsSceneBuffer;

/* Whole layers of one level: by layer, then sample, then slice, then row. A single texel stands for all. */
typedef struct VrsImagePart {
    VkImageSubresourceLayers subresource;
    VrsData data;
} VrsImagePart;

typedef struct VrsSceneImage {
    VkImageCreateInfo info;
    VrsImagePart *parts; /* the rest is undefined, and plays as zero */
    uint32_t part_count;

    /* Derived. */
    bool derives_usage;
    bool is_used;
    bool is_replaced_first; /* the first pass that uses it clears or resolves into all of it */
    struct VrsObject *whole_view;
} VrsSceneImage;

typedef struct VrsSceneShader {
    VrsData code;
    VkShaderStageFlagBits stage; /* from the file's name; 0 where that does not tell */
    bool is_glsl;
} VrsSceneShader;

typedef struct VrsSceneDescriptorSet {
    VkDescriptorSetLayout layout;
    uint32_t variable_descriptor_count;
    uint32_t write_count;
    VkWriteDescriptorSet *writes;
    bool is_bound, has_storage, has_shared_storage; /* derived */
} VrsSceneDescriptorSet;

/* A part of a step's buffer or image, and the earlier step that last wrote it. */
typedef struct VrsLink {
    uint32_t step;
    VkDeviceSize offset, size;            /* in a buffer */
    VkImageSubresourceLayers subresource; /* of an image */
    const VrsPlace *place;
} VrsLink;

typedef struct VrsObject {
    VkObjectType type;
    uint32_t index;   /* among all objects of the scene */
    const char *name; /* NULL for one that is written in place */
    const VrsPlace *place;
    bool is_shared;                 /* it belongs to the scene, not to one pass */
    bool is_written;                /* a buffer or image that some pass may change */
    bool is_complete;               /* a pipeline that is bound, and so has had its defaults filled in */
    const VrsStructType *info_type; /* of `info`, where that is a Vulkan struct */
    union {
        void *info;
        VrsSceneBuffer *buffer;
        VrsSceneImage *image;
        VrsSceneShader *shader;
        VrsSceneDescriptorSet *descriptor_set;
        VkImageViewCreateInfo *view; /* with no VK_REMAINING_ left in its range */
        VkBufferViewCreateInfo *buffer_view;
        VkSamplerCreateInfo *sampler;
        VkDescriptorSetLayoutCreateInfo *set_layout;
        VkPipelineLayoutCreateInfo *pipeline_layout;
        VkRenderPassCreateInfo2 *render_pass;
        VkFramebufferCreateInfo *framebuffer;
        VkGraphicsPipelineCreateInfo *graphics; /* `info_type` tells these two apart */
        VkComputePipelineCreateInfo *compute;
    };
    struct VrsObject *next; /* the one before it, of the same owner */

    /* Of a buffer or image in a whole frame: see scene/steps.h. */
    uint64_t resource;             /* the same in each step that has it; else 0 */
    const struct VrsObject *first; /* that of the first such step; else NULL */
    VrsLink *links;                /* the rest of its contents came from outside */
    uint32_t link_count;
} VrsObject;

typedef struct VrsCommand {
    VrsCommandId id;
    void *arguments;   /* the VrsCmd struct of that id */
    const char *label; /* may be NULL */
    const VrsPlace *place;
} VrsCommand;

/* One aspect of an attachment that a pass writes, whether it is a render pass or dynamic rendering. */
typedef struct VrsSceneTarget {
    const VrsObject *view;
    VkImageAspectFlagBits aspect;
    uint32_t attachment;        /* its index in the framebuffer, or among the colour attachments of dynamic rendering */
    VkAttachmentLoadOp load_op; /* DONT_CARE also where the initial layout is UNDEFINED and the pass loads */
    VkAttachmentStoreOp store_op;
    bool is_resolve;
    const VrsData *captured; /* what the capturing device left there, laid out as a VrsImagePart; or NULL */
    bool is_presented;       /* it is the image of a present, which only reads it */
} VrsSceneTarget;

static inline bool vrs_target_is(const VrsSceneTarget *target, uint32_t attachment, VkImageAspectFlagBits aspect,
                                 bool is_resolve) {
    return target->attachment == attachment && target->aspect == aspect && target->is_resolve == is_resolve;
}

/* What a part of a buffer or image held on the capturing device, after a pass whose shaders may have stored to it. */
typedef struct VrsSceneStore {
    const VrsObject *object;
    VkDeviceSize offset;                  /* in a buffer */
    VkImageSubresourceLayers subresource; /* of an image */
    VrsData captured;
} VrsSceneStore;

/* What the capturing device said when it was asked for its rates. Both are NULL if it was not asked. */
enum { VRS_MEASURED_RUN_BYTES = 16 };
typedef struct VrsSceneMeasurement {
    const VrsData *runs; /* see measure/measurement.h */
    const char *problem; /* why there are none */
} VrsSceneMeasurement;

typedef enum VrsUndefinedReadKind {
    VRS_READ_BY_PLAIN_SAMPLER,    /* of a subsampled image */
    VRS_READ_OF_PLAIN_IMAGE,      /* by a subsampled sampler */
    VRS_READ_AS_INPUT_ATTACHMENT, /* of a subsampled image that no earlier subpass wrote */
    VRS_READ_BY_LOAD,             /* of a subsampled attachment; undefined only on some devices */
} VrsUndefinedReadKind;

/* A way in which a pass may read an image, and which gives undefined values. */
typedef struct VrsUndefinedRead {
    const struct VrsUndefinedRead *next;
    const VrsObject *image;
    VrsUndefinedReadKind kind;
} VrsUndefinedRead;

/* At most one of `render_pass` and `rendering` is set. With neither, the pass dispatches, has a `problem`, or is
 * another kind of step. */
typedef struct VrsScenePass {
    VrsStepKind kind;
    bool uses_rates; /* said only of the passes of whole frames */
    const char *name;
    const char *problem; /* why it could not be captured or read; else NULL */
    bool is_declined;    /* that problem is a limit of the layer, and neither a loss nor damage */
    const char **notes;  /* what the capture left out */
    uint32_t note_count;
    uint32_t frame;
    const VrsPlace *place;
    VrsObject *objects; /* its own */
    VkRenderPassBeginInfo *render_pass;
    VkRenderingInfo *rendering;
    VkOffset2D *density_offsets;
    uint32_t density_offset_count;
    VrsCommand *commands;
    uint32_t command_count;
    VrsSceneStore *stores; /* NULL where the capture does not say what was stored */
    uint32_t store_count;
    VrsSceneMeasurement measured;

    /* Derived from the above. */
    VkRect2D render_area;
    uint32_t view_mask;
    uint32_t layers;         /* up to the highest view, if there are views */
    VrsSceneTarget *targets; /* colour attachments and their resolves, depth and stencil, in attachment order */
    uint32_t target_count;
    uint32_t draw_count;
    bool writes_shared;            /* later passes may depend on it */
    bool accumulates;              /* playing it twice may not give the same as playing it once */
    const VrsObject *rate_view;    /* the shading-rate attachment, of the first subpass that has one; or NULL */
    const VrsObject *density_view; /* or NULL */
    const VrsUndefinedRead *undefined_reads;
} VrsScenePass;

/* A device feature that the scene turns on or off by name. */
typedef struct VrsSceneFeature {
    const char *name;
    bool enabled;
    const VrsPlace *place;
} VrsSceneFeature;

/* The physical device that drew a capture. */
typedef struct VrsSceneDevice {
    const char *name; /* NULL where the scene names no device */
    uint32_t vendor_id, device_id, driver_version;
    uint8_t uuid[VK_UUID_SIZE]; /* deviceUUID; zero if it is not given */
} VrsSceneDevice;

struct VrsScene {
    uint32_t version; /* of the format */
    VrsSceneDevice device;
    VrsArena arena;
    struct VrsSceneFiles *files;
    struct shaderc_compiler **compiler; /* filled, atomically, for the first GLSL shader; copies share it */
    struct VrsProfile *profile;         /* or NULL */
    VrsSceneFeature *features;
    uint32_t feature_count;
    VrsObject *objects;    /* the shared ones */
    uint32_t object_count; /* those of the passes included */
    VrsScenePass *passes;
    uint32_t pass_count;
    uint32_t other_count; /* the steps that are no passes, which follow those in `passes` */
    uint32_t *steps;      /* of whole frames, in order: each one's index in `passes` */
    uint32_t step_count;  /* 0 where there are no whole frames */
    const char *engine;   /* the captured program's pEngineName, or NULL */
};

/* NULL if the pass has no name, or only the number that a capture gives it instead. */
const char *vrs_given_pass_name(const VrsScene *scene, uint32_t pass);

/* The member of a scene or pass that holds such objects, as "images". */
const char *vrs_section_key(VkObjectType type);

/* That of the view's image, else its own. NULL if neither has one, or `view` is NULL. */
const char *vrs_view_name(const VrsObject *view);

/* Whether the pass holds what a device made of it. */
bool vrs_pass_has_results(const VrsScenePass *pass);

/* Whether it is a captured pass that tests against depths which another driver than the reference computed. */
bool vrs_loads_foreign_depth(const VrsScene *scene, const VrsScenePass *pass);

/* What a subpass, or dynamic rendering, draws into. */
typedef struct VrsSubpassShape {
    uint32_t color_count;
    VkFormat colors[VRS_LIMIT_COLOR_ATTACHMENTS], depth, stencil;
    VkSampleCountFlags samples; /* one bit, or none without attachments */
    uint32_t view_mask;
} VrsSubpassShape;

VrsSubpassShape vrs_pass_shape(const VrsScenePass *pass, uint32_t subpass);

bool vrs_read_is_undefined(const VrsUndefinedRead *read, const VrsRateDevice *device);
/* What is said of the image: "is subsampled, but ...". */
const char *vrs_undefined_read_text(VrsUndefinedReadKind kind);

/* Whether its parts leave some texel without contents. */
bool vrs_has_undefined_texels(const VrsSceneImage *image);

/* The size of a view's first level. */
VkExtent3D vrs_view_extent(const VrsObject *view);

/* The bytes of a VrsImagePart that spells out every texel. */
uint64_t vrs_image_part_bytes(const VkImageCreateInfo *image, const VkImageSubresourceLayers *subresource);

/* Those of all aspects, levels and layers. */
uint64_t vrs_image_bytes(const VkImageCreateInfo *image);

/* All that a picture of the target says, with `texels` NULL. */
VrsPicture vrs_target_picture(const VrsSceneTarget *target);

/* Each is NULL where there is none, or it is VK_ATTACHMENT_UNUSED. */
const VkFragmentShadingRateAttachmentInfoKHR *vrs_subpass_rate_attachment(const VkSubpassDescription2 *subpass);
const VkAttachmentReference *vrs_density_reference(const VkRenderPassCreateInfo2 *render_pass);

/* The view masks of all subpasses together. */
uint32_t vrs_render_pass_views(const VkRenderPassCreateInfo2 *render_pass);

/* Copies `data->size` bytes to `destination`. Safe to call from several threads. */
bool vrs_scene_read_data(const VrsScene *scene, const VrsData *data, void *destination, VrsError *error);

/* Compiles or loads a shader, and validates it. The caller frees the words. */
uint32_t *vrs_scene_read_shader(const VrsScene *scene, const VrsObject *object, size_t *word_count, VrsError *error);

static inline bool vrs_command_draws(VrsCommandId id) {
    return id >= VRS_CMD_DRAW && id <= VRS_CMD_DRAW_MESH_TASKS_INDIRECT_COUNT_EXT;
}

static inline bool vrs_draws_mesh_tasks(VrsCommandId id) {
    return id >= VRS_CMD_DRAW_MESH_TASKS_EXT && id <= VRS_CMD_DRAW_MESH_TASKS_INDIRECT_COUNT_EXT;
}

/* The draws whose arguments are those of VrsCmdDrawIndirect. */
static inline bool vrs_draws_indirect(VrsCommandId id) {
    return id == VRS_CMD_DRAW_INDIRECT || id == VRS_CMD_DRAW_INDEXED_INDIRECT ||
           id == VRS_CMD_DRAW_MESH_TASKS_INDIRECT_EXT;
}

/* Those of VrsCmdDrawIndirectCount. */
static inline bool vrs_draws_indirect_count(VrsCommandId id) {
    return id == VRS_CMD_DRAW_INDIRECT_COUNT || id == VRS_CMD_DRAW_INDEXED_INDIRECT_COUNT ||
           id == VRS_CMD_DRAW_MESH_TASKS_INDIRECT_COUNT_EXT;
}

static inline VkShaderStageFlags vrs_stages_of(const VkGraphicsPipelineCreateInfo *pipeline) {
    VkShaderStageFlags stages = 0;
    for (uint32_t i = 0; i < pipeline->stageCount; i++)
        stages |= pipeline->pStages[i].stage;
    return stages;
}

static inline bool vrs_command_sets_rate(VrsCommandId id) {
    return id == VRS_CMD_SET_FRAGMENT_SHADING_RATE_KHR || id == VRS_CMD_SET_FRAGMENT_SHADING_RATE_ENUM_NV;
}

static inline bool vrs_is_resource(const VrsObject *object) {
    return object->type == VK_OBJECT_TYPE_BUFFER || object->type == VK_OBJECT_TYPE_IMAGE;
}

static inline const VrsSceneImage *vrs_view_image(const VrsObject *view) {
    return VRS_OBJECT(view->view->image)->image;
}
