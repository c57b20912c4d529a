/* Threads that stay together for many short loops.
 *
 * A loop ends when its tasks are done, and waits for no thread that took none. OpenMP's loops wait
 * for every thread, which on a busy machine costs a time slice each. */
#ifndef SUPERPIXELS_CREW_H
#define SUPERPIXELS_CREW_H

#include <voxloupe/parallel.h>

typedef struct sp_crew sp_crew;
typedef void (*sp_task)(const void *context, int index);

/* Calls `lead` on this thread, while the team's other threads stand by. False if it was cancelled.
 */
bool sp_crew_run(const vlp_team *team, void (*lead)(sp_crew *crew, void *context), void *context);

/* The rest are for the leader. This sets what the next loops report as their progress. */
void sp_crew_announce(sp_crew *crew, double fraction, const char *stage);
/* Calls `task` for each index below `count`, in any order. Once cancelled, it does nothing. */
void sp_crew_for(sp_crew *crew, int count, sp_task task, const void *context);
bool sp_crew_is_cancelled(const sp_crew *crew);

#endif
