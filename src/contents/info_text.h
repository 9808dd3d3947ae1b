/* The report of `info`, for people. */
#pragma once
#include <jansson.h>
#include <vrsref/base.h>

/* `info` is its JSON. Draws are listed one by one only for a single step. The caller frees the text. */
char *vrs_info_text(const json_t *info, VrsError *error);
