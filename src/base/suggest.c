#include "base/suggest.h"

#include "base/util.h"

#include <ctype.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

enum { LONGEST_NAME = 127, LETTERS_PER_SLIP = 3, SHORTEST_PART = 4 };

static bool same_letter(char a, char b) {
    return tolower((unsigned char)a) == tolower((unsigned char)b);
}

/* Insertions, deletions, substitutions and swaps of neighbours, with case ignored. */
static unsigned edit_distance(const char *a, size_t a_length, const char *b, size_t b_length) {
    unsigned rows[3][LONGEST_NAME + 1] = {{0}};
    for (size_t j = 0; j <= b_length; j++)
        rows[0][j] = j;
    for (size_t i = 1; i <= a_length; i++) {
        unsigned *row = rows[i % 3];
        const unsigned *above = rows[(i + 2) % 3], *two_above = rows[(i + 1) % 3];
        row[0] = i;
        for (size_t j = 1; j <= b_length; j++) {
            const unsigned substituted = above[j - 1] + !same_letter(a[i - 1], b[j - 1]);
            row[j] = VRS_MIN(VRS_MIN(above[j], row[j - 1]) + 1, substituted);
            if (i > 1 && j > 1 && same_letter(a[i - 1], b[j - 2]) && same_letter(a[i - 2], b[j - 1]))
                row[j] = VRS_MIN(row[j], two_above[j - 2] + 1);
        }
    }
    return rows[a_length % 3][b_length];
}

void vrs_suggestion_offer(VrsSuggestion *suggestion, const char *name) {
    const size_t given_length = strlen(suggestion->given), length = strlen(name);
    if (given_length > LONGEST_NAME || length > LONGEST_NAME)
        return;
    const unsigned distance = edit_distance(suggestion->given, given_length, name, length);
    const bool is_part = (given_length >= SHORTEST_PART && strcasestr(name, suggestion->given)) ||
                         (given_length > 1 && strncasecmp(name, suggestion->given, given_length) == 0);
    const bool is_close = is_part || distance <= VRS_MAX(1, given_length / LETTERS_PER_SLIP);
    if (is_close && (!suggestion->hint[0] || distance < suggestion->distance)) {
        suggestion->distance = distance;
        snprintf(suggestion->hint, sizeof suggestion->hint, "; did you mean \"%s\"?", name);
    }
}
