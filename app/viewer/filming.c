/* Saves pictures of the view. The canvas is drawn off the screen at their size until it is at rest,
 * and a task writes each while the next is drawn. */
#include "app/viewer/loop.h"
#include "app/viewer/model/survey/survey.h"
#include "scene/io/array/array_file.h"

typedef struct writing {
    vlp_task task;
    vlp_array picture;
    char *path;
} writing;

static void write_picture(vlp_task *task) {
    const writing *work = (writing *)task;
    g_autoptr(vlp_staging) staging = vlp_staging_new();
    vlp_staging_skip_sweeping(staging);
    if (vlp_array_write(staging, work->path, &work->picture, VLP_IMAGE, &task->error))
        vlp_staging_commit(staging, &task->error);
}

static void finish_picture(vlp_task *task, void *owner) {
    vlp_viewer *viewer = owner;
    writing *work = (writing *)task;
    if (task->error) {
        vlp_messages_fail(&viewer->document.messages, task->error);
        vlp_filming_stop(viewer);
    } else {
        vlp_messages_announce(&viewer->document.messages, "Saved", work->path);
    }
    vlp_array_clear(&work->picture);
    g_free(work->path);
}

void vlp_filming_start(vlp_viewer *viewer, const char *path) {
    const vlp_film *film = &viewer->browser.film;
    const vlp_rect canvas = viewer->canvas.painter.canvas;
    const vlp_layer *focus = vlp_document_focus(&viewer->document);
    g_autoptr(GError) error = NULL;
    vlp_offscreen target;
    vlp_filming_stop(viewer);
    if (!focus)
        return;
    /* Lines and words keep their size against the picture's shorter side. */
    const float density = (float)MIN(film->width, film->height) / MIN(canvas.width, canvas.height);
    if (!vlp_offscreen_open(&target, film->width, film->height, density, &error)) {
        vlp_messages_fail(&viewer->document.messages, error);
        return;
    }
    viewer->filming = (vlp_filming){.path = g_strdup(path),
                                    .film = *film,
                                    .target = target,
                                    .marks = vlp_ui_sheet_new(viewer->canvas.window.zoom, density),
                                    .focus = focus->id,
                                    .stops = vlp_viewpoint_orbits(&viewer->document)};
}

void vlp_filming_stop(vlp_viewer *viewer) {
    vlp_filming *filming = &viewer->filming;
    if (!filming->path)
        return;
    vlp_scenes_cancel(&viewer->view3d);
    vlp_offscreen_close(&filming->target);
    vlp_ui_sheet_free(filming->marks);
    g_array_unref(filming->stops);
    g_free(filming->path);
    *filming = (vlp_filming){0};
}

static bool is_at_rest(const vlp_viewer *viewer) {
    static const vlp_lane lanes[] = {VLP_FILE_LANE, VLP_QUICK_LANE, VLP_DRAWING_LANE,
                                     VLP_SAVING_LANE};
    bool is_waiting = vlp_scenes_are_refining(&viewer->view3d);
    for (size_t index = 0; index < G_N_ELEMENTS(lanes); index++)
        is_waiting |= vlp_tasks_pending(viewer->document.tasks, lanes[index]);
    return !is_waiting;
}

static bool take_frame(vlp_viewer *viewer, GError **error) {
    vlp_filming *filming = &viewer->filming;
    const vlp_window *window = &viewer->canvas.window;
    if (vlp_document_spatial_focus(&viewer->document) &&
        (viewer->view3d.scenes.failed || viewer->view3d.geometry.failed))
        return VLP_REFUSE(error, "the view cannot be drawn at %d×%d pixels", filming->film.width,
                          filming->film.height);
    writing work = {.task = {write_picture, finish_picture, viewer, VLP_SAVING_LANE, NULL}};
    if (!vlp_window_capture(window, vlp_window_area(window), &work.picture, error))
        return false;
    work.path = vlp_film_path(&filming->film, filming->path, filming->frame++);
    vlp_tasks_start(viewer->document.tasks, &work, sizeof work);
    return true;
}

static void draw_frame(vlp_viewer *viewer, vlp_layer *focus, GError **error) {
    vlp_filming *filming = &viewer->filming;
    vlp_window *window = &viewer->canvas.window;
    const vlp_orbit own = focus->orbit;
    focus->orbit = vlp_film_orbit(&filming->film, &own, filming->stops, filming->frame);
    vlp_window_divert(window, &filming->target);
    const vlp_rect area = vlp_window_area(window);
    vlp_ui_sheet_begin(filming->marks, area.width, area.height, filming->target.density);
    vlp_frame_draw_view(viewer, area, &(vlp_pointer){0});
    vlp_ui_sheet_end(filming->marks);
    if (is_at_rest(viewer))
        take_frame(viewer, error);
    vlp_window_divert(window, NULL);
    focus->orbit = own;
}

void vlp_filming_draw(vlp_viewer *viewer, vlp_rect canvas) {
    vlp_filming *filming = &viewer->filming;
    vlp_layer *focus = vlp_document_focus(&viewer->document);
    g_autoptr(GError) error = NULL;
    const bool goes_on = focus && focus->id == filming->focus;
    if (goes_on)
        draw_frame(viewer, focus, &error);
    vlp_painter_begin(&viewer->canvas.painter, canvas);
    vlp_offscreen_show(&filming->target, &viewer->canvas.window, canvas);
    if (error)
        vlp_messages_fail(&viewer->document.messages, error);
    if (!goes_on || error || filming->frame == vlp_film_length(&filming->film))
        vlp_filming_stop(viewer);
}

void vlp_filming_draw_progress(vlp_viewer *viewer) {
    const vlp_filming *filming = &viewer->filming;
    const int count = vlp_film_length(&filming->film);
    g_autofree char *text = g_strdup_printf("%d of %d", filming->frame + 1, count);
    vlp_ui_dialog_begin("Saving pictures", 20, 7);
    vlp_ui_progress((float)filming->frame / (float)count, text);
    const bool stops = vlp_ui_button("Stop");
    vlp_ui_dialog_end();
    if (stops)
        vlp_filming_stop(viewer);
}
