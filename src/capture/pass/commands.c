/* The commands of a pass. State is written just before a draw needs it, so what no draw uses stays out. */
#include "capture/pass/builder.h"
#include "capture/pass/scopes.h"
#include "capture/pass/static_state.h"
#include "rate/usage.h"
#include "schema/copy.h"

#include <string.h>

typedef struct Writer {
    VrsPassBuilder *builder;
    VrsBoundState state;
    VrsScopes scopes;
    VrsLabels labels;         /* that were opened within the pass */
    const char *inserted;     /* the last label, until one is opened or closed; or NULL */
    VkPipelineLayout layout;  /* with which the sets were last written, as a pointer */
    const VrsTracked *listed; /* the pipeline whose bindings the written sets hold */
    bool has_static_input;    /* the program's vertex input is dynamic, and the scene's is not */
    bool has_written_rate;    /* and the scene has bound no static one since */
} Writer;

static json_t *add_command(const Writer *writer, VrsCommandId id, const void *arguments, VrsHandleNamer namer) {
    VrsPassBuilder *builder = writer->builder;
    json_t *json = vrs_command_to_json(&vrs_command_types[id], arguments, &namer, &builder->error);
    return vrs_append_member(builder->pass->json, "commands", json) ? json : NULL;
}

static json_t *add_call(const Writer *writer, const VrsCall *call) {
    return add_command(writer, vrs_call_kinds[call->id].scene_id, call->arguments, vrs_handle_namer(writer->builder));
}

static bool bind_buffer(const Writer *writer, VkBuffer buffer, VkDeviceSize offset, VkDeviceSize size) {
    return !buffer ||
           vrs_bind_buffer_range(writer->builder, VRS_LOOK_UP(writer->builder->device, BUFFER, buffer), offset, size);
}

static bool use_vertex_buffers(const Writer *writer, const VrsCall *call) {
    /* The first form's arguments begin the second's. */
    const VrsCmdBindVertexBuffers2 *bind = VRS_ARGUMENTS(call, BindVertexBuffers2);
    const VkDeviceSize *sizes = call->id == VRS_CALL_BIND_VERTEX_BUFFERS_2 ? bind->pSizes : NULL;
    for (uint32_t i = 0; i < bind->bindingCount; i++)
        if (!bind_buffer(writer, bind->pBuffers[i], bind->pOffsets[i], sizes ? sizes[i] : VK_WHOLE_SIZE))
            return false;
    return true;
}

static bool write_vertex_buffers(const Writer *writer, VrsSetting *setting) {
    const VrsCall *call = setting->call;
    const VkPipelineVertexInputStateCreateInfo *input =
        ((const VkGraphicsPipelineCreateInfo *)writer->state.pipeline->info)->pVertexInputState;
    if (!input || !input->vertexBindingDescriptionCount)
        return true;
    setting->is_written = true;
    if (!use_vertex_buffers(writer, call))
        return false;
    if (call->id != VRS_CALL_BIND_VERTEX_BUFFERS_2 || !writer->has_static_input)
        return add_call(writer, call);
    VrsCmdBindVertexBuffers2 bind = *VRS_ARGUMENTS(call, BindVertexBuffers2);
    bind.pStrides = NULL;
    return add_command(writer, VRS_CMD_BIND_VERTEX_BUFFERS_2, &bind, vrs_handle_namer(writer->builder));
}

static bool write_setting(const Writer *writer, VrsSetting *setting, bool is_indexed) {
    const VrsCall *call = setting->call;
    VrsCmdBindIndexBuffer2KHR indices;
    if (call->id == VRS_CALL_BIND_TRANSFORM_FEEDBACK_BUFFERS_EXT)
        return true; /* until transform feedback begins */
    if (call->id == VRS_CALL_BIND_VERTEX_BUFFERS || call->id == VRS_CALL_BIND_VERTEX_BUFFERS_2)
        return write_vertex_buffers(writer, setting);
    if (vrs_binds_indices(call, &indices)) {
        if (!is_indexed)
            return true;
        if (!bind_buffer(writer, indices.buffer, indices.offset, indices.size))
            return false;
    }
    setting->is_written = true;
    if (vrs_binds_shaders(call)) {
        const VrsCmdBindPipeline bind = {writer->state.bind_point, (VkPipeline)(uintptr_t)writer->state.pipeline};
        return add_command(writer, VRS_CMD_BIND_PIPELINE, &bind, vrs_pointer_namer(writer->builder));
    }
    if (call->id == VRS_CALL_SET_DEPTH_BIAS_2_EXT)
        return vrs_fail(&writer->builder->error, "a scene cannot hold %s", vrs_call_kinds[call->id].name);
    return vrs_call_kinds[call->id].scene_id == VRS_COMMAND_COUNT || vrs_is_made_static(call->id) ||
           add_call(writer, call);
}

/* Another pipeline is bound where the program bound its own, so that the commands around that stay as valid. */
static bool choose_pipeline(Writer *writer) {
    VrsBoundState *state = &writer->state;
    VrsSetting *end = state->settings + state->setting_count;
    bool may_differ = !state->pipeline;
    for (const VrsSetting *setting = state->settings; setting < end && !may_differ; setting++)
        may_differ =
            !setting->is_written && (vrs_binds_shaders(setting->call) || vrs_shapes_pipeline(setting->call->id));
    if (!may_differ)
        return true;
    const VrsTracked *before = state->pipeline;
    if (!(state->pipeline = vrs_scene_pipeline(writer->builder, state)))
        return false;
    const bool had_static_input = writer->has_static_input;
    writer->has_static_input =
        state->has_shader_objects ||
        (state->pipeline != state->bound_pipeline &&
         vrs_pipeline_is_dynamic(state->bound_pipeline->info, VK_DYNAMIC_STATE_VERTEX_INPUT_EXT));
    for (VrsSetting *setting = state->settings; setting < end; setting++)
        if (vrs_binds_shaders(setting->call))
            setting->is_written = state->pipeline == before && setting->is_written;
        else if (setting->call->id == VRS_CALL_BIND_VERTEX_BUFFERS_2 && had_static_input && !writer->has_static_input)
            setting->is_written = false; /* with its strides this time */
    return true;
}

static bool write_set(Writer *writer, uint32_t index) {
    VrsBoundSet *bound = &writer->state.sets[index];
    const VrsSetShape *shape = ((const VrsSetContents *)bound->set->detail)->layout->detail;
    const VkDescriptorSet set = (VkDescriptorSet)(uintptr_t)bound->set;
    const VrsCmdBindDescriptorSets bind = {writer->state.bind_point, writer->layout,        index, 1, &set,
                                           shape->dynamic_count,     bound->dynamic_offsets};
    bound->is_written = true;
    return add_command(writer, VRS_CMD_BIND_DESCRIPTOR_SETS, &bind, vrs_pointer_namer(writer->builder));
}

/* Each set is bound with the layout of the pipeline that draws, which the program's must be compatible with. */
static bool write_sets(Writer *writer) {
    VrsTracked *pipeline = writer->state.pipeline;
    VrsBoundSet *sets = writer->state.sets;
    const VkPipelineLayout layout = vrs_layout_of(pipeline);
    for (uint32_t i = 0; layout != writer->layout && i < VRS_MAX_BOUND_SETS; i++)
        sets[i].is_written = false;
    writer->layout = layout;
    if (!vrs_list_pipeline_bindings(pipeline))
        return false;
    uint32_t stale = 0;
    for (const VrsUsedBinding *used = ((const VrsPipelineTraits *)pipeline->detail)->bindings; used;
         used = used->next) {
        if (used->set >= VRS_MAX_BOUND_SETS)
            return vrs_fail(&writer->builder->error, "it uses more than %d descriptor sets", VRS_MAX_BOUND_SETS);
        VrsBoundSet *bound = &sets[used->set];
        if (!bound->set && bound->layout && !vrs_make_up_set(writer->builder, bound))
            return false;
        stale |= (uint32_t)!bound->is_written << used->set;
        if ((!bound->is_written || pipeline != writer->listed) && !vrs_use_binding(writer->builder, bound, used))
            return false;
    }
    writer->listed = pipeline;
    for (; stale; stale &= stale - 1)
        if (!write_set(writer, (uint32_t)__builtin_ctz(stale)))
            return false;
    return true;
}

/* A scene has no command buffers, so there a draw would keep a rate that the program has lost. */
static bool follow_rate(Writer *writer) {
    const VrsBoundState *state = &writer->state;
    const VkGraphicsPipelineCreateInfo *pipeline = state->pipeline->info;
    bool is_set = false;
    for (uint32_t i = 0; i < state->setting_count; i++)
        is_set |= vrs_sets_rate(state->settings[i].call);
    const bool is_dynamic = vrs_pipeline_is_dynamic(pipeline, VK_DYNAMIC_STATE_FRAGMENT_SHADING_RATE_KHR);
    writer->has_written_rate = is_dynamic && (is_set || writer->has_written_rate);
    return is_set || !writer->has_written_rate || vrs_pipeline_may_discard(pipeline) ||
           vrs_fail(&writer->builder->error, VRS_UNSET_RATE_DEMAND " (VUID-" VRS_UNSET_RATE_VUID ")");
}

static bool write_state(Writer *writer, bool is_indexed) {
    VrsBoundState *state = &writer->state;
    VrsPassBuilder *builder = writer->builder;
    if (state->obstacle)
        return vrs_fail(&builder->error, "a %s comes after %s",
                        state->bind_point == VK_PIPELINE_BIND_POINT_GRAPHICS ? "draw" : "dispatch", state->obstacle);
    if (!choose_pipeline(writer) || (state->bind_point == VK_PIPELINE_BIND_POINT_GRAPHICS && !follow_rate(writer)))
        return false;
    builder->uses_addresses |= ((const VrsPipelineTraits *)state->pipeline->detail)->uses_addresses;
    for (uint32_t i = 0; i < state->setting_count; i++)
        if (!state->settings[i].is_written && !write_setting(writer, &state->settings[i], is_indexed))
            return false;
    return write_sets(writer);
}

static bool use_indirect_buffer(void *context, const VrsMember *member, void *element) {
    const Writer *writer = context;
    const VkBuffer buffer = member->kind == VRS_MEMBER_HANDLE ? *(const VkBuffer *)element : VK_NULL_HANDLE;
    return !buffer || vrs_use_buffer_range(writer->builder, VRS_LOOK_UP(writer->builder->device, BUFFER, buffer), 0,
                                           VK_WHOLE_SIZE);
}

/* `json` is NULL if adding the draw failed. */
static bool label_draw(const Writer *writer, json_t *json) {
    const char *label = writer->inserted ? writer->inserted : vrs_innermost_label(&writer->labels);
    if (json && !label)
        label = writer->state.pipeline->name;
    return json && (!label || vrs_set_member(json, "label", vrs_json_text(label)));
}

/* Or a dispatch. */
static bool write_draw(Writer *writer, const VrsCall *call) {
    const VrsCallKind *kind = &vrs_call_kinds[call->id];
    const bool is_indexed = strstr(kind->name, "Indexed");
    if (!write_state(writer, is_indexed) || !vrs_open_scopes(&writer->scopes, &writer->state) ||
        (kind->draws && !vrs_reach_geometry(writer->builder, &writer->state, call, is_indexed)) ||
        !vrs_struct_visit(vrs_command_types[kind->scene_id].arguments, call->arguments, use_indirect_buffer, writer))
        return false;
    return label_draw(writer, add_call(writer, call));
}

static bool write_as_indirect(Writer *writer, const VrsMultiDraw *multi) {
    VrsPassBuilder *builder = writer->builder;
    for (uint32_t i = 0; i < multi->count; i++) {
        const VrsCall *one = vrs_one_draw(builder, multi, i);
        if (!one || !vrs_reach_geometry(builder, &writer->state, one, multi->is_indexed))
            return false;
    }
    const VrsTracked *buffer = vrs_make_up_indirect_buffer(builder, multi);
    const VrsCmdDrawIndirect draw = {(VkBuffer)(uintptr_t)buffer, 0, multi->count, multi->stride};
    const VrsCommandId id = multi->is_indexed ? VRS_CMD_DRAW_INDEXED_INDIRECT : VRS_CMD_DRAW_INDIRECT;
    return buffer && vrs_open_scopes(&writer->scopes, &writer->state) &&
           label_draw(writer, add_command(writer, id, &draw, vrs_pointer_namer(builder)));
}

static bool write_multi_draw(Writer *writer, const VrsCall *call) {
    const VrsMultiDraw multi = vrs_read_multi_draw(writer->builder, call);
    if (!multi.commands || (multi.count && !write_state(writer, multi.is_indexed)))
        return false;
    if (multi.count > 1 && vrs_pipeline_has_capability(writer->state.pipeline, SpvCapabilityDrawParameters))
        return write_as_indirect(writer, &multi);
    for (uint32_t i = 0; i < multi.count; i++) {
        const VrsCall *one = vrs_one_draw(writer->builder, &multi, i);
        if (!one || !write_draw(writer, one))
            return false;
    }
    return true;
}

static bool has_no_bearing(VrsCallId id) {
    switch (id) {
    case VRS_CALL_BEGIN_RENDERING: /* where a suspended pass goes on */
    case VRS_CALL_END_RENDERING:
    case VRS_CALL_END_TRANSFORM_FEEDBACK_EXT: /* scopes.c writes it */
    case VRS_CALL_BEGIN_QUERY:
    case VRS_CALL_END_QUERY:
    case VRS_CALL_BEGIN_QUERY_INDEXED_EXT:
    case VRS_CALL_END_QUERY_INDEXED_EXT:
    case VRS_CALL_WRITE_TIMESTAMP:
    case VRS_CALL_WRITE_TIMESTAMP_2:
    case VRS_CALL_WRITE_BUFFER_MARKER_AMD:
    case VRS_CALL_WRITE_BUFFER_MARKER_2_AMD:
    case VRS_CALL_WAIT_EVENTS:
    case VRS_CALL_WAIT_EVENTS_2: return true;
    default: return strstr(vrs_call_kinds[id].name, "Debug");
    }
}

static bool write_call(Writer *writer, const VrsCall *call) {
    VrsPassBuilder *builder = writer->builder;
    const VrsCallKind *kind = &vrs_call_kinds[call->id];
    const uint32_t depth = writer->labels.depth;
    const char *label = vrs_follow_label(&writer->labels, call);
    if (label || writer->labels.depth != depth)
        writer->inserted = writer->labels.depth == depth ? label : NULL;
    const bool is_state = vrs_follow_state(builder->device, &writer->state, call, &builder->arena);
    if (!vrs_follow_scopes(&writer->scopes, &writer->state, call))
        return false;
    if (is_state || (!kind->draws && has_no_bearing(call->id)))
        return true;
    if (call->id == VRS_CALL_NEXT_SUBPASS_2)
        return add_command(writer, VRS_CMD_NEXT_SUBPASS, &(VrsCmdNextSubpass){0}, vrs_handle_namer(builder));
    if (call->id == VRS_CALL_DRAW_MULTI_EXT || call->id == VRS_CALL_DRAW_MULTI_INDEXED_EXT)
        return write_multi_draw(writer, call);
    if (kind->scene_id == VRS_COMMAND_COUNT)
        return vrs_fail(&builder->error, "a scene cannot hold %s", kind->name);
    return kind->draws || builder->span->kind == VRS_STEP_DISPATCH ? write_draw(writer, call)
                                                                   : add_call(writer, call) != NULL;
}

bool vrs_describe_commands(VrsPassBuilder *builder, const VrsBoundState *state) {
    Writer writer = {.builder = builder, .state = *state, .scopes = {builder}};
    builder->is_conditional = state->condition;
    if (builder->span->kind == VRS_STEP_DISPATCH)
        return write_call(&writer, builder->span->begin->call);
    for (const VrsStep *step = builder->span->begin + 1; step < builder->span->end; step++) {
        if (step->starts_anew)
            vrs_forget_rate(&writer.state);
        if (!write_call(&writer, step->call))
            return false;
    }
    return true;
}
