/* Messages between ranks, as JSON objects. A thread of its own carries them, so that a rank answers
 * while it computes, and sleeps while it waits. */
#pragma once

#include "app/ranks/mpi/post.h"
#include "scene/io/json.h"

/* Called on that thread with each message, which stays the caller's, and now and then with NULL. */
typedef void (*vlp_mail_reader)(int from, json_t *message);

/* `readers` are the first rank's and the others'. */
vlp_seat vlp_mail_open(const vlp_post *post, const char *command, const vlp_mail_reader readers[2]);
/* From any thread. It takes over the message. */
void vlp_mail_send(int to, json_t *message);
void vlp_mail_close(void);

static inline bool vlp_mail_is(const json_t *message, const char *type) {
    return g_strcmp0(json_string_value(json_object_get(message, "type")), type) == 0;
}

static inline json_int_t vlp_mail_number(const json_t *message, const char *key) {
    return json_integer_value(json_object_get(message, key));
}
