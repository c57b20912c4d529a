#include "app/viewer/panels/properties/properties.h"

#include "app/viewer/model/document/review.h"
#include "app/viewer/model/document/selection.h"
#include "app/viewer/model/files/files.h"
#include "app/viewer/model/steps/steps.h"
#include "app/viewer/panels/properties/sections.h"
#include "app/viewer/view2d/view2d.h"

static char *describe_geometry(const vlp_view3d *view3d, const vlp_layer *layer) {
    const vlp_model *model = &vlp_drawable_of(view3d, layer)->model;
    if (!model->vertex_array)
        return g_strdup("Not drawn yet");
    if (layer->value->views)
        return g_strdup_printf("%u camera%s, %zu tie point%s%s", layer->value->views->list->len,
                               layer->value->count == 1 ? "" : "s", model->vertex_count,
                               model->vertex_count == 1 ? "" : "s",
                               layer->value->views->datum.is_metric ? ", in metres" : "");
    if (layer->value->kind == VLP_POINTS)
        return g_strdup_printf("%zu point%s", model->vertex_count,
                               model->vertex_count == 1 ? "" : "s");
    return g_strdup_printf("%zu vert%s, %zu triangle%s", model->vertex_count,
                           model->vertex_count == 1 ? "ex" : "ices", model->triangle_count,
                           model->triangle_count == 1 ? "" : "s");
}

static char *describe(const vlp_view3d *view3d, const vlp_layer *layer) {
    const vlp_value *value = layer->value;
    if (value->scene) {
        const double *least = layer->bounds.least, *most = layer->bounds.most;
        return g_strdup_printf("%u block%s, %.4g × %.4g × %.4g %s", value->scene->blocks->len,
                               value->count == 1 ? "" : "s", most[0] - least[0], most[1] - least[1],
                               most[2] - least[2],
                               vlp_layers_unit(&view3d->document->layers, layer));
    }
    if (vlp_layer_is_geometry(layer))
        return describe_geometry(view3d, layer);
    if (!vlp_layer_has_pages(layer))
        return g_strdup("Not drawn");
    if (value->views) {
        const vlp_view *view = vlp_views_at(value->views, (size_t)layer->position[VLP_Z]);
        g_autofree char *name = g_filename_display_name(view->name);
        return g_strdup_printf("%s, %d×%d%s", name, view->camera.width, view->camera.height,
                               view->depth_path ? ", with depth" : "");
    }
    const vlp_grid *grid = &layer->grid;
    const vlp_texture *texture = vlp_canvas_page(view3d->canvas, layer)->planes;
    vlp_shape shape = vlp_grid_slice_shape(grid, VLP_Z);
    if (vlp_layer_is_volume(layer)) {
        shape.rank = VLP_AXES;
        memcpy(shape.extent, grid->extent, sizeof grid->extent);
    } else if (texture->name) {
        /* The results for a set of views differ in size as its photographs do. */
        shape = vlp_image_shape(texture->width, texture->height, shape.channels, shape.type);
    }
    shape.channels = MAX(shape.channels, grid->site_planes);
    return vlp_shape_describe(&shape);
}

static void draw_pages(vlp_layer *base) {
    static const char *const axes[VLP_AXES] = {"z", "y", "x"};
    const bool volume = vlp_layer_is_volume(base);
    if (volume) {
        vlp_ui_label("Across",
                     "The axis that the slice moves along; the keys Z, Y and X choose it");
        vlp_ui_segments("axis", axes, VLP_AXES, &base->axis);
    }
    /* Views are counted, while a slice has its index in the array. */
    const double first = volume ? 0 : 1;
    double page = (double)base->position[base->axis] + first;
    vlp_ui_label(volume ? "Slice" : "View",
                 "Left and Right step through them, and Page Up and Page Down take ten");
    if (vlp_ui_slider("page", &page, first, (double)base->grid.extent[base->axis] - 1 + first,
                      true))
        vlp_layer_turn_to(base, (int64_t)(page - first));
}

/* The scene that it was made from comes into view with it. */
static void draw_placement(const vlp_document *document, vlp_layer *volume) {
    int in_3d = volume->in_3d;
    vlp_ui_label("Show", "In 3D, the slice lies at its place in the scene");
    if (!vlp_ui_segments("placement", (const char *[]){"Flat", "In 3D"}, 2, &in_3d))
        return;
    vlp_layer *scene = vlp_layers_find(&document->layers, volume->source);
    volume->in_3d = in_3d;
    if (in_3d)
        vlp_layers_show_alone(&document->layers, volume);
    if (in_3d && scene)
        scene->visible = true;
}

/* A layer that lies on the photographs is no longer the one to describe, among the cameras. */
static void draw_set_placement(vlp_document *document, vlp_layer *set) {
    int in_3d = set->in_3d;
    vlp_ui_label("Show", "In 3D, a set is its cameras and its tie points");
    if (!vlp_ui_segments("placement", (const char *[]){"Photos", "In 3D"}, 2, &in_3d))
        return;
    set->in_3d = in_3d;
    if (in_3d) {
        vlp_layers_show_alone(&document->layers, set);
        vlp_document_select(document, set);
    }
}

static void draw_actions(vlp_browser *browser, const vlp_layer *layer) {
    const bool exports = vlp_layer_can_export(layer);
    if (exports && vlp_ui_button("Export…"))
        vlp_browser_open(browser, VLP_TO_EXPORT, layer);
    if (exports && vlp_review_step(browser->document, layer)) {
        vlp_ui_same_line();
        if (vlp_ui_button("Save the report…"))
            vlp_browser_open(browser, VLP_TO_SAVE_REPORT, layer);
    }
    if (!exports || !vlp_layer_can_make_points(browser->document, layer))
        return;
    vlp_ui_same_line();
    if (vlp_ui_button("Show in 3D"))
        vlp_layer_to_points(browser->document, layer);
    vlp_ui_explain("The points of this disparity. It needs a calibration: one that is open, or a "
                   "calib.txt beside the pictures.");
}

void vlp_properties_draw(vlp_sidebar *sidebar, vlp_layer *layer) {
    vlp_layer *base = vlp_layer_root(layer);
    vlp_ui_heading(layer->name);
    if (layer->value->table) {
        draw_actions(sidebar->browser, layer);
        vlp_table_panel_draw(sidebar->view3d, layer);
        return;
    }
    g_autofree char *description = describe(sidebar->view3d, layer);
    vlp_ui_paragraph(VLP_DIM, description);
    draw_actions(sidebar->browser, layer);
    if (vlp_layer_is_posed(base) && !base->is_preview)
        draw_set_placement(sidebar->document, base);
    if (vlp_layer_has_pages(layer) && !vlp_layer_is_geometry(base)) {
        if (base->is_framed && !base->value->views)
            draw_placement(sidebar->document, base);
        if (layer->grid.extent[VLP_Z] > 1)
            draw_pages(base);
        if (layer->value->views)
            vlp_subset_panel_draw(sidebar->document, layer, sidebar->subset);
        vlp_photo_toggle_draw(sidebar->document, base);
        vlp_paint_panel_draw(sidebar->document, layer);
        vlp_score_panel_draw(sidebar->document, layer);
    }
    if (vlp_document_spatial_focus(sidebar->document))
        vlp_view3d_panel_draw(sidebar->view3d, base);
    if (vlp_document_spatial_focus(sidebar->document))
        vlp_viewpoints_panel_draw(sidebar);
}
