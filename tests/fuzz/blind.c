/* Stands in for libFuzzer where the compiler is not clang, and takes those of its options that it has a use for. It
 * runs each seed, and then changed copies of them, without learning from the code that they reach. */
#include "base/file.h"
#include "mutate.h"

#include <glob.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

enum { LARGEST_INPUT = 1 << 20, MOST_CHANGES = 3 };

__attribute__((weak)) int LLVMFuzzerInitialize(int *argc, char ***argv);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t capacity, unsigned seed);

static unsigned seed;

size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t capacity) {
    if (!size)
        return 0;
    const size_t at = rand_r(&seed) % size;
    switch (rand_r(&seed) % 8) {
    case 0: return at;
    case 1: memmove(data + at, data + at + 1, size - at - 1); return size - 1;
    case 2: data[at] = data[rand_r(&seed) % size]; return size;
    case 3: data[at] = UINT8_MAX; return size;
    default: data[at] ^= 1 << rand_r(&seed) % CHAR_BIT; return size;
    }
}

static const char *option(char **arguments, const char *name, const char *otherwise) {
    for (; *arguments; arguments++)
        if (strncmp(*arguments, name, strlen(name)) == 0)
            otherwise = *arguments + strlen(name);
    return otherwise;
}

static unsigned number(char **arguments, const char *name) {
    return strtoul(option(arguments, name, "0"), NULL, 10);
}

static void give_up(const char *message) {
    fprintf(stderr, "%s\n", message);
    exit(2);
}

/* The input is first written to `kept`, where it stays if it ends the process. */
static void run(const char *path, int changes, const char *kept) {
    _Alignas(max_align_t) static uint8_t data[LARGEST_INPUT];
    VrsError error;
    size_t size;
    char *original = vrs_read_file(path, sizeof data, &size, &error);
    if (!original)
        give_up(error.message);
    memcpy(data, original, size);
    free(original);
    while (changes--)
        size = LLVMFuzzerCustomMutator(data, size, sizeof data, rand_r(&seed));
    FILE *file = fopen(kept, "wb");
    if (!file || fwrite(data, 1, size, file) != size || fclose(file) != 0)
        give_up("cannot keep the input");
    uint8_t *exact = memcpy(malloc(size), data, size);
    LLVMFuzzerTestOneInput(exact, size);
    free(exact);
}

int main(int argc, char **argv) {
    char path[PATH_MAX];
    glob_t seeds;
    snprintf(path, sizeof path, "%s/*", argv[argc - 1]);
    if (glob(path, 0, NULL, &seeds) != 0)
        give_up("the last argument must be a folder of seeds");
    if (LLVMFuzzerInitialize)
        LLVMFuzzerInitialize(&argc, &argv);
    snprintf(path, sizeof path, "%sinput", option(argv, "-artifact_prefix=", ""));
    seed = number(argv, "-seed=");
    size_t runs = 0;
    for (; runs < seeds.gl_pathc; runs++) {
        alarm(number(argv, "-timeout="));
        run(seeds.gl_pathv[runs], 0, path);
    }
    for (const time_t end = time(NULL) + number(argv, "-max_total_time="); time(NULL) < end; runs++) {
        alarm(number(argv, "-timeout="));
        const char *chosen = seeds.gl_pathv[rand_r(&seed) % seeds.gl_pathc];
        run(chosen, 1 + rand_r(&seed) % MOST_CHANGES, path);
    }
    fprintf(stderr, "Done %zu runs, of which %zu were seeds\n", runs, seeds.gl_pathc);
    globfree(&seeds);
    return unlink(path);
}
