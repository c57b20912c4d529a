#include "median_depth.h"

/* How far a ray steps past a face, in the finest cells of the block that it was in. */
static const double PAST_THE_FACE = 1e-3;

typedef struct casting {
    const surface_scene *scene;
    const device_view *view;
    ray_end *ends;
} casting;

/* The distance at which a ray leaves the leaf at a spot. */
static double leaf_exit(const surface_spot *spot, int side, const surface_ray *ray) {
    double exit = INFINITY;
    for (int axis = 0; axis < 3; axis++) {
        const int face = (spot->at[axis] & -side) + (ray->inverse[axis] > 0 ? side : 0);
        const double place = spot->block->origin[axis] + face * spot->block->finest;
        const double crossing = (place - ray->origin[axis]) * ray->inverse[axis];
        exit = crossing < exit ? crossing : exit;
    }
    return exit;
}

/* Only a learned scene keeps the density of what was never observed. */
static float optical_depth_of(const surface_scene *scene, const surface_cell *cell) {
    if (cell->passes == SURFACE_WHOLE || (cell->matter == SURFACE_UNSEEN && !scene->learned))
        return 0;
    return -logf(vlp_maxf((float)cell->passes, 0.25F) / SURFACE_WHOLE);
}

ray_end surface_ray_end(const surface_scene *scene, const vlp_ray *through, double length) {
    surface_ray ray;
    for (int axis = 0; axis < 3; axis++) {
        ray.origin[axis] = through->origin[axis];
        ray.inverse[axis] = vlp_finite_inverse(through->direction[axis]);
    }
    surface_spot spot = {NULL, {0, 0, 0}};
    double at = 0, left = M_LN2;
    while (at < length) {
        double point[3];
        for (int axis = 0; axis < 3; axis++)
            point[axis] = ray.origin[axis] + at * through->direction[axis];
        if (!surface_scene_locate(scene, point, &spot)) {
            at = surface_scene_next_block(scene, &ray, at, PAST_THE_FACE);
            continue;
        }
        const vlp_leaf leaf = surface_leaf_at(&spot);
        const surface_cell *cell = &spot.block->cells[leaf.cell];
        const double edge = surface_leaf_edge(spot.block, leaf.depth);
        const double density = optical_depth_of(scene, cell) / edge;
        const double exit = leaf_exit(&spot, VLP_TREE_SIDE >> leaf.depth, &ray);
        const double crossed = exit > at ? exit - at : 0;
        if (density * crossed > left)
            return (ray_end){(float)(at + left / density), (float)edge,
                             cell->matter == SURFACE_UNSEEN};
        left -= density * crossed;
        /* The last term moves a ray on even where a cell is below the precision of `at`. */
        at += crossed + PAST_THE_FACE * spot.block->finest + 1e-12 * at;
    }
    return (ray_end){INFINITY, 0, false};
}

static void cast_row(const void *context, int y, int worker) {
    (void)worker;
    const casting *job = context;
    for (int x = 0; x < job->view->optics.width; x++) {
        vlp_ray ray;
        const bool exists =
            vlp_optics_aim(&job->view->optics, (float)x + 0.5F, (float)y + 0.5F, &ray);
        job->ends[view_index(job->view, 0, x, y)] =
            exists ? surface_ray_end(job->scene, &ray, INFINITY) : (ray_end){NAN, 0, false};
    }
}

void surface_median_depth(vlp_machine *machine, vlp_stage stage, const surface_scene *scene,
                          const device_view *view, ray_end *ends) {
    vlp_machine_for(machine, stage, view->optics.height, cast_row, &(casting){scene, view, ends});
}
