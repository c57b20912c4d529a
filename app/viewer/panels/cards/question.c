/* Asks what is to become of edits, or of a reconstruction, that were never saved. */
#include "app/viewer/panels/cards/cards.h"

static char *explain_edits(const vlp_document *document, const char *verb) {
    if (document->recovery.is_recovered)
        return g_strdup_printf("The recovered work is not saved yet. %s loses it.", verb);
    if (!document->session)
        return g_strdup_printf("Your edits and notes are in no session. %s loses them.", verb);
    g_autofree char *name = g_filename_display_basename(document->session);
    return g_strdup_printf("\"%s\" has edits that are not saved. %s loses them.", name, verb);
}

static char *explain_reconstructions(vlp_unsaved_changes unsaved, const char *verb) {
    const char *also = unsaved.edits ? " There are unsaved edits too." : "";
    if (!unsaved.count)
        return g_strdup_printf("A reconstruction is still running. %s stops it.%s", verb, also);
    if (unsaved.count > 1)
        return g_strdup_printf("The layer \"%s\" and %d more are not saved. %s loses them.%s",
                               unsaved.first->name, unsaved.count - 1, verb, also);
    return g_strdup_printf("The layer \"%s\" is not saved. %s loses it.%s", unsaved.first->name,
                           verb, also);
}

static char *explain(const vlp_document *document, vlp_unsaved_changes unsaved) {
    static const char *const verbs[] = {[VLP_QUITTING] = "Quitting",
                                        [VLP_CLOSING_LAYER] = "Closing it",
                                        [VLP_CHANGING_SESSION] = "Opening the session"};
    const char *verb = verbs[document->close_request.kind];
    return unsaved.count || unsaved.cuts_short ? explain_reconstructions(unsaved, verb)
                                               : explain_edits(document, verb);
}

/* A first session keeps all results beside it. A reconstruction that one does not keep is exported
 * before any edits are saved, so that the session then records where it went. */
void vlp_question_draw(vlp_browser *browser) {
    const vlp_unsaved_changes unsaved = vlp_unsaved_changes_of(browser->document);
    if (!vlp_unsaved_changes_exist(unsaved)) {
        vlp_close_answer(browser->document, true);
        return;
    }
    g_autofree char *text = explain(browser->document, unsaved);
    const bool is_free = !vlp_tasks_pending(browser->document->tasks, VLP_SAVING_LANE);
    const vlp_document *document = browser->document;
    const bool session_keeps_all = unsaved.count && !document->session &&
                                   document->options.max_results &&
                                   document->close_request.kind != VLP_CLOSING_LAYER;
    const bool of_session = session_keeps_all || (unsaved.edits && !unsaved.count);
    vlp_ui_dialog_begin(of_session ? "Save the session?" : "Save the reconstruction?", 28, 8.5F);
    vlp_ui_column_begin("text", 1, 1);
    vlp_ui_paragraph(VLP_DIM, is_free ? text : "Saving…");
    if (session_keeps_all)
        vlp_ui_paragraph(VLP_DIM, "A session keeps the files' names, the steps and their results.");
    vlp_ui_column_end();
    const bool saves = vlp_ui_tool(of_session && browser->document->session ? "Save" : "Save…",
                                   true, is_free && (unsaved.count || unsaved.edits));
    vlp_ui_same_line();
    const bool exports = session_keeps_all && vlp_ui_tool("Export the scene…", false, is_free);
    if (session_keeps_all)
        vlp_ui_same_line();
    const bool discards = vlp_ui_tool("Discard", false, is_free);
    vlp_ui_same_line();
    const bool stays = vlp_ui_button("Go back");
    vlp_ui_dialog_end();
    if (saves && of_session)
        vlp_browser_save_session(browser);
    else if (saves || exports)
        vlp_browser_open(browser, VLP_TO_EXPORT, unsaved.first);
    else if (discards || stays)
        vlp_close_answer(browser->document, discards);
}
