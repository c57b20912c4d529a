/* Draws a 3D view, and shares out what the pointer does in it. */
#include "app/viewer/base/format.h"
#include "app/viewer/model/document/selection.h"
#include "app/viewer/model/survey/survey.h"
#include "app/viewer/view3d/view3d.h"

static vlp_spot spot_under(const vlp_view3d *view3d, const vlp_pointer *pointer) {
    const vlp_eye *eye = &view3d->eye;
    if (!pointer->over || pointer->dragging || pointer->dragging_other)
        return (vlp_spot){0};
    const double depth =
        vlp_view3d_pass_depth_at(&view3d->canvas->painter, eye, pointer->x, pointer->y);
    vlp_spot spot = {.exists = !isnan(depth)};
    vlp_view3d_ray(view3d, (vlp_point){pointer->x, pointer->y}, spot.at);
    vlp_point_along(eye->camera.centre, spot.at, depth, spot.at);
    return spot;
}

static void follow_pointer(vlp_view3d *view3d, vlp_layer *focus, const vlp_pointer *pointer) {
    view3d->pointed = spot_under(view3d, pointer);
    const bool is_measuring = view3d->document->survey->is_measuring;
    if (is_measuring)
        vlp_ruler_follow(view3d, focus, pointer);
    if (pointer->pressed) {
        view3d->pivot = view3d->pointed;
        view3d->is_second_click = pointer->double_clicked && !is_measuring;
    }
    if (pointer->pressed && view3d->is_second_click) {
        vlp_inspection_close(view3d);
        vlp_view3d_fit(view3d, focus);
    }
    if (!is_measuring && !focus->is_preview && !vlp_frusta_point(view3d, focus, pointer) &&
        pointer->clicked && !view3d->is_second_click) {
        const vlp_layer *scene = vlp_document_main_scene(view3d->document);
        if (scene)
            vlp_inspect_place(view3d, scene, (vlp_point){pointer->x, pointer->y});
    }
}

static const char *hint(const vlp_view3d *view3d, const vlp_layer *focus) {
    if (focus->value->scene && focus->visible && !vlp_scene_is_drawn(view3d, focus))
        return view3d->scenes.failed ? "The scene could not be drawn" : "Loading the scene…";
    if (focus->value->kind & VLP_GEOMETRY_KINDS &&
        !vlp_drawable_of(view3d, focus)->model.vertex_count)
        return "It is empty";
    if (view3d->document->survey->is_measuring)
        return vlp_measuring_hint(view3d->document);
    if (view3d->through.views)
        return "Left and Right step through the cameras, E flicks, Esc leaves";
    if (view3d->flies)
        return "Drag to look round, scroll or W, A, S and D to move";
    return vlp_document_main_scene(view3d->document)
               ? "Drag to orbit, right-drag to pan, scroll to zoom, click to inspect a ray"
               : "Drag to orbit, right-drag to pan, scroll to zoom";
}

static void describe(vlp_view3d *view3d, const vlp_layer *focus) {
    g_strlcpy(view3d->canvas->readout, hint(view3d, focus), sizeof view3d->canvas->readout);
    if (!view3d->pointed.exists || view3d->inspection.scene)
        return;
    g_autofree char *point = vlp_point_text(view3d->pointed.at, view3d->eye.distance);
    g_strlcpy(view3d->canvas->values, point, sizeof view3d->canvas->values);
    vlp_ui_mark_note(point);
}

void vlp_view3d_draw(vlp_view3d *view3d, vlp_layer *focus, const vlp_pointer *pointer,
                     bool has_keys) {
    vlp_geometry_load(view3d);
    if (!focus->is_framed)
        return;
    vlp_view3d_adopt(view3d, focus);
    const bool holds_clip = vlp_clip_drag(view3d, pointer);
    if (!holds_clip)
        vlp_steer(view3d, focus, pointer, has_keys);
    const vlp_orbit orbit = *vlp_scenes_update(view3d, &focus->orbit);
    const vlp_redraw_key key = vlp_redraw_key_of(view3d->canvas, &orbit, 0);
    view3d->eye = (vlp_eye){vlp_orbit_camera(&orbit, key.width, key.height), orbit.distance};

    vlp_view3d_pass_begin(&view3d->pass, &view3d->canvas->painter);
    vlp_scenes_draw(view3d, false);
    vlp_view3d_pass_backdrop(&view3d->pass);
    vlp_geometry_draw(view3d, &orbit);
    vlp_slices_draw(view3d);
    vlp_scenes_draw(view3d, true);
    vlp_through_camera_draw(view3d);
    vlp_frusta_draw(view3d, focus);
    vlp_boxes_draw_in_3d(view3d->canvas, &view3d->eye.camera, focus);
    vlp_marks_begin(view3d->canvas, view3d->canvas->painter.canvas);
    /* A saved picture shows no tools. */
    if (!view3d->canvas->window.picture.frame) {
        vlp_clip_draw(view3d);
        vlp_inspection_draw_ray(view3d);
    }
    vlp_view3d_pass_end();
    if (!holds_clip)
        follow_pointer(view3d, focus, pointer);
    vlp_ruler_draw(view3d);
    describe(view3d, focus);
    vlp_ui_marks_end();
}
