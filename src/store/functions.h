/* The SQL functions that every store has; docs/rules.md lists them. */
#ifndef SW_STORE_FUNCTIONS_H
#define SW_STORE_FUNCTIONS_H

#include "store/sql.h"

void sw_store_add_functions(sw_store *store);

/* An argument as text; NULL for NULL. */
const char *sw_value_text(sqlite3_value *value);

#endif
