/* Words on the canvas. */
#include "app/viewer/canvas/canvas.h"
#include "app/viewer/model/document/selection.h"

enum { QUIET = 0x2A2E36, STRESSED = 0x2C62B0 };

vlp_rect vlp_marks_begin(const vlp_canvas *canvas, vlp_rect place) {
    const vlp_rect bounds = canvas->painter.canvas;
    const vlp_point least = {MAX(place.x, bounds.x), MAX(place.y, bounds.y)},
                    most = {MIN(place.x + place.width, bounds.x + bounds.width),
                            MIN(place.y + place.height, bounds.y + bounds.height)};
    vlp_ui_marks_begin(least, most);
    return (vlp_rect){least.x, least.y, most.x - least.x, most.y - least.y};
}

void vlp_caption(const vlp_canvas *canvas, vlp_rect place, bool at_right, const char *text) {
    const vlp_rect shown = vlp_marks_begin(canvas, place);
    vlp_ui_mark_tag((vlp_point){at_right ? shown.x + shown.width : 0, 0}, QUIET, text);
    vlp_ui_marks_end();
}

void vlp_caption_photograph(const vlp_canvas *canvas, const vlp_layer *views, vlp_rect place) {
    const vlp_layer *stand_in = vlp_document_stand_in(canvas->document, views);
    const bool hidden = stand_in && stand_in->visible;
    /* The panel names the photograph of a set that is selected. */
    if (!stand_in && canvas->document->selected == views->id)
        return;
    g_autofree char *name = g_filename_display_name(
        vlp_views_at(views->value->views, (size_t)views->position[VLP_Z])->name);
    g_autofree char *text = hidden ? g_strconcat(name, ": ", stand_in->name, NULL) : g_strdup(name);
    vlp_marks_begin(canvas, place);
    vlp_ui_mark_tag((vlp_point){0, 0}, hidden ? STRESSED : QUIET, text);
    vlp_ui_marks_end();
}

void vlp_caption_ramp(const vlp_canvas *canvas, vlp_rect place, const vlp_paint *paint,
                      const char *name, const char *unit) {
    g_autofree char *title = g_strconcat(name, unit ? ", in " : NULL, unit, NULL);
    g_autofree char *low = g_strdup_printf("%.4g", paint->range.low);
    g_autofree char *middle = g_strdup_printf("%.4g", vlp_paint_middle(paint));
    g_autofree char *high = g_strdup_printf("%.4g", paint->range.high);
    vlp_marks_begin(canvas, place);
    vlp_ui_mark_legend(&(vlp_legend){VLP_COLOUR_MAPS[paint->colour_map].stops, VLP_COLOUR_STOPS,
                                     title, low, middle, high});
    vlp_ui_marks_end();
}

void vlp_caption_legend(const vlp_canvas *canvas, vlp_rect place, const vlp_layer *layer) {
    const vlp_paint *paint = &layer->paint;
    const vlp_range finite = layer->statistics.extremes;
    if (paint->mode == VLP_AS_MAPPED && layer->statistics.done &&
        !(paint->hatches_infinity && finite.high < finite.low))
        vlp_caption_ramp(canvas, place, paint, layer->name, vlp_layer_number_unit(layer));
}

void vlp_caption_table(const vlp_canvas *canvas) {
    const vlp_layer *selected = vlp_document_selected(canvas->document);
    const vlp_table *table = selected ? selected->value->table : NULL;
    if (!table || (selected->base && vlp_table_row_count(table)))
        return;
    const vlp_rect bounds = canvas->painter.canvas;
    vlp_marks_begin(canvas, bounds);
    vlp_ui_mark_tag((vlp_point){bounds.x + bounds.width / 2, bounds.y + bounds.height / 2}, QUIET,
                    !vlp_table_row_count(table) ? "Nothing was found"
                    : table->box_key            ? "Open the scene to see these boxes in it"
                                                : "This table has no boxes to draw");
    vlp_ui_marks_end();
}
