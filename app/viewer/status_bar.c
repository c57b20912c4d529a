/* The bar below the canvas and the window's title, which say what is going on. */
#include "app/viewer/state.h"

#include <math.h>

char *vlp_number_text(double number) {
    if (isnan(number))
        return g_strdup("unknown");
    if (isinf(number))
        return g_strdup(number > 0 ? "∞" : "-∞");
    return g_strdup_printf("%.*g", number == floor(number) ? 15 : 6, number);
}

void vlp_status_note_job(vlp_viewer *viewer, const vlp_job *job) {
    vlp_status_line *status = &viewer->status;
    status->report.backend = job->backend;
    status->report.compute_ms = job->compute_ms;
    g_snprintf(status->activity, sizeof status->activity, "%s  ·  %s (%s)  ·  %.*f ms",
               job->operation->name, vlp_backend_name(job->backend),
               vlp_runtime_device(viewer->runtime, job->backend, NULL)->name,
               job->compute_ms < 10 ? 2 : 0, job->compute_ms);
}

static void update_title(const vlp_viewer *viewer) {
    const vlp_layer *selected = vlp_viewer_selected(viewer);
    g_autoptr(GString) title = g_string_new(NULL);
    if (viewer->job)
        g_string_append_printf(title, "Running %s - ", viewer->job->operation->name);
    else if (selected)
        g_string_append_printf(title, "%s - ", selected->name);
    g_string_append(title, "Voxloupe");
    if (strcmp(title->str, SDL_GetWindowTitle(viewer->window.handle)) != 0)
        SDL_SetWindowTitle(viewer->window.handle, title->str);
}

void vlp_status_bar_draw(vlp_viewer *viewer, vlp_rect area) {
    const vlp_status_line *status = &viewer->status;
    update_title(viewer);
    vlp_ui_panel_begin("status", VLP_STATUS_BAR, area.x, area.y, area.width, area.height);
    if (vlp_tasks_pending(viewer->tasks, VLP_FILE_LANE))
        vlp_ui_text(VLP_PLAIN, "Loading…");
    else
        vlp_ui_text(VLP_DIM, status->readout);
    if (status->activity[0]) {
        g_autofree char *text =
            g_strdup_printf("%s  ·  transfer: %s", status->activity, status->report.transfer);
        vlp_ui_text_at_right(VLP_PLAIN, text);
    }
    vlp_ui_panel_end();
}
