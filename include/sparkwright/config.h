#ifndef SPARKWRIGHT_CONFIG_H
#define SPARKWRIGHT_CONFIG_H

#include <sparkwright/error.h>

/* The rules to run, and the settings of sparkwright.yml. */
typedef struct sw_config sw_config;

/*
 * Loads the built-in rules, those in `rule_folders` (ended by NULL) and a settings file. Either may be NULL.
 * A fault is reported with its file and line.
 */
sw_status sw_config_load(const char *settings_path, const char *const *rule_folders, sw_config **config,
                         sw_error *error);
void sw_config_free(sw_config *config);

/* The sparkwright.yml in `folder` or the nearest above it, within its Git repository; or NULL. Free it with free(). */
char *sw_config_find(const char *folder);

#endif
