#include "patched_scene.h"

#include "base/json.h"
#include "support/test.h"

#include <limits.h>
#include <string.h>

static json_t *parse(const char *text) {
    char *quoted = strdup(text);
    for (char *c = quoted; (c = strchr(c, '\''));)
        *c = '"';
    VrsError error;
    json_t *json = vrs_json_parse(quoted, strlen(quoted), text, &error);
    ck_assert_msg(json, "%s", error.message);
    free(quoted);
    return json;
}

static void merge(json_t *scene, const char *const patches[]) {
    for (; *patches; patches++) {
        json_t *patch = parse(*patches);
        ck_assert_int_eq(json_object_update_recursive(scene, patch), 0);
        json_decref(patch);
    }
}

static json_t *take(json_t *object, const char *name) {
    json_t *value = json_incref(json_object_get(object, name));
    json_object_del(object, name);
    return value;
}

const char *write_patched_scene(const char *name, const char *const patches[]) {
    json_t *scene = parse("{'version': 1, 'images': {'color': {'format': 'R32G32B32A32_SFLOAT', 'extent': [32, 32]}},"
                          " 'target': {'imageView': 'color', 'loadOp': 'CLEAR'}, 'pass': {'rendering': {}}}");
    merge(scene, (const char *const[]){SHADERS("cover", "plain"), COMMANDS(DRAW("0")), NULL});
    merge(scene, patches);
    json_t *pass = take(scene, "pass");
    json_object_set_new(json_object_get(pass, "rendering"), "pColorAttachments",
                        json_pack("[o]", take(scene, "target")));
    json_object_set_new(scene, "pipelines", json_pack("{so}", "p", take(scene, "pipeline")));
    json_object_set_new(scene, "passes", json_pack("[o]", pass));

    static char path[PATH_MAX];
    snprintf(path, sizeof path, VRS_BUILD_DIR "/tests/debug/%s.json", name);
    ck_assert_int_eq(json_dump_file(scene, path, JSON_INDENT(1)), 0);
    json_decref(scene);
    return path;
}
