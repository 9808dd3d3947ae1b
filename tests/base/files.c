#include "base/file.h"
#include "support/test.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

static char folder[] = VRS_BUILD_DIR "/tests/files-XXXXXX";

static void enter_folder(void) {
    ck_assert(mkdtemp(folder) && chdir(folder) == 0);
    ck_assert(vrs_write_file("golden", "old", 3, NULL));
}

/* Also shows that no temporary file was left. */
static void expect_only_golden(const char *contents) {
    size_t size;
    char *bytes = vrs_read_file("golden", 16, &size, NULL);
    ck_assert_pstr_eq(bytes, contents);
    free(bytes);
    ck_assert(unlink("golden") == 0 && rmdir(folder) == 0);
}

START_TEST(a_write_that_runs_out_of_room_keeps_the_old_file) {
    enum { ROOM = 1 << 16 };
    static const char large[2 * ROOM];
    enter_folder();
    signal(SIGXFSZ, SIG_IGN);
    ck_assert_int_eq(setrlimit(RLIMIT_FSIZE, &(struct rlimit){ROOM, ROOM}), 0);
    VrsError error;
    ck_assert(!vrs_write_file("golden", large, sizeof large, &error));
    ck_assert_ptr_nonnull(strstr(error.message, "golden: cannot write: File too large"));
    expect_only_golden("old");
}
END_TEST

START_TEST(a_replacement_follows_links_and_keeps_permissions) {
    enter_folder();
    ck_assert(chmod("golden", 0640) == 0 && symlink("golden", "link") == 0);
    ck_assert(vrs_write_file("link", "new", 3, NULL));
    struct stat status;
    ck_assert(stat("golden", &status) == 0 && (status.st_mode & ACCESSPERMS) == 0640 && unlink("link") == 0);
    expect_only_golden("new");
}
END_TEST

static void expect_unreadable(const char *path, const char *message) {
    VrsError error;
    size_t size;
    ck_assert_ptr_null(vrs_read_file(path, 2, &size, &error));
    ck_assert_str_eq(error.message, message);
}

START_TEST(reads_only_regular_files_within_the_limit) {
    enter_folder();
    ck_assert_int_eq(mkfifo("pipe", 0600), 0);
    expect_unreadable("golden", "golden: has 3 bytes; the limit is 2");
    expect_unreadable("pipe", "pipe: is not a regular file");
    expect_unreadable(".", ".: is a folder, not a file");
    expect_unreadable("absent", "absent: cannot open: No such file or directory");
    unlink("pipe");
    expect_only_golden("old");
}
END_TEST

void vrs_add_tests(TCase *tests) {
    tcase_add_test(tests, a_write_that_runs_out_of_room_keeps_the_old_file);
    tcase_add_test(tests, a_replacement_follows_links_and_keeps_permissions);
    tcase_add_test(tests, reads_only_regular_files_within_the_limit);
}
