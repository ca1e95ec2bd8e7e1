/* The findings of the rule `budget`. They depend on the baseline, so they are made on reading and never stored. */
#ifndef SW_ENGINE_BUDGET_H
#define SW_ENGINE_BUDGET_H

#include "engine/baseline.h"
#include "engine/verdict.h"

/* Adds a finding for each limit that one of the draft's runs is over. `baseline` may be NULL. */
sw_status sw_draft_apply_budgets(sw_draft *draft, sw_store *store, const sw_baseline *baseline, sw_error *error);

#endif
