/* Numbers, enums, flags, strings and typed data. */
#include "schema/read_value.h"

#include "base/error.h"
#include "base/suggest.h"
#include "base/util.h"

#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <vrsref/rate.h>

/* Accepts 2.0 as well as 2, as some writers of JSON know only one kind of number. */
static bool whole_number(const json_t *json, int64_t *value) {
    const double real = json_real_value(json);
    const bool is_whole_real = json_is_real(json) && fabs(real) <= 0x1p53 && real == (double)(int64_t)real;
    *value = is_whole_real ? (int64_t)real : json_integer_value(json);
    return is_whole_real || json_is_integer(json);
}

static bool named_unsigned(const char *text, uint64_t largest, uint64_t *value) {
    static const char *const all_ones[] = {"VK_WHOLE_SIZE", "VK_ATTACHMENT_UNUSED", "VK_SUBPASS_EXTERNAL",
                                           "VK_REMAINING_MIP_LEVELS", "VK_REMAINING_ARRAY_LAYERS"};
    *value = largest;
    for (size_t i = 0; i < VRS_COUNT(all_ones); i++)
        if (strcmp(text, all_ones[i]) == 0)
            return true;
    char *end;
    errno = 0;
    *value = strtoull(text, &end, 16);
    return strncmp(text, "0x", 2) == 0 && !*end && !errno;
}

static bool read_unsigned(VrsJsonReader *reader, uint32_t size, const json_t *json, const VrsPlace *place,
                          uint64_t *bits) {
    const uint64_t largest = UINT64_MAX >> (64 - 8 * size);
    int64_t number;
    const bool is_number = whole_number(json, &number) && number >= 0;
    *bits = (uint64_t)number;
    if ((is_number || (json_is_string(json) && named_unsigned(json_string_value(json), largest, bits))) &&
        *bits <= largest)
        return true;
    return vrs_fail_in(reader->error, place, "must be a whole number from 0 to %" PRIu64, largest);
}

static bool read_signed(VrsJsonReader *reader, uint32_t size, const json_t *json, const VrsPlace *place,
                        uint64_t *bits) {
    const int64_t largest = INT64_MAX >> (64 - 8 * size);
    int64_t number;
    const bool fits = whole_number(json, &number) && number >= -largest - 1 && number <= largest;
    *bits = (uint64_t)number;
    return fits || vrs_fail_in(reader->error, place, "must be a whole number from %" PRId64 " to %" PRId64,
                               -largest - 1, largest);
}

static bool read_float(VrsJsonReader *reader, const json_t *json, const VrsPlace *place, uint64_t *bits) {
    const char *text = json_is_string(json) ? json_string_value(json) : "";
    float value = (float)json_number_value(json);
    if (strcmp(text, "nan") == 0)
        value = NAN;
    else if (strcmp(text, "inf") == 0 || strcmp(text, "-inf") == 0)
        value = text[0] == '-' ? -INFINITY : INFINITY;
    else if (!json_is_number(json) || isinf(value))
        return vrs_fail_in(reader->error, place, "must be a number that a 32-bit float can hold");
    memcpy(bits, &value, sizeof value);
    return true;
}

static bool read_enum_name(VrsJsonReader *reader, const VrsEnumType *type, const char *name, const VrsPlace *place,
                           uint64_t *bits) {
    const bool is_whole = strncmp(name, "VK_", strlen("VK_")) == 0;
    for (const VrsEnumValue *known = type->values; known < type->values + type->value_count; known++) {
        *bits = (uint64_t)known->value;
        if (strcmp(name, is_whole ? known->name : known->short_name) == 0)
            return true;
    }
    VrsSuggestion suggestion = {.given = name};
    for (const VrsEnumValue *known = type->values; known < type->values + type->value_count; known++)
        vrs_suggestion_offer(&suggestion, is_whole ? known->name : known->short_name);
    return vrs_fail_in(reader->error, place, "\"%s\" is not a %s%s", name, type->name, suggestion.hint);
}

static bool read_enum(VrsJsonReader *reader, const VrsEnumType *type, const json_t *json, const VrsPlace *place,
                      uint64_t *bits) {
    if (json_is_string(json))
        return read_enum_name(reader, type, json_string_value(json), place, bits);
    int64_t number;
    const bool is_known = whole_number(json, &number) && vrs_enum_name(type, number);
    *bits = (uint64_t)number;
    return is_known || vrs_fail_in(reader->error, place, "must be the name or the number of a %s", type->name);
}

static bool read_flag(VrsJsonReader *reader, const VrsMember *member, const json_t *json, const VrsPlace *place,
                      uint64_t *bits) {
    if (json_is_string(json) && json_string_value(json)[0] != '0')
        return read_enum_name(reader, member->enum_type, json_string_value(json), place, bits);
    return read_unsigned(reader, member->size, json, place, bits);
}

static bool read_flags(VrsJsonReader *reader, const VrsMember *member, const json_t *json, const VrsPlace *place,
                       uint64_t *bits) {
    if (!json_is_array(json))
        return read_flag(reader, member, json, place, bits);
    for (size_t i = 0; i < json_array_size(json); i++) {
        uint64_t flag = 0;
        if (!read_flag(reader, member, json_array_get(json, i), VRS_AT_INDEX(place, i), &flag))
            return false;
        *bits |= flag;
    }
    return true;
}

static bool read_string(VrsJsonReader *reader, const json_t *json, const VrsPlace *place, uint64_t *bits) {
    if (!json_is_string(json))
        return vrs_fail_in(reader->error, place, "must be a string");
    *bits = (uintptr_t)vrs_arena_string(reader->arena, json_string_value(json));
    return *bits || vrs_fail_memory(reader->error);
}

static bool read_bits(VrsJsonReader *reader, const VrsMember *member, const json_t *json, const VrsPlace *place,
                      uint64_t *bits) {
    switch (member->kind) {
    case VRS_MEMBER_SIGNED: return read_signed(reader, member->size, json, place, bits);
    case VRS_MEMBER_FLOAT: return read_float(reader, json, place, bits);
    case VRS_MEMBER_ENUM: return read_enum(reader, member->enum_type, json, place, bits);
    case VRS_MEMBER_FLAGS: return read_flags(reader, member, json, place, bits);
    case VRS_MEMBER_STRING: return read_string(reader, json, place, bits);
    case VRS_MEMBER_HANDLE:
        return json_is_null(json) || reader->resolve(reader, member->object_type, json, place, bits);
    case VRS_MEMBER_BOOL:
        *bits = json_is_true(json);
        return json_is_boolean(json) || vrs_fail_in(reader->error, place, "must be true or false");
    default: return read_unsigned(reader, member->size, json, place, bits);
    }
}

bool vrs_read_scalar(VrsJsonReader *reader, const VrsMember *member, const json_t *json, const VrsPlace *place,
                     void *element) {
    uint64_t bits = 0;
    if (!read_bits(reader, member, json, place, &bits))
        return false;
    vrs_element_store(member, element, bits);
    return true;
}

/* Typed data is packed twice: first without `bytes`, to find its size. */
typedef struct Packer {
    VrsJsonReader *reader;
    uint8_t *bytes;
    size_t size;
} Packer;

static const VrsMember data_types[] = {
    {"rate", VRS_MEMBER_UNSIGNED, .size = 1},   {"float32", VRS_MEMBER_FLOAT, .size = 4},
    {"int8", VRS_MEMBER_SIGNED, .size = 1},     {"uint8", VRS_MEMBER_UNSIGNED, .size = 1},
    {"int16", VRS_MEMBER_SIGNED, .size = 2},    {"uint16", VRS_MEMBER_UNSIGNED, .size = 2},
    {"int32", VRS_MEMBER_SIGNED, .size = 4},    {"uint32", VRS_MEMBER_UNSIGNED, .size = 4},
    {"uint64", VRS_MEMBER_UNSIGNED, .size = 8},
};
static const VrsMember *const rate_type = &data_types[0];

static bool read_rate(VrsJsonReader *reader, const json_t *json, const VrsPlace *place, uint8_t *code) {
    VrsRate rate;
    if (!json_is_string(json) || !vrs_rate_parse(json_string_value(json), &rate))
        return vrs_fail_in(reader->error, place, "must be a rate, such as \"2x4\", \"1x1x4\" or \"none\"");
    *code = (uint8_t)vrs_rate_code(rate);
    return true;
}

static bool pack_values(Packer *packer, const VrsMember *type, const json_t *json, const VrsPlace *place) {
    if (json_is_array(json)) {
        for (size_t i = 0; i < json_array_size(json); i++)
            if (!pack_values(packer, type, json_array_get(json, i), VRS_AT_INDEX(place, i)))
                return false;
        return true;
    }
    const size_t offset = packer->size;
    packer->size += type->size;
    if (!packer->bytes)
        return true;
    return type == rate_type ? read_rate(packer->reader, json, place, packer->bytes + offset)
                             : vrs_read_scalar(packer->reader, type, json, place, packer->bytes + offset);
}

static bool pack_run(Packer *packer, const json_t *json, const VrsPlace *place) {
    if (json_object_size(json) != 1)
        return vrs_fail_in(packer->reader->error, place, "must be one type with its values, as {\"float32\": [1, 2]}");
    const char *name = json_object_iter_key(json_object_iter((json_t *)json));
    for (const VrsMember *type = data_types; type < data_types + VRS_COUNT(data_types); type++)
        if (strcmp(name, type->name) == 0)
            return pack_values(packer, type, json_object_get(json, name), VRS_AT_KEY(place, name));
    VrsSuggestion suggestion = {.given = name};
    for (size_t i = 0; i < VRS_COUNT(data_types); i++)
        vrs_suggestion_offer(&suggestion, data_types[i].name);
    return vrs_fail_in(packer->reader->error, place, "\"%s\" is not a type of data%s", name, suggestion.hint);
}

static bool pack(Packer *packer, const json_t *json, const VrsPlace *place) {
    packer->size = 0;
    for (size_t i = 0; i < json_array_size(json); i++)
        if (!pack_run(packer, json_array_get(json, i), VRS_AT_INDEX(place, i)))
            return false;
    return json_is_array(json) || pack_run(packer, json, place);
}

void *vrs_read_data(VrsJsonReader *reader, const json_t *json, const VrsPlace *place, size_t *size) {
    Packer packer = {reader};
    if (!pack(&packer, json, place) || !(packer.bytes = vrs_reader_alloc(reader, packer.size, 1)) ||
        !pack(&packer, json, place))
        return NULL;
    *size = packer.size;
    return packer.bytes;
}

void *vrs_reader_alloc(VrsJsonReader *reader, size_t count, size_t size) {
    void *memory = vrs_arena_alloc(reader->arena, count, size);
    if (!memory)
        vrs_fail_memory(reader->error);
    return memory;
}
