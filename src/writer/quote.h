/* Text from a log, as it must be spelt to stay text in generated code. The text is UTF-8; so is the result. */
#ifndef SW_WRITER_QUOTE_H
#define SW_WRITER_QUOTE_H

#include <glib.h>
#include <stdbool.h>

typedef enum {
    SW_CODE_PYTHON,
    SW_CODE_SCALA,
    SW_CODE_SQL, /* Spark's */
    SW_CODE_SHELL,
    SW_CODE_PROSE, /* whose literals are as in a comment */
} sw_code;

/* Each appends to `out`, and never a line break or a character that cannot be seen. */
void sw_quote_literal(GString *out, sw_code code, const char *text);

/* For a line comment in any of the languages. What would end or extend the comment is shown as an escape. */
void sw_quote_comment(GString *out, const char *text);

/* One part of a name, as Spark's parser and `col()` read it. The result still needs one of the others. */
void sw_quote_name_part(GString *out, const char *part);

/* A name made by sw_quote_name_part, where SQL expects a table or a column. */
void sw_quote_sql_name(GString *out, const char *name);

/* If not, sw_quote_sql_name needs IDENTIFIER(), which Spark 3.5 does not take in a list of columns. */
bool sw_fits_backquotes(const char *name);

#define SW_GLOB_CHARACTERS "{}[]*?\\"

/* A path that Spark's readers take literally rather than as a pattern. It too needs one of the others. */
void sw_quote_glob(GString *out, const char *path);

#endif
