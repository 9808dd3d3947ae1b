#include "base/json.h"
#include "base/text.h"
#include "cli.h"

#include <stdio.h>
#include <string.h>

static CliStatus list_profiles(bool as_json) {
    json_t *list = json_array();
    VrsError error;
    for (uint32_t i = 0; vrs_profile_builtin_name(i); i++) {
        VrsProfile *profile = vrs_profile_open(vrs_profile_builtin_name(i), &error);
        if (!profile) {
            json_decref(list);
            return cli_error("%s", error.message);
        }
        const char *name = vrs_profile_name(profile), *description = vrs_profile_description(profile);
        if (as_json)
            vrs_json_append(&list, json_pack("{ssss}", "name", name, "description", description));
        else
            printf("%-16s %s\n", name, description);
        vrs_profile_free(profile);
    }
    if (as_json)
        return cli_print_report(vrs_json_finish(json_pack("{so}", "profiles", list), &error), &error);
    json_decref(list);
    return CLI_SUCCESS;
}

static void print_value(const json_t *value) {
    if (json_is_object(value))
        printf("%lldx%lld", json_integer_value(json_object_get(value, "width")),
               json_integer_value(json_object_get(value, "height")));
    else if (json_is_integer(value))
        printf("%lld", json_integer_value(value));
    else if (!json_is_array(value))
        fputs(json_is_string(value) ? json_string_value(value) : json_is_true(value) ? "yes" : "no", stdout);
    for (size_t i = 0; i < json_array_size(value); i++)
        printf("%s%lld", i ? ", " : "", json_integer_value(json_array_get(value, i)));
}

/* The file's own members, as a table. */
static CliStatus print_table(const VrsProfile *profile) {
    VrsError error;
    char *text = vrs_profile_to_json(profile, &error);
    json_t *json = text ? vrs_json_parse(text, strlen(text), vrs_profile_name(profile), &error) : NULL;
    free(text);
    if (!json)
        return cli_error("%s", error.message);
    vrs_print_escaped(stdout, vrs_profile_name(profile));
    putchar('\n');
    vrs_print_escaped(stdout, vrs_profile_description(profile));
    putchar('\n');
    const char *title, *name;
    json_t *section, *value;
    json_object_foreach (json, title, section) {
        if (json_object_size(section) > 0)
            printf("\n%s%s\n", title, strcmp(title, "rates") == 0 ? ", with their sample counts" : "");
        json_object_foreach (section, name, value) {
            printf("  %-53s ", name);
            print_value(value);
            putchar('\n');
        }
    }
    json_decref(json);
    return CLI_SUCCESS;
}

static VrsProfile *read_off_device(const char *device) {
    VrsError error;
    VrsPlayerOptions options = VRS_PLAYER_OPTIONS();
    cli_choose_device(device, &options);
    VrsPlayer *player = vrs_player_create(NULL, &options, &error);
    VrsProfile *profile = player ? vrs_player_read_profile(player, &error) : NULL;
    vrs_player_destroy(player);
    if (!profile)
        cli_error("%s", error.message);
    return profile;
}

static CliStatus run(const CliArguments *arguments) {
    const char *device = cli_value(arguments, "device");
    const char *name = arguments->operand_count ? arguments->operands[0] : cli_value(arguments, "profile");
    if (device && name)
        return cli_error("give a profile or --device, not both");
    if (!device && !name)
        return list_profiles(cli_flag(arguments, "json"));
    VrsProfile *profile = device ? read_off_device(device) : cli_open_profile(name);
    if (!profile)
        return CLI_ERROR;
    VrsError error;
    const CliStatus status = cli_flag(arguments, "json")
                                 ? cli_print_report(vrs_profile_to_json(profile, &error), &error)
                                 : print_table(profile);
    vrs_profile_free(profile);
    return status;
}

const CliCommand cli_profile = {
    .name = "profile",
    .summary = "list the built-in profiles, print one, or read one off a device",
    .usage = "[NAME | FILE | --device gpu] [--json]",
    .options = {{"device", "gpu|NAME",
                 "read the profile off a real driver: the first GPU, or one by a part of its name"},
                {"profile", "NAME|FILE", "the same as giving it without the option"},
                {"json", NULL, "print a profile file, to edit or to pass to --profile"}},
    .details = "FILE is a profile file or the output of `vulkaninfo --json`.",
    .max_operands = 1,
    .run = run,
};
