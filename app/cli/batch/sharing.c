#include "app/cli/batch/sharing.h"

#include "app/cli/batch/pairing.h"
#include "app/cli/terminal.h"
#include "app/ranks/follower.h"
#include "app/ranks/leader.h"
#include "app/ranks/ranks.h"

#include <glib/gstdio.h>

enum { STAGE = 1 };

/* Ranks name a run by its number, so they must have found the same files. */
static json_t *digest_of(const GArray *sets) {
    g_autoptr(GString) names = g_string_new(NULL);
    for (guint index = 0; index < sets->len; index++)
        g_string_append_printf(names, "%s\n", g_array_index(sets, vlp_file_set, index).first);
    return json_string(vlp_key_of_text(names->str).text);
}

static vlp_deck *deck_by_size(const GArray *sets) {
    double *costs = g_new0(double, sets->len);
    for (guint index = 0; index < sets->len; index++) {
        GStatBuf status;
        if (g_stat(g_array_index(sets, vlp_file_set, index).first, &status) == 0)
            costs[index] = (double)status.st_size;
    }
    vlp_deck *deck = vlp_deck_new(sets->len, costs);
    g_free(costs);
    return deck;
}

vlp_deck *vlp_sharing_begin(const GArray *sets, GError **error) {
    if (vlp_ranks_count() == 1)
        return vlp_deck_new(sets->len, NULL);
    json_auto_t *digest = digest_of(sets);
    if (vlp_ranks_follows())
        return json_equal(json_object_get(vlp_follower_order(), "files"), digest)
                   ? vlp_deck_new(sets->len, NULL)
                   : VLP_REFUSE_NULL(error, "it does not see the files that the first rank sees");
    vlp_deck *deck = deck_by_size(sets);
    vlp_leader_summon(json_pack("{sO}", "files", digest));
    /* Outputs may go among the inputs, so none is written until all have listed those. */
    vlp_leader_muster();
    vlp_leader_offer(STAGE, deck);
    return deck;
}

int64_t vlp_sharing_draw(vlp_deck *deck) {
    return vlp_ranks_follows() ? vlp_follower_draw(STAGE) : vlp_deck_draw(deck);
}

void vlp_sharing_finish(vlp_deck *deck, int64_t item, json_t *outcome) {
    if (vlp_ranks_follows())
        vlp_follower_finish(item, outcome);
    else
        vlp_deck_finish(deck, item, outcome);
}

bool vlp_sharing_await(vlp_deck *deck, GError **error) {
    while (!vlp_ranks_follows() && !vlp_deck_wait(deck))
        if (!vlp_interrupts_check(error))
            return false;
    return true;
}

json_t *vlp_sharing_end(size_t own_runs) {
    return vlp_ranks_count() > 1 && !vlp_ranks_follows() ? vlp_leader_dismiss((int64_t)own_runs)
                                                         : NULL;
}
