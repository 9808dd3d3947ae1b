/* Any bytes, as an editor's messages to the debug adapter, get well-formed answers. What does not start like a message
 * is typed at the debugger's console. The scenes that they may launch lie in the working folder. */
#include "base/util.h"
#include "debug/step/channel.h"
#include "debug/step/debugger.h"
#include "mutate.h"
#include "ration.h"

#include <stdlib.h>
#include <string.h>

static const char *const programs[] = {"lines.vrs", "symbols.vrs", "bare.vrs"};
static const VrsPixelQuestion usual = {.pixel = {5, 4}, .frame = VRS_ANY_FRAME};

/* Launching takes a thousand times as long as a request, so the usual launches are made once. */
static VrsDebugger *launched[VRS_COUNT(programs)];

static bool is_usual(const VrsPixelQuestion *question) {
    return question->pixel.x == usual.pixel.x && question->pixel.y == usual.pixel.y && question->frame == usual.frame &&
           !question->layer && !question->pass && !question->fragment;
}

/* An input may name no file outside the working folder. */
static const char *confined(const char *path) {
    return path && (path[0] == '.' || strchr(path, '/')) ? "absent" : path;
}

// NOLINTBEGIN(bugprone-reserved-identifier): the linker's names
__typeof__(vrs_profile_open) __real_vrs_profile_open;
__typeof__(vrs_debugger_open) __real_vrs_debugger_open;
__typeof__(vrs_debugger_close) __real_vrs_debugger_close;

VrsProfile *__wrap_vrs_profile_open(const char *name, VrsError *error) {
    return __real_vrs_profile_open(confined(name), error);
}

VrsDebugger *__wrap_vrs_debugger_open(const char *path, const VrsProfile *profile, const VrsPixelQuestion *question,
                                      VrsError *error) {
    for (size_t n = 0; !profile && is_usual(question) && n < VRS_COUNT(programs); n++)
        if (strcmp(path, programs[n]) == 0)
            return launched[n];
    return __real_vrs_debugger_open(confined(path), profile, question, error);
}

void __wrap_vrs_debugger_close(VrsDebugger *debugger) {
    for (size_t n = 0; n < VRS_COUNT(programs); n++) {
        if (debugger == launched[n]) {
            debugger->at = 0;
            debugger->breakpoint_count = 0;
            return;
        }
    }
    __real_vrs_debugger_close(debugger);
}
// NOLINTEND(bugprone-reserved-identifier)

int LLVMFuzzerInitialize(int *argc, char ***argv) {
    renew_ration();
    for (size_t n = 0; n < VRS_COUNT(programs); n++) {
        VrsError error;
        if (!(launched[n] = __real_vrs_debugger_open(programs[n], NULL, &usual, &error))) {
            fprintf(stderr, "%s\n", error.message);
            exit(2);
        }
    }
    return 0;
}

/* Says whether all were well-formed. */
static bool read_messages(const void *data, size_t size, json_t *list) {
    VrsChannel channel = {fmemopen((void *)data, size, "r")};
    bool well_formed = true;
    while (!channel.is_closed) {
        json_t *message = vrs_receive_message(&channel, &(VrsError){0});
        well_formed &= message || channel.is_closed;
        json_array_append_new(list, message);
    }
    fclose(channel.in);
    return well_formed;
}

static size_t write_messages(const json_t *list, uint8_t *data, size_t capacity) {
    FILE *out = fmemopen(data, capacity, "w");
    for (size_t n = 0; n < json_array_size(list); n++) {
        char *text = json_dumps(json_array_get(list, n), JSON_COMPACT | JSON_ENCODE_ANY);
        fprintf(out, "Content-Length: %zu\r\n\r\n%s", strlen(text), text);
        free(text);
    }
    const size_t size = ftell(out);
    fclose(out);
    return VRS_MIN(size, capacity);
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t capacity, unsigned seed) {
    json_t *list = json_array();
    read_messages(data, size, list);
    const size_t count = json_array_size(list);
    if (count && rand_r(&seed) % 4 == 0) {
        json_t *repeated = json_array_get(list, rand_r(&seed) % count);
        json_array_insert(list, rand_r(&seed) % (count + 1), repeated);
        size = write_messages(list, data, capacity);
    } else {
        size = rand_r(&seed) % 8 && mutate_json(list, &seed) ? write_messages(list, data, capacity)
                                                             : LLVMFuzzerMutate(data, size, capacity);
    }
    json_decref(list);
    return size;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static const char start[] = "Con";
    const bool is_adapter = size >= strlen(start) && memcmp(data, start, strlen(start)) == 0;
    char *answers;
    size_t length;
    FILE *in = fmemopen((void *)data, size, "r"), *out = open_memstream(&answers, &length);
    VrsError error;
    renew_ration();
    if (is_adapter)
        vrs_tool_debug_adapter(NULL, NULL, &(VrsPixelQuestion){{-1}, .frame = VRS_ANY_FRAME}, in, out, &error);
    else
        vrs_tool_step(programs[size % VRS_COUNT(programs)], NULL, &usual, in, out, &error);
    fclose(in);
    fclose(out);
    if (is_adapter && !read_messages(answers, length, NULL))
        abort();
    free(answers);
    return 0;
}
