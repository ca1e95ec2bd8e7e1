/* What the sinks that run Spark's own file writer share. */
#ifndef SW_PLAN_SINKS_FILE_H
#define SW_PLAN_SINKS_FILE_H

#include "plan/sink.h"

/* Sets the figures, and the outcome where the metrics or their absence tell it. Needs the write's mode. */
void sw_file_write_read_outcome(const sw_command *command, sw_write *write);

/* The name in "`db`.`table`, ..." or in the lines of a "CatalogTable(...)"; or NULL. */
const char *sw_catalog_table_name(sw_scratch *scratch, const char *text);

#endif
