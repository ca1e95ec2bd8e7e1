/* Runs the cases in a rule's cases.yml. */
#ifndef SW_ENGINE_CASES_H
#define SW_ENGINE_CASES_H

#include "engine/rule.h"

/*
 * Tests a rule that was loaded from `folders`, with its default thresholds. Adds a line to `failures`, to be freed
 * with g_free, for each case that fails. The call itself fails only if cases.yml or the rule is malformed.
 */
sw_status sw_rule_test(const sw_rule *rule, const char *const *folders, int *case_count, GPtrArray *failures,
                       sw_error *error);

#endif
