#include "shader/inspect/rerun.h"

#include "base/array.h"
#include "base/error.h"
#include "base/util.h"
#include "shader/eval/calls.h"

#include <limits.h>
#include <stdlib.h>

/* Nodes times invocations: about ten seconds. */
#define MOST_WORK (1u << 30)

enum { LARGEST_TEXEL = 16, NEVER_ACTIVE = MAX_REGION_DEPTH + 1 };

typedef struct Overwritten {
    uint8_t *at;
    uint32_t size;
    uint8_t bytes[LARGEST_TEXEL];
} Overwritten;

typedef struct Rerun {
    const VrsShaderRun *run;
    const VrsRow *inputs[VRS_SLOT_COUNT][VRS_PARTS];
    Overwritten *overwritten;
    size_t overwritten_count, capacity;
} Rerun;

static uint32_t give_input(void *user, uint32_t lane, const VrsVariable *input) {
    const VrsRow *row = ((const Rerun *)user)->inputs[input->slot][input->part];
    return row ? row->u[lane] : 0;
}

static uint32_t give_interpolated(void *user, uint32_t lane, const VrsVariable *input, VrsSampling where,
                                  const uint32_t arguments[2]) {
    VrsBatch *batch = ((const Rerun *)user)->run->batch;
    VrsRow rows[2] = {0}, result = {0};
    rows[0].u[lane] = arguments[0];
    rows[1].u[lane] = arguments[1];
    batch->interpolate(batch, input, where, (const VrsRow *const[]){&rows[0], &rows[1]}, &result);
    return result.u[lane];
}

static uint32_t widen_attachment(void *user, const Group *group, Invocation *self, const Node *call, uint32_t value) {
    if (call->op != CALL_WIDEN_ATTACHMENT || !is_active(self))
        return value;
    VrsBatch *batch = ((const Rerun *)user)->run->batch;
    VrsRow sample = {0}, rows[3] = {0}, *parts[3][MAX_CALL_RESULTS] = {0};
    sample.u[self->index] = operand_value(self, call, 1);
    for (uint32_t n = 0; n < VRS_COUNT(rows); n++) {
        rows[n].u[self->index] = self->results[n];
        parts[n][call->immediate] = &rows[n];
    }
    batch->widen_attachment(batch, vrs_evaluate_descriptor(group, operand_value(self, call, 0)).texture, &sample,
                            parts[0], parts[1], parts[2]);
    for (uint32_t n = 0; n < VRS_COUNT(rows); n++)
        self->results[n] = rows[n].u[self->index];
    return self->results[0];
}

static bool keep_overwritten(Rerun *rerun, const Group *group, const Node *node) {
    const bool on_image = is_call(node, CALL_IMAGE_STORE) || is_call(node, CALL_IMAGE_ATOMIC);
    if (!on_image && !((is_call(node, CALL_STORE) || is_call(node, CALL_ATOMIC)) && node->detail < SPACE_WORKGROUP))
        return true;
    if (!VRS_RESERVE(&rerun->overwritten, &rerun->capacity, rerun->overwritten_count + group->count))
        return false;
    for (const Invocation *self = group->invocations; self < group->invocations + group->count; self++) {
        Overwritten *kept = &rerun->overwritten[rerun->overwritten_count];
        kept->size = width_bits(node->width) / CHAR_BIT;
        kept->at = !has_effects(self) ? NULL
                   : on_image         ? vrs_evaluate_texel(group, self, node, &kept->size)
                                      : vrs_evaluate_address(group, self, node);
        if (!kept->at)
            continue;
        VRS_ASSERT(kept->size <= sizeof kept->bytes);
        memcpy(kept->bytes, kept->at, kept->size);
        rerun->overwritten_count++;
    }
    return true;
}

/* All that can bear on the fragment: the order of the batch's atomics, its subgroup, or its quad. */
static Group *create_group(const Unit *unit, const Surroundings *around, const VrsShaderRun *run) {
    if (!run->batch)
        return vrs_group_create(unit, around, 0, unit->interface.workgroup_invocations);
    const uint32_t traits = unit->interface.traits;
    const uint32_t size = traits & VRS_SHADER_WRITES_MEMORY    ? VRS_LANES
                          : traits & VRS_SHADER_USES_SUBGROUPS ? VRS_SUBGROUP_SIZE
                                                               : 4;
    Group *group = vrs_group_create(unit, around, run->lane / size * size, size);
    for (uint32_t n = 0; group && n < size; n++) {
        Invocation *self = &group->invocations[n];
        self->helper = run->batch->helpers >> self->index & 1;
        self->waits_for = run->batch->lanes >> self->index & 1 ? 0 : NEVER_ACTIVE;
    }
    return group;
}

static bool run_group(Rerun *rerun, Group *group, VrsNodeWatcher *watch, void *user, VrsError *error) {
    for (uint32_t work = 0; group->next; work += group->count) {
        const Node *node = group->next;
        if (work > MOST_WORK)
            return vrs_fail(error, "the shader runs too long to be followed step by step");
        if (!keep_overwritten(rerun, group, node))
            return vrs_fail_memory(error);
        vrs_group_step(group);
        if (!watch(user, group, node))
            return false;
    }
    return true;
}

bool vrs_rerun(const Unit *unit, const VrsShaderRun *run, VrsNodeWatcher *watch, void *user, VrsError *error) {
    Rerun rerun = {run};
    for (uint32_t n = 0; run->batch && n < run->interface->input_count; n++) {
        const VrsVariable *input = &run->interface->inputs[n];
        rerun.inputs[input->slot][input->part] = &run->batch->rows[input->row];
    }
    Surroundings around = {&rerun,
                           run->bindings,
                           give_input,
                           give_interpolated,
                           .workgroup_memory = calloc(unit->workgroup_bytes + 1, 1),
                           .revise = widen_attachment};
    memcpy(around.workgroup_id, run->workgroup, sizeof run->workgroup);
    memcpy(around.workgroup_count, run->workgroup_count, sizeof run->workgroup_count);
    Group *group = around.workgroup_memory ? create_group(unit, &around, run) : NULL;
    const bool ok = group ? run_group(&rerun, group, watch, user, error) : vrs_fail_memory(error);
    for (size_t n = rerun.overwritten_count; n--;)
        memcpy(rerun.overwritten[n].at, rerun.overwritten[n].bytes, rerun.overwritten[n].size);
    free(rerun.overwritten);
    free(group);
    free(around.workgroup_memory);
    return ok;
}
