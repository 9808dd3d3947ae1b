/* Control flow during translation.
 *
 * A branch adds an edge: a condition, and the cells as they stand. A block runs once its construct has run all that
 * comes before it; it joins its edges, and opens a conditional region if other lanes wait on other edges. So while a
 * block runs, its scope has no edges, and every active lane that is still alive is in that block. */
#pragma once
#include "shader/spirv/translator.h"

typedef struct Edge {
    struct Edge *next;
    Block *target;
    Node *condition; /* among the lanes of its scope. No lane meets those of two edges. */
    Node **cells;
    uint32_t cell_count, capacity;
    Node *exit; /* the NODE_BREAK, once the edge has left a loop */
} Edge;

/* Goes with the open region. */
typedef struct Scope {
    struct Scope *parent;
    Edge *edges;
    Edge *exits; /* of a loop */
} Scope;

/* ---- edges.c ---- */

/* With the first `cell_count` cells. */
Edge *vrs_new_edge(Translator *t, Block *target, Node *condition, uint32_t cell_count);
/* Of an edge that is in no list, or of a whole list, once nothing reads their cells again. Both accept NULL. */
void vrs_drop_edge(Translator *t, Edge *edge);
void vrs_drop_edges(Translator *t, Edge *first);
void vrs_add_edge(Translator *t, Edge *edge);
/* Takes the scope's edges to `target` and gives them as one, or NULL if there is none. */
Edge *vrs_join_edges(Translator *t, const Block *target);
void vrs_restore_cells(Translator *t, const Edge *edge);
/* Returns false if no edge leads to `block`. */
bool vrs_enter_block(Translator *t, const Block *block);
/* If the scope is a loop's, makes the lanes on its edges to the outside leave now. */
void vrs_take_exits(Translator *t);

void vrs_open_scope(Translator *t, RegionKind kind, Node *condition);
/* Closes the scopes inside `outer`, none of which is a loop's, and hands their edges to it. */
void vrs_close_scopes(Translator *t, const Scope *outer);
void vrs_abandon_scope(Translator *t);

/* ---- flow.c ---- */

Block *vrs_block(Translator *t, uint32_t number);
/* Keeps a block from running. Returns the earlier value of its `deferred`, for the caller to put back. */
uint32_t vrs_defer(Translator *t, Block *block);
/* Runs `block`, if it is not NULL, and all that follows it, up to deferred blocks. */
void vrs_walk(Translator *t, Block *block);
/* This and vrs_run_loop() run a block that was entered, and return the one to go on with, or NULL. */
Block *vrs_run_block(Translator *t, Block *block);

/* ---- loops.c ---- */

Block *vrs_run_loop(Translator *t, Block *header);
