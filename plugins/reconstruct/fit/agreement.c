#include "agreement.h"

#include <voxloupe/kernel/photograph.h>

enum { PATCH_SIDE = 5, PATCH_RAYS = PATCH_SIDE * PATCH_SIDE, LEAST_PATCHES = 12 };
/* A patch's rays lie a leaf apart, and at least the picture's side over this number, which
 * forgives small errors of pose. */
enum { FINEST_SAMPLING = 128 };

/* A patch whose grey, from 0 to 1, deviates less than this has no pattern. */
static const double LEAST_DEVIATION = 2.0 / 255;
static const float DEPTH_TOLERANCE = 0.05F;

typedef struct ray_hit {
    float grey, depth;
    float edge; /* of the leaf that stops the most light */
} ray_hit;

typedef struct view_of_scene {
    const cpu_scene *scene;
    vlp_optics optics;
    const vlp_array *photograph;
    const float *depths;
} view_of_scene;

/* False if the ray gets through, or comes out of unobserved space and so meets a surface's back. */
static bool cast(const view_of_scene *view, float x, float y, ray_hit *seen) {
    const cpu_scene *scene = view->scene;
    vlp_ray ray;
    if (!vlp_optics_aim(&view->optics, x, y, &ray))
        return false;
    float visibility = 1, heaviest = 0;
    bool from_unobserved = false;
    *seen = (ray_hit){0};
    vlp_walk walk = {.end = 0};
    vlp_segment segment;
    while (visibility > 0.05F &&
           vlp_walk_enter(&walk, &ray, walk.end, scene->grids, scene->count)) {
        const scene_block *block = &scene->blocks[walk.grid];
        const float finest = 1 / scene->grids[walk.grid].cells_per_unit;
        while (visibility > 0.05F && vlp_walk_next(&walk, block->trees, &segment)) {
            const size_t cell = segment.leaf.cell;
            const float density = scene_cell_fitted_density(block, cell);
            if (density == 0) {
                if (visibility > 0.5F)
                    from_unobserved = !scene_cell_is_observed(block, cell);
                continue;
            }
            const float weight = visibility * vlp_stopping_chance(density * segment.length);
            float rgb[3];
            scene_cell_colour(block, cell, rgb);
            seen->grey += weight * vlp_grey_of(rgb[0], rgb[1], rgb[2]);
            visibility -= weight;
            if (weight > heaviest) {
                heaviest = weight;
                seen->depth = segment.start * ray.depth_scale;
                seen->edge = finest * (float)(VLP_TREE_SIDE >> segment.leaf.depth);
            }
        }
    }
    seen->grey /= fmaxf(1 - visibility, 0.5F);
    return visibility < 0.5F && !from_unobserved && seen->depth > 0;
}

static bool pixel_at(const view_of_scene *view, float x, float y, size_t *pixel) {
    if (!(x >= 0 && y >= 0 && x < (float)view->optics.width && y < (float)view->optics.height))
        return false;
    *pixel = (size_t)y * (size_t)view->optics.width + (size_t)x;
    return vlp_photograph_known(vlp_photograph_of(&view->photograph->shape), view->photograph->data,
                                *pixel);
}

/* The mean grey of a square, or NaN if any of it is unknown. */
static float photographed(const view_of_scene *view, float x, float y, float side) {
    float sum = 0;
    for (int down = -1; down <= 1; down++)
        for (int across = -1; across <= 1; across++) {
            size_t pixel;
            if (!pixel_at(view, x + side * (float)across / 3, y + side * (float)down / 3, &pixel))
                return NAN;
            sum += vlp_photograph_grey(vlp_photograph_of(&view->photograph->shape),
                                       view->photograph->data, pixel);
        }
    return sum / 9;
}

/* The correlation of the scene's grey with the photograph's about a point, or NaN if it cannot
 * be judged. */
static double correlate_patch(const view_of_scene *view, float x, float y, float spacing) {
    double count = 0, a = 0, b = 0, aa = 0, ab = 0, bb = 0;
    for (int down = -PATCH_SIDE / 2; down <= PATCH_SIDE / 2; down++)
        for (int across = -PATCH_SIDE / 2; across <= PATCH_SIDE / 2; across++) {
            const float at[2] = {x + spacing * (float)across, y + spacing * (float)down};
            const double grey = photographed(view, at[0], at[1], spacing);
            ray_hit seen;
            if (!isfinite(grey) || !cast(view, at[0], at[1], &seen))
                continue;
            count++;
            a += seen.grey;
            b += grey;
            aa += (double)seen.grey * seen.grey;
            ab += seen.grey * grey;
            bb += grey * grey;
        }
    if (3 * count < 2 * PATCH_RAYS)
        return NAN;
    const double expected = aa - a * a / count, found = bb - b * b / count;
    const double plain = count * LEAST_DEVIATION * LEAST_DEVIATION;
    /* A frame that has only depth comes with a blank picture. */
    if (expected < plain || (view->depths && found < plain))
        return NAN;
    return (ab - a * b / count) / sqrt(expected * (found + plain / 16));
}

/* Scores 1 if the measured depth is the scene's, and -1 if it lies beyond, since nothing is seen
 * through a surface. A nearer one scores 0, since something new may stand there. */
static double compare_depth(const view_of_scene *view, float x, float y, ray_hit seen) {
    size_t pixel;
    if (!view->depths || !pixel_at(view, x, y, &pixel) || !(view->depths[pixel] > 0))
        return NAN;
    const float beyond = view->depths[pixel] - seen.depth;
    const float tolerance = DEPTH_TOLERANCE * seen.depth + 2 * seen.edge;
    return beyond > tolerance ? -1 : beyond > -tolerance;
}

void agreement_add(agreement *total, agreement part) {
    total->count += part.count;
    total->sum += part.sum;
    total->squares += part.squares;
    total->expected += part.expected;
    total->photographed += part.photographed;
}

static void add_score(agreement *total, double score, float expected, float grey) {
    if (!isnan(score) && !isnan(grey))
        agreement_add(total, (agreement){1, score, score * score, expected, grey});
}

bool agreement_is_below(agreement found, double least) {
    if (found.count < LEAST_PATCHES)
        return false;
    const double mean = found.sum / found.count;
    return mean + 2 * sqrt(fmax(found.squares / found.count - mean * mean, 0) / found.count) <
           least;
}

view_agreement agreement_of(const cpu_scene *scene, const vlp_camera *camera,
                            const vlp_array *photograph, const float *depths) {
    const view_of_scene view = {scene, vlp_camera_optics(camera, scene->origin), photograph,
                                depths};
    const float least_spacing =
        fmaxf((float)vlp_max(camera->width, camera->height) / FINEST_SAMPLING, 1);
    agreement by_pattern = {0}, by_depth = {0};
    for (int row = 0; row < AGREEMENT_SIDE; row++)
        for (int column = 0; column < AGREEMENT_SIDE; column++) {
            const float x = (float)camera->width * ((float)column + 0.5F) / AGREEMENT_SIDE;
            const float y = (float)camera->height * ((float)row + 0.5F) / AGREEMENT_SIDE;
            ray_hit seen;
            if (!cast(&view, x, y, &seen))
                continue;
            const float spacing =
                fmaxf(seen.edge * fabsf(view.optics.fx) / seen.depth, least_spacing);
            const float grey = photographed(&view, x, y, 0);
            add_score(&by_pattern, correlate_patch(&view, x, y, spacing), seen.grey, grey);
            add_score(&by_depth, compare_depth(&view, x, y, seen), seen.grey, grey);
        }
    return (view_agreement){by_pattern, by_depth.count < LEAST_PATCHES ? by_pattern : by_depth};
}
