#include "scene/files.h"

#include "base/error.h"
#include "base/file.h"
#include "scene/bounds.h"

#include <dirent.h>
#include <errno.h>
#include <limits.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <zip.h>

static const char MAIN_FILE[] = "scene.json";

typedef struct Identity {
    dev_t device;
    ino_t inode;
    const struct Identity *next;
} Identity;

struct VrsSceneFiles {
    zip_t *zip;     /* NULL for a folder */
    char separator; /* of the zip's folders: some programs for Windows write a backslash */
    VrsArena arena;
    const Identity *used; /* the files on disk that were asked for, until it was settled */
    bool is_settled;
    pthread_mutex_t zip_lock;
    char root[PATH_MAX]; /* the real path of the folder, or its path in the zip; empty or ending in a slash */
    char prefix[PATH_MAX];
    char main[PATH_MAX];
};

bool vrs_name_ends_with(const char *name, const char *suffix) {
    return strlen(name) >= strlen(suffix) && strcasecmp(name + strlen(name) - strlen(suffix), suffix) == 0;
}

static bool join(char path[PATH_MAX], const char *first, const char *second, VrsError *error) {
    return snprintf(path, PATH_MAX, "%s%s", first, second) < PATH_MAX ||
           vrs_fail(error, "%.200s: the path is too long", second);
}

static bool fail_system(VrsError *error, const char *prefix, const char *name) {
    return errno == ENOMEM ? vrs_fail_memory(error)
                           : vrs_fail(error, "%s%s: cannot open: %s", prefix, name, strerror(errno));
}

static bool fail_zip(VrsError *error, zip_error_t *cause, const char *prefix, const char *name) {
    return zip_error_code_zip(cause) == ZIP_ER_MEMORY
               ? vrs_fail_memory(error)
               : vrs_fail(error, "%s%s: cannot read: %s", prefix, name, zip_error_strerror(cause));
}

static bool fail_outside(VrsError *error, const char *name) {
    return vrs_fail(error, "\"%s\" leads out of the scene's folder; put the file inside it", name);
}

/* The root and `name`, without "." and ".." steps. */
static bool spell_path(const VrsSceneFiles *files, const char *name, char path[PATH_MAX], VrsError *error) {
    if (name[0] == '/')
        return fail_outside(error, name);
    if (strchr(name, '\\'))
        return vrs_fail(error, "\"%s\": write / between folders, not a backslash", name);
    if (!join(path, files->root, name, error))
        return false;
    char *const start = path + strlen(files->root);
    char *end = start;
    for (const char *step = name; *step; step += strspn(step, "/")) {
        const size_t length = strcspn(step, "/");
        if (length == 2 && strncmp(step, "..", 2) == 0) {
            if (end == start)
                return fail_outside(error, name);
            char *slash = memrchr(start, '/', (size_t)(end - start));
            end = slash ? slash : start;
        } else if (length != 1 || *step != '.') {
            if (end > start)
                *end++ = '/';
            end = mempcpy(end, step, length);
        }
        step += length;
    }
    *end = '\0';
    return true;
}

/* On disk, symbolic links are followed as long as they stay inside. The user chose the main file, wherever it leads. */
static bool find_path(const VrsSceneFiles *files, const char *name, char path[PATH_MAX], VrsError *error) {
    if (name == files->main)
        return join(path, files->root, name, error);
    char spelt[PATH_MAX];
    if (!spell_path(files, name, files->zip ? path : spelt, error))
        return false;
    if (files->zip) {
        for (char *slash = path; files->separator != '/' && (slash = strchr(slash, '/'));)
            *slash = files->separator;
        return true;
    }
    if (!realpath(spelt, path))
        return fail_system(error, files->prefix, name);
    return strncmp(path, files->root, strlen(files->root)) == 0 || fail_outside(error, name);
}

static bool open_folder(VrsSceneFiles *files, const char *folder, const char *main, VrsError *error) {
    char real[PATH_MAX];
    if (!realpath(*folder ? folder : ".", real))
        return fail_system(error, "", folder);
    return join(files->root, real, strcmp(real, "/") ? "/" : "", error) && join(files->main, "", main, error) &&
           join(files->prefix, folder, !*folder || vrs_name_ends_with(folder, "/") ? "" : "/", error);
}

/* Zipping a folder from outside puts its name before every file. */
static bool find_zip_root(VrsSceneFiles *files, const char *path, VrsError *error) {
    const size_t length = strlen(MAIN_FILE);
    const char *main = NULL;
    files->separator = '/';
    for (zip_int64_t i = 0; i < zip_get_num_entries(files->zip, 0); i++) {
        const char *name = zip_get_name(files->zip, (zip_uint64_t)i, 0);
        if (!name)
            return fail_zip(error, zip_get_error(files->zip), "", path);
        const char *file = name + strlen(name);
        while (file > name && !strchr("/\\", file[-1]))
            file--;
        if (strcmp(file, MAIN_FILE) == 0 && (!main || file == name))
            main = name;
        if (strchr(name, '\\') && !strchr(name, '/'))
            files->separator = '\\';
    }
    if (!main)
        return vrs_fail(error, "%s: the zip holds no %s", path, MAIN_FILE);
    snprintf(files->root, PATH_MAX, "%.*s", (int)(strlen(main) - length), main);
    return true;
}

static bool open_zip(VrsSceneFiles *files, const char *path, VrsError *error) {
    int code = 0;
    files->zip = zip_open(path, ZIP_RDONLY, &code);
    if (files->zip)
        return find_zip_root(files, path, error) && join(files->prefix, path, "/", error) &&
               join(files->main, "", MAIN_FILE, error);
    zip_error_t cause;
    zip_error_init_with_code(&cause, code);
    fail_zip(error, &cause, "", path);
    zip_error_fini(&cause);
    return false;
}

static bool note_use(VrsSceneFiles *files, const struct stat *status, VrsError *error) {
    if (files->is_settled)
        return true;
    const Identity identity = {status->st_dev, status->st_ino, files->used};
    return (files->used = vrs_arena_copy(&files->arena, &identity, sizeof identity)) || vrs_fail_memory(error);
}

bool vrs_files_include(const VrsSceneFiles *files, const char *path) {
    struct stat status;
    if (stat(path, &status) != 0)
        return false;
    for (const Identity *file = files->used; file; file = file->next)
        if (file->device == status.st_dev && file->inode == status.st_ino)
            return true;
    return false;
}

void vrs_files_settle(VrsSceneFiles *files) {
    files->is_settled = true;
}

static bool open_path(VrsSceneFiles *files, const char *path, VrsError *error) {
    struct stat status;
    if (stat(path, &status) != 0)
        return fail_system(error, "", path);
    if (S_ISDIR(status.st_mode))
        return open_folder(files, path, MAIN_FILE, error);
    /* By its name too, so that a capture whose start is damaged is not called invalid JSON. */
    if (S_ISREG(status.st_mode) &&
        (vrs_is_zip(path) || vrs_name_ends_with(path, ".vrs") || vrs_name_ends_with(path, ".zip")))
        return note_use(files, &status, error) && open_zip(files, path, error);
    const char *name = basename(path);
    char folder[PATH_MAX];
    snprintf(folder, sizeof folder, "%.*s", (int)(name - path), path);
    return open_folder(files, folder, name, error);
}

VrsSceneFiles *vrs_files_open(const char *path, VrsError *error) {
    VrsSceneFiles *files = calloc(1, sizeof *files);
    if (!files) {
        vrs_fail_memory(error);
        return NULL;
    }
    pthread_mutex_init(&files->zip_lock, NULL);
    if (open_path(files, path, error))
        return files;
    vrs_files_close(files);
    return NULL;
}

void vrs_files_close(VrsSceneFiles *files) {
    if (!files)
        return;
    if (files->zip)
        zip_discard(files->zip);
    pthread_mutex_destroy(&files->zip_lock);
    vrs_arena_free(&files->arena);
    free(files);
}

const char *vrs_files_main(const VrsSceneFiles *files) {
    return files->main;
}

const char *vrs_files_prefix(const VrsSceneFiles *files) {
    return files->prefix;
}

static bool find_file(VrsSceneFiles *files, const char *name, char path[PATH_MAX], bool is_packed, uint64_t *size,
                      VrsError *error) {
    if (!find_path(files, name, path, error))
        return false;
    if (files->zip) {
        zip_stat_t entry = {0};
        pthread_mutex_lock(&files->zip_lock);
        const bool found = zip_stat(files->zip, path, 0, &entry) == 0 ||
                           fail_zip(error, zip_get_error(files->zip), files->prefix, name);
        pthread_mutex_unlock(&files->zip_lock);
        *size = is_packed ? entry.comp_size : entry.size;
        return found;
    }
    struct stat status;
    if (stat(path, &status) != 0)
        return fail_system(error, files->prefix, name);
    *size = (uint64_t)status.st_size;
    return S_ISREG(status.st_mode) ? note_use(files, &status, error)
                                   : vrs_fail(error, "%s%s: is not a regular file", files->prefix, name);
}

bool vrs_files_size(VrsSceneFiles *files, const char *name, uint64_t *size, VrsError *error) {
    char path[PATH_MAX];
    return find_file(files, name, path, false, size, error);
}

bool vrs_files_packed_size(VrsSceneFiles *files, const char *name, uint64_t *size, VrsError *error) {
    char path[PATH_MAX];
    return find_file(files, name, path, true, size, error);
}

static bool fail_size(const VrsSceneFiles *files, const char *name, uint64_t size, VrsError *error) {
    return vrs_fail(error, "%s%s: cannot read the %zu bytes that it should have", files->prefix, name, (size_t)size);
}

static bool read_zip_entry(VrsSceneFiles *files, const char *name, const char *path, void *bytes, uint64_t size,
                           VrsError *error) {
    zip_file_t *file = zip_fopen(files->zip, path, 0);
    if (!file)
        return fail_zip(error, zip_get_error(files->zip), files->prefix, name);
    /* libzip compares the checksum only on reaching the end. */
    char beyond;
    const bool is_read = zip_fread(file, bytes, size) == (zip_int64_t)size && zip_fread(file, &beyond, 1) == 0;
    if (!is_read && zip_error_code_zip(zip_file_get_error(file)) != ZIP_ER_OK)
        fail_zip(error, zip_file_get_error(file), files->prefix, name);
    else if (!is_read)
        fail_size(files, name, size, error);
    zip_fclose(file);
    return is_read;
}

bool vrs_files_read(VrsSceneFiles *files, const char *name, void *bytes, uint64_t size, VrsError *error) {
    char path[PATH_MAX];
    uint64_t actual = 0;
    if (!find_file(files, name, path, false, &actual, error))
        return false;
    if (actual != size)
        return fail_size(files, name, size, error);
    if (files->zip) {
        pthread_mutex_lock(&files->zip_lock);
        const bool is_read = read_zip_entry(files, name, path, bytes, size, error);
        pthread_mutex_unlock(&files->zip_lock);
        return is_read;
    }
    FILE *file = fopen(path, "rbe");
    if (!file)
        return fail_system(error, files->prefix, name);
    const bool is_read = fread(bytes, 1, size, file) == size;
    fclose(file);
    return is_read || fail_size(files, name, size, error);
}

char *vrs_files_load(VrsSceneFiles *files, const char *name, uint64_t limit, size_t *size, VrsError *error) {
    uint64_t actual = 0;
    if (!vrs_files_size(files, name, &actual, error))
        return NULL;
    if (actual > limit) {
        vrs_fail(error, "%s%s: has %zu bytes; the limit is %zu", files->prefix, name, (size_t)actual, (size_t)limit);
        return NULL;
    }
    *size = actual;
    char *bytes = calloc(1, *size + 1);
    if (bytes ? vrs_files_read(files, name, bytes, actual, error) : vrs_fail_memory(error))
        return bytes;
    free(bytes);
    return NULL;
}

typedef struct Listing {
    const char *folder;
    VrsArena *arena;
    const char **names;
    uint32_t count;
    VrsError *error;
} Listing;

static bool add_if_json(Listing *listing, const char *file) {
    if (file[0] == '.' || strpbrk(file, "/\\") || !vrs_name_ends_with(file, ".json"))
        return true;
    if (listing->count == VRS_LIMIT_PASSES)
        return vrs_fail(listing->error, "%s: has more than %d files", listing->folder, VRS_LIMIT_PASSES);
    char *name = vrs_arena_alloc(listing->arena, strlen(listing->folder) + strlen(file) + sizeof "/", 1);
    if (!name)
        return vrs_fail_memory(listing->error);
    sprintf(name, "%s/%s", listing->folder, file);
    listing->names[listing->count++] = name;
    return true;
}

static bool list_zip(const VrsSceneFiles *files, const char *path, Listing *listing) {
    zip_t *zip = files->zip;
    const size_t length = strlen(path);
    for (zip_int64_t i = 0; i < zip_get_num_entries(zip, 0); i++) {
        const char *name = zip_get_name(zip, (zip_uint64_t)i, 0);
        if (!name)
            return fail_zip(listing->error, zip_get_error(zip), "", listing->folder);
        if (strncmp(name, path, length) == 0 && name[length] == files->separator &&
            !add_if_json(listing, name + length + 1))
            return false;
    }
    return true;
}

static bool list_folder(const char *path, Listing *listing) {
    DIR *folder = opendir(path);
    if (!folder)
        return fail_system(listing->error, "", path);
    bool is_listed = true;
    for (const struct dirent *entry; is_listed && (entry = readdir(folder));)
        is_listed = add_if_json(listing, entry->d_name);
    closedir(folder);
    return is_listed;
}

static int compare_names(const void *a, const void *b) {
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

const char **vrs_files_list_json(VrsSceneFiles *files, const char *folder, VrsArena *arena, uint32_t *count,
                                 VrsError *error) {
    Listing listing = {folder, arena, vrs_arena_alloc(arena, VRS_LIMIT_PASSES, sizeof(char *)), .error = error};
    if (!listing.names) {
        vrs_fail_memory(error);
        return NULL;
    }
    char path[PATH_MAX];
    if (!find_path(files, folder, path, error) ||
        !(files->zip ? list_zip(files, path, &listing) : list_folder(path, &listing)))
        return NULL;
    qsort(listing.names, listing.count, sizeof *listing.names, compare_names);
    *count = listing.count;
    return listing.names;
}
