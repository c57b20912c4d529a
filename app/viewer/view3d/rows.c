/* A table's current row, and the ways from it to its place in the scene and to its photographs. */
#include "app/viewer/model/document/review.h"
#include "app/viewer/model/document/selection.h"
#include "app/viewer/view3d/view3d.h"

/* The share of the canvas that a box's diagonal takes, at best and at most. */
static const double FRAMED_SHARE = 0.45, FULLEST_SHARE = 0.9;

static int64_t best_view(const vlp_layer *table, const vlp_layer *views) {
    return views ? vlp_row_best_view(table->value->table, (size_t)table->row, views->value->views)
                 : -1;
}

void vlp_rows_go_to(vlp_view3d *view3d, vlp_layer *table, int64_t row) {
    const vlp_table *rows = table->value->table;
    table->row = (int)CLAMP(row, VLP_NO_ROW, (int64_t)vlp_table_row_count(rows) - 1);
    vlp_review_choose(view3d->document, table);
    if (table->base)
        vlp_view3d_adopt(view3d, table->base);
    vlp_through_camera_leave(view3d);
    if (table->base && table->row == VLP_NO_ROW)
        vlp_layer_reset_orbit(table->base);
    vlp_box box;
    if (!table->base || !vlp_table_box(rows, (size_t)table->row, &box))
        return;
    vlp_orbit *orbit = &table->base->orbit;
    const vlp_orbit around = vlp_orbit_around(box.least, box.most);
    const double filling = 2 * around.radius * orbit->focal;
    memcpy(orbit->target, around.target, sizeof orbit->target);
    /* Nothing stands between the box and a camera that saw it. */
    const vlp_layer *views = vlp_layers_views_of_table(&view3d->document->layers, table);
    const int64_t view = best_view(table, views);
    if (view >= 0)
        vlp_orbit_look_from(orbit, vlp_views_at(views->value->views, (size_t)view)->camera.centre);
    const double clear = view >= 0 ? orbit->distance : INFINITY;
    orbit->distance = CLAMP(clear, filling / FULLEST_SHARE, filling / FRAMED_SHARE);
}

/* The first overlay that is shown gets the panel, as it did after the run. */
void vlp_rows_show_photograph(vlp_document *document, vlp_layer *views, int64_t view) {
    vlp_layer *shown = document->layers.first;
    while (shown && !(shown->base == views && shown->visible))
        shown = shown->next;
    vlp_layer_turn_to(views, view);
    views->in_3d = false;
    document->image_view.moved = false;
    vlp_document_select(document, shown ? shown : views);
}

void vlp_rows_cross_over(vlp_document *document) {
    const vlp_layer *selected = vlp_document_selected(document),
                    *focus = vlp_document_focus(document);
    if (selected->value->table) {
        vlp_layer *views = vlp_layers_views_of_table(&document->layers, selected);
        const int64_t view = best_view(selected, views);
        if (views)
            vlp_rows_show_photograph(document, views, view < 0 ? views->position[VLP_Z] : view);
        return;
    }
    for (vlp_layer *layer = document->layers.first; layer; layer = layer->next)
        if (layer->value->table && layer->visible &&
            vlp_layers_views_of_table(&document->layers, layer) == focus)
            vlp_document_select(document, layer);
}
