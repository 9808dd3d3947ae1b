/* All that one fragment shader invocation did, instruction by instruction, as the plain evaluator works it out. */
#pragma once
#include "shader/inspect/rerun.h"
#include "shader/inspect/symbols.h"

/* One word of a value. */
typedef struct VrsScalar {
    uint32_t bits;
    uint32_t low, high; /* floats, or else integers in signed order, among which true is -1 */
    uint32_t origin;    /* a VrsOrigin */
    bool has_bounds, ends_are_floats;
} VrsScalar;

typedef struct VrsValue {
    const VrsDataType *type; /* NULL if there is none */
    uint32_t first;          /* in VrsRecording.scalars */
} VrsValue;

/* A variable or a part of one. */
typedef struct VrsReference {
    const VrsSymbol *symbol; /* NULL if there is none */
    uint64_t offset;
} VrsReference;

typedef enum VrsEventKind {
    VRS_EVENT_OTHER,
    VRS_EVENT_VALUE,
    VRS_EVENT_DECLARE,  /* of `name`, which may have a first value */
    VRS_EVENT_ARGUMENT, /* the same for a parameter. Its `call` is the new one. */
    VRS_EVENT_READ,
    VRS_EVENT_WRITE,
    VRS_EVENT_IMAGE,      /* `name` is the image, `operand` the coordinate, and `value` the texel */
    VRS_EVENT_DERIVATIVE, /* of `operand` */
    VRS_EVENT_BRANCH,     /* on `value` */
    VRS_EVENT_RETURN,
    VRS_EVENT_DISCARD,
} VrsEventKind;

typedef struct VrsEvent {
    VrsEventKind kind;
    uint32_t word; /* of the instruction */
    uint32_t id;   /* of its result, or 0 */
    uint32_t call;
    VrsValue value, operand;
    /* As the source has it, and where that lies. They differ for a parameter that is passed by reference. */
    VrsReference name, storage;
    /* Where derivatives are taken: `operand` in each of the quad's four invocations, one after the other, and a bit for
     * each that came here. */
    VrsValue quad;
    uint32_t running;
} VrsEvent;

/* The first is the entry point's. */
typedef struct VrsCall {
    const char *function;
    uint32_t caller, depth;
    uint32_t event; /* that made it */
} VrsCall;

/* The events of one visit to a line. In a module without lines, `file` is NULL and `line` counts its instructions. */
typedef struct VrsVisit {
    const VrsSourceFile *file;
    uint32_t line, call;
    uint32_t first, end;
} VrsVisit;

typedef struct VrsOutput {
    VrsVariable variable;
    uint32_t bits, drawn;
} VrsOutput;

typedef struct VrsRecording {
    VrsProgramInfo shader; /* only its code, which is the recording's own copy */
    const VrsSourceFile *files;
    const VrsVariable *inputs; /* all that it declares */
    uint32_t input_count;

    VrsEvent *events;
    VrsScalar *scalars;
    VrsCall *calls;
    VrsVisit *visits;
    uint32_t event_count, scalar_count, call_count, visit_count;
    uint32_t corner;  /* the invocation's place in its quad: 2 * y + x */
    uint32_t helpers; /* a bit for each of the quad that began as one */

    VrsOutput *outputs;
    uint32_t output_count;
    bool discarded, drawn_discarded;
} VrsRecording;

/* Of a shader, and as yet without events. */
VrsRecording *vrs_recording_create(const VrsProgramInfo *shader, VrsError *error);
void vrs_recording_destroy(VrsRecording *recording); /* accepts NULL */

/* Replaces the events with those of this invocation. */
bool vrs_record_invocation(VrsRecording *recording, const VrsShaderRun *run, VrsError *error);
/* Notes what the compiled shader has made of it. */
void vrs_record_drawn(VrsRecording *recording, const VrsShaderRun *run);
/* Gives the scalars their bounds, from a run whose inputs have theirs. */
bool vrs_record_bounds(VrsRecording *recording, const VrsProgramInfo *shader, const VrsShaderRun *run, VrsError *error);

/* Whether the evaluator and the compiled shader agree in every bit. */
bool vrs_recording_is_as_drawn(const VrsRecording *recording);

static inline bool vrs_has_lines(const VrsRecording *recording) {
    return recording->visit_count && recording->visits->file;
}
