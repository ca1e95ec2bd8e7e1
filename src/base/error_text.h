/* Finds the point of an error as Spark logs it: a chain of Java exceptions, perhaps around a Python traceback. */
#ifndef SW_BASE_ERROR_TEXT_H
#define SW_BASE_ERROR_TEXT_H

/* Spark 3.4 logs a query's error as JSON; this words it as other versions do. NULL for any other text. */
char *sw_error_from_json(const char *text);

/* The line that states the root cause, without Spark's preamble. Free it with g_free. */
char *sw_error_headline(const char *text);

/* The headline without the words that hold a digit or a slash, so that repeats are equal. Free it with g_free. */
char *sw_error_kind(const char *text);

/* Every message, with the frame that threw it and those of the user's own code. Free it with g_free. */
char *sw_error_folded(const char *text);

#endif
