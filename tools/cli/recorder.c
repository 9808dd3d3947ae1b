/* The driver writes each presented frame to a named pipe, from which a thread here saves it. */
#include "recorder.h"

#include "base/error.h"
#include "base/png.h"
#include "cli.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MAX_FRAME_SIZE = 16384 };

#define FRAME_NAME "frame-%04u.png"
#define EARLIER_FOLDER "earlier"

typedef struct FramePipe {
    char *folder, *path;
    FILE *reader;
    int writer; /* keeps the pipe from ending between two frames */
} FramePipe;

typedef struct Recorder {
    FramePipe pipe;
    CliRecording *recording;
    VrsError error;
} Recorder;

static char *path_in(const char *folder, const char *name) {
    char *path;
    return asprintf(&path, "%s/%s", folder, name) < 0 ? NULL : path;
}

static bool open_pipe(FramePipe *pipe) {
    const char *temporary = getenv("TMPDIR");
    pipe->folder = path_in(temporary && *temporary == '/' ? temporary : "/tmp", "vrsref-XXXXXX");
    if (!pipe->folder || !mkdtemp(pipe->folder))
        return false;
    pipe->path = path_in(pipe->folder, "frames");
    if (!pipe->path || mkfifo(pipe->path, S_IRUSR | S_IWUSR) != 0)
        return false;
    pipe->writer = open(pipe->path, O_RDWR | O_CLOEXEC); /* on Linux this does not wait for the other end */
    pipe->reader = pipe->writer < 0 ? NULL : fopen(pipe->path, "rbe");
    return pipe->reader;
}

static void remove_pipe(const FramePipe *pipe) {
    if (pipe->reader)
        fclose(pipe->reader);
    if (pipe->path)
        unlink(pipe->path);
    if (pipe->folder)
        rmdir(pipe->folder);
    free(pipe->path);
    free(pipe->folder);
}

typedef struct Frame {
    uint32_t width, height;
    uint8_t *rgba;
} Frame;

/* Reads a binary PPM. Returns false at the end of the stream, or of a frame that was cut short. */
static bool read_frame(FILE *stream, Frame *frame) {
    if (fscanf(stream, "P6 %u %u 255", &frame->width, &frame->height) != 2 || getc(stream) != '\n')
        return false;
    if (frame->width - 1 >= MAX_FRAME_SIZE || frame->height - 1 >= MAX_FRAME_SIZE)
        return false;
    size_t bytes = (size_t)frame->width * frame->height * 4;
    free(frame->rgba);
    frame->rgba = malloc(bytes);
    for (size_t i = 0; frame->rgba && i < bytes; i++)
        frame->rgba[i] = i % 4 == 3 ? UINT8_MAX : getc_unlocked(stream);
    return frame->rgba && !feof(stream);
}

static bool save_frame(Recorder *recorder, const Frame *frame) {
    CliRecording *recording = recorder->recording;
    char path[PATH_MAX];
    if (snprintf(path, sizeof path, "%s/" FRAME_NAME, recording->output, recording->saved) >= (int)sizeof path)
        return vrs_fail(&recorder->error, "%s: the path is too long", recording->output);
    if (!vrs_png_save(path, frame->rgba, frame->width, frame->height, &recorder->error))
        return false;
    recording->saved++;
    return true;
}

static void *record(void *argument) {
    Recorder *recorder = argument;
    CliRecording *recording = recorder->recording;
    FILE *stream = recorder->pipe.reader;
    Frame frame = {0};
    while (!recording->failed && recording->saved < recording->limit && read_frame(stream, &frame))
        recording->failed = !save_frame(recorder, &frame);
    if (!feof(stream)) {
        if (!recording->failed && recording->saved < recording->limit)
            recording->failed = !vrs_fail(&recorder->error, "frame %u cannot be read", recording->saved);
        kill(getpid(), SIGTERM); /* cli_launch passes it on to the program */
        while (getc_unlocked(stream) != EOF)
            continue;
    }
    free(frame.rgba);
    return NULL;
}

/* For a SIGTERM from record() that comes after the program has ended. SIG_IGN would be inherited by the program. */
static void ignore_signal(int number) {}

/* Signals are left to cli_launch. */
static bool start_recording(Recorder *recorder, pthread_t *thread) {
    sigset_t all, before;
    sigfillset(&all);
    signal(SIGTERM, ignore_signal);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    errno = pthread_create(thread, NULL, record, recorder);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return !errno;
}

bool cli_record(CliRecording *recording, char *const *argv, CliEnding *ending) {
    Recorder recorder = {.pipe.writer = -1, .recording = recording};
    FramePipe *pipe = &recorder.pipe;
    pthread_t thread;
    const bool is_ready =
        open_pipe(pipe) && setenv("VRSREF_FRAME_STREAM", pipe->path, 1) == 0 && start_recording(&recorder, &thread);
    if (!is_ready)
        cli_error("cannot make a pipe for the frames in the temporary folder: %s", strerror(errno));
    const bool has_run = is_ready && cli_launch(argv, ending);
    if (pipe->writer >= 0)
        close(pipe->writer);
    if (is_ready)
        pthread_join(thread, NULL);
    remove_pipe(pipe);
    if (recording->failed)
        cli_error("%s", recorder.error.message);
    return has_run;
}

static bool is_stale(const CliRecording *recording, const char *name) {
    uint32_t number;
    char ours[NAME_MAX];
    if (sscanf(name, "frame-%9u", &number) != 1)
        return false;
    snprintf(ours, sizeof ours, FRAME_NAME, number);
    return strcmp(name, ours) == 0 && number >= recording->saved;
}

bool cli_set_stale_frames_aside(const CliRecording *recording) {
    DIR *folder = opendir(recording->output);
    bool ok = folder;
    uint32_t moved = 0;
    for (const struct dirent *entry; ok && (entry = readdir(folder));) {
        if (!is_stale(recording, entry->d_name))
            continue;
        char aside[sizeof EARLIER_FOLDER "/" + NAME_MAX];
        snprintf(aside, sizeof aside, EARLIER_FOLDER "/%s", entry->d_name);
        ok = (mkdirat(dirfd(folder), EARLIER_FOLDER, ACCESSPERMS) == 0 || errno == EEXIST) &&
             renameat(dirfd(folder), entry->d_name, dirfd(folder), aside) == 0;
        moved += ok;
    }
    if (!ok)
        cli_error("%s: cannot move an earlier run's frames to " EARLIER_FOLDER "/: %s", recording->output,
                  strerror(errno));
    else if (moved)
        cli_say("%u frame%s of an earlier run moved to %s/" EARLIER_FOLDER, moved, moved == 1 ? "" : "s",
                recording->output);
    if (folder)
        closedir(folder);
    return ok;
}
