/* `vrsref diff`: exit status, goldens, shards and the reports. */
#include "helpers.h"

#include <jansson.h>
#include <string.h>

#define DIFF TEST_VRSREF " diff "
#define LABEL "<script>document.title='x'</script> \"&amp;]]>"

/* Leaves labelled.json, which image.png shows with its attachment ignored. */
static void fail_with_label(void) {
    derive("yard.json", "ignored.json", "s/\"MUL\"/\"KEEP\"/");
    render("ignored.json");
    derive("yard.json", "labelled.json",
           "s|\"name\": \"yard\"|\"name\": \"<script>document.title=\\x27x\\x27</script> \\\\\"\\&amp;]]>\\\\u0001\"|");
}

START_TEST(text_names_the_cause_and_a_command_that_works) {
    fail_with_label();
    test_expect(test_run("mv labelled.json \"it's here.json\" && " DIFF "it*.json --against image.png"), 1,
                "is required: the attachment looks ignored");
    test_expect(
        test_run(DIFF "it*.json --against image.png | sed -n 's/^ *vrsref explain//p' | xargs " TEST_VRSREF " explain"),
        0, "attachment");
}

START_TEST(a_label_stays_text) {
    fail_with_label();
    test_expect(test_run(DIFF "labelled.json --against image.png --json --junit out.xml --report out.html >out.json"),
                1, "");
    json_t *json = json_load_file("out.json", 0, NULL);
    const char *name, *cause;
    int failed;
    ck_assert_int_eq(json_unpack(json, "{si s[{ss s[{ss}]}]}", "failed", &failed, "passes", "name", &name, "regions",
                                 "cause", &cause),
                     0);
    ck_assert_int_eq(failed, 1);
    ck_assert_str_eq(name, LABEL "\x01");
    ck_assert_str_eq(cause, "attachment-ignored");
    json_decref(json);
    test_expect(test_run("python3 -c 'import xml.etree.ElementTree as x; c = x.parse(\"out.xml\").find(\"*/testcase\");"
                         "print(c.get(\"name\"), c.find(\"failure\").get(\"type\"))'"),
                0, LABEL "\xef\xbf\xbd) attachment-ignored");
    test_expect(test_run("grep -c '<script' out.html"), 0, "1\n");
    test_expect(test_run("grep -E '(src|href)=' out.html | grep -cv 'src=\"data:'"), 1, "0\n");
}

/* Each name has markup and an escape sequence in it. */
START_TEST(passes_draws_and_images_are_named_everywhere_and_stay_text) {
    derive("yard.json", "ignored.json", "s/\"MUL\"/\"KEEP\"/");
    render("ignored.json");
    derive("yard.json", "named.json",
           "s/\"name\": \"yard/&<i>\\\\u001b/; s/\"(color|first plates|rates)\"([:,}])/\"\\1<i>\\\\u001b\"\\2/g");
    derive("named.json", "unused.json", "s/\"rate\":/\"uint8\":/; s/\"[124]x[124]\"/0/g");
    const struct {
        const char *command, *names[3];
    } reports[] = {
        {"diff named.json --against image.png", {"(yard<i>", "worst in color<i>", "draw 2 (first plates<i>"}},
        {"diff named.json --against image.png --json",
         {"\"yard<i>\\u001B", "\"color<i>", "\"label\": \"first plates<i>"}},
        {"diff named.json --against image.png --junit out.xml >/dev/null; cat out.xml",
         {"yard&lt;i&gt;", "color&lt;i&gt;", "plates&lt;i&gt;"}},
        {"diff named.json --against image.png --report out.html >/dev/null; grep -v base64 out.html",
         {"yard&lt;i&gt;", "color&lt;i&gt;", "plates&lt;i&gt;"}},
        {"explain named.json --pixel 108,50",
         {"pass 0 \"yard<i>\\x1b\", draw 2 \"first plates<i>\\x1b\"", "rate image   \"rates<i>",
          "colour 0 \"color<i>"}},
        {"explain named.json --pixel 108,50 --json",
         {"\"passName\": \"yard<i>", "\"image\": \"rates<i>", "\"color<i>"}},
        {"check unused.json", {"pass 0 \"yard<i>\\x1b\", image \"rates<i>\\x1b\": rate-image-unwritten"}},
        {"check unused.json --json", {"\"passName\": \"yard<i>", "\"image\": \"rates<i>"}},
        {"render named.json", {"\"color<i>", "\"yard<i>"}},
        {"render named.json --image 'color<i>'", {"did you mean \"color<i>"}},
    };
    for (size_t i = 0; i < sizeof reports / sizeof *reports; i++) {
        const TestRun run = test_run(TEST_VRSREF " %s", reports[i].command);
        for (size_t n = 0; n < 3 && reports[i].names[n]; n++)
            test_expect(run, run.status, reports[i].names[n]);
        ck_assert_msg(!strchr(run.output, '\x1b'), "%s prints an escape", reports[i].command);
    }
}

START_TEST(the_page_lists_the_passes_with_links_to_their_verdicts) {
    test_expect(test_run(DIFF "'" VRS_SOURCE_DIR "/tests/godot/mobile.vrs' --pass 3 --report out.html"), 0, "");
    const TestRun run = test_run("grep -E '<tr>|id=' out.html");
    test_expect(run, 0, "<td>pass 1</td><td></td><td>Shadow Render");
    test_expect(run, 0, "<td>pass 3</td><td><a class=\"passed\" href=\"#item-0\">passed</a>");
    test_expect(run, 0, "<p id=\"item-0\">");
}

#ifdef VRS_CHROMIUM
START_TEST(the_page_works_in_a_browser) {
    fail_with_label();
    test_expect(test_run(DIFF "labelled.json --against image.png --report out.html"), 1, "");
    test_expect(
        test_run("cat '" VRS_SOURCE_DIR "/tests/diff/use_report.html' >>out.html && '" VRS_CHROMIUM
                 "' --headless --no-sandbox --disable-gpu --no-first-run --disable-background-networking "
                 "--disable-component-update --disable-sync --user-data-dir=browser "
                 "--virtual-time-budget=60000 --dump-dom out.html 2>/dev/null | grep -o '<title>.*</title>'"),
        0,
        "<title>images 5, label text, flipped Reference, zoomed 2, region shown, values true, green halved true</title>");
}
#endif

START_TEST(goldens_are_accepted_only_on_request) {
    const char *const diff = DIFF "yard.json density.json --against goldens --exact";
    test_expect(test_run("%s --accept", diff), 0, "wrote goldens/density.png");
    test_expect(test_run("rm goldens/yard.png && %s", diff), 2, "goldens/yard.png");
    test_expect(test_run("%s --accept", diff), 0, "wrote goldens/yard.png");
    derive("yard.json", "yard.json", "s/\"MUL\"/\"MAX\"/");
    test_expect(test_run("%s", diff), 1, "1 passed, 1 failed, 0 not judged");
    test_expect(test_run("%s --accept 2>&1 | grep wrote | xargs echo only", diff), 0, "only wrote goldens/yard.png\n");
    test_expect(test_run("cp -r goldens kept && echo broken >yard.frag && %s --accept", diff), 2, "yard.frag");
    test_expect(test_run("diff -r goldens kept"), 0, "");
}

START_TEST(shards_share_out_the_files) {
    test_expect(test_run(DIFF "a b c d e --shard 2/3 2>/dev/null | grep -o 'JUDGED.*' | xargs"), 0,
                "JUDGED b JUDGED e\n");
    test_expect(test_run(DIFF "a b --shard 3/3"), 0, "0 passed, 0 failed, 0 not judged");
}

START_TEST(a_pass_that_was_not_captured_never_passes) {
    test_expect(test_run("echo '{\"version\": 1, \"passes\": [{\"problem\": \"mesh shaders\"}]}' >skipped.json"), 0,
                "");
    test_expect(test_run(DIFF "skipped.json --allow-skipped"), 2, "not captured: mesh shaders");
    test_expect(test_run(DIFF "skipped.json '" TEST_FIXTURES "yard.vrs'"), 2, "1 passed, 0 failed, 1 not judged");
    test_expect(test_run(DIFF "skipped.json '" TEST_FIXTURES "yard.vrs' --allow-skipped"), 0, "1 not judged");
}

static const char *const refusals[][2] = {
    {"yard.json", "no captured results"},
    {"yard.json --against gravel.png", "gravel.png is 32x32, but the scene draws 128x96"},
    {"yard.json --against yard.frag", "yard.frag"},
    {"yard.json --against gravel.png --pass 1", "there is no pass 1; the last is 0"},
    {"yard.json --against gravel.png --device gpu", "not both"},
    {"yard.json density.json --against gravel.png", "is not a folder"},
    {"yard.json yard.vrs --against .", "would share the image yard.png"},
    {"--accept --against yard.json density.json", "yard.json: cannot make this folder"},
    {"yard.json --accept", "needs --against"},
    {"yard.json --shard 0/2", "from 1 to N"},
    {"'" TEST_FIXTURES "yard.vrs' --junit missing/out.xml", "missing/out.xml"},
};

START_TEST(bad_input_is_refused) {
    test_expect(test_run(DIFF "%s", refusals[_i][0]), 2, refusals[_i][1]);
}

void vrs_add_tests(TCase *tests) {
    use_scene_folders(tests);
    tcase_add_test(tests, text_names_the_cause_and_a_command_that_works);
    tcase_add_test(tests, a_label_stays_text);
    tcase_add_test(tests, the_page_lists_the_passes_with_links_to_their_verdicts);
    tcase_add_test(tests, passes_draws_and_images_are_named_everywhere_and_stay_text);
#ifdef VRS_CHROMIUM
    tcase_add_test(tests, the_page_works_in_a_browser);
#endif
    tcase_add_test(tests, goldens_are_accepted_only_on_request);
    tcase_add_test(tests, shards_share_out_the_files);
    tcase_add_test(tests, a_pass_that_was_not_captured_never_passes);
    tcase_add_loop_test(tests, bad_input_is_refused, 0, sizeof refusals / sizeof *refusals);
}
