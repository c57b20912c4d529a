/* How each kind of value maps to the integer samples of PNG, PNM and JPEG. */
#include "scene/io/codec.h"

#include <math.h>

/* KITTI's convention: 16 bits, 256 steps a pixel, 0 for unknown. */
enum { DISPARITY_STEPS = 256 };

typedef struct span {
    double least, most;
} span;

static span known_span(const vlp_array *array) {
    span known = {0, 0};
    const size_t count = vlp_shape_count(&array->shape);
    for (size_t index = 0; index < count; index++) {
        const double value = vlp_array_get(array, index);
        known = (span){fmin(known.least, value), fmax(known.most, value)};
    }
    return known;
}

static double sample_of(double value, vlp_kind kind, double scale) {
    if (isnan(value))
        return 0;
    if (kind == VLP_MASK)
        return value != 0 ? 255 : 0;
    return fmax(round(value * scale), kind == VLP_DISPARITY ? 1 : 0);
}

bool vlp_samples_encode(const vlp_array *array, vlp_kind kind, vlp_array *samples, GError **error) {
    if (array->shape.type & (VLP_U8 | VLP_U16) && kind != VLP_MASK && kind != VLP_DISPARITY)
        return true;
    const bool real = array->shape.type & VLP_REAL_TYPES;
    const bool narrow =
        kind == VLP_MASK || (kind != VLP_DISPARITY && (real || array->shape.type == VLP_U8));
    const double scale = kind == VLP_DISPARITY ? DISPARITY_STEPS : real ? 255 : 1;
    const double top = narrow ? UINT8_MAX : UINT16_MAX;
    const span known = known_span(array);
    if (kind != VLP_MASK && (known.least * scale <= -0.5 || known.most * scale >= top + 0.5))
        return VLP_REFUSE(error,
                          "this format holds %s from 0 to %g, and these run from %g to %g; "
                          "use .pfm, .tif or .npy",
                          vlp_kind_name(kind), top / scale, known.least, known.most);
    vlp_shape shape = array->shape;
    shape.type = narrow ? VLP_U8 : VLP_U16;
    if (!vlp_array_allocate(samples, shape, SIZE_MAX, error))
        return false;
    const size_t count = vlp_shape_count(&shape);
    for (size_t index = 0; index < count; index++)
        vlp_array_set(samples, index, sample_of(vlp_array_get(array, index), kind, scale));
    return true;
}

/* Depth sensors mark what they missed with either end of the range. */
static bool decode_16_bits(vlp_array *array, vlp_kind kind, GError **error) {
    vlp_array pixels;
    if (!vlp_array_to_f32(array, SIZE_MAX, &pixels, error))
        return false;
    float *value = pixels.data;
    const size_t count = vlp_shape_count(&pixels.shape);
    for (size_t index = 0; index < count; index++)
        if (value[index] == 0 || (kind == VLP_DEPTH && value[index] == UINT16_MAX))
            value[index] = NAN;
        else if (kind == VLP_DISPARITY)
            value[index] /= DISPARITY_STEPS;
    vlp_array_clear(array);
    *array = pixels;
    return true;
}

static bool decode_shares(vlp_array *array, GError **error) {
    vlp_array shares;
    if (!vlp_array_to_f32(array, SIZE_MAX, &shares, error))
        return false;
    const float white = array->shape.type == VLP_U8 ? UINT8_MAX : UINT16_MAX;
    const size_t count = vlp_shape_count(&shares.shape);
    for (size_t index = 0; index < count; index++)
        ((float *)shares.data)[index] /= white;
    vlp_array_clear(array);
    *array = shares;
    return true;
}

bool vlp_samples_decode(vlp_array *array, vlp_kind kind, GError **error) {
    if (kind & (VLP_IMAGE | VLP_DISPARITY | VLP_DEPTH) &&
        (!vlp_shape_make_image(&array->shape) ||
         (kind != VLP_IMAGE && array->shape.channels > 1))) {
        g_autofree char *what = vlp_shape_describe(&array->shape);
        return VLP_REFUSE(error, "holds %s, but %s has two axes and %s", what, vlp_kind_name(kind),
                          kind == VLP_IMAGE ? "up to four channels" : "one channel");
    }
    if (kind & (VLP_DISPARITY | VLP_DEPTH) && array->shape.type == VLP_U16 && array->data)
        return decode_16_bits(array, kind, error);
    if (kind == VLP_PROBABILITY && array->shape.type & (VLP_U8 | VLP_U16) && array->data)
        return decode_shares(array, error);
    return true;
}
