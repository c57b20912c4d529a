/* The canvas for a picture and its overlays, with pan and zoom. */
#include "app/viewer/state.h"

#include <math.h>

static const float FIT_SHARE = 0.97F, WHEEL_STEP = 1.25F, MOST_ZOOM = 256;
static const float THINNEST = 12; /* on the screen, lest a single row or column vanish */

static void steer(vlp_image_view *view, vlp_rect canvas, const vlp_pointer *pointer) {
    const float width = (float)view->width, height = (float)view->height;
    const float fit = FIT_SHARE * fminf(canvas.width / width, canvas.height / height);
    if (!view->moved || pointer->double_clicked)
        *view = (vlp_image_view){view->width, view->height, false, fit, width / 2, height / 2};
    if ((pointer->dragging || pointer->dragging_other) &&
        (pointer->moved_x != 0 || pointer->moved_y != 0)) {
        view->centre_x -= pointer->moved_x / view->zoom;
        view->centre_y -= pointer->moved_y / view->zoom;
        view->moved = true;
    }
    if (pointer->wheel != 0) {
        const float zoom = CLAMP(view->zoom * powf(WHEEL_STEP, pointer->wheel), fit / 4,
                                 fmaxf(MOST_ZOOM, 4 * fit));
        /* What lies under the pointer stays there. */
        const float shift = 1 / view->zoom - 1 / zoom;
        view->centre_x += (pointer->x - canvas.x - canvas.width / 2) * shift;
        view->centre_y += (pointer->y - canvas.y - canvas.height / 2) * shift;
        view->zoom = zoom;
        view->moved = true;
    }
    view->centre_x = CLAMP(view->centre_x, 0, width);
    view->centre_y = CLAMP(view->centre_y, 0, height);
}

/* The selected overlay or result lies above the rest, and boundaries, which hide nothing, above
 * that. */
enum { ORDINARY, SELECTED, LINES, TIERS };

static int tier_of(const vlp_viewer *viewer, const vlp_layer *layer) {
    if (layer->base && layer->paint.mode == VLP_AS_BOUNDARIES)
        return LINES;
    return (layer->base || layer->origin) && layer->id == viewer->selected ? SELECTED : ORDINARY;
}

/* `column` is negative if the pointer is elsewhere. */
static void paint_layer(const vlp_viewer *viewer, const vlp_layer *layer, vlp_rect place,
                        int column, int row) {
    double numbers[4];
    int32_t region[VLP_MAX_PLANES] = {0};
    bool picking = column >= 0 && vlp_paint_has_regions(&layer->paint) &&
                   vlp_viewer_probe(viewer, layer, column, row, numbers);
    for (int plane = 0; picking && plane < layer->page.plane_count; plane++) {
        picking = fabs(numbers[plane]) <= INT32_MAX;
        region[plane] = picking ? (int32_t)lround(numbers[plane]) : 0;
    }
    vlp_paint_page(&viewer->painter, &layer->paint, &layer->page, place, picking ? region : NULL);
}

/* Where the page lies in the window. Its height is negative if its first row is at the bottom. */
static vlp_rect place_page(const vlp_image_view *view, vlp_rect canvas, bool upwards) {
    const float across = fmaxf(view->zoom, THINNEST / (float)view->width),
                down = fmaxf(view->zoom, THINNEST / (float)view->height);
    const float top = canvas.y + canvas.height / 2 - view->centre_y * down,
                height = (float)view->height * down;
    return (vlp_rect){canvas.x + canvas.width / 2 - view->centre_x * across,
                      upwards ? top + height : top, (float)view->width * across,
                      upwards ? -height : height};
}

void vlp_image_view_draw(vlp_viewer *viewer, vlp_layer *base, const vlp_pointer *pointer) {
    const vlp_layers *layers = &viewer->layers;
    for (guint index = 0; index < layers->list->len; index++)
        if (vlp_layer_is_drawn_on(vlp_layers_at(layers, index), base))
            vlp_viewer_show_page(viewer, vlp_layers_at(layers, index));
    const vlp_texture *texture = base->page.planes;
    if (!texture->name)
        return;
    vlp_image_view *view = &viewer->image_view;
    if (view->width != texture->width || view->height != texture->height)
        *view = (vlp_image_view){.width = texture->width, .height = texture->height};
    steer(view, viewer->painter.canvas, pointer);
    const vlp_rect place = place_page(view, viewer->painter.canvas, base->in_world);
    const float x = (pointer->x - place.x) / place.width * (float)view->width,
                y = (pointer->y - place.y) / place.height * (float)view->height;
    const bool pointed =
        pointer->over && x >= 0 && y >= 0 && x < (float)view->width && y < (float)view->height;
    const int column = pointed ? (int)x : -1, row = pointed ? (int)y : -1;
    for (int tier = 0; tier < TIERS; tier++)
        for (guint index = 0; index < layers->list->len; index++) {
            const vlp_layer *layer = vlp_layers_at(layers, index);
            if (vlp_layer_is_drawn_on(layer, base) && layer->page.planes->name &&
                tier_of(viewer, layer) == tier)
                paint_layer(viewer, layer, place, column, row);
        }
    if (pointed)
        vlp_readout_describe(viewer, base, column, row);
    else
        vlp_readout_hint(viewer, base);
}
