/* What ingest hands to the plan code. Text is as the log has it: unescaped, but not yet redacted or repaired. */
#ifndef SW_PLAN_FACTS_H
#define SW_PLAN_FACTS_H

#include "store/run_tables.h"

typedef struct {
    const char *name;
    const char *type; /* sum, size, timing, nsTiming, average */
    int64_t accumulator_id;
    int64_t total;    /* over the driver and the tasks that succeeded; SW_UNKNOWN if none reported it */
    int64_t max;      /* the largest single report */
    int64_t stage_id; /* the last stage that reported it; SW_UNKNOWN for the driver */
} sw_plan_metric;

typedef struct {
    const char *key;
    const char *value;
} sw_plan_property;

typedef struct {
    const char *name;   /* nodeName; never NULL */
    const char *detail; /* simpleString; never NULL */
    int parent;         /* -1 at the root */
    int last;           /* the node's subtree is the nodes from it to this one */
    int depth;
    const sw_plan_property *metadata;
    int metadata_count;
    const sw_plan_metric *metrics;
    int metric_count;
} sw_plan_node;

typedef struct {
    const char *text;          /* physicalPlanDescription; never NULL, but empty in an adaptive update */
    const sw_plan_node *nodes; /* parents first */
    int node_count;
} sw_plan;

/* A finished SQL execution, a job outside any (an RDD action), or either one that was open when the log ended. */
typedef struct {
    const sw_execution_row *execution; /* NULL for an RDD action. Before 3.4, root_id is a guess from times. */
    const char *stack;                 /* the long call site, or NULL */
    const sw_plan *first_plan;         /* as the execution started, so not for metrics; no nodes for an RDD action */
    const sw_plan *final_plan;         /* after the last adaptive update, else the same as first_plan */
    const sw_job_row *jobs;            /* in the order that they ended */
    size_t job_count;
    const sw_stage_row *stages; /* the attempts that ran for those jobs, in the order that they ended */
    size_t stage_count;
    const sw_plan_metric *unnamed_metrics; /* the driver's updates that neither plan names, by ascending id */
    size_t unnamed_metric_count;
    GHashTable *session_settings; /* what the session had changed; may be NULL */
    GHashTable *run_settings;     /* Spark properties, and the Hadoop ones that bear on writes */
    const sw_run_row *run;        /* so far: its ids, names, version, vendor, master and start */
} sw_action;

/* The setting in effect for an action, or NULL. */
static inline const char *sw_action_setting(const sw_action *action, const char *key)
{
    const char *value = action->session_settings ? g_hash_table_lookup(action->session_settings, key) : NULL;
    return value ? value : g_hash_table_lookup(action->run_settings, key);
}

/* One micro-batch of a streaming query, from its progress event, which follows the batch's executions. */
typedef struct {
    const char *stream_id;
    const char *name;
    int64_t batch_id;
    const char *source; /* the first source's description */
    const char *sink;   /* the sink's description */
    int64_t input_rows;
    int64_t output_rows;
} sw_stream_progress;

#endif
