/* `vrsref step --dap`: the requests of the Debug Adapter Protocol. */
#include "base/error.h"
#include "base/json.h"
#include "base/util.h"
#include "debug/step/channel.h"
#include "debug/step/dap_sources.h"
#include "debug/step/dap_variables.h"

#include <stdlib.h>
#include <string.h>

enum { THREAD = 1 };

typedef struct Adapter {
    VrsChannel channel;
    const char *path;
    const VrsProfile *profile;
    VrsPixelQuestion question;
    json_t *launch;          /* its arguments, which `path` may point into */
    VrsProfile *own_profile; /* from those */
    VrsDebugger *debugger;
    VrsVariableTree tree;
    uint32_t line_shift; /* 1 for a client that counts lines from 0 */
    bool stops_on_entry, has_ended;
    const char *event, *reason; /* to follow the response */
} Adapter;

typedef struct Request {
    const char *command;
    /* Gives the body of the response. */
    json_t *(*answer)(Adapter *a, const struct Request *kind, json_t *arguments, VrsError *error);
    bool needs_launch;
    VrsMove move;
    bool backwards;
} Request;

static json_t *refuse(VrsError *error, const char *message) {
    vrs_fail(error, "%s", message);
    return NULL;
}

/* ---- Starting and ending ---- */

static json_t *initialize(Adapter *a, const Request *kind, json_t *arguments, VrsError *error) {
    a->line_shift = json_is_false(json_object_get(arguments, "linesStartAt1"));
    return json_pack("{sbsbsbsb}", "supportsConfigurationDoneRequest", true, "supportsStepBack", true,
                     "supportsEvaluateForHovers", true, "supportsTerminateRequest", true);
}

static bool take_number(const json_t *value, const char *name, uint32_t *number, VrsError *error) {
    if (value && (!json_is_integer(value) || json_integer_value(value) < 0 || json_integer_value(value) > INT32_MAX))
        return vrs_fail(error, "\"%s\" takes whole numbers from 0 to %d", name, INT32_MAX);
    *number = value ? (uint32_t)json_integer_value(value) : *number;
    return true;
}

static bool take_text(const json_t *arguments, const char *name, const char **text, VrsError *error) {
    const json_t *value = json_object_get(arguments, name);
    *text = value ? json_string_value(value) : *text;
    return !value || *text || vrs_fail(error, "\"%s\" takes a string", name);
}

static bool take_question(const json_t *arguments, VrsPixelQuestion *question, VrsError *error) {
    const json_t *pixel = json_object_get(arguments, "pixel");
    if (pixel ? json_array_size(pixel) != 2 : question->pixel.x < 0)
        return vrs_fail(error, "which pixel? Give \"pixel\": [X, Y]");
    return take_number(json_array_get(pixel, 0), "pixel", (uint32_t *)&question->pixel.x, error) &&
           take_number(json_array_get(pixel, 1), "pixel", (uint32_t *)&question->pixel.y, error) &&
           take_number(json_object_get(arguments, "frame"), "frame", &question->frame, error) &&
           take_number(json_object_get(arguments, "layer"), "layer", &question->layer, error) &&
           take_number(json_object_get(arguments, "fragment"), "fragment", &question->fragment, error);
}

static json_t *launch(Adapter *a, const Request *kind, json_t *arguments, VrsError *error) {
    VrsPixelQuestion question = a->question;
    const char *path = a->path, *profile = NULL;
    const json_t *pass = json_object_get(arguments, "pass");
    char number[sizeof "-9223372036854775808"];
    snprintf(number, sizeof number, "%" JSON_INTEGER_FORMAT, json_integer_value(pass));
    question.pass = json_is_integer(pass) ? number : question.pass;
    if (a->debugger)
        return refuse(error, "a fragment has been launched already");
    if (!take_text(arguments, "program", &path, error) || !take_text(arguments, "profile", &profile, error) ||
        (!json_is_integer(pass) && !take_text(arguments, "pass", &question.pass, error)) ||
        !take_question(arguments, &question, error))
        return NULL;
    if (!path)
        return refuse(error, "which capture or scene? Give \"program\"");
    vrs_profile_free(a->own_profile);
    a->own_profile = profile ? vrs_profile_open(profile, error) : NULL;
    if ((profile && !a->own_profile) ||
        !(a->debugger = vrs_debugger_open(path, profile ? a->own_profile : a->profile, &question, error)))
        return NULL;
    a->launch = json_incref(arguments);
    a->path = path;
    a->tree.debugger = a->debugger;
    a->stops_on_entry = !json_is_false(json_object_get(arguments, "stopOnEntry"));
    a->event = "initialized"; /* only now, as breakpoints need the shader's files */
    return json_object();
}

static json_t *disconnect(Adapter *a, const Request *kind, json_t *arguments, VrsError *error) {
    a->has_ended = true;
    return json_object();
}

static json_t *terminate(Adapter *a, const Request *kind, json_t *arguments, VrsError *error) {
    a->event = "terminated";
    return json_object();
}

/* ---- Moving ---- */

/* The result is a stop too, from which the user may go back. Only going on from there ends the session. */
static json_t *move(Adapter *a, const Request *kind, json_t *arguments, VrsError *error) {
    const bool is_past_end = !kind->backwards && a->debugger->at + 1 == a->debugger->stop_count;
    a->reason = vrs_debugger_move(a->debugger, kind->move, kind->backwards) ? "breakpoint" : "step";
    a->event = is_past_end ? "terminated" : "stopped";
    a->tree.count = 0;
    return json_object();
}

static json_t *begin(Adapter *a, const Request *kind, json_t *arguments, VrsError *error) {
    if (!a->stops_on_entry)
        return move(a, kind, arguments, error);
    a->event = "stopped";
    a->reason = "entry";
    return json_object();
}

/* ---- Sources ---- */

static json_t *give_source(Adapter *a, const Request *kind, json_t *arguments, VrsError *error) {
    const VrsSource *source = vrs_decode_source(a->debugger, arguments);
    source = source ? source : vrs_decode_source(a->debugger, json_object_get(arguments, "source"));
    if (!source || !source->line_count)
        return refuse(error, source ? "the module does not hold the text of this file" : "there is no such source");
    return vrs_encode_source_text(source, error);
}

static json_t *set_breakpoints(Adapter *a, const Request *kind, json_t *arguments, VrsError *error) {
    const json_t *named = json_object_get(arguments, "source"), *wanted = json_object_get(arguments, "breakpoints");
    if (!json_is_object(named) || (wanted && !json_is_array(wanted)))
        return refuse(error, "setBreakpoints takes a \"source\" and an array of \"breakpoints\"");
    const VrsSource *source = vrs_decode_source(a->debugger, named);
    if (source)
        vrs_remove_breakpoints(a->debugger, (VrsBreakpoint){source});
    json_t *list = json_array();
    for (size_t n = 0; n < json_array_size(wanted); n++) {
        const json_int_t line = json_integer_value(json_object_get(json_array_get(wanted, n), "line"));
        const VrsBreakpoint place = {source, line >= 0 && line < INT32_MAX ? (uint32_t)line + a->line_shift : 0};
        const bool is_set = source && vrs_comes_to(a->debugger, place) && vrs_add_breakpoint(a->debugger, place);
        vrs_json_append(&list, json_pack("{sbsIss*}", "verified", is_set, "line", line, "message",
                                         is_set   ? NULL
                                         : source ? "This invocation executes nothing on this line."
                                                  : "This file is no part of the shader."));
    }
    return json_pack("{so}", "breakpoints", list);
}

/* ---- The present stop. A frame's number is that of its stop, from 1. ---- */

static json_t *list_threads(Adapter *a, const Request *kind, json_t *arguments, VrsError *error) {
    const VrsFragmentRecord *record = a->debugger ? a->debugger->record : NULL;
    if (!record)
        return json_pack("{s[]}", "threads");
    return json_pack(
        "{s[{siso}]}", "threads", "id", THREAD, "name",
        json_sprintf("pixel %d,%d of pass %u, draw %u", record->pixel.x, record->pixel.y, record->pass, record->draw));
}

static json_t *list_frames(Adapter *a, const Request *kind, json_t *arguments, VrsError *error) {
    const VrsDebugger *d = a->debugger;
    const json_int_t first = json_integer_value(json_object_get(arguments, "startFrame"));
    const json_int_t most = json_integer_value(json_object_get(arguments, "levels"));
    json_t *list = json_array();
    json_int_t count = 0;
    for (const VrsStop *stop = &d->stops[d->at]; stop; stop = vrs_calling_stop(d, stop), count++)
        if (count >= first && (most <= 0 || (json_int_t)json_array_size(list) < most))
            vrs_json_append(&list, json_pack("{sI so so sI si}", "id", (json_int_t)(stop - d->stops) + 1, "name",
                                             vrs_json_text(vrs_stop_function(d, stop)), "source",
                                             vrs_encode_source(d, a->path, stop->source), "line",
                                             (json_int_t)stop->line - a->line_shift, "column", 1));
    return json_pack("{sosI}", "stackFrames", list, "totalFrames", count);
}

static const VrsStop *find_frame(const Adapter *a, const json_t *arguments, VrsError *error) {
    const VrsDebugger *d = a->debugger;
    const json_t *id = json_object_get(arguments, "frameId");
    for (const VrsStop *stop = &d->stops[d->at]; stop; stop = vrs_calling_stop(d, stop))
        if (!id || json_integer_value(id) == stop - d->stops + 1)
            return stop;
    vrs_fail(error, "frameId is not a frame of this stop");
    return NULL;
}

static json_t *list_scopes(Adapter *a, const Request *kind, json_t *arguments, VrsError *error) {
    const VrsStop *frame = find_frame(a, arguments, error);
    return frame ? vrs_tree_scopes(&a->tree, frame, error) : NULL;
}

static json_t *list_variables(Adapter *a, const Request *kind, json_t *arguments, VrsError *error) {
    return vrs_tree_variables(&a->tree, json_integer_value(json_object_get(arguments, "variablesReference")), error);
}

static json_t *evaluate(Adapter *a, const Request *kind, json_t *arguments, VrsError *error) {
    const char *expression = json_string_value(json_object_get(arguments, "expression"));
    const VrsStop *frame = find_frame(a, arguments, error);
    if (!expression)
        return refuse(error, "evaluate takes an \"expression\"");
    return frame ? vrs_tree_evaluate(&a->tree, frame, expression, error) : NULL;
}

static json_t *do_nothing(Adapter *a, const Request *kind, json_t *arguments, VrsError *error) {
    return json_object();
}

/* ---- The session ---- */

static const Request requests[] = {
    {"initialize", initialize},
    {"launch", launch},
    {"disconnect", disconnect},
    {"terminate", terminate},
    {"threads", list_threads},
    {"setExceptionBreakpoints", do_nothing},
    {"pause", do_nothing},
    {"configurationDone", begin, true, VRS_MOVE_ON},
    {"continue", move, true, VRS_MOVE_ON},
    {"next", move, true, VRS_MOVE_OVER},
    {"stepIn", move, true, VRS_MOVE_INTO},
    {"stepOut", move, true, VRS_MOVE_OUT},
    {"stepBack", move, true, VRS_MOVE_OVER, true},
    {"reverseContinue", move, true, VRS_MOVE_ON, true},
    {"setBreakpoints", set_breakpoints, true},
    {"source", give_source, true},
    {"stackTrace", list_frames, true},
    {"scopes", list_scopes, true},
    {"variables", list_variables, true},
    {"evaluate", evaluate, true},
};

static json_t *answer(Adapter *a, const json_t *message, VrsError *error) {
    const char *type = json_string_value(json_object_get(message, "type"));
    const char *command = json_string_value(json_object_get(message, "command"));
    json_t *arguments = json_object_get(message, "arguments");
    if (!type || strcmp(type, "request") != 0 || !command || !json_is_integer(json_object_get(message, "seq")))
        return refuse(error, "a message needs the \"type\" \"request\", a \"command\" and a number \"seq\"");
    if (arguments && !json_is_null(arguments) && !json_is_object(arguments))
        return refuse(error, "\"arguments\" takes an object");
    for (const Request *kind = requests; kind < requests + VRS_COUNT(requests); kind++) {
        if (strcmp(command, kind->command) != 0)
            continue;
        vrs_fail_memory(error); /* unless it gives another cause */
        return kind->needs_launch && !a->debugger ? refuse(error, "nothing has been launched")
                                                  : kind->answer(a, kind, arguments, error);
    }
    vrs_fail(error, "the request \"%.100s\" is not supported", command);
    return NULL;
}

static void serve(Adapter *a) {
    VrsError error;
    json_t *message = vrs_receive_message(&a->channel, &error);
    a->event = NULL;
    json_t *body = message ? answer(a, message, &error) : NULL;
    if (body)
        vrs_send_response(&a->channel, message, body);
    else if (!a->channel.is_closed)
        vrs_send_failure(&a->channel, message, error.message);
    if (a->event)
        vrs_send_event(&a->channel, a->event,
                       strcmp(a->event, "stopped") == 0
                           ? json_pack("{sssisb}", "reason", a->reason, "threadId", THREAD, "allThreadsStopped", true)
                           : NULL);
    json_decref(message);
}

bool vrs_tool_debug_adapter(const char *path, const VrsProfile *profile, const VrsPixelQuestion *question, FILE *in,
                            FILE *out, VrsError *error) {
    Adapter a = {{in, out}, path, profile, *question};
    while (!a.has_ended && !a.channel.is_closed)
        serve(&a);
    free(a.tree.items);
    vrs_debugger_close(a.debugger);
    vrs_profile_free(a.own_profile);
    json_decref(a.launch);
    return !ferror(in) || vrs_fail(error, "cannot read the editor's messages");
}
