#include "scene/io/codec.h"

static void copy_turned(const vlp_array *image, int orientation, uint8_t *turned) {
    const bool transposed = orientation >= 5;
    const bool mirrored = orientation == 2 || orientation == 3 || orientation >= 7;
    const bool upended =
        orientation == 3 || orientation == 4 || orientation == 6 || orientation == 7;
    const int64_t height = image->shape.extent[0], width = image->shape.extent[1];
    const size_t bytes = (size_t)image->shape.channels * vlp_type_bytes(image->shape.type);
    const uint8_t *pixel = image->data;
    for (int64_t y = 0; y < height; y++)
        for (int64_t x = 0; x < width; x++, pixel += bytes) {
            const int64_t u = mirrored ? width - 1 - x : x, v = upended ? height - 1 - y : y;
            const size_t place = (size_t)(transposed ? u * height + v : v * width + u);
            memcpy(turned + place * bytes, pixel, bytes);
        }
}

bool vlp_image_orient(vlp_array *image, int orientation, GError **error) {
    if (orientation < 2 || orientation > 8 || image->shape.rank != 2)
        return true;
    const bool transposed = orientation >= 5;
    vlp_array turned = {NULL, image->shape};
    turned.shape.extent[0] = image->shape.extent[transposed];
    turned.shape.extent[1] = image->shape.extent[!transposed];
    if (image->data) {
        if (!vlp_array_allocate(&turned, turned.shape, SIZE_MAX, error))
            return false;
        copy_turned(image, orientation, turned.data);
    }
    vlp_array_clear(image);
    *image = turned;
    return true;
}
