/* Proves that files repeat rows which stay: by their bytes where those are equal, else by their rows, on Spark. */
#include "base/embedded.h"
#include "base/json_tree.h"
#include "base/scratch_folder.h"
#include "base/units.h"
#include "writer/repair/remedies.h"
#include "writer/repair/table.h"
#include "writer/spark.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

static char *likeness(const sw_entry *file, bool by_hash)
{
    return g_strdup_printf("%" G_GINT64_FORMAT " %s %.*s", file->size, by_hash ? file->sha256 : "",
                           (int)sw_folder_length(file->path), file->path);
}

/* Each twin serves once, or two equal files that leave could lean on one that stays. */
static bool each_has_twin(const GPtrArray *leaving, const GPtrArray *staying, bool by_hash)
{
    g_autoptr(GHashTable) spare = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < staying->len + leaving->len; i++) {
        bool stays = i < staying->len;
        char *key = likeness(stays ? staying->pdata[i] : leaving->pdata[i - staying->len], by_hash);
        int count = GPOINTER_TO_INT(g_hash_table_lookup(spare, key)) + (stays ? 1 : -1);
        g_hash_table_insert(spare, key, GINT_TO_POINTER(count));
        if (count < 0)
            return false;
    }
    return true;
}

/*
 * Links each file as rows/_side=SIDE/_folder=HASH/N.SUFFIX, so that Spark gives every row its side and its folder as
 * columns. The suffix names the codec.
 */
static sw_status link_side(const char *scratch, const char *side, const GPtrArray *files, sw_error *error)
{
    for (guint i = 0; i < files->len; i++) {
        const char *path = ((sw_entry *)files->pdata[i])->path;
        size_t length = sw_folder_length(path);
        g_autofree char *hash = g_compute_checksum_for_string(G_CHECKSUM_SHA256, path, (gssize)length);
        g_autofree char *folder = g_strdup_printf("%s/rows/_side=%s/_folder=%s", scratch, side, hash);
        const char *suffix = strrchr(path + length, '.');
        g_autofree char *link = g_strdup_printf("%s/%u%s", folder, i, suffix ? suffix : "");
        g_autofree char *file = g_build_filename(scratch, "table", path, NULL);
        if (g_mkdir_with_parents(folder, 0700) != 0 || symlink(file, link) != 0)
            return sw_fail(error, SW_ERROR_IO, "%s: %s", link, g_strerror(errno));
    }
    return SW_OK;
}

static sw_status write_job(const char *scratch, const sw_repair_site *site, const sw_logged_write_row *write,
                           sw_error *error)
{
    g_autoptr(GString) out = g_string_new(NULL);
    sw_json *settings = sw_job_settings(out, write);
    sw_json_int(settings, "from_ms", write->run_started_at == SW_UNKNOWN ? write->started_at : write->run_started_at);
    sw_json_int(settings, "until_ms", write->ended_at);
    sw_json_array(settings, "ignored");
    for (const char *const *name = site->request->ignored_columns; name && *name; name++)
        sw_json_text(settings, NULL, *name);
    sw_json_array_end(settings);
    sw_job_settings_end(settings);
    g_autoptr(sw_folder) folder = NULL;
    SW_TRY(sw_folder_new(scratch, &folder, error));
    SW_TRY(folder->actions->write(folder, "table_folder.py", sw_embedded("src/writer/repair/table_folder.py"), error));
    return folder->actions->write(folder, "job.json", out->str, error);
}

static void read_verdict(const sw_tree *verdict, const sw_logged_write_row *write, sw_remedy *remedy)
{
    int64_t rows = sw_tree_int(verdict, "rows"), unmatched = sw_tree_int(verdict, "unmatched");
    const char *ignored = sw_tree_text(verdict, "ignored"), *failure = sw_tree_text(verdict, "error");
    if (!ignored || rows < 0 || unmatched < 0)
        sw_remedy_refuse(remedy, "the files differ in their bytes, and Spark could not compare their rows: %s",
                         failure ? failure : "it gave no verdict");
    else if (unmatched > 0)
        sw_remedy_refuse(remedy,
                         "%s of their %s have no twin that stays; if they differ only in a column such as a batch id, "
                         "name it with --ignore-column",
                         sw_format_count(unmatched).text, sw_format_counted(rows, "row", NULL).text);
    else if (write->files != SW_UNKNOWN && write->rows != SW_UNKNOWN && rows != write->rows)
        sw_remedy_refuse(remedy, "Spark reads %s in the files, and the log says %s",
                         sw_format_counted(rows, "row", NULL).text, sw_format_count(write->rows).text);
    else
        sw_remedy_detail(remedy, "proof", "Spark found a twin that stays for each of %s%s%s",
                         sw_format_counted(rows, "row", NULL).text, *ignored ? ", equal but for " : "", ignored);
}

static sw_status prove_by_rows(const sw_repair_site *site, const sw_logged_write_row *write, const GPtrArray *leaving,
                               const GPtrArray *staying, sw_remedy *remedy, sw_error *error)
{
    if (!sw_job_can_read(write)) {
        sw_remedy_refuse(remedy, "the files differ in their bytes, and their rows are in no format that is compared");
        return SW_OK;
    }
    g_autofree char *program = NULL;
    sw_error no_spark = {0};
    if (sw_spark_find(&program, &no_spark) != SW_OK) {
        sw_remedy_refuse(remedy, "the files differ in their bytes, so Spark has to compare their rows: %s",
                         no_spark.message);
        return SW_OK;
    }
    g_autoptr(sw_scratch_folder) scratch = NULL;
    SW_TRY(sw_scratch_folder_new(&scratch, error));
    const sw_folder *table = site->quarantine->table;
    g_autofree char *copy = g_build_filename(scratch, "table", NULL);
    SW_TRY(table->actions->fetch(table, leaving, copy, error));
    if (table->remote)
        SW_TRY(table->actions->fetch(table, staying, copy, error));
    SW_TRY(link_side(scratch, "leaves", leaving, error));
    SW_TRY(link_side(scratch, "stays", staying, error));
    SW_TRY(write_job(scratch, site, write, error));
    const char *options[] = {"--master",
                             "local[*]",
                             "--deploy-mode",
                             "client",
                             "--conf",
                             "spark.ui.enabled=false",
                             "--conf",
                             "spark.eventLog.enabled=false",
                             NULL};
    SW_TRY(sw_spark_submit(&(sw_spark_job){"src/writer/repair/prove.py", scratch, options, NULL}, error));

    g_autofree char *path = g_build_filename(scratch, "verdict.json", NULL), *answer = NULL;
    g_autoptr(sw_tree) verdict = g_file_get_contents(path, &answer, NULL, NULL) ? sw_tree_parse(answer) : NULL;
    read_verdict(verdict, write, remedy);
    return SW_OK;
}

sw_status sw_prove_repeat(const sw_repair_site *site, const sw_logged_write_row *write, const GPtrArray *leaving,
                          const GPtrArray *staying, sw_remedy *remedy, sw_error *error)
{
    if (each_has_twin(leaving, staying, false)) {
        SW_TRY(sw_folder_hash(site->quarantine->table, leaving, error));
        SW_TRY(sw_folder_hash(site->quarantine->table, staying, error));
        if (each_has_twin(leaving, staying, true)) {
            sw_remedy_detail(remedy, "proof", "each has the same bytes as a file that stays in its partition");
            return SW_OK;
        }
    }
    return prove_by_rows(site, write, leaving, staying, remedy, error);
}
