/* Which way is up in a scene and where to look from, by the cameras that it remembers. */
#pragma once

#include "app/viewer/base/framing.h"
#include "scene/octree/octree.h"

/* The world's own vertical, unless the cameras were not held level to it. */
vlp_up vlp_scene_likely_up(const vlp_scene *scene);
/* The view of a typical camera, if most of them saw one subject, if they looked all round from
 * within the scene, or if it is learned. Else the whole, from the side that was photographed. */
vlp_orbit vlp_scene_first_orbit(const vlp_scene *scene, vlp_up up);

/* The same for a set of views about that place, which is shown with its cameras. */
vlp_up vlp_views_likely_up(const vlp_views *views, const double place[3]);
vlp_orbit vlp_views_first_orbit(const vlp_views *views, const vlp_box *bounds, vlp_up up);

/* The same for a mesh or points that say how they were photographed. */
vlp_up vlp_vantage_likely_up(const vlp_vantage *vantage);
vlp_orbit vlp_vantage_first_orbit(const vlp_vantage *vantage, const vlp_box *bounds, vlp_up up);
