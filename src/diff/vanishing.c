#include "diff/vanishing.h"

#include "base/error.h"

#include <stdlib.h>

enum { PERCENT_OF_A_VANISHED_DRAW = 75 };

VrsDrawPixels *vrs_count_draw_pixels(const VrsComparison *comparison) {
    VrsDrawPixels *draws = calloc(comparison->decisions.draw_count + 1, sizeof *draws);
    if (!draws) {
        vrs_fail_memory(comparison->error);
        return NULL;
    }
    for (size_t pixel = 0; pixel < comparison->pixels; pixel++) {
        VrsDrawPixels *draw = &draws[comparison->records[pixel].draw];
        draw->all++;
        draw->deviating += comparison->planes->classes[pixel] == VRS_PIXEL_WRONG;
    }
    return draws;
}

bool vrs_draw_remains(const VrsComparison *comparison, const VrsDeviation *deviation, const void *draws) {
    const VrsDrawPixels *draw = (const VrsDrawPixels *)draws + vrs_deviation_draw(comparison, deviation);
    return 100 * draw->deviating < PERCENT_OF_A_VANISHED_DRAW * draw->all;
}
