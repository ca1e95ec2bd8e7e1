/* Times each call of the C API on logs of bench/synthetic.py.  bench-library NEW_STORE LOG... */
#include <sparkwright/compare.h>
#include <sparkwright/explain.h>
#include <sparkwright/fix.h>
#include <sparkwright/ingest.h>
#include <sparkwright/ledger.h>
#include <sparkwright/merge.h>
#include <sparkwright/prune.h>
#include <sparkwright/report.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#define READS 1000.0 /* the most milliseconds for a call that reads a stored run */
#define WRITES 0.0   /* one that writes a run's tasks has no limit here */

/* Stops at a call that fails. */
#define TIME(name, most_ms, call) (started_ms = now_ms(), record(name, most_ms, call))

static sw_error error;
static double started_ms;
static bool missed;

static double now_ms(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

static void record(const char *name, double most_ms, sw_status status)
{
    double ms = now_ms() - started_ms;
    if (status != SW_OK) {
        fprintf(stderr, "%s: %s\n", name, error.message);
        exit(2);
    }
    bool misses = most_ms > 0 && ms > most_ms;
    missed |= misses;
    printf("| %-36s | %8.1f |%s\n", name, ms, misses ? " MISSED" : "");
}

static void time_reading(sw_store *store, const sw_config *config, const char *run)
{
    sw_verdict *verdict = NULL;
    sw_fixes *fixes = NULL;
    char *texts[7] = {0}, **text = texts;
    TIME("sw_check", READS, sw_check(store, config, &(sw_check_options){0}, &verdict, &error));
    TIME("sw_verdict_render", READS, sw_verdict_render(verdict, "sarif", text++, &error));
    TIME("sw_explain", READS, sw_explain(store, run, text++, &error));
    TIME("sw_query_plan", READS, sw_query_plan(store, run, SW_NONE, text++, &error));
    TIME("sw_compare", READS, sw_compare(store, run, run, 0, text++, &error));
    TIME("sw_writes", READS, sw_writes(store, &(sw_selection){0}, 0, text++, &error));
    TIME("sw_fix", READS, sw_fix(store, &(sw_fix_options){0}, &fixes, &error));
    TIME("sw_run_report", READS, sw_run_report(store, config, run, "html", text++, &error));
    TIME("sw_weekly_report", READS,
         sw_weekly_report(store, config, &(sw_weekly_options){.week = "2026-W01"}, "html", text++, &error));
    while (text > texts)
        free(*--text);
    sw_fixes_free(fixes);
    sw_verdict_free(verdict);
}

static void time_log(const char *log, const char *path)
{
    sw_config *config = NULL;
    sw_store *store = NULL, *merged = NULL;
    sw_ingest_summary read = {0};
    printf("\n| %-36s | %8s |\n| ------------------------------------ | -------- |\n", log, "ms");
    TIME("sw_config_load", READS, sw_config_load(NULL, NULL, &config, &error));
    TIME("sw_store_open, a new file", READS, sw_store_open(path, SW_STORE_CREATE, &store, &error));
    TIME("sw_ingest", WRITES, sw_ingest(store, &log, 1, &(sw_ingest_options){0}, &read, &error));
    TIME("sw_judge", READS, sw_judge(&store, config, &error));
    sw_store_close(store);

    TIME("sw_store_open, to read", READS, sw_store_open(path, SW_STORE_READ, &store, &error));
    time_reading(store, config, read.run_ids[0]);
    sw_store_close(store);

    TIME("sw_store_open, a temporary store", READS, sw_store_open(NULL, SW_STORE_CREATE, &merged, &error));
    TIME("sw_merge", WRITES, sw_merge(merged, path, &(sw_merge_summary){0}, &error));
    sw_store_close(merged);

    TIME("sw_store_open, to update", READS, sw_store_open(path, SW_STORE_UPDATE, &store, &error));
    TIME("sw_prune", WRITES, sw_prune(store, INT64_MAX, &(sw_prune_summary){0}, &error));
    TIME("sw_shrink", WRITES, sw_shrink(store, &error));
    sw_store_close(store);
    sw_ingest_summary_clear(&read);
    sw_config_free(config);
    remove(path);
}

int main(int argc, char **argv)
{
    for (int i = 2; i < argc; i++)
        time_log(argv[i], argv[1]);
    return missed;
}
