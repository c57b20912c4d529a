/* The viewer's life: its window, its events and the layout of a frame. */
#include "app/viewer/state.h"
#include "scene/io/array_file.h"

#include <inttypes.h>

enum { SIDEBAR_WIDTH = 290, STATUS_HEIGHT = 30 };
/* ImGui takes a few frames to answer an event in full. */
enum { FRAMES_TO_SETTLE = 3, BUSY_PERIOD_MS = 100, IDLE_PERIOD_MS = 60000 };

bool vlp_viewer_has_display(void) {
    return vlp_display_exists();
}

static void draw_canvas(vlp_viewer *viewer, vlp_rect canvas) {
    vlp_ui_panel_begin("canvas", VLP_CANVAS_AREA, canvas.x, canvas.y, canvas.width, canvas.height);
    const vlp_pointer pointer = vlp_ui_pointer();
    vlp_ui_panel_end();
    vlp_painter_begin(&viewer->painter, &viewer->window, canvas);
    viewer->status.readout[0] = '\0';
    vlp_layer *focus = vlp_viewer_focus(viewer);
    if (focus && focus->value->scene)
        vlp_scene_view_draw(viewer, focus, &pointer);
    else if (focus && vlp_layer_is_figure(focus))
        vlp_mesh_view_draw(viewer, focus, &pointer);
    else if (focus)
        vlp_image_view_draw(viewer, focus, &pointer);
}

static void draw(vlp_viewer *viewer) {
    const vlp_rect area = vlp_window_area(&viewer->window);
    const float side = SIDEBAR_WIDTH * viewer->window.zoom,
                bar = STATUS_HEIGHT * viewer->window.zoom;
    const vlp_rect canvas = {side, 0, MAX(area.width - 2 * side, 1), MAX(area.height - bar, 1)};
    vlp_ui_frame_begin();
    draw_canvas(viewer, canvas);
    vlp_layer_panel_draw(viewer, (vlp_rect){0, 0, side, canvas.height});
    vlp_operation_panel_draw(viewer, (vlp_rect){side + canvas.width, 0, side, canvas.height});
    vlp_status_bar_draw(viewer, (vlp_rect){0, canvas.height, area.width, bar});
    vlp_notices_draw(viewer, canvas);
    vlp_ui_frame_end();
}

static void handle(vlp_viewer *viewer, const SDL_Event *event) {
    vlp_ui_event(event);
    if (event->type == SDL_QUIT) {
        viewer->closing = true;
    } else if (event->type == SDL_KEYDOWN) {
        vlp_keys_press(viewer, event->key.keysym);
    } else if (event->type == SDL_DROPFILE) {
        vlp_viewer_open(viewer, event->drop.file, true);
        SDL_free(event->drop.file);
    } else if (event->type == SDL_DROPTEXT) {
        SDL_free(event->drop.file);
    }
}

/* ImGui polls keys and buttons, and would miss one that is let go within the same frame. Plain
 * characters reach it as text, which is queued. */
static bool needs_a_frame(const SDL_Event *event) {
    if (event->type != SDL_KEYDOWN)
        return event->type == SDL_MOUSEBUTTONDOWN;
    const SDL_Keysym key = event->key.keysym;
    return key.sym < SDLK_SPACE || key.sym >= SDLK_DELETE || key.mod & KMOD_CTRL;
}

/* Says whether there was any. */
static bool take_events(vlp_viewer *viewer, int wait_ms) {
    SDL_Event event;
    const bool any = SDL_WaitEventTimeout(&event, wait_ms);
    for (bool more = any; more; more = !needs_a_frame(&event) && SDL_PollEvent(&event))
        handle(viewer, &event);
    return any;
}

static bool go_to_slice(vlp_layer *volume, vlp_slice_request slice, GError **error) {
    if (!volume || !vlp_layer_is_volume(volume))
        return VLP_REFUSE(error, "--slice needs a volume, and %s is none",
                          volume ? volume->name : "what is open");
    const int axis = vlp_axis_of_letter(slice.axis);
    if (slice.index >= volume->grid.extent[axis])
        return VLP_REFUSE(error, "--slice: in %s, %c runs from 0 to %" PRId64, volume->name,
                          slice.axis, volume->grid.extent[axis] - 1);
    volume->axis = axis;
    if (slice.index >= 0)
        vlp_layer_turn_to(volume, slice.index);
    return true;
}

static void cut_requested_slice(vlp_viewer *viewer) {
    if (!viewer->slice_is_due || viewer->queued || viewer->job ||
        vlp_tasks_pending(viewer->tasks, VLP_FILE_LANE))
        return;
    viewer->slice_is_due = false;
    g_autoptr(GError) error = NULL;
    if (!viewer->failure && !go_to_slice(vlp_viewer_focus(viewer), viewer->request->slice, &error))
        vlp_viewer_fail(viewer, error);
}

static bool is_busy(const vlp_viewer *viewer) {
    return viewer->queued || !vlp_tasks_idle(viewer->tasks) || vlp_scene_view_is_refining(viewer);
}

static bool save_screenshot(const vlp_viewer *viewer, GError **error) {
    g_auto(vlp_array) picture = {0};
    g_autoptr(vlp_staging) staging = vlp_staging_new();
    return vlp_window_capture(&viewer->window, &picture, error) &&
           vlp_array_write(staging, viewer->request->screenshot, &picture, VLP_IMAGE, error) &&
           vlp_staging_commit(staging, error);
}

static bool run_events(vlp_viewer *viewer, GError **error) {
    const bool for_screenshot = viewer->request->screenshot;
    for (int frames_due = FRAMES_TO_SETTLE; !viewer->closing;) {
        const bool lively = is_busy(viewer) || for_screenshot || vlp_ui_is_typing();
        const int period = lively ? BUSY_PERIOD_MS : IDLE_PERIOD_MS;
        frames_due = take_events(viewer, frames_due ? 0 : period) ? FRAMES_TO_SETTLE
                                                                  : MAX(frames_due - 1, 0);
        vlp_tasks_collect(viewer->tasks, viewer, false);
        vlp_viewer_start_queued(viewer);
        cut_requested_slice(viewer);
        draw(viewer);
        if (for_screenshot && viewer->failure) {
            g_propagate_error(error, g_steal_pointer(&viewer->failure));
            return false;
        }
        if (for_screenshot && !frames_due && !is_busy(viewer))
            return save_screenshot(viewer, error);
        SDL_GL_SwapWindow(viewer->window.handle);
    }
    return !for_screenshot || VLP_REFUSE(error, "the viewer was closed before the screenshot");
}

static void start(vlp_viewer *viewer) {
    const vlp_viewer_request *request = viewer->request;
    vlp_window *window = &viewer->window;
    vlp_ui_start(window->handle, window->context, window->zoom, vlp_window_density(window));
    viewer->interop = vlp_interop_new();
    viewer->runtime = vlp_runtime_new(request->max_memory, window->gl_properties);
    viewer->tasks = vlp_tasks_new();
    viewer->backend = request->backend;
    viewer->queued = request->run;
    viewer->slice_is_due = request->slice.axis != 0;
    viewer->status.report.transfer = "copy";
    vlp_layers_init(&viewer->layers);
    vlp_viewer_make_forms(viewer);
    vlp_viewer_make_notices(viewer);
    for (const char *const *path = request->paths; *path; path++)
        vlp_viewer_open(viewer, *path, false);
}

static void stop(vlp_viewer *viewer) {
    SDL_HideWindow(viewer->window.handle);
    if (viewer->job)
        vlp_job_cancel(viewer->job);
    if (viewer->scene_view.job)
        vlp_job_cancel(viewer->scene_view.job);
    vlp_tasks_collect(viewer->tasks, viewer, true);
    vlp_tasks_free(viewer->tasks);
    vlp_layers_clear(&viewer->layers);
    vlp_interop_free(viewer->interop);
    vlp_runtime_free(viewer->runtime);
    g_array_unref(viewer->notices);
    g_clear_error(&viewer->failure);
    vlp_viewer_free_forms(viewer);
    vlp_ui_stop();
}

/* A backend that was named and does not work is an error, even if nothing comes to use it. */
static bool check_backend(const vlp_viewer *viewer, GError **error) {
    return viewer->backend == VLP_AUTO_BACKEND ||
           vlp_runtime_device(viewer->runtime, viewer->backend, error);
}

bool vlp_viewer_run(const vlp_registry *registry, const vlp_viewer_request *request,
                    vlp_viewer_report *report, GError **error) {
    if (!request->screenshot && !vlp_display_exists())
        return VLP_REFUSE(
            error,
            "there is no display; --screenshot FILE.png saves a picture of the viewer instead");
    g_autofree vlp_viewer *viewer = g_malloc0(sizeof *viewer);
    viewer->registry = registry;
    viewer->request = request;
    bool done = vlp_window_open(&viewer->window, error) &&
                vlp_painter_init(&viewer->painter, error) &&
                vlp_sampler_init(&viewer->sampler, error);
    if (done) {
        start(viewer);
        done = check_backend(viewer, error) && run_events(viewer, error);
        *report = viewer->status.report;
        stop(viewer);
    }
    vlp_window_close(&viewer->window);
    return done;
}
