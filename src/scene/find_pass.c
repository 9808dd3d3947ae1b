#include "scene/find_pass.h"

#include "base/error.h"
#include "base/suggest.h"
#include "scene/model.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* From the loosest to the closest. */
typedef enum Match { NO_MATCH, OF_A_DRAW, PART_OF_NAME, ONE_LABEL, WHOLE_NAME } Match;

static Match match(const VrsScenePass *pass, const char *text) {
    static const char joint[] = " / ";
    const size_t length = strlen(text), joint_length = strlen(joint);
    if (strcmp(pass->name, text) == 0)
        return WHOLE_NAME;
    for (const char *label = pass->name; label; label = (label = strstr(label, joint)) ? label + joint_length : NULL)
        if (strncmp(label, text, length) == 0 && (!label[length] || strncmp(label + length, joint, joint_length) == 0))
            return ONE_LABEL;
    if (strstr(pass->name, text))
        return PART_OF_NAME;
    for (uint32_t i = 0; i < pass->command_count; i++)
        if (pass->commands[i].label && strcmp(pass->commands[i].label, text) == 0)
            return OF_A_DRAW;
    return NO_MATCH;
}

bool vrs_tool_find_pass(const VrsScene *scene, const char *text, uint32_t frame, uint32_t *pass, VrsError *error) {
    *pass = VRS_ANY_PASS;
    if (!text)
        return true;
    if (strspn(text, "0123456789") == strlen(text)) {
        const unsigned long long number = *text ? strtoull(text, NULL, 10) : UINT32_MAX;
        *pass = (uint32_t)number;
        return number < scene->pass_count ||
               vrs_fail(error, "there is no pass %s; the last is %u", *text ? text : "\"\"", scene->pass_count - 1);
    }
    VrsSuggestion suggestion = {.given = text};
    Match best = NO_MATCH;
    uint32_t count = 0;
    char list[80] = "";
    for (uint32_t i = 0; i < scene->pass_count; i++) {
        if (frame != VRS_ANY_FRAME && scene->passes[i].frame != frame)
            continue;
        vrs_suggestion_offer(&suggestion, scene->passes[i].name);
        const Match found = match(&scene->passes[i], text);
        if (found == NO_MATCH || found < best)
            continue;
        count = found > best ? 1 : count + 1;
        best = found;
        *pass = i;
        const size_t used = count > 1 ? strlen(list) : 0;
        if (count <= 8)
            snprintf(list + used, sizeof list - used, "%s%u", used ? ", " : "", i);
    }
    if (count > 1)
        return vrs_fail(error, "\"%s\" fits %u passes (%s%s); give a number", text, count, list,
                        count > 8 ? ", ..." : "");
    return count || vrs_fail(error, "no pass has the label \"%s\"%s", text, suggestion.hint);
}
