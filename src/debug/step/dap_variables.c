#include "debug/step/dap_variables.h"

#include "base/array.h"
#include "base/error.h"
#include "base/json.h"
#include "base/text.h"
#include "base/util.h"
#include "debug/invocation/leaf.h"
#include "debug/invocation/results.h"

#include <stdlib.h>

typedef enum NodeKind { NODE_SCOPE, NODE_RESULTS, NODE_COMPOSITE, NODE_LEAF } NodeKind;

typedef struct VrsTreeNode {
    NodeKind kind;
    const VrsStop *frame; /* of a scope, or of the results of its line */
    uint32_t scopes;
    VrsWatched composite; /* without the cells of a variable, which are found anew */
    VrsLeaf leaf, quad[4];
    bool has_quad;
    uint32_t running;
} VrsTreeNode;

typedef struct Children {
    VrsVariableTree *tree;
    json_t *list;
} Children;

/* Its number, or NULL when memory runs out. */
static json_t *add_node(VrsVariableTree *tree, VrsTreeNode node) {
    if (!VRS_RESERVE(&tree->items, &tree->capacity, tree->count + 1))
        return NULL;
    tree->items[tree->count++] = node;
    return json_integer((json_int_t)tree->count);
}

static json_t *leaf_text(const VrsLeaf *leaf) {
    VrsText text;
    if (!vrs_text_begin(&text, NULL))
        return NULL;
    vrs_print_leaf(text.stream, leaf);
    return vrs_json_take_text(vrs_text_finish(&text, NULL));
}

/* `key` is "value" or "result". */
static json_t *describe(VrsVariableTree *tree, const char *key, const VrsWatched *watched) {
    const VrsDataType *type = watched->part.type;
    VrsTreeNode node = {NODE_COMPOSITE, .composite = *watched};
    node.composite.view.cells = NULL;
    if (vrs_is_leaf(type))
        node = (VrsTreeNode){NODE_LEAF, .leaf = vrs_leaf_at(&watched->view, watched->part)};
    json_t *json = json_object();
    vrs_json_put(&json, key, vrs_is_leaf(type) ? leaf_text(&node.leaf) : vrs_json_text(type->name));
    vrs_json_put(&json, "type", vrs_json_text(type->name));
    vrs_json_put(&json, "variablesReference", add_node(tree, node));
    return json;
}

static void add_child(Children *children, json_t *name, json_t *json) {
    vrs_json_put(&json, "name", name);
    vrs_json_append(&children->list, json);
}

static void add_text(Children *children, json_t *name, json_t *value) {
    add_child(children, name, json_pack("{sosi}", "value", value, "variablesReference", 0));
}

static void add_parts(Children *children, const VrsWatched *whole) {
    VrsWatched part = *whole;
    for (uint32_t n = 0; children->list && vrs_next_part(&whole->view, whole->part, &n, &part.part); n++) {
        const char *member = vrs_part_of(whole->part.type, n).name;
        add_child(children, member ? vrs_json_text(member) : json_sprintf("[%u]", n),
                  describe(children->tree, "value", &part));
    }
}

static bool add_variable(void *user, const VrsWatched *variable) {
    Children *children = user;
    const char *name = variable->binding->name.symbol->name;
    if (*name || vrs_is_leaf(variable->part.type))
        add_child(children, vrs_json_text(name), describe(children->tree, "value", variable));
    else
        add_parts(children, variable);
    return children->list;
}

static void add_result(void *user, const VrsResult *result) {
    Children *children = user;
    VrsTreeNode node = {NODE_LEAF, .leaf = result->leaf, .has_quad = result->quad, .running = result->running};
    for (uint32_t n = 0; result->quad && n < 4; n++)
        node.quad[n] = result->quad[n];
    add_child(children, vrs_json_text(result->name),
              json_pack("{soso}", "value", leaf_text(&result->leaf), "variablesReference",
                        result->leaf.length ? add_node(children->tree, node) : json_integer(0)));
}

static bool add_details(Children *children, const VrsTreeNode *node) {
    const VrsRecording *recording = children->tree->debugger->invocation.recording;
    VrsText text;
    if (!vrs_text_begin(&text, NULL))
        return false;
    vrs_print_leaf_bounds(text.stream, recording, &node->leaf);
    add_text(children, json_string("bounds"), vrs_json_take_text(vrs_text_finish(&text, NULL)));
    for (uint32_t corner = 0; node->has_quad && corner < 4; corner++) {
        if (!vrs_text_begin(&text, NULL))
            return false;
        vrs_print_corner(text.stream, recording, corner, node->running);
        add_text(children, vrs_json_take_text(vrs_text_finish(&text, NULL)), leaf_text(&node->quad[corner]));
    }
    return true;
}

static bool add_children(Children *children, VrsTreeNode node) {
    const VrsDebugger *d = children->tree->debugger;
    if (node.kind == NODE_SCOPE)
        return vrs_list_variables(d, node.frame, node.scopes, add_variable, children);
    if (node.kind == NODE_RESULTS)
        return vrs_list_results(d->invocation.recording, node.frame->visit->first, node.frame->visit->end, add_result,
                                children);
    if (node.kind == NODE_LEAF)
        return add_details(children, &node);
    VrsWatched whole = node.composite;
    const bool ok = !whole.binding || vrs_watch_variable(&whole, d, whole.binding);
    whole.part = node.composite.part;
    if (ok)
        add_parts(children, &whole);
    free(whole.view.cells);
    return ok;
}

static json_t *checked(json_t *json, VrsError *error) {
    if (!json)
        vrs_fail_memory(error);
    return json;
}

json_t *vrs_tree_variables(VrsVariableTree *tree, json_int_t number, VrsError *error) {
    if (number < 1 || (size_t)number > tree->count) {
        vrs_fail(error, "variablesReference is not one that was given at this stop");
        return NULL;
    }
    Children children = {tree, json_array()};
    if (add_children(&children, tree->items[number - 1]))
        return checked(json_pack("{so}", "variables", children.list), error);
    json_decref(children.list);
    return checked(NULL, error);
}

json_t *vrs_tree_scopes(VrsVariableTree *tree, const VrsStop *frame, VrsError *error) {
    static const struct {
        const char *name;
        uint32_t scopes;
    } kinds[] = {{"Locals", VRS_SCOPE_LOCALS},
                 {"This line gives", 0},
                 {"Inputs", VRS_SCOPE_INPUTS},
                 {"Outputs and globals", VRS_SCOPE_GLOBALS},
                 {"Buffers", VRS_SCOPE_RESOURCES}};
    json_t *list = json_array();
    for (size_t n = 0; n < VRS_COUNT(kinds) && tree->debugger->invocation.recording; n++) {
        if (!frame->visit && !(kinds[n].scopes & ~VRS_SCOPE_LOCALS))
            continue;
        const VrsTreeNode node = {kinds[n].scopes ? NODE_SCOPE : NODE_RESULTS, frame, kinds[n].scopes};
        vrs_json_append(&list, json_pack("{sssosb}", "name", kinds[n].name, "variablesReference", add_node(tree, node),
                                         "expensive", false));
    }
    return checked(json_pack("{so}", "scopes", list), error);
}

json_t *vrs_tree_evaluate(VrsVariableTree *tree, const VrsStop *frame, const char *expression, VrsError *error) {
    VrsWatched watched;
    json_t *json = vrs_evaluate_expression(&watched, tree->debugger, frame, expression, error)
                       ? checked(describe(tree, "result", &watched), error)
                       : NULL;
    free(watched.view.cells);
    return json;
}
