/* Vulkan's structs, enums, commands and formats as data. generate.py fills the tables from vk.xml, for the structs
 * and commands that selection.py names, and declares them in the generated "schema/tables.h":
 *
 *   vrs_type_VkViewport   a VrsStructType per struct
 *   vrs_enum_VkFormat     a VrsEnumType per enum or set of flag bits
 *   VrsCmdDraw            the arguments of a command as a struct, less the command buffer
 *   VRS_CMD_DRAW          its VrsCommandId, which indexes vrs_command_types
 */
#pragma once
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <vulkan/vulkan_core.h>

typedef struct VrsEnumValue {
    const char *name;       /* VK_CULL_MODE_BACK_BIT */
    const char *short_name; /* BACK */
    int64_t value;
} VrsEnumValue;

typedef struct VrsEnumType {
    const char *name;
    const VrsEnumValue *values; /* aliases follow the names that they stand for */
    uint32_t value_count;
} VrsEnumType;

typedef enum VrsMemberKind {
    VRS_MEMBER_UNSIGNED,
    VRS_MEMBER_SIGNED,
    VRS_MEMBER_FLOAT,
    VRS_MEMBER_BOOL,
    VRS_MEMBER_ENUM,
    VRS_MEMBER_FLAGS,
    VRS_MEMBER_HANDLE,
    VRS_MEMBER_STRING,
    VRS_MEMBER_STRUCT,
    VRS_MEMBER_BYTES, /* an array behind a void pointer */
} VrsMemberKind;

typedef enum VrsMemberShape {
    VRS_SHAPE_VALUE,
    VRS_SHAPE_FIXED_ARRAY, /* `length` elements in place */
    VRS_SHAPE_POINTER,     /* to one element */
    VRS_SHAPE_ARRAY,       /* a pointer to as many elements as the member at index `length` says */
} VrsMemberShape;

/* sType and pNext are not listed as members. */
typedef struct VrsMember {
    const char *name;
    VrsMemberKind kind;
    VrsMemberShape shape;
    uint32_t offset;
    uint32_t size; /* of one element */
    uint32_t length;
    bool optional;                           /* the pointer, or a lone handle, may be null */
    bool is_count;                           /* it gives the length of one or more arrays */
    VkObjectType object_type;                /* of a handle */
    const VrsEnumType *enum_type;            /* of an enum or flags */
    const struct VrsStructType *struct_type; /* of a struct */
} VrsMember;

typedef struct VrsStructType {
    const char *name;        /* as selection.py has it, which is how scenes are written */
    const char *newest_name; /* since its extension was promoted, if it was. Scenes may use either */
    uint32_t size;
    bool is_union;
    bool is_chained;      /* it starts with sType and pNext */
    const void *defaults; /* what an empty JSON object stands for, with sType set */
    const VrsMember *members;
    uint32_t member_count;
    const struct VrsStructType *const *extensions; /* what its pNext chain may hold */
    uint32_t extension_count;
} VrsStructType;

typedef struct VrsCommandType {
    const VrsStructType *arguments; /* whose name is the command's */
    void (*call)(PFN_vkVoidFunction function, VkCommandBuffer command_buffer, const void *arguments);
} VrsCommandType;

/* How a format's texels lie in a buffer that an image is copied to or from. */
typedef struct VrsFormatBlock {
    VkFormat format;
    VkImageAspectFlags aspects;
    uint8_t bytes;           /* of a block of colour or of one depth value; a stencil value takes one */
    uint8_t width, height;   /* of a block, in texels */
    const char *byte_layout; /* "BGRA" where each component is one byte, else NULL */
} VrsFormatBlock;

/* NULL for a format that is unknown, has several planes, or has blocks that are several texels deep. */
const VrsFormatBlock *vrs_format_block(VkFormat format);

/* The bytes of one layer and sample of one aspect, tightly packed. */
uint64_t vrs_format_plane_bytes(const VrsFormatBlock *block, VkImageAspectFlagBits aspect, VkExtent3D extent);

VkExtent3D vrs_level_extent(const VkImageCreateInfo *image, uint32_t level);

/* The short name, or NULL for a value that the type does not have. */
const char *vrs_enum_name(const VrsEnumType *type, int64_t value);

bool vrs_type_is_named(const VrsStructType *type, const char *name);

/* The type of `next` where it may be chained to a `type`, else NULL. */
const VrsStructType *vrs_extension_type(const VrsStructType *type, const VkBaseInStructure *next);

/* The elements of a member of `value`, whatever its shape. NULL, with a count of 0, for a null pointer. */
void *vrs_member_elements(const VrsStructType *type, const VrsMember *member, const void *value, size_t *count);

/* Any element of at most 8 bytes, zero-extended. */
uint64_t vrs_element_load(const VrsMember *member, const void *element);
void vrs_element_store(const VrsMember *member, void *element, uint64_t bits);
