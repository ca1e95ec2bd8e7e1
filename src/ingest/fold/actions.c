#include "ingest/fold/state.h"

void sw_report_action(sw_fold *fold, sw_action action, sw_job *const *jobs, size_t job_count)
{
    for (size_t i = 0; i < job_count; i++)
        action.stage_count += jobs[i]->stages->len;
    g_autofree sw_job_row *job_rows = g_new(sw_job_row, job_count);
    g_autofree sw_stage_row *stage_rows = g_new(sw_stage_row, action.stage_count);
    for (size_t i = 0, next = 0; i < job_count; i++) {
        job_rows[i] = jobs[i]->row;
        for (guint j = 0; j < jobs[i]->stages->len; j++)
            stage_rows[next++] = ((const sw_stage *)jobs[i]->stages->pdata[j])->row;
    }
    action.jobs = job_rows;
    action.job_count = job_count;
    action.stages = stage_rows;
    action.run_settings = fold->settings;
    action.run = &fold->run;
    sw_ledger_reader_action(fold->ledger, &action);
}
