/* The photographs that a run works from: those that the scene --from remembers, if they are
 * asked for, and then the input "views". */
#pragma once

#include <common/views/loading.h>

/* A new view takes the place of a remembered one with the same pose. It fails if any other
 * remembered photograph has gone. */
view_list photographs_list(vlp_machine *machine, bool with_remembered);

/* How many remembered photographs would be needed, and have gone. */
int64_t photographs_count_lost(vlp_run *run);

/* The factor by which they are to be reduced, whatever the memory. It warns of one that --shrink
 * did not ask for. */
int photographs_shrink(vlp_run *run, const view_list *listed);

/* Loads them with their depth images. Unless they are a part of a set, it checks the unit of those.
 */
void photographs_load(vlp_machine *machine, vlp_stage stage, const view_list *listed,
                      view_set_options options, view_set *photos);
