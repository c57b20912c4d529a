/* Depth maps of a scene itself: where half the light of each ray has stopped. */
#pragma once

#include "scene.h"

#include <common/views/view_set.h>

typedef struct ray_end {
    float range;   /* from the camera; infinite if most light gets through, and NaN with no ray */
    float edge;    /* of the leaf there */
    bool is_guess; /* that leaf was never observed */
} ray_end;

/* Follows a ray for up to that length, by the cells' `passes`. The scene must be indexed. */
ray_end surface_ray_end(const surface_scene *scene, const vlp_ray *through, double length);

/* Fills the view's part of `ends`. */
void surface_median_depth(vlp_machine *machine, vlp_stage stage, const surface_scene *scene,
                          const device_view *view, ray_end *ends);
