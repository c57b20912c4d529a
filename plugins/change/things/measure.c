/* A thing's boxes, area and volume.
 *
 * Its back is never seen. So its oriented box is fitted to the surface that was, and reaches down
 * to the ground. The volume is what remains of that box once all that is known to lie outside the
 * thing has been carved away. */
#include "thing.h"

#include <common/util/quantiles.h>

enum { MOST_SAMPLES = 600, PLANE_SAMPLES = 101, PLANE_TRIALS = 96, TURNS = 30, CELLS = 24 };

/* The share of its points that may lie beyond each side of a box. */
static const double STRAY_SHARE = 0.01;

typedef struct point_set {
    const vlp_vec *points;
    size_t count;
} point_set;

/* Sorts the places along an axis of evenly chosen points, and gives their number. */
static size_t sample_along(point_set set, vlp_vec axis, size_t most, float *places) {
    const size_t count = set.count < most ? set.count : most;
    for (size_t index = 0; index < count; index++)
        places[index] = vlp_vec_dot(set.points[index * set.count / count], axis);
    sort_floats(places, count);
    return count;
}

static float span_along(point_set set, vlp_vec axis, float margin, float *least, float *most) {
    float places[MOST_SAMPLES];
    const size_t count = sample_along(set, axis, MOST_SAMPLES, places);
    const size_t strays = (size_t)(STRAY_SHARE * (double)count);
    *least = places[strays] - margin;
    *most = places[count - 1 - strays] + margin;
    return *most - *least;
}

typedef struct plane {
    vlp_vec normal;
    float offset;
} plane;

/* Of planes through three of the points, the one with half of them in the thinnest slab. */
static plane fit_plane(point_set set) {
    plane best = {{0, 0, 1}, set.points[0].z};
    float thinnest = INFINITY, places[PLANE_SAMPLES];
    uint32_t random = 1;
    for (int trial = 0; trial < PLANE_TRIALS; trial++) {
        vlp_vec corners[3];
        for (int corner = 0; corner < 3; corner++) {
            random = random * 1664525 + 1013904223;
            corners[corner] = set.points[(uint64_t)random * set.count >> 32];
        }
        const vlp_vec normal = vlp_vec_unit(vlp_vec_cross(vlp_vec_sub(corners[1], corners[0]),
                                                          vlp_vec_sub(corners[2], corners[0])));
        if (vlp_vec_length(normal) < 0.99F)
            continue;
        const size_t count = sample_along(set, normal, PLANE_SAMPLES, places), half = count / 2;
        for (size_t first = 0; first + half < count; first++)
            if (places[first + half] - places[first] < thinnest) {
                thinnest = places[first + half] - places[first];
                best = (plane){normal, places[first + half / 2]};
            }
    }
    return best;
}

/* The box about the points that has this last axis and the least base. */
static oriented_box fit_box(point_set set, vlp_vec normal, float margin) {
    const vlp_vec first = any_perpendicular(normal);
    const vlp_vec second = vlp_vec_cross(normal, first);
    oriented_box best = {.axes = {first, second, normal}};
    float smallest = INFINITY;
    for (int turn = 0; turn < TURNS; turn++) {
        const float angle = 1.5707963F * (float)turn / TURNS;
        const vlp_vec along =
            vlp_vec_advance(vlp_vec_scale(first, cosf(angle)), second, sinf(angle));
        oriented_box box = {.axes = {along, vlp_vec_cross(normal, along), normal}};
        const float base = span_along(set, box.axes[0], margin, &box.least[0], &box.most[0]) *
                           span_along(set, box.axes[1], margin, &box.least[1], &box.most[1]);
        if (base < smallest) {
            smallest = base;
            best = box;
        }
    }
    span_along(set, normal, margin, &best.least[2], &best.most[2]);
    return best;
}

static float side_of(const oriented_box *box, int axis) {
    return box->most[axis] - box->least[axis];
}

static oriented_box stand_on_ground(const thing *item, point_set ground) {
    const point_set own = {item->points, item->count};
    const bool has_ground = item->kind != RECOLOURED && ground.count;
    plane base = fit_plane(has_ground ? ground : own);
    float least, most;
    span_along(own, base.normal, 0, &least, &most);
    if (least + most < 2 * base.offset)
        base = (plane){vlp_vec_scale(base.normal, -1), -base.offset};
    oriented_box box = fit_box(own, base.normal, item->spacing / 2);
    /* Ground that lies further off than the thing is wide is only its backdrop. */
    if (has_ground && base.offset < box.most[2] &&
        box.least[2] - base.offset < fminf(side_of(&box, 0), side_of(&box, 1)))
        box.least[2] = base.offset;
    return box;
}

static vlp_vec cell_middle(const oriented_box *box, const int cell[3]) {
    vlp_vec point = {0, 0, 0};
    for (int axis = 0; axis < 3; axis++)
        point = vlp_vec_advance(point, box->axes[axis],
                                box->least[axis] +
                                    side_of(box, axis) * ((float)cell[axis] + 0.5F) / CELLS);
    return point;
}

/* What remains of a box's cells, its columns that have any, and their lowest layer. */
typedef struct carving {
    int cells, columns, lowest;
} carving;

static carving carve(const oriented_box *box, const surroundings *about) {
    carving left = {0, 0, CELLS};
    for (int column = 0; column < CELLS * CELLS; column++) {
        const int before = left.cells;
        for (int layer = 0; layer < CELLS; layer++)
            if (about->holds(about->context,
                             cell_middle(box, (int[]){column % CELLS, column / CELLS, layer}))) {
                left.cells++;
                left.lowest = vlp_min(left.lowest, layer);
            }
        left.columns += left.cells > before;
    }
    return left;
}

void thing_measure(thing *item, const surroundings *about) {
    const point_set own = {item->points, item->count};
    vlp_bounds *bounds = &item->box;
    span_along(own, vlp_vec_of(1, 0, 0), item->spacing, &bounds->least.x, &bounds->most.x);
    span_along(own, vlp_vec_of(0, 1, 0), item->spacing, &bounds->least.y, &bounds->most.y);
    span_along(own, vlp_vec_of(0, 0, 1), item->spacing, &bounds->least.z, &bounds->most.z);
    item->oriented = stand_on_ground(item, (point_set){about->ground, about->ground_count});

    const oriented_box whole = item->oriented, *box = &item->oriented;
    const carving left = carve(&whole, about);
    const float base = side_of(&whole, 0) * side_of(&whole, 1) / (CELLS * CELLS),
                layer = side_of(&whole, 2) / CELLS;
    item->area = base * (float)left.columns;
    if (item->kind == RECOLOURED)
        return;
    item->volume = base * layer * (float)left.cells;
    /* What was seen to hang above the ground does not reach it. */
    if (left.cells)
        item->oriented.least[2] += layer * (float)left.lowest;
    /* The top and the four sides may each be out of place, and a round back may be taken for a
     * square one. */
    const float walls = 4 * sqrtf(item->area) * side_of(box, 2);
    item->volume_error = hypotf(hypotf(item->area * about->deviation, walls * item->spacing / 2),
                                0.1F * item->volume);
}
