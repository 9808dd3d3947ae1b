#include "measure/editor.h"

#include "base/array.h"

#include <stdlib.h>
#include <string.h>

enum { ENTRY_FUNCTION_WORD = 2, ENTRY_NAME_WORD = 3, MOST_NAME_WORDS = 16 };

static void add_words(VrsEditor *editor, VrsEditedSection section, const uint32_t *words, size_t count) {
    VrsSpirvWords *added = &editor->added[section];
    editor->out_of_memory |= !VRS_RESERVE(&added->words, &editor->capacities[section], added->count + count);
    for (size_t i = 0; i < count && !editor->out_of_memory; i++)
        added->words[added->count++] = words[i];
}

/* An instruction whose operands come in two lists. */
static void add_joined(VrsEditor *editor, VrsEditedSection section, SpvOp op, const uint32_t *first, size_t first_count,
                       const uint32_t *rest, size_t rest_count) {
    add_words(editor, section, VRS_OPERANDS((uint32_t)(1 + first_count + rest_count) << SpvWordCountShift | op));
    add_words(editor, section, first, first_count);
    add_words(editor, section, rest, rest_count);
}

#define ADD(editor, section, op, ...) add_joined(editor, section, op, VRS_OPERANDS(__VA_ARGS__), NULL, 0)

bool vrs_editor_start(VrsEditor *editor, const VrsSpirvWords *source, SpvExecutionModel model, const char *name) {
    *editor = (VrsEditor){source, .next_id = source->words[VRS_SPIRV_BOUND_WORD],
                          .version = source->words[VRS_SPIRV_VERSION_WORD]};
    VRS_EACH_INSTRUCTION(at, source) {
        if (vrs_spirv_op(at) == SpvOpEntryPoint && at[1] == model &&
            strcmp((const char *)(at + ENTRY_NAME_WORD), name) == 0)
            editor->entry_point = at;
    }
    return editor->entry_point;
}

void vrs_editor_require(VrsEditor *editor, SpvCapability capability, const char *extension) {
    if (vrs_spirv_find(editor->source, SpvOpCapability, 1, capability))
        return;
    uint32_t name[MOST_NAME_WORDS] = {0};
    strncpy((char *)name, extension, sizeof name - 1);
    ADD(editor, VRS_EDIT_CAPABILITIES, SpvOpCapability, capability);
    add_joined(editor, VRS_EDIT_EXTENSIONS, SpvOpExtension, name, strlen(extension) / sizeof *name + 1, NULL, 0);
}

bool vrs_editor_require_1_4(VrsEditor *editor) {
    if (editor->version >= VRS_SPIRV_1_4)
        return true;
    if (vrs_spirv_find(editor->source, SpvOpDecorate, 2, SpvDecorationBufferBlock))
        return false;
    editor->version = VRS_SPIRV_1_4;
    VRS_EACH_INSTRUCTION(at, editor->source) {
        if (vrs_spirv_op(at) == SpvOpVariable && at[3] != SpvStorageClassInput && at[3] != SpvStorageClassOutput &&
            at[3] != SpvStorageClassFunction)
            add_words(editor, VRS_EDIT_INTERFACE, &at[2], 1);
    }
    return true;
}

void vrs_editor_decorate(VrsEditor *editor, uint32_t id, SpvDecoration decoration) {
    ADD(editor, VRS_EDIT_DECORATIONS, SpvOpDecorate, id, decoration);
}

static uint32_t find_type(const uint32_t *words, size_t first, size_t end, SpvOp op, const uint32_t *operands,
                          uint32_t count) {
    for (size_t i = first; i < end; i += vrs_spirv_length(&words[i]))
        if (words[i] == ((count + 2) << SpvWordCountShift | op) &&
            (!count || memcmp(&words[i + 2], operands, count * sizeof *operands) == 0))
            return words[i + 1];
    return 0;
}

/* SPIR-V forbids declaring a scalar or vector type twice. */
uint32_t vrs_editor_type(VrsEditor *editor, SpvOp op, const uint32_t *operands, uint32_t count) {
    const VrsSpirvWords *source = editor->source, *added = &editor->added[VRS_EDIT_GLOBALS];
    uint32_t id = find_type(source->words, VRS_SPIRV_HEADER_WORDS, source->count, op, operands, count);
    if (!id && !editor->out_of_memory)
        id = find_type(added->words, 0, added->count, op, operands, count);
    if (!id) {
        id = editor->next_id++;
        add_joined(editor, VRS_EDIT_GLOBALS, op, &id, 1, operands, count);
    }
    return id;
}

uint32_t vrs_editor_constant(VrsEditor *editor, uint32_t type, uint32_t bits) {
    const uint32_t id = editor->next_id++;
    ADD(editor, VRS_EDIT_GLOBALS, SpvOpConstant, type, id, bits);
    return id;
}

uint32_t vrs_editor_variable(VrsEditor *editor, SpvStorageClass storage, uint32_t type, SpvDecoration decoration,
                             uint32_t value, bool is_flat) {
    const uint32_t pointer = vrs_editor_type(editor, SpvOpTypePointer, VRS_OPERANDS(storage, type));
    const uint32_t id = editor->next_id++;
    ADD(editor, VRS_EDIT_GLOBALS, SpvOpVariable, pointer, id, storage);
    ADD(editor, VRS_EDIT_DECORATIONS, SpvOpDecorate, id, decoration, value);
    if (is_flat)
        vrs_editor_decorate(editor, id, SpvDecorationFlat);
    add_words(editor, VRS_EDIT_INTERFACE, &id, 1);
    return id;
}

uint32_t vrs_editor_compute(VrsEditor *editor, SpvOp op, uint32_t type, const uint32_t *operands, uint32_t count) {
    const uint32_t id = editor->next_id++;
    add_joined(editor, VRS_EDIT_BODY, op, VRS_OPERANDS(type, id), operands, count);
    return id;
}

void vrs_editor_store(VrsEditor *editor, uint32_t variable, uint32_t value) {
    ADD(editor, VRS_EDIT_BODY, SpvOpStore, variable, value);
}

/* `decoration` is an OpDecorate of a variable, or an OpMemberDecorate of a block's type. */
static VrsBuiltInPlace place_in_interface(const VrsEditor *editor, const uint32_t *decoration) {
    const VrsSpirvWords *source = editor->source;
    const uint32_t *entry = editor->entry_point, *name = entry + ENTRY_NAME_WORD;
    const bool is_member = vrs_spirv_op(decoration) == SpvOpMemberDecorate;
    for (const uint32_t *id = name + strlen((const char *)name) / sizeof *id + 1; id < entry + vrs_spirv_length(entry);
         id++) {
        const uint32_t *variable = vrs_spirv_find(source, SpvOpVariable, 2, *id);
        uint32_t type = vrs_spirv_find(source, SpvOpTypePointer, 1, variable[1])[3];
        const uint32_t *array =
            entry[1] == SpvExecutionModelMeshEXT ? vrs_spirv_find(source, SpvOpTypeArray, 1, type) : NULL;
        const uint32_t length = array ? array[3] : 0;
        type = array ? array[2] : type;
        if (!is_member && *id == decoration[1])
            return (VrsBuiltInPlace){*id, type, variable[3], .length = length};
        if (is_member && type == decoration[1])
            return (VrsBuiltInPlace){*id,           vrs_spirv_find(source, SpvOpTypeStruct, 1, type)[2 + decoration[2]],
                                     variable[3],   true,
                                     decoration[2], length};
    }
    return (VrsBuiltInPlace){0};
}

VrsBuiltInPlace vrs_editor_find_built_in(const VrsEditor *editor, SpvBuiltIn built_in) {
    VrsBuiltInPlace place = {0};
    VRS_EACH_INSTRUCTION(at, editor->source) {
        const SpvOp op = vrs_spirv_op(at);
        const uint32_t kind = op == SpvOpMemberDecorate ? 3 : 2;
        if (!place.variable && (op == SpvOpDecorate || op == SpvOpMemberDecorate) && at[kind] == SpvDecorationBuiltIn &&
            at[kind + 1] == built_in)
            place = place_in_interface(editor, at);
    }
    return place;
}

uint32_t vrs_editor_load(VrsEditor *editor, const VrsBuiltInPlace *place) {
    uint32_t pointer = place->variable;
    if (place->is_member) {
        const uint32_t index =
            vrs_editor_constant(editor, vrs_editor_type(editor, SpvOpTypeInt, VRS_OPERANDS(32, 0)), place->member);
        const uint32_t type = vrs_editor_type(editor, SpvOpTypePointer, VRS_OPERANDS(place->storage, place->type));
        pointer = vrs_editor_compute(editor, SpvOpAccessChain, type, VRS_OPERANDS(pointer, index));
    }
    return vrs_editor_compute(editor, SpvOpLoad, place->type, &pointer, 1);
}

void vrs_editor_insert(VrsEditor *editor, const uint32_t *at) {
    add_words(editor, VRS_EDIT_INSERTIONS,
              VRS_OPERANDS((uint32_t)(at - editor->source->words), (uint32_t)editor->added[VRS_EDIT_BODY].count));
}

/* ---- Putting the module together, in the order of SPIR-V's "Logical Layout of a Module" ---- */

/* Does nothing the second time. */
static void place_section(VrsEditor *editor, VrsEditedSection section) {
    add_words(editor, VRS_EDIT_RESULT, editor->added[section].words, editor->added[section].count);
    editor->added[section].count = 0;
}

static void place_declarations_before(VrsEditor *editor, SpvOp op) {
    place_section(editor, op == SpvOpCapability ? VRS_EDIT_CAPABILITIES : VRS_EDIT_EXTENSIONS);
    if ((op >= SpvOpTypeVoid && op <= SpvOpTypeForwardPointer) || op == SpvOpLine || op == SpvOpNoLine)
        place_section(editor, VRS_EDIT_DECORATIONS);
    if (op == SpvOpFunction)
        place_section(editor, VRS_EDIT_GLOBALS);
}

static void copy_instruction(VrsEditor *editor, const uint32_t *at) {
    const SpvOp op = vrs_spirv_op(at);
    const VrsSpirvWords *interface = &editor->added[VRS_EDIT_INTERFACE];
    const bool is_mode = op == SpvOpExecutionMode || op == SpvOpExecutionModeId;
    if (at == editor->entry_point)
        add_joined(editor, VRS_EDIT_RESULT, op, at + 1, vrs_spirv_length(at) - 1, interface->words, interface->count);
    else if (op != SpvOpEntryPoint && (!is_mode || at[1] == editor->entry_point[ENTRY_FUNCTION_WORD]))
        add_words(editor, VRS_EDIT_RESULT, at, vrs_spirv_length(at));
}

/* The instruction that follows the label and the variables of a function's first block. */
static const uint32_t *first_statement(const uint32_t *function) {
    const uint32_t *last = function;
    for (const uint32_t *at = function; vrs_spirv_op(at) != SpvOpFunctionEnd; at += vrs_spirv_length(at))
        if (vrs_spirv_op(at) == SpvOpVariable || (vrs_spirv_op(at) == SpvOpLabel && last == function))
            last = at;
    return last + vrs_spirv_length(last);
}

static void copy_with_calls(VrsEditor *editor, const uint32_t *entry, VrsCallPlace place, uint32_t callee) {
    const uint32_t *first = first_statement(entry), *function = NULL;
    VRS_EACH_INSTRUCTION(at, editor->source) {
        const SpvOp op = vrs_spirv_op(at);
        place_declarations_before(editor, op);
        function = op == SpvOpFunction ? at : function;
        if (place == VRS_CALL_FIRST  ? at == first
            : place == VRS_CALL_LAST ? op == SpvOpReturn && function == entry
                                     : op == SpvOpEmitVertex || op == SpvOpEmitStreamVertex) {
            const uint32_t result = editor->next_id++;
            ADD(editor, VRS_EDIT_RESULT, SpvOpFunctionCall, entry[1], result, callee);
        }
        copy_instruction(editor, at);
    }
}

static void copy_with_function(VrsEditor *editor, VrsCallPlace place) {
    const uint32_t *entry = vrs_spirv_find(editor->source, SpvOpFunction, 2, editor->entry_point[ENTRY_FUNCTION_WORD]);
    const uint32_t callee = editor->next_id++, label = editor->next_id++;
    copy_with_calls(editor, entry, place, callee);
    /* An entry point takes and returns nothing, so its types serve. */
    ADD(editor, VRS_EDIT_RESULT, SpvOpFunction, entry[1], callee, SpvFunctionControlMaskNone, entry[4]);
    ADD(editor, VRS_EDIT_RESULT, SpvOpLabel, label);
    place_section(editor, VRS_EDIT_BODY);
    add_joined(editor, VRS_EDIT_RESULT, SpvOpReturn, NULL, 0, NULL, 0);
    add_joined(editor, VRS_EDIT_RESULT, SpvOpFunctionEnd, NULL, 0, NULL, 0);
}

static void copy_with_insertions(VrsEditor *editor) {
    const VrsSpirvWords *insertions = &editor->added[VRS_EDIT_INSERTIONS];
    size_t next = 0, start = 0;
    VRS_EACH_INSTRUCTION(at, editor->source) {
        place_declarations_before(editor, vrs_spirv_op(at));
        if (!editor->out_of_memory && next < insertions->count &&
            at == editor->source->words + insertions->words[next]) {
            const size_t end = insertions->words[next + 1];
            add_words(editor, VRS_EDIT_RESULT, editor->added[VRS_EDIT_BODY].words + start, end - start);
            start = end;
            next += 2;
        }
        copy_instruction(editor, at);
    }
}

VrsSpirvWords vrs_editor_finish(VrsEditor *editor, VrsCallPlace place) {
    add_words(editor, VRS_EDIT_RESULT, editor->source->words, VRS_SPIRV_HEADER_WORDS);
    if (place == VRS_CALL_NOWHERE)
        copy_with_insertions(editor);
    else
        copy_with_function(editor, place);
    for (int section = 0; section < VRS_EDIT_RESULT; section++)
        free(editor->added[section].words);
    const VrsSpirvWords result = editor->added[VRS_EDIT_RESULT];
    if (editor->out_of_memory) {
        free(result.words);
        return (VrsSpirvWords){0};
    }
    result.words[VRS_SPIRV_VERSION_WORD] = editor->version;
    result.words[VRS_SPIRV_BOUND_WORD] = editor->next_id;
    return result;
}
