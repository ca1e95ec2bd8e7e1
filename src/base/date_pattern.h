/* A PCRE pattern for a date, and perhaps a time, as people put them into the names of jobs and folders. */
#ifndef SW_BASE_DATE_PATTERN_H
#define SW_BASE_DATE_PATTERN_H

#define SW_YEAR_PATTERN "(19|20)\\d\\d"
#define SW_MONTH_NAME_PATTERN                                                                                          \
    "(?<![[:alpha:]])(?i:jan(uary)?|feb(ruary)?|mar(ch)?|apr(il)?|may|june?|july?|aug(ust)?|sep(t|tember)?"            \
    "|oct(ober)?|nov(ember)?|dec(ember)?)"

/*
 * 2026-01-31, 2026-W05, 20260131, 31.01.2026, 31Jan2026, and Java's Sat Jan 31 02:00:00 UTC 2026.
 * A year that starts one date ends no other, or shard_11_01_2026-01-31 would lose its shard.
 */
#define SW_DAY_PATTERN                                                                                                 \
    "(" SW_YEAR_PATTERN "([-_./](0?[1-9]|1[0-2]|W\\d\\d)([-_./]\\d\\d?)?|(0[1-9]|1[0-2])[0-3]\\d)"                     \
    "|(?<![[:alpha:]])(\\d\\d?[-./]\\d\\d?[-./]|\\d\\d_\\d\\d_|\\d\\d?[-_ ]?" SW_MONTH_NAME_PATTERN "[-_ ]?"           \
    "|((Mon|Tue|Wed|Thu|Fri|Sat|Sun) )?" SW_MONTH_NAME_PATTERN                                                         \
    "[-_ ]+(\\d\\d?,?[-_ ](\\d\\d:\\d\\d:\\d\\d ([A-Z]+ )?)?)?)" SW_YEAR_PATTERN                                       \
    "(?![-_./]\\d\\d[-_./]\\d\\d(?![-_.:]?\\d)))"

/* Hadoop escapes a colon in a folder's name. */
#define SW_TIME_PATTERN                                                                                                \
    "\\d\\d((([-_:.]|%3A)?\\d\\d){2}([.,]\\d+|_?\\d{3,9})?|([-_:.]|%3A)?\\d\\d)?(Z|[+]\\d\\d[:_]?\\d\\d)?"

#define SW_DATE_PATTERN SW_DAY_PATTERN "([-_ T/.]?" SW_TIME_PATTERN ")?"

#endif
