/* Profiles: what a device reports about shading rates and density maps, and the choices it makes.
 *
 * A profile never changes once made, so threads may share it. What an accessor returns lives as long as the profile. */
#ifndef VRSREF_PROFILE_H
#define VRSREF_PROFILE_H

#include <vrsref/rate.h>

typedef struct VrsProfile VrsProfile;

/* The name of each built-in profile in turn, then NULL. The first is the default. */
VRS_API const char *vrs_profile_builtin_name(uint32_t index);

/* Opens a built-in profile, a profile file or the output of `vulkaninfo --json`.
 * NULL opens the one that the variable VRSREF_PROFILE names, or else the default. */
VRS_API VrsProfile *vrs_profile_open(const char *name_or_path, VrsError *error);

VRS_API VrsProfile *vrs_profile_copy(const VrsProfile *profile, VrsError *error);
VRS_API void vrs_profile_free(VrsProfile *profile); /* accepts NULL */

VRS_API const char *vrs_profile_name(const VrsProfile *profile);
/* One line on the device, and on where the values come from. */
VRS_API const char *vrs_profile_description(const VrsProfile *profile);
/* What had to be guessed in loading it, for the user to see; NULL if nothing. */
VRS_API const char *vrs_profile_caveat(const VrsProfile *profile);
VRS_API const VrsRateDevice *vrs_profile_rate_device(const VrsProfile *profile);

/* The text of a profile file. Release it with free(). */
VRS_API char *vrs_profile_to_json(const VrsProfile *profile, VrsError *error);

#endif
