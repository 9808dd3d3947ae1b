/* What the parts of the scene reader share. Every function fills the reader's error when it fails. */
#pragma once
#include "base/chain.h"
#include "base/error.h"
#include "base/pass_area.h"
#include "base/util.h"
#include "scene/bounds.h"
#include "scene/files.h"
#include "scene/model.h"
#include "schema/read.h"

#define VRS_SECTION_KEYS                                                                                               \
    "buffers", "images", "shaders", "imageViews", "bufferViews", "samplers", "descriptorSetLayouts",                   \
        "pipelineLayouts", "renderPasses", "framebuffers", "pipelines", "descriptorSets"
enum { VRS_SECTION_COUNT = 12 };

/* The objects of the scene, or of one pass. */
typedef struct VrsScope {
    json_t *names[VRS_SECTION_COUNT]; /* used as hash tables, from a name to the address of its VrsObject */
    VrsObject **objects;
} VrsScope;

typedef struct VrsLoader {
    VrsJsonReader reader;
    VrsScene *scene;
    VrsScope shared;
    VrsScope *scope; /* where new objects go */
    uint64_t loaded_bytes;
    uint32_t next_step_pass; /* the first pass that a step may still name */
} VrsLoader;

/* scene.c */
bool vrs_count_loaded_bytes(VrsLoader *loader, uint64_t bytes, const VrsPlace *place);
const VrsPlace *vrs_keep_place(VrsLoader *loader, const VrsPlace *place);

/* objects.c */
bool vrs_read_sections(VrsLoader *loader, const json_t *owner, const VrsPlace *place);
bool vrs_resolve_handle(VrsJsonReader *reader, VkObjectType type, const json_t *json, const VrsPlace *place,
                        uint64_t *handle);
/* An object as `{}` would give it. */
VrsObject *vrs_add_default_object(VrsLoader *loader, VrsScope *scope, const VrsStructType *type, const VrsPlace *place);
void vrs_scope_finish(VrsScope *scope);

/* contents.c */
bool vrs_read_file_data(VrsLoader *loader, const json_t *name, const VrsPlace *place, VrsData *data);
bool vrs_read_buffer(VrsLoader *loader, const json_t *json, VrsObject *object);
bool vrs_read_image(VrsLoader *loader, const json_t *json, VrsObject *object);
/* Also fills in the aspect, where the format has only one. */
bool vrs_check_subresource(const VkImageCreateInfo *info, VkImageSubresourceLayers *where, const VrsPlace *place,
                           VrsError *error);

/* subsampled.c: once the pass's attachments and commands are complete. */
bool vrs_find_undefined_reads(VrsLoader *loader, VrsScenePass *pass);

/* stores.c */
bool vrs_read_stores(VrsLoader *loader, const json_t *list, VrsScenePass *pass);

/* views.c: these fill in what follows from the resource, and check the rest against it. */
bool vrs_check_image(const VkImageCreateInfo *info, const VrsPlace *place, VrsError *error);
bool vrs_complete_image_view(VrsObject *view, VrsError *error);
bool vrs_check_buffer_view(VrsObject *view, VrsError *error);
/* `size` may be VK_WHOLE_SIZE. */
bool vrs_check_buffer_range(VkBuffer buffer, VkDeviceSize offset, VkDeviceSize size, const VrsPlace *place,
                            VrsError *error);
/* Notes that a pass uses the image so. Fails if its usage is stated and lacks the bit. */
bool vrs_use_image(VkImageView view, VkImageUsageFlagBits usage, const VrsPlace *place, VrsError *error);

/* descriptors.c */
/* NULL where the layout has none of that number. */
const VkDescriptorSetLayoutBinding *vrs_find_set_binding(const VkDescriptorSetLayoutCreateInfo *layout,
                                                         uint32_t number);
bool vrs_check_set_layout(VrsObject *layout, VrsError *error);
bool vrs_check_pipeline_layout(VrsObject *layout, VrsError *error);
bool vrs_read_descriptor_set(VrsLoader *loader, const json_t *json, VrsObject *object);
bool vrs_check_bound_sets(VrsScenePass *pass, const VrsCommand *command, VrsError *error);
bool vrs_check_pushed_set(VrsScenePass *pass, const VrsCommand *command, VrsError *error);

/* render_passes.c */
bool vrs_check_render_pass(VrsObject *render_pass, VrsError *error);
bool vrs_complete_framebuffer(VrsObject *framebuffer, VrsError *error);
VrsSubpassShape vrs_subpass_shape(const VkRenderPassCreateInfo2 *render_pass, uint32_t index);
/* How the subpasses use an attachment. */
VkImageUsageFlags vrs_attachment_usage(const VkRenderPassCreateInfo2 *info, uint32_t attachment, bool *resolves);

/* targets.c: checks a pass's attachments, and lists its targets. */
bool vrs_complete_attachments(VrsLoader *loader, VrsScenePass *pass);
bool vrs_check_render_area(VkRect2D area, uint32_t layers, const VrsPlace *place, VrsError *error);
bool vrs_check_attachment(const VrsObject *view, VkRect2D area, uint32_t layers, const VrsPlace *place,
                          VrsError *error);

/* pipelines.c */
bool vrs_bind_pipeline(VrsLoader *loader, const VrsScenePass *pass, uint32_t subpass, const VrsCommand *bind);
bool vrs_check_pipeline_fits(const VrsObject *pipeline, const VrsScenePass *pass, uint32_t subpass,
                             const VrsPlace *place, VrsError *error);
bool vrs_check_vertex_input(uint32_t binding, uint32_t location, VkFormat format, const VrsPlace *place,
                            VrsError *error);
bool vrs_check_patch_size(uint32_t points, const VrsPlace *place, VrsError *error);
bool vrs_check_sample_locations(const VkSampleLocationsInfoEXT *info, const VrsPlace *place, VrsError *error);

/* commands.c */
bool vrs_complete_commands(VrsLoader *loader, VrsScenePass *pass);

/* passes.c */
bool vrs_read_pass(VrsLoader *loader, const json_t *json, const VrsPlace *place, VrsScenePass *pass);

/* transfers.c */
bool vrs_check_transfer(VrsScenePass *pass, const VrsCommand *command, VrsError *error);

/* links.c */
/* The "resource" and "links" of a buffer or image that is otherwise complete. */
bool vrs_read_links(VrsLoader *loader, const json_t *json, VrsObject *object);
bool vrs_read_presented(VrsLoader *loader, const json_t *json, VrsScenePass *step);
/* Sets `*index` if the step is a pass, and else fills `other`. */
bool vrs_read_step(VrsLoader *loader, const json_t *json, const VrsPlace *place, VrsScenePass *other, uint32_t *index);
/* Once all are read: finds each resource's first object, and checks the links. */
bool vrs_join_steps(VrsScene *scene, VrsError *error);

/* mipmaps.c: adds a part for each level after the first, whose texels are `base`. */
bool vrs_generate_mipmaps(VrsLoader *loader, VrsSceneImage *image, const uint8_t *base, const VrsPlace *place);

/* Whether `count` items from `first` on lie within `limit`, without overflow. */
static inline bool vrs_range_fits(uint64_t first, uint64_t count, uint64_t limit) {
    return first <= limit && count <= limit - first;
}
