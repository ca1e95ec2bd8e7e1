#ifndef SPARKWRIGHT_EXPLAIN_H
#define SPARKWRIGHT_EXPLAIN_H

#include <sparkwright/store.h>

/*
 * The post-mortem of a run that has been judged, as one JSON document which docs/post-mortems.md describes.
 * The caller frees it with free().
 */
sw_status sw_explain(sw_store *store, const char *run_id, char **json, sw_error *error);

#endif
