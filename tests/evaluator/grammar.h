/* Text that grows from a grammar. In a rule, $X stands for a rule of kind X, and $2 to $9 for a digit below that. S is
 * a statement, L a statement in a loop, and R a way out of the function, for which main has M. */
#pragma once
#include <stdint.h>
#include <stdio.h>

/* What a rule needs. */
enum {
    FRAGMENT = 1 << 0,
    GEOMETRY = 1 << 1,
    COMPUTE = 1 << 2,
    SUBGROUPS = 1 << 3,
    STORES = 1 << 4,
    IMAGES = 1 << 5,
    QUADS = 1 << 6,
    IN_LOOP = 1 << 7,
    IN_MAIN = 1 << 8,
    LEAF = 1 << 9, /* not a need: the rule may be used at any depth */
    HALVES = 1 << 10,
    RELAXED = 1 << 11,
    RISKS = 1 << 12, /* results that are often undefined */
};

typedef struct Rule {
    char kind;
    const char *text;
    uint32_t flags;
} Rule;

typedef struct Writer {
    FILE *file;
    uint64_t seed;
    const Rule *rules;
    size_t rule_count;
} Writer;

enum { MAX_EXPRESSION_DEPTH = 3, MAX_STATEMENT_DEPTH = 3 };

/* `statements` and `expressions` are the depths at which `text` stands. */
void expand(Writer *writer, const char *text, uint32_t allowed, uint32_t statements, uint32_t expressions);
