/* A bitmap font for ASCII. */
#pragma once
#include <stdbool.h>

enum { GLYPH_WIDTH = 5, GLYPH_HEIGHT = 9 };

/* A character that the font lacks looks like a question mark. */
bool font_dot(char character, int x, int y);
