#include "screen.h"
#include "support/command.h"
#include "support/test.h"

#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>
#include <xcb/xcb.h>

enum { POLL_MICROSECONDS = 10000, MOST_POLLS = 6000 };

static pid_t server, viewer;
static xcb_connection_t *connection;
static xcb_window_t window;

/* The process ends with the test, also if that fails. */
static pid_t start(const char *command) {
    pid_t child = fork();
    ck_assert_int_ge(child, 0);
    if (child)
        return child;
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    execl("/bin/sh", "sh", "-c", command, NULL);
    _exit(EXIT_FAILURE);
}

static void start_server(void) {
    int ends[2];
    char command[128], display[16] = ":";
    ck_assert_int_eq(pipe(ends), 0);
    snprintf(command, sizeof command, "exec Xvfb -displayfd %d -nolisten tcp -screen 0 1600x900x24", ends[1]);
    server = start(command);
    close(ends[1]);
    FILE *number = fdopen(ends[0], "r");
    ck_assert_msg(fscanf(number, "%14s", display + 1) == 1, "Xvfb did not start");
    fclose(number);
    setenv("DISPLAY", display, true);
    setenv("SDL_VIDEODRIVER", "x11", true);
    /* Keeps SDL away from the desktop that runs the tests. */
    setenv("DBUS_SESSION_BUS_ADDRESS", "disabled:", true);
    setenv("DBUS_SYSTEM_BUS_ADDRESS", "disabled:", true);
    setenv("LSAN_OPTIONS", "suppressions=\"" VRS_SOURCE_DIR "/tests/view/leaks.supp\"", true);
    connection = xcb_connect(display, NULL);
    ck_assert(!xcb_connection_has_error(connection));
}

static void wait_a_little(int polls, const char *wanted, const char *found) {
    ck_assert_msg(waitpid(viewer, NULL, WNOHANG) == 0, "the viewer has ended");
    ck_assert_msg(polls < MOST_POLLS, "waited in vain for \"%s\"; there is \"%s\"", wanted, found);
    usleep(POLL_MICROSECONDS);
}

void screen_start(const char *arguments) {
    char command[1024];
    start_server();
    snprintf(command, sizeof command, "exec " TEST_VRSREF " view %s", arguments);
    viewer = start(command);
    window = 0;
    for (int polls = 0; !window; polls++) {
        wait_a_little(polls, "a window", "none");
        window = (xcb_window_t)strtoul(test_run("xdotool search --onlyvisible --name 'view: .*, '").output, NULL, 10);
    }
    /* In the corner, so that the screen's positions are the window's too. */
    test_expect(test_run("xdotool windowmove --sync %u 0 0 windowfocus --sync %u", window, window), 0, "");
}

void screen_quit(void) {
    int status;
    test_expect(test_run("xdotool key q"), 0, "");
    waitpid(viewer, &status, 0);
    ck_assert_int_eq(status, 0);
    xcb_disconnect(connection);
    kill(server, SIGTERM);
    waitpid(server, NULL, 0);
}

static void read_title(char *title, size_t size) {
    xcb_get_property_reply_t *reply = xcb_get_property_reply(
        connection, xcb_get_property(connection, false, window, XCB_ATOM_WM_NAME, XCB_ATOM_ANY, 0, size), NULL);
    ck_assert_ptr_nonnull(reply);
    snprintf(title, size, "%.*s$", xcb_get_property_value_length(reply), (char *)xcb_get_property_value(reply));
    free(reply);
}

void screen_do(const char *commands, const char *title) {
    char found[512];
    test_expect(test_run("xdotool %s", commands), 0, "");
    for (int polls = 0; read_title(found, sizeof found), !strstr(found, title); polls++)
        wait_a_little(polls, title, found);
}

static xcb_get_image_reply_t *grab(int x, int y, int width, int height) {
    xcb_get_image_reply_t *reply = xcb_get_image_reply(
        connection, xcb_get_image(connection, XCB_IMAGE_FORMAT_Z_PIXMAP, window, x, y, width, height, 0xffffff), NULL);
    ck_assert_ptr_nonnull(reply);
    return reply;
}

void screen_expect(int x, int y, uint32_t color) {
    for (int polls = 0;; polls++) {
        xcb_get_image_reply_t *reply = grab(x, y, 1, 1);
        const uint8_t *bgr = xcb_get_image_data(reply);
        bool close = true;
        for (int c = 0; c < 3; c++)
            close &= abs(bgr[c] - (int)(color >> 8 * c & 0xff)) <= 1;
        char wanted[32], found[32];
        snprintf(wanted, sizeof wanted, "%06x at %d,%d", color, x, y);
        snprintf(found, sizeof found, "%02x%02x%02x", bgr[2], bgr[1], bgr[0]);
        free(reply);
        if (close)
            return;
        wait_a_little(polls, wanted, found);
    }
}

int screen_count(int x, int y, int width, int height, uint32_t color) {
    xcb_get_image_reply_t *reply = grab(x, y, width, height);
    const uint32_t *pixels = (const uint32_t *)xcb_get_image_data(reply);
    int count = 0;
    for (int n = 0; n < width * height; n++)
        count += pixels[n] == color;
    free(reply);
    return count;
}
