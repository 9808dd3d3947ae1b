/* Folders, zips, PNGs and shaders as people save them, and names that lead outside. */
#include "base/file.h"
#include "base/util.h"
#include "scene/model.h"
#include "support/command.h"
#include "support/scene.h"
#include "support/test.h"

#include <locale.h>
#include <spng.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zip.h>

#define BYTE_ORDER_MARK "\xef\xbb\xbf"

static const VrsObject *find_object(const VrsScene *scene, const char *name) {
    for (const VrsObject *object = scene->objects; object; object = object->next)
        if (object->name && strcmp(object->name, name) == 0)
            return object;
    ck_abort_msg("no %s", name);
    return NULL;
}

static void expect_refusal(const char *name, const char *part) {
    VrsError error;
    ck_assert_ptr_null(vrs_scene_open(test_path(name), &error));
    test_expect_error(&error, part);
}

static const char *scene_with_buffer(const char *file) {
    static char text[256];
    snprintf(text, sizeof text, "{\"version\": 1, \"buffers\": {\"b\": {\"file\": \"%s\"}}, \"passes\": [{}]}", file);
    return text;
}

START_TEST(no_name_leads_out_of_the_folder) {
    test_write_text("secret", "1234");
    ck_assert_int_eq(mkdir(test_path("in"), S_IRWXU), 0);
    ck_assert_int_eq(symlink("../secret", test_path("in/link")), 0);
    ck_assert_int_eq(symlink("..", test_path("in/up")), 0);
    const char *const names[] = {"../secret", "a/../../secret", "/secret", "link", "up/secret"};
    for (size_t i = 0; i < VRS_COUNT(names); i++) {
        test_write_text("in/scene.json", scene_with_buffer(names[i]));
        expect_refusal("in", "leads out of the scene's folder");
    }
    ck_assert_int_eq(mkfifo(test_path("in/pipe"), S_IRWXU), 0);
    test_write_text("in/scene.json", scene_with_buffer("pipe"));
    expect_refusal("in", "not a regular file");
    test_write_text("in/scene.json", scene_with_buffer("./up/in//scene.json"));
    vrs_scene_close(test_open_scene(test_path("in")));
}

/* `entries` is names and contents in turn. */
static void write_zip(const char *const *entries) {
    zip_t *zip = zip_open(test_path("a.vrs"), ZIP_CREATE | ZIP_TRUNCATE, NULL);
    for (; *entries; entries += 2) {
        const zip_int64_t index =
            zip_file_add(zip, entries[0], zip_source_buffer(zip, entries[1], strlen(entries[1]), 0), 0);
        ck_assert_int_eq(zip_set_file_compression(zip, (zip_uint64_t)index, ZIP_CM_STORE, 0), 0);
    }
    ck_assert_int_eq(zip_close(zip), 0);
}

START_TEST(a_zipped_folder_of_passes_opens) {
    const char *main_file = BYTE_ORDER_MARK "{\"version\": 1,\r\n\"passes\": \"p\"}\r\n";
    write_zip((const char *[]){"top/scene.json", main_file, "top/p/2.json",
                               "{\"name\": \"late\", \"problem\": \"mesh shaders\"}", "top/p/1.json",
                               "{\"name\": \"early\"}", "top/p/._1.json", "junk", "top/p/3.tmp", "{", "top/p/4.json",
                               "{\"name\": \"odd\", \"commands\": 1}", NULL});
    VrsScene *scene = test_open_scene(test_path("a.vrs"));
    ck_assert_uint_eq(vrs_scene_pass_count(scene), 3);
    ck_assert_str_eq(vrs_scene_pass_name(scene, 2), "odd");
    ck_assert_ptr_nonnull(strstr(vrs_scene_pass_problem(scene, 2), "p/4.json:1: commands: must be a list"));
    ck_assert_str_eq(vrs_scene_pass_name(scene, 0), "early");
    ck_assert_str_eq(vrs_scene_pass_problem(scene, 1), "mesh shaders");
    vrs_scene_close(scene);
}

START_TEST(bad_zips_are_refused) {
    write_zip((const char *[]){"other.json", "{}", NULL});
    expect_refusal("a.vrs", "holds no scene.json");
    write_zip((const char *[]){"scene.json", scene_with_buffer("../b"), "../b", "1234", NULL});
    expect_refusal("a.vrs", "leads out");

    write_zip((const char *[]){"scene.json", scene_with_buffer("b"), "b", "payload", NULL});
    size_t size = 0;
    char *bytes = vrs_read_file(test_path("a.vrs"), SIZE_MAX, &size, NULL);
    *(char *)memmem(bytes, size, "payload", strlen("payload")) = 'P';
    test_write_bytes("a.vrs", bytes, size);
    VrsScene *scene = test_open_scene(test_path("a.vrs"));
    VrsError error;
    ck_assert(!vrs_scene_read_data(scene, &find_object(scene, "b")->buffer->parts->data, bytes, &error));
    test_expect_error(&error, "CRC");
    vrs_scene_close(scene);
    test_write_bytes("a.vrs", bytes, size / 2);
    expect_refusal("a.vrs", "a.vrs: cannot read");
    free(bytes);
}

enum { SIDE = 4, TEXELS = SIDE * SIDE };

/* Texel i has the value i, whatever the PNG's kind, with a gamma that must be ignored. */
static void write_png(uint8_t color_type, uint32_t channels, uint8_t depth, uint8_t interlace) {
    spng_ctx *png = spng_ctx_new(SPNG_CTX_ENCODER);
    spng_set_option(png, SPNG_ENCODE_TO_BUFFER, 1);
    spng_set_ihdr(png, &(struct spng_ihdr){SIDE, SIDE, depth, color_type, .interlace_method = interlace});
    spng_set_gama(png, 0.3);
    const bool is_indexed = color_type == SPNG_COLOR_TYPE_INDEXED;
    struct spng_plte palette = {.n_entries = TEXELS};
    uint8_t bytes[TEXELS * 8];
    const size_t stride = channels * depth / 8;
    for (int i = 0; i < TEXELS; i++) {
        palette.entries[TEXELS - 1 - i] = (struct spng_plte_entry){i, i, i};
        memset(bytes + i * stride, is_indexed ? TEXELS - 1 - i : i, stride);
    }
    if (is_indexed)
        spng_set_plte(png, &palette);
    ck_assert_int_eq(spng_encode_image(png, bytes, TEXELS * stride, SPNG_FMT_PNG, SPNG_ENCODE_FINALIZE), 0);
    size_t size = 0;
    void *file = spng_get_png_buffer(png, &size, &(int){0});
    test_write_bytes("map.PNG", file, size);
    free(file);
    spng_ctx_free(png);
}

START_TEST(every_kind_of_png_gives_the_same_texels) {
    static const struct {
        uint8_t color_type, channels, depth;
    } kinds[] = {{SPNG_COLOR_TYPE_GRAYSCALE, 1, 8}, {SPNG_COLOR_TYPE_GRAYSCALE, 1, 16},
                 {SPNG_COLOR_TYPE_INDEXED, 1, 8},   {SPNG_COLOR_TYPE_GRAYSCALE_ALPHA, 2, 8},
                 {SPNG_COLOR_TYPE_TRUECOLOR, 3, 8}, {SPNG_COLOR_TYPE_TRUECOLOR_ALPHA, 4, 8}};
    for (size_t kind = 0; kind < 2 * VRS_COUNT(kinds); kind++) {
        write_png(kinds[kind / 2].color_type, kinds[kind / 2].channels, kinds[kind / 2].depth, kind % 2);
        VrsScene *scene = test_open_scene(
            test_write_scene("{'images': {'rates': {'format': 'R8_UINT', 'file': 'map.PNG'},"
                             "            'density': {'format': 'R8G8_UNORM', 'file': 'map.PNG', 'arrayLayers': 2}}}",
                             NULL));
        const VrsSceneImage *rates = find_object(scene, "rates")->image,
                            *density = find_object(scene, "density")->image;
        ck_assert_uint_eq(density->info.extent.height, SIDE / 2);
        for (int i = 0; i < TEXELS; i++) {
            ck_assert_uint_eq(((const uint8_t *)rates->parts->data.bytes)[i], i);
            ck_assert_uint_eq(((const uint16_t *)density->parts->data.bytes)[i], i << 8 | i);
        }
        vrs_scene_close(scene);
    }
    test_write_scene("{'images': {'x': {'format': 'R8_UINT', 'file': 'map.PNG', 'extent': [2, 8]}}}", NULL);
    expect_refusal("scene.json", "the PNG is 4x4, but must be 2x8");
    test_write_text("map.PNG", "GIF89a");
    expect_refusal("scene.json", "map.PNG: not a valid PNG");
}

static uint32_t *read_shader(const char *file, size_t *count, VrsError *error) {
    char top[128];
    snprintf(top, sizeof top, "{'shaders': {'s': {'file': '%s'}}}", file);
    VrsScene *scene = test_open_scene(test_write_scene(top, NULL));
    uint32_t *words = vrs_scene_read_shader(scene, find_object(scene, "s"), count, error);
    vrs_scene_close(scene);
    return words;
}

static void expect_bad_shader(const char *file, const void *bytes, size_t size, const char *part) {
    VrsError error;
    test_write_bytes(file, bytes, size);
    ck_assert_ptr_null(read_shader(file, &(size_t){0}, &error));
    test_expect_error(&error, part);
}

START_TEST(shaders_compile_as_saved_or_say_why_not) {
    VrsError error;
    size_t count = 0;
    ck_assert_int_eq(mkdir(test_path("sub"), S_IRWXU), 0);
    test_write_text("half.glsl", BYTE_ORDER_MARK "#define HALF \\\r\n 0.5\r\n");
    test_write_text("sub/a.vert", BYTE_ORDER_MARK "#version 450\r\n#include \"../half.glsl\"\r\n"
                                                  "void main() { gl_Position = vec4(HALF); } // é\r\n");
    uint32_t *words = read_shader("sub/a.vert", &count, &error);
    ck_assert_msg(words, "%s", error.message);
    ck_assert_ptr_nonnull(memmem(words, count * sizeof *words, &(float){0.5f}, sizeof(float)));

    test_write_bytes("a.spv", words, count * sizeof *words);
    uint32_t *loaded = read_shader("a.spv", &count, &error);
    ck_assert_ptr_nonnull(loaded);
    ck_assert_mem_eq(loaded, words, count * sizeof *words);
    expect_bad_shader("a.spv", words, (count - 1) * sizeof *words, "a.spv: invalid SPIR-V");
    free(loaded);
    free(words);

    static const char *const sources[][3] = {
        {"a.glsl", "#version 450\nvoid main() {}\n", "GLSL must end in .vert"},
        {"a.vert", "#version 450\nvoid main() { x = 1; }", "a.vert:2: error: 'x'"},
        {"a.vert", "#version 450\n#include \"../a.glsl\"\n", "leads out of the scene's folder"},
        {"a.vert", "#include \"a.vert\"\n", "more than 256 files"},
    };
    for (size_t i = 0; i < VRS_COUNT(sources); i++)
        expect_bad_shader(sources[i][0], sources[i][1], strlen(sources[i][1]), sources[i][2]);
    expect_bad_shader("a.vert", "\xff\xfe#\0v\0", 6, "not UTF-8");
}

START_TEST(a_decimal_comma_locale_changes_no_number) {
    test_expect(test_run("localedef -i de_DE -f ISO-8859-1 '%s'", test_path("de_DE")), 0, "");
    setenv("LOCPATH", test_path(""), 1);
    ck_assert_ptr_nonnull(setlocale(LC_NUMERIC, "de_DE"));
    ck_assert_str_eq(localeconv()->decimal_point, ",");
    test_write_text("a.vert", "#version 450\nvoid main() { gl_Position = vec4(0.1234567890123456789e-30); }");
    test_write_text("a.json", "{\"version\": 1, \"buffers\": {\"b\": {\"data\": {\"float32\": 1.5}}},"
                              " \"shaders\": {\"s\": {\"file\": \"a.vert\"}}, \"passes\": [{}]}");
    VrsScene *scene = test_open_scene(test_path("a.json"));
    size_t count = 0;
    uint32_t *words = vrs_scene_read_shader(scene, find_object(scene, "s"), &count, NULL);
    setlocale(LC_NUMERIC, "C");
    ck_assert_float_eq(*(const float *)find_object(scene, "b")->buffer->parts->data.bytes, 1.5f);
    ck_assert(words && memmem(words, count * sizeof *words, &(float){0.1234567890123456789e-30f}, sizeof(float)));
    free(words);
    vrs_scene_close(scene);
}

void vrs_add_tests(TCase *tests) {
    tcase_add_test(tests, no_name_leads_out_of_the_folder);
    tcase_add_test(tests, a_zipped_folder_of_passes_opens);
    tcase_add_test(tests, a_decimal_comma_locale_changes_no_number);
    tcase_add_test(tests, bad_zips_are_refused);
    tcase_add_test(tests, every_kind_of_png_gives_the_same_texels);
    tcase_add_test(tests, shaders_compile_as_saved_or_say_why_not);
}
