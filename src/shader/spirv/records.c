/* The tessellation, task and mesh stages, whose interfaces lie in records: see shader.h. */
#include "shader/spirv/translator.h"

enum { MAX_RECORD_WORDS = 1 << 19, MAX_PATCH_VERTICES = 32, MAX_MESH_OUTPUTS = 1024 };

static bool read_tessellation_mode(Translator *t, VrsTessellationModes *modes) {
    switch (word(t, 2)) {
    case SpvExecutionModeTriangles: modes->domain = VRS_TRIANGLES; break;
    case SpvExecutionModeQuads: modes->domain = VRS_QUADS; break;
    case SpvExecutionModeIsolines: modes->domain = VRS_ISOLINES; break;
    case SpvExecutionModeSpacingEqual: modes->spacing = VRS_EQUAL; break;
    case SpvExecutionModeSpacingFractionalEven: modes->spacing = VRS_FRACTIONAL_EVEN; break;
    case SpvExecutionModeSpacingFractionalOdd: modes->spacing = VRS_FRACTIONAL_ODD; break;
    case SpvExecutionModeVertexOrderCw: modes->clockwise = true; break;
    case SpvExecutionModeVertexOrderCcw: break;
    case SpvExecutionModePointMode: modes->points = true; break;
    case SpvExecutionModeOutputVertices:
        if ((modes->output_vertices = word(t, 3)) > MAX_PATCH_VERTICES)
            INVALID(t, "a patch may have %d vertices at most", MAX_PATCH_VERTICES);
        break;
    default: return false;
    }
    return true;
}

bool vrs_read_record_mode(Translator *t) {
    VrsInterface *interface = &t->unit->interface;
    if (is_stage(t, VRS_TESSELLATION_STAGES))
        return read_tessellation_mode(t, &interface->tessellation);
    switch (is_stage(t, VK_SHADER_STAGE_MESH_BIT_EXT) ? word(t, 2) : SpvExecutionModeMax) {
    case SpvExecutionModeOutputLinesEXT: interface->geometry.output_corners = 2; return true;
    case SpvExecutionModeOutputTrianglesEXT: interface->geometry.output_corners = 3; return true;
    case SpvExecutionModeOutputPrimitivesEXT: interface->geometry.max_primitives = word(t, 3); return true;
    default: return false;
    }
}

void vrs_begin_records(Translator *t) {
    VrsInterface *interface = &t->unit->interface;
    if (is_stage(t, VRS_MESH_STAGES))
        interface->records[VRS_OUTPUTS].words = VRS_COUNT_WORDS;
    if (!is_stage(t, VK_SHADER_STAGE_MESH_BIT_EXT))
        return;
    if (!interface->geometry.output_corners)
        INVALID(t, "the mesh shader lacks an output primitive");
    if (VRS_MAX(interface->geometry.max_vertices, interface->geometry.max_primitives) > MAX_MESH_OUTPUTS)
        INVALID(t, "a mesh shader may have %d vertices and as many primitives at most", MAX_MESH_OUTPUTS);
}

/* ---- Variables ---- */

static Node *offset_of(Translator *t, VrsDirection direction, uint32_t first) {
    Ir *ir = t->ir;
    const bool is_alone =
        is_stage(t, VRS_MESH_STAGES) && (direction == VRS_INPUTS || t->unit->interface.workgroups_per_run == 1);
    Node *record =
        is_alone ? WORD(0) : vrs_input(t, (VrsVariable){VRS_SLOT_RECORD + direction, .interpolation = VRS_FLAT});
    return OP2(IADD, record, WORD(first * WORD_BYTES));
}

static Node *reserve(Translator *t, VrsDirection direction, uint32_t first, const Type *type, Place *place) {
    VrsRecordLayout *layout = &t->unit->interface.records[direction];
    if (type->scalars > MAX_RECORD_WORDS - first)
        INVALID(t, "the %s have over %d scalars", direction == VRS_INPUTS ? "inputs" : "outputs", MAX_RECORD_WORDS);
    layout->words = VRS_MAX(layout->words, first + type->scalars);
    place->space = SPACE_INPUT_RECORDS + direction;
    return offset_of(t, direction, first);
}

static bool is_per_patch(const Id *variable, const Type *type) {
    const SpvBuiltIn built_in = decoration_of(variable->decorations, SpvDecorationBuiltIn);
    while (type->kind == SpvOpTypeArray)
        type = type->element;
    return is_decorated(variable->decorations, SpvDecorationPatch) || built_in == SpvBuiltInTessLevelOuter ||
           built_in == SpvBuiltInTessLevelInner ||
           (type->kind == SpvOpTypeStruct && type->length &&
            is_decorated(type->members[0].decorations, SpvDecorationPatch));
}

static bool lies_in_record(const Translator *t, const Id *variable, const Type *type, VrsDirection direction) {
    if (direction == VRS_OUTPUTS)
        return is_stage(t, VK_SHADER_STAGE_TESSELLATION_CONTROL_BIT | VK_SHADER_STAGE_MESH_BIT_EXT);
    return is_stage(t, VRS_TESSELLATION_STAGES) &&
           (type->kind == SpvOpTypeArray || !is_decorated(variable->decorations, SpvDecorationBuiltIn));
}

Node *vrs_place_in_record(Translator *t, const Id *variable, const Type *type, VrsDirection direction, Place *place) {
    if (!lies_in_record(t, variable, type, direction))
        return NULL;
    const bool per_patch = is_stage(t, VRS_TESSELLATION_STAGES) && is_per_patch(variable, type);
    if (!per_patch && type->kind != SpvOpTypeArray)
        INVALID(t, "the variable is not an array, with an element for each vertex or primitive");
    const Type *element = per_patch ? type : type->element;
    if (element->scalars > VRS_SLOT_COUNT)
        INVALID(t, "the variable has more scalars than %d locations hold", VRS_MAX_LOCATIONS);
    const uint32_t first = t->unit->interface.records[direction].words, count = element->scalars;
    RecordVariable *record = place->record = JOB_NEW(t->job, RecordVariable, 1);
    *record = (RecordVariable){t->record_variables, direction, count, JOB_NEW(t->job, VrsRecordField, count),
                               JOB_NEW(t->job, bool, count)};
    t->record_variables = record;
    vrs_describe_fields(t, variable, element, record->fields);
    for (uint32_t n = 0; n < count; n++) {
        VrsRecordField *field = &record->fields[n];
        const bool is_of_primitive = (field->slot >= VRS_SLOT_LAYER && field->slot <= VRS_SLOT_PRIMITIVE_ID) ||
                                     field->slot >= VRS_SLOT_CULL_PRIMITIVE || field->per_primitive;
        field->per_primitive = is_stage(t, VRS_TESSELLATION_STAGES) ? per_patch : is_of_primitive;
        field->first = first + n;
        field->stride = count;
        field->count = per_patch ? 1 : type->length;
    }
    return reserve(t, direction, first, type, place);
}

/* An entry point uses one payload, so those of a module's others may lie in the same place. */
Node *vrs_place_payload(Translator *t, const Type *type, Place *place) {
    if (is_stage(t, VK_SHADER_STAGE_TASK_BIT_EXT))
        return reserve(t, VRS_OUTPUTS, VRS_COUNT_WORDS, type, place);
    if (is_stage(t, VK_SHADER_STAGE_MESH_BIT_EXT))
        return reserve(t, VRS_INPUTS, 0, type, place);
    place->space = SPACE_TABLES;
    return vrs_ir_constant(t->ir, 0);
}

void vrs_note_record_access(Translator *t, const Place *place, const Type *type, VrsDirection direction) {
    const RecordVariable *record = place->record;
    if (!record || record->direction != direction || !record->count)
        return;
    /* The fields repeat after one element. */
    const uint32_t places = place->step ? VRS_MIN((place->last - place->first) / place->step + 1, record->count) : 1;
    const uint32_t scalars = VRS_MIN(type->scalars, record->count);
    vrs_job_spend(t->job, (uint64_t)places * scalars);
    for (uint32_t at = 0; at < places; at++)
        for (uint32_t n = 0; n < scalars; n++)
            record->is_used[(place->first + at * place->step + n) % record->count] = true;
}

/* Only the first invocation's count. The others store past the end of all records, which writes nothing. */
void vrs_store_counts(Translator *t, uint32_t count) {
    enum { PAST_THE_END = 1 << 28 };
    Ir *ir = t->ir;
    Node *is_other = OP2(UMIN, vrs_computed_built_in(t, SpvBuiltInLocalInvocationIndex, 0), WORD(1));
    Node *offset = OP2(IADD, offset_of(t, VRS_OUTPUTS, 0), OP2(IMUL, is_other, WORD(PAST_THE_END)));
    for (uint32_t n = 0; n < count; n++)
        vrs_ir_call(ir, CALL_STORE, SPACE_OUTPUT_RECORDS, n * WORD_BYTES, 3,
                    (Node *[]){WORD(0), offset, scalar_operand(t, 1 + n)});
}

/* ---- The interface ---- */

static void list_fields(Translator *t, VrsDirection direction) {
    VrsRecordLayout *layout = &t->unit->interface.records[direction];
    VrsRecordField *fields = JOB_NEW(t->job, VrsRecordField, 2 * VRS_SLOT_COUNT);
    uint16_t(*numbers)[2] = vrs_job_alloc(t->job, VRS_SLOT_COUNT, sizeof *numbers);
    for (const RecordVariable *record = t->record_variables; record; record = record->next)
        for (uint32_t n = 0; record->direction == direction && n < record->count; n++) {
            const VrsRecordField *field = &record->fields[n];
            if (!record->is_used[n] || field->slot >= VRS_SLOT_COUNT || numbers[field->slot][field->per_primitive])
                continue;
            fields[layout->field_count++] = *field;
            numbers[field->slot][field->per_primitive] = layout->field_count;
        }
    layout->fields = fields;
    layout->numbers = (const uint16_t(*)[2])numbers;
}

void vrs_finish_records(Translator *t) {
    if (!t->record_variables)
        return;
    Unit *unit = t->unit;
    list_fields(t, VRS_INPUTS);
    list_fields(t, VRS_OUTPUTS);
    if (!is_stage(t, VK_SHADER_STAGE_MESH_BIT_EXT))
        return;
    const VrsRecordLayout *layout = &unit->interface.records[VRS_OUTPUTS];
    unit->outputs = JOB_NEW(t->job, VrsVariable, layout->field_count);
    for (const VrsRecordField *field = layout->fields; field < layout->fields + layout->field_count; field++)
        unit->outputs[unit->output_count++] = (VrsVariable){field->slot, .is_float = field->is_float};
}
