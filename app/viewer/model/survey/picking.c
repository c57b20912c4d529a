/* Finds the point of the world that a click means, in a posed photograph or in 3D. */
#include "app/host/probes/ray_probe.h"
#include "app/viewer/model/survey/survey.h"
#include "scene/matrix.h"

#include <voxloupe/kernel/optics.h>

/* Two rays must cross at about a degree, and pass within this share of a picture's width. */
static const double LEAST_SINE = 0.017, WIDEST_MISS = 0.01;
/* A measured surface has faint guesses about it. `render` gives depth up to the same share. */
static const double MOST_GUESSED = 0.75;
/* Stops that are less likely than this are not looked into. */
static const double FAINT = 1e-3;
/* What is drawn so many cells before a scene's surface is something else, such as a mesh. */
static const double SURFACE_CELLS = 4;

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

/* Whether the ray mostly stops in guesses. */
static bool stops_in_guesses(vlp_value *scene, const GArray *crossings, GError **error) {
    double stopped = 0, guessed = 0;
    for (guint index = 0; vlp_scene_has_guesses(scene->scene) && index < crossings->len; index++) {
        const vlp_crossing *crossing = &g_array_index(crossings, vlp_crossing, index);
        const double share = vlp_crossing_share(crossing);
        vlp_mixture mixture;
        if (share < FAINT)
            continue;
        if (!vlp_probe_mixture(scene, crossing, &mixture, error))
            return false;
        stopped += share;
        guessed += mixture.observations == 0 ? share : 0;
    }
    return guessed > MOST_GUESSED * stopped;
}

/* A ray that most likely passes through has met only haze. */
static double distance_in_scene(picking *work) {
    g_autoptr(GArray) crossings = vlp_probe_ray(work->scene, work->sight.origin,
                                                work->sight.direction, NULL, &work->task.error);
    const int cell = crossings ? vlp_likeliest_crossing(crossings) : -1;
    if (cell < 0 || stops_in_guesses(work->scene, crossings, &work->task.error))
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

typedef struct vetting {
    vlp_task task;
    int layer;
    GPtrArray *scenes; /* of vlp_value */
    vlp_clip clip;
    double eye[3], point[3];
    bool is_guessed;
} vetting;

/* Where half of the rays have stopped, less a margin; infinite if most pass. */
static double surface_start(const GArray *crossings) {
    for (guint index = 0; index < crossings->len; index++) {
        const vlp_crossing *crossing = &g_array_index(crossings, vlp_crossing, index);
        if (crossing->visibility - vlp_crossing_share(crossing) <= 0.5)
            return crossing->start - SURFACE_CELLS * crossing->side;
    }
    return INFINITY;
}

static void vet(vlp_task *task) {
    vetting *work = (vetting *)task;
    double direction[3];
    vlp_point_along(work->point, work->eye, -1, direction);
    vlp_normalise(direction);
    for (guint index = 0; index < work->scenes->len && !task->error; index++) {
        vlp_value *scene = work->scenes->pdata[index];
        g_autoptr(GArray) crossings = vlp_probe_ray(
            scene, work->eye, direction, work->clip.is_on ? &work->clip.box : NULL, &task->error);
        work->is_guessed |= crossings &&
                            surface_start(crossings) <= vlp_distance(work->eye, work->point) &&
                            stops_in_guesses(scene, crossings, &task->error);
    }
}

static void take_vetted(vlp_task *task, void *owner) {
    vlp_document *document = owner;
    const vetting *work = (vetting *)task;
    const vlp_layer *layer = vlp_layers_find(&document->layers, work->layer);
    g_ptr_array_unref(work->scenes);
    if (task->error)
        vlp_messages_fail(&document->messages, task->error);
    else if (work->is_guessed)
        vlp_messages_announce(
            &document->messages,
            "That surface is only a guess; click a textured spot, or the point in two photographs",
            NULL);
    else if (layer && document->survey->is_measuring)
        vlp_measuring_add(document, layer, work->point);
}

void vlp_measuring_pick_drawn(vlp_document *document, const vlp_layer *layer, const double *eye,
                              const double point[3]) {
    vetting work = {.task = {vet, take_vetted, document, VLP_QUICK_LANE, NULL},
                    .layer = layer->id,
                    .scenes = g_ptr_array_new_with_free_func((GDestroyNotify)vlp_value_unref),
                    .clip = document->clip};
    memcpy(work.eye, eye ? eye : point, sizeof work.eye);
    memcpy(work.point, point, sizeof work.point);
    for (const vlp_layer *other = document->layers.first; eye && other; other = other->next)
        if (other->visible && other->value->scene && vlp_scene_has_guesses(other->value->scene))
            g_ptr_array_add(work.scenes, vlp_value_ref(other->value));
    vlp_tasks_start(document->tasks, &work, sizeof work);
}
