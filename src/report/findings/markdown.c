/* For a pull request's comment or a CI job's summary. */
#include "report/escape.h"
#include "report/findings/formats.h"

/* GitHub refuses a comment of more than 65,536 characters. */
enum {
    ROOM = 60000
};

typedef struct {
    GString *out;
    size_t end;
    size_t left_out;
} page;

/* Takes back what was written since `start` if it does not fit. */
static void keep_if_it_fits(page *on, size_t start)
{
    if (on->out->len <= on->end)
        return;
    g_string_truncate(on->out, start);
    on->left_out++;
}

static void put_item(page *on, const char *label, const char *text)
{
    size_t start = on->out->len;
    g_string_append_printf(on->out, "- **%s:** ", label);
    sw_put_markdown(on->out, text);
    g_string_append_c(on->out, '\n');
    keep_if_it_fits(on, start);
}

static void put_finding(page *on, const sw_finding *finding)
{
    size_t start = on->out->len;
    g_autofree char *label = sw_finding_label(finding);
    g_autofree char *body = sw_finding_body(finding);
    g_string_append_printf(on->out, "\n**`%s`** ", label);
    sw_put_markdown(on->out, finding->message);
    sw_put_markdown_block(g_string_append(on->out, "\n\n"), "text", body);
    keep_if_it_fits(on, start);
}

static bool needs_attention(const sw_verdict *verdict, const sw_finding *finding)
{
    return sw_finding_fails(verdict, finding) || (finding->severity > SW_NOTE && !sw_finding_is_accepted(finding));
}

static void put_folded(page *on, const sw_verdict *verdict, size_t finding_count)
{
    g_string_append_printf(on->out,
                           "\n<details><summary>Notes, accepted findings and what was not checked (%zu)</summary>\n",
                           finding_count + verdict->not_checked_count);
    for (size_t i = 0; i < verdict->finding_count; i++)
        if (!needs_attention(verdict, &verdict->findings[i]))
            put_finding(on, &verdict->findings[i]);
    g_string_append_c(on->out, '\n');
    for (size_t i = 0; i < verdict->not_checked_count; i++) {
        g_autofree char *line = sw_not_checked_line(&verdict->not_checked[i]);
        put_item(on, "Not checked", line);
    }
    g_string_append(on->out, verdict->not_checked_count > 0 ? "\n</details>\n" : "</details>\n");
}

void sw_verdict_put_markdown(GString *out, const sw_style *style G_GNUC_UNUSED, const sw_verdict *verdict)
{
    page on = {out, out->len + ROOM, 0};
    g_autofree char *summary = sw_verdict_summary(verdict);
    *summary = g_ascii_toupper(*summary);
    g_string_append_printf(out, "## Sparkwright: %s\n\n%s.\n", sw_verdict_outcome(verdict), summary);
    if (*verdict->inconclusive || *verdict->notices)
        g_string_append_c(out, '\n');
    for (const char *const *reason = verdict->inconclusive; *reason; reason++)
        put_item(&on, "Inconclusive", *reason);
    for (const char *const *notice = verdict->notices; *notice; notice++)
        put_item(&on, "Notice", *notice);
    size_t folded = 0;
    for (size_t i = 0; i < verdict->finding_count; i++) {
        if (needs_attention(verdict, &verdict->findings[i]))
            put_finding(&on, &verdict->findings[i]);
        else
            folded++;
    }
    if (folded + verdict->not_checked_count > 0)
        put_folded(&on, verdict, folded);
    if (on.left_out > 0)
        g_string_append_printf(out, "\n%zu more did not fit; `--format json` has them all.\n", on.left_out);
}
