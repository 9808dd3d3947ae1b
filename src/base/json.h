/* JSON to and from text. The root is an object, no member may appear twice, and a UTF-8 byte-order mark is skipped. */
#pragma once
#include <jansson.h>
#include <vrsref/base.h>

/* The bytes of the byte-order mark that the text starts with, if any. */
size_t vrs_json_mark_size(const char *text, size_t size);

/* Errors read "name:line:column: cause". */
json_t *vrs_json_parse(const char *text, size_t size, const char *name, VrsError *error);
/* Reads every number as a real, for text that has integers beyond 63 bits. */
json_t *vrs_json_parse_reals(const char *text, size_t size, const char *name, VrsError *error);

/* Indented text with no final newline, which the caller frees. Takes over the reference to `json`, and reports NULL
 * as a lack of memory, so that the result of json_pack can be passed straight in. */
char *vrs_json_finish(json_t *json, VrsError *error);
/* The same on one line, for large files that only programs read. */
char *vrs_json_finish_compact(json_t *json, VrsError *error);

/* These take over the reference to `value`. If it is NULL or memory runs out, they free the container and set it to
 * NULL, and after that do nothing, so one check at the end is enough. */
void vrs_json_put(json_t **object, const char *name, json_t *value);
void vrs_json_append(json_t **array, json_t *value);

/* A JSON string of bytes that may not be UTF-8, such as a path. If they are not, those above 127 become "?". */
json_t *vrs_json_text(const char *bytes);
/* The same of bytes that it then frees. NULL gives NULL. */
json_t *vrs_json_take_text(char *bytes);
