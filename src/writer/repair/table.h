/* What a listing says of a table. */
#ifndef SW_WRITER_REPAIR_TABLE_H
#define SW_WRITER_REPAIR_TABLE_H

#include "writer/repair/folder.h"

/* Lists a table, and refuses one that shows a write in progress or whose files something else keeps track of. */
sw_status sw_table_list(const sw_folder *table, GPtrArray **listing, sw_error *error);

/* Whether Spark reads the file as part of the table. */
bool sw_is_data_file(const char *path);

/* The length of a path's folder part, with its last slash. */
size_t sw_folder_length(const char *path);

/* A digest of the names, sizes and times of the data files, without those in `leaving`. Free it with g_free. */
char *sw_table_digest(const GPtrArray *listing, const GPtrArray *leaving);

#endif
