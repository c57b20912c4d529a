/* The canvas for a scene. The operation `render` draws it: coarsely while the camera moves, so as
 * to keep up, and in full once it rests. */
#include "app/viewer/state.h"
#include "scene/matrix.h"

#include <math.h>

enum { REST_US = 120000, MOST_COARSENESS = 12, FIRST_COARSENESS = 4 };
static const double MOVING_FRAME_MS = 25;

typedef struct drawing {
    vlp_task task;
    vlp_job *job;
} drawing;

static bool same_picture(const vlp_scene_frame *a, const vlp_scene_frame *b) {
    return a->layer == b->layer && a->backend == b->backend && a->width == b->width &&
           a->height == b->height && vlp_orbit_equal(&a->orbit, &b->orbit);
}

static vlp_camera frame_camera(const vlp_scene_frame *frame) {
    vlp_camera camera = vlp_orbit_camera(&frame->orbit, frame->width, frame->height);
    camera.width = MAX(frame->width / frame->coarseness, 1);
    camera.height = MAX(frame->height / frame->coarseness, 1);
    camera.fx *= (double)camera.width / frame->width;
    camera.fy *= (double)camera.height / frame->height;
    camera.cx = camera.width / 2.0;
    camera.cy = camera.height / 2.0;
    return camera;
}

static void run_job(vlp_task *task) {
    vlp_job_run(((drawing *)task)->job, &task->error);
}

static const char *upload_output(vlp_viewer *viewer, const vlp_job *job, const char *key,
                                 vlp_filter filter, vlp_texture *texture, GError **error) {
    g_autoptr(vlp_buffer) buffer =
        vlp_value_part(job->outputs[vlp_output_find(job->operation, key)], 0, NULL, error);
    return buffer ? vlp_viewer_upload(viewer, buffer, VLP_IMAGE, VLP_WHOLE_PICTURE, 0, filter,
                                      texture, error)
                  : NULL;
}

static void show_frame(vlp_task *task, vlp_viewer *viewer) {
    vlp_scene_view *view = &viewer->scene_view;
    g_autoptr(vlp_job) job = g_steal_pointer(&view->job);
    GError **error = &task->error;
    const char *transfer = NULL;
    /* The lack of colours is no news, since such a scene is drawn as clay. */
    if (vlp_scene_has_appearance(job->inputs[vlp_input_find(job->operation, "scene")]->scene))
        vlp_viewer_warn(viewer, job->warnings);
    if (!*error && upload_output(viewer, job, "depth", VLP_NEAREST, &view->depth, error) &&
        upload_output(viewer, job, "visibility", VLP_LINEAR, &view->visibility, error))
        transfer = upload_output(viewer, job, "image", VLP_LINEAR, &view->image, error);
    if (!transfer) {
        view->failed = !g_error_matches(*error, VLP_ERROR_DOMAIN, VLP_ERROR_CANCELLED);
        view->starved |= view->failed;
        vlp_viewer_fail(viewer, *error);
        return;
    }
    /* A scene's first frame includes loading it, which says nothing of the next. */
    if (view->shown.layer == view->asked.layer)
        view->ms_per_pixel = job->compute_ms / view->image.width / view->image.height;
    view->shown = view->asked;
    view->starved &= view->shown.coarseness > 1;
    const vlp_layer *focus = vlp_viewer_focus(viewer);
    if (focus && focus->id == view->shown.layer) {
        vlp_status_note_job(viewer, job);
        viewer->status.report.transfer = transfer;
    }
}

static const vlp_declaration *find_renderer(const vlp_registry *registry, GError **error) {
    const vlp_declaration *render = vlp_registry_find(registry, "render");
    if (render && vlp_input_find(render, "scene") >= 0 && vlp_input_find(render, "views") >= 0 &&
        vlp_output_find(render, "image") >= 0 && vlp_output_find(render, "depth") >= 0 &&
        vlp_output_find(render, "visibility") >= 0 && vlp_parameter_find(render, "background") >= 0)
        return render;
    VLP_REFUSE(error, "drawing a scene needs the operation 'render' with the ports of the bundled "
                      "one; see 'voxloupe plugins'");
    return NULL;
}

static void ask_for(vlp_viewer *viewer, const vlp_layer *scene, vlp_scene_frame frame) {
    vlp_scene_view *view = &viewer->scene_view;
    g_autoptr(GError) error = NULL;
    const vlp_declaration *render = find_renderer(viewer->registry, &error);
    view->asked = frame;
    view->failed = !render;
    if (!render) {
        vlp_viewer_fail(viewer, error);
        return;
    }
    const vlp_camera camera = frame_camera(&frame);
    vlp_views *views = vlp_views_new();
    vlp_views_add(views, "viewer", NULL, &camera);
    vlp_job *job = view->job = vlp_job_new(viewer->runtime, render);
    job->inputs[vlp_input_find(render, "scene")] = vlp_value_ref(scene->value);
    job->inputs[vlp_input_find(render, "views")] =
        vlp_value_of_views(viewer->runtime, "viewer", views);
    job->settings.of[vlp_parameter_find(render, "background")] = (vlp_setting){1, {0}};
    memset(job->wanted, true, sizeof job->wanted);
    job->requested_backend = frame.backend;
    job->threads = viewer->request->threads;
    drawing *task = g_new(drawing, 1);
    *task = (drawing){{run_job, show_frame, NULL, VLP_DRAWING_LANE}, job};
    vlp_tasks_start(viewer->tasks, &task->task);
}

static int moving_coarseness(const vlp_scene_view *view, const vlp_scene_frame *frame) {
    if (view->shown.layer != frame->layer || view->ms_per_pixel == 0)
        return FIRST_COARSENESS;
    const double full_ms = view->ms_per_pixel * frame->width * frame->height;
    const int finest = view->starved ? FIRST_COARSENESS : 1;
    return (int)CLAMP(ceil(sqrt(full_ms / MOVING_FRAME_MS)), finest, MOST_COARSENESS);
}

/* Moving the camera cannot mend a scene that was never drawn, but another backend may. */
static bool is_worth_retrying(const vlp_scene_view *view, const vlp_scene_frame *frame) {
    if (view->shown.layer == frame->layer)
        return !same_picture(frame, &view->asked);
    return frame->layer != view->asked.layer || frame->backend != view->asked.backend;
}

static void schedule(vlp_viewer *viewer, const vlp_layer *scene) {
    vlp_scene_view *view = &viewer->scene_view;
    const float density = vlp_window_density(&viewer->window);
    const vlp_rect canvas = viewer->painter.canvas;
    vlp_scene_frame frame = {scene->id,
                             scene->orbit,
                             viewer->backend,
                             (int)ceilf(canvas.width * density),
                             (int)ceilf(canvas.height * density),
                             1};
    const int coarseness = moving_coarseness(view, &frame);
    if (view->failed && !is_worth_retrying(view, &frame))
        return;
    view->failed = false;
    if (view->job) {
        if (!same_picture(&frame, &view->asked) && view->asked.coarseness < coarseness)
            vlp_job_cancel(view->job);
    } else if (!same_picture(&frame, &view->shown)) {
        frame.coarseness = coarseness;
        view->moved_us = g_get_monotonic_time();
        ask_for(viewer, scene, frame);
    } else if (view->shown.coarseness > 1 && g_get_monotonic_time() - view->moved_us > REST_US) {
        ask_for(viewer, scene, frame);
    }
}

static vlp_scene_light light_of(const vlp_layer *layer, const vlp_orbit *orbit,
                                const vlp_camera *camera) {
    const vlp_scene *scene = layer->value->scene;
    const double *up = orbit->upright + 6;
    double least[3], most[3], bottom = 0, span = 0;
    vlp_scene_bounds(scene, least, most);
    for (int axis = 0; axis < 3; axis++) {
        bottom += up[axis] * ((up[axis] > 0 ? least : most)[axis] - camera->centre[axis]);
        span += fabs(up[axis]) * (most[axis] - least[axis]);
    }
    vlp_scene_light light = {.lit = scene->painted,
                             .clay = layer->figure.clay || !vlp_scene_has_appearance(scene),
                             .focal = {(float)camera->fx, (float)camera->fy}};
    for (size_t axis = 0; span > 0 && axis < 4; axis++)
        light.height[axis] =
            (float)((axis < 3 ? vlp_dot(camera->rotation + 3 * axis, up) : -bottom) / span);
    return light;
}

void vlp_scene_view_draw(vlp_viewer *viewer, vlp_layer *scene, const vlp_pointer *pointer) {
    const vlp_scene_view *view = &viewer->scene_view;
    vlp_steer(scene, viewer->painter.canvas, pointer);
    schedule(viewer, scene);
    const bool shown = view->shown.layer == scene->id;
    const char *waiting = view->failed ? "The scene could not be drawn" : "Loading the scene…";
    g_strlcpy(viewer->status.readout, shown ? VLP_STEERING_HINT : waiting,
              sizeof viewer->status.readout);
    if (!shown)
        return;
    const vlp_camera camera = frame_camera(&view->shown);
    const vlp_scene_light light = light_of(scene, &view->shown.orbit, &camera);
    vlp_painter_scene(&viewer->painter, &view->image, &view->visibility, &view->depth, &light);
    vlp_frusta_draw(viewer, scene, &camera);
}

bool vlp_scene_view_is_refining(const vlp_viewer *viewer) {
    const vlp_scene_view *view = &viewer->scene_view;
    const vlp_layer *focus = vlp_viewer_focus(viewer);
    return focus && focus->value->scene && !view->failed && view->shown.coarseness > 1;
}
