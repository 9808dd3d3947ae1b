/* Differentiation in reverse mode. As the shader runs, each value that depends on a texel gets an entry on a tape, with
 * its slope against each operand. One sweep back from the result then weighs all texels at once. */
#include "shader/inspect/weights.h"

#include "base/array.h"
#include "base/error.h"
#include "base/util.h"
#include "shader/eval/calls.h"
#include "shader/inspect/footprint.h"

#include <math.h>
#include <stdlib.h>

enum { OPERANDS = 3, COLORS = 3, MOST_ENTRIES = 1 << 22 };

/* The slope that a clamped value keeps, so that a white or black pixel still leads somewhere. */
#define LEAK 0x1p-10f

/* An index on the tape, or 0 for a value that depends on no texel. */
typedef uint32_t Link;

typedef struct Entry {
    Link from[OPERANDS]; /* of a lookup's result, the coordinates */
    float slopes[OPERANDS];
    uint32_t footprint; /* of a lookup's result, from 1 */
    uint8_t texels;     /* a bit for each of that footprint's that it stands for */
    float direct, indirect;
} Entry;

typedef struct Tape {
    const Unit *unit;
    const VrsShaderRun *run;
    uint32_t location;
    const uint8_t *texel;
    VrsError *error;
    Entry *entries;
    Footprint *footprints;
    size_t count, capacity, footprint_count, footprint_capacity;
    Link *links; /* of the words of workgroup memory; then for each invocation, of its nodes and its private words */
    Link results[COLORS];
} Tape;

static size_t words_per_invocation(const Unit *unit) {
    return unit->ir.node_count + unit->private_bytes / sizeof(uint32_t);
}

static Link *links_of(const Tape *tape, const Group *group, const Invocation *self) {
    return tape->links + tape->unit->workgroup_bytes / sizeof(uint32_t) +
           (size_t)(self - group->invocations) * words_per_invocation(tape->unit);
}

static Link operand_link(const Link *links, const Node *node, uint32_t index) {
    return index < node->count && node->args[index] ? links[node->args[index]->id] : 0;
}

static float as_float(uint32_t bits) {
    return constant_float(&(Node){.immediate = bits});
}

static float slope_of(const Invocation *self, const Node *node, uint32_t index) {
    if (node->op >= VRS_OP_FIRST_EXACT || node->op == VRS_OP_ROUND_HALF)
        return 1;
    if (node->op >= VRS_OP_FLOOR && node->op <= VRS_OP_TRUNC)
        return node->op == VRS_OP_FRACT ? 0 : 1; /* steps of a colour follow the colour, and noise does not */
    uint32_t x[OPERANDS] = {operand_value(self, node, 0), operand_value(self, node, 1), operand_value(self, node, 2)};
    const float before = as_float(vrs_evaluate_op(node->op, WIDTH_WORD, x[0], x[1], x[2]));
    const float own = as_float(x[index]), moved = own + fmaxf(fabsf(own), 0x1p-4f) * 0x1p-8f;
    x[index] = float_bits(moved);
    const float slope = (as_float(vrs_evaluate_op(node->op, WIDTH_WORD, x[0], x[1], x[2])) - before) / (moved - own);
    return !isfinite(slope) ? 1 : slope == 0 && node->op >= VRS_OP_FMIN && node->op <= VRS_OP_NMAX ? LEAK : slope;
}

static Link add_entry(Tape *tape, Entry entry) {
    tape->entries[tape->count] = entry;
    return (Link)tape->count++;
}

static Link link_arithmetic(Tape *tape, const Invocation *self, const Link *links, const Node *node) {
    if (node->op == VRS_OP_SELECT)
        return operand_link(links, node, is_true(operand_value(self, node, 0)) ? 1 : 2);
    if (node->op >= VRS_OP_FEQ && node->op <= VRS_OP_ULT)
        return 0;
    Entry entry = {0};
    for (uint32_t n = 0; n < node->count; n++)
        if ((entry.from[n] = operand_link(links, node, n)))
            entry.slopes[n] = slope_of(self, node, n);
    return entry.from[0] | entry.from[1] | entry.from[2] ? add_entry(tape, entry) : 0;
}

static bool is_lookup(const Node *node) {
    return is_call(node, CALL_SAMPLE) || is_call(node, CALL_GATHER) || is_call(node, CALL_FETCH);
}

/* The lookup's own link holds the number of its footprint. */
static Link link_result(Tape *tape, const Link *links, const Node *node) {
    const Node *lookup = node->args[0];
    if (!is_lookup(lookup) || !links[lookup->id])
        return 0;
    Entry entry = {.footprint = links[lookup->id],
                   .texels = lookup->op == CALL_GATHER  ? 1 << node->immediate
                             : node->immediate < COLORS ? 0xf
                                                        : 0};
    for (uint32_t n = 0; n < OPERANDS; n++)
        entry.from[n] = operand_link(links, lookup, IMAGE_COORD + n);
    return add_entry(tape, entry);
}

/* The link of the word that a load or a store reaches, or NULL if none is kept. */
static Link *link_in_memory(const Tape *tape, const Group *group, const Invocation *self, const Node *node) {
    const uint8_t *at = node->detail >= SPACE_WORKGROUP ? vrs_evaluate_address(group, self, node) : NULL;
    if (!at)
        return NULL;
    if (node->detail == SPACE_WORKGROUP)
        return tape->links + (size_t)(at - group->around->workgroup_memory) / sizeof(uint32_t);
    return links_of(tape, group, self) + tape->unit->ir.node_count + ((const uint32_t *)at - self->private_words);
}

static Link link_call(Tape *tape, const Group *group, const Invocation *self, const Link *links, const Node *node) {
    if (node->op == CALL_ACTIVE_ONLY || node->op == CALL_SCAN)
        return operand_link(links, node, 0);
    if (node->op == CALL_SHUFFLE) {
        const uint32_t lane = operand_value(self, node, 1) % VRS_SUBGROUP_SIZE;
        const Invocation *source = invocation_at(group, self->index / VRS_SUBGROUP_SIZE * VRS_SUBGROUP_SIZE + lane);
        return source ? operand_link(links_of(tape, group, source), node, 0) : 0;
    }
    if (!is_active(self))
        return 0;
    if (is_lookup(node)) {
        tape->footprints[tape->footprint_count++] = vrs_find_footprint(group, self, node);
        return (Link)tape->footprint_count;
    }
    uint32_t size;
    if (node->op == CALL_IMAGE_STORE && tape->texel && vrs_evaluate_texel(group, self, node, &size) == tape->texel)
        for (uint32_t n = 0; n < COLORS; n++)
            tape->results[n] = operand_link(links, node, IMAGE_DATA + n);
    Link *word = node->op == CALL_LOAD || node->op == CALL_STORE ? link_in_memory(tape, group, self, node) : NULL;
    if (word && node->op == CALL_STORE)
        *word = operand_link(links, node, 2);
    return word ? *word : 0;
}

static void follow_node(Tape *tape, const Group *group, const Invocation *self, const Node *node) {
    Link *links = links_of(tape, group, self);
    switch (node->kind) {
    case NODE_ARITHMETIC: links[node->id] = link_arithmetic(tape, self, links, node); break;
    case NODE_CALL: links[node->id] = link_call(tape, group, self, links, node); break;
    case NODE_RESULT: links[node->id] = link_result(tape, links, node); break;
    case NODE_VARIABLE: links[node->id] = 0; break;
    case NODE_MOVE:
        if (node->op != MOVE_LEAVING || self->leaving)
            links[node->target->id] = operand_link(links, node, 0);
        break;
    case NODE_OUTPUT: {
        const uint32_t component = tape->unit->outputs[node->immediate].slot - 4 * tape->location;
        if (self->index == tape->run->lane && component < COLORS)
            tape->results[component] = operand_link(links, node, 0);
        break;
    }
    default: break;
    }
}

static bool watch(void *user, const Group *group, const Node *node) {
    Tape *tape = user;
    if (tape->count > MOST_ENTRIES || tape->footprint_count > MOST_ENTRIES)
        return vrs_fail(tape->error, "the shader runs too long to be followed step by step");
    if (!tape->links)
        tape->links =
            calloc(tape->unit->workgroup_bytes / sizeof(uint32_t) + group->count * words_per_invocation(tape->unit),
                   sizeof(Link));
    if (!tape->links || !VRS_RESERVE(&tape->entries, &tape->capacity, tape->count + group->count) ||
        !VRS_RESERVE(&tape->footprints, &tape->footprint_capacity, tape->footprint_count + group->count))
        return vrs_fail_memory(tape->error);
    for (const Invocation *self = group->invocations; self < group->invocations + group->count; self++)
        follow_node(tape, group, self, node);
    return true;
}

/* ---- The way back ---- */

static bool add_texels(VrsTexelWeights *weights, const Tape *tape, const Entry *entry) {
    const Footprint *footprint = &tape->footprints[entry->footprint - 1];
    if (!VRS_RESERVE(&weights->texels, &weights->capacity, weights->count + FOOTPRINT_TEXELS))
        return false;
    for (uint32_t n = 0; n < FOOTPRINT_TEXELS; n++)
        if (entry->texels >> n & 1 && footprint->texels[n] && footprint->shares[n] > 0)
            weights->texels[weights->count++] = (VrsWeighedTexel){
                footprint->texels[n], entry->direct * footprint->shares[n], entry->indirect * footprint->shares[n]};
    return true;
}

static int compare_addresses(const void *a, const void *b) {
    const uintptr_t x = (uintptr_t)((const VrsWeighedTexel *)a)->address,
                    y = (uintptr_t)((const VrsWeighedTexel *)b)->address;
    return (x > y) - (x < y);
}

static void merge_texels(VrsTexelWeights *weights) {
    size_t kept = 0;
    if (weights->count)
        qsort(weights->texels, weights->count, sizeof *weights->texels, compare_addresses);
    for (size_t n = 0; n < weights->count; n++) {
        const VrsWeighedTexel texel = weights->texels[n];
        if (!kept || weights->texels[kept - 1].address != texel.address)
            weights->texels[kept++] = (VrsWeighedTexel){texel.address};
        weights->texels[kept - 1].direct += texel.direct;
        weights->texels[kept - 1].indirect += texel.indirect;
    }
    weights->count = kept;
}

static bool sweep(VrsTexelWeights *weights, Tape *tape) {
    for (uint32_t n = 0; n < COLORS && tape->entries; n++)
        tape->entries[tape->results[n]].indirect = ++tape->entries[tape->results[n]].direct;
    for (size_t at = tape->count; --at;) {
        const Entry *entry = &tape->entries[at];
        if (entry->direct == 0 && entry->indirect == 0)
            continue;
        for (uint32_t n = 0; n < OPERANDS; n++) {
            tape->entries[entry->from[n]].direct += entry->direct * entry->slopes[n];
            tape->entries[entry->from[n]].indirect += entry->indirect * (entry->footprint ? 1 : entry->slopes[n]);
        }
        if (entry->footprint && !add_texels(weights, tape, entry))
            return false;
    }
    merge_texels(weights);
    return true;
}

bool vrs_weigh_texels(VrsTexelWeights *weights, const Unit *unit, const VrsShaderRun *run, uint32_t location,
                      const uint8_t *texel, VrsError *error) {
    Tape tape = {unit, run, location, texel, error, .count = 1};
    weights->count = 0;
    const bool ok = vrs_rerun(unit, run, watch, &tape, error) && (sweep(weights, &tape) || vrs_fail_memory(error));
    free(tape.links);
    free(tape.entries);
    free(tape.footprints);
    return ok;
}
