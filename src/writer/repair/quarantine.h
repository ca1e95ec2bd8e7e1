/* Moves files between a table and its quarantine, so that a kill at any moment loses nothing. */
#ifndef SW_WRITER_REPAIR_QUARANTINE_H
#define SW_WRITER_REPAIR_QUARANTINE_H

#include "writer/repair/journal.h"

typedef struct {
    sw_folder *table;
    sw_folder *folder;
    sw_journal *journal;
    int lock;
} sw_quarantine;

/* Reads the journal, and makes nothing. Without `place`, the quarantine is _quarantine/NAME beside the table. */
sw_status sw_quarantine_open(const char *table, const char *place, sw_quarantine **quarantine, sw_error *error);
void sw_quarantine_close(sw_quarantine *quarantine);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(sw_quarantine, sw_quarantine_close)

/* The last repair that is not undone, or NULL. */
sw_journal_repair *sw_quarantine_latest(const sw_quarantine *quarantine);

/* Where a repair's files wait. */
sw_folder *sw_quarantine_cell(const sw_quarantine *quarantine, const sw_journal_repair *repair);

/*
 * These carry a repair of the journal to its end, or back to its start, from wherever it stopped. Without `apply` they
 * only check that they could.
 */
sw_status sw_quarantine_finish(sw_quarantine *quarantine, sw_journal_repair *repair, bool apply, sw_error *error);
sw_status sw_quarantine_undo(sw_quarantine *quarantine, sw_journal_repair *repair, bool apply, sw_error *error);

#endif
