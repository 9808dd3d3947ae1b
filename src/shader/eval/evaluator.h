/* The plain evaluator: it says what the IR means, one node and one invocation at a time. The vector back end is tested
 * against it, and shares with it only the IR and the lookups of src/image.
 *
 * A group of invocations goes through the nodes together. One invocation is enough unless the shader has
 * VRS_SHADER_USES_QUADS, which needs a quad, or VRS_SHADER_USES_SUBGROUPS, which needs a subgroup. */
#pragma once
#include "shader/ir/unit.h"

struct Group;
struct Invocation;

/* What the pipeline around the shader does. Invocations are named by Invocation.index. */
typedef struct Surroundings {
    void *user;
    const VrsBindings *bindings;
    uint32_t (*input)(void *user, uint32_t invocation, const VrsVariable *input);
    uint32_t (*interpolate)(void *user, uint32_t invocation, const VrsVariable *input, VrsSampling where,
                            const uint32_t arguments[2]);
    /* Of a geometry shader, in the order of Unit.outputs. Vertices past the most that it declares are dropped. */
    void (*emit_vertex)(void *user, uint32_t invocation, bool begins_strip, const uint32_t *outputs);
    uint32_t workgroup_id[3], workgroup_count[3];
    uint8_t *workgroup_memory; /* Unit.workgroup_bytes, zero at first */
    struct {
        void *data;
        size_t bytes;
    } records[2]; /* as VrsBatch has them */
    /* If not NULL, is asked after each call. It may give another value, and change Invocation.results. */
    uint32_t (*revise)(void *user, const struct Group *group, struct Invocation *self, const Node *call,
                       uint32_t value);
} Surroundings;

typedef struct Invocation {
    uint32_t index;    /* in the workgroup, or among those of a graphics stage that run together */
    uint32_t *values;  /* by Node.id */
    uint32_t *outputs; /* in the order of Unit.outputs */
    uint32_t *private_words;
    uint32_t results[BOUND_RESULTS]; /* of the last call that has several */
    uint32_t waits_for;              /* 0 while it is active; else the depth of the region whose end it waits for */
    bool leaving;                    /* met the condition of the last break */
    bool helper;                     /* the caller sets it for those that start so */
    bool discarded, killed;
    bool in_strip;
    uint32_t emitted;
} Invocation;

typedef struct Group {
    const Unit *unit;
    const Surroundings *around;
    const Node *next; /* NULL at the end */
    const Region *list;
    const Node *open[MAX_REGION_DEPTH + 1]; /* the beginnings of the regions that it is in, from 1 */
    uint32_t depth;
    uint32_t count;
    Invocation invocations[];
} Group;

/* Invocations `first` to `first + count - 1`, of a unit that is UNIT_LISTED. Returns NULL without memory; free() it. */
Group *vrs_group_create(const Unit *unit, const Surroundings *around, uint32_t first, uint32_t count);
/* Evaluates group->next. After a CALL_BARRIER, the caller brings the workgroup's other groups to it too. */
void vrs_group_step(Group *group);

/* An operation of simd/shader_ops.h. Any NaN that it computes has EVALUATED_NAN's bits, which no instruction set makes,
 * so a comparison shows where the compiler lets a NaN's bits be seen. */
uint32_t vrs_evaluate_op(VrsOpcode op, Width width, uint32_t a, uint32_t b, uint32_t c);
#define EVALUATED_NAN 0xffd55555u

/* The bytes that a load, a store or an atomic reaches, or NULL if they are outside its memory. */
uint8_t *vrs_evaluate_address(const Group *group, const Invocation *self, const Node *node);

/* The same for the texel of an image store or atomic, which has `*size` bytes. */
uint8_t *vrs_evaluate_texel(const Group *group, const Invocation *self, const Node *node, uint32_t *size);
/* The level of detail at which a CALL_SAMPLE reads, after biases and the sampler's clamps. */
float vrs_evaluate_lod(const Group *group, const Invocation *self, const Node *node);

static inline bool is_active(const Invocation *invocation) {
    return invocation->waits_for == 0;
}

/* An absent operand is zero. */
static inline uint32_t operand_value(const Invocation *invocation, const Node *node, uint32_t index) {
    return index < node->count && node->args[index] ? invocation->values[node->args[index]->id] : 0;
}
