#include "app/ranks/mail.h"

/* The thread rests for a share of the time since the last message, within these bounds. */
enum { REST_SHARE = 16, LEAST_REST_US = 100, MOST_REST_US = 20000 };

typedef struct letter {
    int to;
    char *text; /* NULL ends the thread */
} letter;

static struct {
    const vlp_post *post;
    const vlp_mail_reader *readers;
    unsigned long long command;
    GThread *thread;
    GAsyncQueue *outgoing; /* of letter */
    GAsyncQueue *opened;   /* brings the seat */
} mail;

static bool read_arrived(vlp_mail_reader reader) {
    int from = 0;
    g_autofree char *text = mail.post->poll(&from);
    json_auto_t *message = text ? json_loads(text, 0, NULL) : NULL;
    reader(from, message);
    return text != NULL;
}

static void *carry(G_GNUC_UNUSED void *unused) {
    const vlp_seat seat = mail.post->open(mail.command);
    g_async_queue_push(mail.opened, g_memdup2(&seat, sizeof seat));
    for (gint64 active_us = g_get_monotonic_time();;) {
        while (read_arrived(mail.readers[seat.rank > 0]))
            active_us = g_get_monotonic_time();
        const gint64 rest_us = (g_get_monotonic_time() - active_us) / REST_SHARE;
        g_autofree letter *next = g_async_queue_timeout_pop(
            mail.outgoing, (guint64)CLAMP(rest_us, LEAST_REST_US, MOST_REST_US));
        if (next && !next->text)
            break;
        if (next) {
            mail.post->send(next->to, next->text);
            active_us = g_get_monotonic_time();
        }
    }
    mail.post->close();
    return NULL;
}

vlp_seat vlp_mail_open(const vlp_post *post, const char *command,
                       const vlp_mail_reader readers[2]) {
    g_autofree char *sum = g_compute_checksum_for_string(G_CHECKSUM_SHA1, command, -1);
    sum[2 * sizeof mail.command] = '\0';
    mail.command = g_ascii_strtoull(sum, NULL, 16);
    mail.post = post;
    mail.readers = readers;
    mail.outgoing = g_async_queue_new();
    mail.opened = g_async_queue_new();
    mail.thread = g_thread_new("mail", carry, NULL);
    g_autofree vlp_seat *seat = g_async_queue_pop(mail.opened);
    return *seat;
}

static void enqueue(letter next) {
    g_async_queue_push(mail.outgoing, g_memdup2(&next, sizeof next));
}

void vlp_mail_send(int to, json_t *message) {
    enqueue((letter){to, json_dumps(message, JSON_COMPACT)});
    json_decref(message);
}

void vlp_mail_close(void) {
    enqueue((letter){0});
    g_thread_join(mail.thread);
    g_async_queue_unref(mail.outgoing);
    g_async_queue_unref(mail.opened);
}
