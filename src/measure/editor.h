/* Adding one function, or some instructions, to a SPIR-V entry point, with the declarations that they need. */
#pragma once
#include "base/spirv_words.h"
#include "base/util.h"

#include <stdbool.h>

typedef enum VrsEditedSection {
    VRS_EDIT_CAPABILITIES,
    VRS_EDIT_EXTENSIONS,
    VRS_EDIT_INTERFACE, /* ids, not instructions */
    VRS_EDIT_DECORATIONS,
    VRS_EDIT_GLOBALS,
    VRS_EDIT_BODY,
    VRS_EDIT_INSERTIONS, /* pairs: a place in the source, and the end of what goes there in the body */
    VRS_EDIT_RESULT,
    VRS_EDIT_SECTION_COUNT,
} VrsEditedSection;

typedef struct VrsEditor {
    const VrsSpirvWords *source;
    const uint32_t *entry_point;
    uint32_t next_id;
    VrsSpirvWords added[VRS_EDIT_SECTION_COUNT];
    size_t capacities[VRS_EDIT_SECTION_COUNT];
    uint32_t version;
    bool out_of_memory; /* kept for vrs_editor_finish, so that no other step can fail */
} VrsEditor;

/* False if the module has no such entry point. An editor that is started and has added nothing needs no finishing. */
bool vrs_editor_start(VrsEditor *editor, const VrsSpirvWords *source, SpvExecutionModel model, const char *name);

#define VRS_OPERANDS(...) (const uint32_t[]){__VA_ARGS__}, VRS_COUNT(((const uint32_t[]){__VA_ARGS__}))

void vrs_editor_require(VrsEditor *editor, SpvCapability capability, const char *extension);

/* Makes it a module of SPIR-V 1.4 or later. False if it has what that version no longer allows. */
bool vrs_editor_require_1_4(VrsEditor *editor);

void vrs_editor_decorate(VrsEditor *editor, uint32_t id, SpvDecoration decoration);

/* Each returns the result's id. */
uint32_t vrs_editor_type(VrsEditor *editor, SpvOp op, const uint32_t *operands, uint32_t count);
uint32_t vrs_editor_constant(VrsEditor *editor, uint32_t type, uint32_t bits);
/* `decoration` is BuiltIn or Location. */
uint32_t vrs_editor_variable(VrsEditor *editor, SpvStorageClass storage, uint32_t type, SpvDecoration decoration,
                             uint32_t value, bool is_flat);
uint32_t vrs_editor_compute(VrsEditor *editor, SpvOp op, uint32_t type, const uint32_t *operands, uint32_t count);
void vrs_editor_store(VrsEditor *editor, uint32_t variable, uint32_t value);

/* A built-in of the entry point's interface: a variable, or one member of a block. */
typedef struct VrsBuiltInPlace {
    uint32_t variable; /* 0 if there is none */
    uint32_t type;     /* of the built-in's value */
    SpvStorageClass storage;
    bool is_member;
    uint32_t member;
    uint32_t length; /* the id of a constant, where the variable is an array with an element for each primitive */
} VrsBuiltInPlace;
VrsBuiltInPlace vrs_editor_find_built_in(const VrsEditor *editor, SpvBuiltIn built_in);
uint32_t vrs_editor_load(VrsEditor *editor, const VrsBuiltInPlace *place);

/* What was computed and stored since the last such call goes before this instruction, which is later than the last. */
void vrs_editor_insert(VrsEditor *editor, const uint32_t *at);

typedef enum VrsCallPlace {
    VRS_CALL_FIRST,
    VRS_CALL_LAST,
    VRS_CALL_AT_EACH_VERTEX, /* of a geometry shader */
    VRS_CALL_NOWHERE,        /* all was inserted */
} VrsCallPlace;

/* The edited module, without its other entry points. The caller frees the words, which are NULL if memory ran out. */
VrsSpirvWords vrs_editor_finish(VrsEditor *editor, VrsCallPlace place);
