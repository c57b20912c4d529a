/* The left sidebar: the list of layers, above the selected one's properties. */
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

void vlp_layer_panel_draw(vlp_viewer *viewer, vlp_rect area) {
    vlp_ui_panel_begin("layers", VLP_SIDEBAR, area.x, area.y, area.width, area.height);
    vlp_ui_heading("Layers");
    draw_prompt(viewer);
    draw_list(viewer);
    vlp_layer *selected = vlp_viewer_selected(viewer);
    if (selected)
        vlp_properties_draw(selected);
    else
        vlp_ui_paragraph(VLP_DIM,
                         "Drop a scene, a mesh, a folder of views or some images on this window. "
                         "For something to look at, run: voxloupe demo");
    vlp_ui_panel_end();
}
