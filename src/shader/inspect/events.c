/* From marks to events. A mark gives its instruction's result; what a store or a call passes on was a result before. */
#include "base/array.h"
#include "base/error.h"
#include "base/util.h"
#include "shader/inspect/recorder.h"
#include "shader/ir/marks.h"
#include "shader/spirv/translator.h"

enum { MOST_EVENTS = 1 << 21, MOST_SCALARS = 1 << 23 };

void vrs_recorder_reserve(Recorder *r, void *items, size_t *capacity, size_t count, size_t size) {
    if (!vrs_reserve(items, capacity, count, size)) {
        vrs_fail_memory(r->job.error);
        longjmp(r->job.escape, 1);
    }
}

static VrsEvent *add_event(Recorder *r, VrsEvent event) {
    VrsRecording *recording = &r->recording;
    if (recording->event_count == MOST_EVENTS)
        vrs_job_fail(&r->job, "the invocation executes over %d instructions, which are too many to record",
                     MOST_EVENTS);
    RESERVE(r, recording->events, event_capacity, recording->event_count + 1);
    recording->events[recording->event_count] = event;
    return &recording->events[recording->event_count++];
}

static VrsScalar *add_scalars(Recorder *r, uint32_t count) {
    VrsRecording *recording = &r->recording;
    if (count > MOST_SCALARS - recording->scalar_count)
        vrs_job_fail(&r->job, "the invocation computes over %d scalars, which are too many to record", MOST_SCALARS);
    RESERVE(r, recording->scalars, scalar_capacity, recording->scalar_count + count + 1);
    recording->scalar_count += count;
    return recording->scalars + recording->scalar_count - count;
}

static Known *known(Recorder *r, const uint32_t *at, uint32_t index) {
    const uint32_t number = word_of(&r->job, at, index);
    const Id *id = vrs_module_id(r->unit->module, number);
    Known *found = &r->known[number];
    const bool is_constant_id =
        !id->block && id->value.type && !id->value.place && id->definition < r->unit->module->functions;
    if (found->value.type || !is_constant_id || id->value.type->scalars > MAX_MARKED_SCALARS)
        return found;
    found->value = (VrsValue){r->symbols.types[id->definition[1]], r->recording.scalar_count};
    VrsScalar *scalars = add_scalars(r, id->value.type->scalars);
    for (uint32_t n = 0; n < id->value.type->scalars; n++) {
        const uint32_t bits = id->value.scalars[n]->immediate;
        scalars[n] = (VrsScalar){bits, bits, bits, .has_bounds = true};
    }
    return found;
}

/* NULL unless it is a pointer type. */
static const VrsDataType *pointee_of(Recorder *r, uint32_t type) {
    const uint32_t *definition = vrs_module_id(r->unit->module, type)->definition;
    return opcode_of(definition) == SpvOpTypePointer ? r->symbols.types[definition[3]] : NULL;
}

static void point_at(Known *pointer, const VrsSymbol *symbol) {
    pointer->name = pointer->storage = (VrsReference){symbol};
    pointer->pointee = symbol->type;
}

static VrsValue take_result(Recorder *r, const Invocation *self, const Node *mark, const VrsDataType *type,
                            uint64_t key) {
    if (!type || !mark->immediate || mark->immediate != type->scalars)
        return (VrsValue){0};
    const VrsValue value = {type, r->recording.scalar_count};
    VrsScalar *scalars = add_scalars(r, mark->immediate);
    for (uint32_t n = 0; n < mark->immediate; n++)
        scalars[n] = (VrsScalar){operand_value(self, mark, n)};
    RESERVE(r, r->results, result_capacity, r->result_count + 1);
    r->results[r->result_count++] = (KeyedValue){key, value};
    return value;
}

static void take_quad(Recorder *r, const Group *group, const Node *mark, VrsEvent *event) {
    const uint32_t count = mark->count - mark->immediate;
    if (!event->operand.type || count != event->operand.type->scalars)
        return;
    event->quad = (VrsValue){event->operand.type, r->recording.scalar_count};
    VrsScalar *scalars = add_scalars(r, 4 * count);
    for (uint32_t corner = 0; corner < 4; corner++) {
        const Invocation *neighbour = lane_of(group, r->lane / 4 * 4 + corner);
        event->running |= (uint32_t)is_running(neighbour) << corner;
        for (uint32_t n = 0; n < count; n++)
            *scalars++ = (VrsScalar){operand_value(neighbour, mark, mark->immediate + n)};
    }
}

static void follow_chain(Recorder *r, const uint32_t *at, Known *result) {
    *result = *known(r, at, 3);
    result->value = (VrsValue){0};
    for (uint32_t n = 4; n < length_of(at) && result->pointee && result->pointee->length; n++) {
        const VrsValue index = known(r, at, n)->value;
        const uint32_t chosen = index.type ? r->recording.scalars[index.first].bits : 0;
        const VrsDataMember part = vrs_part_of(result->pointee, VRS_MIN(chosen, result->pointee->length - 1));
        result->name.offset += part.first;
        result->storage.offset += part.first;
        result->pointee = part.type;
    }
}

static void set_access(VrsEvent *event, VrsEventKind kind, const Known *pointer, VrsValue value) {
    event->kind = pointer->name.symbol ? kind : VRS_EVENT_OTHER;
    event->name = pointer->name;
    event->storage = pointer->storage;
    event->value = value;
    if (event->kind == VRS_EVENT_WRITE)
        ((VrsSymbol *)pointer->storage.symbol)->is_written = true;
}

/* Gives `id` a symbol that stands for what `source` points to, or else holds its value. */
static void bind(Recorder *r, VrsEvent *event, VrsEventKind kind, uint32_t id, Known source) {
    const bool is_reference = source.pointee && source.storage.symbol;
    const VrsDataType *type = is_reference ? source.pointee : source.value.type;
    r->known[id] = source;
    if (!type)
        return;
    r->known[id].name = (VrsReference){vrs_symbol(&r->symbols, id, type)};
    if (!is_reference)
        r->known[id].storage = r->known[id].name;
    set_access(event, kind, &r->known[id], is_reference ? (VrsValue){0} : source.value);
}

static void add_call(Recorder *r, uint32_t function, uint32_t caller) {
    VrsRecording *recording = &r->recording;
    RESERVE(r, recording->calls, call_capacity, recording->call_count + 1);
    recording->calls[recording->call_count] =
        (VrsCall){vrs_function_name(&r->symbols, function), caller,
                  recording->call_count ? recording->calls[caller].depth + 1 : 0, recording->event_count - 1};
    r->context.levels[r->context.depth].call = recording->call_count++;
}

static void enter_function(Recorder *r, const uint32_t *at, VrsEvent caller) {
    add_call(r, at[3], caller.call);
    const Function *function = r->unit->module->ids[at[3]]->function;
    uint32_t argument = 4;
    for (const uint32_t *p = function->first; opcode_of(p) != SpvOpLabel; p += length_of(p)) {
        if (opcode_of(p) != SpvOpFunctionParameter)
            continue;
        const Known given = *known(r, at, argument++);
        bind(r, add_event(r, (VrsEvent){VRS_EVENT_ARGUMENT, caller.word, p[2], r->recording.call_count - 1}),
             VRS_EVENT_ARGUMENT, p[2], given);
    }
}

static void record_without_result(Recorder *r, const uint32_t *at, VrsEvent *event) {
    switch (opcode_of(at)) {
    case SpvOpStore: set_access(event, VRS_EVENT_WRITE, known(r, at, 1), known(r, at, 2)->value); break;
    case SpvOpImageWrite:
        set_access(event, VRS_EVENT_IMAGE, known(r, at, 1), known(r, at, 3)->value);
        event->operand = known(r, at, 2)->value;
        break;
    case SpvOpBranchConditional:
    case SpvOpSwitch:
    case SpvOpReturnValue:
        event->kind = opcode_of(at) == SpvOpReturnValue ? VRS_EVENT_RETURN : VRS_EVENT_BRANCH;
        event->value = known(r, at, 1)->value;
        break;
    case SpvOpKill:
    case SpvOpTerminateInvocation:
    case SpvOpDemoteToHelperInvocation: event->kind = VRS_EVENT_DISCARD; break;
    default: break;
    }
}

static bool reads_texels(SpvOp op) {
    return (op >= SpvOpImageSampleImplicitLod && op <= SpvOpImageRead) || op == SpvOpImageQueryLod;
}

static void record_result(Recorder *r, const uint32_t *at, VrsEvent *event) {
    const SpvOp op = opcode_of(at);
    const VrsDataType *pointee = pointee_of(r, at[1]);
    Known *result = &r->known[at[2]];
    *result = (Known){event->value};
    event->kind = event->value.type ? VRS_EVENT_VALUE : VRS_EVENT_OTHER;
    if (op == SpvOpVariable) {
        point_at(result, vrs_symbol(&r->symbols, at[2], pointee));
        set_access(event, VRS_EVENT_DECLARE, result, length_of(at) > 4 ? known(r, at, 4)->value : event->value);
    } else if (op == SpvOpAccessChain || op == SpvOpInBoundsAccessChain) {
        follow_chain(r, at, result);
        event->kind = VRS_EVENT_OTHER;
    } else if (op == SpvOpSampledImage || op == SpvOpImage || op == SpvOpCopyObject) {
        *result = *known(r, at, 3);
    } else if (pointee) { /* a device address */
        point_at(result, vrs_symbol(&r->symbols, at[2], pointee));
    } else if (op == SpvOpLoad) {
        set_access(event, VRS_EVENT_READ, known(r, at, 3), event->value);
        result->name = event->name;
    } else if (reads_texels(op)) {
        event->kind = VRS_EVENT_IMAGE;
        event->name = known(r, at, 3)->name;
        event->operand = known(r, at, 4)->value;
    } else if (op >= SpvOpDPdx && op <= SpvOpFwidthCoarse) {
        event->kind = VRS_EVENT_DERIVATIVE;
        event->operand = known(r, at, 3)->value;
    }
}

/* DebugValue (variable, value, expression): where an optimiser has taken the variable away, it now has this value. */
static void record_debug_value(Recorder *r, const uint32_t *at, VrsEvent *event) {
    enum { VALUE = 6 };
    const Module *module = r->unit->module;
    if (r->symbols.names[at[2]] && length_of(at) > VALUE && at[VALUE] < module->bound && module->ids[at[VALUE]] &&
        module->ids[at[VALUE]]->definition)
        bind(r, event, VRS_EVENT_DECLARE, at[2], *known(r, at, VALUE));
}

void vrs_record_mark(Recorder *r, const Group *group, const Node *mark) {
    const uint32_t *at = r->unit->ir.code + mark->origin;
    const uint64_t key = vrs_pass_mark(&r->context, at, mark);
    const bool calls = opcode_of(at) == SpvOpFunctionCall && mark->detail == MARK_BEFORE;
    if (opcode_of(at) == SpvOpLoopMerge)
        return;
    VrsEvent *event = add_event(r, (VrsEvent){.word = mark->origin, .call = r->context.levels[r->context.depth].call});
    bool has_result, has_type;
    SpvHasResultAndType(opcode_of(at), &has_result, &has_type);
    if (calls) {
        enter_function(r, at, *event);
    } else if (vrs_module_is_non_semantic(r->unit->module, at)) {
        record_debug_value(r, at, event);
    } else if (has_type) {
        const VrsDataType *type = opcode_of(at) == SpvOpVariable ? pointee_of(r, at[1]) : r->symbols.types[at[1]];
        event->id = at[2];
        event->value = take_result(r, lane_of(group, r->lane), mark, type, key);
        record_result(r, at, event);
        take_quad(r, group, mark, event);
    } else {
        record_without_result(r, at, event);
    }
}

void vrs_begin_events(Recorder *r) {
    VrsRecording *recording = &r->recording;
    recording->event_count = recording->scalar_count = recording->call_count = recording->visit_count = 0;
    r->result_count = 0;
    r->context = (Context){r->unit->module};
    memset(r->known, 0, r->unit->module->bound * sizeof *r->known);
    add_call(r, r->unit->module->entry_point[2], 0);
}
