/* Turns a write and its recipe into the values that the templates in templates/ read. */
#ifndef SW_WRITER_FIX_VALUES_H
#define SW_WRITER_FIX_VALUES_H

#include "writer/fix/recipe.h"

#define SW_FIX_TEMPLATES "src/writer/fix/templates/"

/*
 * Appends a JSON object to `out`. Returns whether the language has code for the recipe; if not, the values make
 * notes.txt.in say why.
 */
bool sw_recipe_values(GString *out, const sw_logged_write *write, const sw_recipe *recipe, sw_language language);

#endif
