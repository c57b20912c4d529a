/* The viewer's life: its start, its loop and its end. */
#include "app/viewer/loop.h"
#include "app/viewer/model/files/files.h"
#include "app/viewer/model/lifecycle.h"

/* ImGui takes a few frames to answer an event in full. */
enum { FRAMES_TO_SETTLE = 3, BUSY_PERIOD_MS = 125, IDLE_PERIOD_MS = 60000 };

bool vlp_viewer_has_display(void) {
    return vlp_display_exists();
}

bool vlp_viewer_is_busy(const vlp_viewer *viewer) {
    return vlp_document_is_busy(&viewer->document) || vlp_scenes_are_refining(&viewer->view3d) ||
           viewer->filming.path || viewer->browser.picture_path;
}

/* Gives how many frames are then due, counting the next. */
static int await_frame(vlp_viewer *viewer, int frames_due) {
    const gint64 start = g_get_monotonic_time();
    for (;;) {
        const bool eager = frames_due || viewer->view3d.flown_us;
        const bool busy = vlp_viewer_is_busy(viewer) || viewer->request->screenshot;
        const bool acted = vlp_events_take(viewer, eager  ? 0
                                                   : busy ? BUSY_PERIOD_MS
                                                          : IDLE_PERIOD_MS);
        if (vlp_document_collect(&viewer->document) || acted)
            return FRAMES_TO_SETTLE;
        if (eager || (busy && g_get_monotonic_time() - start >= BUSY_PERIOD_MS * 900))
            return MAX(frames_due, 1);
    }
}

static bool run_frames(vlp_viewer *viewer, GError **error) {
    const vlp_viewer_request *request = viewer->request;
    const char *trace = g_getenv("VOXLOUPE_TRACE");
    for (int frames_due = FRAMES_TO_SETTLE; !viewer->document.closing;) {
        frames_due = await_frame(viewer, frames_due) - 1;
        if (vlp_document_finish_starting(&viewer->document) && request->screenshot &&
            !vlp_document_check_output(&viewer->document, request->screenshot, false, error))
            return false;
        vlp_viewer_go_to_requested_place(viewer);
        vlp_frame_draw(viewer);
        vlp_edits_note_new_layers(&viewer->document);
        if (!frames_due)
            vlp_recovery_update(&viewer->document);
        if (request->screenshot && viewer->document.messages.failure) {
            g_propagate_error(error, g_steal_pointer(&viewer->document.messages.failure));
            return false;
        }
        if (request->screenshot && !frames_due && !vlp_viewer_is_busy(viewer))
            return vlp_frame_save(viewer, vlp_window_area(&viewer->canvas.window),
                                  request->screenshot, error);
        SDL_GL_SwapWindow(viewer->canvas.window.handle);
        if (trace)
            vlp_trace_write(viewer, trace, !frames_due, vlp_viewer_is_busy(viewer));
        if (request->on_frame && request->on_frame(viewer, request->listener))
            frames_due = MAX(frames_due, 1);
    }
    return !request->screenshot || VLP_REFUSE(error, "the viewer was closed before the screenshot");
}

static void forget_layer(void *listener, const vlp_layer *layer) {
    vlp_view3d *view3d = listener;
    vlp_view3d_forget(view3d, layer);
    vlp_layer_entry_drop(view3d->canvas->pages, layer);
}

static void start(vlp_viewer *viewer, const vlp_registry *registry) {
    const vlp_viewer_request *request = viewer->request;
    const vlp_window *window = &viewer->canvas.window;
    vlp_ui_start(window->handle, window->context, window->zoom, vlp_window_density(window));
    vlp_events_start();
    const bool is_users = !request->screenshot && !request->on_frame;
    if (is_users) {
        viewer->cache_folder = g_build_filename(g_get_user_cache_dir(), "voxloupe", NULL);
        viewer->state_folder = g_build_filename(g_get_user_state_dir(), "voxloupe", NULL);
    }
    const vlp_document_options options = {.run = request->run,
                                          .settings = request->settings,
                                          .show = request->show,
                                          .backend = request->backend,
                                          .threads = request->threads,
                                          .is_one_shot = request->screenshot,
                                          .keeps_recent = is_users && !request->reads_stdin,
                                          .max_results = request->max_results,
                                          .cache_folder = viewer->cache_folder,
                                          .state_folder = viewer->state_folder,
                                          .wake = vlp_events_wake,
                                          .before_removal = forget_layer,
                                          .listener = &viewer->view3d};
    vlp_document_init(&viewer->document, registry,
                      vlp_runtime_new(request->max_memory, window->gl_properties), options);
    vlp_view_filter filter = request->filter;
    for (const char *const *path = request->paths; *path; path++) {
        vlp_document_open_part(&viewer->document, *path, filter, false);
        /* A later visit is posed in the first one's frame. */
        if ((filter.positions || filter.control) &&
            vlp_folder_content(*path) == VLP_HOLDS_PHOTOGRAPHS)
            filter.positions = filter.control = NULL;
    }
}

static void stop(vlp_viewer *viewer) {
    SDL_HideWindow(viewer->canvas.window.handle);
    vlp_filming_stop(viewer);
    vlp_scenes_cancel(&viewer->view3d);
    vlp_document_stop(&viewer->document);
    vlp_view3d_clear(&viewer->view3d);
    vlp_browser_close(&viewer->browser);
    g_free(viewer->browser.folder);
    g_free(viewer->browser.picture_path);
    g_free(viewer->browser.chosen_path);
    vlp_canvas_clear(&viewer->canvas);
    vlp_document_clear(&viewer->document);
    vlp_runtime_free(viewer->document.runtime);
    g_free(viewer->cache_folder);
    g_free(viewer->state_folder);
    vlp_events_stop();
    vlp_ui_stop();
}

/* A backend that was named and does not work is an error, even if nothing comes to use it. */
static bool check_backend(const vlp_viewer *viewer, GError **error) {
    return viewer->document.backend == VLP_AUTO_BACKEND ||
           vlp_runtime_device(viewer->document.runtime, viewer->document.backend, error);
}

bool vlp_viewer_run(const vlp_registry *registry, const vlp_viewer_request *request,
                    vlp_viewer_report *report, GError **error) {
    if (!request->screenshot && !request->on_frame && !vlp_display_exists())
        return VLP_REFUSE(
            error,
            "there is no display; --screenshot FILE.png saves a picture of the viewer instead");
    g_autofree vlp_viewer *viewer = g_malloc0(sizeof *viewer);
    vlp_document *document = &viewer->document;
    viewer->request = request;
    viewer->place_is_due = true;
    viewer->canvas.document = viewer->browser.document = document;
    viewer->sidebar =
        (vlp_sidebar){.document = document, .view3d = &viewer->view3d, .browser = &viewer->browser};
    bool done = vlp_canvas_open(&viewer->canvas, request->width, request->height, error) &&
                vlp_view3d_init(&viewer->view3d, &viewer->canvas, error);
    if (done) {
        start(viewer, registry);
        vlp_piped_paths *piped = request->reads_stdin ? vlp_piped_paths_start() : NULL;
        done = check_backend(viewer, error) && run_frames(viewer, error);
        g_clear_pointer(&piped, vlp_piped_paths_stop);
        *report = (vlp_viewer_report){document->messages.backend, document->messages.compute_ms,
                                      viewer->canvas.transfer};
        stop(viewer);
    }
    vlp_canvas_clear(&viewer->canvas);
    vlp_window_close(&viewer->canvas.window);
    return done;
}
