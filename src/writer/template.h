/*
 * Fills an embedded template of code with the members of a JSON object. The template's name gives its language:
 * NAME.py.in, NAME.scala.in, NAME.sql.in, NAME.sh.in or NAME.txt.in. Every value is quoted for that language.
 *
 *     {{key}}           a literal; an array gives its items, with commas between them
 *     {{key|name}}      a column's name: an identifier in SQL, elsewhere a literal that `col()` reads as that name
 *     {{key|table}}     the same for an array that holds the parts of one name
 *     {{key|glob}}      a literal that a reader takes as that very path
 *     {{key|code}}      as it is; never for text from a log
 *     {{>name|sql}}     NAME.sql.in as a literal
 *
 * base/template.h has the other tags.
 */
#ifndef SW_WRITER_TEMPLATE_H
#define SW_WRITER_TEMPLATE_H

#include "base/error.h"

sw_status sw_template_fill(GString *out, const char *path, const char *values_json, sw_error *error);

#endif
