/* The messages of the Debug Adapter Protocol: JSON, each after a header that gives its length. */
#pragma once
#include <jansson.h>
#include <stdio.h>
#include <vrsref/base.h>

typedef struct VrsChannel {
    FILE *in, *out;
    json_int_t sent;
    bool is_closed; /* the input has ended, or the output has failed */
} VrsChannel;

/* NULL if the channel has closed, or else if the message is malformed; the next may then be read. */
json_t *vrs_receive_message(VrsChannel *channel, VrsError *error);

/* These take over the reference to `body`, which may be NULL. So may `request`, for one that could not be read. */
void vrs_send_event(VrsChannel *channel, const char *event, json_t *body);
void vrs_send_response(VrsChannel *channel, const json_t *request, json_t *body);
void vrs_send_failure(VrsChannel *channel, const json_t *request, const char *message);
