/* Scopes and variables as the Debug Adapter Protocol has them: a tree whose inner nodes have numbers. */
#pragma once
#include "debug/step/variables.h"

#include <jansson.h>

/* The numbers count from 1, and hold until the debugger moves. Then set `count` to 0. Free `items`. */
typedef struct VrsVariableTree {
    const VrsDebugger *debugger;
    struct VrsTreeNode *items;
    size_t count, capacity;
} VrsVariableTree;

/* Each gives the body of the response. */
json_t *vrs_tree_scopes(VrsVariableTree *tree, const VrsStop *frame, VrsError *error);
json_t *vrs_tree_variables(VrsVariableTree *tree, json_int_t number, VrsError *error);
json_t *vrs_tree_evaluate(VrsVariableTree *tree, const VrsStop *frame, const char *expression, VrsError *error);
