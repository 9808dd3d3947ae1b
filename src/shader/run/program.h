/* A compiled shader, and one run of it. */
#pragma once
#include "base/arena.h"
#include "base/assert.h"
#include "shader/ir/calls.h"
#include "shader/shader.h"
#include "shader/stores.h"
#include "simd/quad.h"
#include "simd/shader.h"

#include <stdatomic.h>

/* A row's number, or a scalar's with OPERAND_SCALAR set. */
typedef uint32_t Operand;
#define OPERAND_SCALAR 0x80000000u
#define OPERAND_ABSENT UINT32_MAX

enum { MAX_JOINED_LOADS = 32 };

typedef struct Call {
    CallKind kind;
    uint32_t detail, immediate, count;
    uint32_t bytes;     /* that a load or a store moves */
    uint32_t present;   /* a bit for each of the first 32 operands that is not absent */
    uint32_t following; /* of a load: it also does this many next calls, loads that differ in `immediate` and result */
    const Operand *operands;
    Operand results[BOUND_RESULTS];
} Call;

/* One operation on scalars: arithmetic, or else a call. */
typedef struct ScalarStep {
    uint32_t (*evaluate)(uint32_t a, uint32_t b, uint32_t c);
    uint32_t operands[3], result;
    uint32_t immediate;
    uint8_t kind, detail, bytes;
    uint8_t following; /* loads of words that differ from this one only in `immediate` */
} ScalarStep;

/* Runs from an instruction, as vrs_interpret() does. */
typedef struct MachineCode {
    void (*run)(const struct MachineCode *code, VrsMachine *machine, uint32_t first);
} MachineCode;

/* All that changes in a program. The thread whose run uses up the patience generates code, while others interpret. */
typedef struct Tier {
    _Atomic(const MachineCode *) code;
    _Atomic int64_t patience; /* in instructions interpreted, roughly */
    bool (*generate)(const VrsProgram *program);
} Tier;

struct VrsProgram {
    VrsArena arena; /* holds the program itself too */
    VrsInterface interface;
    VrsIsa isa;
    const VrsShaderKernels *kernels;
    const VrsInstruction *instructions;
    uint32_t instruction_count;
    Tier *tier;
    const Call *calls;
    const ScalarStep *steps; /* the first `bind_steps` run once per draw */
    uint32_t bind_steps;
    const uint32_t *constants; /* what all the scalars start as */
    uint32_t constant_scalars, shared_scalars, run_scalars, scalar_count;
    const uint32_t *tables;
    uint32_t table_bytes;
    const VrsLayoutBinding *layout;
    uint32_t layout_count;
    /* A batch's rows hold its values, then the saved lane masks, its scalars and its private arrays. A workgroup has
     * such rows for each of its batches, and then its shared memory. */
    uint32_t saved_row, scalar_row, private_row, batch_rows;
    uint32_t workgroup_bytes;
    uint32_t loop_budget; /* of one batch, in the cost units of simd/shader_ops.h */
};

typedef struct Run {
    VrsMachine machine; /* first, so that a machine leads to its run */
    const VrsProgram *program;
    const VrsBindings *bindings;
    VrsBatch *batch;   /* NULL in a compute shader */
    uint32_t *scalars; /* NULL if they are only read */
    VrsLaneMask helpers, demoted;
    VrsLaneMask fine_derivatives;                  /* all lanes or none, where the shader leaves the choice */
    VrsLaneMask in_strip;                          /* lanes whose next vertex continues a strip */
    uint32_t system_values[SYSTEM_INVOCATION + 1]; /* the last is that of lane 0 */
    uint32_t seen;                                 /* VrsOrderSeen bits, for all lanes together */
    uint8_t *workgroup_memory;
    const VrsInstruction *resume; /* after a barrier */
} Run;

typedef void CallFunction(Run *run, const Call *call);

CallFunction vrs_call_load, vrs_call_store, vrs_call_atomic, vrs_call_buffer_size;
CallFunction vrs_call_image, vrs_call_bound_lookup;
CallFunction vrs_call_derivative, vrs_call_active_only, vrs_call_ballot, vrs_call_shuffle, vrs_call_scan;

/* Not for a barrier. */
CallFunction *vrs_call_function(const Call *call);
void vrs_run_steps(Run *run, const ScalarStep *steps, uint32_t count);
/* `op` is an SpvOp. Returns what was there. */
uint32_t vrs_atomic(const Run *run, uint32_t op, uint32_t *word, uint32_t value, uint32_t comparator);

static inline bool is_observed(const Run *run) {
    return __builtin_expect(run->bindings->stores != NULL, false) && run->bindings->stores->stored;
}

static inline void report_store(const Run *run, uint32_t op, void *address, const void *value, uint32_t size) {
    const VrsStoreObserver *observer = run->bindings->stores;
    if (address)
        observer->stored(observer->user, &(VrsShaderStore){address, value, size, op, run->seen});
}

/* An operand of any kind, to be read lane by lane. An absent one is zero. */
typedef struct Lanes {
    const uint32_t *words;
    uint32_t mask;
} Lanes;

static inline Lanes lanes_of(const Run *run, Operand operand) {
    static const uint32_t zero = 0;
    if (operand < OPERAND_SCALAR)
        return (Lanes){run->machine.rows[operand].u, VRS_LANES - 1};
    return (Lanes){operand == OPERAND_ABSENT ? &zero : &run->machine.scalars[operand - OPERAND_SCALAR], 0};
}

static inline uint32_t in_lane(Lanes lanes, uint32_t lane) {
    return lanes.words[lane & lanes.mask];
}

static inline void fill_row(VrsRow *row, uint32_t value) {
    typedef uint32_t Words __attribute__((vector_size(16)));
#pragma GCC unroll 16
    for (uint32_t lane = 0; lane < VRS_LANES; lane += 4)
        *(Words *)&row->u[lane] = (Words){value, value, value, value};
}

/* An operand as a row, which is `spare` for a scalar and NULL if it is absent. */
static inline const VrsRow *row_of(const Run *run, Operand operand, VrsRow *spare) {
    if (operand == OPERAND_ABSENT)
        return NULL;
    if (operand < OPERAND_SCALAR)
        return &run->machine.rows[operand];
    fill_row(spare, in_lane(lanes_of(run, operand), 0));
    return spare;
}

/* NULL if nothing uses it. A call without effects has a first result, unless it has several. */
static inline VrsRow *result_of(const Run *run, const Call *call, uint32_t index) {
    return call->results[index] == OPERAND_ABSENT ? NULL : &run->machine.rows[call->results[index]];
}

static inline VrsDescriptor find_descriptor(const Run *run, uint32_t descriptor) {
    return vrs_read_descriptor(run->bindings, descriptor >> DESCRIPTOR_INDEX_BITS, descriptor & DESCRIPTOR_INDEX_MASK);
}

static inline VrsLaneMask lanes_alive(const Run *run) {
    return run->machine.active & ~run->machine.killed;
}

static inline VrsLaneMask lanes_with_effects(const Run *run) {
    return run->machine.active & ~run->helpers;
}

/* Where a derivative may look, the lanes beside an active one need their values too. */
static inline VrsLaneMask lanes_reading(const Run *run) {
    const VrsLaneMask lanes = run->machine.active;
    return run->program->interface.traits & VRS_SHADER_USES_QUADS ? vrs_whole_quads(lanes) : lanes;
}

#define FOR_EACH_LANE(lane, lanes)                                                                                     \
    for (VrsLaneMask left = (lanes), lane; left && ((lane) = __builtin_ctzll(left), true); left &= left - 1)
