#include "scene/io/array_file.h"
#include "scene/io/views_file.h"

#include <math.h>

/* The stored pixel under this one's centre. Interpolating would invent surfaces across edges. */
static int64_t nearest(int64_t position, int64_t extent, int64_t stored_extent) {
    return (2 * position + 1) * stored_extent / (2 * extent);
}

bool vlp_view_depth_read(const vlp_view *view, size_t max_bytes, vlp_array *depth, GError **error) {
    const int64_t width = view->camera.width, height = view->camera.height;
    const vlp_read_options options = {.max_bytes = max_bytes, .kind = VLP_DEPTH};
    g_auto(vlp_array) stored = {0};
    if (view->depth_path && !vlp_array_read(view->depth_path, options, &stored, error))
        return false;
    if (!vlp_array_allocate(depth, vlp_image_shape(width, height, 1, VLP_F32), max_bytes, error))
        return vlp_blame(error, view->name);
    const int64_t *extent = stored.shape.extent;
    float *pixel = depth->data;
    for (int64_t y = 0; y < height; y++) {
        const int64_t row = nearest(y, height, extent[0]) * extent[1];
        for (int64_t x = 0; x < width; x++) {
            const size_t index = (size_t)(row + nearest(x, width, extent[1]));
            const float value =
                stored.data ? (float)(vlp_array_get(&stored, index) * view->depth_scale) : 0;
            *pixel++ = value > 0 && isfinite(value) ? value : NAN;
        }
    }
    return true;
}
