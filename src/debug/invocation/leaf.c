#include "debug/invocation/leaf.h"

#include "base/json.h"
#include "debug/decision.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

typedef enum Extent { NOT_KNOWN, EXACT, BETWEEN, ANY, UNDEFINED } Extent;

/* A component, or one of its ends. A 64-bit number's high half is in the next scalar. */
typedef uint64_t Bits;

typedef struct Ends {
    Extent extent;
    Bits low, high;
} Ends;

static Bits bits_of(const VrsDataType *type, const VrsScalar *scalar) {
    return type->bits == 64 ? (Bits)scalar[1].bits << 32 | scalar->bits : scalar->bits;
}

static float as_float(Bits bits) {
    float value;
    memcpy(&value, &(uint32_t){(uint32_t)bits}, sizeof value);
    return value;
}

static double as_double(Bits bits) {
    double value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

static int64_t as_signed(const VrsDataType *type, Bits bits) {
    return (int64_t)(bits << (64 - type->bits)) >> (64 - type->bits);
}

static bool is_exact(const VrsScalar *scalar) {
    return !scalar->origin && (scalar->low == scalar->high ||
                               (scalar->ends_are_floats && as_float(scalar->low) == as_float(scalar->high)));
}

/* Words have no types where bounds are worked out, so the ends may be in another order than the type's. */
static Ends ends_of(const VrsDataType *type, const VrsScalar *scalar) {
    if (!scalar || !scalar->has_bounds || type->kind == VRS_DATA_OPAQUE)
        return (Ends){NOT_KNOWN};
    if (scalar->origin)
        return (Ends){scalar->origin & VRS_ORIGIN_UNDEFINED ? UNDEFINED : ANY};
    if (type->bits == 64) {
        const Bits both = (Bits)scalar[1].low << 32 | scalar->low;
        return (Ends){is_exact(scalar) && is_exact(scalar + 1) ? EXACT : ANY, both, both};
    }
    if (is_exact(scalar))
        return (Ends){EXACT, scalar->low, scalar->low};
    if (type->kind == VRS_DATA_BOOL)
        return (Ends){BETWEEN, 0, UINT32_MAX};
    const bool is_ordered = type->kind == VRS_DATA_FLOAT ? scalar->ends_are_floats
                            : type->kind == VRS_DATA_INT ? !scalar->ends_are_floats && as_signed(type, scalar->low) <
                                                                                           as_signed(type, scalar->high)
                                                         : !scalar->ends_are_floats && scalar->low < scalar->high;
    return (Ends){is_ordered ? BETWEEN : ANY, scalar->low, scalar->high};
}

/* ---- Text ---- */

static void print_number(FILE *out, const VrsDataType *type, Bits bits) {
    switch (type->kind) {
    case VRS_DATA_BOOL: fputs(bits ? "true" : "false", out); break;
    case VRS_DATA_INT: fprintf(out, "%" PRId64, as_signed(type, bits)); break;
    case VRS_DATA_UINT: fprintf(out, "%" PRIu64, bits); break;
    case VRS_DATA_FLOAT: {
        const double value = type->bits == 64 ? as_double(bits) : as_float(bits);
        fprintf(out, "%.*g", type->bits == 64 ? 16 : 7, isnan(value) ? NAN : value);
        break;
    }
    default: fputs(type->name, out);
    }
}

static void separate(FILE *out, const VrsLeaf *leaf, uint32_t n) {
    if (leaf->length > 1)
        fputs(n == 0 ? "(" : n < leaf->length ? ", " : ")", out);
}

void vrs_print_leaf(FILE *out, const VrsLeaf *leaf) {
    for (uint32_t n = 0; n < leaf->length; n++) {
        separate(out, leaf, n);
        if (leaf->components[n])
            print_number(out, &leaf->element, bits_of(&leaf->element, leaf->components[n]));
        else
            fputc('-', out);
    }
    separate(out, leaf, leaf->length);
}

static void print_ends(FILE *out, const VrsDataType *type, Ends ends) {
    if (ends.extent != EXACT && ends.extent != BETWEEN) {
        fputs(ends.extent == NOT_KNOWN ? "-" : ends.extent == ANY ? "any" : "undefined", out);
        return;
    }
    print_number(out, type, ends.low);
    if (ends.extent == BETWEEN) {
        fputs("..", out);
        print_number(out, type, ends.high);
    }
}

void vrs_print_leaf_bounds(FILE *out, const VrsRecording *recording, const VrsLeaf *leaf) {
    uint32_t extents = 0, origin = 0;
    for (uint32_t n = 0; n < leaf->length; n++) {
        const VrsScalar *scalar = leaf->components[n];
        extents |= scalar ? 1u << ends_of(&leaf->element, scalar).extent : 0;
        origin = scalar && scalar->origin > origin ? scalar->origin : origin;
    }
    if (extents <= 1u << NOT_KNOWN || extents == 1u << EXACT) {
        fputs(extents == 1u << EXACT ? "exact" : "no bounds", out);
        return;
    }
    fputs(extents & 1u << BETWEEN ? "in " : "", out);
    for (uint32_t n = 0; n < leaf->length; n++) {
        separate(out, leaf, n);
        print_ends(out, &leaf->element, ends_of(&leaf->element, leaf->components[n]));
    }
    separate(out, leaf, leaf->length);
    char name[80] = "an input";
    if (origin && !(origin & VRS_ORIGIN_TAG))
        vrs_name_instruction(&recording->shader, origin & VRS_ORIGIN_WORD, name, sizeof name);
    if (origin)
        fprintf(out, ", from %s", name);
}

/* ---- JSON ---- */

static json_t *encode_number(const VrsDataType *type, Bits bits) {
    switch (type->kind) {
    case VRS_DATA_BOOL: return json_boolean(bits);
    case VRS_DATA_INT: return json_integer(as_signed(type, bits));
    case VRS_DATA_UINT: return bits <= INT64_MAX ? json_integer((json_int_t)bits) : json_real((double)bits);
    case VRS_DATA_FLOAT:
        if (type->bits == 64)
            return isfinite(as_double(bits)) ? json_real(as_double(bits)) : vrs_json_float((float)as_double(bits));
        return vrs_json_float(as_float(bits));
    default: return json_null();
    }
}

json_t *vrs_encode_leaf(const VrsLeaf *leaf) {
    json_t *list = json_array();
    for (uint32_t n = 0; n < leaf->length; n++)
        vrs_json_append(&list, leaf->components[n]
                                   ? encode_number(&leaf->element, bits_of(&leaf->element, leaf->components[n]))
                                   : json_null());
    return list;
}

void vrs_put_leaf(json_t **object, const VrsLeaf *leaf) {
    json_t *bits = json_array(), *lowest = json_array(), *highest = json_array();
    bool is_undefined = false;
    for (uint32_t n = 0; n < leaf->length; n++) {
        const Ends ends = ends_of(&leaf->element, leaf->components[n]);
        const bool has_ends = ends.extent == EXACT || ends.extent == BETWEEN;
        for (uint32_t k = 0; k < leaf->element.scalars; k++)
            vrs_json_append(&bits, leaf->components[n] ? json_integer(leaf->components[n][k].bits) : json_null());
        vrs_json_append(&lowest, has_ends ? encode_number(&leaf->element, ends.low) : json_null());
        vrs_json_append(&highest, has_ends ? encode_number(&leaf->element, ends.high) : json_null());
        is_undefined |= ends.extent == UNDEFINED;
    }
    vrs_json_put(object, "value", vrs_encode_leaf(leaf));
    vrs_json_put(object, "bits", bits);
    vrs_json_put(object, "lowest", lowest);
    vrs_json_put(object, "highest", highest);
    vrs_json_put(object, "undefined", json_boolean(is_undefined));
}
