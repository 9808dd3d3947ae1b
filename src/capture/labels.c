#include "capture/labels.h"

#include "capture/queue.h"

#include <stdlib.h>
#include <string.h>

static const char *open_label(VrsLabels *labels, const char *text) {
    if (labels->depth < VRS_MAX_LABEL_DEPTH)
        snprintf(labels->text[labels->depth], VRS_MAX_LABEL_BYTES, "%s", text ? text : "");
    labels->depth++;
    return text;
}

static void close_label(VrsLabels *labels) {
    labels->depth -= labels->depth > 0;
}

static uint32_t kept_depth(const VrsLabels *labels) {
    return VRS_MIN(labels->depth, VRS_MAX_LABEL_DEPTH);
}

const char *vrs_follow_label(VrsLabels *labels, const VrsCall *call) {
    switch (call->id) {
    case VRS_CALL_BEGIN_DEBUG_UTILS_LABEL_EXT:
        return open_label(labels, VRS_ARGUMENTS(call, BeginDebugUtilsLabelEXT)->pLabelInfo->pLabelName);
    case VRS_CALL_DEBUG_MARKER_BEGIN_EXT:
        return open_label(labels, VRS_ARGUMENTS(call, DebugMarkerBeginEXT)->pMarkerInfo->pMarkerName);
    case VRS_CALL_INSERT_DEBUG_UTILS_LABEL_EXT:
        return VRS_ARGUMENTS(call, InsertDebugUtilsLabelEXT)->pLabelInfo->pLabelName;
    case VRS_CALL_DEBUG_MARKER_INSERT_EXT: return VRS_ARGUMENTS(call, DebugMarkerInsertEXT)->pMarkerInfo->pMarkerName;
    case VRS_CALL_END_DEBUG_UTILS_LABEL_EXT:
    case VRS_CALL_DEBUG_MARKER_END_EXT: close_label(labels); return NULL;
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

/* Opens a label on a queue, or closes one if `label` is NULL. */
static void change_queue_labels(VrsLayerDevice *device, VkQueue queue, const VkDebugUtilsLabelEXT *label) {
    pthread_mutex_lock(&device->lock);
    VrsQueue *tracked = vrs_find_queue(device, queue);
    if (tracked && label)
        open_label(&tracked->labels, label->pLabelName);
    else if (tracked)
        close_label(&tracked->labels);
    pthread_mutex_unlock(&device->lock);
}

static void begin_queue_label(VkQueue queue, const VkDebugUtilsLabelEXT *label) {
    VrsLayerDevice *device = vrs_enter_queue(queue);
    device->next.QueueBeginDebugUtilsLabelEXT(queue, label);
    vrs_leave_queue(device);
    change_queue_labels(device, queue, label);
}

static void end_queue_label(VkQueue queue) {
    VrsLayerDevice *device = vrs_enter_queue(queue);
    device->next.QueueEndDebugUtilsLabelEXT(queue);
    vrs_leave_queue(device);
    change_queue_labels(device, queue, NULL);
}

static void insert_queue_label(VkQueue queue, const VkDebugUtilsLabelEXT *label) {
    VrsLayerDevice *device = vrs_enter_queue(queue);
    device->next.QueueInsertDebugUtilsLabelEXT(queue, label);
    vrs_leave_queue(device);
}

static VkResult set_object_name(VkDevice handle, const VkDebugUtilsObjectNameInfoEXT *info) {
    VrsLayerDevice *device = vrs_layer_device(handle);
    pthread_mutex_lock(&device->lock);
    VrsTracked *object = vrs_find_tracked(device, info->objectType, info->objectHandle);
    if (object) {
        free(object->name);
        object->name = info->pObjectName && *info->pObjectName ? strndup(info->pObjectName, VRS_MAX_LABEL_BYTES) : NULL;
    }
    pthread_mutex_unlock(&device->lock);
    return device->next.SetDebugUtilsObjectNameEXT(handle, info);
}

const VrsHook vrs_label_hooks[] = {
    VRS_HOOK(QueueBeginDebugUtilsLabelEXT, begin_queue_label),
    VRS_HOOK(QueueEndDebugUtilsLabelEXT, end_queue_label),
    VRS_HOOK(QueueInsertDebugUtilsLabelEXT, insert_queue_label),
    VRS_HOOK(SetDebugUtilsObjectNameEXT, set_object_name),
    {0},
};
