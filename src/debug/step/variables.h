/* The variables that can be seen from a stop, and expressions that name parts of them. */
#pragma once
#include "debug/invocation/view.h"
#include "debug/step/debugger.h"

/* Each has a bit for the VrsSymbolKinds that it shows. */
enum {
    VRS_SCOPE_LOCALS = 1 << VRS_LOCAL,
    VRS_SCOPE_INPUTS = 1 << VRS_INPUT,
    VRS_SCOPE_GLOBALS = 1 << VRS_OUTPUT | 1 << VRS_GLOBAL,
    VRS_SCOPE_RESOURCES = 1 << VRS_RESOURCE,
};

/* A part of a variable, as it is at the debugger's stop. Free view.cells. */
typedef struct VrsWatched {
    const VrsEvent *binding; /* NULL for the result of an instruction */
    VrsView view;
    VrsViewPart part;
} VrsWatched;

/* Returns false to end the listing with a failure. */
typedef bool VrsWatchedTaker(void *user, const VrsWatched *variable);

/* Those that have a value, in the function of `frame`, which is the debugger's stop or one that calls it. False when
 * memory runs out. */
bool vrs_list_variables(const VrsDebugger *debugger, const VrsStop *frame, uint32_t scopes, VrsWatchedTaker *take,
                        void *user);
bool vrs_watch_variable(VrsWatched *watched, const VrsDebugger *debugger, const VrsEvent *binding);

/* Of a name, as in `lights[2].color.x`, or of a result, as `%45`. */
bool vrs_evaluate_expression(VrsWatched *watched, const VrsDebugger *debugger, const VrsStop *frame,
                             const char *expression, VrsError *error);
