#include "capture/pass/static_state.h"

#include <string.h>

typedef struct Edit {
    VkGraphicsPipelineCreateInfo *pipeline;
    const VrsBoundState *state;
    VrsArena *arena;
    VrsError *error;
} Edit;

struct Rule;
typedef bool Apply(const Edit *edit, const struct Rule *rule, const VrsSetting *setting);

typedef struct Rule {
    VkDynamicState state;
    VrsCallId call;
    Apply *apply; /* NULL if the state stays dynamic */
    /* Of a call whose first argument is one word. */
    size_t pointer; /* in the create info */
    const VrsStructType *parent, *chained;
    size_t member; /* of the chained struct, if there is one */
} Rule;

/* The struct that the pipeline points to, which it is given if it has none. */
static void *supply(const Edit *edit, size_t pointer, const VrsStructType *type) {
    void **member = (void **)((char *)edit->pipeline + pointer);
    if (!*member)
        *member = vrs_arena_copy(edit->arena, type->defaults, type->size);
    return *member;
}

#define POINTER(Name)                                                                                                  \
    offsetof(VkGraphicsPipelineCreateInfo, p##Name##State), &vrs_type_VkPipeline##Name##StateCreateInfo

static void *find_chained(const VkBaseInStructure *parent, const VrsStructType *type) {
    return parent ? vrs_find_struct(parent->pNext, ((const VkBaseInStructure *)type->defaults)->sType) : NULL;
}

static void *supply_chained(const Edit *edit, VkBaseInStructure *parent, const VrsStructType *type) {
    VkBaseInStructure *link = find_chained(parent, type);
    if (parent && !link && (link = vrs_arena_copy(edit->arena, type->defaults, type->size))) {
        link->pNext = parent->pNext;
        parent->pNext = link;
    }
    return link;
}

static void unchain(void *parent, const void *link) {
    for (VkBaseInStructure *at = parent; link && at; at = (VkBaseInStructure *)at->pNext)
        if (at->pNext == link)
            at->pNext = at->pNext->pNext;
}

static uint32_t first_word(const VrsSetting *setting) {
    return *(const uint32_t *)setting->call->arguments;
}

/* Zero is what holds without an extension's struct. Leaving that out lets a device without the extension play it. */
static bool set_word(const Edit *edit, const Rule *rule, const VrsSetting *setting) {
    void *holder = supply(edit, rule->pointer, rule->parent);
    if (holder && rule->chained && !first_word(setting) && !find_chained(holder, rule->chained))
        return true;
    if (rule->chained)
        holder = supply_chained(edit, holder, rule->chained);
    return holder && memcpy((char *)holder + rule->member, setting->call->arguments, sizeof(uint32_t));
}

/* Without its struct, depth is clipped unless it is clamped. */
static bool set_depth_clip(const Edit *edit, const Rule *rule, const VrsSetting *setting) {
    VkPipelineRasterizationStateCreateInfo *state = supply(edit, POINTER(Rasterization));
    VkPipelineRasterizationDepthClipStateCreateInfoEXT *clip =
        supply_chained(edit, (void *)state, &vrs_type_VkPipelineRasterizationDepthClipStateCreateInfoEXT);
    if (!clip)
        return false;
    clip->depthClipEnable = first_word(setting);
    if (!clip->depthClipEnable == !!state->depthClampEnable)
        unchain(state, clip);
    return true;
}

static bool set_stipple(const Edit *edit, const Rule *rule, const VrsSetting *setting) {
    VkPipelineRasterizationLineStateCreateInfo *lines = find_chained(
        (const void *)edit->pipeline->pRasterizationState, &vrs_type_VkPipelineRasterizationLineStateCreateInfoEXT);
    if (lines) {
        lines->lineStippleFactor = VRS_ARGUMENTS(setting->call, SetLineStippleEXT)->lineStippleFactor;
        lines->lineStipplePattern = VRS_ARGUMENTS(setting->call, SetLineStippleEXT)->lineStipplePattern;
    }
    return true;
}

static bool set_sample_mask(const Edit *edit, const Rule *rule, const VrsSetting *setting) {
    VkPipelineMultisampleStateCreateInfo *state = supply(edit, POINTER(Multisample));
    if (state)
        state->pSampleMask = VRS_ARGUMENTS(setting->call, SetSampleMaskEXT)->pSampleMask;
    return state;
}

/* With an item for each attachment that a scene may have. NULL when memory runs out. */
static VkPipelineColorBlendAttachmentState *supply_attachments(const Edit *edit) {
    VkPipelineColorBlendStateCreateInfo *state = supply(edit, POINTER(ColorBlend));
    VkPipelineColorBlendAttachmentState *all =
        state ? vrs_arena_alloc(edit->arena, VRS_MAX_COLOR_ATTACHMENTS, sizeof *all) : NULL;
    for (uint32_t i = 0; all && i < VRS_MAX_COLOR_ATTACHMENTS; i++)
        memcpy(&all[i],
               state->pAttachments && i < state->attachmentCount
                   ? &state->pAttachments[i]
                   : vrs_type_VkPipelineColorBlendAttachmentState.defaults,
               sizeof *all);
    if (all) {
        state->attachmentCount = VRS_MAX_COLOR_ATTACHMENTS;
        state->pAttachments = all;
    }
    return all;
}

/* The three commands have their arguments alike, and an equation is the middle of an attachment's state. */
static bool set_attachments(const Edit *edit, const Rule *rule, const VrsSetting *setting) {
    const VrsCmdSetColorBlendEnableEXT *set = VRS_ARGUMENTS(setting->call, SetColorBlendEnableEXT);
    const size_t size =
        rule->call == VRS_CALL_SET_COLOR_BLEND_EQUATION_EXT ? sizeof(VkColorBlendEquationEXT) : sizeof(uint32_t);
    VkPipelineColorBlendAttachmentState *all = supply_attachments(edit);
    for (uint32_t i = 0; all && i < set->attachmentCount && set->firstAttachment + i < VRS_MAX_COLOR_ATTACHMENTS; i++)
        memcpy((char *)&all[set->firstAttachment + i] + rule->member, (const char *)set->pColorBlendEnables + i * size,
               size);
    return all;
}

static bool set_write_enables(const Edit *edit, const Rule *rule, const VrsSetting *setting) {
    const VrsCmdSetColorWriteEnableEXT *set = VRS_ARGUMENTS(setting->call, SetColorWriteEnableEXT);
    VkPipelineColorBlendAttachmentState *all = supply_attachments(edit);
    if (!all)
        return false;
    for (uint32_t i = 0; i < VRS_MIN(set->attachmentCount, VRS_MAX_COLOR_ATTACHMENTS); i++)
        all[i].colorWriteMask = set->pColorWriteEnables[i] ? all[i].colorWriteMask : 0;
    void *state = (void *)edit->pipeline->pColorBlendState;
    unchain(state, find_chained(state, &vrs_type_VkPipelineColorWriteCreateInfoEXT));
    return true;
}

/* A later binding of the buffer may give another. */
static uint32_t stride_of(const VrsBoundState *state, const VrsSetting *setting,
                          const VkVertexInputBindingDescription2EXT *binding) {
    uint32_t stride = binding->stride;
    while (++setting < state->settings + state->setting_count) {
        const VrsCmdBindVertexBuffers2 *bind = VRS_ARGUMENTS(setting->call, BindVertexBuffers2);
        if (setting->call->id == VRS_CALL_BIND_VERTEX_BUFFERS_2 && bind->pStrides &&
            binding->binding - bind->firstBinding < bind->bindingCount)
            stride = (uint32_t)bind->pStrides[binding->binding - bind->firstBinding];
    }
    return stride;
}

static bool set_vertex_input(const Edit *edit, const Rule *rule, const VrsSetting *setting) {
    const VrsCmdSetVertexInputEXT *set = VRS_ARGUMENTS(setting->call, SetVertexInputEXT);
    const uint32_t binding_count = set->vertexBindingDescriptionCount,
                   attribute_count = set->vertexAttributeDescriptionCount;
    VkPipelineVertexInputStateCreateInfo *state = supply(edit, POINTER(VertexInput));
    VkVertexInputBindingDescription *bindings = vrs_arena_alloc(edit->arena, binding_count, sizeof *bindings);
    VkVertexInputAttributeDescription *attributes = vrs_arena_alloc(edit->arena, attribute_count, sizeof *attributes);
    VkVertexInputBindingDivisorDescription *divisors = vrs_arena_alloc(edit->arena, binding_count, sizeof *divisors);
    if (!state || !bindings || !attributes || !divisors)
        return false;
    VkPipelineVertexInputDivisorStateCreateInfo divided = {
        VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_DIVISOR_STATE_CREATE_INFO, .pVertexBindingDivisors = divisors};
    for (uint32_t i = 0; i < binding_count; i++) {
        const VkVertexInputBindingDescription2EXT *given = &set->pVertexBindingDescriptions[i];
        bindings[i] =
            (VkVertexInputBindingDescription){given->binding, stride_of(edit->state, setting, given), given->inputRate};
        if (given->inputRate == VK_VERTEX_INPUT_RATE_INSTANCE && given->divisor != 1)
            divisors[divided.vertexBindingDivisorCount++] =
                (VkVertexInputBindingDivisorDescription){given->binding, given->divisor};
    }
    for (uint32_t i = 0; i < attribute_count; i++) {
        const VkVertexInputAttributeDescription2EXT *given = &set->pVertexAttributeDescriptions[i];
        attributes[i] =
            (VkVertexInputAttributeDescription){given->location, given->binding, given->format, given->offset};
    }
    *state = (VkPipelineVertexInputStateCreateInfo){state->sType,    NULL,      0, binding_count, bindings,
                                                    attribute_count, attributes};
    return !divided.vertexBindingDivisorCount || (state->pNext = vrs_arena_copy(edit->arena, &divided, sizeof divided));
}

static bool decline(const Edit *edit, const Rule *rule, const VrsSetting *setting) {
    return vrs_fail(edit->error, "a scene cannot hold %s", vrs_call_kinds[rule->call].name);
}

static bool decline_if_on(const Edit *edit, const Rule *rule, const VrsSetting *setting) {
    return !first_word(setting) || decline(edit, rule, setting);
}

static bool pass_over(const Edit *edit, const Rule *rule, const VrsSetting *setting) {
    return true;
}

#define RULE(name, ...)                                                                                                \
    { VK_DYNAMIC_STATE_##name, VRS_CALL_SET_##name, __VA_ARGS__ }
#define STAYS(name) RULE(name, NULL)
#define MEMBER(name, Parent, member)                                                                                   \
    RULE(name, set_word, POINTER(Parent), NULL, offsetof(VkPipeline##Parent##StateCreateInfo, member))
#define CHAINED(name, Parent, Chained, member)                                                                         \
    RULE(name, set_word, POINTER(Parent), &vrs_type_VkPipeline##Chained, offsetof(VkPipeline##Chained, member))
#define ATTACHMENTS(name, field)                                                                                       \
    RULE(name, set_attachments, .member = offsetof(VkPipelineColorBlendAttachmentState, field))

/* They are applied in this order. */
static const Rule RULES[] = {
    STAYS(VIEWPORT_WITH_COUNT),
    STAYS(SCISSOR_WITH_COUNT),
    STAYS(RASTERIZER_DISCARD_ENABLE),
    STAYS(CULL_MODE),
    STAYS(FRONT_FACE),
    STAYS(LINE_WIDTH),
    STAYS(DEPTH_BIAS_ENABLE),
    STAYS(DEPTH_BIAS),
    STAYS(DEPTH_TEST_ENABLE),
    STAYS(DEPTH_WRITE_ENABLE),
    STAYS(DEPTH_COMPARE_OP),
    STAYS(DEPTH_BOUNDS_TEST_ENABLE),
    STAYS(DEPTH_BOUNDS),
    STAYS(STENCIL_TEST_ENABLE),
    STAYS(STENCIL_OP),
    STAYS(STENCIL_COMPARE_MASK),
    STAYS(STENCIL_WRITE_MASK),
    STAYS(STENCIL_REFERENCE),
    STAYS(BLEND_CONSTANTS),
    STAYS(SAMPLE_LOCATIONS_EXT),
    STAYS(FRAGMENT_SHADING_RATE_KHR),
    {VK_DYNAMIC_STATE_FRAGMENT_SHADING_RATE_KHR, VRS_CALL_SET_FRAGMENT_SHADING_RATE_ENUM_NV},

    RULE(VERTEX_INPUT_EXT, set_vertex_input),
    MEMBER(PRIMITIVE_TOPOLOGY, InputAssembly, topology),
    MEMBER(PRIMITIVE_RESTART_ENABLE, InputAssembly, primitiveRestartEnable),
    MEMBER(PATCH_CONTROL_POINTS_EXT, Tessellation, patchControlPoints),
    CHAINED(TESSELLATION_DOMAIN_ORIGIN_EXT, Tessellation, TessellationDomainOriginStateCreateInfo, domainOrigin),
    CHAINED(DEPTH_CLIP_NEGATIVE_ONE_TO_ONE_EXT, Viewport, ViewportDepthClipControlCreateInfoEXT, negativeOneToOne),
    MEMBER(POLYGON_MODE_EXT, Rasterization, polygonMode),
    MEMBER(DEPTH_CLAMP_ENABLE_EXT, Rasterization, depthClampEnable),
    RULE(DEPTH_CLIP_ENABLE_EXT, set_depth_clip),
    CHAINED(CONSERVATIVE_RASTERIZATION_MODE_EXT, Rasterization, RasterizationConservativeStateCreateInfoEXT,
            conservativeRasterizationMode),
    CHAINED(EXTRA_PRIMITIVE_OVERESTIMATION_SIZE_EXT, Rasterization, RasterizationConservativeStateCreateInfoEXT,
            extraPrimitiveOverestimationSize),
    CHAINED(PROVOKING_VERTEX_MODE_EXT, Rasterization, RasterizationProvokingVertexStateCreateInfoEXT,
            provokingVertexMode),
    CHAINED(LINE_RASTERIZATION_MODE_EXT, Rasterization, RasterizationLineStateCreateInfoEXT, lineRasterizationMode),
    CHAINED(LINE_STIPPLE_ENABLE_EXT, Rasterization, RasterizationLineStateCreateInfoEXT, stippledLineEnable),
    RULE(LINE_STIPPLE_EXT, set_stipple),
    CHAINED(RASTERIZATION_STREAM_EXT, Rasterization, RasterizationStateStreamCreateInfoEXT, rasterizationStream),
    MEMBER(RASTERIZATION_SAMPLES_EXT, Multisample, rasterizationSamples),
    RULE(SAMPLE_MASK_EXT, set_sample_mask),
    MEMBER(ALPHA_TO_COVERAGE_ENABLE_EXT, Multisample, alphaToCoverageEnable),
    MEMBER(ALPHA_TO_ONE_ENABLE_EXT, Multisample, alphaToOneEnable),
    CHAINED(SAMPLE_LOCATIONS_ENABLE_EXT, Multisample, SampleLocationsStateCreateInfoEXT, sampleLocationsEnable),
    MEMBER(LOGIC_OP_ENABLE_EXT, ColorBlend, logicOpEnable),
    MEMBER(LOGIC_OP_EXT, ColorBlend, logicOp),
    ATTACHMENTS(COLOR_BLEND_ENABLE_EXT, blendEnable),
    ATTACHMENTS(COLOR_BLEND_EQUATION_EXT, srcColorBlendFactor),
    ATTACHMENTS(COLOR_WRITE_MASK_EXT, colorWriteMask),
    RULE(COLOR_WRITE_ENABLE_EXT, set_write_enables),

    /* Programs with shader objects must set these wherever the device has them, if only to turn them off. */
    RULE(ATTACHMENT_FEEDBACK_LOOP_ENABLE_EXT, pass_over),
    RULE(DISCARD_RECTANGLE_ENABLE_EXT, decline_if_on),
    RULE(DEPTH_CLAMP_RANGE_EXT, decline_if_on),
    {VK_DYNAMIC_STATE_VIEWPORT_W_SCALING_ENABLE_NV, VRS_CALL_SET_VIEWPORT_WSCALING_ENABLE_NV, decline_if_on},
    RULE(COVERAGE_TO_COLOR_ENABLE_NV, decline_if_on),
    RULE(COVERAGE_MODULATION_MODE_NV, decline_if_on),
    RULE(COVERAGE_REDUCTION_MODE_NV, decline_if_on),
    RULE(REPRESENTATIVE_FRAGMENT_TEST_ENABLE_NV, decline_if_on),
    RULE(SHADING_RATE_IMAGE_ENABLE_NV, decline_if_on),
    RULE(COLOR_BLEND_ADVANCED_EXT, decline),
    RULE(VIEWPORT_SWIZZLE_NV, decline),
    RULE(EXCLUSIVE_SCISSOR_NV, decline),
};

static const Rule *rule_of_call(VrsCallId id) {
    for (const Rule *rule = RULES; rule < RULES + VRS_COUNT(RULES); rule++)
        if (rule->call == id)
            return rule;
    return NULL;
}

bool vrs_is_made_static(VrsCallId id) {
    return rule_of_call(id) && rule_of_call(id)->apply;
}

bool vrs_shapes_pipeline(VrsCallId id) {
    return rule_of_call(id) || id == VRS_CALL_BIND_VERTEX_BUFFERS_2;
}

static bool becomes_static(const VkGraphicsPipelineCreateInfo *pipeline, VkDynamicState state) {
    if (state == VK_DYNAMIC_STATE_VERTEX_INPUT_BINDING_STRIDE)
        return vrs_pipeline_is_dynamic(pipeline, VK_DYNAMIC_STATE_VERTEX_INPUT_EXT);
    for (const Rule *rule = RULES; rule < RULES + VRS_COUNT(RULES); rule++)
        if (rule->state == state)
            return rule->apply;
    return false;
}

bool vrs_has_state_to_make_static(const VkGraphicsPipelineCreateInfo *pipeline) {
    for (uint32_t i = 0; pipeline->pDynamicState && i < pipeline->pDynamicState->dynamicStateCount; i++)
        if (becomes_static(pipeline, pipeline->pDynamicState->pDynamicStates[i]))
            return true;
    return false;
}

/* Commands may have set state for stages that these shader objects lack. */
static void drop_unused_state(VkGraphicsPipelineCreateInfo *pipeline) {
    VkShaderStageFlags stages = 0;
    for (uint32_t i = 0; i < pipeline->stageCount; i++)
        stages |= pipeline->pStages[i].stage;
    if (!(stages & VK_SHADER_STAGE_TESSELLATION_CONTROL_BIT))
        pipeline->pTessellationState = NULL;
    if (!(stages & VK_SHADER_STAGE_VERTEX_BIT)) {
        pipeline->pVertexInputState = NULL;
        pipeline->pInputAssemblyState = NULL;
    }
}

static bool chain_map(const Edit *edit, const VrsStructType *type, const void *map) {
    VkBaseInStructure *link = map ? vrs_arena_copy(edit->arena, map, type->size) : NULL;
    if (link) {
        link->pNext = edit->pipeline->pNext;
        edit->pipeline->pNext = link;
    }
    return link || !map;
}

/* Shader objects take the maps of local read from the commands, whereas a pipeline must state the same. */
static bool chain_maps(const Edit *edit) {
    return chain_map(edit, &vrs_type_VkRenderingAttachmentLocationInfoKHR, edit->state->locations) &&
           chain_map(edit, &vrs_type_VkRenderingInputAttachmentIndexInfoKHR, edit->state->input_indices);
}

bool vrs_make_static(VkGraphicsPipelineCreateInfo *pipeline, const VrsBoundState *state, VrsArena *arena,
                     VrsError *error) {
    const Edit edit = {pipeline, state, arena, error};
    const VkGraphicsPipelineCreateInfo given = *pipeline;
    const uint32_t given_count = given.pDynamicState ? given.pDynamicState->dynamicStateCount : 0;
    pipeline->pDynamicState = NULL;
    VkPipelineDynamicStateCreateInfo *dynamic = supply(&edit, POINTER(Dynamic));
    VkDynamicState *states = vrs_arena_alloc(arena, given_count + VRS_COUNT(RULES), sizeof *states);
    if (!dynamic || !states)
        return false;
    dynamic->pDynamicStates = states;
    for (uint32_t i = 0; i < given_count; i++)
        if (!becomes_static(&given, given.pDynamicState->pDynamicStates[i]))
            states[dynamic->dynamicStateCount++] = given.pDynamicState->pDynamicStates[i];
    for (const Rule *rule = RULES; rule < RULES + VRS_COUNT(RULES); rule++) {
        if (!state->has_shader_objects && !vrs_pipeline_is_dynamic(&given, rule->state))
            continue;
        for (const VrsSetting *setting = state->settings; setting < state->settings + state->setting_count; setting++) {
            if (setting->call->id != rule->call)
                continue;
            if (rule->apply && !rule->apply(&edit, rule, setting))
                return false;
            if (!rule->apply && !vrs_pipeline_is_dynamic(pipeline, rule->state))
                states[dynamic->dynamicStateCount++] = rule->state;
        }
    }
    drop_unused_state(pipeline);
    return !state->has_shader_objects || chain_maps(&edit);
}
