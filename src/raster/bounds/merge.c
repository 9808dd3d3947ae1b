#include "raster/bounds/merge.h"

#include "raster/bounds/logic.h"

#include <math.h>
#include <string.h>

enum { GROUP_BLOCKS = VRS_CELL_BLOCKS };

static void encode(const VrsColorRanges *color, const VrsRangeRow ranges[4], VrsRow packed[2][VRS_TEXEL_WORDS]) {
    const VrsIsa isa = color->thread->pass->subpass->isa;
    const VrsRow *const low[4] = {&ranges[0].low, &ranges[1].low, &ranges[2].low, &ranges[3].low};
    const VrsRow *const high[4] = {&ranges[0].high, &ranges[1].high, &ranges[2].high, &ranges[3].high};
    vrs_format_encode(isa, color->target->format, low, packed[0], VRS_LANES);
    vrs_format_encode(isa, color->target->format, high, packed[1], VRS_LANES);
}

static void decode(const VrsColorRanges *color, VrsRow packed[2][VRS_TEXEL_WORDS], VrsRangeRow ranges[4]) {
    const VrsIsa isa = color->thread->pass->subpass->isa;
    VrsRow *const low[4] = {&ranges[0].low, &ranges[1].low, &ranges[2].low, &ranges[3].low};
    VrsRow *const high[4] = {&ranges[0].high, &ranges[1].high, &ranges[2].high, &ranges[3].high};
    vrs_format_decode(isa, color->target->format, packed[0], low, VRS_LANES);
    vrs_format_decode(isa, color->target->format, packed[1], high, VRS_LANES);
}

void vrs_replace_colors(const VrsColorRanges *color) {
    static const VrsRow NO_ORIGINS[3];
    const VrsBoundsThread *thread = color->thread;
    const VrsOutputKernels *kernels = thread->pass->subpass->output;
    const uint32_t count = thread->batch->write_count;
    VrsRow packed[3][VRS_TEXEL_WORDS]; /* the last is for the kernel to read past the end */
    encode(color, color->sources, packed);
    kernels->store(&color->ranges->low, thread->sure, count, packed[0]);
    kernels->store(&color->ranges->high, thread->sure, count, packed[1]);
    if (color->ranges->origins.rows)
        kernels->store(&color->ranges->origins, thread->sure, count, color->has_origins ? color->origins : NO_ORIGINS);
}

/* Blocks of different samples or places, which are read, changed and written back together. */
typedef struct Group {
    VrsRangeRow operands[VRS_OPERAND_CONSTANT];
    VrsRow undefined, origins[2]; /* as in a VrsColorRanges */
    uint32_t count;
    struct {
        uint32_t block, sample;
    } places[GROUP_BLOCKS];
    VrsLaneMask possible, sure;
} Group;

static uint32_t *words_of(const Group *group, const VrsPlanes *planes, uint32_t n) {
    return vrs_block_words(planes, group->places[n].block, group->places[n].sample);
}

static void read_group(const Group *group, const VrsPlanes *planes, VrsRow *words) {
    for (uint32_t word = 0; word < planes->words; word++)
        for (uint32_t n = 0; n < GROUP_BLOCKS; n++)
            memcpy(words[word].u + n * VRS_BLOCK_LANES, words_of(group, planes, n % group->count) + word * VRS_LANES,
                   VRS_BLOCK_LANES * sizeof(uint32_t));
}

static void write_group(const VrsColorRanges *color, const Group *group, const VrsPlanes *planes, const VrsRow *words) {
    for (uint32_t word = 0; word < planes->words; word++)
        for (uint32_t n = 0; n < group->count; n++)
            color->thread->pass->subpass->output->merge(
                words_of(group, planes, n) + word * VRS_LANES, words[word].u + n * VRS_BLOCK_LANES,
                vrs_block_bits(group->possible, n), color->target->write_bits[word]);
}

static bool is_below(VrsNumeric numeric, const VrsRow *a, const VrsRow *b, uint32_t lane) {
    return numeric == VRS_NUMERIC_UINT   ? a->u[lane] < b->u[lane]
           : numeric == VRS_NUMERIC_SINT ? a->i[lane] < b->i[lane]
                                         : a->f[lane] < b->f[lane];
}

static void include(VrsNumeric numeric, const VrsRangeRow *old, VrsLaneMask lanes, VrsRangeRow *range) {
    range->undefined |= old->undefined & lanes;
    VRS_EACH_BIT(lane, lanes) {
        if (is_below(numeric, &old->low, &range->low, (uint32_t)lane))
            range->low.u[lane] = old->low.u[lane];
        if (is_below(numeric, &range->high, &old->high, (uint32_t)lane))
            range->high.u[lane] = old->high.u[lane];
        if (numeric == VRS_NUMERIC_FLOAT && isnan(old->low.f[lane])) { /* as it was loaded */
            range->low.f[lane] = -INFINITY;
            range->high.f[lane] = INFINITY;
        }
    }
}

static void apply_logic(const VrsColorRanges *color, const Group *group, VrsRow old[2][VRS_TEXEL_WORDS],
                        VrsRangeRow results[4]) {
    const VkLogicOp op = color->target->logic_op;
    VrsRow packed[2][VRS_TEXEL_WORDS];
    encode(color, results, packed);
    vrs_bound_logic_op(op, color->target->format, group->possible, packed, old);
    decode(color, packed, results);
    for (uint32_t n = 0; n < 4; n++)
        results[n].undefined =
            (vrs_logic_reads_source(op) ? results[n].undefined : 0) |
            (vrs_logic_reads_destination(op) ? group->operands[VRS_OPERAND_DESTINATION + n].undefined : 0);
}

/* A sample that this draw makes undefined names the draw's cause, and any other keeps its own. */
static void write_origins(const VrsColorRanges *color, const Group *group, const VrsRangeRow results[4]) {
    const VrsFormat *format = color->target->format;
    const VrsRangeRow *old = &group->operands[VRS_OPERAND_DESTINATION];
    uint32_t written = 0;
    VrsLaneMask changed = 0;
    for (uint32_t n = 0; n < 4; n++) {
        const uint32_t word = format->layout.fields[n].word;
        if (!(color->target->write_bits[word] & format->component_bits[n][word]))
            continue;
        written |= 1u << n;
        changed |= results[n].undefined | old[n].undefined;
    }
    VRS_EACH_BIT(lane, changed & group->possible) {
        uint32_t *words = words_of(group, &color->ranges->origins, lane / VRS_BLOCK_LANES) + lane % VRS_BLOCK_LANES;
        VrsSampleOrigin origin = vrs_load_origin(words);
        uint32_t components = origin.components & ~written;
        VRS_EACH_BIT(n, written) {
            components |= (uint32_t)(results[n].undefined >> lane & 1) << n;
        }
        if (color->has_origins && group->undefined.u[lane] && components & written)
            origin = vrs_load_origin(group->origins->u + lane);
        origin.components = components;
        vrs_store_origin(words, components ? origin : (VrsSampleOrigin){0});
    }
}

static void find_undefined(const VrsColorRanges *color, Group *group) {
    const VrsRangeKernels *kernels = color->thread->pass->kernels;
    VrsRow old[2], bits[2];
    if (color->ranges->origins.rows)
        read_group(group, &color->ranges->origins, old);
    for (uint32_t n = 0; n < VRS_BLEND_SOURCES; n++)
        group->operands[n].undefined = color->has_origins ? kernels->nonzero(&group->undefined, 1u << n) : 0;
    for (uint32_t n = 0; n < 4; n++) {
        vrs_store_origin(bits->u, (VrsSampleOrigin){.components = 1u << n});
        group->operands[VRS_OPERAND_DESTINATION + n].undefined =
            color->ranges->origins.rows ? kernels->nonzero(&old[1], bits[1].u[0]) : 0;
    }
}

static void finish_group(const VrsColorRanges *color, Group *group) {
    const VrsTarget *target = color->target;
    VrsRangeRow *old = &group->operands[VRS_OPERAND_DESTINATION], blended[4], *results = group->operands;
    VrsRow packed[2][VRS_TEXEL_WORDS];
    read_group(group, &color->ranges->low, packed[0]);
    read_group(group, &color->ranges->high, packed[1]);
    decode(color, packed, old);
    find_undefined(color, group);
    if (target->kind == VRS_TARGET_BLENDED || target->kind == VRS_TARGET_BYTE_BLENDED)
        color->thread->pass->kernels->blend(&target->blend, &target->format->layout, group->operands,
                                            results = blended);
    else if (target->logic_op != VK_LOGIC_OP_COPY)
        apply_logic(color, group, packed, results);
    for (uint32_t n = 0; n < 4; n++)
        if (vrs_has_field(target->format, n))
            include(target->format->numeric, &old[n], group->possible & ~group->sure, &results[n]);
    encode(color, results, packed);
    write_group(color, group, &color->ranges->low, packed[0]);
    write_group(color, group, &color->ranges->high, packed[1]);
    if (color->ranges->origins.rows)
        write_origins(color, group, results);
    group->count = 0;
    group->possible = group->sure = 0;
}

static bool conflicts(const Group *group, uint32_t block, uint32_t sample, uint32_t pixels) {
    bool overlaps = false;
    for (uint32_t n = 0; n < group->count; n++)
        overlaps |= group->places[n].block == block && group->places[n].sample == sample &&
                    vrs_block_bits(group->possible, n) & pixels;
    return overlaps;
}

static void join_group(const VrsColorRanges *color, Group *group, uint32_t index, uint32_t sample) {
    const VrsOutputKernels *kernels = color->thread->pass->subpass->output;
    const VrsBlockWrite *write = &color->thread->possible[index];
    if (group->count == GROUP_BLOCKS || conflicts(group, write->block, sample, write->samples[sample]))
        finish_group(color, group);
    const uint32_t first = group->count * VRS_BLOCK_LANES;
    for (uint32_t n = 0; n < color->source_count; n++) {
        kernels->spread(write, &color->sources[n].low, group->operands[n].low.u + first);
        kernels->spread(write, &color->sources[n].high, group->operands[n].high.u + first);
    }
    if (color->has_origins) {
        kernels->spread(write, &color->undefined, group->undefined.u + first);
        for (int word = 0; word < 2; word++)
            kernels->spread(write, &color->origins[word], group->origins[word].u + first);
    }
    group->possible |= (VrsLaneMask)write->samples[sample] << first;
    if (!color->may_be_skipped)
        group->sure |= (VrsLaneMask)color->thread->sure[index].samples[sample] << first;
    group->places[group->count].block = write->block;
    group->places[group->count++].sample = sample;
}

void vrs_combine_colors(const VrsColorRanges *color) {
    const VrsBoundsThread *thread = color->thread;
    Group group;
    group.count = 0;
    group.possible = group.sure = 0;
    for (uint32_t index = 0; index < thread->batch->write_count; index++)
        for (uint32_t sample = 0; sample < color->ranges->low.samples; sample++)
            if (thread->possible[index].samples[sample])
                join_group(color, &group, index, sample);
    if (group.count)
        finish_group(color, &group);
}
