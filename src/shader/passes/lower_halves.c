/* The machine computes in single precision, so each operation on halves gets an explicit rounding. Rounding twice
 * changes no sum, product, quotient or root, as a float has over twice the digits of a half. */
#include "shader/passes/passes.h"

/* The operation that rounds its own result, or VRS_OP_COUNT. */
static VrsOpcode half_form(VrsOpcode op) {
    switch (op) {
    case VRS_OP_FDIV: return VRS_OP_HALF_DIV;
    case VRS_OP_SQRT: return VRS_OP_HALF_SQRT;
    case VRS_OP_EXP2: return VRS_OP_HALF_EXP2;
    case VRS_OP_LOG2: return VRS_OP_HALF_LOG2;
    case VRS_OP_SIN: return VRS_OP_HALF_SIN;
    case VRS_OP_COS: return VRS_OP_HALF_COS;
    case VRS_OP_ATAN2: return VRS_OP_HALF_ATAN2;
    default: return VRS_OP_COUNT;
    }
}

static bool keeps_halves(VrsOpcode op) {
    switch (op) {
    case VRS_OP_FNEG:
    case VRS_OP_FABS:
    case VRS_OP_FMIN:
    case VRS_OP_FMAX:
    case VRS_OP_CLAMP:
    case VRS_OP_NMIN:
    case VRS_OP_NMAX:
    case VRS_OP_FLOOR:
    case VRS_OP_ROUND:
    case VRS_OP_TRUNC: return true;
    default: return false;
    }
}

static bool needs_rounding(const Node *node) {
    if (node->kind != NODE_ARITHMETIC || node->width != WIDTH_HALF || node->op >= VRS_OP_HALF_DIV)
        return false;
    bool exact = keeps_halves(node->op);
    for (uint32_t n = 0; n < node->count; n++)
        exact &= vrs_ir_fits(node->args[n], WIDTH_HALF);
    return !exact;
}

/* The node becomes the rounding, so that its users need not be found. */
static void lower_list(Ir *ir, Region *region) {
    for (Node **link = &region->first, *node; (node = *link); link = &node->next) {
        if (!needs_rounding(node))
            continue;
        if (half_form(node->op) != VRS_OP_COUNT) {
            node->op = half_form(node->op);
            continue;
        }
        Node *single = *link = vrs_ir_node(ir, NODE_ARITHMETIC, node->count, node->args);
        single->op = node->op;
        single->rate = node->rate;
        single->origin = node->origin;
        single->region = node->region;
        single->next = node;
        node->op = VRS_OP_ROUND_HALF;
        node->immediate = 0;
        node->count = 1;
        node->args[0] = single;
    }
}

void vrs_pass_lower_halves(Unit *unit) {
    if (!unit->ir.has_halves)
        return;
    lower_list(&unit->ir, &unit->ir.per_draw);
    lower_list(&unit->ir, &unit->ir.body);
}
