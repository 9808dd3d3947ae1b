/* The viewer on an X server of its own, worked with real clicks and keys. Positions are the window's. */
#pragma once
#include <stdint.h>

/* `arguments` follow `vrsref view` on a shell's command line. */
void screen_start(const char *arguments);
/* Presses Q, and expects a clean exit. */
void screen_quit(void);

/* Runs xdotool's commands, and waits until the window's title contains `title`, in which $ is its end. */
void screen_do(const char *commands, const char *title);
/* Waits until the pixel has this colour, as 0xRRGGBB, within one step in each component. */
void screen_expect(int x, int y, uint32_t color);
/* How many pixels of the rectangle have exactly this colour. */
int screen_count(int x, int y, int width, int height, uint32_t color);
