#include "capture/commands/labels.h"

#include <string.h>

const char *vrs_open_label(VrsLabels *labels, const char *text) {
    if (labels->depth < VRS_MAX_LABEL_DEPTH)
        snprintf(labels->text[labels->depth], VRS_MAX_LABEL_BYTES, "%s", text ? text : "");
    labels->depth++;
    return text;
}

void vrs_close_label(VrsLabels *labels) {
    labels->depth -= labels->depth > 0;
}

static uint32_t kept_depth(const VrsLabels *labels) {
    return VRS_MIN(labels->depth, VRS_MAX_LABEL_DEPTH);
}

void vrs_copy_labels(VrsLabels *copy, const VrsLabels *labels) {
    copy->depth = labels->depth;
    memcpy(copy->text, labels->text, kept_depth(labels) * sizeof *labels->text);
}

const char *vrs_follow_label(VrsLabels *labels, const VrsCall *call) {
    switch (call->id) {
    case VRS_CALL_BEGIN_DEBUG_UTILS_LABEL_EXT:
        return vrs_open_label(labels, VRS_ARGUMENTS(call, BeginDebugUtilsLabelEXT)->pLabelInfo->pLabelName);
    case VRS_CALL_DEBUG_MARKER_BEGIN_EXT:
        return vrs_open_label(labels, VRS_ARGUMENTS(call, DebugMarkerBeginEXT)->pMarkerInfo->pMarkerName);
    case VRS_CALL_INSERT_DEBUG_UTILS_LABEL_EXT:
        return VRS_ARGUMENTS(call, InsertDebugUtilsLabelEXT)->pLabelInfo->pLabelName;
    case VRS_CALL_DEBUG_MARKER_INSERT_EXT: return VRS_ARGUMENTS(call, DebugMarkerInsertEXT)->pMarkerInfo->pMarkerName;
    case VRS_CALL_END_DEBUG_UTILS_LABEL_EXT:
    case VRS_CALL_DEBUG_MARKER_END_EXT: vrs_close_label(labels); return NULL;
    default: return NULL;
    }
}

const char *vrs_innermost_label(const VrsLabels *labels) {
    return labels->depth ? labels->text[kept_depth(labels) - 1] : NULL;
}

bool vrs_labels_contain(const VrsLabels *labels, const char *part) {
    for (uint32_t i = 0; i < kept_depth(labels); i++)
        if (strstr(labels->text[i], part))
            return true;
    return false;
}

const char *vrs_join_labels(const VrsLabels *labels, VrsArena *arena) {
    static const char separator[] = " / ";
    char joined[VRS_MAX_LABEL_DEPTH * (VRS_MAX_LABEL_BYTES + sizeof separator)], *end = joined;
    for (uint32_t i = 0; i < kept_depth(labels); i++)
        end = stpcpy(stpcpy(end, i ? separator : ""), labels->text[i]);
    return labels->depth ? vrs_arena_string(arena, joined) : NULL;
}
