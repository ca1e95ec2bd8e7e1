#include "report/page.h"

#include "base/embedded.h"
#include "report/layout.h"

#include <string.h>

static void append_files(GString *out, const char *folder, const char *suffix)
{
    size_t count = 0;
    const sw_embedded_file *files = sw_embedded_under(folder, &count);
    for (size_t i = 0; i < count; i++)
        if (g_str_has_suffix(files[i].path, suffix))
            g_string_append(out, files[i].text);
}

static char *base64_sha256(const GString *text)
{
    g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_SHA256);
    g_checksum_update(checksum, (const guchar *)text->str, (gssize)text->len);
    guint8 digest[32];
    gsize length = sizeof digest;
    g_checksum_get_digest(checksum, digest, &length);
    return g_base64_encode(digest, length);
}

static char *render_html(const char *folder, const char *document)
{
    g_autoptr(GString) style = g_string_new(NULL);
    append_files(style, "reports/common/", ".css");
    append_files(style, folder, ".css");
    g_autoptr(GString) script = g_string_new("\n\"use strict\";\n");
    append_files(script, "reports/common/", ".js");
    append_files(script, folder, ".js");
    g_string_append(script, "main();\n");
    g_autofree char *hash = base64_sha256(script);

    /* Without a "<", nothing in the document can end the element that holds it. */
    g_auto(GStrv) pieces = g_strsplit(document, "<", -1);
    g_autofree char *inert = g_strjoinv("\\u003c", pieces);

    GString *page = g_string_new(sw_embedded("reports/page.html"));
    g_string_replace(page, "{{script_hash}}", hash, 1);
    g_string_replace(page, "{{style}}", style->str, 1);
    g_string_replace(page, "{{script}}", script->str, 1);
    g_string_replace(page, "{{document}}", inert, 1); /* last, so that no slot is looked for in it */
    return g_string_free(page, false);
}

sw_status sw_page_render(const char *folder, const char *document, const char *format, char **text, sw_error *error)
{
    if (strcmp(format, "html") == 0) {
        *text = render_html(folder, document);
    } else if (strcmp(format, "json") == 0) {
        *text = g_strdup(document);
    } else if (strcmp(format, "markdown") == 0) {
        g_autofree char *path = g_strconcat(folder, "report.md", NULL);
        g_autoptr(GString) out = g_string_new(NULL);
        SW_TRY(sw_layout_fill(out, NULL, path, document, error));
        *text = g_strdup(out->str);
    } else {
        return sw_fail(error, SW_ERROR_USAGE, "a report cannot be written as %s", format);
    }
    return SW_OK;
}
