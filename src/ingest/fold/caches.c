/* Persisted RDDs: which stages touch them, and what becomes of their blocks. */
#include "ingest/fold/names.h"
#include "ingest/fold/state.h"

typedef struct {
    sw_cache_row row;
    int64_t last_job_id;
    bool unpersisted;
} cache;

void sw_cache_saw_rdd(sw_fold *fold, const sw_stage *stage, const sw_event *rdd)
{
    bool in_memory = sw_event_amount(rdd, F_USE_MEMORY), on_disk = sw_event_amount(rdd, F_USE_DISK);
    if (!in_memory && !on_disk)
        return;
    int64_t id = sw_event_amount(rdd, F_RDD_ID);
    cache *seen = g_hash_table_lookup(fold->caches, SW_ID_KEY(id));
    if (!seen) {
        seen = g_new0(cache, 1);
        seen->last_job_id = -1;
        seen->row = (sw_cache_row){
            .rdd_id = id,
            .name = sw_event_text(rdd, F_RDD_NAME, fold->texts),
            .call_site = sw_call_site(sw_event_text(rdd, F_RDD_CALL_SITE, fold->texts), NULL, fold->texts),
            .in_memory = in_memory,
            .on_disk = on_disk,
            .partitions = sw_event_number(rdd, F_RDD_PARTITIONS),
            .first_stage_id = stage->row.stage_id,
        };
        g_hash_table_insert(fold->caches, SW_ID_KEY(id), seen);
    }
    seen->row.last_stage_id = stage->row.stage_id;
    seen->row.stages += stage->row.stage_attempt == 0;
    seen->row.jobs += seen->last_job_id != stage->row.job_id;
    seen->last_job_id = stage->row.job_id;
}

void sw_on_blocks(sw_fold *fold, const sw_event *event)
{
    for (sw_event block = {0}; sw_event_next_record(event, F_BLOCK, &block);) {
        if (!sw_token_starts_with(block.fields[F_BLOCK_ID], "rdd_"))
            continue;
        const char *id = block.fields[F_BLOCK_ID]->text + strlen("rdd_");
        cache *seen = g_hash_table_lookup(fold->caches, SW_ID_KEY(sw_number_from_text(id, strspn(id, "0123456789"))));
        bool is_held = sw_event_amount(&block, F_USE_MEMORY) || sw_event_amount(&block, F_USE_DISK);
        if (seen && !seen->unpersisted && !is_held)
            seen->row.blocks_evicted++;
    }
}

void sw_on_unpersist(sw_fold *fold, const sw_event *event)
{
    cache *seen = g_hash_table_lookup(fold->caches, SW_ID_KEY(sw_event_number(event, F_RDD_ID)));
    if (seen)
        seen->unpersisted = true;
}

void sw_caches_finish(sw_fold *fold)
{
    g_autoptr(GList) caches = sw_in_key_order(fold->caches);
    for (GList *each = caches; each; each = each->next)
        sw_rows_add(fold->rows, sw_cache_table(), &((cache *)each->data)->row);
}
