/* The IR as text. docs/shaders.md shows how to read it. */
#include "base/util.h"
#include "shader/ir/spirv_name.h"
#include "shader/ir/unit.h"

#include <ctype.h>
#include <math.h>
#include <spirv/unified1/spirv.h>

enum { ORIGIN_COLUMN = 64, MAX_INDENTED_DEPTH = 16 };

#define OP_NAME(name, ...) #name,
static const char *const op_names[VRS_OP_COUNT] = {VRS_OPS(OP_NAME)};

#define CALL_NAME(name) [CALL_##name] = #name
static const char *const call_names[CALL_KINDS] = {
    CALL_NAME(LOAD),         CALL_NAME(STORE),         CALL_NAME(ATOMIC),       CALL_NAME(BUFFER_SIZE),
    CALL_NAME(FENCE),        CALL_NAME(SAMPLE),        CALL_NAME(GATHER),       CALL_NAME(QUERY_LOD),
    CALL_NAME(FETCH),        CALL_NAME(QUERY_SIZE),    CALL_NAME(QUERY_COUNTS), CALL_NAME(IMAGE_STORE),
    CALL_NAME(IMAGE_ATOMIC), CALL_NAME(DIVIDE_WIDE),   CALL_NAME(DERIVATIVE),   CALL_NAME(ACTIVE_ONLY),
    CALL_NAME(BALLOT),       CALL_NAME(SHUFFLE),       CALL_NAME(SCAN),         CALL_NAME(SYSTEM_VALUE),
    CALL_NAME(IS_HELPER),    CALL_NAME(DEMOTE),        CALL_NAME(KILL),         CALL_NAME(INTERPOLATE),
    CALL_NAME(EMIT_VERTEX),  CALL_NAME(END_PRIMITIVE), CALL_NAME(BARRIER),      CALL_NAME(WIDEN_ATTACHMENT),
    CALL_NAME(FORMULA),      CALL_NAME(OPAQUE),        CALL_NAME(BOUND_LOOKUP), CALL_NAME(DOUBLE),
};

static const char *const kind_names[] = {"constant", "input", "",      "",       "result", "variable", "move", "if",
                                         "loop",     "break", "leave", "repeat", "end",    "output",   "mark"};
static const char *const width_names[] = {"32", "i8", "i16", "f16"};
static const char *const rate_names[] = {"constant", "draw", "uniform", "varying"};
static const char *const move_names[] = {"entering", "repeating", "leaving"};
static const char *const space_names[] = {"push", "tables", "uniform", "storage", "address", "workgroup", "private"};
static const char *const image_operand_names[IMAGE_OPERANDS] = {
    "image",   "sampler", "x",    "y",    "z",    "layer", "offset.x", "offset.y", "offset.z", "sample", "dref", "lod",
    "min_lod", "dx.x",    "dx.y", "dx.z", "dy.x", "dy.y",  "dy.z",     "r",        "g",        "b",      "a"};

/* Each of these returns the number of characters. */

static int print_lower(const char *name, FILE *file) {
    for (const char *at = name; *at; at++)
        fputc(tolower(*at), file);
    return (int)strlen(name);
}

static int print_slot(const VrsVariable *variable, FILE *file) {
    static const char *const parts[VRS_PARTS] = {"", " low", " high", " origin", " widener"};
    if (variable->slot >= VRS_SLOT_BUILT_INS)
        return fprintf(file, " slot %u%s", variable->slot, parts[variable->part]);
    return fprintf(file, " location %u.%c%s", variable->slot / 4, "xyzw"[variable->slot % 4], parts[variable->part]);
}

static int print_call(const Node *node, FILE *file) {
    int length = print_lower(call_names[node->op], file);
    if (node->op == CALL_LOAD || node->op == CALL_STORE)
        return length + fprintf(file, " %s+%u", space_names[node->detail], node->immediate);
    if (node->op == CALL_ATOMIC)
        length += fprintf(file, " %s", space_names[node->detail]);
    if (node->op == CALL_ATOMIC || node->op == CALL_IMAGE_ATOMIC)
        return length + fprintf(file, " %s", vrs_spirv_name("Op", node->immediate).text);
    return length + (node->detail || node->immediate ? fprintf(file, "[%u, %u]", node->detail, node->immediate) : 0);
}

static int print_operation(const Unit *unit, const Node *node, FILE *file) {
    int length = fprintf(file, "%s", kind_names[node->kind]);
    switch ((NodeKind)node->kind) {
    case NODE_CONSTANT:
        length += fprintf(file, " %#x", node->immediate);
        return length + (isnormal(constant_float(node)) ? fprintf(file, " (%.9g)", constant_float(node)) : 0);
    case NODE_INPUT:
        length += print_slot(&unit->inputs[node->immediate], file);
        return length + (unit->inputs[node->immediate].vertex
                             ? fprintf(file, " of vertex %u", unit->inputs[node->immediate].vertex)
                             : 0);
    case NODE_OUTPUT: return length + print_slot(&unit->outputs[node->immediate], file);
    case NODE_ARITHMETIC:
        length = print_lower(op_names[node->op], file);
        return length + fprintf(file, "%s", node->immediate ? " precise" : "");
    case NODE_CALL: return print_call(node, file);
    case NODE_RESULT: return length + fprintf(file, " %u of", node->immediate);
    case NODE_MOVE: return length + fprintf(file, " %s %%%u <-", move_names[node->op], node->target->id);
    case NODE_IF:
    case NODE_BREAK: return length + fprintf(file, "%s", node->immediate ? " not" : "");
    default: return length;
    }
}

static void print_line(const Unit *unit, const Node *node, int indent, FILE *file) {
    int length = fprintf(file, "%*s", indent, "");
    if (has_value(node))
        length += fprintf(file, "%%%u:%s = ", node->id, width_names[node->width]);
    length += print_operation(unit, node, file);
    bool on_image = node->kind == NODE_CALL && node->op >= CALL_SAMPLE && node->op <= CALL_IMAGE_ATOMIC;
    for (uint32_t n = 0; n < node->count; n++)
        if (node->args[n])
            length += fprintf(file, " %s%s%%%u", on_image ? image_operand_names[n] : "", on_image ? "=" : "",
                              node->args[n]->id);
    fprintf(file, "%*s ;", VRS_MAX(ORIGIN_COLUMN - length, 0), "");
    if (has_value(node) && unit->progress >= UNIT_RATED)
        fprintf(file, " %s,", rate_names[node->rate]);
    if (has_value(node) && unit->progress == UNIT_ALLOCATED && (node->stored || !is_varying(node)))
        fprintf(file, " %s %u,", node->stored ? "row" : "scalar", node->home);
    fprintf(file, " Op%s at word %u", vrs_spirv_name("Op", unit->ir.code[node->origin] & SpvOpCodeMask).text,
            node->origin);
    const SourceLine *source = vrs_unit_source_line(unit, node);
    if (source)
        fprintf(file, ", %.200s:%u", source->file, source->line);
    fputc('\n', file);
}

void vrs_node_print(const Unit *unit, const Node *node, FILE *file) {
    print_line(unit, node, 0, file);
}

typedef struct Printer {
    const Unit *unit;
    FILE *file;
    int depth;
} Printer;

static void print_indented(void *context, Node *node) {
    Printer *printer = context;
    printer->depth -= node->kind == NODE_END;
    print_line(printer->unit, node, 2 * VRS_CLAMP(printer->depth, 0, MAX_INDENTED_DEPTH), printer->file);
    printer->depth += node->kind == NODE_IF || node->kind == NODE_LOOP;
}

void vrs_unit_print(const Unit *unit, FILE *file) {
    vrs_unit_visit(unit, print_indented, &(Printer){unit, file});
}
