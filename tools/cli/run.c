/* `vrsref run`. The driver writes each presented frame to a named pipe, from which a thread here saves it. */
#include "cli.h"
#include "keeper.h"
#include "launch.h"

#include "base/error.h"
#include "base/file.h"
#include "base/png.h"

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
#include <vrsref/driver.h>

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
    const char *output;
    uint32_t limit, saved;
    bool failed;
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
    char path[PATH_MAX];
    if (snprintf(path, sizeof path, "%s/" FRAME_NAME, recorder->output, recorder->saved) >= (int)sizeof path)
        return vrs_fail(&recorder->error, "%s: the path is too long", recorder->output);
    if (!vrs_png_save(path, frame->rgba, frame->width, frame->height, &recorder->error))
        return false;
    recorder->saved++;
    return true;
}

static void *record(void *argument) {
    Recorder *recorder = argument;
    FILE *stream = recorder->pipe.reader;
    Frame frame = {0};
    while (!recorder->failed && recorder->saved < recorder->limit && read_frame(stream, &frame))
        recorder->failed = !save_frame(recorder, &frame);
    if (!feof(stream)) {
        if (!recorder->failed && recorder->saved < recorder->limit)
            recorder->failed = !vrs_fail(&recorder->error, "frame %u cannot be read", recorder->saved);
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

static bool is_stale(const Recorder *recorder, const char *name) {
    uint32_t number;
    char ours[NAME_MAX];
    if (sscanf(name, "frame-%9u", &number) != 1)
        return false;
    snprintf(ours, sizeof ours, FRAME_NAME, number);
    return strcmp(name, ours) == 0 && number >= recorder->saved;
}

/* Frames that this run has not replaced would pass for its own. They are kept, as they may be someone's goldens. */
static bool set_stale_frames_aside(const Recorder *recorder) {
    DIR *folder = opendir(recorder->output);
    bool ok = folder;
    uint32_t moved = 0;
    for (const struct dirent *entry; ok && (entry = readdir(folder));) {
        if (!is_stale(recorder, entry->d_name))
            continue;
        char aside[sizeof EARLIER_FOLDER "/" + NAME_MAX];
        snprintf(aside, sizeof aside, EARLIER_FOLDER "/%s", entry->d_name);
        ok = (mkdirat(dirfd(folder), EARLIER_FOLDER, ACCESSPERMS) == 0 || errno == EEXIST) &&
             renameat(dirfd(folder), entry->d_name, dirfd(folder), aside) == 0;
        moved += ok;
    }
    if (!ok)
        cli_error("%s: cannot move an earlier run's frames to " EARLIER_FOLDER "/: %s", recorder->output,
                  strerror(errno));
    else if (moved)
        cli_say("%u frame%s of an earlier run moved to %s/" EARLIER_FOLDER, moved, moved == 1 ? "" : "s",
                recorder->output);
    if (folder)
        closedir(folder);
    return ok;
}

static CliStatus conclude(const Recorder *recorder, const CliEnding *ending) {
    const char *program = ending->name;
    if (recorder->failed)
        return cli_error("%s", recorder->error.message);
    if (recorder->output)
        printf("%u frame%s saved in %s\n", recorder->saved, recorder->saved == 1 ? "" : "s", recorder->output);
    fflush(stdout);
    if (recorder->saved == recorder->limit)
        return CLI_SUCCESS;
    if (!cli_program_succeeded(ending)) {
        if (!recorder->saved && !getenv("DISPLAY"))
            cli_error("DISPLAY is not set: if the program opens a window, put `xvfb-run -a` before `vrsref`");
        return CLI_ERROR;
    }
    if (recorder->output && !recorder->saved)
        return cli_error("%s presented no frame; leave out -o for a program that has no swapchain", program);
    if (recorder->limit != UINT32_MAX)
        return cli_error("%s ended after %u of %u frames", program, recorder->saved, recorder->limit);
    return CLI_SUCCESS;
}

static CliStatus run_and_record(Recorder *recorder, char *const *argv) {
    FramePipe *pipe = &recorder->pipe;
    pthread_t thread;
    CliEnding ending;
    bool recording =
        open_pipe(pipe) && setenv("VRSREF_FRAME_STREAM", pipe->path, 1) == 0 && start_recording(recorder, &thread);
    if (!recording)
        cli_error("cannot make a pipe for the frames in the temporary folder: %s", strerror(errno));
    bool ran = recording && cli_launch(argv, &ending);
    if (pipe->writer >= 0)
        close(pipe->writer);
    if (recording)
        pthread_join(thread, NULL);
    remove_pipe(pipe);
    if (!ran)
        return CLI_ERROR;
    const CliStatus status = conclude(recorder, &ending);
    return set_stale_frames_aside(recorder) ? status : CLI_ERROR;
}

/* A file's path is made absolute, since the program may change its working folder. */
static bool choose_profile(const char *option) {
    const char *name = option ? option : getenv("VRSREF_PROFILE");
    VrsProfile *profile = cli_open_profile(option);
    if (!profile)
        return false;
    vrs_profile_free(profile);
    if (!name || !*name)
        return true;
    bool built_in = false;
    for (uint32_t i = 0; vrs_profile_builtin_name(i); i++)
        built_in |= strcmp(vrs_profile_builtin_name(i), name) == 0;
    char path[PATH_MAX];
    return setenv("VRSREF_PROFILE", !built_in && realpath(name, path) ? path : name, 1) == 0;
}

static void print_error(void *user, VrsSeverity severity, const char *message) {
    if (severity == VRS_SEVERITY_ERROR)
        cli_error("%s", message);
}

/* The driver knows the names. It is tried here, as a program may say nothing when it finds no driver. */
static bool choose_hidden(const char *option) {
    if (option && setenv("VRSREF_WITHOUT", option, 1) != 0)
        return false;
    const VrsInstanceSettings settings = {VRS_STRUCTURE_TYPE_INSTANCE_SETTINGS, .log = print_error};
    const VkInstanceCreateInfo info = {VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO, &settings};
    VkInstance instance;
    if (((PFN_vkCreateInstance)vrs_get_instance_proc_addr(NULL, "vkCreateInstance"))(&info, NULL, &instance))
        return false;
    ((PFN_vkDestroyInstance)vrs_get_instance_proc_addr(instance, "vkDestroyInstance"))(instance, NULL);
    return true;
}

static bool choose_driver(void) {
    char *manifest = cli_find_manifest("vrsref_icd.json");
    /* Loaders before 1.3.207 know only the second name. */
    bool chosen = manifest && setenv("VK_DRIVER_FILES", manifest, 1) == 0 &&
                  setenv("VK_ICD_FILENAMES", manifest, 1) == 0 && setenv("VRSREF_LOG", "1", 0) == 0;
    free(manifest);
    return chosen;
}

static CliStatus run(const CliArguments *arguments) {
    Recorder recorder = {.pipe.writer = -1, .output = cli_value(arguments, "output"), .limit = UINT32_MAX};
    if (!cli_number(arguments, "frames", 1, UINT32_MAX - 1, &recorder.limit))
        return CLI_ERROR;
    if (!recorder.output && recorder.limit != UINT32_MAX)
        return cli_error("--frames needs -o DIR");
    if (cli_flag(arguments, "gpu-ids") && setenv("VRSREF_GPU_IDS", "1", 1) != 0)
        return cli_error("out of memory");
    if (!choose_profile(cli_value(arguments, "profile")) || !choose_hidden(cli_value(arguments, "without")) ||
        !choose_driver())
        return CLI_ERROR;
    if (!recorder.output) {
        CliEnding ending;
        return cli_launch(arguments->operands, &ending) ? conclude(&recorder, &ending) : CLI_ERROR;
    }
    VrsError error;
    if (!vrs_make_folders(recorder.output, &error))
        return cli_error("%s", error.message);
    return run_and_record(&recorder, arguments->operands);
}

const CliCommand cli_run = {
    .name = "run",
    .summary = "run a Vulkan program on the reference, and save the frames that it presents",
    .usage = "[-o DIR [--frames N]] [--profile NAME|FILE [--gpu-ids]] [--without NAME,...] -- PROGRAM [ARGUMENT...]",
    .options = {{"output", "DIR", "save each presented frame there, as frame-0000.png and so on", 'o'},
                {"frames", "N", "stop the program after this many frames"},
                CLI_OPTION_PROFILE,
                {"gpu-ids", NULL, "report the vendor and device ID of the profile's GPU, instead of 0"},
                {"without", "NAME,...", "hide these extensions and features, and what depends on them"}},
    .details = "A program that opens a window needs an X server: without one, use `xvfb-run -a vrsref run ...`.",
    .min_operands = 1,
    .max_operands = CLI_ANY_NUMBER,
    .runs_program = true,
    .run = run,
};
