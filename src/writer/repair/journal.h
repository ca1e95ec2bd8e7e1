/* The record of a target's repairs, kept in its quarantine. Where each file is now is read from the folders. */
#ifndef SW_WRITER_REPAIR_JOURNAL_H
#define SW_WRITER_REPAIR_JOURNAL_H

#include "writer/repair/folder.h"

#define SW_JOURNAL_FILE "journal.json"
#define SW_JOURNAL_VERSION 1

typedef enum {
    SW_REPAIR_MOVING,
    SW_REPAIR_DONE,
    SW_REPAIR_UNDOING,
    SW_REPAIR_UNDONE
} sw_repair_state;

/* Its files wait in the quarantine's folder N, where N is its place in the journal, counted from 1. */
typedef struct {
    sw_repair_state state;
    bool recorded;     /* it was read from the journal, so some of its files may have moved */
    char *staying;     /* a digest of the listing of the files that stay */
    GPtrArray *writes; /* the names of the writes whose files it moves */
    GPtrArray *moves;  /* sw_entry, hashed */
    GPtrArray *twins;  /* sw_entry: the files that hold the same rows */
} sw_journal_repair;

typedef struct {
    char *target;
    GPtrArray *repairs;
} sw_journal;

sw_journal *sw_journal_new(const char *target);
void sw_journal_free(sw_journal *journal);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(sw_journal, sw_journal_free)

sw_journal_repair *sw_journal_add(sw_journal *journal);

/* Accepts no path that leads out of a folder. `name` is for messages. */
sw_status sw_journal_parse(const char *name, const char *text, sw_journal **journal, sw_error *error);
char *sw_journal_format(const sw_journal *journal);

#endif
