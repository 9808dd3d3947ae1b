/* Scenes that a test writes, in a folder of its own that is removed when it exits. */
#pragma once
#include <vrsref/scene.h>

/* The path of a file in that folder. The last few results stay valid. */
const char *test_path(const char *name);

void test_write_bytes(const char *name, const void *bytes, size_t size);
void test_write_text(const char *name, const char *text);

/* Writes scene.json and its shaders, and returns its path. The scene covers the 32x32 image "color" with white, using
 * the pipeline "main". The two JSON objects, which use ' for ", are merged into its top level and its one pass; a
 * member that is false there is removed. NULL changes nothing. */
const char *test_write_scene(const char *top, const char *pass);

/* Fails the test unless the scene opens. */
VrsScene *test_open_scene(const char *path);

/* Fails the test unless the error's message contains `part`. */
void test_expect_error(const VrsError *error, const char *part);
