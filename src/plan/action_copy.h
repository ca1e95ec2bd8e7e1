#ifndef SW_PLAN_ACTION_COPY_H
#define SW_PLAN_ACTION_COPY_H

#include "plan/facts.h"

/* An action that outlives the call that brought it. */
sw_action *sw_action_copy(const sw_action *action);
void sw_action_copy_free(sw_action *copy);

#endif
