#include "ingest/mailbox.h"

#include <pthread.h>
#include <stdbool.h>

struct sw_mailbox {
    pthread_mutex_t lock;
    pthread_cond_t posted;
    bool is_urgent;
    sw_mail mail;
};

sw_mailbox *sw_mailbox_new(void)
{
    sw_mailbox *mailbox = g_new0(sw_mailbox, 1);
    pthread_mutex_init(&mailbox->lock, NULL);
    pthread_cond_init(&mailbox->posted, NULL);
    mailbox->mail.problems = g_ptr_array_new_with_free_func(g_free);
    return mailbox;
}

void sw_mailbox_free(sw_mailbox *mailbox)
{
    g_ptr_array_unref(mailbox->mail.problems);
    pthread_cond_destroy(&mailbox->posted);
    pthread_mutex_destroy(&mailbox->lock);
    g_free(mailbox);
}

static void ring_and_unlock(sw_mailbox *mailbox)
{
    mailbox->is_urgent = true;
    pthread_cond_signal(&mailbox->posted);
    pthread_mutex_unlock(&mailbox->lock);
}

void sw_mailbox_post_problem(sw_mailbox *mailbox, const char *message)
{
    pthread_mutex_lock(&mailbox->lock);
    g_ptr_array_add(mailbox->mail.problems, g_strdup(message));
    ring_and_unlock(mailbox);
}

void sw_mailbox_post_log(sw_mailbox *mailbox)
{
    pthread_mutex_lock(&mailbox->lock);
    mailbox->mail.logs++;
    pthread_mutex_unlock(&mailbox->lock);
}

void sw_mailbox_post_end(sw_mailbox *mailbox)
{
    pthread_mutex_lock(&mailbox->lock);
    mailbox->mail.workers_ended++;
    ring_and_unlock(mailbox);
}

sw_mail sw_mailbox_take(sw_mailbox *mailbox, int wait_ms)
{
    pthread_mutex_lock(&mailbox->lock);
    if (!mailbox->is_urgent && wait_ms > 0) {
        int64_t until = g_get_real_time() + wait_ms * G_TIME_SPAN_MILLISECOND;
        struct timespec deadline = {until / G_USEC_PER_SEC, until % G_USEC_PER_SEC * 1000};
        pthread_cond_timedwait(&mailbox->posted, &mailbox->lock, &deadline);
    }
    sw_mail mail = mailbox->mail;
    mailbox->mail.problems = g_ptr_array_new_with_free_func(g_free);
    mailbox->is_urgent = false;
    pthread_mutex_unlock(&mailbox->lock);
    return mail;
}
