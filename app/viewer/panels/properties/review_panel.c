/* The change that is under review: how to look at it, its size, and what the user says of it. */
#include "app/host/findings/quantity.h"
#include "app/viewer/model/document/review.h"
#include "app/viewer/panels/properties/sections.h"

enum { NOTE_BYTES = 2048 };

static void draw_ways_to_look(vlp_document *document, const vlp_layer *table) {
    enum { PHOTOGRAPHS, EARLIER, LATER, WAYS };
    static const char *const names[WAYS] = {"Photos", "3D before", "3D after"};
    const int first = document->review.view < 0 ? EARLIER : PHOTOGRAPHS,
              end = vlp_review_layers_of(document, table).later ? WAYS : LATER;
    int way = (vlp_document_shows_change(document)       ? PHOTOGRAPHS
               : vlp_review_shows_later(document, table) ? LATER
                                                         : EARLIER) -
              first;
    if (end - first < 2 || !vlp_ui_segments("look", names + first, end - first, &way))
        return;
    document->review.in_3d = first + way != PHOTOGRAPHS;
    if (document->review.in_3d)
        vlp_review_show_visit(document, table, first + way == LATER);
}

static void draw_note(const vlp_document *document, vlp_layer *table) {
    const vlp_note old = vlp_table_note(table->value->table, (size_t)table->row);
    char name[NOTE_BYTES], text[NOTE_BYTES];
    bool is_dismissed = old.is_dismissed;
    g_strlcpy(name, old.name, sizeof name);
    g_strlcpy(text, old.text, sizeof text);
    vlp_ui_label("Name", "What it is, for the list and the report");
    bool edited = vlp_ui_field("change name", name, sizeof name);
    vlp_ui_text(VLP_DIM, "Note");
    vlp_ui_explain("It goes under the change's pictures in the report");
    vlp_ui_same_line();
    vlp_ui_fill_line();
    edited |= vlp_ui_field("change note", text, sizeof text);
    vlp_ui_label("Dismissed", "The report then lists it apart, and does not count it (Delete)");
    edited |= vlp_ui_checkbox("dismissed", &is_dismissed);
    if (edited)
        vlp_review_note(document, table, (vlp_note){name, text, is_dismissed});
}

/* It takes over the text, which may be NULL. */
static void draw_fact(const char *name, char *text) {
    if (text)
        vlp_ui_fact(name, text, NULL);
    g_free(text);
}

void vlp_review_panel_draw(vlp_document *document, vlp_layer *table) {
    if (document->review.table != table->id)
        return;
    draw_ways_to_look(document, table);
    if (table->row == VLP_NO_ROW) {
        vlp_ui_paragraph(VLP_DIM, "These settings do not list the change that you chose. What you "
                                  "said of it comes back with it.");
        return;
    }
    draw_note(document, table);
    const vlp_table *rows = table->value->table;
    const size_t row = (size_t)table->row;
    const bool is_metric = table->base && vlp_value_datum(table->base->value).is_metric;
    const int partner = vlp_row_partner(rows, row);
    draw_fact("Kind", g_strdup(vlp_table_choice(rows, row)));
    draw_fact("Moved", partner < 0 ? NULL : g_strdup_printf("with change %d", partner + 1));
    draw_fact("Size", vlp_row_size_text(rows, row, is_metric));
    draw_fact("Area", vlp_row_area_text(rows, row, is_metric));
    draw_fact("Volume", vlp_row_volume_text(rows, row, is_metric));
}
