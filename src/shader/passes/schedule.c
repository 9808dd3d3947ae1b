/* Orders the nodes between one branch and the next, so that machine code needs few registers and makes few calls.
 *
 * Nodes are linked into chains along the values that have one user, and the chains keep the order of the source. Loads
 * from one address come together, to be one call. */
#include "shader/passes/passes.h"

typedef struct Link {
    Node *next;        /* in its chain */
    Node *head, *tail; /* of its chain */
    uint32_t waiting;  /* of a tail: the operands of its chain that are not placed yet */
} Link;

typedef struct Scheduler {
    Node **from, **to;
    Link *links;         /* by position */
    uint32_t first, end; /* of the stretch being ordered */
    uint32_t count;
    bool memory_is_constant;
    Job *job;
} Scheduler;

static bool is_movable(const Scheduler *s, const Node *node) {
    return is_pure(node) || (s->memory_is_constant && is_call(node, CALL_LOAD) && node->detail < SPACE_WORKGROUP);
}

static bool is_in_stretch(const Scheduler *s, const Node *node) {
    return node && node->rate > RATE_DRAW && node->position >= s->first && node->position < s->end;
}

static Link *link_of(const Scheduler *s, const Node *node) {
    return &s->links[node->position];
}

static Link *chain_of(const Scheduler *s, const Node *node) {
    return link_of(s, link_of(s, node)->tail);
}

/* The latest operand that nothing else uses. A chain stops at a call, or a sum of many lookups would keep all their
 * results until the last. */
static Node *choose_previous(const Scheduler *s, const Node *node, uint32_t after_calls) {
    Node *chosen = NULL;
    for (uint32_t n = 0; is_row_arithmetic(node) && n < node->count; n++) {
        Node *arg = node->args[n];
        if (is_in_stretch(s, arg) && arg->position >= after_calls && is_row_arithmetic(arg) && arg->user_count == 1 &&
            (!chosen || arg->position > chosen->position))
            chosen = arg;
    }
    return chosen;
}

static void link_chains(Scheduler *s) {
    for (uint32_t at = s->first, after_calls = 0; at < s->end; at++) {
        Node *node = s->from[at], *previous = choose_previous(s, node, after_calls);
        s->links[at].head = previous ? link_of(s, previous)->head : node;
        if (previous)
            link_of(s, previous)->next = node;
        if (node->kind == NODE_CALL && is_varying(node))
            after_calls = at;
    }
    for (uint32_t at = s->end; at-- > s->first;) {
        Node *node = s->from[at], *next = s->links[at].next;
        s->links[at].tail = next ? link_of(s, next)->tail : node;
        for (uint32_t n = 0; n < node->count; n++)
            chain_of(s, node)->waiting += is_in_stretch(s, node->args[n]) && !link_of(s, node->args[n])->next;
    }
}

static void place_chain(Scheduler *s, const Node *tail) {
    for (Node *node = link_of(s, tail)->head; node; node = link_of(s, node)->next) {
        VRS_ASSERT(!node->scheduled);
        node->scheduled = true;
        s->to[s->count++] = node;
    }
    for (uint32_t n = 0; n < tail->user_count; n++)
        if (is_in_stretch(s, tail->users[n]))
            chain_of(s, tail->users[n])->waiting--;
}

/* The tail of a chain that can start, with a user of `node`. Searches from user `*next` on. */
static Node *chain_from(const Scheduler *s, const Node *node, uint32_t *next) {
    for (; is_row_arithmetic(node) && *next < node->user_count; ++*next) {
        const Node *user = node->users[*next];
        if (is_in_stretch(s, user) && is_row_arithmetic(user) && link_of(s, user)->head == user && !user->scheduled &&
            !chain_of(s, user)->waiting)
            return link_of(s, user)->tail;
    }
    return NULL;
}

/* A chain that starts with the last result finds it in a register. */
static void place_chains(Scheduler *s, const Node *tail) {
    place_chain(s, tail);
    uint32_t next = 0;
    for (const Node *following; (following = chain_from(s, tail, &next));) {
        place_chain(s, following);
        uint32_t onward = 0;
        if (chain_from(s, following, &onward) || link_of(s, following)->head != following) {
            tail = following;
            next = onward;
        }
    }
}

static void place_joined_loads(Scheduler *s, const Node *load) {
    if (!is_call(load, CALL_LOAD) || !is_movable(s, load))
        return;
    const Node *address = load->args[load->args[1]->rate > RATE_DRAW];
    for (uint32_t n = 0; address->rate > RATE_DRAW && n < address->user_count; n++) {
        const Node *user = address->users[n];
        vrs_job_spend(s->job, 1);
        if (is_in_stretch(s, user) && !user->scheduled && are_joined_loads(load, user))
            place_chain(s, user);
    }
}

static void order_stretch(Scheduler *s) {
    link_chains(s);
    /* Scalar work goes first, so that one call does it all. */
    for (uint32_t at = s->first; at < s->end; at++) {
        const Node *node = s->from[at];
        if (!is_varying(node) && !node->scheduled && !s->links[at].waiting && is_movable(s, node)) {
            place_chain(s, node);
            place_joined_loads(s, node);
        }
    }
    for (uint32_t at = s->first; at < s->end; at++) {
        if (!s->from[at]->scheduled && !s->links[at].next) {
            place_chains(s, s->from[at]);
            place_joined_loads(s, s->from[at]);
        }
    }
    VRS_ASSERT(s->count == s->end);
}

void vrs_pass_schedule(Unit *unit) {
    Scheduler s = {unit->order, JOB_NEW(unit->ir.job, Node *, unit->order_count),
                   JOB_NEW(unit->ir.job, Link, unit->order_count),
                   .memory_is_constant = !(unit->interface.traits & VRS_SHADER_WRITES_MEMORY), .job = unit->ir.job};
    while (s.count < unit->order_count) {
        s.first = s.end = s.count;
        while (s.end < unit->order_count && has_value(s.from[s.end]))
            s.end++;
        order_stretch(&s);
        if (s.end < unit->order_count)
            s.to[s.count++] = s.from[s.end];
    }
    unit->order = s.to;
    for (uint32_t at = 0; at < unit->order_count; at++)
        unit->order[at]->position = at;
}
