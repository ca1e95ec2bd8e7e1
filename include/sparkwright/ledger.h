#ifndef SPARKWRIGHT_LEDGER_H
#define SPARKWRIGHT_LEDGER_H

#include <sparkwright/check.h>

/*
 * The timeline of each target that the selected runs of a judged store wrote to, as one JSON document which
 * docs/ledger.md describes. A `limit` above 0 keeps only that many of a target's latest writes, beside those with a
 * warning or an error. The caller frees it with free().
 */
sw_status sw_writes(sw_store *store, const sw_selection *selection, int limit, char **json, sw_error *error);

#endif
