/* Control flow. Each case is one text that is both C and GLSL, so the C compiler supplies the expected values. */
#include "base/util.h"
#include "harness.h"

#include <stdio.h>

typedef uint32_t uint;

enum { INVOCATIONS = 100 };

/* `x` differs between invocations, and `u` does not. */
#define CASE(name, ...)                                                                                                \
    static uint name(uint x, uint u) __VA_ARGS__ static const char name##_text[] =                                     \
        "uint " #name "(uint x, uint u)" #__VA_ARGS__ "\n";

CASE(first_factor, {
    for (uint i = 2; i < 20 + u; i++)
        if (x % i == 0)
            return i;
    return 1;
})

CASE(branches, {
    uint r = 1;
    if (x % 2 == 0) {
        r += x;
        if (u > 3)
            r *= 3;
        else
            return 5;
    } else if (x % 3 == 0 || (x > 500 && first_factor(x, u) > 5)) {
        return r + 7;
    }
    if (u == 0)
        r = x / 9 + x / 11;
    return r ^ 0x55;
})

CASE(collatz, {
    uint steps = 0;
    for (x++; x != 1; steps++)
        x = x % 2 == 1 ? 3 * x + 1 : x / 2;
    return steps;
})

CASE(swapping, {
    uint a = x, b = 1, c = u;
    for (uint i = 0; i < x % 7; i++) {
        uint old = a;
        a = b;
        b = c;
        c = old + a;
    }
    return a + 3 * b + 5 * c;
})

CASE(nested, {
    uint sum = 0, last = 0;
    for (uint i = 0; i < u; i++) {
        if (i == x % 5)
            continue;
        uint j = 0;
        do {
            last = i * 10 + j;
            if (sum > x)
                break;
            if (sum + j == 77)
                return last;
            sum += j * i + first_factor(x + j, i);
        } while (++j < x % 4);
        sum += j;
    }
    return sum * 100 + last;
})

CASE(unrolled, {
    uint sum = 0, i;
    for (i = 0; i < 6; i++) {
        if ((x >> i & 3) == 3)
            break;
        for (uint j = 0; j <= i; j++)
            sum += (x >> j & 1) == 1 ? j : u;
        if (sum == 9)
            return 1000 + i;
    }
    return sum * 8 + i;
})

CASE(long_count, {
    uint sum = 0, previous = 0;
    for (uint i = 0; i < 200; i++) {
        previous = sum;
        sum += i ^ (u + x % 2);
    }
    return sum - previous / 2;
})

CASE(switches, {
    uint r = 0;
    for (uint i = 0; i < x % 4 + 1; i++) {
        switch ((x + i) % 7) {
        case 0: r += 1; /* falls through */
        default:
            r += 10;
            if (x > 600)
                break;
            /* falls through */
        case 1: r *= 2; break;
        case 2:
        case 3: continue;
        case 5: return r + 500;
        }
        r += 100;
    }
    return r;
})

CASE(arrays, {
    uint few[3], many[20];
    for (uint i = 0; i < 20; i++)
        many[i] = few[i % 3] = i * u;
    for (uint i = 0; i < x % 9; i++) {
        many[(x + i * 7) % 20] += few[(x + i) % 3] + 1;
        few[i % 3] ^= many[u];
    }
    return many[x % 20] + many[3] + few[x % 3];
})

CASE(endless_form, {
    uint n = u;
    while (true) {
        uint square = n * n;
        if (square > x)
            return square;
        if (u > 5 && n > 20)
            break;
        n++;
    }
    return n;
})

#define LISTED(name)                                                                                                   \
    { #name, name##_text, name }
static const struct Case {
    const char *name, *text;
    uint (*expected)(uint x, uint u);
} cases[] = {LISTED(branches),   LISTED(collatz),  LISTED(swapping), LISTED(nested),      LISTED(unrolled),
             LISTED(long_count), LISTED(switches), LISTED(arrays),   LISTED(endless_form)};

static const uint uniform_values[] = {0, 4, 9};
static uint inputs[INVOCATIONS];

static void check_case(const void *output, const void *context) {
    const struct Case *tested = context;
    for (uint n = 0; n < INVOCATIONS * VRS_COUNT(uniform_values); n++) {
        uint x = inputs[n % INVOCATIONS], u = uniform_values[n / INVOCATIONS], got = ((const uint *)output)[n];
        if (got != tested->expected(x, u))
            ck_abort_msg("%s(%u, %u) is %u, not %u", tested->name, x, u, got, tested->expected(x, u));
    }
}

START_TEST(control_flow_agrees_with_c) {
    uint64_t seed = _i;
    for (uint n = 0; n < INVOCATIONS; n++)
        inputs[n] = n < VRS_COUNT(uniform_values) ? uniform_values[n] : test_random(&seed) % 1000;
    char source[4096];
    /* `u` is a constant in the first call, known per draw in the second, and uniform in the third. */
    snprintf(source, sizeof source,
             "#version 450\nlayout(local_size_x = %d) in;\n"
             "layout(binding = 0) uniform Uniform { uvec4 known; };\n"
             "layout(binding = 0) buffer In { uint inputs[]; };\n"
             "layout(binding = 1) buffer Out { uint outputs[3][%d]; };\n%s%s#define F %s\n"
             "void main() { uint n = gl_LocalInvocationIndex, x = inputs[n];"
             "outputs[0][n] = F(x, 0); outputs[1][n] = F(x, known.y); outputs[2][n] = F(x, inputs[2]); }",
             INVOCATIONS, INVOCATIONS, first_factor_text, cases[_i].text, cases[_i].name);
    test_compute_everywhere(source, inputs, sizeof inputs, sizeof inputs * VRS_COUNT(uniform_values), check_case,
                            &cases[_i]);
}
END_TEST

void add_flow_tests(TCase *tests) {
    tcase_add_loop_test(tests, control_flow_agrees_with_c, 0, VRS_COUNT(cases));
}
