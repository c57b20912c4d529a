/* Finds the large planes of a scene, such as its floor and walls. */
#pragma once

#include "stages/shared.h"

#include <voxloupe/machine.h>

/* All views' tiles, on the CPU. Those in the gaps between views have no weight. */
typedef struct tile_maps {
    const view_set *photos;
    int level;
    const surfel *planes;
    const uint32_t *blurred; /* as in guess_memory */
} tile_maps;

/* Gives the number of planes, of which the largest come first. */
int planes_find(vlp_machine *machine, const tile_maps *anchors, scene_plane planes[MOST_PLANES]);

/* Takes their support from the planes that are not level. */
void planes_keep_floors(const view_set *photos, scene_plane *planes, int count);

/* Gives the number of points. */
int planes_sample_supports(vlp_machine *machine, const tile_maps *guesses,
                           const scene_plane *planes, int plane_count,
                           support_point found[MOST_POINTS]);
