/* What the workers have to tell the thread that called sw_ingest, on which its callbacks must run. */
#ifndef SW_INGEST_MAILBOX_H
#define SW_INGEST_MAILBOX_H

#include <glib.h>
#include <stdint.h>

typedef struct {
    GPtrArray *problems; /* since the mail was last taken; the taker frees it */
    int64_t logs;        /* finished so far */
    int workers_ended;
} sw_mail;

typedef struct sw_mailbox sw_mailbox;

sw_mailbox *sw_mailbox_new(void);
void sw_mailbox_free(sw_mailbox *mailbox);

void sw_mailbox_post_problem(sw_mailbox *mailbox, const char *message);
void sw_mailbox_post_log(sw_mailbox *mailbox);
void sw_mailbox_post_end(sw_mailbox *mailbox);

/* Waits for a problem or a worker's end, but no longer than it is told. */
sw_mail sw_mailbox_take(sw_mailbox *mailbox, int wait_ms);

#endif
