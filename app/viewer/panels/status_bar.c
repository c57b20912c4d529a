#include "app/viewer/panels/panels.h"

static void update_title(const vlp_canvas *canvas) {
    const vlp_layer *selected = vlp_document_selected(canvas->document);
    g_autoptr(GString) title = g_string_new(NULL);
    if (canvas->document->job)
        g_string_append_printf(title, "Running %s - ", canvas->document->job->operation->name);
    else if (selected)
        g_string_append_printf(title, "%s - ", selected->name);
    g_autofree char *session =
        canvas->document->session ? g_filename_display_basename(canvas->document->session) : NULL;
    g_string_append_printf(title, "%s%sVoxloupe", session ? session : "", session ? " - " : "");
    if (strcmp(title->str, SDL_GetWindowTitle(canvas->window.handle)) != 0)
        SDL_SetWindowTitle(canvas->window.handle, title->str);
}

void vlp_status_bar_draw(vlp_canvas *canvas, vlp_rect area) {
    const vlp_messages *messages = &canvas->document->messages;
    update_title(canvas);
    vlp_ui_panel_begin("status", VLP_STATUS_BAR, area.x, area.y, area.width, area.height);
    if (vlp_tasks_pending(canvas->document->tasks, VLP_SAVING_LANE))
        vlp_ui_text(VLP_PLAIN, "Saving…");
    else if (vlp_tasks_pending(canvas->document->tasks, VLP_FILE_LANE))
        vlp_ui_text(VLP_PLAIN,
                    canvas->document->demo.is_running ? "Building the demo town…" : "Loading…");
    else if (messages->news[0])
        vlp_ui_text(VLP_PLAIN, messages->news);
    else if (canvas->document->session && !canvas->readout[0] &&
             vlp_tasks_pending(canvas->document->tasks, VLP_KEEPING_LANE))
        vlp_ui_text(VLP_DIM, "Keeping the results beside the session…");
    else
        vlp_ui_text(VLP_DIM, canvas->readout);
    if (messages->activity[0]) {
        g_autofree char *text =
            g_strdup_printf("%s  ·  transfer: %s", messages->activity, canvas->transfer);
        vlp_ui_text_at_right(VLP_PLAIN, text);
    }
    vlp_ui_panel_end();
}
