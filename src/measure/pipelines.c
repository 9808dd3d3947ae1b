#include "measure/pipelines.h"

#include "base/chain.h"
#include "base/util.h"
#include "measure/local_read.h"
#include "measure/report.h"

#include <stdlib.h>
#include <string.h>

enum { RGB = VK_COLOR_COMPONENT_R_BIT | VK_COLOR_COMPONENT_G_BIT | VK_COLOR_COMPONENT_B_BIT };

static const struct {
    VkDynamicState state;
    VrsCommandId command;
} blend_states[] = {
    {VK_DYNAMIC_STATE_BLEND_CONSTANTS, VRS_CMD_SET_BLEND_CONSTANTS},
    {VK_DYNAMIC_STATE_ALPHA_TO_ONE_ENABLE_EXT, VRS_CMD_SET_ALPHA_TO_ONE_ENABLE_EXT},
    {VK_DYNAMIC_STATE_LOGIC_OP_EXT, VRS_CMD_SET_LOGIC_OP_EXT},
    {VK_DYNAMIC_STATE_COLOR_BLEND_EQUATION_EXT, VRS_CMD_SET_COLOR_BLEND_EQUATION_EXT},
    /* From here on, each may let what lay below show. */
    {VK_DYNAMIC_STATE_LOGIC_OP_ENABLE_EXT, VRS_CMD_SET_LOGIC_OP_ENABLE_EXT},
    {VK_DYNAMIC_STATE_COLOR_BLEND_ENABLE_EXT, VRS_CMD_SET_COLOR_BLEND_ENABLE_EXT},
    {VK_DYNAMIC_STATE_COLOR_WRITE_MASK_EXT, VRS_CMD_SET_COLOR_WRITE_MASK_EXT},
    {VK_DYNAMIC_STATE_COLOR_WRITE_ENABLE_EXT, VRS_CMD_SET_COLOR_WRITE_ENABLE_EXT},
};
enum { FIRST_REVEALING_STATE = 4 };

/* Many pipelines share few shaders. */
typedef struct VrsEditedShader {
    VkPipelineShaderStageCreateInfo stage;
    VrsForwardedRate forwarded;
    VkShaderModule edited; /* none if it needs no change */
    struct VrsEditedShader *next;
} VrsEditedShader;

const VkPipelineShaderStageCreateInfo *vrs_find_stage(const VkGraphicsPipelineCreateInfo *info,
                                                      VkShaderStageFlagBits stage) {
    for (uint32_t i = 0; i < info->stageCount; i++)
        if (info->pStages[i].stage == stage)
            return &info->pStages[i];
    return NULL;
}

bool vrs_may_blend(const VkGraphicsPipelineCreateInfo *info) {
    const VkPipelineColorBlendStateCreateInfo *state = info->pColorBlendState;
    bool blends = state->logicOpEnable || VRS_FIND(state, PIPELINE_COLOR_WRITE_CREATE_INFO_EXT);
    for (uint32_t i = 0; i < state->attachmentCount; i++)
        blends |= state->pAttachments[i].blendEnable || ~state->pAttachments[i].colorWriteMask & RGB;
    for (size_t i = FIRST_REVEALING_STATE; i < VRS_COUNT(blend_states); i++)
        blends |= vrs_pipeline_is_dynamic(info, blend_states[i].state);
    return blends;
}

bool vrs_sets_blending(VrsCommandId id) {
    for (size_t i = 0; i < VRS_COUNT(blend_states); i++)
        if (blend_states[i].command == id)
            return true;
    return false;
}

/* ---- Shaders ---- */

static VkShaderModule add_shader(VrsSceneCopy *copy, const VrsObject *original, const VrsSpirvWords *code) {
    const VrsSceneShader shader = {{VRS_COPY_ITEMS(copy, code->words, code->count, code->count),
                                    .size = code->count * sizeof *code->words, .place = original->shader->code.place}};
    VrsObject like = *original;
    like.shader = shader.code.bytes ? VRS_COPY_ITEMS(copy, &shader, 1, 1) : NULL;
    return VRS_HANDLE(VkShaderModule, like.shader ? vrs_copy_add_object(copy, &like) : NULL);
}

static bool edit_shader(VrsSceneCopy *copy, VrsEditedShader *shader) {
    const VkPipelineShaderStageCreateInfo *stage = &shader->stage;
    const VrsObject *module = VRS_OBJECT(stage->module);
    VrsSpirvWords source, edited = {0};
    if (!(source.words = vrs_scene_read_shader(copy->original, module, &source.count, copy->error)))
        return false;
    bool ok = stage->stage == VK_SHADER_STAGE_FRAGMENT_BIT
                  ? vrs_add_report(&source, stage, &copy->layout, shader->forwarded, &edited, copy->error)
                  : vrs_forward_primitive_rate(&source, stage, &copy->layout, &edited, copy->error);
    if (!ok)
        vrs_blame(copy->error, module->place);
    else if (edited.words)
        ok = (shader->edited = add_shader(copy, module, &edited));
    free(source.words);
    free(edited.words);
    return ok;
}

static bool edit_stage(VrsSceneCopy *copy, const VkPipelineShaderStageCreateInfo *stage, VrsForwardedRate forwarded) {
    VrsEditedShader *shader = copy->shaders;
    while (shader && (shader->stage.module != stage->module || shader->stage.stage != stage->stage ||
                      strcmp(shader->stage.pName, stage->pName) != 0 || shader->forwarded != forwarded))
        shader = shader->next;
    if (!shader) {
        const VrsEditedShader wanted = {*stage, forwarded, .next = copy->shaders};
        if (!(shader = copy->shaders = VRS_COPY_ITEMS(copy, &wanted, 1, 1)) || !edit_shader(copy, shader))
            return false;
    }
    if (shader->edited)
        ((VkPipelineShaderStageCreateInfo *)stage)->module = shader->edited;
    return true;
}

/* Only a vertex, geometry or mesh shader can write the primitive rate, and only as the last before rasterization. */
static bool edit_stages(VrsSceneCopy *copy, const VkGraphicsPipelineCreateInfo *info) {
    const VkPipelineShaderStageCreateInfo *mesh = vrs_find_stage(info, VK_SHADER_STAGE_MESH_BIT_EXT);
    const VkPipelineShaderStageCreateInfo *last = mesh ? mesh : vrs_find_stage(info, VK_SHADER_STAGE_GEOMETRY_BIT);
    if (!last && !vrs_find_stage(info, VK_SHADER_STAGE_TESSELLATION_EVALUATION_BIT))
        last = vrs_find_stage(info, VK_SHADER_STAGE_VERTEX_BIT);
    VkShaderModule before = last ? last->module : VK_NULL_HANDLE;
    if (last && !edit_stage(copy, last, VRS_NO_FORWARDED_RATE))
        return false;
    return edit_stage(copy, vrs_find_stage(info, VK_SHADER_STAGE_FRAGMENT_BIT),
                      !last || last->module == before ? VRS_NO_FORWARDED_RATE
                      : mesh                          ? VRS_RATE_PER_PRIMITIVE
                                                      : VRS_RATE_PER_VERTEX);
}

/* ---- State ---- */

static bool uses_second_source(const VkPipelineColorBlendAttachmentState *state) {
    return VRS_MAX(VRS_MAX(state->srcColorBlendFactor, state->dstColorBlendFactor),
                   VRS_MAX(state->srcAlphaBlendFactor, state->dstAlphaBlendFactor)) >= VK_BLEND_FACTOR_SRC1_COLOR;
}

/* What would spoil the report is turned off. None of it bears on the rate, and the program's colours are not kept. */
static bool change_blending(VrsSceneCopy *copy, VkGraphicsPipelineCreateInfo *info, bool reports) {
    VkPipelineColorBlendStateCreateInfo *state = (VkPipelineColorBlendStateCreateInfo *)info->pColorBlendState;
    const uint32_t location = copy->layout.color_location;
    VkPipelineColorBlendAttachmentState *attachments =
        VRS_COPY_ITEMS(copy, state->pAttachments, state->attachmentCount, location + 1);
    if (!attachments)
        return false;
    for (uint32_t i = 0; i < state->attachmentCount; i++)
        if (uses_second_source(&attachments[i]))
            attachments[i] = (VkPipelineColorBlendAttachmentState){.colorWriteMask = attachments[i].colorWriteMask};
    attachments[location] = (VkPipelineColorBlendAttachmentState){
        .blendEnable = VK_TRUE,
        .srcColorBlendFactor = VK_BLEND_FACTOR_CONSTANT_COLOR,
        .dstColorBlendFactor = VK_BLEND_FACTOR_ONE_MINUS_CONSTANT_ALPHA,
        .srcAlphaBlendFactor = VK_BLEND_FACTOR_CONSTANT_ALPHA,
        .dstAlphaBlendFactor = VK_BLEND_FACTOR_ONE_MINUS_CONSTANT_ALPHA,
        .colorWriteMask = reports ? RGB | VK_COLOR_COMPONENT_A_BIT : 0,
    };
    *state = (VkPipelineColorBlendStateCreateInfo){state->sType, .attachmentCount = location + 1,
                                                   .pAttachments = attachments};
    ((VkPipelineMultisampleStateCreateInfo *)info->pMultisampleState)->alphaToOneEnable = VK_FALSE;
    return true;
}

static bool change_dynamic_states(VrsSceneCopy *copy, VkGraphicsPipelineCreateInfo *info) {
    const VkPipelineDynamicStateCreateInfo *before = info->pDynamicState;
    const uint32_t count = before ? before->dynamicStateCount : 0;
    VkDynamicState *states = vrs_copy_items(copy, NULL, 0, count + 1, sizeof *states);
    VkPipelineDynamicStateCreateInfo after = {VK_STRUCTURE_TYPE_PIPELINE_DYNAMIC_STATE_CREATE_INFO,
                                              .pDynamicStates = states};
    if (!states)
        return false;
    states[after.dynamicStateCount++] = VK_DYNAMIC_STATE_BLEND_CONSTANTS;
    for (uint32_t i = 0; i < count; i++) {
        bool is_kept = true;
        for (size_t j = 0; j < VRS_COUNT(blend_states); j++)
            is_kept &= before->pDynamicStates[i] != blend_states[j].state;
        if (is_kept)
            states[after.dynamicStateCount++] = before->pDynamicStates[i];
    }
    return (info->pDynamicState = VRS_COPY_ITEMS(copy, &after, 1, 1));
}

static bool fit_to_pass(VrsSceneCopy *copy, VkGraphicsPipelineCreateInfo *info, uint32_t subpass) {
    if (info->renderPass) {
        info->renderPass = copy->pass->render_pass->renderPass;
        info->subpass = subpass;
        return true;
    }
    VkPipelineRenderingCreateInfo *rendering = VRS_FIND(info, PIPELINE_RENDERING_CREATE_INFO);
    const uint32_t location = copy->layout.color_location;
    VkFormat *formats =
        VRS_COPY_ITEMS(copy, rendering->pColorAttachmentFormats, rendering->colorAttachmentCount, location + 1);
    if (formats)
        formats[location] = VRS_REPORT_FORMAT;
    rendering->colorAttachmentCount = location + 1;
    return (rendering->pColorAttachmentFormats = formats) && vrs_extend_pipeline_maps(copy, info);
}

const VrsObject *vrs_instrument_pipeline(VrsSceneCopy *copy, const VrsObject *pipeline, uint32_t subpass) {
    const VrsObject *clone = vrs_copy_clone_object(copy, pipeline);
    if (!clone)
        return NULL;
    VkGraphicsPipelineCreateInfo *info = clone->graphics;
    const bool reports =
        vrs_pass_shape(copy->pass, subpass).samples && vrs_find_stage(info, VK_SHADER_STAGE_FRAGMENT_BIT);
    const bool ok = fit_to_pass(copy, info, subpass) && change_blending(copy, info, reports) &&
                    change_dynamic_states(copy, info) && (!reports || edit_stages(copy, info));
    return ok ? clone : NULL;
}
