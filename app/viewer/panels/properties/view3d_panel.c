/* How a layer is drawn in 3D, and the clip box. */
#include "app/viewer/model/document/forms.h"
#include "app/viewer/model/document/selection.h"
#include "app/viewer/model/steps/steps.h"
#include "app/viewer/panels/properties/sections.h"

static void draw_look_legend(const vlp_view3d *view3d, const vlp_layer *layer) {
    const uint32_t *stops = VLP_COLOUR_MAPS[vlp_look_colour_map(layer->look)].stops;
    const vlp_range depths = vlp_scene_depths(view3d, layer);
    g_autofree char *far =
        g_strdup_printf("%.4g %s", depths.high, vlp_layers_unit(&view3d->document->layers, layer));
    g_autofree char *near = g_strdup_printf("%.4g", depths.low);
    if (layer->look == VLP_DEPTH_LOOK)
        vlp_ui_legend(stops, VLP_COLOUR_STOPS, near, "", far);
    else if (layer->look == VLP_OCCUPANCY_LOOK)
        vlp_ui_legend(stops, VLP_COLOUR_STOPS, "0, haze", "0.5", "1, solid");
    else if (layer->look == VLP_LEVEL_LOOK)
        vlp_ui_legend(stops, VLP_COLOUR_STOPS, "0, coarsest", "", "3, finest");
}

static void draw_look(const vlp_view3d *view3d, vlp_layer *layer) {
    static const char *const looks[VLP_LOOK_COUNT] = {"Colour", "Shaded", "Depth", "Occupancy",
                                                      "Octree level"};
    int look = (int)layer->look;
    if (layer->value->scene) {
        vlp_ui_label("Draw as", "Shaded shows the shape alone. Occupancy is the probability that "
                                "the cells in sight hold a surface.");
        vlp_ui_choice("look", looks, VLP_LOOK_COUNT, &look);
    } else if (vlp_drawable_of(view3d, layer)->model.coloured) {
        vlp_ui_label("Draw as", "Shaded shows the shape alone (C)");
        vlp_ui_segments("look", looks, VLP_DEPTH_LOOK, &look);
    }
    layer->look = (vlp_look)look;
    draw_look_legend(view3d, layer);
}

static void draw_up(vlp_view3d *view3d, vlp_layer *layer) {
    static const char *const ups[] = {[VLP_Z_UP] = "+z",
                                      [VLP_Y_UP] = "+y",
                                      [VLP_CAMERA_UP] = "-y, as a camera",
                                      [VLP_EARTH_UP] = "Earth-centred",
                                      [VLP_PHOTOGRAPHED_UP] = "By its cameras"};
    const bool photographed = layer->value->remembered || layer->value->views ||
                              layer->value->vantage.is_known || layer->up == VLP_PHOTOGRAPHED_UP;
    int up = (int)layer->up;
    vlp_ui_label("Up", "It starts as a guess from the cameras, or from where the points lie");
    if (!vlp_ui_choice("up", ups, VLP_UP_COUNT + photographed, &up))
        return;
    layer->up = (vlp_up)up;
    vlp_through_camera_leave(view3d);
    vlp_layer_reset_orbit(layer);
}

/* A scene's own step comes first, since cropping a reconstruction is what the box is mostly for. */
static void draw_region_button(vlp_document *document, const vlp_layer *layer) {
    const vlp_node *node = vlp_node_of(document, layer);
    vlp_form *form = vlp_form_of(document, node->operation);
    if (!form || vlp_form_box_parameter(form) < 0)
        return;
    g_autofree char *text = g_strdup_printf("Run %s within it", form->operation->name);
    if (!vlp_ui_button(text))
        return;
    vlp_document_select(document, vlp_document_selected(document));
    vlp_form_bind(document, form);
    const vlp_recipe before = form->recipe;
    vlp_form_take_clip_box(document, form);
    vlp_form_edited(document, form, &before);
    vlp_form_run(document, form, -1);
}

static void draw_clip(vlp_document *document, const vlp_layer *layer) {
    static const char *const axes[3] = {"x", "y", "z"};
    vlp_box *box = &document->clip.box;
    vlp_ui_heading("Clip box");
    for (int axis = 0; axis < 3; axis++) {
        vlp_ui_text(VLP_DIM, axes[axis]);
        vlp_ui_same_line();
        vlp_ui_span(axes[axis], &box->least[axis], &box->most[axis], layer->orbit.radius / 200);
    }
    draw_region_button(document, layer);
    if (vlp_ui_button("Reset"))
        *box = layer->bounds;
}

void vlp_view3d_panel_draw(vlp_view3d *view3d, vlp_layer *layer) {
    if (!layer->in_3d || layer->value->views) {
        draw_look(view3d, layer);
        vlp_opacity_draw(&layer->paint);
        draw_up(view3d, layer);
    }
    if (layer->value->remembered) {
        bool shown = !layer->hides_cameras;
        vlp_ui_label("Cameras", "Those of the photographs that the scene was made from");
        vlp_ui_checkbox("cameras", &shown);
        layer->hides_cameras = !shown;
    }
    if (vlp_clip_box(view3d->document))
        draw_clip(view3d->document, layer);
}
