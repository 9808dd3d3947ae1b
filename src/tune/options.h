/* What a tuning is asked for. */
#pragma once
#include <vrsref/profile.h>

typedef struct VrsTuneOptions {
    const char *path; /* of the capture, for reports */
    uint32_t frame;   /* UINT32_MAX for the last */
    /* The candidates: each rate image on each profile. */
    const char *const *rate_images;
    const VrsProfile *const *profiles;
    uint32_t rate_image_count, profile_count;
    const char *encoding; /* of those images and of the proposal, or NULL for the engine's */
    float ppd;
    double max_error, min_saving, tile_error; /* each negative if it is not given */
    bool allow_skipped;
    bool proposes, makes_html, makes_error_map;
    VrsReportFormat format;
    void (*progress)(void *user, const char *line);
    void *user;
} VrsTuneOptions;
