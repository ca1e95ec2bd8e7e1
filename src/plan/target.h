/* Gives one target one name, however a log spells it. */
#ifndef SW_PLAN_TARGET_H
#define SW_PLAN_TARGET_H

#include "plan/text.h"

typedef struct {
    const char *name;      /* NULL if the log hides it */
    const char *namespace; /* "" where the name has global authority */
    sw_pairs folders;      /* the column=value folders that a path had below the name */
} sw_target;

sw_target sw_target_of_path(sw_scratch *scratch, const sw_action *action, const char *path);
sw_target sw_target_of_table(sw_scratch *scratch, const sw_action *action, const char *table);

/* SW_UNKNOWN for a target without a name. */
int64_t sw_target_key(sw_redactor *redactor, const sw_target *target);

/* "country=US/day=2026-01-03", or NULL for no pairs. */
const char *sw_partition_text(sw_scratch *scratch, sw_pairs values);

bool sw_is_object_store(const char *location);

/* A Hadoop setting, whether it came from the session, Spark's settings or Hadoop's own files. */
const char *sw_hadoop_setting(sw_scratch *scratch, const sw_action *action, const char *key);

#endif
