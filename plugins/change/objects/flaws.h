/* Asks the earlier photographs whether a seeming change is only a flaw of their scene. */
#pragma once

#include "regions.h"

/* The earlier visit's arrays, on the CPU. They are NULL without its photographs. */
typedef struct earlier_arrays {
    const uint32_t *colours;
    const prediction *predictions;
    const lighting *lights;
} earlier_arrays;

earlier_arrays earlier_fetch(const change_state *work);

/* From 0 to 1. Where a scene lacks a wall or the edge of a tree, it paints the ground behind from
 * a single photograph, and that paint seems to have gone. The sign is that fewer than two earlier
 * photographs show the surface, while several have the later colour at a place in front of it. */
float flaw_chance(const change_state *work, const earlier_arrays *earlier, const pixel_arrays *all,
                  region *const *regions, int count);
