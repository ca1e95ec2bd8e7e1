/* Reads a config's document into it. */
#ifndef SW_ENGINE_SETTINGS_H
#define SW_ENGINE_SETTINGS_H

#include "engine/config.h"

/* Comes first, because the other settings name rules. */
sw_status sw_settings_rule_folders(sw_config *config, GPtrArray *folders, sw_error *error);

sw_status sw_settings_read(sw_config *config, sw_error *error);

#endif
