/* The bar below the canvas and the window's title, which say what is going on. */
#include "app/viewer/state.h"

enum { LONGEST_PATH = 52 };

char *vlp_number_text(double number) {
    if (isnan(number))
        return g_strdup("unknown");
    if (isinf(number))
        return g_strdup(number > 0 ? "∞" : "-∞");
    return g_strdup_printf("%.*g", number == floor(number) ? 15 : 6, number);
}

char *vlp_point_text(const double point[3], double scale) {
    const int places = (int)CLAMP(3 - floor(log10(scale)), 0, 12);
    return g_strdup_printf("%.*f, %.*f, %.*f", places, point[0], places, point[1], places,
                           point[2]);
}

char *vlp_path_text(const char *path) {
    g_autofree char *whole = g_filename_display_name(path);
    const glong length = g_utf8_strlen(whole, -1);
    return length > LONGEST_PATH
               ? g_strconcat("…", g_utf8_offset_to_pointer(whole, length - LONGEST_PATH), NULL)
               : g_strdup(whole);
}

void vlp_status_announce(vlp_viewer *viewer, const char *words, const char *path) {
    g_autofree char *name = vlp_path_text(path ? path : "");
    g_snprintf(viewer->status.news, sizeof viewer->status.news, "%s %s", words, name);
}

void vlp_status_note_job(vlp_viewer *viewer, const vlp_job *job) {
    vlp_status_line *status = &viewer->status;
    const bool in_seconds = job->compute_ms >= 2000;
    status->report.backend = job->backend;
    status->report.compute_ms = job->compute_ms;
    g_snprintf(status->activity, sizeof status->activity, "%s  ·  %s (%s)  ·  %.*f %s",
               job->operation->name, vlp_backend_name(job->backend),
               vlp_runtime_device(viewer->runtime, job->backend, NULL)->name,
               job->compute_ms < 10 ? 2 : in_seconds, job->compute_ms / (in_seconds ? 1000 : 1),
               in_seconds ? "s" : "ms");
}

static void update_title(const vlp_viewer *viewer) {
    const vlp_layer *selected = vlp_viewer_selected(viewer);
    g_autoptr(GString) title = g_string_new(NULL);
    if (viewer->work.job)
        g_string_append_printf(title, "Running %s - ", viewer->work.job->operation->name);
    else if (selected)
        g_string_append_printf(title, "%s - ", selected->name);
    g_autofree char *session =
        viewer->work.session ? g_filename_display_basename(viewer->work.session) : NULL;
    g_string_append_printf(title, "%s%sVoxloupe", session ? session : "", session ? " - " : "");
    if (strcmp(title->str, SDL_GetWindowTitle(viewer->window.handle)) != 0)
        SDL_SetWindowTitle(viewer->window.handle, title->str);
}

void vlp_status_bar_draw(vlp_viewer *viewer, vlp_rect area) {
    const vlp_status_line *status = &viewer->status;
    update_title(viewer);
    vlp_ui_panel_begin("status", VLP_STATUS_BAR, area.x, area.y, area.width, area.height);
    if (vlp_tasks_pending(viewer->tasks, VLP_SAVING_LANE))
        vlp_ui_text(VLP_PLAIN, "Saving…");
    else if (vlp_tasks_pending(viewer->tasks, VLP_FILE_LANE))
        vlp_ui_text(VLP_PLAIN,
                    viewer->work.demo.is_running ? "Building the demo town…" : "Loading…");
    else if (status->news[0])
        vlp_ui_text(VLP_PLAIN, status->news);
    else
        vlp_ui_text(VLP_DIM, status->readout);
    if (status->activity[0]) {
        g_autofree char *text =
            g_strdup_printf("%s  ·  transfer: %s", status->activity, status->report.transfer);
        vlp_ui_text_at_right(VLP_PLAIN, text);
    }
    vlp_ui_panel_end();
}
