#include "app/host/items/deck.h"

#include <math.h>

enum { WAIT_US = 100000 };

struct vlp_deck {
    GMutex lock;
    GCond changed;
    double *shares;
    int64_t *order, drawn; /* how much of that order has been passed */
    json_t **outcomes;
    vlp_deck_tally tally;
};

static int compare_shares(const void *a, const void *b, void *shares) {
    const double one = ((double *)shares)[*(const int64_t *)a],
                 other = ((double *)shares)[*(const int64_t *)b];
    return (one < other) - (one > other);
}

vlp_deck *vlp_deck_new(int64_t count, const double *costs) {
    vlp_deck *deck = g_atomic_rc_box_new(vlp_deck);
    *deck = (vlp_deck){.shares = g_new(double, count),
                       .order = g_new(int64_t, count),
                       .outcomes = g_new0(json_t *, count),
                       .tally.count = count};
    g_mutex_init(&deck->lock);
    g_cond_init(&deck->changed);
    double total = 0;
    for (int64_t item = 0; costs && item < count; item++)
        total += costs[item];
    for (int64_t item = 0; item < count; item++) {
        deck->shares[item] = costs && isnormal(total) ? costs[item] / total : 1 / (double)count;
        deck->order[item] = item;
    }
    g_qsort_with_data(deck->order, (int)count, sizeof *deck->order, compare_shares, deck->shares);
    return deck;
}

vlp_deck *vlp_deck_ref(vlp_deck *deck) {
    return g_atomic_rc_box_acquire(deck);
}

static void deck_clear(void *memory) {
    vlp_deck *deck = memory;
    for (int64_t item = 0; item < deck->tally.count; item++)
        json_decref(deck->outcomes[item]);
    g_free((void *)deck->outcomes);
    g_free(deck->order);
    g_free(deck->shares);
    g_cond_clear(&deck->changed);
    g_mutex_clear(&deck->lock);
}

void vlp_deck_unref(void *deck) {
    g_atomic_rc_box_release_full(deck, deck_clear);
}

int64_t vlp_deck_draw(vlp_deck *deck) {
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&deck->lock);
    while (deck->drawn < deck->tally.count)
        if (!deck->outcomes[deck->order[deck->drawn++]])
            return deck->order[deck->drawn - 1];
    return -1;
}

void vlp_deck_finish(vlp_deck *deck, int64_t item, json_t *outcome) {
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&deck->lock);
    deck->outcomes[item] = outcome;
    deck->tally.finished++;
    deck->tally.share += deck->shares[item];
    deck->tally.compute_ms += json_number_value(json_object_get(outcome, "compute_ms"));
    deck->tally.bytes += json_number_value(json_object_get(outcome, "bytes"));
    g_cond_broadcast(&deck->changed);
}

json_t *vlp_deck_outcome(vlp_deck *deck, int64_t item) {
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&deck->lock);
    return deck->outcomes[item];
}

double vlp_deck_share(const vlp_deck *deck, int64_t item) {
    return deck->shares[item];
}

vlp_deck_tally vlp_deck_count(vlp_deck *deck) {
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&deck->lock);
    return deck->tally;
}

bool vlp_deck_wait(vlp_deck *deck) {
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&deck->lock);
    if (deck->tally.finished < deck->tally.count)
        g_cond_wait_until(&deck->changed, &deck->lock, g_get_monotonic_time() + WAIT_US);
    return deck->tally.finished == deck->tally.count;
}
