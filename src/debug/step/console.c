/* `vrsref step` at a terminal, or on a script. */
#include "base/error.h"
#include "base/text.h"
#include "base/util.h"
#include "debug/invocation/results.h"
#include "debug/step/variables.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { LISTED_AROUND = 5 };

typedef struct Console {
    VrsDebugger *debugger;
    VrsResultPrinter printer;
    FILE *out;
    bool is_over;
} Console;

typedef struct Command {
    const char *name, *letters, *operand, *help;
    bool (*run)(Console *c, const struct Command *command, const char *operand, VrsError *error);
    VrsMove move;
    bool backwards;
    uint32_t scopes;
} Command;

static const VrsStop *here(const Console *c) {
    return &c->debugger->stops[c->debugger->at];
}

static void print_stop(const Console *c) {
    const VrsDebugger *d = c->debugger;
    const VrsStop *stop = here(c);
    if (stop->visit) {
        vrs_print_source_line(c->out, stop->source, stop->line);
        return;
    }
    const size_t last = d->at + 1 == d->stop_count ? d->report.line_count : stop->line;
    for (uint32_t line = stop->line; line <= last; line++)
        fprintf(c->out, "%s\n", vrs_source_line(&d->report, line));
}

/* What the stops from `first` to before `end` did, but not the functions that they called. */
static bool print_results(Console *c, const VrsStop *first, const VrsStop *end, VrsError *error) {
    for (const VrsStop *stop = first; stop < end; stop++)
        if (stop->visit && stop->depth == first->depth &&
            !vrs_list_results(c->printer.recording, stop->visit->first, stop->visit->end, vrs_print_result,
                              &c->printer))
            return vrs_fail_memory(error);
    return true;
}

static bool move(Console *c, const Command *command, const char *operand, VrsError *error) {
    const VrsStop *from = here(c);
    const bool has_broken = vrs_debugger_move(c->debugger, command->move, command->backwards);
    if (here(c) == from)
        return vrs_fail(error, "this is the %s of the fragment", command->backwards ? "beginning" : "end");
    if (command->move <= VRS_MOVE_OVER && !print_results(c, from, here(c), error))
        return false;
    if (here(c)->visit && (has_broken || here(c)->depth != from->depth)) {
        fputs(has_broken ? "Breakpoint in " : "In ", c->out);
        vrs_print_escaped(c->out, vrs_stop_function(c->debugger, here(c)));
        fputc('\n', c->out);
    }
    print_stop(c);
    return true;
}

/* A line alone is in the present file, or outside the shader in that of its first line. */
static bool find_place(const Console *c, const char *operand, VrsBreakpoint *place, VrsError *error) {
    const VrsDebugger *d = c->debugger;
    const VrsStop *first = d->stops;
    while (!first->visit && first + 1 < d->stops + d->stop_count)
        first++;
    for (const VrsStop *stop = first; stop->visit; stop++) {
        *place = (VrsBreakpoint){stop->source, stop->line};
        if (strcmp(vrs_stop_function(d, stop), operand) == 0)
            return true;
    }
    const char *colon = strrchr(operand, ':'), *number = colon ? colon + 1 : operand;
    char *end, *file = colon ? strndup(operand, (size_t)(colon - operand)) : NULL;
    const unsigned long line = strtoul(number, &end, 10);
    *place = (VrsBreakpoint){file ? vrs_debugger_find_source(d, file) : (here(c)->visit ? here(c) : first)->source,
                             (uint32_t)line};
    free(file);
    if (*end || !line || line > UINT32_MAX)
        return vrs_fail(error, "\"%s\" is neither LINE, FILE:LINE nor a function that this invocation calls", operand);
    return place->source || vrs_fail(error, "the shader has no file \"%.*s\"", (int)(colon - operand), operand);
}

static bool set_breakpoint(Console *c, const Command *command, const char *operand, VrsError *error) {
    VrsBreakpoint place;
    if (!find_place(c, operand, &place, error))
        return false;
    if (!vrs_comes_to(c->debugger, place))
        return vrs_fail(error, "this invocation executes nothing on %s:%u", place.source->name, place.line);
    fputs("Breakpoint at ", c->out);
    vrs_print_source_line(c->out, place.source, place.line);
    return vrs_add_breakpoint(c->debugger, place) || vrs_fail_memory(error);
}

static bool delete_breakpoints(Console *c, const Command *command, const char *operand, VrsError *error) {
    VrsBreakpoint place = {0};
    if (*operand && !find_place(c, operand, &place, error))
        return false;
    vrs_remove_breakpoints(c->debugger, place);
    return true;
}

static bool print_expression(Console *c, const Command *command, const char *operand, VrsError *error) {
    VrsWatched watched;
    const bool ok = vrs_evaluate_expression(&watched, c->debugger, here(c), operand, error) &&
                    (vrs_list_leaves(&watched.view, watched.part, operand, vrs_print_result, &c->printer) ||
                     vrs_fail_memory(error));
    free(watched.view.cells);
    return ok;
}

static bool print_variable(void *printer, const VrsWatched *variable) {
    return vrs_list_leaves(&variable->view, variable->part, variable->binding->name.symbol->name, vrs_print_result,
                           printer);
}

static bool print_scopes(Console *c, const Command *command, const char *operand, VrsError *error) {
    return vrs_list_variables(c->debugger, here(c), command->scopes, print_variable, &c->printer) ||
           vrs_fail_memory(error);
}

static bool list_lines(Console *c, const Command *command, const char *operand, VrsError *error) {
    const VrsStop *stop = here(c);
    if (!stop->source->line_count)
        return vrs_fail(error, "the module does not hold the text of %s", stop->source->name);
    for (uint32_t line = VRS_MAX(stop->line, LISTED_AROUND + 1) - LISTED_AROUND;
         line <= stop->source->line_count && line <= (uint64_t)stop->line + LISTED_AROUND; line++) {
        const char *text = vrs_source_line(stop->source, line);
        fprintf(c->out, "%c%4u%s", line == stop->line ? '>' : ' ', line, *text ? "  " : "");
        vrs_print_source_text(c->out, text);
    }
    return true;
}

static bool print_calls(Console *c, const Command *command, const char *operand, VrsError *error) {
    for (const VrsStop *stop = here(c); stop; stop = vrs_calling_stop(c->debugger, stop)) {
        vrs_print_escaped(c->out, vrs_stop_function(c->debugger, stop));
        fputs(", at ", c->out);
        vrs_print_source_line(c->out, stop->source, stop->line);
    }
    return true;
}

static bool quit(Console *c, const Command *command, const char *operand, VrsError *error) {
    return c->is_over = true;
}

static bool print_help(Console *c, const Command *command, const char *operand, VrsError *error);

static const Command commands[] = {
    {"next", "n", "", "to the next line, showing what this one did", move, VRS_MOVE_OVER},
    {"step", "s", "", "the same, into a function", move, VRS_MOVE_INTO},
    {"finish", "f", "", "out of the function, or past the rate decision", move, VRS_MOVE_OUT},
    {"continue", "c", "", "to a breakpoint or the end", move, VRS_MOVE_ON},
    {"reverse-next", "rn", "", "back to the previous line", move, VRS_MOVE_OVER, true},
    {"reverse-step", "rs", "", "the same, into a function", move, VRS_MOVE_INTO, true},
    {"reverse-finish", "rf", "", "back to the call", move, VRS_MOVE_OUT, true},
    {"reverse-continue", "rc", "", "back to a breakpoint or the beginning", move, VRS_MOVE_ON, true},
    {"break", "b", "PLACE", "stop at LINE, FILE:LINE or FUNCTION", set_breakpoint},
    {"delete", "d", "[PLACE]", "remove that breakpoint, or all", delete_breakpoints},
    {"print", "p", "NAME", "a variable or a part, as lights[2].color.x; or a result, as %45", print_expression},
    {"locals", "lo", "", "the function's variables", print_scopes, .scopes = VRS_SCOPE_LOCALS},
    {"globals", "g", "", "inputs, outputs, and what the invocation reads of buffers", print_scopes,
     .scopes = ~VRS_SCOPE_LOCALS},
    {"list", "l", "", "the lines around this one", list_lines},
    {"where", "bt", "", "the calls that led here", print_calls},
    {"help", "h", "", "this list", print_help},
    {"quit", "q", "", "leave", quit},
};

static bool print_help(Console *c, const Command *command, const char *operand, VrsError *error) {
    for (command = commands; command < commands + VRS_COUNT(commands); command++)
        fprintf(c->out, "  %-3s %s %-*s %s\n", command->letters, command->name, 17 - (int)strlen(command->name),
                command->operand, command->help);
    fputs("An empty line repeats the last move.\n", c->out);
    return true;
}

static bool obey(Console *c, char *line, const Command **last_move, VrsError *error) {
    static const char spaces[] = " \t\r\n";
    char *rest, *name = strtok_r(line, spaces, &rest), *operand = name ? strtok_r(NULL, "\r\n", &rest) : NULL;
    if (!name)
        return !*last_move || move(c, *last_move, "", error);
    operand = operand ? operand + strspn(operand, spaces) : name + strlen(name);
    for (size_t length = strlen(operand); length && strchr(spaces, operand[length - 1]);)
        operand[--length] = 0;
    for (const Command *command = commands; command < commands + VRS_COUNT(commands); command++) {
        if (strcmp(name, command->name) != 0 && strcmp(name, command->letters) != 0)
            continue;
        if (*operand ? !*command->operand : *command->operand && *command->operand != '[')
            return vrs_fail(error, "%s takes %s", command->name, *command->operand ? command->operand : "no operand");
        *last_move = command->run == move ? command : *last_move;
        return command->run(c, command, operand, error);
    }
    return vrs_fail(error, "there is no command \"%s\"; `help` lists them", name);
}

bool vrs_tool_step(const char *path, const VrsProfile *profile, const VrsPixelQuestion *question, FILE *in, FILE *out,
                   VrsError *error) {
    Console c = {vrs_debugger_open(path, profile, question, error), .out = out};
    if (!c.debugger)
        return false;
    c.printer = (VrsResultPrinter){out, c.debugger->invocation.recording};
    const bool is_typed = isatty(fileno(in));
    fputs(is_typed ? "`help` lists the commands.\n" : "", out);
    print_stop(&c);
    const Command *last_move = NULL;
    char *line = NULL;
    for (size_t capacity = 0; !c.is_over;) {
        fputs(is_typed ? "(step) " : "", out);
        if (fflush(out) != 0 || getline(&line, &capacity, in) < 0)
            break;
        if (!is_typed) { /* so that a script's output reads as a session */
            line[strcspn(line, "\r\n")] = 0;
            fputs("(step) ", out);
            vrs_print_source_text(out, line);
        }
        VrsError problem;
        if (!obey(&c, line, &last_move, &problem)) {
            fputs("error: ", out);
            vrs_print_source_text(out, problem.message);
        }
    }
    free(line);
    vrs_debugger_close(c.debugger);
    return true;
}
