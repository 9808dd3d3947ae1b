#include "mock_layer.h"

static const VrsHook *mocks;
static VkInstance instance;
static VkDevice device;
static PFN_vkGetInstanceProcAddr next_instance_proc_addr;
static PFN_vkGetDeviceProcAddr next_device_proc_addr;

void mock_functions(const VrsHook *hooks) {
    mocks = hooks;
}

PFN_vkVoidFunction mock_function_beneath(const char *name) {
    return next_device_proc_addr(device, name);
}

static VkResult create_instance(const VkInstanceCreateInfo *info, const VkAllocationCallbacks *allocator,
                                VkInstance *handle) {
    next_instance_proc_addr = vrs_take_instance_link(info);
    const VkResult result =
        ((PFN_vkCreateInstance)next_instance_proc_addr(NULL, "vkCreateInstance"))(info, allocator, handle);
    instance = *handle;
    return result;
}

static VkResult create_device(VkPhysicalDevice physical, const VkDeviceCreateInfo *info,
                              const VkAllocationCallbacks *allocator, VkDevice *handle) {
    const VrsDeviceLink link = vrs_take_device_link(info, instance);
    next_device_proc_addr = link.get_proc_addr;
    const VkResult result = link.create_device(physical, info, allocator, handle);
    device = *handle;
    return result;
}

static PFN_vkVoidFunction get_device_proc_addr(VkDevice handle, const char *name) {
    static const VrsHook own[] = {VRS_HOOK(GetDeviceProcAddr, get_device_proc_addr), {0}};
    const PFN_vkVoidFunction hook = vrs_find_hook(own, name) ? vrs_find_hook(own, name) : vrs_find_hook(mocks, name);
    return hook ? hook : next_device_proc_addr(handle, name);
}

static PFN_vkVoidFunction get_instance_proc_addr(VkInstance handle, const char *name) {
    static const VrsHook own[] = {VRS_HOOK(GetInstanceProcAddr, get_instance_proc_addr),
                                  VRS_HOOK(CreateInstance, create_instance),
                                  VRS_HOOK(CreateDevice, create_device),
                                  {0}};
    const PFN_vkVoidFunction hook = vrs_find_hook(own, name);
    return hook || !handle ? hook : next_instance_proc_addr(handle, name);
}

MOCK_EXPORT VkResult vkNegotiateLoaderLayerInterfaceVersion(VkNegotiateLayerInterface *pVersionStruct) {
    return vrs_negotiate(pVersionStruct, get_instance_proc_addr, get_device_proc_addr);
}
