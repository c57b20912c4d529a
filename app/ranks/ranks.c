#include "app/ranks/ranks.h"

#include "app/device/allowance.h"
#include "app/ranks/follower.h"
#include "app/ranks/launch.h"
#include "app/ranks/leader.h"
#include "app/ranks/mail.h"

static vlp_seat seat = {.count = 1};

static char *command_of(char **words) {
    g_autofree char *folder = g_get_current_dir(), *joined = g_strjoinv("\n", words);
    return g_strconcat(folder, "\n", joined, NULL);
}

bool vlp_ranks_start(char **words, GError **error) {
    static const vlp_mail_reader readers[] = {vlp_leader_read, vlp_follower_read};
    if (!vlp_launch_is_shared())
        return true;
    vlp_launch_choose_gpu();
    const vlp_post *post = vlp_launch_load_post(error);
    if (!post) {
        seat.rank = !vlp_launch_is_first();
        return false;
    }
    g_autofree char *command = command_of(words);
    const vlp_seat found = vlp_mail_open(post, command, readers);
    vlp_allowance_divide(found.on_machine, found.on_cores);
    if (found.count == 1 || !found.all_agree) {
        vlp_mail_close();
        return true;
    }
    seat = found;
    if (!seat.rank)
        vlp_leader_start(seat.count);
    return true;
}

void vlp_ranks_end(const GError *error) {
    if (seat.count == 1)
        return;
    if (seat.rank)
        vlp_follower_end(error);
    else
        vlp_leader_end();
    vlp_mail_close();
}

int vlp_ranks_count(void) {
    return seat.count;
}

bool vlp_ranks_follows(void) {
    return seat.rank > 0;
}

bool vlp_ranks_check(GError **error) {
    return seat.rank ? vlp_follower_check(error) : vlp_leader_check(error);
}
