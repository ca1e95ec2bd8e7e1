/*
 * Writes through a connector. Spark's two interfaces are read into one form, and the connector's own file then says
 * what that call does to its target.
 */
#ifndef SW_PLAN_SINKS_CONNECTOR_H
#define SW_PLAN_SINKS_CONNECTOR_H

#include "plan/sink.h"

/* Each sets the mode, the options and what it sees of the target, and gives the text that names the connector. */
const char *sw_read_v1_call(const sw_command *command, sw_write *write);
const char *sw_read_v2_call(const sw_command *command, sw_write *write);

/* A table's full name, from a printed catalog object and the text that starts with its identifier. */
const char *sw_v2_table_name(const sw_command *command, const char *catalog, const char *identifier);

/* The class of an object as Java prints it: "a.B@1f" gives a.B. */
const char *sw_class_name(sw_scratch *scratch, const char *object);

/* The class of the catalog that a table's name starts with, or NULL. */
const char *sw_catalog_class(const sw_command *command, const char *table);

/* Completes a call whose connector is `write->row.format`. */
typedef void sw_connector(const sw_command *command, sw_write *write);

sw_connector sw_connector_delta;
sw_connector sw_connector_hudi;
sw_connector sw_connector_iceberg;
sw_connector sw_connector_jdbc;
sw_connector sw_connector_redshift;
sw_connector sw_connector_other;

/* Whether a connector's class is one whose tasks send their rows as they go, with no transaction. */
bool sw_sends_as_it_goes(const char *format);

/* An option's value, or NULL if it is missing or Spark hid it. */
const char *sw_write_option(const sw_write *write, const char *key);

/* Names a table in a database that only the connector can reach. Two hidden names are not the same target. */
void sw_write_name_remote_table(sw_write *write, sw_scratch *scratch, const char *system, const char *table);

/* Marks a MERGE that removes rows, so that an append of the same rows after it is no repeat. */
void sw_write_merge_deletes(sw_write *write);

/* Sets the path and the table from a printed DeltaTableV2(...). */
void sw_write_name_delta_table(sw_write *write, sw_scratch *scratch, const char *text);

/* As sw_write_read_file_metrics, also where the file writer ran outside the plan, as Delta's and a stream's do. */
bool sw_write_read_unnamed_file_metrics(sw_write *write, const sw_action *action);

/* Of the action and those inside it, the one that wrote data files; NULL if none tried. */
const sw_action *sw_find_data_writer(const sw_command *command);

/* The rows that a successful DataSource V2 write was given, by its tasks or else its plan; or SW_UNKNOWN. */
int64_t sw_rows_into_v2_write(const sw_action *action);

/* The inner execution that hands a connector its rows, else the command's own. */
const sw_action *sw_find_row_source(const sw_command *command);

/* Whether the first plan, in any of its forms, prints the output's types; fills those that it shows. */
bool sw_read_output_types(const sw_command *command, sw_pairs *types);

#endif
