/* Rays meet blocks in doubles. Each walk then starts from where its ray enters the block, so the
 * walk's floats need only span that block, however far off the ray began. */
#include "app/host/probes/ray_probe.h"

#include "scene/cameras/camera.h"
#include "scene/matrix.h"

#include <voxloupe/kernel/cell.h>
#include <voxloupe/kernel/optics.h>
#include <voxloupe/kernel/radiance.h>
#include <voxloupe/kernel/walk.h>

#include <float.h>

/* A part of a ray, between two distances along it. */
typedef struct ray_span {
    double origin[3], direction[3];
    double from, to;
} ray_span;

/* The part of a ray for which one block counts. */
typedef struct block_span {
    ray_span span;
    int64_t block;
    guint witness; /* whose line of sight it is, if any */
} block_span;

typedef struct loaded_block {
    int64_t index;
    vlp_buffer *tree_buffer, *alpha_buffer, *corner_buffer; /* the last only in a learned scene */
    vlp_array trees, alpha, corners;
} loaded_block;

static void loaded_block_clear(loaded_block *block) {
    g_clear_pointer(&block->tree_buffer, vlp_buffer_unref);
    g_clear_pointer(&block->alpha_buffer, vlp_buffer_unref);
    g_clear_pointer(&block->corner_buffer, vlp_buffer_unref);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(loaded_block, loaded_block_clear)

static bool load_block(vlp_value *scene, int64_t index, loaded_block *block, GError **error) {
    if (block->alpha_buffer && block->index == index)
        return true;
    loaded_block_clear(block);
    block->index = index;
    block->tree_buffer = vlp_value_read(scene, index, "trees", &block->trees, error);
    if (block->tree_buffer)
        block->alpha_buffer = vlp_value_read(scene, index, "alpha", &block->alpha, error);
    if (!block->alpha_buffer || !vlp_scene_is_learned(scene->scene))
        return block->alpha_buffer != NULL;
    block->corner_buffer = vlp_value_read(scene, index, "radiance_corners", &block->corners, error);
    return block->corner_buffer != NULL;
}

static const vlp_block *geometry_of(const vlp_value *scene, int64_t block) {
    return &vlp_scene_block_at(scene->scene, (size_t)block)->geometry;
}

static vlp_box bounds_of(const vlp_block *block) {
    vlp_box box;
    for (int axis = 0; axis < 3; axis++) {
        box.least[axis] = block->origin[axis];
        box.most[axis] = block->origin[axis] + block->trees[axis] * block->tree_edge;
    }
    return box;
}

/* False if nothing is left. As in the walk, a ray that lies in a face is above it. */
static bool cut_to_box(ray_span *span, const vlp_box *box) {
    for (int axis = 0; axis < 3; axis++) {
        const double low = box->least[axis] - span->origin[axis];
        const double high = box->most[axis] - span->origin[axis], speed = span->direction[axis];
        if (!isfinite(span->origin[axis] + speed) || (speed == 0 && (low > 0 || high <= 0)))
            return false;
        if (speed != 0) {
            span->from = fmax(span->from, (speed > 0 ? low : high) / speed);
            span->to = fmin(span->to, (speed > 0 ? high : low) / speed);
        }
    }
    return span->from < span->to;
}

/* Appends them in order. Where blocks overlap, the one entered first counts, as in the walk. */
static void find_block_spans(const vlp_value *scene, ray_span span, guint witness, GArray *spans) {
    g_autoptr(GArray) met = g_array_new(FALSE, FALSE, sizeof(block_span));
    for (int64_t block = 0; block < scene->count; block++) {
        const vlp_box bounds = bounds_of(geometry_of(scene, block));
        block_span through = {span, block, witness};
        if (cut_to_box(&through.span, &bounds))
            g_array_append_val(met, through);
    }
    for (double reached = span.from;;) {
        const block_span *next = NULL;
        for (guint index = 0; index < met->len; index++) {
            block_span *other = &g_array_index(met, block_span, index);
            other->span.from = fmax(other->span.from, reached);
            if (other->span.from < other->span.to && (!next || other->span.from < next->span.from))
                next = other;
        }
        if (!next)
            return;
        g_array_append_vals(spans, next, 1);
        reached = next->span.to;
    }
}

/* Per world unit, as `render` takes it along the segment. NaN and negative ones count as empty. */
static double density_along(const loaded_block *block, const vlp_walk *walk,
                            const vlp_segment *segment, double side) {
    const float alpha = ((const float *)block->alpha.data)[segment->leaf.cell];
    if (!(alpha > 0))
        return 0;
    if (!block->corner_buffer)
        return fminf(alpha, FLT_MAX);
    const vlp_corners *corners = (const vlp_corners *)block->corners.data + segment->leaf.cell;
    float place[3], code = 0;
    vlp_segment_middle(walk, segment, place);
    for (int corner = 0; corner < 8; corner++)
        code += vlp_corner_weight(place, corner) * (float)(corners->of[corner] >> 24);
    return vlp_density_of_code(code) / side;
}

/* Appends the crossings of one block, and lowers `visibility` by them. */
static void cross_block(const vlp_block *geometry, const loaded_block *block, const ray_span *span,
                        double *visibility, GArray *crossings) {
    /* The entry is measured from the block's corner, where doubles have digits to spare. */
    vlp_block moved = *geometry;
    vlp_ray ray = {{0, 0, 0}, {0, 0, 0}, 1};
    double entry[3];
    for (int axis = 0; axis < 3; axis++) {
        const double along =
            span->origin[axis] - geometry->origin[axis] + span->from * span->direction[axis];
        entry[axis] = fmin(fmax(along, 0), geometry->trees[axis] * geometry->tree_edge);
        moved.origin[axis] = 0;
        ray.direction[axis] = (float)span->direction[axis];
    }
    const vlp_grid grid = vlp_block_grid(&moved, entry, 0);
    vlp_walk walk;
    vlp_segment segment;
    if (!vlp_walk_enter(&walk, &ray, 0, &grid, 1))
        return;
    while (vlp_walk_next(&walk, block->trees.data, &segment)) {
        const double length = fmin(segment.length, span->to - span->from - segment.start);
        if (!(length > 0))
            continue;
        segment.length = (float)length;
        const double side = ldexp(geometry->tree_edge, -segment.leaf.depth);
        const vlp_crossing crossing = {.start = span->from + segment.start,
                                       .length = length,
                                       .density = density_along(block, &walk, &segment, side),
                                       .visibility = *visibility,
                                       .side = side,
                                       .level = segment.leaf.depth,
                                       .block = block->index,
                                       .cell = segment.leaf.cell};
        *visibility *= exp(-crossing.density * length);
        if (crossings)
            g_array_append_val(crossings, crossing);
    }
}

GArray *vlp_probe_ray(vlp_value *scene, const double origin[3], const double direction[3],
                      const vlp_box *clip, GError **error) {
    ray_span span = {.from = 0, .to = INFINITY};
    memcpy(span.origin, origin, sizeof span.origin);
    memcpy(span.direction, direction, sizeof span.direction);
    g_autoptr(GArray) spans = g_array_new(FALSE, FALSE, sizeof(block_span));
    if (!clip || cut_to_box(&span, clip))
        find_block_spans(scene, span, 0, spans);

    g_autoptr(GArray) crossings = g_array_new(FALSE, FALSE, sizeof(vlp_crossing));
    g_auto(loaded_block) block = {0};
    double visibility = 1;
    for (guint index = 0; index < spans->len; index++) {
        const block_span *through = &g_array_index(spans, block_span, index);
        if (!load_block(scene, through->block, &block, error))
            return NULL;
        cross_block(geometry_of(scene, block.index), &block, &through->span, &visibility,
                    crossings);
    }
    return g_steal_pointer(&crossings);
}

int vlp_likeliest_crossing(const GArray *crossings) {
    int likeliest = -1;
    double most = 0;
    for (guint index = 0; index < crossings->len; index++) {
        const double stop = vlp_crossing_share(&g_array_index(crossings, vlp_crossing, index));
        if (stop > most) {
            likeliest = (int)index;
            most = stop;
        }
    }
    return likeliest;
}

/* The ray from the camera to the point. False if the picture does not hold the point. */
static bool ray_to_point(const vlp_camera *camera, const double point[3], ray_span *span,
                         double pixel[2]) {
    for (int axis = 0; axis < 3; axis++) {
        span->origin[axis] = camera->centre[axis];
        span->direction[axis] = point[axis] - camera->centre[axis];
    }
    span->to = sqrt(vlp_dot(span->direction, span->direction));
    if (!(span->to > 0))
        return false;
    vlp_normalise(span->direction);
    double seen[3];
    vlp_camera_from_world(camera, point, seen);
    vlp_normalise(seen);
    const vlp_optics optics = vlp_camera_optics(camera, camera->centre);
    float place[2];
    if (!vlp_optics_project(&optics, (float[]){(float)seen[0], (float)seen[1], (float)seen[2]},
                            place))
        return false;
    pixel[0] = place[0];
    pixel[1] = place[1];
    return true;
}

static int by_block(const void *first, const void *second) {
    const block_span *a = first, *b = second;
    return (a->block > b->block) - (a->block < b->block);
}

static int most_visible_first(const void *first, const void *second) {
    const vlp_witness *a = first, *b = second;
    return (a->visibility < b->visibility) - (a->visibility > b->visibility);
}

GArray *vlp_probe_witnesses(vlp_value *scene, const vlp_views *views, const double point[3],
                            double margin, GError **error) {
    g_autoptr(GArray) witnesses = g_array_new(FALSE, FALSE, sizeof(vlp_witness));
    g_autoptr(GArray) spans = g_array_new(FALSE, FALSE, sizeof(block_span));
    for (guint view = 0; view < views->list->len; view++) {
        vlp_witness witness = {.view = view, .visibility = 1};
        ray_span span = {.from = 0};
        if (!ray_to_point(&vlp_views_at(views, view)->camera, point, &span, witness.pixel))
            continue;
        span.to -= fmax(margin, 0);
        find_block_spans(scene, span, witnesses->len, spans);
        g_array_append_val(witnesses, witness);
    }
    /* Visibility is a product, so each block can take its turn for all the views at once. */
    g_array_sort(spans, by_block);
    g_auto(loaded_block) block = {0};
    for (guint index = 0; index < spans->len; index++) {
        const block_span *through = &g_array_index(spans, block_span, index);
        if (!load_block(scene, through->block, &block, error))
            return NULL;
        cross_block(geometry_of(scene, block.index), &block, &through->span,
                    &g_array_index(witnesses, vlp_witness, through->witness).visibility, NULL);
    }
    g_array_sort(witnesses, most_visible_first);
    return g_steal_pointer(&witnesses);
}
