/* Fits a layer's range, colours and contours to its numbers, where the user has not set them. */
#include "app/viewer/canvas/canvas.h"

enum { SAMPLED_SLICES = 9 };

static void keep_statistics(vlp_layer *layer, GArray *sample, vlp_range extremes) {
    g_clear_pointer(&layer->statistics.sample, g_array_unref);
    layer->statistics = (vlp_layer_statistics){.done = true,
                                               .usual = vlp_range_without_outliers(sample),
                                               .extremes = extremes,
                                               .fitted = layer->paint.range,
                                               .sample = g_array_ref(sample),
                                               .span = VLP_EMPTY_RANGE};
}

static void measure_page(const vlp_canvas *canvas, vlp_layer *layer) {
    g_autoptr(GArray) sample = g_array_new(FALSE, FALSE, sizeof(float));
    vlp_sampler_collect(&canvas->sampler, vlp_canvas_page(canvas, layer)->planes, sample);
    keep_statistics(layer, sample, VLP_EMPTY_RANGE);
}

/* How many of the floats from `first` on have the rarer sign. */
static guint count_minority(const GArray *sample, guint first) {
    guint negative = 0;
    for (guint index = first; index < sample->len; index++)
        negative += g_array_index(sample, float, index) < 0;
    return MIN(negative, sample->len - first - negative);
}

/* A few slices stand for the volume, which may then stay on the GPU that made it. */
void vlp_levels_measure_volume(vlp_canvas *canvas, vlp_layer *layer) {
    const int64_t depth = layer->grid.extent[VLP_Z], count = MIN(depth, SAMPLED_SLICES);
    const vlp_kind kind = layer->value->kind;
    g_autoptr(vlp_buffer) buffer = vlp_value_part(layer->value, 0, NULL, NULL);
    g_autoptr(GArray) sample = g_array_new(FALSE, FALSE, sizeof(float));
    vlp_range extremes = VLP_EMPTY_RANGE;
    vlp_texture texture = {0};
    guint most_mixed = 0;
    for (int64_t step = 0; step < count; step++) {
        const vlp_slice slice = {VLP_Z, step * (depth - 1) / (count - 1)};
        if (!vlp_canvas_upload(canvas, &(vlp_upload){buffer, &texture, VLP_NEAREST, kind, slice, 0},
                               1, NULL))
            break;
        const guint first = sample->len;
        vlp_sampler_collect(&canvas->sampler, &texture, sample);
        extremes = vlp_range_join(extremes, vlp_sampler_extremes(&canvas->sampler, &texture));
        /* The middle of a scene is mostly sky, so its distances start where they cut the most.
         * Its ends are passed over, since little was seen there. */
        const guint mixed = step > 0 && step < count - 1 ? count_minority(sample, first) : 0;
        if (layer->in_world && !layer->was_turned && mixed > most_mixed) {
            most_mixed = mixed;
            layer->position[VLP_Z] = slice.index;
        }
    }
    vlp_texture_clear(&texture);
    keep_statistics(layer, sample, extremes);
}

static vlp_range extremes_so_far(const vlp_canvas *canvas, vlp_layer *layer) {
    vlp_range *known = &layer->statistics.extremes;
    *known = vlp_range_join(
        *known, vlp_sampler_extremes(&canvas->sampler, vlp_canvas_page(canvas, layer)->planes));
    return *known;
}

static vlp_range used_range(const vlp_canvas *canvas, vlp_layer *layer) {
    /* An exact distance has no outliers, and its zero matters. */
    if (layer->value->kind == VLP_DISTANCE)
        return vlp_range_opened(vlp_range_join(extremes_so_far(canvas, layer), (vlp_range){0, 0}));
    /* In a sparse or nearly flat array, the outliers are what there is to see. */
    const vlp_range usual = layer->statistics.usual;
    return usual.high > usual.low ? usual : vlp_range_opened(extremes_so_far(canvas, layer));
}

/* A photograph looks as operations see it. Any other picture starts at black. It ends at its type's
 * white, unless it is far from using it. */
static vlp_range picture_range(const vlp_canvas *canvas, vlp_layer *layer, vlp_range used) {
    const vlp_range stretched = {(float)layer->stretch.black, (float)layer->stretch.white};
    if (stretched.high > stretched.low)
        return stretched;
    const vlp_texture *texture = vlp_canvas_page(canvas, layer)->planes;
    const float white = vlp_texture_full_scale(texture);
    if (texture->type == VLP_U8) {
        const bool binary = used.high <= 2 && extremes_so_far(canvas, layer).high <= 1;
        return (vlp_range){0, binary ? 1 : white};
    }
    const bool ordinary = texture->type == VLP_U16 ? used.high > white / 4 : used.high <= 2;
    return (vlp_range){0, ordinary ? white : used.high};
}

void vlp_levels_fit(vlp_canvas *canvas, vlp_layer *layer) {
    vlp_paint *paint = &layer->paint;
    if (!vlp_paint_has_range(paint))
        return;
    if (!vlp_layer_is_volume(layer))
        measure_page(canvas, layer);
    const vlp_range used = used_range(canvas, layer);
    const bool is_picture = paint->mode == VLP_AS_PICTURE;
    const vlp_range fitted = is_picture ? picture_range(canvas, layer, used) : used;
    layer->statistics.fitted = fitted;
    layer->statistics.span = is_picture ? fitted : vlp_histogram_span(fitted);
    if (!layer->range_is_set)
        paint->range = fitted;
    paint->exponent = layer->stretch.exponent > 0 ? (float)layer->stretch.exponent : 1;
    if (!layer->interval_is_set)
        paint->interval = vlp_range_round_interval(paint->range);
    if (!layer->colours_are_set && layer->value->kind == VLP_DISTANCE)
        paint->colour_map = used.low < 0 ? VLP_SHORE : VLP_LAGOON;
}
