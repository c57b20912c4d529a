/* From a value's arrays to textures, by the shortest way that the drivers allow. */
#include "app/viewer/state.h"

typedef struct page_reading {
    vlp_task task;
    int layer;
    vlp_value *value;
    int64_t page;
    vlp_buffer *buffer;
} page_reading;

static unsigned fetch_on_device(vlp_viewer *viewer, vlp_buffer *buffer, size_t offset,
                                size_t bytes) {
    const vlp_backend home = vlp_buffer_home(buffer);
    const vlp_device *device = vlp_runtime_device(viewer->runtime, home, NULL);
    vlp_array array;
    if (!(vlp_buffer_shape(buffer)->type & VLP_TEXTURE_TYPES) ||
        !vlp_buffer_view(buffer, home, &array, NULL))
        return 0;
    const vlp_device_span span = {home, device->shares_gl ? device->queue : NULL, array.data,
                                  offset, bytes};
    return vlp_interop_fetch(viewer->interop, &span);
}

const char *vlp_viewer_upload(vlp_viewer *viewer, vlp_buffer *buffer, int64_t slice,
                              vlp_filter filter, vlp_texture *texture, GError **error) {
    int64_t slices;
    vlp_array page = {NULL, vlp_page_shape(vlp_buffer_shape(buffer), &slices)}, whole;
    const size_t bytes = vlp_shape_bytes(&page.shape), offset = (size_t)slice * bytes;
    const unsigned shared = fetch_on_device(viewer, buffer, offset, bytes);
    if (shared) {
        const char *transfer = vlp_buffer_home(buffer) == VLP_CUDA ? "cuda-gl" : "opencl-gl";
        return vlp_texture_load(texture, &page, shared, filter, error) ? transfer : NULL;
    }
    if (!vlp_buffer_view(buffer, VLP_CPU, &whole, error))
        return NULL;
    page.data = (char *)whole.data + offset;
    g_auto(vlp_array) reals = {0};
    if (!(page.shape.type & VLP_TEXTURE_TYPES) &&
        !vlp_array_to_f32(&page, vlp_runtime_read_limit(viewer->runtime), &reals, error))
        return NULL;
    return vlp_texture_load(texture, reals.data ? &reals : &page, 0, filter, error) ? "copy" : NULL;
}

/* A picture starts at black. It ends at its type's white, unless it is far from using it. */
static vlp_range natural_range(const vlp_viewer *viewer, const vlp_layer *layer) {
    const vlp_texture *texture = &layer->texture;
    const vlp_range used = vlp_sampler_range(&viewer->sampler, texture);
    if (layer->paint.mode != VLP_AS_PICTURE)
        return used;
    const float white = vlp_texture_full_scale(texture);
    if (texture->type == VLP_U8) {
        const bool binary =
            used.high <= 2 && vlp_sampler_extremes(&viewer->sampler, texture).high <= 1;
        return (vlp_range){0, binary ? 1 : white};
    }
    const bool ordinary = texture->type == VLP_U16 ? used.high > white / 4 : used.high <= 2;
    return (vlp_range){0, ordinary ? white : used.high};
}

static void show(vlp_viewer *viewer, vlp_layer *layer, vlp_buffer *buffer, int64_t slice) {
    g_autoptr(GError) error = NULL;
    const vlp_filter filter = layer->paint.mode == VLP_AS_PICTURE ? VLP_MIPMAPPED : VLP_NEAREST;
    layer->transfer = vlp_viewer_upload(viewer, buffer, slice, filter, &layer->texture, &error);
    if (!layer->transfer) {
        vlp_texture_clear(&layer->texture);
        vlp_blame(&error, layer->value->name);
        vlp_viewer_fail(viewer, error);
        return;
    }
    if (layer->origin)
        viewer->status.report.transfer = layer->transfer;
    if (!layer->range_is_set)
        layer->paint.range = natural_range(viewer, layer);
}

static void read_page(vlp_task *task) {
    page_reading *reading = (page_reading *)task;
    reading->buffer = vlp_value_part(reading->value, reading->page, NULL, &task->error);
}

static void show_read_page(vlp_task *task, vlp_viewer *viewer) {
    page_reading *reading = (page_reading *)task;
    g_autoptr(vlp_buffer) buffer = reading->buffer;
    vlp_layer *layer = vlp_layers_find(&viewer->layers, reading->layer);
    vlp_value_unref(reading->value);
    if (layer && buffer) {
        show(viewer, layer, buffer, 0);
    } else if (layer) {
        vlp_texture_clear(&layer->texture);
        vlp_viewer_fail(viewer, task->error);
    }
}

void vlp_viewer_show_page(vlp_viewer *viewer, vlp_layer *layer) {
    vlp_value *value = layer->value;
    const int64_t page = vlp_layer_root(layer)->page;
    /* One photograph is read at a time, so that dragging through a set skips the rest. */
    if (page == layer->page_asked || !layer->page_count ||
        (value->views && vlp_tasks_pending(viewer->tasks, VLP_FILE_LANE)))
        return;
    layer->page_asked = page;
    if (value->views) {
        page_reading *reading = g_new(page_reading, 1);
        *reading = (page_reading){{read_page, show_read_page, NULL, VLP_FILE_LANE},
                                  layer->id,
                                  vlp_value_ref(value),
                                  page,
                                  NULL};
        vlp_tasks_start(viewer->tasks, &reading->task);
        return;
    }
    const bool by_item = value->count > 1;
    g_autoptr(vlp_buffer) buffer = vlp_value_part(value, by_item ? page : 0, NULL, NULL);
    if (buffer)
        show(viewer, layer, buffer, by_item ? 0 : page);
}
