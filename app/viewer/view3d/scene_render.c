/* The visible scenes. The operation `render` draws them: coarsely while the camera moves, so as to
 * keep up, and in full once it rests. */
#include "app/viewer/model/document/selection.h"
#include "app/viewer/view3d/view3d.h"

enum { REST_US = 120000, FIRST_COARSENESS = 4, FEWEST_RAYS = 320 * 180 };
/* What casting a moving frame should take, and what the whole frame may take for the sake of
 * FEWEST_RAYS. Of that, software GL needs so much for each pixel of the canvas. */
static const double SMOOTH_MS = 16, SLOWEST_MS = 50, DRAWING_MS = 12e-6;
static const double LONGEST_WAIT_MS = 120;
/* Few sizes of frame, so that the pools can reuse their memory. */
static const double COARSENESS_STEP = 0.25, MOST_COARSENESS = 16;

typedef struct drawing {
    vlp_task task;
    GPtrArray *jobs;
    GArray *subjects; /* of subject, by job */
} drawing;

typedef struct subject {
    int layer;
    vlp_look look;
    bool has_background;
} subject;

static void run_jobs(vlp_task *task) {
    const GPtrArray *jobs = ((drawing *)task)->jobs;
    for (guint index = 0; !task->error && index < jobs->len; index++)
        vlp_job_run(jobs->pdata[index], &task->error);
}

static vlp_buffer *output_of(const vlp_job *job, const char *key, GError **error) {
    return vlp_value_part(job->outputs[vlp_output_find(job->operation, key)], 0, NULL, error);
}

static const char *upload(vlp_canvas *canvas, const vlp_job *job, vlp_scene_picture *picture,
                          GError **error) {
    g_autoptr(vlp_buffer) image = output_of(job, "image", error);
    g_autoptr(vlp_buffer) depth = image ? output_of(job, "depth", error) : NULL;
    g_autoptr(vlp_buffer) visibility = depth ? output_of(job, "visibility", error) : NULL;
    const vlp_upload uploads[] = {
        {image, &picture->image, VLP_LINEAR, VLP_IMAGE, VLP_WHOLE_PICTURE, 0},
        {depth, &picture->depth, VLP_NEAREST, VLP_DEPTH, VLP_WHOLE_PICTURE, 0},
        {visibility, &picture->visibility, VLP_LINEAR, VLP_FIELD, VLP_WHOLE_PICTURE, 0}};
    return visibility ? vlp_canvas_upload(canvas, uploads, G_N_ELEMENTS(uploads), error) : NULL;
}

static bool take_picture(vlp_view3d *view3d, const vlp_job *job, vlp_layer *layer, GError **error) {
    /* The lack of colours is no news, since such a scene is shaded. */
    if (vlp_scene_has_appearance(layer->value->scene))
        vlp_messages_warn(&view3d->document->messages, job->warnings);
    const char *transfer =
        upload(view3d->canvas, job, &vlp_drawable_of(view3d, layer)->picture, error);
    if (transfer && vlp_document_spatial_focus(view3d->document)) {
        vlp_messages_note_job(&view3d->document->messages, job);
        view3d->canvas->transfer = transfer;
    }
    return transfer;
}

static void take_frame(vlp_task *task, vlp_view3d *view3d) {
    vlp_scene_frames *frames = &view3d->scenes;
    const GPtrArray *jobs = frames->jobs;
    g_autoptr(GArray) subjects = ((drawing *)task)->subjects;
    double ms_per_pixel = 0;
    bool is_first = false;
    for (guint index = 0; !task->error && index < jobs->len; index++) {
        const subject *drawn = &g_array_index(subjects, subject, index);
        const vlp_job *job = jobs->pdata[index];
        vlp_layer *layer = vlp_layers_find(&view3d->document->layers, drawn->layer);
        if (!layer || !take_picture(view3d, job, layer, &task->error))
            continue;
        vlp_drawable *drawable = vlp_drawable_of(view3d, layer);
        is_first |= !drawable->picture_serial;
        ms_per_pixel +=
            job->compute_ms / drawable->picture.image.width / drawable->picture.image.height;
        drawable->picture_serial = frames->serial + 1;
        drawable->picture_look = drawn->look;
        drawable->picture_has_background = drawn->has_background;
    }
    if (task->error) {
        frames->failed = !g_error_matches(task->error, VLP_ERROR_DOMAIN, VLP_ERROR_CANCELLED);
        frames->starved |= frames->failed;
        vlp_messages_fail(&view3d->document->messages, task->error);
        return;
    }
    /* A scene's first frame includes loading it, which says nothing of the next. */
    const bool is_of_interim =
        view3d->document->job && frames->asked.content != frames->shown.content;
    if (is_first || !is_of_interim)
        frames->ms_per_pixel = is_first ? 0 : ms_per_pixel;
    frames->serial++;
    frames->shown = frames->asked;
    frames->shown_coarseness = frames->asked_coarseness;
    frames->starved &= frames->shown_coarseness > 1;
}

static void show_frame(vlp_task *task, void *owner) {
    vlp_view3d *view3d = owner;
    take_frame(task, view3d);
    vlp_tasks_discard(view3d->document->tasks, g_steal_pointer(&view3d->scenes.jobs),
                      (GDestroyNotify)g_ptr_array_unref);
}

static const vlp_declaration *find_renderer(const vlp_registry *registry, GError **error) {
    const vlp_declaration *render = vlp_registry_find(registry, "render");
    if (render && vlp_input_find(render, "scene") >= 0 && vlp_input_find(render, "views") >= 0 &&
        vlp_output_find(render, "image") >= 0 && vlp_output_find(render, "depth") >= 0 &&
        vlp_output_find(render, "visibility") >= 0)
        return render;
    VLP_REFUSE(error, "drawing a scene needs the operation 'render' with the ports of the bundled "
                      "one; see 'voxloupe plugins'");
    return NULL;
}

static vlp_value *coarse_view(const vlp_document *document, const vlp_redraw_key *key,
                              double coarseness) {
    vlp_camera camera = vlp_orbit_camera(&key->orbit, key->width, key->height);
    camera.width = (int)ceil(key->width / coarseness);
    camera.height = (int)ceil(key->height / coarseness);
    camera.fx *= (double)camera.width / key->width;
    camera.fy *= (double)camera.height / key->height;
    camera.cx = camera.width / 2.0;
    camera.cy = camera.height / 2.0;
    vlp_views *views = vlp_views_new();
    vlp_views_add(views, "viewer", NULL, &camera);
    return vlp_value_of_views(document->runtime, "viewer", views);
}

static void set_parameter(vlp_job *job, const char *key, const char *text) {
    const int index = vlp_parameter_find(job->operation, key);
    if (index >= 0)
        vlp_setting_parse(&job->operation->parameters[index], text, &job->settings.of[index], NULL);
}

/* It would hide any scene before it in the list, and fill what a clip box has cut away. */
static bool shows_background(const vlp_document *document, const vlp_layer *layer, bool is_first) {
    const vlp_scene *scene = layer->value->scene;
    return is_first && layer->look == VLP_COLOUR_LOOK && !vlp_clip_box(document) &&
           vlp_scene_has_whole_part(scene, "background");
}

static vlp_job *make_job(const vlp_document *document, const vlp_declaration *render,
                         const vlp_layer *scene, vlp_value *view, bool has_background) {
    vlp_job *job = vlp_job_new(document->runtime, render);
    job->inputs[vlp_input_find(render, "scene")] = vlp_value_ref(scene->value);
    job->inputs[vlp_input_find(render, "views")] = vlp_value_ref(view);
    memset(job->wanted, true, sizeof job->wanted);
    job->requested_backend = document->backend;
    job->threads = document->options.threads;
    set_parameter(job, "background", has_background ? "auto" : "0");
    set_parameter(job, "guessed-depth", "on");
    if (scene->look >= VLP_OCCUPANCY_LOOK)
        set_parameter(job, "mode", scene->look == VLP_LEVEL_LOOK ? "level" : "occupancy");
    const int box = vlp_parameter_find(render, "box");
    if (box >= 0 && vlp_clip_box(document))
        job->settings.of[box] = vlp_clip_setting(document);
    return job;
}

static void ask_for(vlp_view3d *view3d, const vlp_redraw_key *key, double coarseness) {
    vlp_scene_frames *frames = &view3d->scenes;
    g_autoptr(GError) error = NULL;
    const vlp_declaration *render = find_renderer(view3d->document->registry, &error);
    frames->asked = *key;
    frames->asked_coarseness = coarseness;
    frames->failed = !render;
    if (!render) {
        vlp_messages_fail(&view3d->document->messages, error);
        return;
    }
    g_autoptr(vlp_value) view = coarse_view(view3d->document, key, coarseness);
    frames->jobs = g_ptr_array_new_with_free_func((GDestroyNotify)vlp_job_free);
    const drawing task = {{run_jobs, show_frame, view3d, VLP_DRAWING_LANE, NULL},
                          frames->jobs,
                          g_array_new(FALSE, FALSE, sizeof(subject))};
    for (const vlp_layer *layer = view3d->document->layers.first; layer; layer = layer->next) {
        if (!layer->value->scene || !layer->visible)
            continue;
        const bool has_background = shows_background(view3d->document, layer, task.jobs->len == 0);
        g_ptr_array_add(task.jobs, make_job(view3d->document, render, layer, view, has_background));
        g_array_append_vals(task.subjects, &(subject){layer->id, layer->look, has_background}, 1);
    }
    vlp_tasks_start(view3d->document->tasks, &task, sizeof task);
}

static double moving_coarseness(const vlp_scene_frames *frames, const vlp_redraw_key *key) {
    const double pixels = (double)key->width * key->height;
    const double full_ms = frames->ms_per_pixel * pixels;
    const double least_rays = floor(sqrt(pixels / FEWEST_RAYS) / COARSENESS_STEP) * COARSENESS_STEP;
    if (full_ms == 0)
        return fmax(least_rays, frames->starved ? FIRST_COARSENESS : 1);
    const double slowest_ms = fmax(SLOWEST_MS - DRAWING_MS * pixels, SMOOTH_MS);
    const double wanted =
        fmax(fmin(sqrt(full_ms / SMOOTH_MS), least_rays), sqrt(full_ms / slowest_ms));
    return CLAMP(ceil(wanted / COARSENESS_STEP) * COARSENESS_STEP,
                 frames->starved ? FIRST_COARSENESS : 1, MOST_COARSENESS);
}

void vlp_scenes_cancel(const vlp_view3d *view3d) {
    const GPtrArray *jobs = view3d->scenes.jobs;
    for (guint index = 0; jobs && index < jobs->len; index++)
        vlp_job_cancel(jobs->pdata[index]);
}

/* Moving the camera cannot mend scenes that were never drawn, but another backend may. */
static bool is_worth_retrying(const vlp_scene_frames *frames, const vlp_redraw_key *key) {
    return key->content == frames->shown.content ? !vlp_redraw_key_equal(key, &frames->asked)
                                                 : key->content != frames->asked.content;
}

/* The next interim scene takes the last one's place in full, as the view would else keep blurring.
 */
static bool is_only_watching(const vlp_view3d *view3d, const vlp_redraw_key *key) {
    const vlp_layer *scene = vlp_document_main_scene(view3d->document);
    vlp_redraw_key last = view3d->scenes.asked;
    last.content = key->content;
    return scene && scene->is_preview && vlp_redraw_key_equal(key, &last) &&
           vlp_orbit_equal(&key->orbit, &view3d->scenes.shown.orbit) && !view3d->scenes.starved;
}

static void schedule(vlp_view3d *view3d, const vlp_redraw_key *key) {
    vlp_scene_frames *frames = &view3d->scenes;
    const double coarseness = view3d->canvas->window.picture.frame || is_only_watching(view3d, key)
                                  ? 1
                                  : moving_coarseness(frames, key);
    if (frames->jobs && !vlp_redraw_key_equal(key, &frames->asked) &&
        frames->asked_coarseness == 1 && coarseness > 1) {
        vlp_scenes_cancel(view3d);
        vlp_tasks_await(view3d->document->tasks, VLP_DRAWING_LANE, SMOOTH_MS);
    }
    if (frames->jobs || (frames->failed && !is_worth_retrying(frames, key)))
        return;
    if (!vlp_redraw_key_equal(key, &frames->shown)) {
        ask_for(view3d, key, coarseness);
        /* Drawing the old frame meanwhile would add a frame of lag, and take cores from `render`.
         * But new content must first be loaded, and a step may be ahead in a GPU's queue. */
        const bool is_foreseeable = key->content == frames->shown.content && !view3d->document->job;
        if (frames->serial)
            vlp_tasks_await(view3d->document->tasks, VLP_DRAWING_LANE,
                            is_foreseeable ? LONGEST_WAIT_MS : SMOOTH_MS / 2);
        frames->moved_us = g_get_monotonic_time();
    } else if (frames->shown_coarseness > 1 &&
               g_get_monotonic_time() - frames->moved_us > REST_US) {
        ask_for(view3d, key, 1);
    }
}

const vlp_orbit *vlp_scenes_update(vlp_view3d *view3d, const vlp_orbit *orbit) {
    const vlp_redraw_key key = vlp_redraw_key_of(view3d->canvas, orbit, VLP_SCENE);
    if (key.content)
        schedule(view3d, &key);
    for (vlp_layer *layer = view3d->document->layers.first; layer; layer = layer->next)
        if (vlp_scene_is_drawn(view3d, layer))
            return &view3d->scenes.shown.orbit;
    return orbit;
}

bool vlp_scenes_are_refining(const vlp_view3d *view3d) {
    const vlp_scene_frames *frames = &view3d->scenes;
    const vlp_layer *focus = vlp_document_spatial_focus(view3d->document);
    if (!focus || frames->failed || !vlp_document_main_scene(view3d->document))
        return false;
    const vlp_redraw_key key = vlp_redraw_key_of(view3d->canvas, &focus->orbit, VLP_SCENE);
    return frames->shown_coarseness > 1 || !vlp_redraw_key_equal(&key, &frames->shown);
}
