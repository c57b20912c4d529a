/* Guesses what each view shows where matching found nothing: plain floors and walls, blurred or
 * restless things, and the sky. */
#pragma once

#include "../surfels/surfel.h"
#include "stages/support.h"

#include <voxloupe/machine.h>

typedef struct guesses {
    /* Complete but coarse. The weight is 1 where they were matched, GUESSED_WEIGHT elsewhere, and 0
     * where the background shows. */
    depth_maps tiles;
    int plane_count, support_count;
    scene_plane planes[MOST_PLANES];
    support_point *support_points; /* scratch on the CPU */
} guesses;

/* Also gives each surfel that has no weight a guessed plane, which is 0 where the background shows.
 * The photographs should have one exposure. With `only_floors`, no other support goes on. */
guesses guess_run(vlp_machine *machine, vlp_stage stage, const depth_maps *matched,
                  bool only_floors);
