/* Loading and storing through pointers, wherever they lead. */
#include "base/util.h"
#include "shader/spirv/translator.h"

enum { MAX_SELECTED_CANDIDATES = 8, MAX_TABLE_WORDS = 1 << 20 };

/* Of a pointer that was chosen at run time. Such a one leads to no matrix and to no array of descriptors. */
static const Place *variable_place(Translator *t, SpvStorageClass storage) {
    static const Place device_address = {.kind = PLACE_MEMORY, .space = SPACE_ADDRESS};
    static const Place storage_buffer = {.kind = PLACE_MEMORY, .space = SPACE_STORAGE_BUFFER};
    static const Place workgroup = {.kind = PLACE_MEMORY, .space = SPACE_WORKGROUP};
    switch (storage) {
    case SpvStorageClassPhysicalStorageBuffer: return &device_address;
    case SpvStorageClassStorageBuffer: return &storage_buffer;
    case SpvStorageClassWorkgroup: return &workgroup;
    default: INVALID(t, "a variable pointer must lead to a storage buffer or to workgroup memory");
    }
}

const Place *vrs_place(Translator *t, Value pointer) {
    if (pointer.type->kind != SpvOpTypePointer || !pointer.type->element)
        INVALID(t, "an operand is not a pointer");
    if (pointer.place && pointer.place->unbound) {
        const Decorations *decorations = vrs_module_id(&t->module, pointer.place->variable)->decorations;
        INVALID(t, "the shader uses set %u, binding %u, which the pipeline layout does not have",
                decoration_of(decorations, SpvDecorationDescriptorSet),
                decoration_of(decorations, SpvDecorationBinding));
    }
    return pointer.place ? pointer.place : variable_place(t, pointer.type->storage);
}

/* ---- Cells and inputs ---- */

/* The scalars that a pointer may be at: `count` of them, `step` apart. */
typedef struct Candidates {
    Node **scalars; /* of the whole variable */
    uint32_t first, step, count;
    Node *offset;
} Candidates;

static Candidates find_candidates(Translator *t, Value pointer) {
    const Place *place = pointer.place;
    Candidates found = {.first = place->first, .step = 1, .count = 1, .offset = pointer.scalars[POINTER_OFFSET]};
    if (is_constant(found.offset)) {
        found.first = found.offset->immediate / WORD_BYTES;
    } else if (place->step) {
        found.step = place->step;
        found.count = (place->last - place->first) / place->step + 1;
    }
    uint64_t end = found.first + (uint64_t)(found.count - 1) * found.step + pointer.type->element->scalars;
    bool in_cells = place->kind == PLACE_CELLS;
    if (in_cells ? place->cell + end > t->cell_count : end > place->node_count)
        INVALID(t, "the access lies outside its variable");
    vrs_job_spend(t->job, (uint64_t)found.count * pointer.type->element->scalars);
    found.scalars = in_cells ? t->cells + place->cell : place->nodes;
    return found;
}

static Node *is_candidate(Ir *ir, const Candidates *candidates, uint32_t scalar) {
    return candidates->count == 1 ? WORD(ALL_ONES) : OP2(IEQ, candidates->offset, WORD(scalar * WORD_BYTES));
}

/* Returns true if this translation is now in vain. Outputs have few candidates, and stay in cells. */
static bool move_to_memory(Translator *t, Value pointer, const Candidates *candidates) {
    const Place *place = pointer.place;
    if (candidates->count <= MAX_SELECTED_CANDIDATES || place->kind != PLACE_CELLS || place->cell < t->output_count)
        return false;
    return t->must_restart = t->in_memory[place->variable] = true;
}

/* Returns the offset of the words among the tables. */
static uint32_t add_table(Translator *t, const uint32_t *words, uint32_t count) {
    Unit *unit = t->unit;
    size_t bytes = count * sizeof *words;
    vrs_job_spend(t->job, unit->table_words);
    const char *known = unit->tables ? memmem(unit->tables, unit->table_words * sizeof *words, words, bytes) : NULL;
    if (known)
        return known - (const char *)unit->tables;
    uint32_t first = unit->table_words;
    if (count > MAX_TABLE_WORDS - first)
        INVALID(t, "the constant arrays have over %d scalars", MAX_TABLE_WORDS);
    unit->table_words += count;
    if (!unit->tables || unit->table_words > t->table_capacity) {
        t->table_capacity = 2 * unit->table_words;
        uint32_t *tables = JOB_NEW(t->job, uint32_t, t->table_capacity);
        unit->tables = unit->tables ? memcpy(tables, unit->tables, first * sizeof *tables) : tables;
    }
    memcpy(unit->tables + first, words, bytes);
    return first * WORD_BYTES;
}

static Node *load_bits(Ir *ir, Space space, Width width, Node *base, Node *offset, uint32_t displacement) {
    if (space != SPACE_ADDRESS && is_op(offset, VRS_OP_IADD) && is_constant(offset->args[1]) &&
        (int32_t)offset->args[1]->immediate >= 0) {
        displacement += offset->args[1]->immediate;
        offset = offset->args[0];
    } else if (space != SPACE_ADDRESS && is_constant(offset)) {
        displacement += offset->immediate;
        offset = WORD(0);
    }
    Node shape = {NODE_CALL, CALL_LOAD, RATE_DRAW, width, .detail = space, .count = 2, .immediate = displacement};
    Node *args[] = {base, offset};
    if (is_pure(&shape))
        return vrs_ir_pure(ir, &shape, args);
    Node *load = vrs_ir_call(ir, CALL_LOAD, space, displacement, 2, args);
    load->width = width;
    return load;
}

static bool load_from_table(Translator *t, const Candidates *candidates, Value result) {
    Ir *ir = t->ir;
    uint32_t count = candidates->first + (candidates->count - 1) * candidates->step + result.type->scalars;
    uint32_t *words = JOB_NEW(t->job, uint32_t, count);
    for (uint32_t n = candidates->first; n < count; n++) {
        if (!candidates->scalars[n] || !is_constant(candidates->scalars[n]))
            return false;
        words[n] = candidates->scalars[n]->immediate;
    }
    uint32_t table = add_table(t, words, count);
    for (uint32_t n = 0; n < result.type->scalars; n++)
        result.scalars[n] =
            load_bits(ir, SPACE_TABLES, WIDTH_WORD, WORD(0), candidates->offset, table + n * WORD_BYTES);
    return true;
}

Value vrs_load_scalars(Translator *t, Value pointer, ScalarReader *read) {
    Ir *ir = t->ir;
    Value result = vrs_new_value(t, pointer.type->element);
    Candidates candidates = find_candidates(t, pointer);
    if (candidates.count > MAX_VECTOR && load_from_table(t, &candidates, result))
        return result;
    if (move_to_memory(t, pointer, &candidates))
        return vrs_zero_value(t, result.type);
    for (uint32_t c = 0, first = candidates.first; c < candidates.count; c++, first += candidates.step) {
        Node *chosen = c ? is_candidate(ir, &candidates, first) : NULL;
        for (uint32_t n = 0; n < result.type->scalars; n++) {
            Node *scalar = candidates.scalars[first + n] ? candidates.scalars[first + n] : WORD(0);
            scalar = read ? read(t, scalar) : scalar;
            result.scalars[n] = chosen ? OP3(SELECT, chosen, scalar, result.scalars[n]) : scalar;
        }
    }
    return result;
}

static void store_cells(Translator *t, Value pointer, Node *const *scalars) {
    Ir *ir = t->ir;
    Candidates candidates = find_candidates(t, pointer);
    if (move_to_memory(t, pointer, &candidates))
        return;
    for (uint32_t c = 0, first = candidates.first; c < candidates.count; c++, first += candidates.step) {
        Node *chosen = candidates.count > 1 ? is_candidate(ir, &candidates, first) : NULL;
        for (uint32_t n = 0; n < pointer.type->element->scalars; n++) {
            Node **cell = &candidates.scalars[first + n];
            *cell = chosen && *cell ? OP3(SELECT, chosen, scalars[n], *cell) : scalars[n];
            if (pointer.place->cell + first + n < t->output_count)
                t->outputs[pointer.place->cell + first + n].written = true;
        }
    }
}

/* ---- Memory ---- */

/* Fills the offset of each scalar, by the decorations of an explicit layout. */
static void lay_out(Translator *t, const Type *type, Place place, uint32_t offset, uint32_t *offsets) {
    vrs_job_spend(t->job, 1 + (type->scalars ? type->length : 0));
    for (uint32_t n = 0; !type->length && n < type->scalars; n++)
        offsets[n] = offset + n * WORD_BYTES;
    for (uint32_t n = 0; type->scalars && n < type->length; n++) {
        uint32_t first;
        const Type *part = vrs_type_part(t, type, n, &first);
        Place inner = place;
        uint32_t at = type->kind == SpvOpTypeStruct ? vrs_enter_member(&inner, type, n) : n * vrs_stride(&place, type);
        lay_out(t, part, inner, offset + at, offsets + first);
    }
}

static const uint32_t *find_offsets(Translator *t, const Place *place, const Type *type) {
    uint32_t *offsets = JOB_NEW(t->job, uint32_t, type->scalars);
    vrs_job_spend(t->job, (uint64_t)type->scalars * type->depth);
    lay_out(t, type, *place, 0, offsets);
    return offsets;
}

/* Memory that the module does not lay out holds whole words, as nodes have them. */
static Width stored_width(const Place *place, const Type *scalar) {
    return !has_explicit_layout(place) ? WIDTH_WORD : scalar->width == WIDTH_HALF ? WIDTH_INT16 : scalar->width;
}

/* Words have no types, and this tells the bounds of one that passes through shared memory that it is a float. */
static Node *typed(Ir *ir, const Place *place, Node *value, const Type *scalar) {
    const bool is_float = scalar->kind == SpvOpTypeFloat && !scalar->wide;
    return ir->as_written && is_shared_space(place->space) && is_float ? OP1(CANONICAL, value) : value;
}

static Value load_memory(Translator *t, Value pointer, const Place *place) {
    Value result = vrs_new_value(t, pointer.type->element);
    const uint32_t *offsets = find_offsets(t, place, result.type);
    vrs_note_record_access(t, place, result.type, VRS_INPUTS);
    for (uint32_t n = 0; n < result.type->scalars; n++) {
        const Type *scalar = vrs_scalar_type(result.type, n);
        Node *bits = load_bits(t->ir, place->space, stored_width(place, scalar), pointer.scalars[POINTER_BASE],
                               pointer.scalars[POINTER_OFFSET], offsets[n]);
        result.scalars[n] =
            has_explicit_layout(place) ? vrs_from_bits(t->ir, bits, scalar) : typed(t->ir, place, bits, scalar);
    }
    return result;
}

static void store_memory(Translator *t, Value pointer, const Place *place, Node *const *scalars) {
    const Type *type = pointer.type->element;
    const uint32_t *offsets = find_offsets(t, place, type);
    bool visible = vrs_prepare_write(t, place);
    vrs_note_record_access(t, place, type, VRS_OUTPUTS);
    for (uint32_t n = 0; n < type->scalars; n++) {
        const Type *scalar = vrs_scalar_type(type, n);
        Node *value = visible ? vrs_to_bits(t->ir, scalars[n], scalar) : typed(t->ir, place, scalars[n], scalar);
        if (place->space == SPACE_OUTPUT_RECORDS && scalar->kind == SpvOpTypeFloat && !scalar->wide)
            value = vrs_ir_canonical(t->ir, value);
        Node *args[] = {pointer.scalars[POINTER_BASE], pointer.scalars[POINTER_OFFSET], value};
        vrs_ir_call(t->ir, CALL_STORE, place->space, offsets[n], VRS_COUNT(args), args)->width =
            stored_width(place, scalar);
    }
}

bool vrs_prepare_write(Translator *t, const Place *place) {
    if (place->kind != PLACE_MEMORY || place->space <= SPACE_UNIFORM_BUFFER || place->space == SPACE_INPUT_RECORDS)
        INVALID(t, "the pointer's storage class does not allow the instruction");
    bool visible = place->space == SPACE_STORAGE_BUFFER || place->space == SPACE_ADDRESS;
    if (visible)
        add_trait(t, VRS_SHADER_WRITES_MEMORY);
    return visible;
}

static Value load_descriptors(Translator *t, Value pointer) {
    Ir *ir = t->ir;
    Value result = vrs_new_value(t, pointer.type->element);
    uint32_t count = result.type->scalars, last = pointer.place->descriptors ? pointer.place->descriptors - 1 : 0;
    uint32_t each = result.type->kind == SpvOpTypeArray ? result.type->element->scalars : count;
    for (uint32_t n = 0; n < count; n++)
        result.scalars[n] = OP2(IADD, pointer.scalars[POINTER_BASE], WORD(VRS_MIN(n / each, last)));
    return result;
}

/* HelperInvocation is the one input that changes while the shader runs. */
static Node *refresh_input(Translator *t, Node *scalar) {
    return is_call(scalar, CALL_IS_HELPER) ? vrs_ir_call(t->ir, CALL_IS_HELPER, 0, 0, 0, NULL) : scalar;
}

Value vrs_load(Translator *t, Value pointer) {
    const Place *place = vrs_place(t, pointer);
    switch (place->kind) {
    case PLACE_CELLS: return vrs_load_scalars(t, pointer, NULL);
    case PLACE_INPUTS: return vrs_narrow(t, vrs_load_scalars(t, pointer, refresh_input));
    case PLACE_MEMORY: return load_memory(t, pointer, place);
    case PLACE_DESCRIPTOR: return load_descriptors(t, pointer);
    default: INVALID(t, "only atomic instructions may use a pointer to a texel");
    }
}

void vrs_store(Translator *t, Value pointer, Value value) {
    const Place *place = vrs_place(t, pointer);
    value = vrs_relax(t, place->is_relaxed, value);
    Node **scalars = scalars_of(t, value, 0, pointer.type->element->scalars);
    if (place->kind == PLACE_CELLS)
        store_cells(t, pointer, scalars);
    else
        store_memory(t, pointer, place, scalars);
}
