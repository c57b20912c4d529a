/* The left sidebar's lower part: what the selected layer holds, and how it is drawn. */
#include "app/viewer/state.h"

static char *describe_figure(const vlp_layer *layer) {
    const vlp_model *model = &layer->figure.model;
    if (!model->vertex_array)
        return g_strdup("Not drawn yet");
    if (layer->value->kind == VLP_POINTS)
        return g_strdup_printf("%zu point%s", model->vertex_count,
                               model->vertex_count == 1 ? "" : "s");
    return g_strdup_printf("%zu vert%s, %zu triangle%s", model->vertex_count,
                           model->vertex_count == 1 ? "ex" : "ices", model->triangle_count,
                           model->triangle_count == 1 ? "" : "s");
}

static char *describe(const vlp_layer *layer) {
    const vlp_value *value = layer->value;
    if (value->scene) {
        double least[3], most[3];
        vlp_scene_bounds(value->scene, least, most);
        return g_strdup_printf("%u block%s, %.4g × %.4g × %.4g units", value->scene->blocks->len,
                               value->count == 1 ? "" : "s", most[0] - least[0], most[1] - least[1],
                               most[2] - least[2]);
    }
    if (vlp_layer_is_figure(layer))
        return describe_figure(layer);
    if (!vlp_layer_has_pages(layer))
        return g_strdup("Not drawn");
    if (value->views) {
        const vlp_view *view = vlp_views_at(value->views, (size_t)layer->position[VLP_Z]);
        g_autofree char *name = g_filename_display_name(view->name);
        return g_strdup_printf("%s, %d×%d", name, view->camera.width, view->camera.height);
    }
    const vlp_grid *grid = &layer->grid;
    const vlp_texture *texture = layer->page.planes;
    vlp_shape shape = vlp_grid_slice_shape(grid, VLP_Z);
    if (vlp_layer_is_volume(layer)) {
        shape.rank = VLP_AXES;
        memcpy(shape.extent, grid->extent, sizeof grid->extent);
    } else if (texture->name) {
        /* The results for a set of views differ in size as its photographs do. */
        shape = vlp_image_shape(texture->width, texture->height, shape.channels, shape.type);
    }
    shape.channels = MAX(shape.channels, grid->site_planes);
    return vlp_shape_describe(&shape);
}

static void draw_pages(vlp_layer *base) {
    static const char *const axes[VLP_AXES] = {"z", "y", "x"};
    const bool volume = vlp_layer_is_volume(base);
    if (volume) {
        vlp_ui_label("Across",
                     "The axis that the slice moves along; the keys Z, Y and X choose it");
        vlp_ui_segments("axis", axes, VLP_AXES, &base->axis);
    }
    /* Views are counted, while a slice has its index in the array. */
    const double first = volume ? 0 : 1;
    double page = (double)base->position[base->axis] + first;
    vlp_ui_label(volume ? "Slice" : "View",
                 "Left and Right step through them, and Page Up and Page Down take ten");
    if (vlp_ui_slider("page", &page, first, (double)base->grid.extent[base->axis] - 1 + first,
                      true))
        vlp_layer_turn_to(base, (int64_t)(page - first));
}

/* A file does not say what its numbers mean, so the user may. */
static void draw_mode(vlp_layer *layer) {
    static const char *const names[] = {[VLP_AS_PICTURE] = "Picture",
                                        [VLP_AS_MAPPED] = "Colour map",
                                        [VLP_AS_MASK] = "Mask",
                                        [VLP_AS_BOUNDARIES] = "Boundaries",
                                        [VLP_AS_LABELS] = "Regions"};
    int mode = (int)layer->paint.mode;
    vlp_ui_label("Draw as", "Boundaries and regions are for labels");
    if (!vlp_ui_choice("mode", names, G_N_ELEMENTS(names), &mode))
        return;
    layer->paint.mode = (vlp_paint_mode)mode;
    layer->range_is_set = false;
    layer->asked.index = VLP_NO_PAGE;
}

static void draw_opacity(vlp_paint *paint) {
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

static void draw_range(vlp_layer *layer) {
    vlp_range *range = &layer->paint.range;
    vlp_ui_label("Range", "Drag a number, or double-click it to type");
    layer->range_is_set |= vlp_ui_range("range", &range->low, &range->high);
}

static void draw_legend(const vlp_layer *layer) {
    const vlp_paint *paint = &layer->paint;
    const vlp_range finite = layer->survey.extremes;
    if (paint->hatches_infinity && layer->survey.done && finite.high < finite.low) {
        vlp_ui_paragraph(VLP_CAUTION, "Hatched: infinite, since there is nothing to measure to");
        return;
    }
    const char *unit = layer->origin && layer->origin->unit ? layer->origin->unit : "";
    g_autofree char *low = g_strdup_printf("%.4g", paint->range.low);
    g_autofree char *middle = g_strdup_printf("%.4g", vlp_paint_middle(paint));
    g_autofree char *high =
        g_strdup_printf("%.4g%s%s", paint->range.high, unit[0] ? " " : "", unit);
    vlp_ui_legend(VLP_COLOUR_MAPS[paint->colour_map].stops, VLP_COLOUR_STOPS, low, middle, high);
}

static void draw_reset(vlp_layer *layer) {
    if (!(layer->range_is_set || layer->interval_is_set) || !vlp_ui_button("Fit to the numbers"))
        return;
    layer->range_is_set = layer->interval_is_set = false;
    layer->asked.index = VLP_NO_PAGE;
}

static void draw_figure(vlp_layer *layer) {
    static const char *const looks[] = {"Colour", "Clay"};
    static const char *const ups[] = {[VLP_Z_UP] = "+z",
                                      [VLP_Y_UP] = "+y",
                                      [VLP_CAMERA_UP] = "-y, as a camera",
                                      [VLP_EARTH_UP] = "Earth-centred",
                                      [VLP_PHOTOGRAPHED_UP] = "As photographed"};
    const vlp_scene *scene = layer->value->scene;
    const bool has_cameras = layer->value->remembered;
    vlp_figure *figure = &layer->figure;
    int look = figure->clay, up = (int)figure->up;
    if (scene ? vlp_scene_has_appearance(scene) : figure->model.coloured) {
        vlp_ui_label("Draw as", "Clay shows the shape alone; the key C switches");
        vlp_ui_segments("look", looks, G_N_ELEMENTS(looks), &look);
        figure->clay = look;
    }
    if (has_cameras) {
        bool shown = !layer->hides_cameras;
        vlp_ui_label("Cameras", "Those of the photographs that the scene was made from");
        vlp_ui_checkbox("cameras", &shown);
        layer->hides_cameras = !shown;
    }
    vlp_ui_label("Up", "It starts as a guess from the cameras, or from where the points lie");
    if (!vlp_ui_choice("up", ups, VLP_UP_COUNT + has_cameras, &up))
        return;
    figure->up = (vlp_up)up;
    vlp_layer_reset_orbit(layer);
}

void vlp_properties_draw(vlp_layer *layer) {
    g_autofree char *description = describe(layer);
    const vlp_paint_mode mode = layer->paint.mode;
    vlp_ui_heading(layer->name);
    vlp_ui_paragraph(VLP_DIM, description);
    if (layer->value->scene || layer->figure.model.vertex_count)
        draw_figure(layer);
    if (!vlp_layer_has_pages(layer))
        return;
    if (layer->grid.extent[VLP_Z] > 1)
        draw_pages(vlp_layer_root(layer));
    if (layer->grid.channels == 1 && mode != VLP_AS_SITES)
        draw_mode(layer);
    if (layer->base)
        draw_opacity(&layer->paint);
    if (mode == VLP_AS_MAPPED || mode == VLP_AS_MASK)
        draw_colour_map(layer);
    if (mode == VLP_AS_BOUNDARIES)
        draw_ink(&layer->paint);
    if (mode == VLP_AS_MAPPED)
        draw_contours(layer);
    if (vlp_paint_has_range(&layer->paint))
        draw_range(layer);
    if (mode == VLP_AS_MAPPED)
        draw_legend(layer);
    draw_reset(layer);
}
