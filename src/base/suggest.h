/* "Did you mean": finds the known name that is closest to a misspelt one.
 *
 *     VrsSuggestion suggestion = {.given = word};
 *     for (each known name)
 *         vrs_suggestion_offer(&suggestion, name);
 *     return vrs_fail(error, "unknown thing \"%s\"%s", word, suggestion.hint);
 */
#pragma once

typedef struct VrsSuggestion {
    const char *given;
    char hint[160]; /* `; did you mean "NAME"?`, or empty while nothing is close */
    unsigned distance;
} VrsSuggestion;

void vrs_suggestion_offer(VrsSuggestion *suggestion, const char *name);
