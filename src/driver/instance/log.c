/* Messages, and the instance's part of VK_EXT_debug_utils. */
#include "base/text.h"
#include "driver/instance/instance.h"

#include <stdarg.h>
#include <stdio.h>

struct VkDebugUtilsMessengerEXT_T {
    VrsPoolMember member;
    VkDebugUtilsMessengerCreateInfoEXT info;
};

typedef struct Message {
    VkDebugUtilsMessageSeverityFlagBitsEXT severity;
    VkDebugUtilsMessageTypeFlagsEXT types;
    const VkDebugUtilsMessengerCallbackDataEXT *data;
} Message;

static void offer(const VkDebugUtilsMessengerCreateInfoEXT *messenger, const Message *message) {
    if ((messenger->messageSeverity & message->severity) && (messenger->messageType & message->types))
        messenger->pfnUserCallback(message->severity, message->types, message->data, messenger->pUserData);
}

void vkSubmitDebugUtilsMessageEXT(VkInstance instance, VkDebugUtilsMessageSeverityFlagBitsEXT severity,
                                  VkDebugUtilsMessageTypeFlagsEXT types,
                                  const VkDebugUtilsMessengerCallbackDataEXT *data) {
    VrsLog *log = &instance->log;
    Message message = {severity, types, data};
    for (const VkBaseInStructure *link = log->creation_chain; link; link = link->pNext)
        if (link->sType == VRS_TYPE(DEBUG_UTILS_MESSENGER_CREATE_INFO_EXT))
            offer((const void *)link, &message);
    pthread_mutex_lock(&log->lock);
    for (VrsPoolMember *member = log->messengers; member; member = member->next)
        offer(&((VkDebugUtilsMessengerEXT)member)->info, &message);
    pthread_mutex_unlock(&log->lock);
}

void vrs_log(VkInstance instance, VrsSeverity severity, const char *message) {
    const VrsLog *log = &instance->log;
    bool error = severity == VRS_SEVERITY_ERROR;
    if (log->settings.log)
        log->settings.log(log->settings.user, severity, message);
    else if (log->to_stderr)
        vrs_print_message(error ? "vrsref: error: " : "vrsref: warning: ", message);
    VkDebugUtilsMessengerCallbackDataEXT data = {VRS_TYPE(DEBUG_UTILS_MESSENGER_CALLBACK_DATA_EXT),
                                                 .pMessageIdName = "vrsref", .pMessage = message};
    vkSubmitDebugUtilsMessageEXT(instance,
                                 error ? VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT
                                       : VK_DEBUG_UTILS_MESSAGE_SEVERITY_WARNING_BIT_EXT,
                                 VK_DEBUG_UTILS_MESSAGE_TYPE_GENERAL_BIT_EXT, &data);
}

VkResult vrs_report(VkInstance instance, VkResult result, const char *format, ...) {
    VrsError error;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error.message, sizeof error.message, format, arguments);
    va_end(arguments);
    vrs_log(instance, VRS_SEVERITY_ERROR, error.message);
    return result;
}

VkResult vkCreateDebugUtilsMessengerEXT(VkInstance instance, const VkDebugUtilsMessengerCreateInfoEXT *info,
                                        const VkAllocationCallbacks *allocator, VkDebugUtilsMessengerEXT *out) {
    VkDebugUtilsMessengerEXT messenger = *out = vrs_object_create(sizeof *messenger);
    if (!messenger)
        return VK_ERROR_OUT_OF_HOST_MEMORY;
    messenger->info = *info;
    pthread_mutex_lock(&instance->log.lock);
    vrs_pool_add(&instance->log.messengers, &messenger->member);
    pthread_mutex_unlock(&instance->log.lock);
    return VK_SUCCESS;
}

void vkDestroyDebugUtilsMessengerEXT(VkInstance instance, VkDebugUtilsMessengerEXT messenger,
                                     const VkAllocationCallbacks *allocator) {
    if (!messenger)
        return;
    pthread_mutex_lock(&instance->log.lock);
    vrs_pool_remove(&messenger->member);
    pthread_mutex_unlock(&instance->log.lock);
    vrs_object_destroy(messenger);
}

/* Names, tags and queue labels are for tools: no message of the driver shows them. */

VkResult vkSetDebugUtilsObjectNameEXT(VkDevice device, const VkDebugUtilsObjectNameInfoEXT *info) {
    return VK_SUCCESS;
}

VkResult vkSetDebugUtilsObjectTagEXT(VkDevice device, const VkDebugUtilsObjectTagInfoEXT *info) {
    return VK_SUCCESS;
}

void vkQueueBeginDebugUtilsLabelEXT(VkQueue queue, const VkDebugUtilsLabelEXT *label) {}
void vkQueueEndDebugUtilsLabelEXT(VkQueue queue) {}
void vkQueueInsertDebugUtilsLabelEXT(VkQueue queue, const VkDebugUtilsLabelEXT *label) {}
