/* Moving through one fragment: its rate decision, its shader's lines, and its result. As the invocation is recorded,
 * going backwards is no harder than going forwards. */
#pragma once
#include "debug/invocation/invocation.h"
#include "debug/subject.h"

/* The moment before a line takes effect. */
typedef struct VrsStop {
    const VrsSource *source;
    uint32_t line;
    const VrsVisit *visit; /* NULL outside the shader */
    uint32_t time, depth;
    bool resumes; /* a line that a call has returned to */
} VrsStop;

typedef struct VrsBreakpoint {
    const VrsSource *source;
    uint32_t line;
} VrsBreakpoint;

typedef struct VrsDebugger {
    VrsScene *scene;
    VrsPlayer *player;
    VrsSubject subject;
    const VrsFragmentRecord *record;
    VrsInvocation invocation; /* empty if the fragment was not shaded */
    VrsSource report;         /* on the fragment, as `explain` has it: the source of the stops outside the shader */
    char *report_text;
    VrsStop *stops;
    uint32_t stop_count, at;
    VrsBreakpoint *breakpoints;
    size_t breakpoint_count, breakpoint_capacity;
} VrsDebugger;

VrsDebugger *vrs_debugger_open(const char *path, const VrsProfile *profile, const VrsPixelQuestion *question,
                               VrsError *error);
void vrs_debugger_close(VrsDebugger *debugger); /* accepts NULL */

typedef enum VrsMove { VRS_MOVE_INTO, VRS_MOVE_OVER, VRS_MOVE_OUT, VRS_MOVE_ON } VrsMove;

/* Ends at a breakpoint, and then returns true; or where the move does, or at the first or last stop. */
bool vrs_debugger_move(VrsDebugger *debugger, VrsMove move, bool backwards);

/* The one whose name and `path` end alike in the most parts, of which the first is the file's own name; or NULL. */
const VrsSource *vrs_debugger_find_source(const VrsDebugger *debugger, const char *path);

/* False when memory runs out. */
bool vrs_add_breakpoint(VrsDebugger *debugger, VrsBreakpoint breakpoint);
/* Those of a source, or of all if it is NULL; on one line, or on all if that is 0. */
void vrs_remove_breakpoints(VrsDebugger *debugger, VrsBreakpoint which);
bool vrs_comes_to(const VrsDebugger *debugger, VrsBreakpoint place);

/* The stop at which the caller of that stop's function waits, or NULL. */
const VrsStop *vrs_calling_stop(const VrsDebugger *debugger, const VrsStop *stop);
const char *vrs_stop_function(const VrsDebugger *debugger, const VrsStop *stop);
