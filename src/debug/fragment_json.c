#include "base/assert.h"
#include "base/json.h"
#include "base/util.h"
#include "debug/decision.h"
#include "debug/fragment.h"

static void put_number(json_t **object, const char *name, json_int_t number) {
    vrs_json_put(object, name, json_integer(number));
}

static json_t *encode_rectangle(VkRect2D box) {
    return json_pack("{sisisisi}", "x", box.offset.x, "y", box.offset.y, "width", (int)box.extent.width, "height",
                     (int)box.extent.height);
}

static json_t *encode_coverage(const VrsFragmentRecord *record) {
    VRS_ASSERT(record->rectangle.extent.width <= VRS_TRACE_MAX_SIDE &&
               record->rectangle.extent.height <= VRS_TRACE_MAX_SIDE);
    json_t *rows = json_array();
    for (uint32_t y = 0; y < record->rectangle.extent.height; y++) {
        json_t *row = json_array();
        for (uint32_t x = 0; x < record->rectangle.extent.width; x++)
            vrs_json_append(&row, json_integer(record->coverage[y][x]));
        vrs_json_append(&rows, row);
    }
    return rows;
}

static json_t *encode_color(const VrsTargetRecord *target, const VkClearColorValue *color) {
    if (!target->is_integer)
        return vrs_json_floats(color->float32, VRS_COUNT(color->float32));
    json_t *list = json_array();
    for (size_t i = 0; i < VRS_COUNT(color->int32); i++)
        vrs_json_append(&list, json_integer(target->is_signed ? (json_int_t)color->int32[i] : color->uint32[i]));
    return list;
}

static json_t *encode_shading(const VrsFragmentRecord *record) {
    json_t *inputs = json_array(), *lookups = json_array(), *outputs = json_array();
    for (uint32_t i = 0; i < record->input_count; i++) {
        const VrsInputRecord *input = &record->inputs[i];
        vrs_json_append(&inputs, json_pack("{sisisssIsososo}", "location", (int)input->location, "component",
                                           (int)input->component, "interpolation", input->interpolation, "bits",
                                           (json_int_t)input->bits, "value", vrs_json_float(input->value), "dx",
                                           vrs_json_float(input->dx), "dy", vrs_json_float(input->dy)));
    }
    for (uint32_t i = 0; i < record->lookup_count; i++) {
        const VrsLookupRecord *lookup = &record->lookups[i];
        vrs_json_append(&lookups, json_pack("{sIsIso}", "set", (json_int_t)lookup->set, "binding",
                                            (json_int_t)lookup->binding, "lod", vrs_json_float(lookup->lod)));
    }
    for (int i = 0; i < VRS_TRACE_MAX_COLORS && !record->discarded; i++)
        if (record->targets[i].outputs)
            vrs_json_append(&outputs, json_pack("{siso}", "location", i, "value",
                                                encode_color(&record->targets[i], &record->targets[i].output)));
    return json_pack("{sososososbsb}", "position", vrs_json_floats(record->position, VRS_COUNT(record->position)),
                     "inputs", inputs, "lookups", lookups, "outputs", outputs, "discarded", record->discarded,
                     "writesDepth", record->writes_depth);
}

static json_t *encode_name(const char *name) {
    return name ? vrs_json_text(name) : json_null();
}

static json_t *encode_color_changes(const VrsFragmentRecord *record, const VrsSampleRecord *sample) {
    json_t *list = json_array();
    for (int i = 0; i < VRS_TRACE_MAX_COLORS; i++) {
        const VrsTargetRecord *target = &record->targets[i];
        if (target->format != VK_FORMAT_UNDEFINED)
            vrs_json_append(&list, json_pack("{sisosbsoso}", "attachment", i, "image",
                                             encode_name(record->color_names[i]), "blends", target->blends, "before",
                                             encode_color(target, &sample->colors[i].before), "after",
                                             encode_color(target, &sample->colors[i].after)));
    }
    return list;
}

static json_t *encode_sample(const VrsFragmentRecord *record, const VrsSampleRecord *sample) {
    static const char *const fates[] = {
        [VRS_FATE_NOT_COVERED] = "not-covered",
        [VRS_FATE_NO_INVOCATION] = "no-invocation",
        [VRS_FATE_MASKED] = "masked",
        [VRS_FATE_DISCARDED] = "discarded",
        [VRS_FATE_SHADER_MASKED] = "shader-masked",
        [VRS_FATE_FAILED_DEPTH_BOUNDS] = "failed-depth-bounds",
        [VRS_FATE_FAILED_STENCIL] = "failed-stencil",
        [VRS_FATE_FAILED_DEPTH] = "failed-depth",
        [VRS_FATE_WRITTEN] = "written",
    };
    VRS_ASSERT(sample->fate < VRS_COUNT(fates));
    json_t *json = json_pack("{ss}", "fate", fates[sample->fate]);
    if (record->has_depth && sample->fate >= VRS_FATE_FAILED_DEPTH_BOUNDS)
        vrs_json_put(&json, "depth",
                     json_pack("{sososo}", "fragment", vrs_json_float(sample->depth), "before",
                               vrs_json_float(sample->depth_before), "after", vrs_json_float(sample->depth_after)));
    if (record->has_stencil && sample->fate >= VRS_FATE_FAILED_STENCIL)
        vrs_json_put(&json, "stencil",
                     json_pack("{sisi}", "before", (int)sample->stencil_before, "after", (int)sample->stencil_after));
    if (sample->fate == VRS_FATE_WRITTEN)
        vrs_json_put(&json, "colors", encode_color_changes(record, sample));
    return json;
}

static json_t *encode_workgroup(const uint32_t id[3]) {
    return json_pack("[III]", (json_int_t)id[0], (json_int_t)id[1], (json_int_t)id[2]);
}

static json_t *encode_source(const VrsFragmentRecord *record) {
    json_t *json = json_object();
    if (record->source_stages & VK_SHADER_STAGE_TASK_BIT_EXT)
        vrs_json_put(&json, "taskWorkgroup", encode_workgroup(record->task_workgroup));
    if (record->source_stages & VK_SHADER_STAGE_MESH_BIT_EXT)
        vrs_json_put(&json, "meshWorkgroup", encode_workgroup(record->mesh_workgroup));
    else
        put_number(&json, "patch", record->patch);
    put_number(&json, "primitive", record->source_primitive);
    return json;
}

static void put_origin(json_t **json, const VrsFragmentRecord *record) {
    put_number(json, "pass", record->pass);
    put_number(json, "subpass", record->subpass);
    put_number(json, "draw", record->draw);
    vrs_json_put(json, "label", encode_name(record->label));
    vrs_json_put(json, "passName", encode_name(record->pass_name));
    put_number(json, "primitive", record->primitive);
    put_number(json, "provokingVertex", record->provoking_vertex);
    if (record->source_stages)
        vrs_json_put(json, "madeAs", encode_source(record));
    vrs_json_put(json, "frontFacing", json_boolean(record->front_facing));
}

json_t *vrs_encode_fragment(const VrsFragmentRecord *record) {
    json_t *json = json_object(), *samples = json_array();
    put_origin(&json, record);
    if (record->has_density)
        vrs_put_density(&json, record->density, record->rate, record->legal);
    else
        vrs_put_decision(&json, &record->decision, record->legal);
    if (record->has_density || record->query.has_attachment)
        vrs_json_put(&json, "texel",
                     json_pack("{sosisisiso}", "image", encode_name(record->map_name), "x", record->texel.x, "y",
                               record->texel.y, "layer", (int)record->texel_layer, "region",
                               encode_rectangle(record->texel_region)));
    vrs_json_put(&json, "rectangle", encode_rectangle(record->rectangle));
    vrs_json_put(&json, "coverage", encode_coverage(record));
    if (record->line_coverage > 0)
        vrs_json_put(&json, "lineCoverage", vrs_json_float(record->line_coverage));
    vrs_json_put(&json, "shading", record->shaded ? encode_shading(record) : json_null());
    for (uint32_t i = 0; i < record->sample_count; i++)
        vrs_json_append(&samples, encode_sample(record, &record->samples[i]));
    vrs_json_put(&json, "samples", samples);
    return json;
}
