/* The longest common subsequence, of what lies between the common start and the common end. */
#include "changes/align.h"

#include "base/util.h"

#include <stdlib.h>

enum { LARGEST_TABLE = 1 << 24 }; /* beyond it, that middle counts as one run */

typedef struct Output {
    VrsMatch *matches;
    uint32_t count, next[VRS_SIDES];
} Output;

/* Lists the items before these two. */
static void flush(Output *out, uint32_t new_end, uint32_t old_end) {
    while (out->next[VRS_NEW] < new_end && new_end - out->next[VRS_NEW] == old_end - out->next[VRS_OLD])
        out->matches[out->count++] = (VrsMatch){{out->next[VRS_NEW]++, out->next[VRS_OLD]++}};
    while (out->next[VRS_NEW] < new_end)
        out->matches[out->count++] = (VrsMatch){{out->next[VRS_NEW]++, VRS_UNPAIRED}};
    while (out->next[VRS_OLD] < old_end)
        out->matches[out->count++] = (VrsMatch){{VRS_UNPAIRED, out->next[VRS_OLD]++}};
}

static bool pair_middle(Output *out, const uint64_t *a, size_t rows, const uint64_t *b, size_t columns) {
    const uint32_t start = out->count;
    const size_t stride = columns + 1;
    uint16_t *lengths = calloc((rows + 1) * stride, sizeof *lengths);
    if (!lengths)
        return false;
    for (size_t i = rows; i-- > 0;)
        for (size_t j = columns; j-- > 0;) {
            uint16_t *at = &lengths[i * stride + j];
            *at = a[i] == b[j] ? at[stride + 1] + 1 : VRS_MAX(at[stride], at[1]);
        }
    for (uint32_t i = 0, j = 0; i < rows && j < columns;) {
        if (a[i] == b[j]) {
            flush(out, start + i++, start + j++);
            flush(out, start + i, start + j);
        } else if (lengths[(i + 1) * stride + j] >= lengths[i * stride + j + 1]) {
            i++;
        } else {
            j++;
        }
    }
    free(lengths);
    return true;
}

VrsMatch *vrs_align(uint64_t *const keys[VRS_SIDES], const uint32_t counts[VRS_SIDES], uint32_t *match_count) {
    const uint64_t *a = keys[VRS_NEW], *b = keys[VRS_OLD];
    uint32_t start = 0, new_end = counts[VRS_NEW], old_end = counts[VRS_OLD];
    while (start < new_end && start < old_end && a[start] == b[start])
        start++;
    for (; start < new_end && start < old_end && a[new_end - 1] == b[old_end - 1]; old_end--)
        new_end--;
    Output out = {calloc((size_t)counts[VRS_NEW] + counts[VRS_OLD] + 1, sizeof(VrsMatch))};
    if (!out.matches)
        return NULL;
    flush(&out, start, start);
    const size_t rows = new_end - start, columns = old_end - start;
    if (rows * columns <= LARGEST_TABLE && !pair_middle(&out, a + start, rows, b + start, columns)) {
        free(out.matches);
        return NULL;
    }
    flush(&out, new_end, old_end);
    flush(&out, counts[VRS_NEW], counts[VRS_OLD]);
    *match_count = out.count;
    return out.matches;
}
