#include "app/ranks/follower.h"

#include "app/ranks/mail.h"
#include "scene/io/stored_path.h"

static struct {
    GMutex lock;
    GCond changed;
    json_t *order, *answer; /* each may be NULL */
    bool is_dismissed, has_ended;
} follower;

void vlp_follower_read(G_GNUC_UNUSED int from, json_t *message) {
    if (!message)
        return;
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&follower.lock);
    if (vlp_mail_is(message, "answer")) {
        follower.answer = json_incref(message);
    } else if (vlp_mail_is(message, "order")) {
        follower.order = json_incref(message);
        follower.is_dismissed = false;
    } else {
        follower.is_dismissed = true;
        follower.has_ended = vlp_mail_is(message, "end");
    }
    g_cond_broadcast(&follower.changed);
}

const json_t *vlp_follower_order(void) {
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&follower.lock);
    while (!follower.order && !follower.has_ended)
        g_cond_wait(&follower.changed, &follower.lock);
    return follower.has_ended ? NULL : follower.order;
}

void vlp_follower_leave(const GError *error) {
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&follower.lock);
    g_clear_pointer(&follower.order, json_decref);
    json_t *message = json_pack("{ss}", "type", "left");
    if (error)
        json_object_update_new(
            message, json_pack("{so si so}", "error", vlp_stored_text(error->message), "code",
                               error->domain == VLP_ERROR_DOMAIN ? error->code : 0, "machine",
                               vlp_json_text(g_get_host_name())));
    vlp_mail_send(0, message);
}

void vlp_follower_end(const GError *error) {
    while (vlp_follower_order())
        vlp_follower_leave(error);
    vlp_mail_send(0, json_pack("{ss}", "type", "end"));
}

bool vlp_follower_check(GError **error) {
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&follower.lock);
    if (follower.is_dismissed)
        g_set_error(error, VLP_ERROR_DOMAIN, VLP_ERROR_CANCELLED, "the first rank has gone on");
    return !follower.is_dismissed;
}

/* The answer's item, or -1 if the order is over first. */
static int64_t ask(const char *type, int stage) {
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&follower.lock);
    vlp_mail_send(0, json_pack("{ss si}", "type", type, "stage", stage));
    while (!follower.answer && !follower.is_dismissed)
        g_cond_wait(&follower.changed, &follower.lock);
    json_auto_t *answer = g_steal_pointer(&follower.answer);
    return follower.is_dismissed ? -1 : vlp_mail_number(answer, "item");
}

int64_t vlp_follower_draw(int stage) {
    return ask("draw", stage);
}

void vlp_follower_finish(int64_t item, json_t *outcome) {
    vlp_mail_send(
        0, json_pack("{ss sI so}", "type", "done", "item", (json_int_t)item, "outcome", outcome));
}

bool vlp_follower_await(int stage, GError **error) {
    ask("await", stage);
    return vlp_follower_check(error);
}
