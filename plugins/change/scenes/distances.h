/* Distances along the normals of one scene's surface to another's, after M3C2 (Lague, Brodu and
 * Leroux, 2013). Five parallel lines stand for its cylinder. */
#pragma once

#include "cores.h"

typedef struct scene_side {
    const space *own, *other;
    core_list cores;
    float spacing, reach;
} scene_side;

/* Moves the cores onto the surface, drops those that find none, and sets `outside` and
 * `deviation`. */
void distances_measure(vlp_machine *machine, vlp_stage stage, scene_side *side);

/* Sets `detection` and `is_alone`, given the standard error of the scenes' registration. */
void distances_judge(vlp_machine *machine, vlp_stage stage, const scene_side *side,
                     float registration);
