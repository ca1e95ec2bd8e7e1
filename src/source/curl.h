/* GET requests through the curl program, which would cost every start milliseconds as a library. */
#ifndef SW_SOURCE_CURL_H
#define SW_SOURCE_CURL_H

#include "source/spool.h"

/* The requests to one server. Redirects are never followed, so its credentials reach no other. */
typedef struct {
    GString *settings;
    int failures_in_a_row;
} sw_curl;

/* `token` or `login` (USER:PASSWORD) may be NULL. Clear it after a failure too. */
sw_status sw_curl_init(sw_curl *curl, const char *server, const char *token, const char *login, sw_error *error);
void sw_curl_clear(sw_curl *curl);

/* Fetches the URLs side by side, trying again after a failure that may pass. One that stays is its piece's loss. */
void sw_curl_get(sw_curl *curl, const char *const *urls, size_t count, sw_spool *spool, sw_piece **pieces);

#endif
