#include "base/assert.h"
#include "base/util.h"
#include "debug/decision.h"
#include "debug/fragment.h"
#include "debug/text.h"

#include <string.h>

static void print_source(FILE *out, const VrsFragmentRecord *record) {
    const uint32_t *mesh = record->mesh_workgroup, *task = record->task_workgroup;
    vrs_print_heading(out, "made as");
    fprintf(out, "primitive %u of ", record->source_primitive);
    if (record->source_stages & VK_SHADER_STAGE_MESH_BIT_EXT)
        fprintf(out, "mesh workgroup %u,%u,%u", mesh[0], mesh[1], mesh[2]);
    else
        fprintf(out, "patch %u", record->patch);
    if (record->source_stages & VK_SHADER_STAGE_TASK_BIT_EXT)
        fprintf(out, ", from task workgroup %u,%u,%u", task[0], task[1], task[2]);
    fputc('\n', out);
}

static void print_origin(FILE *out, const VrsFragmentRecord *record) {
    vrs_print_place(out, (VrsDrawPlace){record->pass, record->subpass, record->draw, record->pass_name, record->label});
    fprintf(out, ", primitive %u (provoking vertex %u, %s-facing)\n", record->primitive, record->provoking_vertex,
            record->front_facing ? "front" : "back");
    if (record->source_stages)
        print_source(out, record);
}

static void print_rate(FILE *out, const VrsFragmentRecord *record) {
    const VkRect2D region = record->texel_region;
    char texel[160], layer[32] = "";
    if (record->texel_layer)
        snprintf(layer, sizeof layer, " of layer %u", record->texel_layer);
    snprintf(texel, sizeof texel, "texel %d,%d%s, for the %ux%u pixels at %d,%d", record->texel.x, record->texel.y,
             layer, region.extent.width, region.extent.height, region.offset.x, region.offset.y);
    if (record->map_name) {
        vrs_print_heading(out, record->has_density ? "density map" : "rate image");
        vrs_print_quoted(out, record->map_name);
        fputc('\n', out);
    }
    if (record->has_density)
        vrs_print_density(out, record->density, record->rate, record->legal, texel);
    else
        vrs_print_decision(out, &record->decision, record->legal, texel);
}

/* A character per sample, and brackets around the pixel that is being explained. */
static void print_coverage(FILE *out, const VrsFragmentRecord *record) {
    const VkRect2D box = record->rectangle;
    VRS_ASSERT(box.extent.width <= VRS_TRACE_MAX_SIDE && box.extent.height <= VRS_TRACE_MAX_SIDE);
    VRS_ASSERT((uint32_t)(record->pixel.x - box.offset.x) < box.extent.width);
    VRS_ASSERT((uint32_t)(record->pixel.y - box.offset.y) < box.extent.height);
    vrs_print_heading(out, "fragment");
    fprintf(out, "%ux%u at %d,%d\n", box.extent.width, box.extent.height, box.offset.x, box.offset.y);
    for (int32_t y = 0; y < (int32_t)box.extent.height; y++) {
        vrs_print_heading(out, y == 0 ? "coverage" : "");
        for (int32_t x = 0; x < (int32_t)box.extent.width; x++) {
            const bool is_pixel = box.offset.x + x == record->pixel.x && box.offset.y + y == record->pixel.y;
            fputc(is_pixel ? '[' : ' ', out);
            for (uint32_t sample = 0; sample < record->sample_count; sample++)
                fputc(record->coverage[y][x] >> sample & 1 ? '#' : '.', out);
            fputs(is_pixel ? "]" : x + 1 < (int32_t)box.extent.width ? " " : "", out);
        }
        fputc('\n', out);
    }
}

static void print_numbered_heading(FILE *out, const char *word, uint32_t number) {
    char heading[32];
    snprintf(heading, sizeof heading, "%s %u", word, number);
    vrs_print_heading(out, heading);
}

static void print_input_member(FILE *out, const char *title, const VrsInputRecord *inputs, uint32_t count,
                               size_t offset) {
    for (uint32_t i = 0; i < count; i++)
        fprintf(out, "%s%.4g", i ? ", " : title, *(const float *)((const char *)&inputs[i] + offset));
}

/* The components of one location. */
static void print_input(FILE *out, const VrsInputRecord *inputs, uint32_t count) {
    VRS_ASSERT(count >= 1 && inputs[count - 1].component < 4);
    print_numbered_heading(out, "input", inputs->location);
    fprintf(out, "%s ", inputs->interpolation);
    for (uint32_t i = 0; i < count; i++)
        fputc("xyzw"[inputs[i].component], out);
    print_input_member(out, " = ", inputs, count, offsetof(VrsInputRecord, value));
    if (strcmp(inputs->interpolation, "flat") == 0) {
        for (uint32_t i = 0; i < count; i++)
            fprintf(out, "%s0x%x", i ? ", " : "; bits ", inputs[i].bits);
    } else {
        print_input_member(out, "; d/dx ", inputs, count, offsetof(VrsInputRecord, dx));
        print_input_member(out, "; d/dy ", inputs, count, offsetof(VrsInputRecord, dy));
    }
    fputc('\n', out);
}

static void print_inputs(FILE *out, const VrsFragmentRecord *record) {
    for (uint32_t first = 0, end = 0; first < record->input_count; first = end) {
        const VrsInputRecord *input = &record->inputs[first];
        while (end < record->input_count && record->inputs[end].location == input->location &&
               strcmp(record->inputs[end].interpolation, input->interpolation) == 0)
            end++;
        print_input(out, input, end - first);
    }
}

static void print_color(FILE *out, const VrsTargetRecord *target, const VkClearColorValue *color, uint32_t components) {
    for (uint32_t i = 0; components >> i; i++) {
        fputs(i ? ", " : "(", out);
        if (!(components >> i & 1))
            fputc('-', out);
        else if (target->is_integer)
            fprintf(out, "%lld", target->is_signed ? (long long)color->int32[i] : (long long)color->uint32[i]);
        else
            fprintf(out, "%.4g", color->float32[i]);
    }
    fputc(')', out);
}

static void print_shading(FILE *out, const VrsFragmentRecord *record) {
    vrs_print_heading(out, "shaded");
    if (!record->shaded) {
        fputs("no\n", out);
        return;
    }
    fprintf(out, "at FragCoord %.9g, %.9g, %.6g, %.6g\n", record->position[0], record->position[1], record->position[2],
            record->position[3]);
    print_inputs(out, record);
    for (uint32_t i = 0; i < record->lookup_count; i++) {
        const VrsLookupRecord *lookup = &record->lookups[i];
        vrs_print_heading(out, "lookup");
        fprintf(out, "set %u, binding %u, at LOD %.3f\n", lookup->set, lookup->binding, lookup->lod);
    }
}

static void print_outputs(FILE *out, const VrsFragmentRecord *record) {
    for (uint32_t i = 0; i < VRS_TRACE_MAX_COLORS && record->shaded && !record->discarded; i++) {
        const VrsTargetRecord *target = &record->targets[i];
        if (!target->outputs)
            continue;
        print_numbered_heading(out, "output", i);
        print_color(out, target, &target->output, target->outputs);
        fputc('\n', out);
    }
}

static void print_color_changes(FILE *out, const VrsFragmentRecord *record, const VrsSampleRecord *sample) {
    enum { RGBA = 0xf };
    for (uint32_t i = 0; i < VRS_TRACE_MAX_COLORS; i++) {
        const VrsTargetRecord *target = &record->targets[i];
        if (target->format == VK_FORMAT_UNDEFINED || !target->outputs)
            continue;
        vrs_print_heading(out, "");
        fprintf(out, "colour %u", i);
        vrs_print_name(out, record->color_names[i]);
        fputc(' ', out);
        print_color(out, target, &sample->colors[i].before, RGBA);
        fputs(" -> ", out);
        print_color(out, target, &sample->colors[i].after, RGBA);
        fputs(target->blends ? ", blended\n" : "\n", out);
    }
}

static const char *const fates[] = {
    [VRS_FATE_NO_INVOCATION] = "dropped, as the rate is none",
    [VRS_FATE_MASKED] = "masked by pSampleMask",
    [VRS_FATE_DISCARDED] = "discarded by the shader",
    [VRS_FATE_SHADER_MASKED] = "masked by the shader's SampleMask or alpha",
    [VRS_FATE_FAILED_DEPTH_BOUNDS] = "failed the depth bounds test",
    [VRS_FATE_FAILED_STENCIL] = "failed the stencil test",
    [VRS_FATE_FAILED_DEPTH] = "failed the depth test",
    [VRS_FATE_WRITTEN] = "written",
};

static void print_sample(FILE *out, const VrsFragmentRecord *record, uint32_t index) {
    const VrsSampleRecord *sample = &record->samples[index];
    print_numbered_heading(out, "sample", index);
    VRS_ASSERT(sample->fate < VRS_COUNT(fates) && fates[sample->fate]);
    fputs(fates[sample->fate], out);
    if (record->has_depth && sample->fate >= VRS_FATE_FAILED_DEPTH_BOUNDS)
        fprintf(out, "; %sdepth %.7g against %.7g", record->writes_depth ? "the shader's " : "", sample->depth,
                sample->depth_before);
    if (record->has_stencil && sample->fate >= VRS_FATE_FAILED_STENCIL)
        fprintf(out, "; stencil %u -> %u", sample->stencil_before, sample->stencil_after);
    fputc('\n', out);
    if (sample->fate == VRS_FATE_WRITTEN)
        print_color_changes(out, record, sample);
}

void vrs_print_decided(FILE *out, const VrsFragmentRecord *record, const VrsMeasuredPixel *measured) {
    print_origin(out, record);
    print_rate(out, record);
    vrs_print_measured_beside(out, measured, record);
}

void vrs_print_shaded(FILE *out, const VrsFragmentRecord *record) {
    print_coverage(out, record);
    print_shading(out, record);
}

void vrs_print_outcome(FILE *out, const VrsFragmentRecord *record) {
    print_outputs(out, record);
    if (record->line_coverage > 0) {
        vrs_print_heading(out, "smooth line");
        fprintf(out, "covers %.4g of the pixel, which multiplies the alpha at location 0\n", record->line_coverage);
    }
    for (uint32_t i = 0; i < record->sample_count; i++)
        if (record->samples[i].fate != VRS_FATE_NOT_COVERED)
            print_sample(out, record, i);
}

void vrs_print_fragment(FILE *out, const VrsFragmentRecord *record, const VrsMeasuredPixel *measured) {
    vrs_print_decided(out, record, measured);
    vrs_print_shaded(out, record);
    vrs_print_outcome(out, record);
}

void vrs_print_draw(FILE *out, const VrsFragmentRecord *record) {
    fprintf(out, "draw %u", record->draw);
    vrs_print_label(out, (VrsDrawPlace){record->pass, .pass_name = record->pass_name, record->label});
    fprintf(out, ", primitive %u", record->primitive);
}

void vrs_print_rate_reason(FILE *out, const VrsFragmentRecord *record) {
    char texel[64];
    snprintf(texel, sizeof texel, "texel %d,%d", record->texel.x, record->texel.y);
    fprintf(out, "%s, ", vrs_rate_name(record->rate).text);
    if (record->has_density)
        fprintf(out, "as the density map gives %.4g, %.4g in %s", record->density[0], record->density[1], texel);
    else
        vrs_print_decisive_steps(out, &record->decision, texel);
}

void vrs_print_hidden_fragment(FILE *out, const VrsFragmentRecord *record) {
    VrsSampleFate furthest = VRS_FATE_NO_INVOCATION;
    for (uint32_t i = 0; i < record->sample_count; i++)
        furthest = VRS_MAX(furthest, record->samples[i].fate);
    vrs_print_draw(out, record);
    fprintf(out, ", at %s: %s\n", vrs_rate_name(record->rate).text,
            furthest == VRS_FATE_WRITTEN ? "drawn over" : fates[furthest]);
}
