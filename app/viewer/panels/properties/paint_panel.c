/* How a layer's numbers are turned into colours. */
#include "app/viewer/model/comparing/comparing.h"
#include "app/viewer/panels/properties/sections.h"

enum { BINS = 64, BAR_COLOUR = 0x939BA8, END_COLOUR = 0xE3E6EB };

/* A file does not say what its numbers mean, so the user may. */
static void draw_mode(vlp_layer *layer) {
    static const char *const names[] = {
        [VLP_AS_PICTURE] = "Picture",       [VLP_AS_MAPPED] = "Colour map",
        [VLP_AS_HEAT] = "Heat map",         [VLP_AS_MASK] = "Mask",
        [VLP_AS_BOUNDARIES] = "Boundaries", [VLP_AS_LABELS] = "Regions"};
    int mode = (int)layer->paint.mode;
    vlp_ui_label("Draw as",
                 "A heat map is for probabilities, and boundaries and regions for labels");
    if (!vlp_ui_choice("mode", names, G_N_ELEMENTS(names), &mode))
        return;
    layer->paint.mode = (vlp_paint_mode)mode;
    layer->range_is_set = false;
    layer->asked.index = VLP_NO_PAGE;
}

void vlp_opacity_draw(vlp_paint *paint) {
    double percent = 100.0 * paint->opacity;
    vlp_ui_label("Opacity, %", NULL);
    if (vlp_ui_slider("opacity", &percent, 0, 100, true))
        paint->opacity = (float)percent / 100;
}

static void draw_colour_map(vlp_layer *layer) {
    const char *names[VLP_COLOUR_MAP_COUNT];
    for (int map = 0; map < VLP_COLOUR_MAP_COUNT; map++)
        names[map] = VLP_COLOUR_MAPS[map].name;
    vlp_ui_label("Colours", NULL);
    layer->colours_are_set |=
        vlp_ui_choice("colours", names, VLP_COLOUR_MAP_COUNT, &layer->paint.colour_map);
}

static void draw_ink(vlp_paint *paint) {
    const char *names[VLP_INK_COUNT];
    for (int ink = 0; ink < VLP_INK_COUNT; ink++)
        names[ink] = VLP_INKS[ink].name;
    vlp_ui_label("Colour", NULL);
    vlp_ui_choice("ink", names, VLP_INK_COUNT, &paint->ink);
}

static void draw_contours(vlp_layer *layer) {
    vlp_ui_label("Contours", "Lines of equal value at this interval; the heavy one is at zero");
    vlp_ui_checkbox("contours", &layer->paint.contours);
    if (!layer->paint.contours)
        return;
    vlp_ui_same_line();
    layer->interval_is_set |= vlp_ui_positive("interval", "every %.3g", &layer->paint.interval);
}

/* A bar has the colour that its numbers are drawn in. */
static uint32_t bar_colour(const vlp_paint *paint, float number) {
    if (paint->mode != VLP_AS_MAPPED)
        return BAR_COLOUR;
    const float middle = vlp_paint_middle(paint);
    const float side = number < middle ? middle - paint->range.low : paint->range.high - middle;
    return vlp_colour_map_at(paint->colour_map, 0.5F + 0.5F * (number - middle) / side);
}

static void drag_range(vlp_layer *layer, vlp_plot_pointer pointer) {
    const vlp_range span = layer->statistics.span;
    const float width = span.high - span.low, number = span.low + pointer.x * width;
    vlp_range *range = &layer->paint.range;
    if (pointer.pressed)
        layer->statistics.holds_high = number > range->low / 2 + range->high / 2;
    if (layer->statistics.holds_high)
        range->high = fmaxf(number, range->low + width / 200);
    else
        range->low = fminf(number, range->high - width / 200);
    layer->range_is_set = true;
}

/* Heights are square roots, so that a common number does not flatten the rest. */
static void draw_histogram(vlp_layer *layer) {
    const GArray *sample = layer->statistics.sample;
    const vlp_range span = layer->statistics.span, range = layer->paint.range;
    const float width = span.high - span.low;
    float counts[BINS] = {0}, most = 1;
    for (guint index = 0; index < sample->len; index++) {
        const float share = (g_array_index(sample, float, index) - span.low) / width;
        if (share >= 0 && share <= 1)
            most = fmaxf(most, ++counts[MIN((int)(share * BINS), BINS - 1)]);
    }
    const vlp_plot_pointer pointer = vlp_ui_plot("histogram", 2);
    for (int bin = 0; bin < BINS && isnormal(width); bin++) {
        const float from = (float)bin / BINS, to = (float)(bin + 1) / BINS;
        const float number = span.low + width * (from + to) / 2;
        vlp_ui_plot_bar(from, to, sqrtf(counts[bin] / most), bar_colour(&layer->paint, number),
                        number >= range.low && number <= range.high ? 1 : 0.45F);
    }
    vlp_ui_plot_mark((range.low - span.low) / width, END_COLOUR);
    vlp_ui_plot_mark((range.high - span.low) / width, END_COLOUR);
    vlp_ui_explain("Drag the ends of the range");
    if (pointer.held && isnormal(width))
        drag_range(layer, pointer);
}

static void draw_range(vlp_layer *layer) {
    vlp_range *range = &layer->paint.range;
    double low = range->low, high = range->high;
    vlp_ui_label("Range", "Drag a number, or click it to type");
    if (!vlp_ui_span("range", &low, &high, (high - low) / 200))
        return;
    *range = vlp_range_opened((vlp_range){(float)low, (float)high});
    layer->range_is_set = true;
}

/* A colour map's legend is on the canvas, with what is drawn. */
static void draw_remarks(const vlp_document *document, const vlp_layer *layer) {
    const vlp_range finite = layer->statistics.extremes;
    if (layer->paint.hatches_infinity && layer->statistics.done && finite.high < finite.low)
        vlp_ui_paragraph(VLP_CAUTION, "Hatched: infinite, since there is nothing to measure to");
    int others = 0;
    for (const vlp_layer *other = document->layers.first; other; other = other->next)
        others += vlp_layers_share_range(document, layer, other);
    g_autofree char *text =
        g_strdup_printf("Shared with %d other layer%s", others, others == 1 ? "" : "s");
    if (others)
        vlp_ui_paragraph(VLP_DIM, text);
}

/* The legend shows the heat map as it looks over a dark grey picture. */
static void draw_heat_legend(void) {
    enum { GROUND = 0x48 };
    uint32_t stops[VLP_COLOUR_STOPS] = {0};
    for (int stop = 0; stop < VLP_COLOUR_STOPS; stop++) {
        const uint32_t alpha = VLP_HEAT[stop] & 255;
        for (int shift = 0; shift < 24; shift += 8)
            stops[stop] |=
                ((VLP_HEAT[stop] >> (shift + 8) & 255) * alpha + GROUND * (255 - alpha)) / 255
                << shift;
    }
    vlp_ui_legend(stops, VLP_COLOUR_STOPS, "0, clear", "0.5", "1");
    vlp_ui_paragraph(VLP_DIM, "Hatched in grey where it is unknown");
}

static bool is_range_set(const vlp_document *document, const vlp_layer *layer) {
    bool is_set = layer->range_is_set;
    for (const vlp_layer *other = document->layers.first; other; other = other->next)
        is_set |= other->range_is_set && vlp_layers_share_range(document, layer, other);
    return is_set;
}

static bool draw_reset(const vlp_document *document, vlp_layer *layer) {
    if (!(is_range_set(document, layer) || layer->interval_is_set) ||
        !vlp_ui_button("Fit to the numbers"))
        return false;
    layer->range_is_set = layer->interval_is_set = false;
    layer->asked.index = VLP_NO_PAGE;
    return true;
}

void vlp_paint_panel_draw(const vlp_document *document, vlp_layer *layer) {
    const vlp_paint before = layer->paint;
    const vlp_paint_mode mode = before.mode;
    if (layer->grid.channels == 1 && mode != VLP_AS_SITES)
        draw_mode(layer);
    if (layer->base || layer->in_3d)
        vlp_opacity_draw(&layer->paint);
    if (mode == VLP_AS_MAPPED || mode == VLP_AS_MASK)
        draw_colour_map(layer);
    if (mode == VLP_AS_BOUNDARIES)
        draw_ink(&layer->paint);
    if (vlp_paint_has_range(&layer->paint) && layer->statistics.sample) {
        draw_histogram(layer);
        draw_range(layer);
    }
    if (mode == VLP_AS_MAPPED) {
        draw_remarks(document, layer);
        draw_contours(layer);
        vlp_ui_label("Hatch unknown", "Untick it to see through where there is no number");
        vlp_ui_checkbox("hatched", &layer->paint.hatches_unknown);
    }
    if (mode == VLP_AS_HEAT)
        draw_heat_legend();
    const vlp_paint *after = &layer->paint;
    if (draw_reset(document, layer) || after->colour_map != before.colour_map ||
        after->range.low != before.range.low || after->range.high != before.range.high)
        vlp_range_pass_on(document, layer);
}
