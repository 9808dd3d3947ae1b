/* Numbers for the objects that a descriptor buffer names. The program can write anything there, so it holds no
 * pointers: a number that means nothing gives NULL. */
#pragma once
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

enum { VRS_NUMBER_PAGES = 4096 };

/* Starts zeroed. Pages never move, so that shaders read while objects come and go. */
typedef struct VrsNumbers {
    struct VrsNumberPage *_Atomic pages[VRS_NUMBER_PAGES];
    uint32_t highest, first_free;
} VrsNumbers;

/* These two need the device's lock. The first gives 0, which is nothing's number, when memory runs out. */
uint32_t vrs_number_take(VrsNumbers *numbers, const void *object);
void vrs_number_release(VrsNumbers *numbers, uint32_t number); /* accepts 0 */

const void *vrs_numbered(const VrsNumbers *numbers, uint32_t number);
void vrs_numbers_free(VrsNumbers *numbers);
