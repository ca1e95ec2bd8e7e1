/* Mends one target: makes a plan, and with `apply` carries it out. Nothing is ever deleted. */
#ifndef SW_WRITER_REPAIR_REPAIR_H
#define SW_WRITER_REPAIR_REPAIR_H

#include "store/sql.h"

typedef struct {
    const char *target;                 /* a folder, or a Delta or Iceberg table's name */
    const char *logged_as;              /* the target's name in the logs, where that is another */
    const char *quarantine;             /* NULL for the default */
    const char *jobs;                   /* the folder for Spark jobs; NULL for the quarantine */
    const char *const *ignored_columns; /* left out of the comparison of rows; ended by NULL */
    bool apply;
} sw_repair_request;

/* What is done about one harm. */
typedef struct {
    const char *kind; /* doubled-append, file-blowup, lost-partitions, resume or undo */
    char *summary;
    GPtrArray *details; /* a label, its text, and so on */
    GPtrArray *files;   /* the paths, within the target, of the files that move */
    char *job, *job_path, *statement;
    char *refusal; /* why nothing is done about it */
} sw_remedy;

typedef struct {
    char *target;
    GPtrArray *remedies;
} sw_repair_plan;

sw_repair_plan *sw_repair_plan_new(const char *target);
void sw_repair_plan_free(sw_repair_plan *plan);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(sw_repair_plan, sw_repair_plan_free)

sw_remedy *sw_remedy_add(sw_repair_plan *plan, const char *kind, const char *summary, ...) G_GNUC_PRINTF(3, 4);
void sw_remedy_detail(sw_remedy *remedy, const char *label, const char *format, ...) G_GNUC_PRINTF(3, 4);
void sw_remedy_refuse(sw_remedy *remedy, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Finishes a repair that was interrupted, and adds nothing to the plan if there is none. It needs no log. */
sw_status sw_repair_resume(const sw_repair_request *request, sw_repair_plan *plan, sw_error *error);

/* Mends what the findings of a judged store say of the target, which a run in selected_run must have written. */
sw_status sw_repair(sw_store *store, const sw_repair_request *request, sw_repair_plan *plan, sw_error *error);

/* Puts back the files of the last repair. */
sw_status sw_repair_undo(const sw_repair_request *request, sw_repair_plan *plan, sw_error *error);

#endif
