#include "driver/device/numbers.h"

#include <stdlib.h>

enum { PAGE_NUMBERS = 4096 };

typedef struct VrsNumberPage {
    const void *_Atomic objects[PAGE_NUMBERS];
    uint32_t next_free[PAGE_NUMBERS];
} Page;

static Page *page_of(const VrsNumbers *numbers, uint32_t number) {
    return number / PAGE_NUMBERS < VRS_NUMBER_PAGES ? numbers->pages[number / PAGE_NUMBERS] : NULL;
}

uint32_t vrs_number_take(VrsNumbers *numbers, const void *object) {
    const uint32_t number = numbers->first_free ? numbers->first_free : numbers->highest + 1;
    Page *page = page_of(numbers, number);
    if (!page && number / PAGE_NUMBERS < VRS_NUMBER_PAGES)
        numbers->pages[number / PAGE_NUMBERS] = page = calloc(1, sizeof *page);
    if (!page)
        return 0;
    numbers->highest += !numbers->first_free;
    numbers->first_free = page->next_free[number % PAGE_NUMBERS];
    page->objects[number % PAGE_NUMBERS] = object;
    return number;
}

void vrs_number_release(VrsNumbers *numbers, uint32_t number) {
    if (!number)
        return;
    Page *page = page_of(numbers, number);
    page->objects[number % PAGE_NUMBERS] = NULL;
    page->next_free[number % PAGE_NUMBERS] = numbers->first_free;
    numbers->first_free = number;
}

const void *vrs_numbered(const VrsNumbers *numbers, uint32_t number) {
    const Page *page = page_of(numbers, number);
    return page ? page->objects[number % PAGE_NUMBERS] : NULL;
}

void vrs_numbers_free(VrsNumbers *numbers) {
    for (uint32_t page = 0; page <= numbers->highest / PAGE_NUMBERS; page++)
        free(numbers->pages[page]);
}
