#include "writer/repair/quarantine.h"

#include "writer/repair/table.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

/* NULL for the root of a disk or a bucket, which has nothing beside it. */
static char *default_place(const char *typed, const sw_folder *table)
{
    const char *last = strrchr(sw_folder_identity(table), '/');
    if (!last || !last[1])
        return NULL;
    const char *name = table->remote ? typed : table->address;
    return g_strdup_printf("%.*s/_quarantine%s", (int)(g_strrstr(name, last) - name), name, last);
}

static dev_t device_of(const char *path)
{
    struct stat status;
    if (stat(path, &status) == 0)
        return status.st_dev;
    g_autofree char *parent = g_path_get_dirname(path);
    return device_of(parent);
}

/* Two spellings of one remote folder could hide that the quarantine lies in the table. */
static bool has_detour(const sw_folder *folder)
{
    const char *path = sw_folder_identity(folder);
    return folder->remote && *path && !sw_path_stays_inside(path);
}

static sw_status check_places(const sw_folder *table, const sw_folder *folder, sw_error *error)
{
    if (has_detour(table) || has_detour(folder))
        return sw_fail(error, SW_ERROR_USAGE, "name %s and its quarantine without //, . or ..", table->name);
    if (sw_folder_holds(table, folder) || sw_folder_holds(folder, table))
        return sw_fail(error, SW_ERROR_USAGE, "the quarantine %s must lie outside %s, and not hold it", folder->name,
                       table->name);
    if (table->remote != folder->remote || (!table->remote && device_of(table->address) != device_of(folder->address)))
        return sw_fail(error, SW_ERROR_USAGE,
                       "the quarantine %s is not on the file system of %s: name one that is, with --quarantine",
                       folder->name, table->name);
    return SW_OK;
}

/* The folder itself is locked, so a kill leaves no lock behind. An object store has nothing to lock. */
static sw_status lock_table(sw_quarantine *quarantine, sw_error *error)
{
    if (!quarantine->table->remote)
        quarantine->lock = open(quarantine->table->address, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (quarantine->lock >= 0 && flock(quarantine->lock, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK)
        return sw_fail(error, SW_ERROR_USAGE, "another repair is working on %s", quarantine->table->name);
    return SW_OK;
}

static sw_status load_journal(sw_quarantine *quarantine, sw_error *error)
{
    const sw_folder *folder = quarantine->folder;
    g_autoptr(GPtrArray) listing = NULL;
    SW_TRY(sw_folder_list(folder, &listing, error));
    if (!sw_entries_find(listing, SW_JOURNAL_FILE)) {
        quarantine->journal = sw_journal_new(sw_folder_identity(quarantine->table));
        return SW_OK;
    }
    g_autoptr(GString) text = g_string_new(NULL);
    g_autofree char *name = g_strconcat(folder->name, "/" SW_JOURNAL_FILE, NULL);
    SW_TRY(folder->actions->read(folder, SW_JOURNAL_FILE, text, error));
    SW_TRY(sw_journal_parse(name, text->str, &quarantine->journal, error));
    if (strcmp(quarantine->journal->target, sw_folder_identity(quarantine->table)) != 0)
        return sw_fail(error, SW_ERROR_USAGE, "%s is the journal of another target, %s", name,
                       quarantine->journal->target);
    return SW_OK;
}

sw_status sw_quarantine_open(const char *table, const char *place, sw_quarantine **quarantine, sw_error *error)
{
    g_autoptr(sw_quarantine) opened = g_new0(sw_quarantine, 1);
    opened->lock = -1;
    SW_TRY(sw_folder_new(table, &opened->table, error));
    if (strchr(opened->table->name + sw_folder_length(opened->table->name), '='))
        return sw_fail(error, SW_ERROR_USAGE, "%s is a partition: name its table's folder", opened->table->name);
    g_autofree char *beside = default_place(table, opened->table);
    if (!place && !beside)
        return sw_fail(error, SW_ERROR_USAGE, "%s has no folder beside it: name one with --quarantine",
                       opened->table->name);
    SW_TRY(sw_folder_new(place ? place : beside, &opened->folder, error));
    SW_TRY(check_places(opened->table, opened->folder, error));
    SW_TRY(lock_table(opened, error));
    SW_TRY(load_journal(opened, error));
    *quarantine = g_steal_pointer(&opened);
    return SW_OK;
}

void sw_quarantine_close(sw_quarantine *quarantine)
{
    if (!quarantine)
        return;
    if (quarantine->lock >= 0)
        close(quarantine->lock);
    sw_folder_free(quarantine->table);
    sw_folder_free(quarantine->folder);
    sw_journal_free(quarantine->journal);
    g_free(quarantine);
}

sw_journal_repair *sw_quarantine_latest(const sw_quarantine *quarantine)
{
    for (guint i = quarantine->journal->repairs->len; i-- > 0;) {
        sw_journal_repair *repair = quarantine->journal->repairs->pdata[i];
        if (repair->state != SW_REPAIR_UNDONE)
            return repair;
    }
    return NULL;
}

sw_folder *sw_quarantine_cell(const sw_quarantine *quarantine, const sw_journal_repair *repair)
{
    guint index = 0;
    g_ptr_array_find(quarantine->journal->repairs, repair, &index);
    g_autofree char *name = g_strdup_printf("%u", index + 1);
    return sw_folder_child(quarantine->folder, name);
}

static sw_status record(sw_quarantine *quarantine, sw_journal_repair *repair, sw_repair_state state, sw_error *error)
{
    repair->state = state;
    g_autofree char *text = sw_journal_format(quarantine->journal);
    return quarantine->folder->actions->write(quarantine->folder, SW_JOURNAL_FILE, text, error);
}

typedef struct {
    const sw_folder *folder;
    GPtrArray *listing;
} side;

static void side_clear(side *place)
{
    g_clear_pointer(&place->listing, g_ptr_array_unref);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(side, side_clear)

/*
 * Finds the files that have yet to move. A store moves by copying, so a kill can leave one on both sides; it is moved
 * again only if the copy that it will replace has the journal's bytes. With `verify`, so must the file itself.
 */
static sw_status find_waiting(const GPtrArray *moves, const side *from, const side *to, bool verify, GPtrArray *waiting,
                              sw_error *error)
{
    g_autoptr(GPtrArray) replaced = g_ptr_array_new();
    for (guint i = 0; i < moves->len; i++) {
        const sw_entry *move = moves->pdata[i];
        sw_entry *source = sw_entries_find(from->listing, move->path), *copy = sw_entries_find(to->listing, move->path);
        if (!source && !copy)
            return sw_fail(error, SW_ERROR_INPUT, "%s is neither in %s nor in %s", move->path, from->folder->name,
                           to->folder->name);
        if (source)
            g_ptr_array_add(waiting, source);
        if (source && copy)
            g_ptr_array_add(replaced, copy);
    }
    SW_TRY(sw_folder_hash(to->folder, replaced, error));
    if (verify)
        SW_TRY(sw_folder_hash(from->folder, waiting, error));

    const side *sides[] = {from, to};
    for (guint i = 0; i < moves->len; i++) {
        const sw_entry *move = moves->pdata[i];
        for (size_t s = 0; s < G_N_ELEMENTS(sides); s++) {
            const sw_entry *file = sw_entries_find(sides[s]->listing, move->path);
            if (file && (file->size != move->size || (file->sha256 && strcmp(file->sha256, move->sha256) != 0)))
                return sw_fail(error, SW_ERROR_INPUT, "%s/%s is not the file that the journal recorded",
                               sides[s]->folder->name, move->path);
        }
    }
    return SW_OK;
}

static sw_status check_unchanged(const side *table, const sw_journal_repair *repair, bool begun, sw_error *error)
{
    g_autofree char *digest = sw_table_digest(table->listing, repair->moves);
    if (strcmp(digest, repair->staying) == 0)
        return SW_OK;
    return sw_fail(error, SW_ERROR_USAGE, "%s has changed since the proof was made: %s", table->folder->name,
                   begun ? "put the files back with --undo --apply, and repair it again"
                         : "nothing was moved; stop its writers and try again");
}

static sw_status list_sides(side *table, side *cell, sw_error *error)
{
    SW_TRY(sw_table_list(table->folder, &table->listing, error));
    return sw_folder_list(cell->folder, &cell->listing, error);
}

sw_status sw_quarantine_finish(sw_quarantine *quarantine, sw_journal_repair *repair, bool apply, sw_error *error)
{
    g_autoptr(sw_folder) cell_folder = sw_quarantine_cell(quarantine, repair);
    g_auto(side) table = {quarantine->table, NULL}, cell = {cell_folder, NULL};
    g_autoptr(GPtrArray) waiting = g_ptr_array_new();
    SW_TRY(list_sides(&table, &cell, error));
    SW_TRY(check_unchanged(&table, repair, repair->recorded, error));
    SW_TRY(find_waiting(repair->moves, &table, &cell, repair->recorded, waiting, error));
    for (guint i = 0; !repair->recorded && i < repair->moves->len; i++) {
        const sw_entry *move = repair->moves->pdata[i], *file = sw_entries_find(table.listing, move->path);
        if (!file || file->modified_at != move->modified_at)
            return sw_fail(error, SW_ERROR_USAGE, "%s/%s has changed since the proof was made: nothing was moved",
                           table.folder->name, move->path);
    }
    if (!apply)
        return SW_OK;

    SW_TRY(record(quarantine, repair, SW_REPAIR_MOVING, error));
    if (waiting->len)
        SW_TRY(table.folder->actions->move(table.folder, cell.folder, waiting, error));
    g_ptr_array_set_size(waiting, 0);
    SW_TRY(list_sides(&table, &cell, error));
    SW_TRY(check_unchanged(&table, repair, true, error));
    SW_TRY(find_waiting(repair->moves, &table, &cell, false, waiting, error));
    if (waiting->len)
        return sw_fail(error, SW_ERROR_IO, "%s/%s was not moved", table.folder->name,
                       ((sw_entry *)waiting->pdata[0])->path);
    return record(quarantine, repair, SW_REPAIR_DONE, error);
}

sw_status sw_quarantine_undo(sw_quarantine *quarantine, sw_journal_repair *repair, bool apply, sw_error *error)
{
    g_autoptr(sw_folder) cell_folder = sw_quarantine_cell(quarantine, repair);
    g_auto(side) table = {quarantine->table, NULL}, cell = {cell_folder, NULL};
    g_autoptr(GPtrArray) waiting = g_ptr_array_new();
    SW_TRY(list_sides(&table, &cell, error));
    /* An unfinished repair can always be taken back: the rows that it counted on may be the ones that went. */
    for (guint i = 0; repair->state == SW_REPAIR_DONE && i < repair->twins->len; i++) {
        const sw_entry *twin = repair->twins->pdata[i];
        if (!sw_entries_find(table.listing, twin->path))
            return sw_fail(error, SW_ERROR_USAGE,
                           "%s was rewritten after the repair (%s is gone), and the old rows may no longer belong in "
                           "it; they are in %s",
                           table.folder->name, twin->path, cell.folder->name);
    }
    SW_TRY(find_waiting(repair->moves, &cell, &table, true, waiting, error));
    if (!apply)
        return SW_OK;

    SW_TRY(record(quarantine, repair, SW_REPAIR_UNDOING, error));
    if (waiting->len)
        SW_TRY(cell.folder->actions->move(cell.folder, table.folder, waiting, error));
    return record(quarantine, repair, SW_REPAIR_UNDONE, error);
}
