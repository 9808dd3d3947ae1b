/* Which capabilities are supported, and naming what is not. */
#include "shader/spirv/module.h"

void vrs_spirv_unsupported(Job *job, const char *family, uint32_t value) {
    vrs_job_fail(job, "%s %s is not supported", family, vrs_spirv_name(family, value).text);
}

void vrs_spirv_check_capability(Job *job, SpvCapability capability) {
    /* Any other is harmless until something uses it, and that is then refused by its own name. These change the
     * meaning of what we do support, or are better known by the name of the capability. */
    switch (capability) {
    case SpvCapabilityAddresses:
    case SpvCapabilityKernel:
    case SpvCapabilityFloat64:
    case SpvCapabilityInt64Atomics:
    case SpvCapabilityInt64ImageEXT:
    case SpvCapabilityGeometryStreams:
    case SpvCapabilityTransformFeedback:
    case SpvCapabilityFragmentBarycentricKHR:
    case SpvCapabilityWorkgroupMemoryExplicitLayoutKHR: vrs_spirv_unsupported(job, "Capability", capability);
    default: return;
    }
}
