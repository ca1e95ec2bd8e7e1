#ifndef SW_ENGINE_JUDGE_H
#define SW_ENGINE_JUDGE_H

#include "store/sql.h"

#include <sparkwright/check.h>

/* Whether the stored findings of selected_run are those that these rules and settings give. */
sw_status sw_selection_is_judged(sw_store *store, const sw_config *config, bool *judged, sw_error *error);

#endif
