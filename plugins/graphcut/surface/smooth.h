/* Taubin's smoothing (1995), which takes out the lattice's ripples and does not shrink. A rim is
 * smoothed as a curve. */
#ifndef GRAPHCUT_SURFACE_SMOOTH_H
#define GRAPHCUT_SURFACE_SMOOTH_H

#include "mesh.h"

/* `spare` has room for every vertex. False if it was cancelled. */
bool surface_smooth(const surface_mesh *mesh, surface_vertex *spare, int rounds,
                    const vlp_team *team, vlp_stage stage);

#endif
