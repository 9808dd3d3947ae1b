#include "base/file.h"

#include "base/error.h"

#include <errno.h>
#include <fcntl.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static bool fail_system(VrsError *error, const char *path, const char *action) {
    return errno == ENOMEM ? vrs_fail_memory(error)
                           : vrs_fail(error, "%s: cannot %s: %s", path, action, strerror(errno));
}

static bool find_size(int descriptor, const char *path, size_t limit, size_t *size, VrsError *error) {
    struct stat status;
    if (fstat(descriptor, &status) != 0)
        return fail_system(error, path, "read");
    if (!S_ISREG(status.st_mode))
        return vrs_fail(error, "%s: is %s", path,
                        S_ISDIR(status.st_mode) ? "a folder, not a file" : "not a regular file");
    *size = (size_t)status.st_size;
    return *size <= limit || vrs_fail(error, "%s: has %zu bytes; the limit is %zu", path, *size, limit);
}

static bool read_exactly(int descriptor, const char *path, char *bytes, size_t size, VrsError *error) {
    for (size_t done = 0; done < size;) {
        const ssize_t count = TEMP_FAILURE_RETRY(read(descriptor, bytes + done, size - done));
        if (count < 0)
            return fail_system(error, path, "read");
        if (count == 0)
            return vrs_fail(error, "%s: shrank while it was being read", path);
        done += (size_t)count;
    }
    return true;
}

static char *read_open_file(int descriptor, const char *path, size_t limit, size_t *size, VrsError *error) {
    if (!find_size(descriptor, path, limit, size, error))
        return NULL;
    char *bytes = malloc(*size + 1);
    if (!bytes) {
        vrs_fail_memory(error);
    } else if (read_exactly(descriptor, path, bytes, *size, error)) {
        bytes[*size] = '\0';
        return bytes;
    }
    free(bytes);
    return NULL;
}

char *vrs_read_file(const char *path, size_t limit, size_t *size, VrsError *error) {
    /* Without O_NONBLOCK, opening a named pipe would wait for a writer. */
    const int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (descriptor < 0) {
        fail_system(error, path, "open");
        return NULL;
    }
    char *bytes = read_open_file(descriptor, path, limit, size, error);
    close(descriptor);
    return bytes;
}

bool vrs_is_zip(const char *path) {
    const int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (descriptor < 0)
        return false;
    char start[4];
    const bool is_zip =
        pread(descriptor, start, sizeof start, 0) == sizeof start && memcmp(start, "PK\3\4", sizeof start) == 0;
    close(descriptor);
    return is_zip;
}

typedef struct Replacement {
    FILE *stream;
    char *path;      /* with symbolic links resolved */
    char *temporary; /* NULL when the target is a device or a pipe, which is written directly */
} Replacement;

/* Not mkstemp, whose files ignore the user's umask. */
static void open_temporary(Replacement *file) {
    static atomic_uint serial;
    const char *slash = strrchr(file->path, '/');
    const int folder_length = slash ? (int)(slash + 1 - file->path) : 0;
    do {
        char *name;
        if (asprintf(&name, "%.*s.vrsref-%d-%u.tmp", folder_length, file->path, getpid(), serial++) < 0)
            return;
        free(file->temporary);
        file->temporary = name;
        file->stream = fopen(file->temporary, "w+bxe");
    } while (!file->stream && errno == EEXIST);
}

static bool open_replacement(Replacement *file, const char *path) {
    struct stat status;
    const bool exists = stat(path, &status) == 0;
    const bool is_regular = exists && S_ISREG(status.st_mode);
    file->path = is_regular ? realpath(path, NULL) : strdup(path);
    if (file->path && exists && !is_regular)
        file->stream = fopen(path, "wbe");
    else if (file->path)
        open_temporary(file);
    if (file->stream && is_regular)
        fchmod(fileno(file->stream), status.st_mode & ACCESSPERMS);
    return file->stream;
}

static bool fill_and_replace(const Replacement *file, const void *bytes, size_t size) {
    return fwrite(bytes, 1, size, file->stream) == size && fflush(file->stream) == 0 &&
           (!file->temporary || (fsync(fileno(file->stream)) == 0 && rename(file->temporary, file->path) == 0));
}

bool vrs_write_file(const char *path, const void *bytes, size_t size, VrsError *error) {
    Replacement file = {0};
    const bool written =
        (open_replacement(&file, path) && fill_and_replace(&file, bytes, size)) || fail_system(error, path, "write");
    if (file.stream) {
        fclose(file.stream);
        if (!written && file.temporary)
            unlink(file.temporary);
    }
    free(file.path);
    free(file.temporary);
    return written;
}

bool vrs_make_folders(const char *path, VrsError *error) {
    char *partial = strdup(path);
    if (!partial)
        return vrs_fail_memory(error);
    int cause = ENOENT;
    for (size_t end = 1; end <= strlen(path); end++) {
        if (path[end] && path[end] != '/')
            continue;
        partial[end] = '\0';
        cause = mkdir(partial, ACCESSPERMS) == 0 ? 0 : errno;
        partial[end] = path[end];
    }
    free(partial);
    struct stat status;
    if (stat(path, &status) == 0 && S_ISDIR(status.st_mode))
        return true;
    return vrs_fail(error, "%s: cannot make this folder: %s", path, strerror(cause));
}
