/* Turning one pass of a submission into a scene's JSON, and recording the copies that give its data. Everything here
 * needs the device's lock held, and whatever returns false or NULL has its cause in the builder's error. */
#pragma once
#include "capture/pass/steps.h"
#include "capture/store/job.h"
#include "schema/write.h"

typedef enum VrsSubresourceUse {
    VRS_SUBRESOURCE_READ = 1 << 0,
    VRS_SUBRESOURCE_ATTACHED = 1 << 1,
    VRS_SUBRESOURCE_STORAGE = 1 << 2, /* a shader may store to it, or a transfer writes it */
    VRS_SUBRESOURCE_CERTAIN = 1 << 3, /* a descriptor names it that is certain to be reached */
} VrsSubresourceUse;

/* Bytes of a buffer that a transfer writes. */
typedef struct VrsFilledRange {
    struct VrsFilledRange *next;
    VkDeviceSize offset, size;
} VrsFilledRange;

/* An object that the pass has. */
typedef struct VrsUse {
    struct VrsUse *next;
    VrsTracked *object;
    json_t *name, *json;     /* which the builder and the pass's JSON own */
    VkDeviceSize first, end; /* the bytes of a buffer that are bound */
    /* Of an image: VrsSubresourceUse bits by vrs_subresource_index. Of a set: the same, by binding. */
    uint8_t *marks;
    bool is_storage;      /* a buffer that a shader may store to */
    VrsPendingData *data; /* of a buffer: its contents to be */
    VrsFilledRange *filled;
    bool is_certain; /* a buffer that the pass is certain to read or write */
    bool is_noted;   /* as partly another queue family's */
} VrsUse;

typedef struct VrsPassBuilder {
    VrsLayerDevice *device;
    VrsJob *job;
    VrsPendingPass *pass;
    const VrsPassSpan *span; /* NULL for a present */
    VrsArena arena;
    VrsUse *uses;
    const char *view_name; /* of the view that is being added, for an image that has no name of its own */
    bool uses_addresses;
    bool has_dispatched; /* since the caller last cleared this: the compute state must be bound again */
    bool is_conditional; /* around the pass, where the copies are made */
    VrsError error;
    VrsTracked made_up;          /* holds the objects that only this pass has */
    struct VrsVariant *variants; /* the pipelines among them */
} VrsPassBuilder;

/* ---- objects.c ---- */

/* Adds the object, and those that it refers to, unless the pass has it. `object` is NULL for an unknown one. */
VrsUse *vrs_use(VrsPassBuilder *builder, VrsTracked *object);
/* Both make the layer copy the range. The first stores of it only what is then marked in the use's reach. */
bool vrs_bind_buffer_range(VrsPassBuilder *builder, VrsTracked *buffer, VkDeviceSize offset, VkDeviceSize size);
bool vrs_use_buffer_range(VrsPassBuilder *builder, VrsTracked *buffer, VkDeviceSize offset, VkDeviceSize size);
/* As the second, for a buffer that the pass may never reach. */
bool vrs_offer_buffer_range(VrsPassBuilder *builder, VrsTracked *buffer, VkDeviceSize offset, VkDeviceSize size);

/* For Vulkan's handles, and for the pointers that replace them in tracked create infos. */
VrsHandleNamer vrs_handle_namer(VrsPassBuilder *builder);
VrsHandleNamer vrs_pointer_namer(VrsPassBuilder *builder);

/* These take over `value`, which is NULL if making it failed. The second adds to a list, and makes that if need be. */
bool vrs_set_member(json_t *object, const char *key, json_t *value);
bool vrs_append_member(json_t *object, const char *key, json_t *value);

/* Says what the capture leaves out. */
__attribute__((format(printf, 2, 3))) bool vrs_add_note(VrsPassBuilder *builder, const char *format, ...);

/* ---- commands.c, descriptors.c, geometry.c, transfers.c ---- */

bool vrs_describe_commands(VrsPassBuilder *builder, const VrsBoundState *state);
/* Adds the descriptors of one binding of a bound set, and marks what they let a shader read. */
bool vrs_use_binding(VrsPassBuilder *builder, const VrsBoundSet *bound, const VrsUsedBinding *used);
/* Marks what a draw reads of the index and vertex buffers, whose bindings have been written. */
bool vrs_reach_geometry(VrsPassBuilder *builder, const VrsBoundState *state, const VrsCall *call, bool is_indexed);

bool vrs_describe_transfer(VrsPassBuilder *builder);

/* ---- multi_draw.c ---- */

typedef struct VrsMultiDraw {
    bool is_indexed;
    uint32_t count, stride;
    const char *commands; /* as an indirect buffer has them; NULL if memory ran out */
} VrsMultiDraw;

VrsMultiDraw vrs_read_multi_draw(VrsPassBuilder *builder, const VrsCall *call);
const VrsCall *vrs_one_draw(VrsPassBuilder *builder, const VrsMultiDraw *multi, uint32_t index);
/* Adds it to the pass, with its contents. */
VrsTracked *vrs_make_up_indirect_buffer(VrsPassBuilder *builder, const VrsMultiDraw *multi);

/* ---- pipeline.c ---- */

/* The whole pipeline that does what the bound one or the bound shader objects do, on any Vulkan 1.3 device. */
VrsTracked *vrs_scene_pipeline(VrsPassBuilder *builder, const VrsBoundState *state);
void vrs_forget_variants(VrsPassBuilder *builder);

/* ---- descriptor_buffers.c ---- */

/* Gives a set to one that was bound without. */
bool vrs_make_up_set(VrsPassBuilder *builder, VrsBoundSet *bound);
/* What `bytes` would have for the binding, if the set were not in a descriptor buffer. */
const void *vrs_read_binding(VrsPassBuilder *builder, const VrsSetContents *set, const VrsBinding *binding);

/* ---- contents.c ---- */

/* Marks what the pass reads of its attachments, and adds a density map's snapshot. */
bool vrs_use_attachments(VrsPassBuilder *builder);
bool vrs_copy_inputs(VrsPassBuilder *builder, VkCommandBuffer commands);
bool vrs_copy_results(VrsPassBuilder *builder, VkCommandBuffer commands);
/* The image is both the input and the result. */
bool vrs_copy_presented(VrsPassBuilder *builder, VkCommandBuffer commands, const VrsUse *use);
