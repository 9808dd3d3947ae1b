#include "rate/usage_lists.h"

#include <stdarg.h>
#include <stdio.h>

enum { FACTS_BYTES = 384, TEXT_BYTES = 768 };

bool vrs_hold_to(const VrsValidator *validator, const VrsRule *rules, size_t count, bool is_tolerated,
                 VrsUsageSite site, const char *format, ...) {
    const VrsRule rule = vrs_first_broken(rules, count);
    if (rule.holds)
        return true;
    char facts[FACTS_BYTES] = "", text[TEXT_BYTES];
    if (format) {
        va_list arguments;
        va_start(arguments, format);
        vsnprintf(facts, sizeof facts, format, arguments);
        va_end(arguments);
    }
    snprintf(text, sizeof text, "%s%s%s (VUID-%s)", rule.demand, format ? "; " : "", facts, rule.vuid);
    validator->report(validator->user, &(VrsBreach){rule.vuid, text, site, is_tolerated});
    return false;
}
