/* Going through the data that a scene stores. */
#pragma once
#include "scene/model.h"

typedef enum VrsStoredKind {
    VRS_STORED_IMAGE,
    VRS_STORED_BUFFER,
    VRS_STORED_SHADER,
    VRS_STORED_MEASUREMENT,
} VrsStoredKind;

typedef struct VrsStored {
    VrsStoredKind kind;
    bool is_result;          /* what the device left, and not what a step starts from */
    const VrsObject *object; /* NULL for a measurement */
    const VrsData *data;
    VkDeviceSize offset;                  /* in a buffer */
    VkImageSubresourceLayers subresource; /* of an image, laid out as a VrsImagePart */
} VrsStored;

/* Each stops at the first false, and returns it. */
typedef bool VrsStoredVisitor(void *user, const VrsStored *stored);
bool vrs_each_input(const VrsObject *objects, VrsStoredVisitor *visit, void *user);
bool vrs_each_result(const VrsScenePass *step, VrsStoredVisitor *visit, void *user);

/* The stages that the step's pipelines, or the scene's, use a shader for. */
VkShaderStageFlags vrs_shader_stages(const VrsScene *scene, const VrsScenePass *step, const VrsObject *shader);

/* The stages of a graphics or compute pipeline. */
const VkPipelineShaderStageCreateInfo *vrs_pipeline_stages(const VrsObject *pipeline, uint32_t *count);

/* glslang's name for the lowest of the stages, as "frag". */
const char *vrs_stage_suffix(VkShaderStageFlags stages);
