#include "debug/invocation/view.h"

#include "base/array.h"
#include "base/util.h"

#include <stdlib.h>

/* Older writes are left out beyond this many scalars. */
enum { MOST_CELLS = 1 << 22 };

typedef struct VrsCell {
    uint64_t offset;
    uint32_t scalar;
    uint32_t age; /* the least is the latest */
} VrsCell;

VrsView vrs_view_of_value(const VrsRecording *recording, VrsValue value) {
    return (VrsView){recording->scalars + value.first, NULL, value.type->scalars};
}

static int compare_cells(const void *a, const void *b) {
    const VrsCell *x = a, *y = b;
    return x->offset != y->offset ? (x->offset > y->offset ? 1 : -1) : (x->age > y->age) - (x->age < y->age);
}

static void keep_latest(VrsView *view) {
    qsort(view->cells, view->count, sizeof *view->cells, compare_cells);
    size_t kept = 0;
    for (size_t n = 0; n < view->count; n++)
        if (!kept || view->cells[n].offset != view->cells[kept - 1].offset)
            view->cells[kept++] = view->cells[n];
    view->count = kept;
}

bool vrs_view_variable(VrsView *view, const VrsRecording *recording, const VrsEvent *binding, uint32_t time) {
    const VrsReference storage = binding->storage;
    const uint64_t size = binding->name.symbol->type->scalars;
    const bool is_buffer = storage.symbol->kind == VRS_RESOURCE;
    size_t capacity = 0;
    *view = (VrsView){recording->scalars};
    if (!VRS_RESERVE(&view->cells, &capacity, 1))
        return false;
    if (is_buffer && !storage.symbol->is_written)
        time = recording->event_count;
    while (time && view->count < MOST_CELLS) {
        const VrsEvent *event = &recording->events[--time];
        if (event->storage.symbol != storage.symbol || (event->kind == VRS_EVENT_READ && !is_buffer) ||
            event->kind == VRS_EVENT_IMAGE)
            continue;
        const uint64_t count = event->value.type ? event->value.type->scalars : 0, before = view->count;
        if (!VRS_RESERVE(&view->cells, &capacity, view->count + count))
            return false;
        for (uint32_t n = 0; n < count; n++)
            if (event->storage.offset + n - storage.offset < size)
                view->cells[view->count++] =
                    (VrsCell){event->storage.offset + n - storage.offset, event->value.first + n, (uint32_t)before};
        const bool begins = (event->kind == VRS_EVENT_DECLARE || event->kind == VRS_EVENT_ARGUMENT) &&
                            event->name.symbol == storage.symbol;
        if (begins || view->count - before == size)
            break;
    }
    keep_latest(view);
    return true;
}

/* The first scalar from `offset` on that is known, as an index below view->count, or that count. */
static size_t first_known(const VrsView *view, uint64_t offset) {
    size_t low = 0, high = view->count;
    while (low < high) {
        const size_t middle = low + (high - low) / 2;
        if ((view->cells ? view->cells[middle].offset : middle) < offset)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static uint64_t offset_of(const VrsView *view, size_t index) {
    return index == view->count ? UINT64_MAX : view->cells ? view->cells[index].offset : index;
}

bool vrs_knows_any(const VrsView *view, VrsViewPart part) {
    return offset_of(view, first_known(view, part.offset)) - part.offset < part.type->scalars;
}

bool vrs_next_part(const VrsView *view, VrsViewPart whole, uint32_t *index, VrsViewPart *part) {
    if (*index >= whole.type->length)
        return false;
    const uint64_t found = offset_of(view, first_known(view, whole.offset + vrs_part_of(whole.type, *index).first));
    if (found - whole.offset >= whole.type->scalars)
        return false;
    *index = vrs_part_holding(whole.type, found - whole.offset);
    const VrsDataMember member = vrs_part_of(whole.type, *index);
    *part = (VrsViewPart){member.type, whole.offset + member.first};
    return true;
}

VrsLeaf vrs_leaf_at(const VrsView *view, VrsViewPart part) {
    const bool is_vector = part.type->kind == VRS_DATA_VECTOR;
    VrsLeaf leaf = {is_vector ? *part.type->element : *part.type, is_vector ? part.type->length : 1};
    for (uint32_t n = 0; n < leaf.length; n++) {
        const uint64_t offset = part.offset + n * leaf.element.scalars;
        const size_t index = first_known(view, offset);
        if (offset_of(view, index) == offset)
            leaf.components[n] = &view->scalars[view->cells ? view->cells[index].scalar : index];
    }
    return leaf;
}

void vrs_print_path(FILE *out, const VrsDataType *whole, VrsViewPart part) {
    while (whole != part.type && whole->length) {
        const uint32_t index = vrs_part_holding(whole, part.offset);
        const VrsDataMember member = vrs_part_of(whole, index);
        if (member.name)
            fprintf(out, ".%s", member.name);
        else if (whole->kind == VRS_DATA_VECTOR)
            fprintf(out, ".%c", "xyzw"[index]);
        else
            fprintf(out, "[%u]", index);
        whole = member.type;
        part.offset -= VRS_MIN(member.first, part.offset);
    }
}
