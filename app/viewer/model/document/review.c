#include "app/viewer/model/document/review.h"

#include "app/host/findings/findings.h"

vlp_node *vlp_review_step(const vlp_document *document, const vlp_layer *table) {
    vlp_node *step = table ? vlp_node_of(document, table) : NULL;
    return step && step->operation && vlp_changes_output_find(step->operation) == table->link.port
               ? step
               : NULL;
}

static vlp_layer *output_layer(const vlp_document *document, const vlp_node *step, int port) {
    return vlp_layers_of_link(&document->layers, (vlp_link){step->id, port});
}

vlp_review_layers vlp_review_layers_of(const vlp_document *document, const vlp_layer *table) {
    const vlp_node *step = vlp_review_step(document, table);
    const vlp_declaration *operation = step->operation;
    vlp_review_layers found = {
        vlp_layers_find(&document->layers, table->views_source),
        output_layer(document, step, vlp_expected_output_find(operation)),
        output_layer(document, step, vlp_output_of_kind(operation, VLP_MASK)),
        output_layer(document, step, vlp_output_of_kind(operation, VLP_SCENE))};
    for (int port = 1; port < operation->input_count; port++) {
        vlp_layer *input = vlp_layers_of_link(&document->layers, step->recipe.inputs[port]);
        found.later = input && input->value->scene ? input : found.later;
    }
    if (!found.views || !found.expected || found.expected->base != found.views)
        found.expected = NULL;
    if (!found.views || !found.mask || found.mask->base != found.views)
        found.mask = NULL;
    return found;
}

bool vlp_review_shows_later(const vlp_document *document, const vlp_layer *table) {
    const vlp_layer *later = vlp_review_layers_of(document, table).later;
    return later && later->visible;
}

/* The changed cells alone would float in nothing, so they are shown within the earlier scene. */
void vlp_review_show_visit(const vlp_document *document, const vlp_layer *table, bool later) {
    const vlp_layer *scene = later ? vlp_review_layers_of(document, table).later : NULL;
    if (!table->base)
        return;
    vlp_layers_show_alone(&document->layers, scene ? scene : table->base);
    table->base->visible |= scene && scene->link.node == table->link.node;
}

static void find_view(vlp_document *document, const vlp_layer *table) {
    vlp_review *review = &document->review;
    const vlp_review_layers layers = vlp_review_layers_of(document, table);
    const vlp_table *rows = table->value->table;
    const size_t row = (size_t)table->row;
    const vlp_views *views = layers.expected ? layers.views->value->views : NULL;
    review->view = views ? vlp_row_best_view(rows, row, views) : -1;
    if (review->view >= 0 &&
        !vlp_row_patch(rows, row, vlp_views_at(views, (size_t)review->view), &review->patch))
        review->view = -1;
    document->image_view.moved = false;
}

/* Of the current row or, with none, of all. */
static bool is_mostly_added(const vlp_layer *table) {
    int lead = 0;
    for (size_t row = 0; row < vlp_table_row_count(table->value->table); row++) {
        const char *kind = vlp_table_choice(table->value->table, row);
        if (table->row == VLP_NO_ROW || (size_t)table->row == row)
            lead += !g_strcmp0(kind, "added") - !g_strcmp0(kind, "removed");
    }
    return lead > 0;
}

void vlp_review_choose(vlp_document *document, vlp_layer *table) {
    vlp_review *review = &document->review;
    const vlp_table *rows = table->value->table;
    if (!vlp_review_step(document, table))
        return;
    const bool is_chosen = vlp_table_box(rows, (size_t)table->row, &review->place);
    review->table = is_chosen ? table->id : 0;
    review->revision = table->revision;
    vlp_review_show_visit(document, table, is_mostly_added(table));
    if (is_chosen)
        find_view(document, table);
}

void vlp_review_follow(vlp_document *document) {
    vlp_review *review = &document->review;
    vlp_layer *table = vlp_layers_find(&document->layers, review->table),
              *selected = vlp_document_selected(document);
    if (!vlp_review_step(document, table)) {
        review->table = 0;
    } else {
        const vlp_review_layers layers = vlp_review_layers_of(document, table);
        if (!layers.expected || review->view >= layers.views->value->count)
            review->view = -1;
        if (review->revision != table->revision)
            table->row = vlp_table_row_at(table->value->table, &review->place);
        review->revision = table->revision;
    }
    if (selected && selected->id != review->table && selected->row != VLP_NO_ROW)
        vlp_review_choose(document, selected);
}

/* The table is copied, as a task may be saving it. */
void vlp_review_note(const vlp_document *document, vlp_layer *table, vlp_note note) {
    vlp_node *step = vlp_review_step(document, table);
    g_autoptr(vlp_value) old = table->value;
    vlp_notes_set(&step->notes, old->table, (size_t)table->row, note);
    table->value = vlp_value_new(old->runtime, VLP_TABLE, old->name, 1);
    table->value->table = vlp_table_copy(old->table);
    vlp_notes_apply(step->notes, table->value->table);
    g_clear_pointer(&step->values[table->link.port], vlp_value_unref);
    step->values[table->link.port] = vlp_value_ref(table->value);
    step->exported[table->link.port] = false;
}
