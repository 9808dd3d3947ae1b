#include "cli.h"

#include <vrsref/explain.h>

static CliStatus run(const CliArguments *arguments) {
    VrsProfile *profile;
    if (!cli_given_profile(arguments, &profile))
        return CLI_ERROR;
    const VrsCheckOptions options =
        VRS_CHECK_OPTIONS(.profile = profile, .ignored = cli_value(arguments, "ignore"),
                          .all_profiles = cli_flag(arguments, "all-profiles"), .format = cli_format(arguments));
    VrsError error;
    uint32_t findings = 0;
    const CliStatus status =
        cli_print_report(vrs_check_scene(arguments->operands[0], &options, &findings, &error), &error);
    vrs_profile_free(profile);
    return status == CLI_SUCCESS && findings > 0 ? CLI_FAILED : status;
}

const CliCommand cli_check = {
    .name = "check",
    .summary = "find invalid usage and likely mistakes",
    .usage = "SCENE [OPTION...]",
    .options = {{"all-profiles", NULL, "also show what share of the frame gets another rate on each built-in profile"},
                {"ignore", "ID,...", "leave out findings with these ids"},
                CLI_OPTION_PROFILE,
                CLI_OPTION_JSON},
    .details =
        "The exit status is 1 if there is a finding. With VRSREF_CHECK=1, any program that runs on the reference\n"
        "prints the same warnings.",
    .min_operands = 1,
    .max_operands = 1,
    .run = run,
};
