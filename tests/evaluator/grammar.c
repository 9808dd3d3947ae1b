#include "grammar.h"

#include "support/test.h"

#include <stdbool.h>

/* The rules that few programs may use are preferred in those. */
static const Rule *pick(Writer *writer, char kind, uint32_t allowed, bool leaf) {
    for (;;) {
        const Rule *rule = &writer->rules[test_random(&writer->seed) % writer->rule_count];
        const uint32_t odds = rule->flags & QUADS ? 1 : rule->flags & (SUBGROUPS | STORES | IMAGES | GEOMETRY) ? 2 : 4;
        if (rule->kind == kind && test_random(&writer->seed) % odds == 0 && !(rule->flags & ~(allowed | LEAF)) &&
            (!leaf || rule->flags & LEAF))
            return rule;
    }
}

void expand(Writer *writer, const char *text, uint32_t allowed, uint32_t statements, uint32_t expressions) {
    for (; *text; text++) {
        if (*text != '$') {
            fputc(*text, writer->file);
            continue;
        }
        char kind = *++text;
        if (kind >= '2' && kind <= '9') {
            fprintf(writer->file, "%u", test_random(&writer->seed) % (kind - '0'));
        } else if (kind == 'S' || kind == 'L') {
            uint32_t inner = allowed | (kind == 'L' ? IN_LOOP : 0);
            expand(writer, pick(writer, 'S', inner, statements >= MAX_STATEMENT_DEPTH)->text, inner, statements + 1, 0);
            fputc('\n', writer->file);
        } else {
            bool leaf = test_random(&writer->seed) % MAX_EXPRESSION_DEPTH < expressions;
            const Rule *rule = pick(writer, kind == 'R' && allowed & IN_MAIN ? 'M' : kind, allowed, leaf);
            expand(writer, rule->text, allowed, statements, expressions + 1);
        }
    }
}
