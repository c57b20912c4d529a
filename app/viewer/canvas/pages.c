/* Keeps each layer's textures at the page that is to be shown. */
#include "app/host/jobs/ports/inputs.h"
#include "app/viewer/canvas/canvas.h"

typedef struct page_reading {
    vlp_task task;
    int layer;
    vlp_value *value;
    int64_t view;
    vlp_buffer *buffer;
} page_reading;

static const char *upload_page(vlp_canvas *canvas, vlp_layer *layer, vlp_buffer *buffer,
                               vlp_slice slice, GError **error) {
    const vlp_kind kind = layer->value->kind;
    const vlp_filter filter = layer->paint.mode == VLP_AS_PICTURE ? VLP_MIPMAPPED : VLP_NEAREST;
    const vlp_grid grid = vlp_grid_of(vlp_buffer_shape(buffer), kind);
    vlp_page *page = vlp_canvas_page(canvas, layer);
    page->plane_count = MAX(grid.site_planes, 1);
    page->axis = slice.axis;
    page->slice = slice.index;
    page->longest = MAX(grid.extent[VLP_Z], MAX(grid.extent[VLP_Y], grid.extent[VLP_X]));
    vlp_upload uploads[VLP_MAX_PLANES];
    for (int plane = 0; plane < page->plane_count; plane++)
        uploads[plane] = (vlp_upload){buffer, &page->planes[plane], filter, kind, slice, plane};
    return vlp_canvas_upload(canvas, uploads, (size_t)page->plane_count, error);
}

static void show(vlp_canvas *canvas, vlp_layer *layer, vlp_buffer *buffer, vlp_slice slice) {
    g_autoptr(GError) error = NULL;
    const char *transfer = upload_page(canvas, layer, buffer, slice, &error);
    if (!transfer) {
        vlp_page_clear(vlp_canvas_page(canvas, layer));
        vlp_blame(&error, layer->value->name);
        vlp_messages_fail(&canvas->document->messages, error);
        return;
    }
    if (layer->origin)
        canvas->transfer = transfer;
    if ((layer->value->views || (!layer->origin && layer->value->kind == VLP_IMAGE)) &&
        !vlp_layer_is_volume(layer) && vlp_buffer_shape(buffer)->type != VLP_U8)
        layer->stretch = vlp_value_stretch(layer->value, vlp_buffer_shape(buffer)->type);
    else
        layer->stretch = (vlp_stretch){0};
    vlp_levels_fit(canvas, layer);
}

static void read_page(vlp_task *task) {
    page_reading *reading = (page_reading *)task;
    reading->buffer = vlp_value_part(reading->value, reading->view, NULL, &task->error);
    /* The set is measured here, so that the window need not wait for it. */
    if (reading->buffer)
        vlp_value_stretch(reading->value, vlp_buffer_shape(reading->buffer)->type);
}

static void show_read_page(vlp_task *task, void *owner) {
    vlp_canvas *canvas = owner;
    page_reading *reading = (page_reading *)task;
    g_autoptr(vlp_buffer) buffer = reading->buffer;
    vlp_layer *layer = vlp_layers_find(&canvas->document->layers, reading->layer);
    vlp_value_unref(reading->value);
    if (layer && buffer) {
        show(canvas, layer, buffer, VLP_WHOLE_PICTURE);
    } else if (layer) {
        vlp_page_clear(vlp_canvas_page(canvas, layer));
        vlp_messages_fail(&canvas->document->messages, task->error);
    }
}

void vlp_canvas_show_page(vlp_canvas *canvas, vlp_layer *layer) {
    vlp_value *value = layer->value;
    if (vlp_layer_is_volume(layer) && vlp_paint_has_range(&layer->paint) && !layer->statistics.done)
        vlp_levels_measure_volume(canvas, layer);
    const vlp_slice slice = vlp_layer_slice(layer);
    const bool is_asked = slice.axis == layer->asked.axis && slice.index == layer->asked.index;
    /* One photograph is read at a time, so that dragging through a set skips the rest. */
    if (is_asked || !vlp_layer_has_pages(layer) ||
        (value->views && vlp_tasks_pending(canvas->document->tasks, VLP_QUICK_LANE)))
        return;
    layer->asked = slice;
    if (value->views) {
        const page_reading reading = {{read_page, show_read_page, canvas, VLP_QUICK_LANE, NULL},
                                      layer->id,
                                      vlp_value_ref(value),
                                      slice.index,
                                      NULL};
        vlp_tasks_start(canvas->document->tasks, &reading, sizeof reading);
        return;
    }
    const bool by_item = value->count > 1;
    g_autoptr(vlp_buffer) buffer = vlp_value_part(value, by_item ? slice.index : 0, NULL, NULL);
    if (buffer)
        show(canvas, layer, buffer, by_item ? VLP_WHOLE_PICTURE : slice);
}
