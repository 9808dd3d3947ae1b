#include "base/util.h"
#include "schema/tables.h"

#include <string.h>

const VrsFormatBlock *vrs_format_block(VkFormat format) {
    for (size_t i = 0; i < VRS_COUNT(vrs_format_blocks); i++)
        if (vrs_format_blocks[i].format == format)
            return &vrs_format_blocks[i];
    return NULL;
}

uint64_t vrs_format_plane_bytes(const VrsFormatBlock *block, VkImageAspectFlagBits aspect, VkExtent3D extent) {
    const uint64_t bytes = aspect == VK_IMAGE_ASPECT_STENCIL_BIT ? 1 : block->bytes;
    return vrs_divide_up(extent.width, block->width) * vrs_divide_up(extent.height, block->height) * extent.depth *
           bytes;
}

VkExtent3D vrs_level_extent(const VkImageCreateInfo *image, uint32_t level) {
    const VkExtent3D full = image->extent;
    return (VkExtent3D){VRS_MAX(full.width >> level, 1), VRS_MAX(full.height >> level, 1),
                        VRS_MAX(full.depth >> level, 1)};
}

const char *vrs_enum_name(const VrsEnumType *type, int64_t value) {
    for (uint32_t i = 0; i < type->value_count; i++)
        if (type->values[i].value == value)
            return type->values[i].short_name;
    return NULL;
}

bool vrs_type_is_named(const VrsStructType *type, const char *name) {
    return strcmp(name, type->name) == 0 || strcmp(name, type->newest_name) == 0;
}

const VrsStructType *vrs_extension_type(const VrsStructType *type, const VkBaseInStructure *next) {
    for (uint32_t i = 0; i < type->extension_count; i++) {
        const VkBaseInStructure *defaults = type->extensions[i]->defaults;
        if (defaults->sType == next->sType)
            return type->extensions[i];
    }
    return NULL;
}

void *vrs_member_elements(const VrsStructType *type, const VrsMember *member, const void *value, size_t *count) {
    char *field = (char *)value + member->offset;
    *count = member->shape == VRS_SHAPE_FIXED_ARRAY ? member->length : 1;
    if (member->shape == VRS_SHAPE_VALUE || member->shape == VRS_SHAPE_FIXED_ARRAY)
        return field;
    void *elements = *(void **)field;
    if (!elements) {
        *count = 0;
    } else if (member->shape == VRS_SHAPE_ARRAY) {
        const VrsMember *counter = &type->members[member->length];
        *count = vrs_element_load(counter, (const char *)value + counter->offset);
    }
    return *count ? elements : NULL;
}

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "elements and scene files are little-endian");

uint64_t vrs_element_load(const VrsMember *member, const void *element) {
    uint64_t bits = 0;
    memcpy(&bits, element, member->size);
    return bits;
}

void vrs_element_store(const VrsMember *member, void *element, uint64_t bits) {
    memcpy(element, &bits, member->size);
}
