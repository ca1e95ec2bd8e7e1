/* Puts together the post-mortem of a run. */
#include "model/what_if.h"
#include "report/document.h"

#include <sparkwright/explain.h>

static void end_with_outcome(sw_json *json, sw_outcome outcome)
{
    sw_json_int(json, "duration_ms", outcome.duration_ms);
    sw_json_int(json, "core_ms", outcome.core_ms);
    sw_json_object_end(json);
}

static void add_answers(sw_json *json, const sw_what_if *answer)
{
    sw_json_array(json, "sizes");
    for (const sw_size_outcome *size = answer->sizes; size < answer->sizes + answer->size_count; size++) {
        sw_json_object(json, NULL);
        sw_json_int(json, "count", size->count);
        sw_json_int(json, "cores", size->cores);
        sw_json_bool(json, "current", size->current);
        end_with_outcome(json, size->outcome);
    }
    sw_json_array_end(json);
    sw_json_array(json, "without");
    for (size_t i = 0; i < answer->cause_count; i++) {
        sw_json_object(json, NULL);
        sw_json_text(json, "rule", answer->without[i].rule);
        end_with_outcome(json, answer->without[i].outcome);
    }
    sw_json_array_end(json);
    sw_json_object(json, "without_all");
    end_with_outcome(json, answer->without_all);
}

static sw_status add_what_if(sw_document *document, int64_t run, bool is_local, sw_error *error)
{
    g_auto(sw_workload) workload = {0};
    g_autoptr(GArray) causes = NULL;
    SW_TRY(sw_workload_read(document->store, run, &workload, error));
    SW_TRY(sw_causes_read(document->store, run, &causes, error));
    sw_json *json = document->json;
    int64_t real_ms = workload.ended_at - workload.started_at;
    if (workload.stages->len == 0 || real_ms == 0) {
        sw_json_raw(json, "what_if", NULL);
        return SW_OK;
    }
    sw_what_if answer = sw_what_if_ask(&workload, is_local, causes);
    sw_json_object(json, "what_if");
    sw_json_text(json, "unit", is_local ? "cores" : "executors");
    sw_json_int(json, "simulated_ms", answer.as_it_was.duration_ms);
    sw_json_int(json, "core_ms", answer.as_it_was.core_ms);
    sw_json_real(json, "model_error", (double)(answer.as_it_was.duration_ms - real_ms) / (double)real_ms);
    add_answers(json, &answer);
    sw_json_object_end(json);
    return SW_OK;
}

static sw_status add_usual(sw_document *document, int64_t runs, sw_error *error)
{
    if (runs == 0) {
        sw_json_raw(document->json, "usual", NULL);
        return SW_OK;
    }
    sw_json_object(document->json, "usual");
    sw_json_int(document->json, "runs", runs);
    SW_TRY(sw_document_rows(document, "measures", error));
    SW_TRY(sw_document_members(document, "new_causes", error));
    SW_TRY(sw_document_rows(document, "changed_settings", error));
    sw_json_object_end(document->json);
    return SW_OK;
}

static sw_status add_members(sw_document *document, sw_error *error)
{
    static const struct {
        const char *name;
        sw_status (*add)(sw_document *document, const char *name, sw_error *error);
    } members[] = {
        {"run", sw_document_row},     {"verdict", sw_document_members}, {"caveats", sw_document_members},
        {"errors", sw_document_rows}, {"parts", sw_document_rows},      {"critical_path", sw_document_rows},
        {"work", sw_document_row},    {"causes", sw_document_rows},     {"write_findings", sw_document_rows},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(members); i++)
        SW_TRY(members[i].add(document, members[i].name, error));

    g_autoptr(sqlite3_stmt) subject = NULL;
    SW_TRY(sw_document_prepare(document, "subject", &subject, error));
    if (sw_sql_next(subject, error)) {
        SW_TRY(add_what_if(document, sw_sql_int(subject, 0), sw_sql_int(subject, 1), error));
        SW_TRY(add_usual(document, sw_sql_int(subject, 2), error));
    }
    return error->status;
}

sw_status sw_explain(sw_store *store, const char *run_id, char **json, sw_error *error)
{
    g_auto(sw_document) document = {0};
    SW_TRY(sw_document_open(&document, store, "src/report/explain.sql", error));
    SW_TRY(sw_document_set_run(&document, ":run", run_id, error));
    SW_TRY(sw_document_execute(&document, "tables", error));
    SW_TRY(add_members(&document, error));
    *json = sw_document_finish(&document);
    return SW_OK;
}
