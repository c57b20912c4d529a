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

static void append_numbers(const vlp_viewer *viewer, const vlp_layer *layer, int x, int y,
                           GString *text) {
    const vlp_texture *texture = &layer->texture;
    float numbers[4];
    if (x >= texture->width || y >= texture->height)
        return;
    vlp_sampler_pixel(&viewer->sampler, texture, x, y, numbers);
    g_string_append_printf(text, "     %s:", layer->name);
    for (int channel = 0; channel < texture->channels; channel++) {
        g_autofree char *number = vlp_number_text(numbers[channel]);
        g_string_append_printf(text, " %s", number);
    }
}

static bool is_drawn_on(vlp_layer *layer, const vlp_layer *base) {
    return layer == base || (layer->base == base && layer->visible);
}

void vlp_image_view_draw(vlp_viewer *viewer, vlp_layer *base, const vlp_pointer *pointer) {
    const vlp_layers *layers = &viewer->layers;
    for (guint index = 0; index < layers->list->len; index++)
        if (is_drawn_on(vlp_layers_at(layers, index), base))
            vlp_viewer_show_page(viewer, vlp_layers_at(layers, index));
    if (!base->texture.name)
        return;
    vlp_image_view *view = &viewer->image_view;
    const vlp_rect canvas = viewer->painter.canvas;
    if (view->width != base->texture.width || view->height != base->texture.height)
        *view = (vlp_image_view){.width = base->texture.width, .height = base->texture.height};
    steer(view, canvas, pointer);
    const float across = fmaxf(view->zoom, THINNEST / (float)view->width),
                down = fmaxf(view->zoom, THINNEST / (float)view->height);
    const vlp_rect place = {canvas.x + canvas.width / 2 - view->centre_x * across,
                            canvas.y + canvas.height / 2 - view->centre_y * down,
                            (float)view->width * across, (float)view->height * down};
    const float x = (pointer->x - place.x) / across, y = (pointer->y - place.y) / down;
    const bool pointed =
        pointer->over && x >= 0 && y >= 0 && x < (float)view->width && y < (float)view->height;
    g_autoptr(GString) readout = g_string_new("Drag to pan, scroll to zoom, F to fit");
    if (pointed)
        g_string_printf(readout, "x %d, y %d", (int)x, (int)y);
    const vlp_layer *topmost = NULL;
    for (guint index = 0; index < layers->list->len; index++) {
        vlp_layer *layer = vlp_layers_at(layers, index);
        if (!is_drawn_on(layer, base) || !layer->texture.name)
            continue;
        if (layer->base && layer->id == viewer->selected)
            topmost = layer;
        else
            vlp_painter_layer(&viewer->painter, &layer->texture, place, &layer->paint);
        if (pointed)
            append_numbers(viewer, layer, (int)x, (int)y, readout);
    }
    if (topmost)
        vlp_painter_layer(&viewer->painter, &topmost->texture, place, &topmost->paint);
    g_strlcpy(viewer->status.readout, readout->str, sizeof viewer->status.readout);
}
