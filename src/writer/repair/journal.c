#include "writer/repair/journal.h"

#include "base/json.h"
#include "base/json_tree.h"
#include "base/unknown.h"

#include <string.h>

static const char *const state_names[] = {"moving", "done", "undoing", "undone"};

static void repair_free(void *data)
{
    sw_journal_repair *repair = data;
    g_free(repair->staying);
    g_ptr_array_unref(repair->writes);
    g_ptr_array_unref(repair->moves);
    g_ptr_array_unref(repair->twins);
    g_free(repair);
}

sw_journal *sw_journal_new(const char *target)
{
    sw_journal *journal = g_new(sw_journal, 1);
    *journal = (sw_journal){g_strdup(target), g_ptr_array_new_with_free_func(repair_free)};
    return journal;
}

void sw_journal_free(sw_journal *journal)
{
    if (!journal)
        return;
    g_free(journal->target);
    g_ptr_array_unref(journal->repairs);
    g_free(journal);
}

sw_journal_repair *sw_journal_add(sw_journal *journal)
{
    sw_journal_repair *repair = g_new(sw_journal_repair, 1);
    *repair = (sw_journal_repair){SW_REPAIR_MOVING, false,           NULL, g_ptr_array_new_with_free_func(g_free),
                                  sw_entries_new(), sw_entries_new()};
    g_ptr_array_add(journal->repairs, repair);
    return repair;
}

static bool read_entries(const sw_tree *array, bool hashed, GPtrArray *entries)
{
    for (size_t i = 0; i < sw_tree_length(array); i++) {
        const sw_tree *item = sw_tree_item(array, i);
        const char *path = sw_tree_text(item, "path"), *sha256 = sw_tree_text(item, "sha256");
        int64_t size = sw_tree_int(item, "size"), modified_at = sw_tree_int(item, "modified_at");
        if (!path || !sw_path_stays_inside(path) || size < 0 || modified_at < 0 || (hashed && !sha256))
            return false;
        sw_entries_add(entries, path, size, modified_at)->sha256 = g_strdup(sha256);
    }
    return entries->len > 0;
}

static bool read_repair(const sw_tree *item, sw_journal_repair *repair)
{
    size_t state = 0;
    while (state < G_N_ELEMENTS(state_names) && g_strcmp0(sw_tree_text(item, "state"), state_names[state]) != 0)
        state++;
    if (state == G_N_ELEMENTS(state_names))
        return false;
    repair->state = (sw_repair_state)state;
    repair->recorded = true;
    repair->staying = g_strdup(sw_tree_text(item, "staying"));
    const sw_tree *writes = sw_tree_member(item, "writes");
    for (size_t i = 0; i < sw_tree_length(writes); i++) {
        const sw_tree *name = sw_tree_item(writes, i);
        if (!YAJL_IS_STRING(name))
            return false;
        g_ptr_array_add(repair->writes, g_strdup(name->u.string));
    }
    return repair->staying && read_entries(sw_tree_member(item, "moves"), true, repair->moves) &&
           read_entries(sw_tree_member(item, "twins"), false, repair->twins);
}

sw_status sw_journal_parse(const char *name, const char *text, sw_journal **journal, sw_error *error)
{
    g_autoptr(sw_tree) root = sw_tree_parse(text);
    int64_t version = sw_tree_int(root, "version");
    if (version != SW_UNKNOWN && version != SW_JOURNAL_VERSION)
        return sw_fail(error, SW_ERROR_INPUT, "%s has version %" G_GINT64_FORMAT ", and this program reads version %d",
                       name, version, SW_JOURNAL_VERSION);
    const char *target = sw_tree_text(root, "target");
    const sw_tree *repairs = sw_tree_member(root, "repairs");
    if (version == SW_UNKNOWN || !target || !YAJL_IS_ARRAY(repairs))
        return sw_fail(error, SW_ERROR_INPUT, "%s is damaged, or is no journal of repairs", name);

    g_autoptr(sw_journal) read = sw_journal_new(target);
    for (size_t i = 0; i < sw_tree_length(repairs); i++)
        if (!read_repair(sw_tree_item(repairs, i), sw_journal_add(read)))
            return sw_fail(error, SW_ERROR_INPUT, "%s: repair %zu is damaged, or names a file outside the target", name,
                           i + 1);
    *journal = g_steal_pointer(&read);
    return SW_OK;
}

static void put_entries(sw_json *json, const char *key, const GPtrArray *entries)
{
    sw_json_array(json, key);
    for (guint i = 0; i < entries->len; i++) {
        const sw_entry *entry = entries->pdata[i];
        sw_json_object(json, NULL);
        sw_json_text(json, "path", entry->path);
        sw_json_int(json, "size", entry->size);
        sw_json_int(json, "modified_at", entry->modified_at);
        sw_json_text(json, "sha256", entry->sha256);
        sw_json_object_end(json);
    }
    sw_json_array_end(json);
}

char *sw_journal_format(const sw_journal *journal)
{
    GString *out = g_string_new(NULL);
    sw_json *json = sw_json_new(out, true);
    sw_json_object(json, NULL);
    sw_json_int(json, "version", SW_JOURNAL_VERSION);
    sw_json_text(json, "target", journal->target);
    sw_json_array(json, "repairs");
    for (guint i = 0; i < journal->repairs->len; i++) {
        const sw_journal_repair *repair = journal->repairs->pdata[i];
        sw_json_object(json, NULL);
        sw_json_text(json, "state", state_names[repair->state]);
        sw_json_text(json, "staying", repair->staying);
        sw_json_array(json, "writes");
        for (guint write = 0; write < repair->writes->len; write++)
            sw_json_text(json, NULL, repair->writes->pdata[write]);
        sw_json_array_end(json);
        put_entries(json, "moves", repair->moves);
        put_entries(json, "twins", repair->twins);
        sw_json_object_end(json);
    }
    sw_json_array_end(json);
    sw_json_object_end(json);
    sw_json_free(json);
    return g_string_free(out, FALSE);
}
