/* JUnit XML as Ant writes it, which is the strictest of its dialects. A test fails exactly where the gate does. */
#include "base/names.h"
#include "engine/fingerprint.h"
#include "report/escape.h"
#include "report/findings/formats.h"

static void put_attribute(GString *out, const char *name, const char *value)
{
    g_string_append_printf(out, " %s=\"", name);
    sw_put_xml(out, value);
    g_string_append_c(out, '"');
}

/* `problem` is failure, error, or NULL for a test that passes. */
static void put_test(GString *out, const char *group, const char *name, const char *problem, const char *type,
                     const char *message, const char *text)
{
    g_string_append(out, "    <testcase");
    put_attribute(out, "classname", group);
    put_attribute(out, "name", name);
    if (!problem) {
        g_string_append(out, " time=\"0\"/>\n");
        return;
    }
    g_string_append_printf(out, " time=\"0\">\n      <%s", problem);
    put_attribute(out, "type", type);
    put_attribute(out, "message", message);
    g_string_append_c(out, '>');
    sw_put_xml(out, text);
    g_string_append_printf(out, "</%s>\n    </testcase>\n", problem);
}

/* The name stays the same from run to run, as CI servers follow a test by it. */
static void put_finding(GString *out, const sw_verdict *verdict, const sw_finding *finding, const char *key)
{
    g_autofree char *label = sw_finding_label(finding);
    g_autofree char *target = finding->target ? sw_stable_name(sw_target_label(finding->target)) : NULL;
    g_autofree char *name = g_strdup_printf("%s%s%s (%s)", label, target ? " " : "", target ? target : "", key);
    g_autoptr(GString) text = g_string_new(NULL);
    sw_finding_put_text(text, &(sw_style){0}, finding);
    put_test(out, finding->workload, name, sw_finding_fails(verdict, finding) ? "failure" : NULL, finding->rule,
             finding->message, text->str);
}

void sw_verdict_put_junit(GString *out, const sw_style *style G_GNUC_UNUSED, const sw_verdict *verdict)
{
    int64_t started_at = verdict->run_count > 0 ? verdict->runs[verdict->run_count - 1].started_at : 0;
    sw_figure timestamp = sw_format_timestamp(CLAMP(started_at, 0, INT64_C(253402300799000)));
    bool inconclusive = *verdict->inconclusive != NULL;
    g_string_append_printf(out,
                           "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n"
                           "  <testsuite name=\"sparkwright\" package=\"sparkwright\" id=\"0\" hostname=\"localhost\" "
                           "timestamp=\"%.19s\" tests=\"%zu\" failures=\"%zu\" errors=\"%d\" time=\"0\">\n"
                           "    <properties/>\n",
                           timestamp.text, verdict->finding_count + 1, verdict->failing, inconclusive);
    g_autofree char *reasons = g_strjoinv("\n", (char **)verdict->inconclusive);
    put_test(out, "sparkwright", "the check is conclusive", inconclusive ? "error" : NULL, "inconclusive",
             *verdict->inconclusive, reasons);
    g_auto(GStrv) keys = sw_verdict_unique_keys(verdict);
    for (size_t i = 0; i < verdict->finding_count; i++)
        put_finding(out, verdict, &verdict->findings[i], keys[i]);
    g_autoptr(GString) text = g_string_new(NULL);
    sw_verdict_put_text(text, &(sw_style){0}, verdict);
    g_string_append(out, "    <system-out>");
    sw_put_xml(out, text->str);
    g_string_append(out, "</system-out>\n    <system-err/>\n  </testsuite>\n</testsuites>\n");
}
