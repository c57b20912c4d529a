/* Each plane grows from the best of several seeds, and takes its points away from the later
 * ones. */
#include "planes.h"

#include "stages/plane_fit.h"

enum { SEEDS = 24, REFITS = 3, LEAST_POINTS = 10 };

/* A point lies on a plane within this share of its range, if their normals have this cosine. */
static const float TOLERANCE = 0.008F, LEAST_COSINE = 0.85F;

/* A support has these shares of all points before it and behind it, by over a share of their range.
 */
static const double LEAST_BEFORE = 0.15, MOST_BEHIND = 0.02;
/* Mismatches lie behind a true support too, so each point on it excuses this share of one, which at
 * most doubles the limit. */
static const double EXCUSED_BEHIND = 0.25;
static const float CLEARANCE = 0.03F;
/* One with a smaller share of the points on it is less sure. */
static const float SUPPORT_SHARE = 0.02F;
/* A support is a floor if the cosine between its normal and the pictures' mean down is over this.
 */
static const float LEAST_LEVELNESS = 0.5F;

typedef struct oriented_point {
    vlp_vec place, normal;
    float range;
    uint32_t colour;
} oriented_point;

/* Takes up to MOST_POINTS, evenly from the tiles that have a plane. */
static int take_points(const tile_maps *maps, oriented_point *points) {
    const view_set *photos = maps->photos;
    const int level = maps->level;
    size_t known = 0, passed = 0;
    for (size_t tile = 0; tile < view_set_level_size(photos, level); tile++)
        known += maps->planes[tile].weight > 0;
    if (!known)
        return 0;
    int count = 0;
    for (const device_view *view = photos->views; view < photos->views + photos->count; view++)
        for (int y = 0; y < view->optics.height >> level; y++)
            for (int x = 0; x < view->optics.width >> level; x++) {
                const surfel tile = maps->planes[view_index(view, level, x, y)];
                if (!(tile.weight > 0) || passed++ * MOST_POINTS / known < (size_t)count)
                    continue;
                const vlp_vec ray = view_direction(view, level, x, y);
                points[count++] = (oriented_point){
                    surfel_point(tile, view, ray), vlp_vec_unit(surfel_plane(tile)),
                    surfel_range(tile, ray), maps->blurred[blurred_index(view, level, x, y)]};
            }
    return count;
}

static bool lies_on(scene_plane plane, const oriented_point *point, float slack) {
    return fabsf(height_over(plane, point->place)) < slack * TOLERANCE * point->range &&
           vlp_vec_dot(plane.normal, point->normal) > LEAST_COSINE;
}

/* Fits a plane to the points on it, in lengths of the seed's range. Gives how many they were. */
static int refit(scene_plane *plane, const oriented_point *seed, const oriented_point *points,
                 int count) {
    const vlp_vec normal = plane->normal;
    const vlp_vec zero = {0, 0, 0}, across = moved_within(*plane, zero, 1, 0),
                  along = moved_within(*plane, zero, 0, 1);
    plane_fit fit = plane_fit_start(1e-3F);
    for (const oriented_point *point = points; point < points + count; point++) {
        if (!lies_on(*plane, point, 1))
            continue;
        const vlp_vec offset =
            vlp_vec_scale(vlp_vec_sub(point->place, seed->place), 1 / seed->range);
        plane_fit_add(&fit, vlp_vec_dot(offset, across), vlp_vec_dot(offset, along),
                      vlp_vec_dot(offset, normal));
    }
    const vlp_vec found = plane_fit_solve(&fit);
    plane->normal =
        vlp_vec_unit(vlp_vec_advance(vlp_vec_advance(normal, across, -found.x), along, -found.y));
    plane->offset =
        vlp_vec_dot(plane->normal, vlp_vec_advance(seed->place, normal, found.z * seed->range));
    return (int)fit.rows[2].z;
}

/* Gives the number of points on the best plane. */
static int find_plane(const oriented_point *points, int count, scene_plane *best) {
    int most = 0;
    for (int number = 0; number < SEEDS; number++) {
        const oriented_point *seed = &points[(2 * number + 1) * count / (2 * SEEDS)];
        scene_plane plane = {seed->normal, vlp_vec_dot(seed->normal, seed->place), 0};
        int support = 0;
        for (int round = 0; round <= REFITS; round++)
            support = refit(&plane, seed, points, count);
        if (support > most) {
            most = support;
            *best = plane;
        }
    }
    return most;
}

static bool is_support(scene_plane plane, const oriented_point *points, int count, int own) {
    int before = 0, behind = 0;
    for (const oriented_point *point = points; point < points + count; point++) {
        const float height = height_over(plane, point->place) / (CLEARANCE * point->range);
        before += height < -1;
        behind += height > 1;
    }
    return before > LEAST_BEFORE * count &&
           behind < MOST_BEHIND * count + fmin(EXCUSED_BEHIND * own, MOST_BEHIND * count);
}

int planes_find(vlp_machine *machine, const tile_maps *anchors, scene_plane planes[MOST_PLANES]) {
    oriented_point *points = vlp_machine_take(machine, MOST_POINTS * sizeof *points, VLP_CPU);
    int count = points ? take_points(anchors, points) : 0, found = 0;
    const int all = count;
    for (;
         found < MOST_PLANES && count && find_plane(points, count, &planes[found]) >= LEAST_POINTS;
         found++) {
        /* The points that are taken move to the end, since supports are judged by all. */
        int kept = 0;
        for (int index = 0; index < count; index++)
            if (!lies_on(planes[found], &points[index], 2)) {
                const oriented_point displaced = points[kept];
                points[kept++] = points[index];
                points[index] = displaced;
            }
        const float size = fminf((float)(count - kept) / (SUPPORT_SHARE * (float)all), 1);
        planes[found].support =
            is_support(planes[found], points, all, count - kept) ? size * size : 0;
        count = kept;
    }
    vlp_machine_release(machine, points);
    return found;
}

void planes_keep_floors(const view_set *photos, scene_plane *planes, int count) {
    vlp_vec down = vlp_vec_of(0, 0, 0);
    for (int view = 0; view < photos->count; view++)
        down = vlp_vec_advance(down, vlp_vec_load(photos->views[view].optics.rotation + 3),
                               1 / (float)photos->count);
    for (scene_plane *plane = planes; plane < planes + count; plane++)
        if (vlp_vec_dot(plane->normal, down) < LEAST_LEVELNESS)
            plane->support = 0;
}

int planes_sample_supports(vlp_machine *machine, const tile_maps *guesses,
                           const scene_plane *planes, int plane_count,
                           support_point found[MOST_POINTS]) {
    oriented_point *points = vlp_machine_take(machine, MOST_POINTS * sizeof *points, VLP_CPU);
    const int count = points ? take_points(guesses, points) : 0;
    int kept = 0;
    for (int index = 0; index < count; index++) {
        const oriented_point *point = &points[index];
        int plane = 0;
        while (plane < plane_count &&
               !(planes[plane].support > LEAST_SUPPORT && lies_on(planes[plane], point, 1)))
            plane++;
        if (plane < plane_count)
            found[kept++] =
                (support_point){vlp_vec_advance(point->place, planes[plane].normal,
                                                -height_over(planes[plane], point->place)),
                                point->range, point->colour, plane};
    }
    vlp_machine_release(machine, points);
    return kept;
}
