/* Writes JSON onto a string. `key` is NULL in an array and at the top. */
#ifndef SW_BASE_JSON_H
#define SW_BASE_JSON_H

#include <glib.h>
#include <sqlite3.h>
#include <stdbool.h>
#include <stdint.h>

typedef struct sw_json sw_json;

/* An indented document ends with a newline. */
sw_json *sw_json_new(GString *out, bool indented);
void sw_json_free(sw_json *json);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(sw_json, sw_json_free)

void sw_json_object(sw_json *json, const char *key);
void sw_json_object_end(sw_json *json);
void sw_json_array(sw_json *json, const char *key);
void sw_json_array_end(sw_json *json);

/* NULL, SW_UNKNOWN and a number that is not finite are written as null. Bytes that are not UTF-8 are replaced. */
void sw_json_text(sw_json *json, const char *key, const char *value);
void sw_json_int(sw_json *json, const char *key, int64_t value);
void sw_json_real(sw_json *json, const char *key, double value);
void sw_json_bool(sw_json *json, const char *key, bool value);

/* An array of the texts, which are ended by NULL. */
void sw_json_texts(sw_json *json, const char *key, const char *const *texts);

/* A value that is JSON already. */
void sw_json_raw(sw_json *json, const char *key, const char *value);

/* A column of a query's present row, by its type. */
void sw_json_column(sw_json *json, const char *key, sqlite3_stmt *query, int column);

/* The same as a member of the open object. Under the name NAME_json, the column holds the JSON of member NAME. */
void sw_json_member(sw_json *json, const char *name, sqlite3_stmt *query, int column);

/* Every column of the present row as a member, by its name. */
void sw_json_columns(sw_json *json, sqlite3_stmt *query);

#endif
