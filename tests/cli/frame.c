/* The command's options and errors, and the commands `rate` and `profile`. */
#include "support/command.h"
#include "support/test.h"

static const struct {
    const char *arguments;
    int status;
    const char *part;
} cases[] = {
    {"--version", 0, "vrsref 1."},
    {"--help", 0, "  profile "},
    {"", 2, "Usage: vrsref COMMAND"},
    {"help rate", 0, "--pipeline RATE"},
    {"rate -h", 0, "Usage: vrsref rate"},
    {"rtae", 2, "did you mean \"rate\"?"},
    {"rate --pipline=2x2", 2, "unknown option --pipline; did you mean \"--pipeline\"?"},
    {"rate -z", 2, "unknown option -z"},
    {"rate --samples", 2, "--samples needs a value"},
    {"rate --json=1", 2, "--json takes no value"},
    {"rate 2x2", 2, "unexpected argument \"2x2\""},
    {"render -o scene.json scene.json", 2,
     "--output writes a file whose name ends in .png, .raw or .bin, not \"scene.json\""},
    {"render absent.json -o OUT.PNG", 2, "absent.json: cannot open"},
    {"render absent.json -o /dev/stdout", 2, "absent.json: cannot open"},
    {"render absent.json -o a.png --rate-map a.png", 2, "both name a.png"},
    {"diff --report first.vrs second.vrs", 2, "ends in .html or .htm"},
    {"capture -o ./game -- true", 2, "ends in .vrs or .zip"},
    {"rate >/dev/full", 2, "cannot write to standard output"},

    {"rate --pipeline 4x4 --primitive 1x2 --attachment 2x1 --ops max,mul --samples 4 --json --profile nvidia", 0,
     "\"rate\": \"2x2\""},
    {"rate --pipeline 2x1 --primitive 1x2 --ops MAX,keep", 0, "MAX(2x1, 1x2) = 2x2"},
    {"rate --pipeline 4x4 --samples 4 --profile intel-arc", 0, "lists no 4x4 for 4 samples"},
    {"rate --pipeline 2x2 --with interlock,depth-export --profile intel-arc", 0,
     "2x2 -> 1x1: the fragment shader exports depth or stencil, and fragmentShadingRateWithShaderDepthStencilWrites is false\n"},
    {"rate --attachment 12 --ops keep,replace", 0, "8x1 (value 12): not a legal value"},
    {"rate --attachment 12 --ops keep,replace --enums --samples 4 --json", 0, "\"invocations\": 4"},
    {"rate --pipeline none", 0, "nothing is drawn"},
    {"rate --density 127,128 --json", 0, "\"rate\": \"2x1\""},
    {"rate --density 0,255 --json", 0, "\"undefined\": true"},
    {"rate --density 127,256", 2, "two whole numbers up to 255"},
    {"rate --density 1,1 --pipeline 2x2", 2, "--density excludes --pipeline"},
    {"rate --density 1,1 --profile nvidia", 2, "lacks fragmentDensityMap"},
    {"rate --primitive 2x2 --profile intel-tigerlake", 2, "lacks primitiveFragmentShadingRate"},
    {"rate --pipeline 3x3", 2, "sides of 1, 2 or 4"},
    {"rate --samples 3", 2, "1, 2, 4, 8 or 16"},
    {"rate --ops max", 2, "two combiners"},
    {"rate --ops max,mull", 2, "did you mean \"MUL\"?"},

    {"profile", 0, "intel-tigerlake"},
    {"profile --json", 0, "\"name\": \"adreno-7xx\""},
    {"profile nvidia", 0, "firstResult"},
    {"profile nvidia --json", 0, "\"profileVersion\": 1"},
    {"profile nvida", 2, "did you mean \"nvidia\"?"},
    {"profile absent.json", 2, "absent.json: cannot open"},
};

START_TEST(prints_and_exits_as_expected) {
    test_expect(test_run("VRSREF_PROFILE= " TEST_VRSREF " %s", cases[_i].arguments), cases[_i].status, cases[_i].part);
}
END_TEST

void vrs_add_tests(TCase *tests) {
    tcase_add_loop_test(tests, prints_and_exits_as_expected, 0, sizeof cases / sizeof *cases);
}
