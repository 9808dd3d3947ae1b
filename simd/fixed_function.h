/* The one tolerance that Vulkan gives to arithmetic outside shaders. */
#pragma once

/* "Floating-Point Computation": a result outside shaders is accurate to about 1 part in 10^5. Vulkan does not say of
 * which operations a coordinate or an interpolated value is made, so each counts as one, of the size of its terms. */
#define VRS_FIXED_FUNCTION_ERROR 1e-5f
