/* Pictures and folders of frames against their goldens. */
#include "base/arena.h"
#include "base/array.h"
#include "base/error.h"
#include "base/file.h"
#include "compare.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef struct Files {
    const char *name, *picture, *golden;
} Files;

typedef struct List {
    VrsArena arena;
    Files *items;
    size_t count, capacity;
} List;

static const char *join(List *list, const char *folder, const char *name) {
    const size_t length = strlen(folder);
    char *path = vrs_arena_alloc(&list->arena, length + strlen(name) + 2, 1);
    if (path)
        stpcpy(stpcpy(stpcpy(path, folder), length && folder[length - 1] == '/' ? "" : "/"), name);
    return path;
}

static bool add(CliComparison *job, List *list, Files files) {
    if (!files.name || !files.picture || !files.golden || !VRS_RESERVE(&list->items, &list->capacity, list->count + 1))
        return vrs_fail_memory(&job->error);
    list->items[list->count++] = files;
    return cli_spares_input(job->arguments, files.picture, &job->error) &&
           cli_spares_input(job->arguments, files.golden, &job->error);
}

static bool is_missing(const char *path) {
    return access(path, F_OK) != 0 && errno == ENOENT;
}

/* The bytes are those that were decoded, so a golden is never replaced by what is no picture. */
static void accept(const Files *files, const char *file, size_t size, VrsPair *pair, VrsError *note) {
    const bool ok = vrs_write_file(files->golden, file, size, note);
    if (ok)
        vrs_fail(note, "wrote %s", files->golden);
    pair->outcome = ok ? VRS_PAIR_PASSED : VRS_PAIR_NOT_JUDGED;
    pair->cause = ok ? "accepted" : "bad-input";
    pair->message = note->message;
}

/* A file that is named by itself must exist. In a folder, its absence is a result. */
static bool compare_files(CliComparison *job, const Files *files, bool in_folders) {
    VrsError note = {0};
    VrsPair pair = {files->picture, files->golden, NULL, VRS_PAIR_NOT_JUDGED, "bad-input", note.message};
    VrsComparedPicture picture = {0}, golden = {0};
    VrsDifference difference = {0};
    char *file = NULL;
    size_t size = 0;
    bool is_stale = false;
    if (in_folders && is_missing(files->picture)) {
        pair.outcome = VRS_PAIR_FAILED;
        pair.cause = "missing";
        vrs_fail(&note, "this frame is missing; if it is meant to be, delete %s", files->golden);
    } else if (cli_open_picture(files->picture, &picture, &file, &size, &note)) {
        pair.picture = &picture.rgba;
        if (files->golden != job->against && is_missing(files->golden)) {
            is_stale = true;
            pair.outcome = VRS_PAIR_FAILED;
            pair.cause = "no-golden";
            vrs_fail(&note, "%s is missing; --accept makes it", files->golden);
        } else if (!cli_open_picture(files->golden, &golden, NULL, NULL, &note)) {
            is_stale = !note.out_of_memory;
        } else {
            pair.message = NULL;
            cli_judge_pair(job, &picture, &golden, &pair, &difference, &note);
            is_stale = pair.outcome == VRS_PAIR_FAILED;
        }
    }
    if (is_stale && cli_flag(job->arguments, "accept"))
        accept(files, file, size, &pair, &note);
    if (pair.outcome == VRS_PAIR_NOT_JUDGED)
        cli_complain(job->arguments, pair.message);
    const bool ok = vrs_pair_report_add(&job->report, &pair, &job->error);
    vrs_difference_finish(&difference);
    vrs_compared_picture_finish(&golden);
    vrs_compared_picture_finish(&picture);
    free(file);
    return ok;
}

/* Through a link, or by a slip, a golden may be another of the inputs. */
static bool may_accept(CliComparison *job, const List *list) {
    const char *mask = cli_value(job->arguments, "mask");
    for (const Files *files = list->items; files < list->items + list->count; files++) {
        if (mask && cli_same_file(mask, files->golden))
            return vrs_fail(&job->error, "--accept would replace the mask %s", mask);
        char *target = realpath(files->golden, NULL);
        const bool is_png = !target || cli_has_extension(target, ".png");
        free(target);
        if (!is_png)
            return vrs_fail(&job->error, "--accept replaces only pictures, and %s leads to another file",
                            files->golden);
    }
    return true;
}

static bool compare_list(CliComparison *job, const List *list, bool in_folders) {
    if (cli_flag(job->arguments, "accept") &&
        (!may_accept(job, list) ||
         (list->items->golden != job->against && !vrs_make_folders(job->against, &job->error))))
        return false;
    CliProgress progress = {0};
    for (size_t i = 0; i < list->count; i++) {
        cli_progress(&progress, "[%zu/%zu] %s", i + 1, list->count, list->items[i].picture);
        if (!compare_files(job, &list->items[i], in_folders))
            return false;
    }
    return true;
}

static void finish_list(List *list) {
    free(list->items);
    vrs_arena_free(&list->arena);
}

static int by_name(const void *a, const void *b) {
    return strverscmp(((const Files *)a)->name, ((const Files *)b)->name);
}

static bool check_golden_folder(CliComparison *job) {
    return cli_is_folder(job->against) || (cli_flag(job->arguments, "accept") && is_missing(job->against)) ||
           vrs_fail(&job->error, "%s is not a folder of goldens%s", job->against,
                    is_missing(job->against) ? "; --accept makes it" : "");
}

static bool list_pictures(CliComparison *job, List *list) {
    const CliArguments *arguments = job->arguments;
    const bool is_one =
        arguments->operand_count == 1 && !cli_is_folder(job->against) && cli_has_extension(job->against, ".png");
    if (!is_one && !check_golden_folder(job))
        return false;
    for (char **path = arguments->operands; *path; path++) {
        const char *name = basename(*path);
        if (!cli_has_extension(name, ".png"))
            return vrs_fail(&job->error, "%s is no .png: give either pictures or scenes", *path);
        if (!add(job, list, (Files){name, *path, is_one ? job->against : join(list, job->against, name)}))
            return false;
    }
    qsort(list->items, list->count, sizeof *list->items, by_name);
    for (const Files *files = list->items + 1; files < list->items + list->count; files++)
        if (by_name(files - 1, files) == 0)
            return vrs_fail(&job->error, "%s and %s would share the golden %s", files[-1].picture, files->picture,
                            files->golden);
    return true;
}

bool cli_compare_pictures(CliComparison *job) {
    List list = {0};
    const bool ok = list_pictures(job, &list) && compare_list(job, &list, false);
    finish_list(&list);
    return ok;
}

/* The mask may lie among the goldens, and is no frame. Of the goldens, only those without a frame are added. */
static bool list_folder(CliComparison *job, List *list, const char *path) {
    const char *frames = job->arguments->operands[0], *mask = cli_value(job->arguments, "mask");
    DIR *folder = opendir(path);
    if (!folder)
        return errno == ENOENT || vrs_fail(&job->error, "%s: cannot open: %s", path, strerror(errno));
    bool ok = true;
    for (const struct dirent *entry; ok && (entry = readdir(folder));) {
        if (!cli_has_extension(entry->d_name, ".png"))
            continue;
        const Files files = {vrs_arena_string(&list->arena, entry->d_name), join(list, frames, entry->d_name),
                             join(list, job->against, entry->d_name)};
        if (!files.picture || !files.golden)
            ok = vrs_fail_memory(&job->error);
        else if (!(mask && cli_same_file(mask, path == frames ? files.picture : files.golden)) &&
                 (path == frames || is_missing(files.picture)))
            ok = add(job, list, files);
    }
    closedir(folder);
    return ok;
}

bool cli_compare_folders(CliComparison *job) {
    const char *frames = job->arguments->operands[0];
    List list = {0};
    bool ok = list_folder(job, &list, frames) && check_golden_folder(job) && list_folder(job, &list, job->against);
    if (ok && list.count) {
        qsort(list.items, list.count, sizeof *list.items, by_name);
        ok = compare_list(job, &list, true);
    } else if (ok) {
        ok = vrs_fail(&job->error, "%s has neither a scene.json nor any .png", frames);
    }
    finish_list(&list);
    return ok;
}
