/* Rules, read from their folders or from the program itself; docs/rules.md describes the format. */
#ifndef SW_ENGINE_RULE_H
#define SW_ENGINE_RULE_H

#include "base/yaml.h"

#include <sparkwright/check.h>

typedef struct {
    const char *name;
    sw_unit_kind kind;
    double value;
    char *text; /* as it was written */
} sw_threshold;

/* The one rule of scope gate. */
#define SW_BUDGET_RULE "budget"

typedef enum {
    SW_SCOPE_RUN,
    SW_SCOPE_TARGET,
    SW_SCOPE_GATE, /* has no query: its findings are made on reading */
} sw_scope;

typedef struct {
    char *name;
    char *path; /* of rule.sql */
    char *page; /* NULL if it has none */
    char *text; /* of rule.sql */
    bool own;   /* not built in */
    sw_yaml *header;
    const char *summary;
    sw_scope scope;
    GPtrArray *needs, *uses, *supersedes;
    GArray *thresholds;

    /* From the settings. */
    bool off;
    sw_severity severity; /* SW_NEVER leaves it to the rule */
} sw_rule;

typedef struct {
    GPtrArray *rules;   /* by name */
    GHashTable *shared; /* the queries that rules use, by name */
} sw_rulebook;

/* Loads the built-in rules, and then those of `folders`, which may be NULL. */
sw_status sw_rulebook_load(sw_rulebook *book, const char *const *folders, sw_error *error);
void sw_rulebook_clear(sw_rulebook *book);

sw_rule *sw_rulebook_find(const sw_rulebook *book, const char *name);

/* The names, ended by NULL. Free the array with g_free. */
const char **sw_rulebook_names(const sw_rulebook *book);

/* The rule's query, with the shared ones that it uses. Free it with g_free. */
char *sw_rule_sql(const sw_rulebook *book, const sw_rule *rule);

sw_status sw_rule_set_threshold(sw_rule *rule, const sw_yaml_node *value, sw_error *error);

bool sw_rule_supersedes(const sw_rule *rule, const char *other);

/* The names of the severities, then "never" and NULL. */
extern const char *const sw_severity_names[];

/* SW_NEVER for any other text. */
sw_severity sw_severity_of(const char *name);

#endif
