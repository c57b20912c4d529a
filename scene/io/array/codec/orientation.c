#include "scene/io/array/codec/meaning.h"

static void copy_turned(const vlp_array *stored, int orientation, uint8_t *turned) {
    const bool transposed = orientation >= 5;
    const bool mirrored = orientation == 2 || orientation == 3 || orientation >= 7;
    const bool upended =
        orientation == 3 || orientation == 4 || orientation == 6 || orientation == 7;
    const vlp_shape *shape = &stored->shape;
    const int64_t height = shape->extent[shape->rank - 2], width = shape->extent[shape->rank - 1];
    const size_t bytes = (size_t)shape->channels * vlp_type_bytes(shape->type);
    const uint8_t *pixel = stored->data, *end = pixel + vlp_shape_bytes(shape);
    for (; pixel < end; turned += (size_t)(height * width) * bytes)
        for (int64_t y = 0; y < height; y++)
            for (int64_t x = 0; x < width; x++, pixel += bytes) {
                const int64_t u = mirrored ? width - 1 - x : x, v = upended ? height - 1 - y : y;
                const size_t place = (size_t)(transposed ? u * height + v : v * width + u);
                memcpy(turned + place * bytes, pixel, bytes);
            }
}

static void swap_pair(double *pair) {
    const double first = pair[0];
    pair[0] = pair[1];
    pair[1] = first;
}

bool vlp_decoding_orient(vlp_decoding *decoding, GError **error) {
    const int orientation = decoding->capture.orientation, rows = decoding->array.shape.rank - 2;
    if (orientation < 2 || orientation > 8 || rows < 0)
        return true;
    vlp_shape shape = decoding->array.shape;
    if (orientation >= 5) {
        shape.extent[rows] = decoding->array.shape.extent[rows + 1];
        shape.extent[rows + 1] = decoding->array.shape.extent[rows];
        swap_pair(decoding->metadata.spacing + rows);
        swap_pair(decoding->metadata.origin + rows);
    }
    g_auto(vlp_array) stored = {0};
    if (!vlp_decoding_reshape(decoding, shape, &stored, error))
        return false;
    if (stored.data)
        copy_turned(&stored, orientation, decoding->array.data);
    return true;
}
