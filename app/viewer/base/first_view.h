/* Which way is up in a scene and where to look from, by the cameras that it remembers. */
#pragma once

#include "app/viewer/base/framing.h"
#include "scene/octree/octree.h"

/* The world's own vertical, unless the cameras were not held level to it. */
vlp_up vlp_scene_likely_up(const vlp_scene *scene);
/* The whole scene from the side that was photographed or, if that was done all round from within
 * it or the scene is learned, the view of a typical camera. */
vlp_orbit vlp_scene_first_orbit(const vlp_scene *scene, vlp_up up);

/* The same for a set of views about that place, which is shown with its cameras. */
vlp_up vlp_views_likely_up(const vlp_views *views, const double place[3]);
vlp_orbit vlp_views_first_orbit(const vlp_views *views, const vlp_box *bounds, vlp_up up);
