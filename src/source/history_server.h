/* A Spark History Server, through its REST API. */
#ifndef SW_SOURCE_HISTORY_SERVER_H
#define SW_SOURCE_HISTORY_SERVER_H

#include "source/file.h"

/*
 * The server, or one application on it, as a folder with an archive for each attempt. The environment's credentials go
 * only to `trusted_server`, which the first call sets; start it at NULL and free it with g_free.
 */
sw_file *sw_history_server_folder(const char *url, char **trusted_server);

#endif
