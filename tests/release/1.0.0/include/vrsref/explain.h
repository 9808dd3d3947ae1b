/* Reports on why a rate or a pixel is what it is, and on a scene's likely mistakes: docs/debugging.md.
 * Each function returns text that the caller releases with free(), and may be called from any thread. */
#ifndef VRSREF_EXPLAIN_H
#define VRSREF_EXPLAIN_H

#include <vrsref/play.h>
#include <vrsref/profile.h>
#include <vrsref/trace.h>

/* Fails, naming the feature, if the query needs one that the profile's device lacks. */
VRS_API char *vrs_explain_rate(const VrsProfile *profile, const VrsRateQuery *query, VrsReportFormat format,
                               VrsError *error);

VRS_API char *vrs_explain_density(const VrsProfile *profile, float density_x, float density_y, VrsReportFormat format,
                                  VrsError *error);

/* One record, from within a VrsTrace's callback. */
VRS_API char *vrs_explain_fragment(const VrsFragmentRecord *record, VrsReportFormat format, VrsError *error);

/* Start from VRS_EXPLAIN_OPTIONS(). */
typedef struct VrsExplainOptions {
    size_t size;
    VkOffset2D pixel;
    uint32_t layer; /* or view */
    uint32_t pass;  /* or VRS_ANY_PASS, for every pass that has the pixel */
    VrsReportFormat format;
    uint32_t reserved; /* zero */
} VrsExplainOptions;
#define VRS_EXPLAIN_OPTIONS(...)                                                                                       \
    { .size = sizeof(VrsExplainOptions), __VA_ARGS__ }

/* Plays the scene and reports every fragment that covered the pixel. `player` plays `scene` on the reference. */
VRS_API char *vrs_explain_pixel(VrsPlayer *player, const VrsScene *scene, const VrsExplainOptions *options,
                                VrsError *error);

/* Start from VRS_CHECK_OPTIONS(). */
typedef struct VrsCheckOptions {
    size_t size;
    const VrsProfile *profile; /* NULL for the player's default */
    const char *ignored;       /* the ids of findings to leave out, with commas between them; or NULL */
    bool all_profiles;         /* also report how much of the frame each built-in profile shades differently */
    VrsReportFormat format;
} VrsCheckOptions;
#define VRS_CHECK_OPTIONS(...)                                                                                         \
    { .size = sizeof(VrsCheckOptions), __VA_ARGS__ }

/* Plays the scene at `path`. Invalid usage is one of the findings that it counts; an unreadable scene is an error.
 * `options` may be NULL. */
VRS_API char *vrs_check_scene(const char *path, const VrsCheckOptions *options, uint32_t *finding_count,
                              VrsError *error);

#endif
