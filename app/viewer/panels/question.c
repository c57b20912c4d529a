/* Asks what is to become of a reconstruction that was never saved. */
#include "app/viewer/state.h"

static char *explain(const vlp_viewer *viewer, vlp_loss loss) {
    static const char *const deeds[] = {[VLP_QUITTING] = "Quitting",
                                        [VLP_CLOSING_LAYER] = "Closing it",
                                        [VLP_CHANGING_SESSION] = "Opening the session"};
    const char *deed = deeds[viewer->work.departure.kind];
    if (!loss.count)
        return g_strdup_printf("A reconstruction is still running. %s stops it.", deed);
    if (loss.count > 1)
        return g_strdup_printf("The layer \"%s\" and %d more are only in memory. %s loses them.",
                               loss.first->name, loss.count - 1, deed);
    return g_strdup_printf(
        "The layer \"%s\" is only in memory. %s loses it, and it would have to be computed again.",
        loss.first->name, deed);
}

void vlp_question_draw(vlp_viewer *viewer) {
    const vlp_loss loss = vlp_departure_loss(viewer);
    if (!loss.count && !loss.cuts_short) {
        vlp_departure_settle(viewer, true);
        return;
    }
    g_autofree char *text = explain(viewer, loss);
    const bool is_free = !vlp_tasks_pending(viewer->tasks, VLP_SAVING_LANE);
    vlp_ui_dialog_begin("Save the reconstruction?", 28, 8.5F);
    vlp_ui_column_begin("text", 1, 1);
    vlp_ui_paragraph(VLP_DIM, is_free ? text : "Saving…");
    vlp_ui_column_end();
    const bool saves = vlp_ui_tool("Save…", true, is_free && loss.count);
    vlp_ui_same_line();
    const bool discards = vlp_ui_tool("Discard", false, is_free);
    vlp_ui_same_line();
    const bool stays = vlp_ui_button("Go back");
    vlp_ui_dialog_end();
    if (saves)
        vlp_browser_open(viewer, VLP_TO_EXPORT, loss.first);
    else if (discards || stays)
        vlp_departure_settle(viewer, discards);
}
