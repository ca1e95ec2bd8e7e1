#include "report/explain_text.h"

#include "base/error_text.h"
#include "base/json_tree.h"
#include "base/units.h"
#include "base/unknown.h"
#include "engine/rule.h"
#include "report/findings/formats.h"

#include <math.h>

enum {
    LIST_LIMIT = 3,
    BAR_WIDTH = 24,
    LABEL_WIDTH = 8,
    WIDTH_OF_ALL_SIZES = 100,
    SHORT_RUN_MS = 5000,
};

typedef struct {
    GString *out;
    const sw_style *style;
    const sw_tree *document;
    bool full;
} page;

static sw_figure duration_of(const sw_tree *object, const char *key)
{
    return sw_format_duration(sw_tree_int(object, key));
}

static double real_of(const sw_tree *object, const char *key)
{
    const sw_tree *value = sw_tree_member(object, key);
    return YAJL_IS_DOUBLE(value) ? YAJL_GET_DOUBLE(value) : 0;
}

static const char *text_at(const sw_tree *array, size_t index)
{
    const sw_tree *item = sw_tree_item(array, index);
    return YAJL_GET_STRING(item);
}

static size_t shown_of(const page *self, const sw_tree *list)
{
    return self->full ? sw_tree_length(list) : MIN(sw_tree_length(list), LIST_LIMIT);
}

static void put_heading(const page *self, const char *title, const char *aside)
{
    g_string_append_c(self->out, '\n');
    sw_put_coloured(self->out, self->style, SW_BOLD, title);
    if (aside)
        sw_putf(self->out, self->style, SW_DIM, " (%s)", aside);
    g_string_append_c(self->out, '\n');
}

static void put_line(const page *self, int indent, const char *text)
{
    g_string_append_printf(self->out, "%*s", indent, "");
    sw_put_block(self->out, self->style, indent, text);
}

static void put_labelled(const page *self, const char *label, const char *text)
{
    if (!text || !*text)
        return;
    sw_putf(self->out, self->style, g_str_equal(label, "fix") ? SW_GREEN : SW_DIM, "    %-*s ", LABEL_WIDTH - 1, label);
    sw_put_block(self->out, self->style, 4 + LABEL_WIDTH, text);
}

static void put_more(const page *self, const sw_tree *list)
{
    size_t hidden = sw_tree_length(list) - shown_of(self, list);
    if (hidden == 0)
        return;
    sw_putf(self->out, self->style, SW_DIM, "  and %zu more, which --full shows", hidden);
    g_string_append_c(self->out, '\n');
}

/* Adds to a list that is separated by commas. */
static void add_item(GString *list, const char *item)
{
    if (item)
        g_string_append_printf(list, "%s%s", list->len ? ", " : "", item);
}

static void add_count(GString *list, const sw_tree *object, const char *key, const char *one)
{
    if (sw_tree_int(object, key) > 0)
        add_item(list, sw_format_counted(sw_tree_int(object, key), one, key).text);
}

static void add_id(GString *list, const sw_tree *object, const char *key, const char *noun)
{
    if (sw_tree_int(object, key) == SW_UNKNOWN)
        return;
    add_item(list, noun);
    g_string_append_printf(list, " %" G_GINT64_FORMAT, sw_tree_int(object, key));
}

static void put_title(const page *self)
{
    const sw_tree *run = sw_tree_member(self->document, "run");
    g_autoptr(GString) facts = g_string_new(NULL);
    add_item(facts, sw_tree_text(run, "app_id"));
    if (sw_tree_text(run, "spark_version")) {
        add_item(facts, "Spark ");
        g_string_append(facts, sw_tree_text(run, "spark_version"));
    }
    if (sw_tree_int(run, "started_at") != SW_UNKNOWN)
        add_item(facts, sw_format_time(sw_tree_int(run, "started_at"), NULL).text);
    add_count(facts, run, "tasks", "task");
    if (sw_tree_int(run, "tasks") > 0 && sw_tree_int(run, "peak_cores") > 0)
        g_string_append_printf(facts, " on %s", sw_format_counted(sw_tree_int(run, "peak_cores"), "core", NULL).text);
    sw_put_coloured(self->out, self->style, SW_BOLD,
                    sw_tree_text(run, sw_tree_text(run, "name") ? "name" : "workload"));
    sw_putf(self->out, self->style, SW_DIM, "  %s", facts->str);
    g_string_append_c(self->out, '\n');
    put_line(self, 0, sw_tree_text(self->document, "verdict"));
    const sw_tree *caveats = sw_tree_member(self->document, "caveats");
    for (size_t i = 0; i < sw_tree_length(caveats); i++)
        put_line(self, 0, text_at(caveats, i));
}

static GString *place_of_error(const sw_tree *error)
{
    GString *place = g_string_new(NULL);
    add_count(place, error, "tasks", "task");
    const sw_tree *stages = sw_tree_member(error, "stages");
    if (sw_tree_length(stages) == 1)
        g_string_append_printf(place, " of stage %lld", YAJL_GET_INTEGER(sw_tree_item(stages, 0)));
    else if (sw_tree_length(stages) > 1)
        g_string_append_printf(place, " of %zu stages", sw_tree_length(stages));
    add_count(place, error, "jobs", "job");
    add_count(place, error, "queries", "query");
    if (sw_tree_text(error, "call_site"))
        g_string_append_printf(place, "; %s", sw_tree_text(error, "call_site"));
    return place;
}

static void put_error(const page *self, const sw_tree *error, bool whole)
{
    const char *headline = sw_tree_text(error, "headline");
    const char *text = sw_tree_text(error, "text");
    if (!whole || !g_str_has_prefix(text, headline))
        put_line(self, 2, headline);
    if (!whole)
        return;
    g_autofree char *folded = self->full ? NULL : sw_error_folded(text);
    g_autoptr(GString) trace = g_string_new(folded ? folded : text);
    g_string_replace(trace, "\t", "  ", 0);
    put_line(self, g_str_has_prefix(text, headline) ? 2 : 4, trace->str);
}

static void put_root_error(const page *self)
{
    const sw_tree *error = sw_tree_item(sw_tree_member(self->document, "errors"), 0);
    g_autoptr(GString) place = place_of_error(error);
    put_heading(self, "Root error", place->str);
    put_error(self, error, true);
}

static bool has_root_error(const page *self)
{
    return sw_tree_int(sw_tree_item(sw_tree_member(self->document, "errors"), 0), "fatal") > 0;
}

static void put_other_errors(const page *self)
{
    const sw_tree *errors = sw_tree_member(self->document, "errors");
    size_t first = has_root_error(self);
    if (sw_tree_length(errors) > first)
        put_heading(self, first ? "Other errors" : "Errors", NULL);
    for (size_t i = first; i < shown_of(self, errors); i++) {
        g_autoptr(GString) place = place_of_error(sw_tree_item(errors, i));
        put_error(self, sw_tree_item(errors, i), self->full);
        put_labelled(self, "failed", place->str);
    }
    put_more(self, errors);
}

static void add_time(sw_grid *grid, sw_colour colour, const char *label, int64_t ms, int64_t whole_ms)
{
    sw_grid_cell(grid, colour, label);
    sw_grid_cell(grid, colour, sw_format_duration(ms).text);
    sw_grid_cell(grid, colour, sw_format_percent((double)ms / (double)whole_ms).text);
}

static void add_critical_path(const page *self, sw_grid *grid, int64_t whole_ms)
{
    const sw_tree *stages = sw_tree_member(self->document, "critical_path");
    for (size_t i = 0; i < shown_of(self, stages); i++) {
        const sw_tree *stage = sw_tree_item(stages, i);
        if (i > 0 && !self->full && sw_tree_int(stage, "path_ms") < whole_ms / 50)
            break;
        g_autoptr(GString) label = g_string_new(NULL);
        add_id(label, stage, "stage_id", "  stage");
        if (sw_tree_int(stage, "stage_attempt") > 0)
            add_id(label, stage, "stage_attempt", "retry");
        add_time(grid, SW_DIM, label->str, sw_tree_int(stage, "path_ms"), whole_ms);
        g_autoptr(GString) work = g_string_new(NULL);
        add_count(work, stage, "tasks", "task");
        if (sw_tree_text(stage, "work"))
            g_string_append_printf(work, ": %s", sw_tree_text(stage, "work"));
        if (sw_tree_text(stage, "call_site"))
            g_string_append_printf(work, "; %s", sw_tree_text(stage, "call_site"));
        sw_grid_cell(grid, SW_DIM, work->str);
    }
}

static void add_share(GString *list, const sw_tree *work, const char *key, const char *label)
{
    double share = (double)sw_tree_int(work, key) / (double)sw_tree_int(work, "task_ms");
    if (share < 0.05)
        return;
    add_item(list, sw_format_percent(MIN(share, 1)).text);
    g_string_append_printf(list, " %s", label);
}

static void add_bytes(GString *list, const sw_tree *work, const char *key, const char *label)
{
    if (sw_tree_int(work, key) <= 0)
        return;
    add_item(list, sw_format_bytes(sw_tree_int(work, key)).text);
    g_string_append_printf(list, " %s", label);
}

static void put_work(const page *self)
{
    const sw_tree *work = sw_tree_member(self->document, "work");
    if (sw_tree_int(work, "task_ms") <= 0)
        return;
    g_autoptr(GString) line = g_string_new(NULL);
    add_share(line, work, "cpu_ms", "computing");
    add_share(line, work, "gc_ms", "collecting garbage");
    add_share(line, work, "fetch_wait_ms", "waiting for shuffle data");
    add_share(line, work, "other_ms", "in other waits");
    add_share(line, work, "overhead_ms", "starting and ending");
    if (line->len > 0 && sw_tree_int(work, "cpu_ms") > 0)
        put_line(self, 2, g_string_prepend(line, "task time: ")->str);
    g_string_truncate(line, 0);
    add_bytes(line, work, "input_bytes", "read");
    add_bytes(line, work, "shuffle_write_bytes", "shuffled");
    add_bytes(line, work, "disk_spill_bytes", "spilled");
    add_bytes(line, work, "output_bytes", "written");
    if (line->len > 0)
        put_line(self, 2, g_string_prepend(line, "data: ")->str);
}

static void put_parts(const page *self)
{
    int64_t whole_ms = sw_tree_int(sw_tree_member(self->document, "run"), "duration_ms");
    if (whole_ms <= 0)
        return;
    put_heading(self, "Where the time went", NULL);
    g_autoptr(sw_grid) grid = sw_grid_new("lrrl");
    const sw_tree *parts = sw_tree_member(self->document, "parts");
    for (size_t i = 0; i < sw_tree_length(parts); i++) {
        const sw_tree *part = sw_tree_item(parts, i);
        if (sw_tree_int(part, "duration_ms") <= 0)
            continue;
        add_time(grid, SW_PLAIN, sw_tree_text(part, "label"), sw_tree_int(part, "duration_ms"), whole_ms);
        g_autofree char *bar = g_strnfill((size_t)lround(BAR_WIDTH * real_of(part, "share")), '#');
        sw_grid_cell(grid, SW_CYAN, bar);
        if (g_str_equal(sw_tree_text(part, "part"), "stages"))
            add_critical_path(self, grid, whole_ms);
    }
    sw_grid_put(self->out, self->style, 2, grid);
    put_work(self);
}

static void put_finding_line(const page *self, const sw_tree *finding)
{
    const char *severity = sw_tree_text(finding, "severity");
    sw_colour colour = sw_severity_colour(sw_severity_of(severity));
    sw_putf(self->out, self->style, colour, "  %s[%s]", severity, sw_tree_text(finding, "rule"));
    g_string_append(self->out, ": ");
    sw_put_block(self->out, self->style, 4, sw_tree_text(finding, "message"));
}

static void put_cause(const page *self, const sw_tree *cause)
{
    put_finding_line(self, cause);
    if (sw_tree_int(cause, "recoverable_ms") != SW_UNKNOWN) {
        g_autoptr(GString) wins = g_string_new(NULL);
        g_string_printf(wins, "%s%s", sw_saving_qualifier(sw_tree_member(cause, "evidence")),
                        duration_of(cause, "recoverable_ms").text);
        if (sw_tree_int(cause, "recoverable_ms") < sw_tree_int(cause, "alone_ms") / 10 * 9)
            g_string_append_printf(wins, " once the larger causes are fixed, %s alone",
                                   duration_of(cause, "alone_ms").text);
        put_labelled(self, "wins", wins->str);
    }
    g_autoptr(GString) place = g_string_new(NULL);
    add_id(place, cause, "stage_id", "stage");
    add_id(place, cause, "execution_id", "query");
    add_item(place, sw_tree_text(cause, "operator"));
    add_item(place, sw_tree_text(cause, "call_site"));
    put_labelled(self, "where", place->str);
    const sw_tree *details = sw_tree_member(cause, "details");
    for (size_t i = 0; YAJL_IS_OBJECT(details) && i < details->u.object.len; i++)
        put_labelled(self, details->u.object.keys[i], sw_tree_text(details, details->u.object.keys[i]));
    put_labelled(self, "fix", sw_tree_text(cause, "fix"));
}

/* So that nothing is hidden, the causes past the first few still get a line each. */
static void put_causes(const page *self)
{
    const sw_tree *causes = sw_tree_member(self->document, "causes");
    if (sw_tree_length(causes) > 0)
        put_heading(self, "Causes", shown_of(self, causes) < sw_tree_length(causes) ? "--full gives every fix" : NULL);
    for (size_t i = 0; i < sw_tree_length(causes); i++)
        (i < shown_of(self, causes) ? put_cause : put_finding_line)(self, sw_tree_item(causes, i));
}

static void put_write_findings(const page *self)
{
    const sw_tree *findings = sw_tree_member(self->document, "write_findings");
    if (sw_tree_length(findings) > 0)
        put_heading(self, "Writes", "`sparkwright check` says more");
    for (size_t i = 0; i < shown_of(self, findings); i++)
        put_finding_line(self, sw_tree_item(findings, i));
    put_more(self, findings);
}

static void add_size_row(sw_grid *grid, const sw_tree *sizes, size_t margin, const char *label, const char *key)
{
    sw_grid_cell(grid, SW_PLAIN, label);
    for (size_t i = margin; i < sw_tree_length(sizes) - margin; i++) {
        const sw_tree *size = sw_tree_item(sizes, i);
        bool current = YAJL_IS_TRUE(sw_tree_member(size, "current"));
        sw_colour colour = current ? SW_BOLD : SW_PLAIN;
        int64_t value = sw_tree_int(size, key);
        double hours = (double)value / 3600000;
        if (g_str_equal(key, "count"))
            sw_grid_cellf(grid, colour, current ? "[%s]" : "%s", sw_format_count(value).text);
        else if (g_str_equal(key, "core_ms"))
            sw_grid_cellf(grid, colour, "%.*f", hours < 0.1 ? 4 : hours < 100 ? 2 : 0, hours);
        else
            sw_grid_cell(grid, colour, sw_format_duration(value).text);
    }
}

/* A table of equal times says less than one sentence does. */
static void put_sizes(const page *self, const sw_tree *model)
{
    const sw_tree *sizes = sw_tree_member(model, "sizes");
    const sw_tree *smallest = sw_tree_item(sizes, 0);
    const sw_tree *largest = sw_tree_item(sizes, sw_tree_length(sizes) - 1);
    if (!self->full && sw_tree_int(smallest, "duration_ms") / 21 * 20 <= sw_tree_int(largest, "duration_ms")) {
        g_autofree char *line = g_strdup_printf(
            "The size hardly matters: %s with %s %s, and %s with %s.", duration_of(largest, "duration_ms").text,
            sw_format_count(sw_tree_int(largest, "count")).text, sw_tree_text(model, "unit"),
            duration_of(smallest, "duration_ms").text, sw_format_count(sw_tree_int(smallest, "count")).text);
        put_line(self, 2, line);
        return;
    }
    size_t margin = self->style->width > 0 && self->style->width < WIDTH_OF_ALL_SIZES && sw_tree_length(sizes) > 5;
    g_autofree char *alignments = g_strnfill(1 + sw_tree_length(sizes) - 2 * margin, 'r');
    alignments[0] = 'l';
    g_autoptr(sw_grid) grid = sw_grid_new(alignments);
    add_size_row(grid, sizes, margin, sw_tree_text(model, "unit"), "count");
    add_size_row(grid, sizes, margin, "time", "duration_ms");
    add_size_row(grid, sizes, margin, "core-hours", "core_ms");
    sw_grid_put(self->out, self->style, 2, grid);
}

static void put_what_if(const page *self)
{
    const sw_tree *model = sw_tree_member(self->document, "what_if");
    bool worth_showing = self->full || (!has_root_error(self) && sw_tree_int(model, "simulated_ms") >= SHORT_RUN_MS);
    if (!YAJL_IS_OBJECT(model) || !worth_showing)
        return;
    g_autofree char *accuracy =
        g_strdup_printf("simulated; off by %.1f%% on the run as it was", 100 * fabs(real_of(model, "model_error")));
    put_heading(self, "What if", accuracy);
    put_sizes(self, model);

    const sw_tree *without = sw_tree_member(model, "without");
    g_autoptr(GString) line = g_string_new(NULL);
    for (size_t i = 0; i < shown_of(self, without); i++) {
        const sw_tree *one = sw_tree_item(without, i);
        g_string_append_printf(line, "%s %s: %s", i ? ";" : "without", sw_tree_text(one, "rule"),
                               duration_of(one, "duration_ms").text);
    }
    if (sw_tree_length(without) > 1)
        g_string_append_printf(line, "; all: %s",
                               duration_of(sw_tree_member(model, "without_all"), "duration_ms").text);
    if (line->len > 0)
        put_line(self, 2, line->str);
}

static void add_measure(sw_grid *grid, const sw_tree *measure)
{
    const char *unit = sw_tree_text(measure, "unit");
    sw_figure (*format)(int64_t) = g_str_equal(unit, "ms")      ? sw_format_duration
                                   : g_str_equal(unit, "bytes") ? sw_format_bytes
                                                                : sw_format_count;
    int64_t now = sw_tree_int(measure, "now");
    int64_t usual = sw_tree_int(measure, "usual");
    bool unusual = sw_tree_int(measure, "unusual") > 0;
    sw_grid_cell(grid, SW_PLAIN, sw_tree_text(measure, "name"));
    sw_grid_cell(grid, unusual ? SW_YELLOW : SW_PLAIN, format(now).text);
    sw_grid_cellf(grid, SW_DIM, "usually %s", format(usual).text);
    if (unusual && usual > 0 && now > 0)
        sw_grid_cellf(grid, SW_YELLOW, "%.*fx", now < usual ? 2 : 1, (double)now / (double)usual);
    else
        sw_grid_cell(grid, SW_PLAIN, "");
}

static void put_usual(const page *self)
{
    const sw_tree *usual = sw_tree_member(self->document, "usual");
    const sw_tree *measures = sw_tree_member(usual, "measures");
    if (sw_tree_length(measures) == 0)
        return;
    put_heading(self, "Against the job's usual runs",
                sw_format_counted(sw_tree_int(usual, "runs"), "earlier run", NULL).text);
    g_autoptr(sw_grid) grid = sw_grid_new("lrlr");
    for (size_t i = 0; i < sw_tree_length(measures); i++)
        if (i == 0 || self->full || sw_tree_int(sw_tree_item(measures, i), "unusual") > 0)
            add_measure(grid, sw_tree_item(measures, i));
    sw_grid_put(self->out, self->style, 2, grid);

    const sw_tree *rules = sw_tree_member(usual, "new_causes");
    g_autoptr(GString) line = g_string_new(NULL);
    for (size_t i = 0; i < sw_tree_length(rules); i++)
        add_item(line, text_at(rules, i));
    if (line->len > 0)
        put_line(self, 2, g_string_prepend(line, "new in this run: ")->str);
    const sw_tree *settings = sw_tree_member(usual, "changed_settings");
    for (size_t i = 0; i < shown_of(self, settings); i++) {
        const sw_tree *setting = sw_tree_item(settings, i);
        const char *now = sw_tree_text(setting, "now");
        const char *before = sw_tree_text(setting, "before");
        g_string_printf(line, "%s is %s, and was %s", sw_tree_text(setting, "key"), now ? now : "not set",
                        before ? before : "not set");
        put_line(self, 2, line->str);
    }
    put_more(self, settings);
}

void sw_explain_put(GString *out, const sw_style *style, const char *json, bool full)
{
    g_autoptr(sw_tree) document = sw_tree_parse(json);
    page self = {out, style, document, full};
    put_title(&self);
    if (has_root_error(&self))
        put_root_error(&self);
    put_parts(&self);
    put_causes(&self);
    put_other_errors(&self);
    put_write_findings(&self);
    put_usual(&self);
    put_what_if(&self);
}
