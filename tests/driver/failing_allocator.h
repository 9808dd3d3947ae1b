/* Stands between a copy of the driver and the C library, by the linker's --wrap. */
#pragma once
#include <vrsref/base.h>

/* Makes the allocation after the next `successes` fail, once. Starting a thread counts as one. */
VRS_API void allocator_fail_after(long successes);
VRS_API bool allocator_has_failed(void);
/* Allocations that have not been freed. */
VRS_API long allocator_live_count(void);
