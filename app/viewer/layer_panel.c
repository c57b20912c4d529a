/* The left sidebar: the list of layers, and how the selected one is drawn. */
#include "app/viewer/state.h"

static void draw_prompt(vlp_viewer *viewer) {
    const bool take_keyboard = viewer->path_wants_keyboard;
    viewer->path_wants_keyboard = false;
    if (!vlp_ui_prompt("Open a file or folder (Ctrl+O)", viewer->path, sizeof viewer->path,
                       take_keyboard) ||
        !viewer->path[0])
        return;
    const bool at_home = g_str_has_prefix(viewer->path, "~/");
    g_autofree char *path =
        g_strconcat(at_home ? g_get_home_dir() : "", viewer->path + at_home, NULL);
    vlp_viewer_open(viewer, path, true);
}

static void draw_list(vlp_viewer *viewer) {
    vlp_layer *removed = NULL;
    const vlp_layer *focus = vlp_viewer_focus(viewer);
    for (guint index = 0; index < viewer->layers.list->len; index++) {
        vlp_layer *layer = vlp_layers_at(&viewer->layers, index);
        /* Over a scene, a set of views is drawn as its cameras. */
        const bool can_hide = layer->base || (layer->value->views && focus && focus->value->scene);
        const char *kind = vlp_kind_name(layer->value->kind);
        vlp_ui_scope_begin(layer->id);
        const vlp_row_action action =
            vlp_ui_row(layer->name, strcmp(kind, layer->name) == 0 ? "" : kind, layer->base,
                       layer->id == viewer->selected, can_hide ? &layer->visible : NULL);
        vlp_ui_scope_end();
        layer->visible = action.chosen || layer->visible != action.toggled;
        if (action.chosen)
            vlp_viewer_select(viewer, layer);
        removed = action.removed ? layer : removed;
    }
    if (removed)
        vlp_viewer_remove(viewer, removed);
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
    if (!layer->page_count)
        return g_strdup("Not drawn");
    if (!value->views) {
        /* The results for a set of views differ in size as its photographs do. */
        vlp_shape shape = layer->page_shape;
        if (layer->texture.name)
            shape = vlp_image_shape(layer->texture.width, layer->texture.height, shape.channels,
                                    shape.type);
        return vlp_shape_describe(&shape);
    }
    const vlp_view *view = vlp_views_at(value->views, (size_t)layer->page);
    g_autofree char *name = g_filename_display_name(view->name);
    return g_strdup_printf("%s, %d×%d", name, view->camera.width, view->camera.height);
}

static void draw_pages(vlp_layer *base) {
    double page = (double)base->page + 1;
    vlp_ui_label(base->value->views ? "View" : "Slice",
                 "The left and right arrow keys step through them");
    if (vlp_ui_slider("page", &page, 1, (double)base->page_count, true))
        base->page = (int64_t)page - 1;
}

static void draw_colour_map(vlp_layer *layer) {
    const char *names[VLP_COLOUR_MAP_COUNT];
    for (int map = 0; map < VLP_COLOUR_MAP_COUNT; map++)
        names[map] = VLP_COLOUR_MAPS[map].name;
    vlp_ui_label("Colours", NULL);
    vlp_ui_choice("colours", names, VLP_COLOUR_MAP_COUNT, &layer->paint.colour_map);
}

static void draw_range(vlp_layer *layer) {
    vlp_range *range = &layer->paint.range;
    vlp_ui_label("Range", "Drag a number, or double-click it to type");
    layer->range_is_set |= vlp_ui_range("range", &range->low, &range->high);
    if (layer->paint.mode == VLP_AS_MAPPED) {
        const char *unit = layer->origin && layer->origin->unit ? layer->origin->unit : "";
        g_autofree char *low = g_strdup_printf("%.4g", range->low);
        g_autofree char *high = g_strdup_printf("%.4g%s%s", range->high, unit[0] ? " " : "", unit);
        vlp_ui_legend(VLP_COLOUR_MAPS[layer->paint.colour_map].stops, VLP_COLOUR_STOPS, low, high);
    }
    if (layer->range_is_set && vlp_ui_button("Reset range")) {
        layer->range_is_set = false;
        layer->page_asked = VLP_NO_PAGE;
    }
}

static void draw_properties(vlp_layer *layer) {
    g_autofree char *description = describe(layer);
    const vlp_paint_mode mode = layer->paint.mode;
    vlp_ui_heading(layer->name);
    vlp_ui_paragraph(VLP_DIM, description);
    if (!layer->page_count)
        return;
    if (layer->page_count > 1)
        draw_pages(vlp_layer_root(layer));
    if (layer->base) {
        double percent = 100.0 * layer->paint.opacity;
        vlp_ui_label("Opacity, %", NULL);
        if (vlp_ui_slider("opacity", &percent, 0, 100, true))
            layer->paint.opacity = (float)percent / 100;
    }
    if (mode == VLP_AS_MAPPED || mode == VLP_AS_MASK)
        draw_colour_map(layer);
    if (mode == VLP_AS_MAPPED || mode == VLP_AS_PICTURE)
        draw_range(layer);
}

void vlp_layer_panel_draw(vlp_viewer *viewer, vlp_rect area) {
    vlp_ui_panel_begin("layers", VLP_SIDEBAR, area.x, area.y, area.width, area.height);
    vlp_ui_heading("Layers");
    draw_prompt(viewer);
    draw_list(viewer);
    vlp_layer *selected = vlp_viewer_selected(viewer);
    if (selected)
        draw_properties(selected);
    else
        vlp_ui_paragraph(VLP_DIM, "Drop a scene, a folder of views or some images on this window. "
                                  "For something to look at, run: voxloupe demo");
    vlp_ui_panel_end();
}
