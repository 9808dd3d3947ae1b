/* What a program does besides arithmetic and control: the calls that the machine makes, and their operands. */
#pragma once
#include <stdbool.h>
#include <stdint.h>

typedef enum CallKind {
    /* Memory. `detail` is a Space and `immediate` is added to the offset. */
    CALL_LOAD,        /* (base, offset) */
    CALL_STORE,       /* (base, offset, value) */
    CALL_ATOMIC,      /* (base, offset, value, comparator); `immediate` is the SpvOp */
    CALL_BUFFER_SIZE, /* (descriptor) */
    CALL_FENCE,
    /* Images. The operands are the ImageOperands and `detail` has ImageDetail bits. */
    CALL_SAMPLE,
    CALL_GATHER, /* `immediate` is the component */
    CALL_QUERY_LOD,
    CALL_FETCH,
    CALL_QUERY_SIZE,
    CALL_QUERY_COUNTS, /* gives the levels and the samples */
    CALL_IMAGE_STORE,
    CALL_IMAGE_ATOMIC, /* `immediate` is the SpvOp */
    CALL_BOUND_LOOKUP, /* has the BoundOperands and the BoundResults, and the `detail` of the lookup that it bounds */
    CALL_DIVIDE_WIDE,  /* (low, high, low, high), unsigned; gives the halves of the quotient */
    CALL_DOUBLE,       /* (low, high) for each of up to three operands; `detail` is a DoubleOp; gives two halves */
    /* Between lanes. */
    CALL_DERIVATIVE,  /* (value); `detail` has DerivativeDetail bits */
    CALL_ACTIVE_ONLY, /* (value), or zero in the lanes that do not run */
    CALL_BALLOT,      /* (condition) */
    CALL_SHUFFLE,     /* (value, lane of the subgroup); a lane that does not run gives zero, unless `detail` is 1 */
    CALL_SCAN,        /* (value, identity); `detail` is a VrsOpcode and `immediate` a Scan */
    /* The stage. */
    CALL_SYSTEM_VALUE, /* `detail` is a SystemValue */
    CALL_IS_HELPER,
    CALL_DEMOTE,
    CALL_KILL,
    CALL_INTERPOLATE, /* (input, argument, argument); `detail` is a VrsSampling, `immediate` the input's number */
    CALL_EMIT_VERTEX, /* (each output); `detail` is the vertex stream */
    CALL_END_PRIMITIVE,
    CALL_BARRIER,
    CALL_OPAQUE, /* only the evaluator runs it, and its caller gives the value */
    /* (image, sample, low, high) of component `immediate` of a subpass load; gives both ends and an origin. */
    CALL_WIDEN_ATTACHMENT,
    CALL_FORMULA, /* `detail` is a Formula; never in a program */
    CALL_SCALARS, /* runs `detail` scalar steps, from step `immediate` */
    CALL_KINDS
} CallKind;

enum { MAX_CALL_RESULTS = 4 }; /* but for CALL_BOUND_LOOKUP */

/* Offsets are in bytes. */
typedef enum Space {
    SPACE_PUSH_CONSTANTS,
    SPACE_TABLES,         /* the shader's constant arrays */
    SPACE_UNIFORM_BUFFER, /* for both kinds of buffer, the base is a descriptor */
    SPACE_STORAGE_BUFFER,
    SPACE_ADDRESS, /* the offset and the base are the low and high halves of a device address */
    SPACE_WORKGROUP,
    SPACE_INPUT_RECORDS, /* these two are in the order of VrsDirection */
    SPACE_OUTPUT_RECORDS,
    SPACE_PRIVATE, /* arrays that each invocation has to itself */
} Space;

/* Whether it is memory that passes between the invocations of a workgroup or a patch, or between their stages. */
static inline bool is_shared_space(Space space) {
    return space >= SPACE_WORKGROUP && space <= SPACE_OUTPUT_RECORDS;
}

/* A descriptor is one word: its table's number above its place in the table. */
enum { DESCRIPTOR_INDEX_BITS = 27, DESCRIPTOR_INDEX_MASK = (1 << DESCRIPTOR_INDEX_BITS) - 1 };

typedef enum ImageOperand {
    IMAGE_TEXTURE,
    IMAGE_SAMPLER,
    IMAGE_COORD, /* 3 */
    IMAGE_LAYER = IMAGE_COORD + 3,
    IMAGE_OFFSET, /* 3 */
    IMAGE_SAMPLE = IMAGE_OFFSET + 3,
    IMAGE_DREF,
    IMAGE_LOD,
    IMAGE_MIN_LOD,
    IMAGE_DX,                  /* 3 */
    IMAGE_DY = IMAGE_DX + 3,   /* 3 */
    IMAGE_DATA = IMAGE_DY + 3, /* 4: a texel to store, or an atomic's value and comparator */
    IMAGE_OPERANDS = IMAGE_DATA + 4
} ImageOperand;

/* `immediate` is the lookup's CallKind, plus its own `immediate` shifted by BOUND_KIND_BITS. The low ends of its
 * ImageOperands come first. An absent high end is the same as the low one. */
enum { BOUND_KIND_BITS = 8, BOUND_KIND_MASK = (1 << BOUND_KIND_BITS) - 1 };
typedef enum BoundOperand {
    BOUND_HIGH_ENDS = IMAGE_OPERANDS,
    BOUND_OPERANDS = 2 * IMAGE_OPERANDS,
} BoundOperand;
typedef enum BoundResult {
    BOUND_LOW,
    BOUND_HIGH = BOUND_LOW + MAX_CALL_RESULTS,
    BOUND_UNDEFINED = BOUND_HIGH + MAX_CALL_RESULTS, /* a boolean */
    BOUND_RESULTS
} BoundResult;

typedef enum ImageDetail { IMAGE_IMPLICIT_LOD = 1, IMAGE_FLOAT_TEXELS = 2 } ImageDetail;

/* With neither precision, the choice is ours. */
typedef enum DerivativeDetail { DERIVATIVE_Y = 1, DERIVATIVE_FINE = 2, DERIVATIVE_COARSE = 4 } DerivativeDetail;

/* Any other value is a reduction over clusters of that many lanes. */
typedef enum Scan { SCAN_INCLUSIVE = 0x100, SCAN_EXCLUSIVE } Scan;

typedef enum SystemValue {
    SYSTEM_WORKGROUP_ID,                              /* 3 */
    SYSTEM_WORKGROUP_COUNT = SYSTEM_WORKGROUP_ID + 3, /* 3 */
    SYSTEM_INVOCATION = SYSTEM_WORKGROUP_COUNT + 3,   /* in the workgroup, or in the batch of a graphics stage */
} SystemValue;
