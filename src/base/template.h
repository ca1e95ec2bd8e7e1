/*
 * Fills an embedded template from a JSON document. How a value is written, and so escaped, is up to the dialect.
 *
 *     {{a.b}} {{a|filter}}   a value, sought in the present item and then outward; {{.}} is the item
 *     {{#key}}..{{/key}}     once for each item of an array; for any other value, once if it is set
 *     {{#key|10}}..{{/}}     the same for its first items; {{#key|pairs}} gives each member as {{key}} and {{value}}
 *     {{?key}}..{{/key}}     once if it is set: not missing, null, false, 0, "" or []
 *     {{^key}}..{{/key}}     once if it is not; {{^last}} is for separators
 *     {{@filter}}..{{/}}     what it holds, filled and handed to the dialect
 *     {{>name}}              the template of that name with the same folder and suffixes, indented as a lone tag is
 *     {{>name|kind}}         the one whose first suffix is `kind`, filled and handed to the dialect
 *
 * {{/}} closes any section. A line that holds only a section's tag leaves nothing.
 */
#ifndef SW_BASE_TEMPLATE_H
#define SW_BASE_TEMPLATE_H

#include "base/error.h"
#include "base/json_tree.h"

typedef struct {
    GString *out;
    const char *path; /* of the template that holds the tag */
    const char *filter;
    const void *context;
} sw_slot;

typedef struct {
    void (*put_value)(const sw_slot *slot, const sw_tree *value);
    void (*put_filled)(const sw_slot *slot, const char *text);
    const void *context;
} sw_dialect;

/* A value that the document lacks is an error. */
sw_status sw_fill(GString *out, const sw_dialect *dialect, const char *path, const char *document, sw_error *error);

#endif
