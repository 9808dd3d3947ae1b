/* The pipeline that a draw has in the scene. */
#include "capture/pass/builder.h"
#include "capture/pass/static_state.h"
#include "schema/copy.h"

#include <string.h>

/* A pipeline that is made up: of shader objects, or of another pipeline and the state that a draw had. */
typedef struct VrsVariant {
    struct VrsVariant *next;
    VrsTracked *pipeline;
    VrsTracked *shaders[VRS_STAGE_COUNT];
    const VrsTracked *base;
    json_t *json; /* tells it from others of that base */
} VrsVariant;

void vrs_forget_variants(VrsPassBuilder *builder) {
    for (; builder->variants; builder->variants = builder->variants->next)
        json_decref(builder->variants->json);
}

/* Takes over the JSON. */
static VrsTracked *add_variant(VrsPassBuilder *builder, VrsVariant variant) {
    variant.next = builder->variants;
    VrsVariant *kept = variant.pipeline ? vrs_arena_copy(&builder->arena, &variant, sizeof variant) : NULL;
    if (!kept) {
        json_decref(variant.json);
        return NULL;
    }
    builder->variants = kept;
    return variant.pipeline;
}

/* A scene gives a pipeline that names no attachments the flags that its pass needs. */
static bool note_missing_flags(VrsPassBuilder *builder, const VrsTracked *fragment) {
    const VkRenderingInfo *rendering = vrs_rendering_begin(builder->span->begin->call);
    if (!fragment || !rendering)
        return true;
    const VkRenderingFragmentShadingRateAttachmentInfoKHR *rates =
        VRS_FIND(rendering, RENDERING_FRAGMENT_SHADING_RATE_ATTACHMENT_INFO_KHR);
    const VkRenderingFragmentDensityMapAttachmentInfoEXT *density =
        VRS_FIND(rendering, RENDERING_FRAGMENT_DENSITY_MAP_ATTACHMENT_INFO_EXT);
    const VkPipelineCreateFlags flags = ((const VrsShaderObject *)fragment->detail)->flags;
    const char *missing = NULL;
    if (rates && rates->imageView && !(flags & VK_PIPELINE_CREATE_RENDERING_FRAGMENT_SHADING_RATE_ATTACHMENT_BIT_KHR))
        missing = "SHADING_RATE";
    if (density && density->imageView &&
        !(flags & VK_PIPELINE_CREATE_RENDERING_FRAGMENT_DENSITY_MAP_ATTACHMENT_BIT_EXT))
        missing = "DENSITY_MAP";
    return !missing ||
           vrs_add_note(
               builder,
               "%s: it lacks VK_SHADER_CREATE_FRAGMENT_%s_ATTACHMENT_BIT_EXT, so a GPU may ignore that attachment",
               json_string_value(fragment->use->name), missing);
}

static VrsTracked *join_shaders(VrsPassBuilder *builder, VrsTracked *const shaders[VRS_STAGE_COUNT]) {
    for (const VrsVariant *variant = builder->variants; variant; variant = variant->next)
        if (!variant->base && memcmp(variant->shaders, shaders, sizeof variant->shaders) == 0)
            return variant->pipeline;
    VrsVariant variant = {0};
    for (int i = 0; i < VRS_STAGE_COUNT; i++)
        if ((variant.shaders[i] = shaders[i]) && !vrs_use(builder, shaders[i]))
            return NULL;
    if (!note_missing_flags(builder, shaders[VRS_STAGE_FRAGMENT]))
        return NULL;
    variant.pipeline = vrs_join_shader_objects(&builder->made_up, shaders);
    return add_variant(builder, variant);
}

static VrsTracked *make_variant(VrsPassBuilder *builder, VrsTracked *base, VkGraphicsPipelineCreateInfo *info) {
    VrsTracked *pipeline = vrs_make_up(&builder->made_up, VK_OBJECT_TYPE_PIPELINE, 0);
    if (!pipeline || !vrs_list_pipeline_bindings(base) || (base->name && !(pipeline->name = strdup(base->name))))
        return NULL;
    pipeline->info_type = base->info_type;
    pipeline->info = vrs_struct_copy(&pipeline->arena, base->info_type, info, NULL);
    pipeline->detail = base->detail;
    pipeline->skipped = base->skipped;
    return pipeline->info ? pipeline : NULL;
}

static VrsTracked *find_variant(VrsPassBuilder *builder, VrsTracked *base, const VrsBoundState *state,
                                VrsArena *scratch) {
    VkGraphicsPipelineCreateInfo *info = vrs_struct_copy(scratch, base->info_type, base->info, NULL);
    if (!info || !vrs_make_static(info, state, scratch, &builder->error))
        return NULL;
    const VrsHandleNamer namer = vrs_pointer_namer(builder);
    json_t *json = vrs_struct_to_json(base->info_type, info, &namer, &builder->error);
    for (const VrsVariant *variant = builder->variants; json && variant; variant = variant->next)
        if (variant->base == base && json_equal(variant->json, json)) {
            json_decref(json);
            return variant->pipeline;
        }
    return json ? add_variant(builder, (VrsVariant){.pipeline = make_variant(builder, base, info), .base = base, json})
                : NULL;
}

VrsTracked *vrs_scene_pipeline(VrsPassBuilder *builder, const VrsBoundState *state) {
    VrsTracked *pipeline = state->bound_pipeline;
    if (state->has_shader_objects && !(pipeline = join_shaders(builder, state->shaders)))
        return NULL;
    if (pipeline && !pipeline->problem && state->bind_point == VK_PIPELINE_BIND_POINT_GRAPHICS &&
        (state->has_shader_objects || vrs_has_state_to_make_static(pipeline->info))) {
        VrsArena scratch = {0};
        pipeline = find_variant(builder, pipeline, state, &scratch);
        vrs_arena_free(&scratch);
        if (!pipeline)
            return NULL;
    }
    if (!vrs_use(builder, pipeline))
        return NULL;
    if (vrs_pipeline_has_capability(pipeline, SpvCapabilityRayQueryKHR)) {
        vrs_fail(&builder->error, "a shader uses ray queries");
        return NULL;
    }
    return pipeline;
}
