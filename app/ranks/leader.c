#include "app/ranks/leader.h"

#include "app/ranks/mail.h"
#include "scene/io/stored_path.h"

typedef enum presence { ABSENT, SUMMONED, AT_WORK, ENDED } presence;

typedef struct follower {
    presence presence;
    json_t *question; /* that cannot be answered yet, or NULL */
    int64_t items;
} follower;

static struct {
    GMutex lock;
    GCond changed;
    int ranks;
    follower *of; /* by rank */
    bool has_summoned;
    int stage;
    vlp_deck *deck; /* or NULL */
    GError *failure;
} leader;

void vlp_leader_start(int ranks) {
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&leader.lock);
    leader.ranks = ranks;
    leader.of = g_new0(follower, ranks);
}

static void tell_all(json_t *message) {
    for (int rank = 1; rank < leader.ranks; rank++)
        vlp_mail_send(rank, json_incref(message));
    json_decref(message);
}

static void answer_if_known(int rank) {
    const json_t *question = leader.of[rank].question;
    if (!question || vlp_mail_number(question, "stage") > leader.stage)
        return;
    const bool is_past = vlp_mail_number(question, "stage") < leader.stage;
    const vlp_deck_tally tally = vlp_deck_count(leader.deck);
    const bool draws = vlp_mail_is(question, "draw");
    if (!draws && !is_past && tally.finished < tally.count)
        return;
    const json_int_t item = draws && !is_past ? vlp_deck_draw(leader.deck) : -1;
    vlp_mail_send(rank, json_pack("{ss sI}", "type", "answer", "item", item));
    g_clear_pointer(&leader.of[rank].question, json_decref);
}

static void note_failure(int rank, const json_t *message) {
    const char *stored = json_string_value(json_object_get(message, "error"));
    if (!stored || leader.failure)
        return;
    g_autofree char *text = vlp_stored_text_read(stored);
    g_set_error(&leader.failure, VLP_ERROR_DOMAIN, (int)vlp_mail_number(message, "code"),
                "rank %d, on %s: %s", rank, json_string_value(json_object_get(message, "machine")),
                text);
}

/* What a follower says of an order that is over no longer counts. */
static void take(int rank, json_t *message) {
    follower *one = &leader.of[rank];
    one->presence = vlp_mail_is(message, "end")    ? ENDED
                    : vlp_mail_is(message, "left") ? ABSENT
                                                   : AT_WORK;
    g_cond_broadcast(&leader.changed);
    if (!leader.has_summoned)
        return;
    if (one->presence != AT_WORK) {
        note_failure(rank, message);
    } else if (vlp_mail_is(message, "done")) {
        vlp_deck_finish(leader.deck, vlp_mail_number(message, "item"),
                        json_incref(json_object_get(message, "outcome")));
        one->items++;
    } else {
        one->question = json_incref(message);
    }
}

void vlp_leader_read(int from, json_t *message) {
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&leader.lock);
    if (message)
        take(from, message);
    for (int rank = 1; rank < leader.ranks; rank++)
        answer_if_known(rank);
}

/* With the lock held. `allowed` has a bit for each presence. */
static void wait_for_all(unsigned allowed) {
    for (int rank = 1; rank < leader.ranks; rank++)
        while (!(allowed >> leader.of[rank].presence & 1))
            g_cond_wait(&leader.changed, &leader.lock);
}

void vlp_leader_offer(int stage, vlp_deck *deck) {
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&leader.lock);
    g_clear_pointer(&leader.deck, vlp_deck_unref);
    leader.deck = vlp_deck_ref(deck);
    leader.stage = stage;
}

void vlp_leader_summon(json_t *order) {
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&leader.lock);
    wait_for_all(1 << ABSENT);
    for (int rank = 1; rank < leader.ranks; rank++)
        leader.of[rank].presence = SUMMONED;
    leader.has_summoned = true;
    json_object_set_new(order, "type", json_string("order"));
    tell_all(order);
}

bool vlp_leader_has_summoned(void) {
    return leader.has_summoned;
}

void vlp_leader_muster(void) {
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&leader.lock);
    wait_for_all(1 << ABSENT | 1 << AT_WORK);
}

bool vlp_leader_check(GError **error) {
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&leader.lock);
    if (leader.failure)
        g_propagate_error(error, g_error_copy(leader.failure));
    return !leader.failure;
}

json_t *vlp_leader_dismiss(int64_t own_items) {
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&leader.lock);
    if (leader.has_summoned)
        tell_all(json_pack("{ss}", "type", "dismiss"));
    leader.has_summoned = false;
    leader.stage = 0;
    g_clear_pointer(&leader.deck, vlp_deck_unref);
    json_t *counts = json_array();
    for (int rank = 0; rank < leader.ranks; rank++) {
        json_array_append_new(counts, json_integer(rank ? leader.of[rank].items : own_items));
        g_clear_pointer(&leader.of[rank].question, json_decref);
        leader.of[rank].items = 0;
    }
    return counts;
}

void vlp_leader_end(void) {
    json_decref(vlp_leader_dismiss(0));
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&leader.lock);
    tell_all(json_pack("{ss}", "type", "end"));
    wait_for_all(1 << ENDED);
}
