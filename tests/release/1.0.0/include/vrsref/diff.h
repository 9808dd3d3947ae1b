/* Judging another driver's output by the specification: docs/diff.md. */
#ifndef VRSREF_DIFF_H
#define VRSREF_DIFF_H

#include <vrsref/rate.h>
#include <vrsref/scene.h>

/* ---- Verdicts. Only the library makes these structs, and later versions may add members. ---- */

/* Every value from VRS_PIXEL_PRECISION up means "allowed", and names the freedom. Later versions may add some. */
typedef enum VrsPixelClass {
    VRS_PIXEL_MATCHING,
    VRS_PIXEL_UNDEFINED,
    VRS_PIXEL_WRONG,
    VRS_PIXEL_PRECISION,
    VRS_PIXEL_OTHER_RATE,
    VRS_PIXEL_OTHER_DENSITY_AREA,
    VRS_PIXEL_LOD_RANGE,
    VRS_PIXEL_ANISOTROPY,
    VRS_PIXEL_TIE, /* of an edge, of two depths, or at a threshold in the shader */
    VRS_PIXEL_INPUT_POSITION,
    VRS_PIXEL_SAMPLE_GROUPING,
    VRS_PIXEL_ALPHA_TO_COVERAGE,
    VRS_PIXEL_LINE,
    VRS_PIXEL_DENSITY_COVERAGE,
    VRS_PIXEL_STRAY, /* a lone fragment that fell on the other side of a threshold, as its neighbours did */
} VrsPixelClass;

enum { VRS_PIXEL_CLASS_LIMIT = 32 };

/* As reports spell it: "matching", "lod-range". NULL for a value that is no class. */
VRS_API const char *vrs_pixel_class_name(VrsPixelClass pixel_class);

/* One aspect of one attachment. */
typedef struct VrsTargetVerdict {
    const char *name;
    uint32_t target; /* as vrs_player_read counts them */
    VkImageAspectFlagBits aspect;
    uint32_t width, height, layers;
    const uint8_t *classes; /* a VrsPixelClass for each pixel, indexed [layer][y][x] */
    uint64_t counts[VRS_PIXEL_CLASS_LIMIT];
} VrsTargetVerdict;

/* Wrong pixels that lie together. */
typedef struct VrsWrongRegion {
    VkRect2D area;
    uint32_t layer;
    uint64_t pixels;
    VkOffset2D worst;    /* the pixel to look at first */
    uint32_t target;     /* the index in VrsVerdict.targets of the one in which that pixel is wrong */
    const char *cause;   /* a fixed name, such as "attachment-ignored", or "unknown" */
    const char *message; /* the cause in a sentence */
} VrsWrongRegion;

typedef enum VrsOutcome { VRS_OUTCOME_PASSED, VRS_OUTCOME_FAILED, VRS_OUTCOME_NOT_JUDGED } VrsOutcome;

typedef struct VrsVerdict {
    VrsOutcome outcome;
    uint32_t pass;
    const char *name;    /* of the pass; may be empty */
    const char *problem; /* why it was not judged, or NULL */
    const char *profile; /* the name of the one that the reference used */
    uint32_t target_count;
    const VrsTargetVerdict *const *targets;
    uint64_t wrong_pixels; /* in any target */
    uint32_t region_count;
    const VrsWrongRegion *const *regions; /* the largest first; only so many are kept */
    /* The pixels of coarse fragments, and those of them that lie where shading at 1x1 would have been noticed. */
    uint64_t coarse_pixels, revealing_pixels;
} VrsVerdict;

/* Accepts NULL. */
VRS_API void vrs_verdict_free(VrsVerdict *verdict);

/* ---- Judging ---- */

/* Start from VRS_DIFF_OPTIONS(). With neither `against` nor `use_gpu`, a capture's own results are judged. */
typedef struct VrsDiffOptions {
    size_t size;
    const char *against;     /* a PNG, as vrs_picture_save_png would save the target */
    const char *image;       /* the target that `against` shows, as vrs_scene_find_target takes it; or NULL */
    bool use_gpu;            /* plays the scene on a device of the system's Vulkan loader, and judges that */
    const char *device_name; /* with `use_gpu`: a part of the name of the device to take */
    /* The limits to judge by. The default is the GPU's with `use_gpu`, else the scene's, else VRSREF_PROFILE. */
    const struct VrsProfile *profile;
    const char *profile_argument; /* what `--profile` takes to get it, for the commands in reports; or NULL */
    bool exact;                   /* any other byte is wrong */
    float tolerance;              /* further steps of 1/255 that count as precision */
} VrsDiffOptions;
#define VRS_DIFF_OPTIONS(...)                                                                                          \
    { .size = sizeof(VrsDiffOptions), __VA_ARGS__ }

/* The devices that judging one scene needs. Use it from one thread at a time. */
typedef struct VrsDiff VrsDiff;

/* `options` may be NULL. The scene, and what the options point to, must outlive the result. */
VRS_API VrsDiff *vrs_diff_create(const VrsScene *scene, const VrsDiffOptions *options, VrsError *error);

/* Accepts NULL. */
VRS_API void vrs_diff_destroy(VrsDiff *diff);

/* False for a pass that there is nothing to say about: it draws nothing, or `against` shows another one. */
VRS_API bool vrs_diff_covers(const VrsDiff *diff, uint32_t pass);

/* A pass that was not captured or does not play gets a verdict that says so: NULL means that memory ran out.
 * The verdict depends on neither `diff` nor the scene, and threads may share it. */
VRS_API VrsVerdict *vrs_diff_judge(VrsDiff *diff, uint32_t pass, VrsError *error);

/* ---- Reports ---- */

/* Verdicts gathered for one report. Use it from one thread at a time. */
typedef struct VrsReport VrsReport;

VRS_API VrsReport *vrs_report_create(VrsReportFormat format, VrsError *error);

/* Accepts NULL. */
VRS_API void vrs_report_destroy(VrsReport *report);

/* `path` is the scene's, as the user would type it. Neither argument needs to outlive the call. */
VRS_API bool vrs_report_add(VrsReport *report, const char *path, const VrsVerdict *verdict, VrsError *error);

/* For a scene that could not be opened. */
VRS_API bool vrs_report_add_error(VrsReport *report, const char *path, const char *message, VrsError *error);

/* The whole report so far. Release it with free(). */
VRS_API char *vrs_report_text(VrsReport *report, VrsError *error);

#endif
