/* Evaluating invocations of a real draw or dispatch once more, node by node. Memory is left as it was. */
#pragma once
#include "shader/shader.h"

struct Group;
struct Node;
struct Unit;

/* One fragment of a batch that has its inputs, or one workgroup. */
typedef struct VrsShaderRun {
    const VrsBindings *bindings;
    VrsBatch *batch;               /* NULL for a workgroup */
    const VrsInterface *interface; /* the rows of its inputs and outputs */
    uint32_t lane;
    uint32_t workgroup[3], workgroup_count[3];
} VrsShaderRun;

/* Is called after each node, with the invocations that ran together. False ends the run, and it has filled the error.
 */
typedef bool VrsNodeWatcher(void *user, const struct Group *group, const struct Node *node);

bool vrs_rerun(const struct Unit *unit, const VrsShaderRun *run, VrsNodeWatcher *watch, void *user, VrsError *error);
