/* Finds the point of the world that a place in a posed photograph shows. */
#include "app/host/probes/ray_probe.h"
#include "app/viewer/model/survey/survey.h"
#include "scene/matrix.h"

#include <voxloupe/kernel/optics.h>

/* Two rays must cross at about a degree, and pass within this share of a picture's width. */
static const double LEAST_SINE = 0.017, WIDEST_MISS = 0.01;

typedef struct picking {
    vlp_task task;
    vlp_sight sight;
    vlp_value *depths, *scene; /* the first is a set or a map for each view; either may be NULL */
    double x, y, depth_scale;
    double distance; /* along the ray; NaN if nothing is known there */
} picking;

/* The photograph's own depth comes before a scene, which may be of another day. */
static vlp_value *find_depths(const vlp_document *document, const vlp_layer *set) {
    if (vlp_views_at(set->value->views, (size_t)set->position[VLP_Z])->depth_path)
        return set->value;
    vlp_value *found = NULL;
    for (const vlp_layer *layer = document->layers.first; layer; layer = layer->next)
        if (layer->base == set && layer->visible && layer->value->kind == VLP_DEPTH)
            found = layer->value;
    return found;
}

bool vlp_photograph_has_surface(const vlp_document *document, const vlp_layer *set) {
    return find_depths(document, set) || vlp_scene_behind(document, set);
}

static double distance_by_depth(picking *work) {
    vlp_array map;
    g_autoptr(vlp_buffer) buffer = vlp_value_read(work->depths, work->sight.view,
                                                  work->depths->views ? "depth" : NULL, &map, NULL);
    if (!buffer || map.shape.rank != 2 || map.shape.channels != 1)
        return NAN;
    const int64_t height = map.shape.extent[0], width = map.shape.extent[1];
    const int64_t column = MIN((int64_t)(work->x * (double)width), width - 1),
                  row = MIN((int64_t)(work->y * (double)height), height - 1);
    return vlp_array_get(&map, (size_t)(row * width + column)) / work->depth_scale;
}

/* A ray that most likely passes through has met only haze. */
static double distance_in_scene(picking *work) {
    g_autoptr(GArray) crossings = vlp_probe_ray(work->scene, work->sight.origin,
                                                work->sight.direction, NULL, &work->task.error);
    const int cell = crossings ? vlp_likeliest_crossing(crossings) : -1;
    if (cell < 0)
        return NAN;
    const vlp_crossing *last = &g_array_index(crossings, vlp_crossing, crossings->len - 1);
    return last->visibility * exp(-last->density * last->length) > 0.5
               ? NAN
               : vlp_crossing_stop(&g_array_index(crossings, vlp_crossing, cell));
}

static void find_surface(vlp_task *task) {
    picking *work = (picking *)task;
    work->distance = work->depths ? distance_by_depth(work) : NAN;
    if (!(work->distance > 0 && isfinite(work->distance)))
        work->distance = work->scene ? distance_in_scene(work) : NAN;
}

static void take_corner(vlp_task *task, void *owner) {
    vlp_document *document = owner;
    picking *work = (picking *)task;
    const vlp_layer *set = vlp_layers_find(&document->layers, work->sight.set);
    g_clear_pointer(&work->depths, vlp_value_unref);
    g_clear_pointer(&work->scene, vlp_value_unref);
    double point[3];
    vlp_point_along(work->sight.origin, work->sight.direction, work->distance, point);
    if (task->error)
        vlp_messages_fail(&document->messages, task->error);
    else if (set && document->survey->is_measuring && isnan(work->distance))
        document->survey->sight = work->sight;
    else if (set && document->survey->is_measuring)
        vlp_measuring_add(document, set, point);
}

/* The point is midway between the rays, where they pass nearest. */
static void triangulate(vlp_document *document, const vlp_layer *set, const vlp_sight *second,
                        const vlp_camera *camera) {
    const vlp_sight *first = &document->survey->sight;
    double base[3], ends[2][3], point[3];
    vlp_point_along(second->origin, first->origin, -1, base);
    const double cosine = vlp_dot(first->direction, second->direction),
                 square_sine = 1 - cosine * cosine, along_first = vlp_dot(base, first->direction),
                 along_second = vlp_dot(base, second->direction);
    const double one = (along_first - cosine * along_second) / square_sine,
                 other = (cosine * along_first - along_second) / square_sine;
    vlp_point_along(first->origin, first->direction, one, ends[0]);
    vlp_point_along(second->origin, second->direction, other, ends[1]);
    for (int axis = 0; axis < 3; axis++)
        point[axis] = (ends[0][axis] + ends[1][axis]) / 2;
    const double miss = vlp_distance(ends[0], ends[1]) / other * fabs(camera->fx) / camera->width;
    if (square_sine < LEAST_SINE * LEAST_SINE)
        vlp_messages_announce(&document->messages,
                              "These photographs see it from one direction; take another", NULL);
    else if (!(one > 0 && other > 0 && miss < WIDEST_MISS))
        vlp_messages_announce(&document->messages,
                              "That cannot be the same point, which lies on the line", NULL);
    else
        vlp_measuring_add(document, set, point);
}

void vlp_measuring_pick(vlp_document *document, const vlp_layer *set, double x, double y) {
    vlp_survey *survey = document->survey;
    vlp_sight sight = {.set = set->id, .view = set->position[VLP_Z]};
    const vlp_camera *camera = &vlp_views_at(set->value->views, (size_t)sight.view)->camera;
    const vlp_optics optics = vlp_camera_optics(camera, camera->centre);
    vlp_ray ray;
    if (!vlp_optics_aim(&optics, (float)(x * camera->width), (float)(y * camera->height), &ray))
        return;
    for (int axis = 0; axis < 3; axis++) {
        sight.origin[axis] = camera->centre[axis];
        sight.direction[axis] = ray.direction[axis];
    }
    vlp_normalise(sight.direction);
    if (survey->sight.set == set->id && survey->sight.view != sight.view) {
        triangulate(document, set, &sight, camera);
        return;
    }
    vlp_value *depths = survey->triangulates ? NULL : find_depths(document, set);
    const vlp_layer *scene = survey->triangulates ? NULL : vlp_scene_behind(document, set);
    const picking work = {.task = {find_surface, take_corner, document, VLP_QUICK_LANE, NULL},
                          .sight = sight,
                          .depths = depths ? vlp_value_ref(depths) : NULL,
                          .scene = scene ? vlp_value_ref(scene->value) : NULL,
                          .x = x,
                          .y = y,
                          .depth_scale = ray.depth_scale};
    vlp_tasks_start(document->tasks, &work, sizeof work);
}
