/* Making nodes, sharing equal ones, and choosing the region that each goes in. */
#include "shader/ir/ir.h"

#include "base/util.h"

enum { FIRST_BUCKETS = 256, MAX_PROBES = 16, STEPS_PER_LOOKUP = 4 };

void vrs_ir_init(Ir *ir, Job *job, const uint32_t *code) {
    *ir = (Ir){.job = job,
               .code = code,
               .region = &ir->body,
               .buckets = JOB_NEW(job, Node *, FIRST_BUCKETS),
               .bucket_mask = FIRST_BUCKETS - 1};
}

Node *vrs_ir_node(Ir *ir, NodeKind kind, uint32_t count, Node *const *args) {
    VRS_ASSERT(count <= UINT16_MAX);
    Node *node = vrs_job_alloc(ir->job, 1, sizeof *node + count * sizeof(Node *));
    node->kind = kind;
    node->count = count;
    node->rate = RATE_UNIFORM;
    node->region = ir->region;
    for (uint32_t n = 0; n < count; n++)
        node->args[n] = args[n];
    node->id = ir->node_count++;
    node->origin = ir->job->instruction ? ir->job->instruction - ir->code : 0;
    return node;
}

static void append_list(Region *region, Node *first, Node *last) {
    *(region->last ? &region->last->next : &region->first) = first;
    region->last = last;
}

Node *vrs_ir_append(Region *region, Node *node) {
    append_list(region, node, node);
    return node;
}

static uint32_t hash_node(const Node *shape, Node *const *args) {
    const uint64_t golden = 0x9e3779b97f4a7c15u;
    uint64_t hash = (shape->immediate | (uint64_t)(shape->kind << 16 | shape->op << 8 | shape->detail) << 32) * golden;
    for (uint32_t n = 0; n < shape->count; n++)
        hash = ((hash ^ hash >> 29) + args[n]->id) * golden;
    return (hash ^ hash >> 31) * golden >> 40;
}

static bool is_same(const Node *node, const Node *shape, Node *const *args) {
    if (node->immediate != shape->immediate || node->kind != shape->kind || node->op != shape->op ||
        node->width != shape->width || node->detail != shape->detail || node->count != shape->count)
        return false;
    for (uint32_t n = 0; n < node->count; n++)
        if (node->args[n] != args[n])
            return false;
    return true;
}

static Region *choose_region(Ir *ir, const Node *node) {
    if (node->rate <= RATE_DRAW)
        return &ir->per_draw;
    Region *region = ir->region;
    if (!region->loop)
        return region;
    uint32_t needed_depth = 0;
    for (uint32_t n = 0; n < node->count; n++) {
        const Region *source = node->args[n]->region;
        while (source->closed)
            source = source->parent;
        vrs_job_spend(ir->job, node->args[n]->region->depth - source->depth);
        needed_depth = VRS_MAX(needed_depth, source->depth);
    }
    while (region->loop && region->loop->depth > needed_depth)
        region = region->loop->parent;
    return region;
}

static void add_to_bucket(Node **bucket, Node *node) {
    node->same_hash = *bucket;
    *bucket = node;
}

static void grow_buckets(Ir *ir) {
    uint32_t mask = 4 * ir->bucket_mask + 3;
    Node **buckets = JOB_NEW(ir->job, Node *, mask + 1);
    for (uint32_t n = 0; n <= ir->bucket_mask; n++) {
        for (Node *node = ir->buckets[n], *next; node; node = next) {
            next = node->same_hash;
            if (!node->region->closed)
                add_to_bucket(&buckets[hash_node(node, node->args) & mask], node);
        }
    }
    ir->buckets = buckets;
    ir->bucket_mask = mask;
}

Node *vrs_ir_pure(Ir *ir, const Node *shape, Node *const *args) {
    vrs_job_spend(ir->job, STEPS_PER_LOOKUP);
    if (ir->node_count > 2 * ir->bucket_mask)
        grow_buckets(ir);
    Node **bucket = &ir->buckets[hash_node(shape, args) & ir->bucket_mask];
    uint32_t probes = 0;
    for (Node **link = bucket; *link && probes++ < MAX_PROBES;) {
        if ((*link)->region->closed)
            *link = (*link)->same_hash;
        else if (is_same(*link, shape, args))
            return *link;
        else
            link = &(*link)->same_hash;
    }
    Node *node = vrs_ir_node(ir, shape->kind, shape->count, args);
    node->op = shape->op;
    node->width = shape->width;
    ir->has_halves |= shape->width == WIDTH_HALF;
    node->detail = shape->detail;
    node->immediate = shape->immediate;
    node->rate = shape->rate;
    for (uint32_t n = 0; n < node->count; n++) {
        node->rate = VRS_MAX(node->rate, args[n]->rate);
        node->partial |= args[n]->partial;
    }
    add_to_bucket(bucket, node);
    node->region = choose_region(ir, node);
    return vrs_ir_append(node->region, node);
}

Node *vrs_ir_constant(Ir *ir, uint32_t bits) {
    return vrs_ir_pure(ir, &(Node){.kind = NODE_CONSTANT, .immediate = bits}, NULL);
}

Node *vrs_ir_call(Ir *ir, CallKind kind, uint32_t detail, uint32_t immediate, uint32_t count, Node *const *args) {
    Node *node = vrs_ir_node(ir, NODE_CALL, count, args);
    node->op = kind;
    node->detail = detail;
    node->immediate = immediate;
    node->rate = kind == CALL_LOAD && detail != SPACE_PRIVATE ? RATE_UNIFORM : RATE_VARYING;
    for (uint32_t n = 0; n < count; n++)
        node->partial |= args[n] && args[n]->partial;
    return vrs_ir_append(ir->region, node);
}

void vrs_ir_results(Ir *ir, Node *call, Node *results[]) {
    for (uint32_t n = 0; n < (call->op == CALL_BOUND_LOOKUP ? BOUND_RESULTS : MAX_CALL_RESULTS); n++) {
        results[n] = vrs_ir_append(ir->region, vrs_ir_node(ir, NODE_RESULT, 1, &call));
        results[n]->immediate = n;
        results[n]->rate = RATE_VARYING;
        results[n]->partial = call->partial;
    }
}

Node *vrs_ir_for_quad(Ir *ir, Node *value) {
    if (!value->partial)
        return value;
    Node *defined = vrs_ir_call(ir, CALL_ACTIVE_ONLY, 0, 0, 1, &value);
    defined->partial = false;
    return defined;
}

void vrs_ir_open(Ir *ir, RegionKind kind, Node *condition) {
    Region *parent = ir->region;
    if (parent->depth == MAX_REGION_DEPTH)
        vrs_job_fail(ir->job, "over %d conditions are in force at once", MAX_REGION_DEPTH);
    Region *region = ir->region = JOB_NEW(ir->job, Region, 1);
    *region = (Region){
        .kind = kind,
        .parent = parent,
        .loop = kind == REGION_LOOP ? region : parent->loop,
        .condition = condition,
        .depth = parent->depth + 1,
        .loop_depth = parent->loop_depth + (kind == REGION_LOOP),
        .conditional = parent->conditional || kind != REGION_PLAIN,
    };
}

void vrs_ir_abandon(Ir *ir) {
    VRS_ASSERT(ir->region->parent && !ir->region->closed);
    ir->region->closed = true;
    ir->region = ir->region->parent;
}

void vrs_ir_close(Ir *ir) {
    Region *region = ir->region, *parent = region->parent;
    vrs_ir_abandon(ir);
    if (region->kind == REGION_PLAIN) {
        for (Node *node = region->first; node; node = node->next) {
            vrs_job_spend(ir->job, 1);
            node->region = node->region == region ? parent : node->region;
        }
        if (region->first)
            append_list(parent, region->first, region->last);
        return;
    }
    bool is_if = region->kind == REGION_IF;
    Node *begin = vrs_ir_append(parent, vrs_ir_node(ir, is_if ? NODE_IF : NODE_LOOP, is_if, &region->condition));
    if (region->first)
        append_list(parent, region->first, region->last);
    begin->link = vrs_ir_append(parent, vrs_ir_node(ir, NODE_END, 0, NULL));
    begin->link->link = begin;
}

Node *vrs_ir_move(Ir *ir, MoveKind kind, Node *variable, Node *value) {
    VRS_ASSERT(variable->kind == NODE_VARIABLE);
    Node *move = vrs_ir_node(ir, NODE_MOVE, 1, &value);
    move->op = kind;
    move->target = variable;
    move->link = variable->link;
    return variable->link = move;
}
