/* A baseline is read or refused with its file and line; and whatever a job is called, its baseline accepts it. */
#include "engine/baseline.h"
#include "engine/fingerprint.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static sw_status read_text(const char *text, size_t length, sw_baseline **baseline, sw_error *error)
{
    g_autoptr(sw_yaml) document = NULL;
    SW_TRY(sw_yaml_parse("baseline", text, length, &document, error));
    return sw_baseline_read(document, baseline, error);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autoptr(sw_baseline) given = NULL, written = NULL;
    sw_error error = {0};
    if (read_text((const char *)data, size, &given, &error) != SW_OK)
        g_assert(g_str_has_prefix(error.message, "baseline:"));

    g_autofree char *name = g_strndup((const char *)data, size);
    sw_figure fingerprint = sw_fingerprint("rule", name, name, NULL);
    sw_finding finding = {
        .rule = "rule", .basis = "observed", .workload = name, .target = name, .fingerprint = fingerprint.text};
    sw_checked_run run = {.workload = name, .files_written = (int64_t)size};
    g_autoptr(GString) text = g_string_new(NULL);
    sw_baseline_put(text, &(sw_verdict){.findings = &finding, .finding_count = 1, .runs = &run, .run_count = 1});
    g_assert(read_text(text->str, text->len, &written, &error) == SW_OK);
    g_assert(sw_baseline_covers(written, &finding));
    for (int i = 0; i < SW_MEASURE_COUNT; i++)
        g_assert(sw_baseline_usage(written, name, false)->figures[i] == sw_usage_of(&run).figures[i]);
    finding.severity = SW_WARNING;
    g_assert(!sw_baseline_covers(written, &finding));
    return 0;
}
