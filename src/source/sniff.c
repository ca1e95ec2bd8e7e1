#include "source/sniff.h"

#include <string.h>

enum {
    FIRST_LOOK = 4096,
    SECOND_LOOK = 128 * 1024,
    LAST_LOOK = 4 * 1024 * 1024,
    TAR_MAGIC_OFFSET = 257,
};

typedef struct {
    const char *start, *end;
} span;

static size_t span_length(span text)
{
    return (size_t)(text.end - text.start);
}

static bool starts_with(span text, const char *prefix)
{
    return span_length(text) >= strlen(prefix) && memcmp(text.start, prefix, strlen(prefix)) == 0;
}

static const char *find(span text, const char *needle)
{
    return memmem(text.start, span_length(text), needle, strlen(needle));
}

static span trim_start(span text)
{
    if (starts_with(text, "\xef\xbb\xbf"))
        text.start += 3;
    while (text.start < text.end && g_ascii_isspace(*text.start))
        text.start++;
    return text;
}

static span first_line(span text)
{
    const char *newline = memchr(text.start, '\n', span_length(text));
    return (span){text.start, newline ? newline : text.end};
}

/* What follows the first `"key":`; empty if there is none. */
static span value_of(span text, const char *quoted_key)
{
    const char *key = find(text, quoted_key);
    span rest = trim_start((span){key ? key + strlen(quoted_key) : text.end, text.end});
    return starts_with(rest, ":") ? trim_start((span){rest.start + 1, rest.end}) : (span){text.end, text.end};
}

static bool names_an_event(span text)
{
    span name = value_of(text, "\"Event\"");
    return starts_with(name, "\"SparkListener") || starts_with(name, "\"org.apache.spark.") ||
           starts_with(name, "\"DBCEventLogging") || starts_with(name, "\"com.databricks.");
}

static bool is_event(span line)
{
    return starts_with(line, "{") && names_an_event(line);
}

/* A document may quote an event, so past a bad first line events must be most of the text, unless they are expected. */
static bool holds_events(span text, bool expects_log)
{
    size_t event_bytes = 0;
    for (span rest = text; rest.start < rest.end; rest = trim_start(rest)) {
        span line = first_line(rest);
        if (is_event(line)) {
            if (expects_log || line.start == text.start)
                return true;
            event_bytes += span_length(line);
        }
        rest.start = line.end;
    }
    return event_bytes > span_length(text) / 2;
}

static bool copy_number(span line, const char *quoted_key, char *number, size_t capacity)
{
    span value = value_of(line, quoted_key);
    size_t length = 0;
    while (length < MIN(span_length(value), capacity - 1) && value.start[length] &&
           strchr("0123456789+-.eE", value.start[length]))
        length++;
    memcpy(number, value.start, length);
    number[length] = '\0';
    return length > 0;
}

static sw_content describe_log(span line)
{
    sw_content content = {SW_CONTENT_LOG, "", 0};
    char rollover[10];
    if (starts_with(value_of(line, "\"Event\""), "\"DBCEventLoggingListenerMetadata\"") &&
        copy_number(line, "\"SparkContext Id\"", content.context_id, sizeof content.context_id) &&
        copy_number(line, "\"Rollover Number\"", rollover, sizeof rollover)) {
        content.kind = SW_CONTENT_DATABRICKS_PART;
        content.rollover = g_ascii_strtoll(rollover, NULL, 10);
    }
    return content;
}

/* zip and tar; and xz, bzip2 and LZ4's own frames, which Spark never writes and libarchive decodes. */
static bool is_archive(span bytes)
{
    bool is_tar = span_length(bytes) > TAR_MAGIC_OFFSET &&
                  starts_with((span){bytes.start + TAR_MAGIC_OFFSET, bytes.end}, "ustar") &&
                  memchr(bytes.start, '\0', TAR_MAGIC_OFFSET);
    bool is_bzip2 = starts_with(bytes, "BZh") && span_length(bytes) > 4 &&
                    starts_with((span){bytes.start + 4, bytes.end}, "1AY&SY");
    return is_tar || is_bzip2 || starts_with(bytes, "PK\3\4") || starts_with(bytes, "\3757zXZ") ||
           starts_with(bytes, "\x04\x22\x4d\x18");
}

/* What was done to a log that no longer has an event a line, or NULL if the text is no such log. */
static const char *mangling(span text)
{
    static const char wide_name[] = "\"\0E\0v\0e\0n\0t\0\"", wide_value[] = "L\0i\0s\0t\0e\0n\0e\0r";
    size_t head = MIN(span_length(text), FIRST_LOOK);
    if (memmem(text.start, head, wide_name, sizeof wide_name) &&
        memmem(text.start, head, wide_value, sizeof wide_value))
        return "this event log was saved as UTF-16; convert it with `iconv -f UTF-16 -t UTF-8`";
    if (!names_an_event((span){text.start, text.start + head}))
        return NULL;
    if (starts_with(text, "[") && starts_with(trim_start((span){text.start + 1, text.end}), "{"))
        return "this event log was turned into a JSON array; restore one event a line with `jq -c '.[]'`";
    if (starts_with(text, "{") && span_length(trim_start(first_line((span){text.start + 1, text.end}))) == 0)
        return "this event log was pretty-printed; restore one event a line with `jq -c .`";
    return NULL;
}

static sw_content judge_the_rest(const sw_window *window, span text, bool expects_log, sw_error *error)
{
    const char *cause = mangling(text);
    if (cause)
        sw_error_set(error, SW_ERROR_INPUT, "%s", cause);
    else if (window->next == SW_READ_GAP && (expects_log || span_length(text) < FIRST_LOOK))
        *error = window->gap;
    else if (expects_log)
        sw_error_set(error, SW_ERROR_INPUT, span_length(text) ? "not a Spark event log" : "the file is empty");
    else
        return (sw_content){.kind = SW_CONTENT_OTHER};
    return (sw_content){.kind = SW_CONTENT_UNREADABLE};
}

sw_content sw_sniff(sw_window *window, bool expects_log, sw_error *error)
{
    for (size_t wanted = FIRST_LOOK;; wanted = wanted == FIRST_LOOK ? SECOND_LOOK : LAST_LOOK) {
        size_t available;
        const char *head = sw_window_peek(window, wanted, &available);
        span bytes = {head, head + MIN(available, wanted)}, text = trim_start(bytes);
        if (is_archive(bytes))
            return (sw_content){.kind = SW_CONTENT_ARCHIVE};
        if (holds_events(text, expects_log))
            return describe_log(first_line(text));
        if (available < wanted || wanted == (expects_log ? LAST_LOOK : SECOND_LOOK))
            return judge_the_rest(window, text, expects_log, error);
    }
}
