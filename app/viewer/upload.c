/* From a value's arrays to textures, by the shortest way that the drivers allow. */
#include "app/viewer/state.h"

static unsigned fetch_on_device(vlp_viewer *viewer, vlp_buffer *buffer, vlp_runs runs) {
    const vlp_backend home = vlp_buffer_home(buffer);
    const vlp_device *device = vlp_runtime_device(viewer->runtime, home, NULL);
    vlp_array array;
    if (!(vlp_buffer_shape(buffer)->type & VLP_TEXTURE_TYPES) ||
        !vlp_buffer_view(buffer, home, &array, NULL))
        return 0;
    const vlp_device_span span = {home, device->shares_gl ? device->queue : NULL, array.data, runs};
    return vlp_interop_fetch(viewer->interop, &span);
}

static bool load_from_cpu(const vlp_viewer *viewer, vlp_buffer *buffer, vlp_runs runs,
                          vlp_shape shape, vlp_filter filter, vlp_texture *texture,
                          GError **error) {
    const size_t limit = vlp_runtime_read_limit(viewer->runtime);
    vlp_array whole;
    if (!vlp_buffer_view(buffer, VLP_CPU, &whole, error))
        return false;
    char *first = (char *)whole.data + runs.offset;
    g_auto(vlp_array) gathered = {0};
    if (runs.count > 1 && !vlp_array_allocate(&gathered, shape, limit, error))
        return false;
    for (size_t run = 0; gathered.data && run < runs.count; run++)
        memcpy((char *)gathered.data + run * runs.bytes, first + run * runs.pitch, runs.bytes);
    const vlp_array slice = {gathered.data ? gathered.data : first, shape};
    g_auto(vlp_array) reals = {0};
    return (shape.type & VLP_TEXTURE_TYPES || vlp_array_to_f32(&slice, limit, &reals, error)) &&
           vlp_texture_load(texture, reals.data ? &reals : &slice, 0, filter, error);
}

const char *vlp_viewer_upload(vlp_viewer *viewer, vlp_buffer *buffer, vlp_kind kind,
                              vlp_slice slice, int plane, vlp_filter filter, vlp_texture *texture,
                              GError **error) {
    const vlp_grid grid = vlp_grid_of(vlp_buffer_shape(buffer), kind);
    const vlp_shape shape = vlp_grid_slice_shape(&grid, slice.axis);
    const vlp_runs runs = vlp_grid_slice_runs(&grid, slice, plane);
    const unsigned shared = fetch_on_device(viewer, buffer, runs);
    if (!shared)
        return load_from_cpu(viewer, buffer, runs, shape, filter, texture, error) ? "copy" : NULL;
    const char *transfer = vlp_buffer_home(buffer) == VLP_CUDA ? "cuda-gl" : "opencl-gl";
    return vlp_texture_load(texture, &(vlp_array){NULL, shape}, shared, filter, error) ? transfer
                                                                                       : NULL;
}
