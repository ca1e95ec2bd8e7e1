/* Runs one rule's query, and stores what it returns. */
#ifndef SW_ENGINE_RUN_RULE_H
#define SW_ENGINE_RUN_RULE_H

#include "engine/config.h"
#include "store/sql.h"

/* The statements are prepared by the first rule that needs them. */
typedef struct {
    sw_store *store;
    const sw_config *config;
    sqlite3_stmt *place, *add_finding, *add_unchecked;
} sw_rule_runner;

/* `judged` holds the ids of the runs, or the keys of the targets, that the rule may speak of. */
sw_status sw_run_rule(sw_rule_runner *runner, const sw_rule *rule, const GArray *judged, sw_error *error);
void sw_rule_runner_clear(sw_rule_runner *runner);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(sw_rule_runner, sw_rule_runner_clear)

/* Puts the rule's file, and the line where one can be told, before the message in `error`. */
sw_status sw_rule_blame(const sw_rule *rule, sw_error *error);

#endif
