/* Measures between two picked points. */
#include "app/viewer/view3d/view3d.h"
#include "scene/matrix.h"

enum { COLOUR = 0xFFD84A, SHADOW = 0x101216, SNAPPING_REACH = 10 };

void vlp_ruler_mark(vlp_ruler *ruler, const double point[3]) {
    ruler->count %= 2;
    memcpy(ruler->ends[ruler->count++], point, sizeof ruler->ends[0]);
}

double vlp_ruler_length(const vlp_ruler *ruler) {
    return ruler->is_on && ruler->count == 2 ? vlp_distance(ruler->ends[0], ruler->ends[1]) : NAN;
}

static void try_point(const vlp_view3d *view3d, const double point[3], vlp_point wanted,
                      float *miss, vlp_spot *spot) {
    vlp_point place;
    if (!vlp_view3d_project(view3d, point, &place) ||
        hypotf(place.x - wanted.x, place.y - wanted.y) >= *miss)
        return;
    *miss = hypotf(place.x - wanted.x, place.y - wanted.y);
    *spot = (vlp_spot){true, {point[0], point[1], point[2]}};
}

void vlp_ruler_snap(const vlp_view3d *view3d, const vlp_layer *set, vlp_point place,
                    vlp_spot *spot) {
    float miss = SNAPPING_REACH * view3d->canvas->window.zoom;
    g_autoptr(vlp_buffer) held = vlp_value_held_part(set->value, VLP_WHOLE_SET, VLP_TIE_POINTS);
    vlp_array points = {0};
    const size_t count =
        held && vlp_buffer_view(held, VLP_CPU, &points, NULL) ? vlp_triples_count(&points) : 0;
    for (size_t index = 0; index < count; index++)
        try_point(view3d, (const double *)points.data + 3 * index, place, &miss, spot);
    for (size_t index = 0; index < (size_t)set->value->count; index++)
        try_point(view3d, vlp_views_at(set->value->views, index)->camera.centre, place, &miss,
                  spot);
}

void vlp_ruler_draw(const vlp_view3d *view3d, const vlp_layer *focus) {
    vlp_ruler ruler = view3d->ruler;
    const float zoom = view3d->canvas->window.zoom;
    /* Until the second click, its far end follows the pointer. */
    if (ruler.count == 1 && view3d->pointed.exists)
        vlp_ruler_mark(&ruler, view3d->pointed.at);
    vlp_point places[2];
    int seen = 0;
    for (int end = 0; ruler.is_on && end < ruler.count; end++)
        seen += vlp_view3d_project(view3d, ruler.ends[end], &places[seen]);
    if (seen == 2) {
        vlp_ui_mark_line(places, 2, SHADOW, 0.6F, 4 * zoom);
        vlp_ui_mark_line(places, 2, COLOUR, 1, 2 * zoom);
        const double measured = vlp_ruler_length(&ruler);
        const char *unit = vlp_layers_unit(&view3d->document->layers, focus);
        g_autofree char *length =
            g_strdup_printf(measured < 1000 ? "%.4g %s" : "%.0f %s", measured, unit);
        vlp_ui_mark_tag(
            (vlp_point){(places[0].x + places[1].x) / 2, (places[0].y + places[1].y) / 2}, COLOUR,
            length);
    }
    vlp_point snapped;
    if (ruler.is_on && focus->value->views && view3d->pointed.exists &&
        vlp_view3d_project(view3d, view3d->pointed.at, &snapped))
        vlp_ui_mark_ring(snapped, 6 * zoom, COLOUR);
    for (int end = 0; end < seen; end++)
        vlp_ui_mark_dot(places[end], 4 * zoom, COLOUR, NULL);
}
