/* What the status bar says of the element under the pointer. */
#include "app/viewer/state.h"

#include <inttypes.h>

int vlp_viewer_probe(const vlp_viewer *viewer, const vlp_layer *layer, int column, int row,
                     double numbers[4]) {
    const vlp_page *page = &layer->page;
    if (column >= page->planes->width || row >= page->planes->height)
        return 0;
    vlp_sampler_pixel(&viewer->sampler, page->planes, column, row, numbers);
    for (int plane = 1; plane < page->plane_count; plane++) {
        double texel[4];
        vlp_sampler_pixel(&viewer->sampler, &page->planes[plane], column, row, texel);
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
    g_string_append_printf(text, "     %s: ", layer->name);
    if (layer->paint.mode == VLP_AS_SITES && numbers[0] < 0) {
        g_string_append(text, "none");
    } else if (layer->paint.mode == VLP_AS_SITES) {
        append_place(text, numbers, layer->page.plane_count);
    } else {
        for (int channel = 0; channel < count; channel++) {
            g_autofree char *number = vlp_number_text(numbers[channel]);
            g_string_append_printf(text, "%s%s", channel ? " " : "", number);
        }
    }
}

void vlp_readout_describe(vlp_viewer *viewer, const vlp_layer *base, int column, int row) {
    const vlp_slice slice = vlp_layer_slice(base);
    const int rank = vlp_layer_is_volume(base) ? 3 : 2;
    double element[VLP_AXES];
    element[slice.axis] = (double)slice.index;
    element[vlp_row_axis(slice.axis)] = row;
    element[vlp_column_axis(slice.axis)] = column;
    g_autoptr(GString) text = g_string_new(NULL);
    append_place(text, element + VLP_AXES - rank, rank);
    for (guint index = 0; index < viewer->layers.list->len; index++) {
        const vlp_layer *layer = vlp_layers_at(&viewer->layers, index);
        double numbers[4];
        const int count = vlp_layer_is_drawn_on(layer, base)
                              ? vlp_viewer_probe(viewer, layer, column, row, numbers)
                              : 0;
        if (count)
            append_numbers(layer, numbers, count, text);
    }
    g_strlcpy(viewer->status.readout, text->str, sizeof viewer->status.readout);
}

void vlp_readout_hint(vlp_viewer *viewer, const vlp_layer *base) {
    vlp_status_line *status = &viewer->status;
    const vlp_slice slice = vlp_layer_slice(base);
    const char *up = base->in_world ? "up" : "down";
    if (!vlp_layer_is_volume(base))
        g_strlcpy(status->readout, "Drag to pan, scroll to zoom, F to fit", sizeof status->readout);
    else
        g_snprintf(status->readout, sizeof status->readout,
                   "%c %" PRId64 ", with %c to the right and %c %s     Left and Right move the "
                   "slice; X, Y and Z turn it",
                   VLP_AXIS_LETTERS[slice.axis], slice.index,
                   VLP_AXIS_LETTERS[vlp_column_axis(slice.axis)],
                   VLP_AXIS_LETTERS[vlp_row_axis(slice.axis)], up);
}
