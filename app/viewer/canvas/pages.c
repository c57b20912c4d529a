/* Keeps each layer's textures at the page that is to be shown. */
#include "app/host/jobs/ports/inputs.h"
#include "app/viewer/canvas/canvas.h"

typedef struct page_reading {
    vlp_task task;
    int layer;
    vlp_value *value;
    int64_t item;
    vlp_buffer *buffer;
    /* Of a large picture, which takes the page's place once all its rows have reached GL. */
    vlp_texture texture;
    int row;
} page_reading;

static vlp_filter filter_of(const vlp_layer *layer) {
    return layer->paint.mode == VLP_AS_PICTURE ? VLP_MIPMAPPED : VLP_NEAREST;
}

static vlp_page *describe_page(const vlp_canvas *canvas, const vlp_layer *layer,
                               const vlp_buffer *buffer, vlp_slice slice) {
    const vlp_grid grid = vlp_grid_of(vlp_buffer_shape(buffer), layer->value->kind);
    vlp_page *page = vlp_canvas_page(canvas, layer);
    page->plane_count = MAX(grid.site_planes, 1);
    page->axis = slice.axis;
    page->slice = slice.index;
    page->longest = MAX(grid.extent[VLP_Z], MAX(grid.extent[VLP_Y], grid.extent[VLP_X]));
    return page;
}

static bool is_photograph(const vlp_value *value) {
    return value->views || (value->is_file && value->kind == VLP_IMAGE);
}

static void fail(vlp_canvas *canvas, const vlp_layer *layer, const GError *error) {
    vlp_page_clear(vlp_canvas_page(canvas, layer));
    vlp_messages_fail(&canvas->document->messages, error);
}

static void fit(vlp_canvas *canvas, vlp_layer *layer, const vlp_buffer *buffer,
                const char *transfer) {
    if (layer->origin)
        canvas->transfer = transfer;
    if (is_photograph(layer->value) && !vlp_layer_is_volume(layer) &&
        vlp_buffer_shape(buffer)->type != VLP_U8)
        layer->stretch = vlp_value_stretch(layer->value, vlp_buffer_shape(buffer)->type);
    else
        layer->stretch = (vlp_stretch){0};
    vlp_levels_fit(canvas, layer);
}

static void show(vlp_canvas *canvas, vlp_layer *layer, vlp_buffer *buffer, vlp_slice slice) {
    vlp_page *page = describe_page(canvas, layer, buffer, slice);
    vlp_upload uploads[VLP_MAX_PLANES];
    for (int plane = 0; plane < page->plane_count; plane++)
        uploads[plane] = (vlp_upload){
            buffer, &page->planes[plane], filter_of(layer), layer->value->kind, slice, plane};
    g_autoptr(GError) error = NULL;
    const char *transfer = vlp_canvas_upload(canvas, uploads, (size_t)page->plane_count, &error);
    if (transfer) {
        fit(canvas, layer, buffer, transfer);
    } else {
        vlp_blame(&error, layer->value->name);
        fail(canvas, layer, error);
    }
}

/* Whether it is a plain picture on the CPU that GL would take too long over for one frame. */
static bool is_large(const vlp_buffer *buffer, vlp_kind kind) {
    const vlp_shape *shape = vlp_buffer_shape(buffer);
    return shape->rank == 2 && shape->channels <= 4 && !vlp_grid_of(shape, kind).site_planes &&
           vlp_buffer_home(buffer) == VLP_CPU &&
           vlp_shape_bytes(shape) > 2 * (size_t)VLP_UPLOAD_BYTES;
}

static void read_page(vlp_task *task) {
    page_reading *reading = (page_reading *)task;
    reading->buffer = vlp_value_part(reading->value, reading->item, NULL, &task->error);
    /* It is measured here, so that the window need not wait for that. */
    if (reading->buffer && is_photograph(reading->value))
        vlp_value_stretch(reading->value, vlp_buffer_shape(reading->buffer)->type);
}

/* Says whether there are more. */
static bool load_rows(vlp_canvas *canvas, vlp_layer *layer, page_reading *reading) {
    g_autoptr(GError) error = NULL;
    vlp_array array;
    if (!vlp_buffer_view(reading->buffer, VLP_CPU, &array, &error) ||
        !vlp_texture_load_rows(&reading->texture, &array, filter_of(layer), &reading->row,
                               &error)) {
        vlp_blame(&error, layer->value->name);
        fail(canvas, layer, error);
        return false;
    }
    if (reading->row < reading->texture.height)
        return true;
    vlp_page *page = describe_page(canvas, layer, reading->buffer, VLP_WHOLE_PICTURE);
    vlp_page_clear(page);
    page->planes[0] = reading->texture;
    reading->texture = (vlp_texture){0};
    fit(canvas, layer, reading->buffer, "copy");
    return false;
}

static void show_read_page(vlp_task *task, void *owner) {
    vlp_canvas *canvas = owner;
    vlp_document *document = canvas->document;
    page_reading *reading = (page_reading *)task;
    vlp_layer *layer = vlp_layers_find(&document->layers, reading->layer);
    const bool is_wanted = layer && layer->value == reading->value && !document->closing;
    if (is_wanted && !reading->buffer) {
        fail(canvas, layer, task->error);
    } else if (is_wanted && !is_large(reading->buffer, reading->value->kind)) {
        show(canvas, layer, reading->buffer, VLP_WHOLE_PICTURE);
    } else if (is_wanted && load_rows(canvas, layer, reading)) {
        task->work = NULL;
        vlp_tasks_start(document->tasks, reading, sizeof *reading);
        return;
    }
    vlp_texture_clear(&reading->texture);
    vlp_tasks_discard(document->tasks, reading->buffer, vlp_buffer_unref);
    vlp_tasks_discard(document->tasks, reading->value, vlp_value_unref);
}

void vlp_canvas_show_page(vlp_canvas *canvas, vlp_layer *layer) {
    vlp_value *value = layer->value;
    if (vlp_layer_is_volume(layer) && vlp_paint_has_range(&layer->paint) && !layer->statistics.done)
        vlp_levels_measure_volume(canvas, layer);
    const vlp_slice slice = vlp_layer_slice(layer);
    if ((slice.axis == layer->asked.axis && slice.index == layer->asked.index) ||
        !vlp_layer_has_pages(layer))
        return;
    const bool by_item = value->views || value->count > 1;
    const int64_t item = by_item ? slice.index : 0;
    g_autoptr(vlp_buffer) held = value->views ? NULL : vlp_value_part(value, item, NULL, NULL);
    const bool takes_long = value->views || (held && is_large(held, value->kind));
    /* One is read at a time, so that dragging through a set skips the rest. */
    if (takes_long && vlp_tasks_pending(canvas->document->tasks, VLP_QUICK_LANE))
        return;
    layer->asked = slice;
    if (takes_long) {
        const page_reading reading = {{read_page, show_read_page, canvas, VLP_QUICK_LANE, NULL},
                                      layer->id,
                                      vlp_value_ref(value),
                                      .item = item};
        vlp_tasks_start(canvas->document->tasks, &reading, sizeof reading);
    } else if (held) {
        show(canvas, layer, held, by_item ? VLP_WHOLE_PICTURE : slice);
    }
}
