/* What a module says of its source: the names of types, variables and functions, and the files. */
#pragma once
#include <stdbool.h>
#include <stdint.h>

struct Job;
struct Module;

typedef enum VrsDataKind {
    VRS_DATA_OPAQUE, /* an image, a sampler or a pointer */
    VRS_DATA_BOOL,
    VRS_DATA_INT,
    VRS_DATA_UINT,
    VRS_DATA_FLOAT,
    VRS_DATA_VECTOR,
    VRS_DATA_ARRAY, /* or a matrix, by columns */
    VRS_DATA_STRUCT,
} VrsDataKind;

typedef struct VrsDataMember {
    const char *name;
    const struct VrsDataType *type;
    uint64_t first;
} VrsDataMember;

/* Offsets and sizes count scalars of 32 bits, without padding. A 64-bit integer is two. */
typedef struct VrsDataType {
    VrsDataKind kind;
    const char *name;
    uint32_t bits;   /* of a number */
    uint32_t length; /* a runtime array is given a very large one */
    uint64_t scalars;
    const struct VrsDataType *element;
    VrsDataMember *members;
} VrsDataType;

typedef enum VrsSymbolKind { VRS_LOCAL, VRS_INPUT, VRS_OUTPUT, VRS_GLOBAL, VRS_RESOURCE } VrsSymbolKind;

/* A variable or a parameter. */
typedef struct VrsSymbol {
    const char *name; /* empty for a block whose members are named alone; "%12" where the module has none */
    const VrsDataType *type;
    VrsSymbolKind kind;
    bool is_temporary; /* of the compiler: it has no name, or holds an argument */
    bool is_written;
    /* Words of the module: a local's first and last use, and the end of the innermost branch or loop around both. */
    uint32_t first_use, last_use, scope_end;
} VrsSymbol;

typedef struct VrsSourceFile {
    const char *name;
    const char *text; /* NULL unless the module holds it */
    struct VrsSourceFile *next;
} VrsSourceFile;

typedef struct VrsSymbols {
    struct Job *job;
    const struct Module *module;
    const char **names; /* these three by identifier */
    VrsDataType **types;
    VrsSymbol **symbols;
    VrsSourceFile *files;
} VrsSymbols;

/* These fail through the job. Debug information that makes no sense is no error: it gives no name. */
void vrs_read_symbols(VrsSymbols *symbols, struct Job *job, const struct Module *module);
/* Of a variable, a parameter, a pointer that was computed or a DebugValue: what it is or points to has `type`. */
VrsSymbol *vrs_symbol(VrsSymbols *symbols, uint32_t id, const VrsDataType *type);
const VrsSourceFile *vrs_source_file(VrsSymbols *symbols, const char *name);
const char *vrs_function_name(VrsSymbols *symbols, uint32_t id);

/* The index of the member or element of a composite that holds scalar `offset`. */
uint32_t vrs_part_holding(const VrsDataType *type, uint64_t offset);

/* A member or an element; the latter has no name. */
static inline VrsDataMember vrs_part_of(const VrsDataType *type, uint32_t index) {
    return type->members ? type->members[index] : (VrsDataMember){0, type->element, index * type->element->scalars};
}
