/* Inputs, memory, images and discards. */
#include "shader/bounds/range.h"
#include "shader/ir/doubles.h"

#include <limits.h>

/* Private memory is there three times: low ends, high ends, and origins plus one, so that 0 is "never written". */
typedef enum Plane { PLANE_LOW, PLANE_HIGH, PLANE_ORIGIN } Plane;

/* ---- Inputs ---- */

static Node *input_part(Bounder *b, const Node *written, VrsPart part) {
    Ir *ir = b->ir;
    Unit *unit = b->unit;
    Node *node = vrs_ir_append(&ir->entry, vrs_ir_node(ir, NODE_INPUT, 0, NULL));
    node->region = &ir->entry;
    node->rate = RATE_VARYING;
    node->immediate = unit->input_count++;
    unit->inputs[node->immediate] = b->written->inputs[written->immediate];
    unit->inputs[node->immediate].part = part;
    return node;
}

Range vrs_bound_input(Bounder *b) {
    const uint32_t given = vrs_input_bounds(b, b->at);
    Range range = vrs_exact_range(input_part(b, b->at, given & VRS_INPUT_HAS_ENDS ? VRS_PART_LOW : VRS_PART_VALUE));
    Node **ends = facts_of(b, b->at)->ends;
    ends[0] = ends[1] = range.low;
    if (given & VRS_INPUT_HAS_ENDS) {
        Node *high = ends[1] = input_part(b, b->at, VRS_PART_HIGH);
        range = b->written->inputs[b->at->immediate].is_float ? vrs_ends(b, range.low, high, -INFINITY, INFINITY)
                                                              : (Range){RANGE_INTEGER, .low = range.low, .high = high};
    }
    if (given & VRS_INPUT_HAS_ORIGIN)
        vrs_add_origin(b, &range.origins, input_part(b, b->at, VRS_PART_ORIGIN));
    return range;
}

static Node *interpolate_end(Bounder *b, bool is_high, Node *x, Node *y) {
    Node *input = facts_of(b, b->at->args[0])->ends[is_high];
    return vrs_ir_call(b->ir, CALL_INTERPOLATE, b->at->detail, input->immediate, 3, (Node *[]){input, x, y});
}

/* An attribute is monotonic along any line, so its ends are at corners of the offset's range. */
static Range interpolate(Bounder *b) {
    Ir *ir = b->ir;
    Range place[2] = {0};
    Origins origins = vrs_range_of(b, b->at->args[0]).origins;
    for (uint32_t n = 0; n < 2 && b->at->args[1 + n]; n++) {
        place[n] = vrs_range_of(b, b->at->args[1 + n]);
        place[n] = b->at->detail == VRS_AT_OFFSET ? vrs_as_ends(b, place[n]) : vrs_as_exact(b, place[n]);
        vrs_add_origins(b, &origins, &place[n].origins);
    }
    Node *low = NULL, *high = NULL;
    for (uint32_t corner = 0; corner < (place[0].low == place[0].high && place[1].low == place[1].high ? 1 : 4);
         corner++) {
        Node *x = corner & 1 ? place[0].high : place[0].low, *y = corner & 2 ? place[1].high : place[1].low;
        Node *ends[] = {interpolate_end(b, false, x, y), interpolate_end(b, true, x, y)};
        low = low ? lesser(ir, low, ends[0]) : ends[0];
        high = high ? greater(ir, high, ends[1]) : ends[1];
    }
    Range result = vrs_ends(b, low, high, -INFINITY, INFINITY);
    result.origins = origins;
    return result;
}

/* ---- Memory ---- */

/* The operands as exact words, with all their origins. */
static Origins exact_operands(Bounder *b, uint32_t count, Node **words) {
    Origins origins = {0};
    for (uint32_t n = 0; n < count; n++) {
        Range operand = b->at->args[n] ? vrs_as_exact(b, vrs_range_of(b, b->at->args[n])) : (Range){0};
        words[n] = operand.low;
        vrs_add_origins(b, &origins, &operand.origins);
    }
    return origins;
}

/* Whether the shader writes what the present call reads. Bounds are not kept in buffers or images. */
static bool reads_own_stores(Bounder *b) {
    const bool is_image = !is_call(b->at, CALL_LOAD);
    if (!(b->written->interface.traits & VRS_SHADER_WRITES_MEMORY))
        return false;
    for (const Node *node = b->written->ir.body.first; node; node = node->next) {
        vrs_job_spend(b->ir->job, 1);
        const bool writes =
            is_image ? is_call(node, CALL_IMAGE_STORE) || is_call(node, CALL_IMAGE_ATOMIC)
                     : (is_call(node, CALL_STORE) || is_call(node, CALL_ATOMIC)) && node->detail < SPACE_WORKGROUP;
        if (writes && (node->args[0] == b->at->args[0] || !is_constant(node->args[0]) || !is_constant(b->at->args[0])))
            return true;
    }
    return false;
}

static Node *access_plane(Bounder *b, Plane plane, Node *const *args) {
    return vrs_ir_call(b->ir, b->at->op, SPACE_PRIVATE, b->at->immediate + plane * b->written->private_bytes,
                       b->at->count, args);
}

static Range load_private(Bounder *b, Node *const *pointer) {
    Ir *ir = b->ir;
    Range range = {facts_of(b, b->at)->is_float ? RANGE_ENDS : RANGE_INTEGER,
                   .low = access_plane(b, PLANE_LOW, pointer), .high = access_plane(b, PLANE_HIGH, pointer)};
    range = range.kind == RANGE_ENDS ? vrs_ends(b, range.low, range.high, -INFINITY, INFINITY) : vrs_as_exact(b, range);
    /* A store at an unsure index may have hit this word, which other lanes or a discard may then depend on. */
    vrs_add_origin(b, &range.origins, b->effects[EFFECT_ORIGIN]);
    Node *stored = access_plane(b, PLANE_ORIGIN, pointer);
    vrs_add_origin(
        b, &range.origins,
        OP3(SELECT, OP2(IEQ, stored, WORD(0)), WORD(b->at->origin | VRS_ORIGIN_UNDEFINED), OP2(ISUB, stored, WORD(1))));
    return range;
}

/* A store that may not happen leaves no bounds in its word, and one at an unsure index none at all. */
static void store_private(Bounder *b) {
    Ir *ir = b->ir;
    Node *args[3];
    Origins of_pointer = exact_operands(b, 2, args);
    b->effects[EFFECT_ORIGIN] = OP2(IMAX, b->effects[EFFECT_ORIGIN], vrs_greatest_origin(b, &of_pointer));
    Range value = vrs_range_of(b, b->at->args[2]);
    value = is_float_range(&value) ? vrs_as_ends(b, value) : vrs_as_exact(b, value);
    vrs_lose_if(b, &value, OP1(NOT, b->sure), NULL);
    Node *const words[] = {value.low, value.high, OP2(IADD, vrs_greatest_origin(b, &value.origins), WORD(1))};
    for (Plane plane = PLANE_LOW; plane <= PLANE_ORIGIN; plane++) {
        args[2] = words[plane];
        access_plane(b, plane, args);
    }
}

/* The same call on exact operands. */
static Node *repeat_call(Bounder *b, Node *const *args) {
    const Node *call = b->at;
    if (is_pure(call)) {
        Node shape = {NODE_CALL,
                      call->op,
                      call->count ? RATE_DRAW : call->rate,
                      call->width,
                      .detail = call->detail,
                      .count = call->count,
                      .immediate = call->immediate};
        return vrs_ir_pure(b->ir, &shape, args);
    }
    Node *copy = vrs_ir_call(b->ir, call->op, call->detail, call->immediate, call->count, args);
    copy->width = call->width;
    return copy;
}

static Range load(Bounder *b) {
    Ir *ir = b->ir;
    const Space space = b->at->detail;
    Node *pointer[2];
    Origins origins = exact_operands(b, 2, pointer);
    Range range = space == SPACE_PRIVATE ? load_private(b, pointer) : vrs_exact_range(repeat_call(b, pointer));
    vrs_add_later_origins(b, &origins, &range.origins);
    range.origins = origins;
    if ((space == SPACE_STORAGE_BUFFER || space == SPACE_ADDRESS) && reads_own_stores(b))
        vrs_lose_if(b, &range, WORD(ALL_ONES), NULL);
    /* Past the end even robust access may give any value of the buffer, so this is not called a fault. */
    if ((space == SPACE_UNIFORM_BUFFER || space == SPACE_STORAGE_BUFFER) && !is_constant(b->at->args[1])) {
        Node *size = vrs_ir_pure(ir, &(Node){NODE_CALL, CALL_BUFFER_SIZE, RATE_DRAW, .count = 1}, pointer);
        Node *before = WORD(b->at->immediate + width_bits(b->at->width) / CHAR_BIT - 1);
        vrs_lose_if(b, &range, OP1(NOT, OP2(ULT, pointer[1], OP2(ISUB, OP2(UMAX, size, before), before))), NULL);
    }
    return range;
}

/* ---- Images ---- */

static void set_results(Bounder *b, const Range results[MAX_CALL_RESULTS]) {
    for (const Node *node = b->at->next; node && node->kind == NODE_RESULT; node = node->next)
        set_range(b, node, results[node->immediate]);
}

static bool is_subpass_load(const Bounder *b) {
    const Node *layer = b->at->args[IMAGE_LAYER];
    return layer && layer->kind == NODE_INPUT &&
           b->written->inputs[layer->immediate].slot == VRS_SLOT_ATTACHMENT_TEXEL + 2;
}

static Range texel_range(Bounder *b, Node *const *args, Node *const *bounds, uint32_t component) {
    Ir *ir = b->ir;
    Node *low = bounds[BOUND_LOW + component], *high = bounds[BOUND_HIGH + component], *widened[MAX_CALL_RESULTS] = {0};
    if (is_subpass_load(b)) {
        Node *operands[] = {args[IMAGE_TEXTURE], args[IMAGE_SAMPLE], low, high};
        vrs_ir_results(ir, vrs_ir_call(ir, CALL_WIDEN_ATTACHMENT, 0, component, VRS_COUNT(operands), operands),
                       widened);
        low = widened[0];
        high = widened[1];
    }
    Range range = b->at->detail & IMAGE_FLOAT_TEXELS || b->at->op == CALL_QUERY_LOD
                      ? vrs_ends(b, low, high, -INFINITY, INFINITY)
                      : (Range){RANGE_INTEGER, .low = low, .high = high};
    if (range.kind == RANGE_INTEGER)
        vrs_lose_if(b, &range, OP2(ILT, high, low), NULL);
    if (widened[2])
        vrs_add_origin(b, &range.origins, widened[2]);
    vrs_lose_if(b, &range, bounds[BOUND_UNDEFINED], bounds[BOUND_UNDEFINED]);
    return range;
}

static void look_up(Bounder *b) {
    Ir *ir = b->ir;
    const Node *call = b->at;
    Node *args[BOUND_OPERANDS] = {0}, *bounds[BOUND_RESULTS];
    Range all = {0}, coordinates = {0};
    Node *is_unbounded[2] = {WORD(0), WORD(0)};
    for (uint32_t n = 0; n < IMAGE_OPERANDS; n++) {
        if (!call->args[n])
            continue;
        const bool is_float = call->op != CALL_FETCH && ((n >= IMAGE_COORD && n <= IMAGE_LAYER) || n >= IMAGE_DREF);
        const bool is_coordinate = n >= IMAGE_COORD && n < IMAGE_LAYER;
        Range x = vrs_range_of(b, call->args[n]);
        x = n < IMAGE_COORD ? vrs_as_exact(b, x) : is_float ? vrs_as_ends(b, x) : vrs_as_integer(b, x);
        args[n] = x.low;
        args[BOUND_HIGH_ENDS + n] = x.high == x.low ? NULL : x.high;
        vrs_add_origins(b, is_coordinate ? &coordinates.origins : &all.origins, &x.origins);
        if (is_float)
            is_unbounded[is_coordinate] = OP2(OR, is_unbounded[is_coordinate], vrs_is_unbounded(b, x));
    }
    vrs_lose_if(b, &all, is_unbounded[false], NULL);
    vrs_lose_if(b, &coordinates, is_unbounded[true], NULL);
    vrs_add_origins(b, &all.origins, &coordinates.origins);
    if (call->detail & IMAGE_IMPLICIT_LOD)
        vrs_require_quad(b, &all, &coordinates.origins);
    if (call->op == CALL_FETCH && reads_own_stores(b))
        vrs_lose_if(b, &all, WORD(ALL_ONES), NULL);
    const uint32_t kind = call->op | call->immediate << BOUND_KIND_BITS;
    vrs_ir_results(ir, vrs_ir_call(ir, CALL_BOUND_LOOKUP, call->detail, kind, BOUND_OPERANDS, args), bounds);
    Range results[MAX_CALL_RESULTS];
    for (uint32_t n = 0; n < MAX_CALL_RESULTS; n++) {
        results[n] = texel_range(b, args, bounds, n);
        const Origins own = results[n].origins;
        results[n].origins = all.origins;
        vrs_add_later_origins(b, &results[n].origins, &own);
    }
    set_results(b, results);
}

/* ---- The rest ---- */

static void call_exactly(Bounder *b) {
    Node *args[IMAGE_OPERANDS], *words[MAX_CALL_RESULTS];
    VRS_ASSERT(b->at->count <= IMAGE_OPERANDS);
    const Origins origins = exact_operands(b, b->at->count, args);
    Node *call = repeat_call(b, args);
    const bool has_results = b->at->next && b->at->next->kind == NODE_RESULT;
    if (has_results)
        vrs_ir_results(b->ir, call, words);
    Range results[MAX_CALL_RESULTS];
    for (uint32_t n = 0; n < MAX_CALL_RESULTS; n++) {
        results[n] = vrs_exact_range(has_results ? words[n] : call);
        results[n].origins = origins;
        if (is_call(b->at, CALL_DOUBLE) && b->at->immediate != DOUBLE_IS_EXACT) /* see spirv/double_bounds.c */
            vrs_lose_if(b, &results[n], vrs_ir_constant(b->ir, ALL_ONES), NULL);
    }
    set_range(b, b->at, results[0]);
    set_results(b, results);
}

/* Only lanes that must discard do. */
static void discard(Bounder *b) {
    Ir *ir = b->ir;
    vrs_ir_open(ir, REGION_IF, b->sure);
    vrs_ir_call(ir, b->at->op, 0, 0, 0, NULL);
    vrs_ir_close(ir);
    b->effects[EFFECT_MAY_DISCARD] = WORD(ALL_ONES);
    b->has_killed |= b->at->op == CALL_KILL;
    b->whole_quads = NULL;
}

void vrs_bound_call(Bounder *b) {
    Ir *ir = b->ir;
    Range result = vrs_exact_range(WORD(0));
    if (b->at->op <= CALL_ATOMIC && is_shared_space(b->at->detail)) {
        set_range(b, b->at, vrs_bound_shared(b));
        return;
    }
    switch ((CallKind)b->at->op) {
    case CALL_SAMPLE:
    case CALL_GATHER:
    case CALL_QUERY_LOD:
    case CALL_FETCH: look_up(b); return;
    case CALL_LOAD: result = load(b); break;
    case CALL_STORE:
        if (b->at->detail == SPACE_PRIVATE)
            store_private(b);
        break;
    case CALL_ATOMIC:
    case CALL_IMAGE_ATOMIC: vrs_lose_if(b, &result, WORD(ALL_ONES), NULL); break;
    case CALL_BARRIER: repeat_call(b, NULL); break;
    case CALL_FENCE:
    case CALL_IMAGE_STORE: break;
    case CALL_DERIVATIVE:
    case CALL_ACTIVE_ONLY:
    case CALL_BALLOT:
    case CALL_SHUFFLE:
    case CALL_SCAN: result = vrs_bound_between_lanes(b); break;
    case CALL_IS_HELPER:
        result = (Range){RANGE_BOOLEAN, .low = repeat_call(b, NULL)};
        result.high = OP2(OR, result.low, b->effects[EFFECT_MAY_DISCARD]);
        break;
    case CALL_DEMOTE:
    case CALL_KILL: discard(b); break;
    case CALL_INTERPOLATE: result = interpolate(b); break;
    case CALL_EMIT_VERTEX:
    case CALL_END_PRIMITIVE: vrs_bound_emit(b); break;
    default: call_exactly(b); return;
    }
    set_range(b, b->at, result);
}
