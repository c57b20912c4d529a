/* Joins the cores that stand in the other scene's free space into things. */
#pragma once

#include "../things/thing.h"
#include "distances.h"

/* The earlier scene's things were removed, and the later one's added. */
thing_list solids_find(vlp_machine *machine, vlp_stage stage, const scene_side sides[2],
                       const double *origin);
