/* `vrsref diff A --against B`, where both are pictures, folders of frames or captures. */
#pragma once
#include "cli.h"
#include "compare/report.h"

enum { CLI_MAX_TOLERANCE = 255 }; /* in steps of 1/255 */

typedef struct CliComparison {
    const CliArguments *arguments;
    const char *against;
    VrsDifferenceOptions options;
    VrsComparedPicture mask;
    double max_error; /* negative if none is given */
    VrsPairReport report;
    VrsError error; /* of a failure that ends the job */
} CliComparison;

/* Whether the arguments ask for that, and not for the verdict on a scene. */
bool cli_is_comparison(const CliArguments *arguments);
CliStatus cli_compare(const CliArguments *arguments);

/* Each adds its pairs to the report. */
bool cli_compare_pictures(CliComparison *job);
bool cli_compare_folders(CliComparison *job);
bool cli_compare_captures(CliComparison *job);

/* Fills in the outcome and all that follows from it, for a pair with two pictures. The pair then points to
 * `difference` and to `note`. */
void cli_judge_pair(const CliComparison *job, const VrsComparedPicture *picture, const VrsComparedPicture *golden,
                    VrsPair *pair, VrsDifference *difference, VrsError *note);

/* `file`, unless it is NULL, gets the file's bytes. Both are the caller's to free, even after a failure. */
bool cli_open_picture(const char *path, VrsComparedPicture *picture, char **file, size_t *size, VrsError *error);
