#include "debug/step/channel.h"

#include "base/error.h"
#include "base/json.h"

#include <stdlib.h>
#include <string.h>

enum { LONGEST_HEADER = 256, LARGEST_MESSAGE = 1 << 24 };

/* Gives 0 if it has no length that can be used. The field need not begin its line, as it may follow the body of a
 * message whose length was wrong. */
static size_t read_header(VrsChannel *channel) {
    static const char field[] = "Content-Length:";
    char line[LONGEST_HEADER];
    size_t length = 0;
    for (bool has_begun = false; fgets(line, sizeof line, channel->in); has_begun = true) {
        if (has_begun && (strcmp(line, "\r\n") == 0 || strcmp(line, "\n") == 0))
            return length;
        const char *found = strcasestr(line, field);
        if (found) {
            char *end;
            length = strtoul(found + strlen(field), &end, 10);
            length = end[strspn(end, " \r\n")] || length > LARGEST_MESSAGE ? 0 : length;
        }
    }
    channel->is_closed = true;
    return 0;
}

json_t *vrs_receive_message(VrsChannel *channel, VrsError *error) {
    const size_t length = read_header(channel);
    if (!length) {
        vrs_fail(error, "a message needs a Content-Length from 1 to %d", LARGEST_MESSAGE);
        return NULL;
    }
    char *text = malloc(length);
    channel->is_closed = !text || fread(text, 1, length, channel->in) != length;
    json_t *message = channel->is_closed ? NULL : vrs_json_parse(text, length, "the message", error);
    free(text);
    return message;
}

static void send_message(VrsChannel *channel, json_t *message, json_t *body) {
    vrs_json_put(&message, "seq", json_integer(++channel->sent));
    if (body)
        vrs_json_put(&message, "body", body);
    char *text = vrs_json_finish_compact(message, NULL);
    channel->is_closed |= !text || fprintf(channel->out, "Content-Length: %zu\r\n\r\n%s", strlen(text), text) < 0 ||
                          fflush(channel->out) != 0;
    free(text);
}

void vrs_send_event(VrsChannel *channel, const char *event, json_t *body) {
    send_message(channel, json_pack("{ssss}", "type", "event", "event", event), body);
}

static json_t *response_to(const json_t *request, bool success) {
    const char *command = json_string_value(json_object_get(request, "command"));
    return json_pack("{ss sI ss sb}", "type", "response", "request_seq",
                     json_integer_value(json_object_get(request, "seq")), "command", command ? command : "", "success",
                     success);
}

void vrs_send_response(VrsChannel *channel, const json_t *request, json_t *body) {
    send_message(channel, response_to(request, true), body);
}

void vrs_send_failure(VrsChannel *channel, const json_t *request, const char *message) {
    json_t *response = response_to(request, false);
    vrs_json_put(&response, "message", vrs_json_text(message));
    send_message(channel, response, json_object());
}
