#include "crew.h"

#include "stages/atomics.h"

#include <stdatomic.h>

struct sp_crew {
    const vlp_team *team;
    double fraction;
    const char *stage;
    bool cancelled;

    /* Read only by a thread that holds a task, so that the loop cannot end meanwhile. */
    sp_task task;
    const void *context;
    int count;

    atomic_int unclaimed, unfinished;
    atomic_bool dismissed;
};

/* False if none was left. */
static bool do_a_task(sp_crew *crew) {
    int left = atomic_load(&crew->unclaimed);
    do {
        if (left == 0)
            return false;
    } while (!atomic_compare_exchange_weak(&crew->unclaimed, &left, left - 1));
    crew->task(crew->context, crew->count - left);
    atomic_fetch_sub(&crew->unfinished, 1);
    return true;
}

static void help(sp_crew *crew) {
    for (int waits = 0; !atomic_load(&crew->dismissed);)
        waits = do_a_task(crew) ? 0 : sp_wait(waits);
}

bool sp_crew_run(const vlp_team *team, void (*lead)(sp_crew *crew, void *context), void *context) {
    sp_crew crew = {.team = team};
#pragma omp parallel num_threads(team->threads)
    if (omp_get_thread_num() == 0) {
        lead(&crew, context);
        atomic_store(&crew.dismissed, true);
    } else {
        help(&crew);
    }
    return !crew.cancelled;
}

void sp_crew_announce(sp_crew *crew, double fraction, const char *stage) {
    crew->fraction = fraction;
    crew->stage = stage;
}

static bool may_go_on(sp_crew *crew) {
    const vlp_team *team = crew->team;
    if (!crew->cancelled && team->progress)
        crew->cancelled = !team->progress(team->listener, crew->fraction, crew->stage);
    return !crew->cancelled;
}

void sp_crew_for(sp_crew *crew, int count, sp_task task, const void *context) {
    if (!may_go_on(crew))
        return;
    crew->task = task;
    crew->context = context;
    crew->count = count;
    atomic_store(&crew->unfinished, count);
    atomic_store(&crew->unclaimed, count);
    while (do_a_task(crew))
        if (!may_go_on(crew))
            atomic_fetch_sub(&crew->unfinished, atomic_exchange(&crew->unclaimed, 0));
    for (int waits = 0; atomic_load(&crew->unfinished) > 0;)
        waits = sp_wait(waits);
}

bool sp_crew_is_cancelled(const sp_crew *crew) {
    return crew->cancelled;
}
