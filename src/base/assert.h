/* Invariants, stated where they are relied on. They are for vrsref's own mistakes: bad input gets a VrsError. */
#pragma once

/* With the CMake option VRSREF_ASSERTIONS a false condition aborts. Without it the condition is compiled but never
 * evaluated, so it must have no side effects. NDEBUG has no say, as the tests run in optimised builds. */
#ifdef VRS_ASSERTIONS
#include <stdio.h>
#include <stdlib.h>

__attribute__((cold, noreturn)) static inline void vrs_assertion_failed(const char *file, int line, const char *text) {
    fprintf(stderr, "vrsref: %s:%d: assertion failed: %s\n", file, line, text);
    abort();
}

#define VRS_ASSERT(condition) ((condition) ? (void)0 : vrs_assertion_failed(__FILE__, __LINE__, #condition))
#else
#define VRS_ASSERT(condition) ((void)sizeof(!(condition)))
#endif
