#include "raster/shading/colors.h"

#include <string.h>

enum { ALPHA = 3, GROUP_BLOCKS = VRS_CELL_BLOCKS };

/* The kernels read past the end of a row, so a row that is not the shader's has another after it. */
typedef struct Constants {
    VrsRow zero, one, integer_one, padding;
} Constants;

static const Constants CONSTANTS = {.one = {.f = {[0 ... VRS_LANES - 1] = 1}},
                                    .integer_one = {{[0 ... VRS_LANES - 1] = 1}}};

/* Components that the shader does not write are 0, 0, 0, 1. */
static void find_color(const VrsFragments *batch, const VrsFormat *format, uint32_t slot, const VrsRow *rows[4]) {
    const bool integer = format->numeric == VRS_NUMERIC_UINT || format->numeric == VRS_NUMERIC_SINT;
#pragma GCC unroll 4
    for (uint32_t n = 0; n < 4; n++) {
        rows[n] = vrs_output_row(batch, slot + n);
        if (!rows[n])
            rows[n] = n != ALPHA ? &CONSTANTS.zero : integer ? &CONSTANTS.integer_one : &CONSTANTS.one;
    }
    if (batch->job->plan->state.output.multisample.alpha_to_one && !integer)
        rows[ALPHA] = &CONSTANTS.one;
}

/* Blocks of different samples or places, which can be read, blended and written back together. */
typedef struct Group {
    uint32_t count;
    uint32_t *blocks[GROUP_BLOCKS];
    uint32_t pixels[GROUP_BLOCKS];
    VrsRow sources[8];
} Group;

static void blend_group(const VrsFragments *batch, const VrsTarget *target, uint32_t words, Group *group) {
    const VrsSubpass *subpass = batch->subpass;
    const uint32_t lanes = group->count * VRS_BLOCK_LANES;
    VrsRow packed[4], color[4];
    for (uint32_t n = 0; n < group->count; n++)
        for (uint32_t word = 0; word < words; word++)
            memcpy(packed[word].u + n * VRS_BLOCK_LANES, group->blocks[n] + word * VRS_LANES,
                   VRS_BLOCK_LANES * sizeof(uint32_t));
    VrsRow *const components[4] = {&color[0], &color[1], &color[2], &color[3]};
    vrs_format_decode(subpass->isa, target->format, packed, components, lanes);
    subpass->output->blend(&target->blend, group->sources, color, lanes);
    vrs_format_encode(subpass->isa, target->format, (const VrsRow *const *)components, packed, lanes);
    for (uint32_t n = 0; n < group->count; n++)
        for (uint32_t word = 0; word < words; word++)
            subpass->output->merge(group->blocks[n] + word * VRS_LANES, packed[word].u + n * VRS_BLOCK_LANES,
                                   group->pixels[n], target->write_bits[word]);
    group->count = 0;
}

static bool conflicts(const Group *group, const uint32_t *block, uint32_t pixels) {
    bool overlaps = false;
    for (uint32_t n = 0; n < group->count; n++)
        overlaps |= group->blocks[n] == block && group->pixels[n] & pixels;
    return overlaps;
}

/* Some of a batch's writes, and the colours in the first `lanes` lanes that they name. */
typedef struct Colors {
    const VrsBlockWrite *writes;
    uint32_t count, lanes;
    const VrsRow *sources[8]; /* the last four only for blending */
} Colors;

static void blend(const VrsFragments *batch, const VrsTarget *target, const VrsPlanes *planes, const Colors *colors) {
    const uint32_t source_count = target->blend.uses_second_source ? 8 : 4;
    Group group;
    group.count = 0;
    for (const VrsBlockWrite *write = colors->writes; write < colors->writes + colors->count; write++)
        for (uint32_t sample = 0; sample < planes->samples; sample++) {
            uint32_t *block = vrs_block_words(planes, write->block, sample);
            if (!write->samples[sample])
                continue;
            if (group.count == GROUP_BLOCKS || conflicts(&group, block, write->samples[sample]))
                blend_group(batch, target, planes->words, &group);
            for (uint32_t n = 0; n < source_count; n++)
                batch->subpass->output->spread(write, colors->sources[n],
                                               group.sources[n].u + group.count * VRS_BLOCK_LANES);
            group.blocks[group.count] = block;
            group.pixels[group.count++] = write->samples[sample];
        }
    if (group.count)
        blend_group(batch, target, planes->words, &group);
}

/* The bits of a VkLogicOp are its truth table: for s and d, s and not d, not s and d, and neither. */
uint32_t vrs_apply_logic(VkLogicOp op, uint32_t s, uint32_t d) {
    return (op & 1 ? s & d : 0) | (op & 2 ? s & ~d : 0) | (op & 4 ? ~s & d : 0) | (op & 8 ? ~s & ~d : 0);
}

static void merge(const VrsFragments *batch, const VrsTarget *target, const VrsPlanes *planes, const Colors *colors,
                  const VrsRow *packed) {
    for (const VrsBlockWrite *write = colors->writes; write < colors->writes + colors->count; write++)
        for (uint32_t sample = 0; sample < planes->samples; sample++)
            for (uint32_t word = 0; word < planes->words; word++) {
                uint32_t *block = vrs_block_words(planes, write->block, sample) + word * VRS_LANES;
                uint32_t pixels[VRS_BLOCK_LANES];
                batch->subpass->output->spread(write, &packed[word], pixels);
                for (uint32_t lane = 0; target->logic_op != VK_LOGIC_OP_COPY && lane < VRS_BLOCK_LANES; lane++)
                    pixels[lane] = vrs_apply_logic(target->logic_op, pixels[lane], block[lane]);
                batch->subpass->output->merge(block, pixels, write->samples[sample], target->write_bits[word]);
            }
}

static inline void write_to_planes(const VrsFragments *batch, const VrsTarget *target, const VrsPlanes *planes,
                                   const Colors *colors) {
    if (target->kind == VRS_TARGET_BYTE_BLENDED) {
        const VrsRow *bytes[4];
        for (uint32_t n = 0; n < 4; n++)
            bytes[target->format->layout.fields[n].shift / 8] = colors->sources[n];
        batch->subpass->output->blend_bytes(planes, colors->writes, colors->count, &target->bytes, bytes);
    } else if (target->kind == VRS_TARGET_BLENDED) {
        blend(batch, target, planes, colors);
    } else {
        VrsRow packed[4 + 1];
        vrs_format_encode(batch->subpass->isa, target->format, colors->sources, packed, colors->lanes);
        if (target->kind == VRS_TARGET_REPLACED)
            batch->subpass->output->store(planes, colors->writes, colors->count, packed);
        else
            merge(batch, target, planes, colors, packed);
    }
}

/* Each pixel has its own coverage, so the fragments of a smooth line are written as fragments of 1x1. */
static void write_faded(const VrsFragments *batch, const VrsTarget *target, const VrsPlanes *planes,
                        const Colors *colors) {
    VrsRow rows[8 + 1];
    for (const VrsBlockWrite *write = colors->writes; write < colors->writes + colors->count; write++) {
        VrsBlockWrite fine = *write;
        fine.lanes = batch->subpass->sizes[0].blocks[0][(1 << VRS_BLOCK_QUADS) - 1].lanes;
        fine.first_lane = fine.size = 0;
        Colors faded = {&fine, 1, VRS_BLOCK_LANES};
        for (uint32_t n = 0; n < (target->kind == VRS_TARGET_BLENDED ? 8 : 4); n++) {
            batch->subpass->output->spread(write, colors->sources[n], rows[n].u);
            faded.sources[n] = &rows[n];
        }
        VRS_EACH_BIT(pixel, vrs_written_pixels(write, planes->samples)) {
            rows[ALPHA].f[pixel] *= vrs_written_coverage(batch, write, (uint32_t)pixel);
        }
        write_to_planes(batch, target, planes, &faded);
    }
}

static void write_target(const VrsFragments *batch, uint32_t index) {
    const VrsPlan *plan = batch->job->plan;
    const VrsTarget *target = &plan->targets[index];
    const VrsPlanes *planes = &batch->tile->planes[index];
    VRS_ASSERT(planes->rows && target->kind != VRS_TARGET_UNTOUCHED);
    Colors colors;
    colors.writes = batch->writes;
    colors.count = batch->write_count;
    colors.lanes = 4 * batch->quad_count;
    VrsRow varied[4 + 1];
    find_color(batch, target->format, vrs_color_slot(plan, index), colors.sources);
    if (batch->subpass->hooks)
        batch->subpass->hooks->color(batch, target->format, colors.sources, varied);
    if (target->kind == VRS_TARGET_BLENDED)
        find_color(batch, target->format, VRS_SLOT_SECOND_COLOR, colors.sources + 4);
    if (vrs_fades(plan, index, target->format))
        write_faded(batch, target, planes, &colors);
    else
        write_to_planes(batch, target, planes, &colors);
}

void vrs_write_colors(const VrsFragments *batch) {
    const uint32_t colors = batch->job->plan->written & ((1u << VRS_MAX_COLOR_ATTACHMENTS) - 1);
    vrs_need_attachments(batch->tile, colors);
    VRS_EACH_BIT(index, colors) {
        write_target(batch, (uint32_t)index);
    }
}
