/* Users' text in reports. */
#pragma once
#include <stdint.h>
#include <stdio.h>

/* Of the character at `text`, or 0 if it is not UTF-8 or is one that XML or a terminal cannot take as text. */
size_t vrs_character_length(const uint8_t *text);

/* Writes text that users chose, so that it stays text. */
typedef void VrsEscape(FILE *out, const char *text);

/* Control characters and bytes that are not UTF-8 become U+FFFD. The second is for XML and HTML, attributes too. */
void vrs_write_plain(FILE *out, const char *text);
void vrs_write_markup(FILE *out, const char *text);
