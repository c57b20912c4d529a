/* One change, as the earlier visit would have shown it and as the later one does. */
#include "app/viewer/base/format.h"
#include "app/viewer/model/document/review.h"
#include "app/viewer/view2d/view2d.h"

enum { CLEARANCE = 8, SHADOW = 0x101216, WHITE_INK = 3 };
static const float MASK_OPACITY = 0.7F;

/* The user's own pan and zoom last until they ask for a fit, or choose another change. */
static void fit(vlp_canvas *canvas, const vlp_camera *camera, vlp_rect area, bool anew) {
    vlp_image_view *view = &canvas->document->image_view;
    if (!anew && view->moved && view->width == camera->width && view->height == camera->height)
        return;
    const vlp_patch patch = canvas->document->review.patch;
    const vlp_patch shown = vlp_patch_surroundings(patch, camera, area.width / area.height);
    *view = (vlp_image_view){camera->width,
                             camera->height,
                             true,
                             (float)fmin(area.width / (shown.most[0] - shown.least[0]),
                                         area.height / (shown.most[1] - shown.least[1])),
                             (float)(patch.least[0] + patch.most[0]) / 2,
                             (float)(patch.least[1] + patch.most[1]) / 2};
}

static void paint(vlp_canvas *canvas, const vlp_pane *pane, vlp_layer *layer, vlp_paint style) {
    vlp_canvas_show_page(canvas, layer);
    const vlp_page *page = vlp_canvas_page(canvas, layer);
    const vlp_quad place = vlp_painter_place(&canvas->painter, pane->place);
    vlp_painter_confine(&canvas->painter, &pane->area);
    if (page->planes->name)
        vlp_paint_page(&canvas->painter, &style, page, &place, NULL);
    vlp_painter_confine(&canvas->painter, NULL);
}

static void outline(const vlp_canvas *canvas, const vlp_pane *pane, vlp_patch patch,
                    uint32_t colour) {
    const float scale = canvas->document->image_view.zoom, zoom = canvas->window.zoom;
    const float left = pane->place.x + scale * (float)patch.least[0] - CLEARANCE * zoom,
                right = pane->place.x + scale * (float)patch.most[0] + CLEARANCE * zoom,
                top = pane->place.y + scale * (float)patch.least[1] - CLEARANCE * zoom,
                bottom = pane->place.y + scale * (float)patch.most[1] + CLEARANCE * zoom;
    const vlp_point corners[] = {
        {left, top}, {right, top}, {right, bottom}, {left, bottom}, {left, top}};
    vlp_marks_begin(canvas, pane->area);
    vlp_ui_mark_line(corners, G_N_ELEMENTS(corners), SHADOW, 0.5F, 4 * zoom);
    vlp_ui_mark_line(corners, G_N_ELEMENTS(corners), colour, 1, 2 * zoom);
    vlp_ui_marks_end();
}

static void annotate(const vlp_canvas *canvas, const vlp_pane panes[2], const vlp_view *view) {
    const vlp_layer *table = vlp_document_selected(canvas->document);
    const vlp_table *rows = table->value->table;
    const size_t row = (size_t)table->row;
    vlp_patch patch;
    for (int side = 0; side < 2 && vlp_row_patch(rows, row, view, &patch); side++)
        outline(canvas, &panes[side], patch, vlp_row_colour(rows, row));
    g_autofree char *name = g_filename_display_name(view->name),
                    *after = g_strconcat("After: ", name, NULL),
                    *title = table->row == VLP_NO_ROW ? g_strdup("No longer listed")
                                                      : vlp_row_title(rows, row);
    vlp_caption(canvas, panes[0].area, false, "Before, from the same viewpoint");
    vlp_caption(canvas, panes[1].area, false, after);
    vlp_caption(canvas, panes[1].area, true, title);
}

void vlp_change_draw(vlp_canvas *canvas, const vlp_pointer *pointer) {
    vlp_document *document = canvas->document;
    const vlp_review_layers layers =
        vlp_review_layers_of(document, vlp_document_selected(document));
    const vlp_view *view = vlp_views_at(layers.views->value->views, (size_t)document->review.view);
    const vlp_patch *patch = &document->review.patch;
    vlp_layer_turn_to(layers.views, document->review.view);
    vlp_pane panes[2] = {{.area = canvas->painter.canvas}, {.area = canvas->painter.canvas}};
    /* Side by side reads best, so only a change that is much wider than high is stacked. */
    vlp_panes_split(canvas,
                    (float)((patch->most[0] - patch->least[0] + 1) /
                            (patch->most[1] - patch->least[1] + 1) / 2),
                    panes);
    vlp_pointer steering = *pointer;
    steering.double_clicked = false;
    fit(canvas, &view->camera, panes->area, pointer->double_clicked);
    vlp_zoom_steer(&document->image_view, panes[vlp_rect_holds(panes[1].area, pointer)].area,
                   &steering);
    for (int side = 0; side < 2; side++) {
        vlp_layer *picture = side ? layers.views : layers.expected;
        panes[side].place = vlp_zoom_place(&document->image_view, panes[side].area, false);
        paint(canvas, &panes[side], picture, picture->paint);
    }
    if (layers.mask)
        paint(canvas, &panes[1], layers.mask,
              (vlp_paint){.mode = VLP_AS_BOUNDARIES, .ink = WHITE_INK, .opacity = MASK_OPACITY});
    annotate(canvas, panes, view);
    g_strlcpy(canvas->readout, "Left and Right step through the changes, and Delete dismisses one",
              sizeof canvas->readout);
}
