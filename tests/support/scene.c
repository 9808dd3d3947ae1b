#include "support/scene.h"

#include "support/test.h"

#include <ftw.h>
#include <jansson.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { PATHS_KEPT = 8, OPEN_FOLDERS = 8 };

static char folder[] = VRS_BUILD_DIR "/tests/scène 1,5 XXXXXX";

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *walk) {
    return remove(path);
}

static void remove_folder(void) {
    nftw(folder, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
}

const char *test_path(const char *name) {
    static char paths[PATHS_KEPT][PATH_MAX];
    static unsigned count;
    if (!count) {
        ck_assert_ptr_nonnull(mkdtemp(folder));
        atexit(remove_folder);
    }
    char *path = paths[count++ % PATHS_KEPT];
    snprintf(path, PATH_MAX, "%s/%s", folder, name);
    return path;
}

void test_write_bytes(const char *name, const void *bytes, size_t size) {
    FILE *file = fopen(test_path(name), "wb");
    ck_assert_ptr_nonnull(file);
    ck_assert_uint_eq(fwrite(bytes, 1, size, file), size);
    fclose(file);
}

void test_write_text(const char *name, const char *text) {
    test_write_bytes(name, text, strlen(text));
}

static json_t *parse(const char *quoted) {
    char *text = strdup(quoted ? quoted : "{}");
    ck_assert_ptr_nonnull(text);
    for (char *quote = text; (quote = strchr(quote, '\''));)
        *quote = '"';
    json_error_t error;
    json_t *json = json_loads(text, 0, &error);
    ck_assert_msg(json, "%s in %s", error.text, text);
    free(text);
    return json;
}

static void merge(json_t *target, const char *quoted) {
    json_t *changes = parse(quoted), *value;
    json_object_update_recursive(target, changes);
    const char *key;
    json_object_foreach (changes, key, value) {
        if (json_is_false(value))
            json_object_del(target, key);
    }
    json_decref(changes);
}

const char *test_write_scene(const char *top, const char *pass) {
    test_write_text("cover.vert",
                    "#version 450\nvoid main() {\n"
                    "gl_Position = vec4(gl_VertexIndex % 2 * 4 - 1, gl_VertexIndex / 2 * 4 - 1, 0, 1); }");
    test_write_text("white.frag", "#version 450\nlayout(location = 0) out vec4 c;\nvoid main() { c = vec4(1); }");
    json_t *scene =
        parse("{'version': 1, 'images': {'color': {'format': 'R8G8B8A8_UNORM', 'extent': [32, 32]}},"
              " 'pipelines': {'main': {'pStages': [{'module': 'cover.vert'}, {'module': 'white.frag'}]}},"
              " 'passes': [{'rendering': {'pColorAttachments': [{'imageView': 'color', 'loadOp': 'CLEAR'}]},"
              "             'commands': [{'cmd': 'vkCmdBindPipeline', 'pipeline': 'main'},"
              "                          {'cmd': 'vkCmdDraw', 'vertexCount': 3}]}]}");
    merge(json_array_get(json_object_get(scene, "passes"), 0), pass);
    merge(scene, top);
    const char *path = test_path("scene.json");
    ck_assert_int_eq(json_dump_file(scene, path, JSON_INDENT(1)), 0);
    json_decref(scene);
    return path;
}

VrsScene *test_open_scene(const char *path) {
    VrsError error;
    VrsScene *scene = vrs_scene_open(path, &error);
    ck_assert_msg(scene, "%s", error.message);
    return scene;
}

void test_expect_error(const VrsError *error, const char *part) {
    ck_assert_msg(strstr(error->message, part), "expected \"%s\" in: %s", part, error->message);
}
