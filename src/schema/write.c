#include "schema/write.h"

#include "base/error.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

typedef struct Writer {
    const VrsHandleNamer *namer;
    VrsError *error;
} Writer;

static json_t *write_struct(const Writer *writer, const VrsStructType *type, const void *value, const void *defaults);

static json_t *allocated(const Writer *writer, json_t *json) {
    if (!json)
        vrs_fail_memory(writer->error);
    return json;
}

/* Adds `item` under `key`, or to an array if that is NULL. Returns `parent`, or frees both and returns NULL. */
static json_t *add(const Writer *writer, json_t *parent, const char *key, json_t *item) {
    if (item && (key ? json_object_set_new(parent, key, item) : json_array_append_new(parent, item)) == 0)
        return parent;
    if (item)
        vrs_fail_memory(writer->error);
    json_decref(parent);
    return NULL;
}

static json_t *write_unsigned(const Writer *writer, uint64_t value) {
    return allocated(writer, value > INT64_MAX ? json_sprintf("0x%" PRIx64, value) : json_integer((json_int_t)value));
}

static json_t *write_float(const Writer *writer, float value) {
    if (isfinite(value))
        return allocated(writer, json_real(value));
    return allocated(writer, json_string(isnan(value) ? "nan" : value > 0 ? "inf" : "-inf"));
}

static json_t *write_enum(const Writer *writer, const VrsEnumType *type, uint64_t value) {
    const char *name = vrs_enum_name(type, (int64_t)value);
    if (name)
        return allocated(writer, json_string(name));
    vrs_fail(writer->error, "%" PRIu64 " is no %s that vrsref knows", value, type->name);
    return NULL;
}

static json_t *write_flags(const Writer *writer, const VrsEnumType *type, uint64_t flags) {
    json_t *list = allocated(writer, json_array());
    if (list && flags && vrs_enum_name(type, (int64_t)flags))
        return add(writer, list, NULL, write_enum(writer, type, flags));
    for (; list && flags; flags &= flags - 1) {
        const uint64_t bit = flags & -flags;
        const bool is_named = vrs_enum_name(type, (int64_t)bit);
        list = add(writer, list, NULL, is_named ? write_enum(writer, type, bit) : write_unsigned(writer, bit));
    }
    return list;
}

static json_t *write_bytes(const Writer *writer, const uint8_t *bytes, size_t size) {
    const size_t step = size % sizeof(uint32_t) ? 1 : sizeof(uint32_t);
    json_t *list = allocated(writer, json_array());
    for (size_t i = 0; list && i < size; i += step) {
        uint32_t word = 0;
        memcpy(&word, bytes + i, step);
        list = add(writer, list, NULL, write_unsigned(writer, word));
    }
    return list ? allocated(writer, json_pack("{so}", step == 1 ? "uint8" : "uint32", list)) : NULL;
}

static json_t *write_element(const Writer *writer, const VrsMember *member, const void *element, const void *defaults) {
    if (member->kind == VRS_MEMBER_STRUCT)
        return write_struct(writer, member->struct_type, element, defaults ? defaults : member->struct_type->defaults);
    const uint64_t bits = vrs_element_load(member, element);
    switch (member->kind) {
    case VRS_MEMBER_SIGNED: return allocated(writer, json_integer((int32_t)bits));
    case VRS_MEMBER_FLOAT: return write_float(writer, *(const float *)element);
    case VRS_MEMBER_BOOL: return json_boolean(bits);
    case VRS_MEMBER_ENUM: return write_enum(writer, member->enum_type, bits);
    case VRS_MEMBER_FLAGS: return write_flags(writer, member->enum_type, bits);
    case VRS_MEMBER_STRING: return bits ? allocated(writer, json_string(*(const char *const *)element)) : json_null();
    case VRS_MEMBER_HANDLE:
        return bits ? writer->namer->name(writer->namer->context, member->object_type, bits, writer->error)
                    : json_null();
    default: return write_unsigned(writer, bits);
    }
}

static json_t *write_member(const Writer *writer, const VrsMember *member, const char *elements, size_t count,
                            const char *defaults) {
    if (member->kind == VRS_MEMBER_BYTES)
        return write_bytes(writer, (const uint8_t *)elements, count);
    if (member->shape == VRS_SHAPE_VALUE || member->shape == VRS_SHAPE_POINTER)
        return write_element(writer, member, elements,
                             member->shape == VRS_SHAPE_VALUE ? defaults + member->offset : NULL);
    json_t *list = allocated(writer, json_array());
    for (size_t i = 0; list && i < count; i++)
        list = add(writer, list, NULL, write_element(writer, member, elements + i * member->size, NULL));
    return list;
}

/* Whether the reader finds this count from the length of an array. */
static bool is_implied_count(const VrsStructType *type, const VrsMember *counter, const void *value) {
    for (const VrsMember *member = type->members; member < type->members + type->member_count; member++) {
        size_t count;
        if (member->shape == VRS_SHAPE_ARRAY && &type->members[member->length] == counter &&
            vrs_member_elements(type, member, value, &count))
            return true;
    }
    return false;
}

static bool is_left_out(const VrsStructType *type, const VrsMember *member, const char *value, const char *defaults) {
    size_t count;
    const void *elements = vrs_member_elements(type, member, value, &count);
    if (member->shape == VRS_SHAPE_POINTER || member->shape == VRS_SHAPE_ARRAY)
        return !elements;
    if (member->kind == VRS_MEMBER_STRING) {
        const char *text = *(const char *const *)elements, *usual = *(const char *const *)(defaults + member->offset);
        return !text || (usual && strcmp(text, usual) == 0);
    }
    return memcmp(elements, defaults + member->offset, count * member->size) == 0 ||
           (member->is_count && is_implied_count(type, member, value));
}

/* Of a union, the member that carries all its bits exactly: words where it has them, else its first. */
static const VrsMember *widest_member(const VrsStructType *type) {
    for (uint32_t i = 0; i < type->member_count; i++)
        if (type->members[i].kind == VRS_MEMBER_UNSIGNED)
            return &type->members[i];
    return type->members;
}

static json_t *write_members(const Writer *writer, const VrsStructType *type, const void *value, const void *defaults) {
    json_t *object = allocated(writer, json_object());
    for (const VrsMember *member = type->members; object && member < type->members + type->member_count; member++) {
        if ((type->is_union && member != widest_member(type)) || is_left_out(type, member, value, defaults))
            continue;
        size_t count;
        const char *elements = vrs_member_elements(type, member, value, &count);
        object = add(writer, object, member->name, write_member(writer, member, elements, count, defaults));
    }
    return object;
}

static json_t *write_chain(const Writer *writer, const VrsStructType *type, const VkBaseInStructure *next) {
    json_t *chain = allocated(writer, json_object());
    for (; chain && next; next = next->pNext) {
        const VrsStructType *extension = vrs_extension_type(type, next);
        if (extension)
            chain = add(writer, chain, extension->name, write_members(writer, extension, next, extension->defaults));
    }
    return chain;
}

static json_t *write_struct(const Writer *writer, const VrsStructType *type, const void *value, const void *defaults) {
    json_t *object = write_members(writer, type, value, defaults);
    const VkBaseInStructure *next = type->is_chained ? ((const VkBaseInStructure *)value)->pNext : NULL;
    return object && next ? add(writer, object, "pNext", write_chain(writer, type, next)) : object;
}

json_t *vrs_struct_to_json(const VrsStructType *type, const void *value, const VrsHandleNamer *namer, VrsError *error) {
    return write_struct(&(Writer){namer, error}, type, value, type->defaults);
}

json_t *vrs_command_to_json(const VrsCommandType *type, const void *arguments, const VrsHandleNamer *namer,
                            VrsError *error) {
    const Writer writer = {namer, error};
    json_t *object = vrs_struct_to_json(type->arguments, arguments, namer, error);
    return object ? add(&writer, object, "cmd", allocated(&writer, json_string(type->arguments->name))) : NULL;
}
