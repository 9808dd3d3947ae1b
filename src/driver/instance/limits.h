/* The driver's own limits. Those of the rasterizer and the shaders are in their headers. */
#pragma once

enum {
    VRS_MAX_ALLOCATION_BYTES = 0x7fffffff,
    VRS_MEMORY_ALIGNMENT = 64,
    VRS_BUFFER_ALIGNMENT = 16,
    VRS_MAX_DESCRIPTORS = 1 << 20, /* in one set */
    VRS_MAX_INLINE_BYTES = 4096,   /* of one inline uniform block */
    VRS_DESCRIPTOR_BYTES = 32,     /* of any type, in a descriptor buffer */
    VRS_MAX_VIEWS = 32,
    VRS_MAX_WORKGROUPS = 0xffff, /* on each axis of a dispatch */
    VRS_SAMPLE_COUNTS = 1 | 2 | 4 | 8 | 16,
};

/* To be changed with the layout of a shader object's binary. */
#define VRS_SHADER_BINARY_UUID "vrsref shader 1"
