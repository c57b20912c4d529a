/* Measuring in 3D. */
#include "app/viewer/canvas/projection.h"
#include "app/viewer/model/survey/survey.h"
#include "app/viewer/view3d/view3d.h"
#include "scene/matrix.h"

enum { SNAPPING_REACH = 10 };

static void try_point(const vlp_view3d *view3d, const double point[3], vlp_point wanted,
                      float *miss, vlp_spot *spot) {
    vlp_point place;
    if (!vlp_view3d_project(view3d, point, &place) ||
        hypotf(place.x - wanted.x, place.y - wanted.y) >= *miss)
        return;
    *miss = hypotf(place.x - wanted.x, place.y - wanted.y);
    *spot = (vlp_spot){true, {point[0], point[1], point[2]}};
}

static void snap_to_set(const vlp_view3d *view3d, const vlp_layer *set, vlp_point place,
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

void vlp_ruler_follow(vlp_view3d *view3d, const vlp_layer *focus, const vlp_pointer *pointer) {
    const vlp_projection eye = vlp_projection_in_3d(view3d->canvas, &view3d->eye.camera);
    const double *corner = vlp_measurements_corner_under(view3d->canvas, &eye, pointer);
    const vlp_spot drawn = view3d->pointed;
    if (corner)
        view3d->pointed = (vlp_spot){true, {corner[0], corner[1], corner[2]}};
    else if (focus->value->views && pointer->over)
        snap_to_set(view3d, focus, (vlp_point){pointer->x, pointer->y}, &view3d->pointed);
    if (!pointer->clicked || !view3d->pointed.exists)
        return;
    const bool is_snapped =
        corner || !drawn.exists || vlp_distance(drawn.at, view3d->pointed.at) > 0;
    vlp_measuring_pick_drawn(view3d->document, focus, is_snapped ? NULL : view3d->eye.camera.centre,
                             view3d->pointed.at);
}

void vlp_ruler_draw(const vlp_view3d *view3d) {
    const vlp_projection eye = vlp_projection_in_3d(view3d->canvas, &view3d->eye.camera);
    const bool has_next = view3d->document->survey->is_measuring && view3d->pointed.exists;
    vlp_measurements_draw(view3d->canvas, &eye, has_next ? view3d->pointed.at : NULL);
}
