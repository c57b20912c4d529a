/* What the viewer says of the element under the pointer. */
#include "app/viewer/base/format.h"
#include "app/viewer/view2d/view2d.h"

#include <inttypes.h>

int vlp_readout_probe(const vlp_canvas *canvas, const vlp_layer *layer, vlp_pixel pixel,
                      double numbers[4]) {
    const vlp_page *page = vlp_canvas_page(canvas, layer);
    const int column = pixel.column, row = pixel.row;
    if (column < 0 || column >= page->planes->width || row >= page->planes->height)
        return 0;
    vlp_sampler_pixel(&canvas->sampler, page->planes, column, row, numbers);
    for (int plane = 1; plane < page->plane_count; plane++) {
        double texel[4];
        vlp_sampler_pixel(&canvas->sampler, &page->planes[plane], column, row, texel);
        numbers[plane] = texel[0];
    }
    return page->plane_count * page->planes->channels;
}

/* `indices` are in the array's order, and people read x first. */
static void append_place(GString *text, const double *indices, int rank) {
    for (int axis = rank; axis-- > 0;)
        g_string_append_printf(text, "%c %.0f%s", VLP_AXIS_LETTERS[VLP_AXES - rank + axis],
                               indices[axis], axis ? ", " : "");
}

static void append_numbers(const vlp_layer *layer, const double *numbers, int count,
                           GString *text) {
    g_string_append_printf(text, "%s%s: ", text->len ? "\n" : "", layer->name);
    if (layer->paint.mode == VLP_AS_SITES && numbers[0] < 0) {
        g_string_append(text, "none");
    } else if (layer->paint.mode == VLP_AS_SITES) {
        append_place(text, numbers, count);
    } else {
        for (int channel = 0; channel < count; channel++) {
            g_autofree char *number = vlp_number_text(numbers[channel]);
            g_string_append_printf(text, "%s%s", channel ? " " : "", number);
        }
        if (vlp_layer_number_unit(layer) && isfinite(numbers[0]))
            g_string_append_printf(text, " %s", vlp_layer_number_unit(layer));
    }
}

void vlp_readout_list(const vlp_canvas *canvas, const vlp_layer *base, vlp_pixel pixel,
                      GString *lines) {
    for (vlp_layer *layer = canvas->document->layers.first; layer; layer = layer->next) {
        double numbers[4];
        const int count =
            vlp_layer_root(layer) == base ? vlp_readout_probe(canvas, layer, pixel, numbers) : 0;
        if (count)
            append_numbers(layer, numbers, count, lines);
    }
}

static void give_hint(vlp_canvas *canvas, const vlp_layer *base) {
    const vlp_slice slice = vlp_layer_slice(base);
    const char *up = base->in_world ? "up" : "down";
    if (!vlp_layer_is_volume(base))
        g_snprintf(canvas->readout, sizeof canvas->readout, "Drag to pan, scroll to zoom%s",
                   base->value->count > 1 ? "     Left and Right step through the views" : "");
    else
        g_snprintf(canvas->readout, sizeof canvas->readout,
                   "%c %" PRId64 ", with %c to the right and %c %s     Left and Right move the "
                   "slice; X, Y and Z turn it",
                   VLP_AXIS_LETTERS[slice.axis], slice.index,
                   VLP_AXIS_LETTERS[vlp_column_axis(slice.axis)],
                   VLP_AXIS_LETTERS[vlp_row_axis(slice.axis)], up);
}

void vlp_readout_place(vlp_canvas *canvas, const vlp_layer *base, vlp_pixel pixel) {
    if (pixel.column < 0) {
        give_hint(canvas, base);
        return;
    }
    const vlp_slice slice = vlp_layer_slice(base);
    const int rank = vlp_layer_is_volume(base) ? 3 : 2;
    double element[VLP_AXES];
    element[slice.axis] = (double)slice.index;
    element[vlp_row_axis(slice.axis)] = pixel.row;
    element[vlp_column_axis(slice.axis)] = pixel.column;
    g_autoptr(GString) text = g_string_new(NULL);
    append_place(text, element + VLP_AXES - rank, rank);
    g_string_append_printf(
        text, "     zoom %.0f%%%s",
        100 * canvas->document->image_view.zoom * vlp_window_density(&canvas->window),
        canvas->document->comparison.arrangement == VLP_FLICK ? "     Click or press E to flick"
                                                              : "");
    g_strlcpy(canvas->readout, text->str, sizeof canvas->readout);
}
