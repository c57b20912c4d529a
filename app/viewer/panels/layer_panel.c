#include "app/viewer/panels/panels.h"

#include "app/viewer/base/format.h"
#include "app/viewer/model/comparing/comparing.h"
#include "app/viewer/model/document/selection.h"
#include "app/viewer/model/steps/steps.h"

static void draw_recent(vlp_document *document) {
    const GPtrArray *recent = document->recent;
    if (recent->len)
        vlp_ui_heading("Recent");
    for (guint index = 0; index < recent->len; index++) {
        g_autofree char *name = vlp_path_text(recent->pdata[index]);
        vlp_ui_scope_begin((int)index);
        if (vlp_ui_menu_item(name, NULL, true))
            vlp_document_open(document, recent->pdata[index], true);
        vlp_ui_scope_end();
    }
}

static void draw_menu(vlp_browser *browser) {
    const vlp_layer *selected = vlp_document_selected(browser->document);
    if (vlp_ui_menu_item("Save the session", "Ctrl+S", selected))
        vlp_browser_save_session(browser);
    if (vlp_ui_menu_item("Save the session as…", "Ctrl+Shift+S", selected))
        vlp_browser_open(browser, VLP_TO_SAVE_SESSION, NULL);
    if (vlp_ui_menu_item("Export the layer…", "Ctrl+E", selected && vlp_layer_can_export(selected)))
        vlp_browser_open(browser, VLP_TO_EXPORT, selected);
    if (vlp_ui_menu_item("Save pictures of the view…", NULL, selected))
        vlp_browser_open(browser, VLP_TO_SAVE_PICTURE, NULL);
    if (vlp_ui_menu_item("Open the demo", NULL, true))
        vlp_document_open_demo(browser->document);
    if (vlp_ui_menu_item("Quit", "Ctrl+Q", true))
        vlp_close_ask(browser->document, (vlp_close_request){.kind = VLP_QUITTING});
    draw_recent(browser->document);
}

static void draw_commands(vlp_sidebar *sidebar) {
    if (vlp_ui_menu_begin("File")) {
        draw_menu(sidebar->browser);
        vlp_ui_menu_end();
    }
    vlp_ui_same_line();
    if (vlp_ui_button("Open…"))
        vlp_browser_open(sidebar->browser, VLP_TO_OPEN, NULL);
    vlp_ui_explain("Files, folders or a session (Ctrl+O). You can also drop them on the window.");
    vlp_ui_same_line();
    sidebar->wants_shortcuts = vlp_ui_button("Shortcuts");
}

static const char *detail_of(const vlp_document *document, const vlp_layer *layer) {
    const vlp_node_state state = vlp_node_of(document, layer)->state;
    const char *kind = vlp_kind_name(layer->value->kind);
    if (vlp_views_are_bare(layer->value->views))
        return "no cameras";
    if (state != VLP_CURRENT)
        return state == VLP_HALTED ? "outdated" : "updating";
    if (layer->is_truth && vlp_layer_can_be_truth(layer))
        return "truth";
    if (!layer->origin)
        return kind;
    /* A name says either what a result is or how it was made, and this says the other. */
    const char *method = vlp_node_of(document, layer)->operation->name;
    return !strstr(layer->name, method) ? method : strchr(layer->name, ' ') ? "" : kind;
}

/* In 3D, a set of views is drawn as its cameras. */
static bool can_hide(const vlp_document *document, const vlp_layer *layer) {
    return layer->base || layer->value->table ||
           (vlp_document_spatial_focus(document) &&
            (vlp_layer_is_posed(layer) || vlp_layer_is_spatial(layer)));
}

static void act(vlp_document *document, vlp_layer *layer, vlp_row_action action) {
    if (action.removed) {
        vlp_close_ask(document, (vlp_close_request){.kind = VLP_CLOSING_LAYER, .layer = layer->id});
    } else if (action.moved) {
        vlp_layers_move(&document->layers, layer, action.moved);
    } else if (action.toggled) {
        layer->visible = !layer->visible;
    } else {
        vlp_document_select(document, layer);
        layer->visible = true;
    }
}

static void draw_list(vlp_document *document) {
    vlp_layer *touched = NULL;
    vlp_row_action wanted = {0};
    for (vlp_layer *layer = document->layers.first; layer; layer = layer->next) {
        vlp_ui_scope_begin(layer->id);
        const vlp_metric *metric = vlp_layer_score(document, layer);
        const bool is_current = vlp_node_of(document, layer)->state == VLP_CURRENT;
        g_autofree char *score = metric && is_current ? vlp_score_text(metric) : NULL;
        const vlp_row_action action = vlp_ui_row(
            layer->name, score ? score : detail_of(document, layer), layer->base,
            layer->id == document->selected, can_hide(document, layer) ? &layer->visible : NULL);
        vlp_ui_scope_end();
        if (action.chosen || action.toggled || action.removed || action.moved) {
            touched = layer;
            wanted = action;
        }
    }
    if (touched)
        act(document, touched, wanted);
}

/* After a cancellation or an error, some steps may have no layer to show for it. */
static void draw_halted(const vlp_document *document) {
    const int count = vlp_steps_count_halted(document);
    if (!count)
        return;
    if (vlp_ui_button("Try again"))
        vlp_steps_resume(document);
    g_autofree char *text = g_strdup_printf("%d unfinished", count);
    vlp_ui_same_line();
    vlp_ui_text(VLP_CAUTION, text);
}

void vlp_layer_panel_draw(vlp_sidebar *sidebar, vlp_rect area) {
    vlp_ui_panel_begin("layers", VLP_SIDEBAR, area.x, area.y, area.width, area.height);
    draw_commands(sidebar);
    vlp_ui_heading("Layers");
    draw_list(sidebar->document);
    vlp_score_choice_draw(sidebar->document);
    draw_halted(sidebar->document);
    vlp_measurements_panel_draw(sidebar);
    vlp_layer *selected = vlp_document_selected(sidebar->document);
    if (selected)
        vlp_properties_draw(sidebar, selected);
    else
        vlp_ui_paragraph(VLP_DIM, "Each file that you open, and each result, is listed here.");
    vlp_ui_panel_end();
}
