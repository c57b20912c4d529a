#include "app/viewer/panels/panels.h"

#include "app/viewer/model/document/selection.h"
#include "app/viewer/model/survey/survey.h"
#include "app/viewer/view2d/view2d.h"

static bool tool(const char *text, bool lit, bool enabled, const char *help) {
    const bool pressed = vlp_ui_tool(text, lit, enabled);
    vlp_ui_explain(help);
    return pressed;
}

static bool next_tool(const char *text, bool lit, bool enabled, const char *help) {
    vlp_ui_same_line();
    return tool(text, lit, enabled, help);
}

/* A comparison has two panes, and measuring needs one. */
static void draw_measure(vlp_document *document) {
    const bool is_on = document->survey->is_measuring;
    if (!next_tool("Measure", is_on, true, "Lengths, paths, heights and areas (M)"))
        return;
    vlp_measuring_switch(document->survey, !is_on);
    document->comparison.arrangement = VLP_ALONE;
}

static void draw_camera_tools(vlp_view3d *view3d) {
    static const char *const names[] = {"Render", "Photograph", "Difference"};
    vlp_through_camera *through = &view3d->through;
    if (tool("Leave", false, true, "Back to your own view (Esc)")) {
        vlp_through_camera_leave(view3d);
        return;
    }
    draw_measure(view3d->document);
    for (vlp_photo_mode photo_mode = 0; photo_mode <= VLP_THE_DIFFERENCE; photo_mode++) {
        photo_mode ? vlp_ui_same_line() : vlp_ui_flow(16);
        if (tool(names[photo_mode], through->photo_mode == photo_mode, true,
                 "E goes round the three"))
            through->photo_mode = photo_mode;
    }
    vlp_ui_flow(12);
    int64_t view = through->view - tool("←", false, through->view > 0, "The camera before (Left)");
    view += next_tool("→", false, through->view + 1 < through->views->count, "The next (Right)");
    double number = (double)view + 1;
    vlp_ui_same_line();
    vlp_ui_fill_line();
    vlp_ui_slider("camera", &number, 1, (double)through->views->count, true);
    if ((int64_t)number - 1 != through->view)
        vlp_through_camera_enter(view3d, through->views, (int64_t)number - 1);
}

static void draw_3d_tools(vlp_view3d *view3d, vlp_layer *focus) {
    static const char *const sides[] = {"Top", "Front", "Side"};
    if (tool("Fit", false, true,
             "Back to the first view; again for the whole (F, or a double click)"))
        vlp_view3d_fit(view3d, focus);
    for (vlp_side side = 0; side <= VLP_SIDE; side++)
        if (next_tool(sides[side], false, true,
                      "Look along an axis; again for the opposite (1, 2, 3)"))
            vlp_steer_to_side(view3d, focus, side);
    vlp_ui_flow(12);
    view3d->flies ^= tool("Fly", view3d->flies, true, "Drag to look round, and scroll to move");
    draw_measure(view3d->document);
    if (next_tool("Clip", view3d->document->clip.is_on, true,
                  "Show only a box, whose faces you drag (B)"))
        vlp_clip_toggle(view3d->document, focus);
    g_autoptr(GPtrArray) sets = vlp_frusta_sets(view3d->document);
    vlp_ui_flow(7);
    if (tool("Look through", false, sets->len && !focus->is_preview,
             "A photograph's camera; or click one in the view"))
        vlp_through_camera_enter(view3d, sets->pdata[0], 0);
}

static void draw_partner(vlp_document *document, const vlp_layer *partner) {
    g_autoptr(GPtrArray) names = g_ptr_array_new(), others = g_ptr_array_new();
    int chosen = 0;
    for (vlp_layer *other = document->layers.first; other; other = other->next) {
        if (!vlp_layers_compare(vlp_document_selected(document), other))
            continue;
        chosen = other == partner ? (int)names->len : chosen;
        g_ptr_array_add(names, other->name);
        g_ptr_array_add(others, other);
    }
    vlp_ui_flow(10);
    vlp_ui_text(VLP_DIM, "with");
    vlp_ui_same_line();
    if (vlp_ui_choice("partner", (const char *const *)names->pdata, (int)names->len, &chosen))
        document->comparison.partner = ((const vlp_layer *)others->pdata[chosen])->link;
}

static void draw_2d_tools(vlp_canvas *canvas) {
    static const struct {
        const char *name, *help;
    } ways[VLP_ARRANGEMENT_COUNT] = {
        [VLP_BESIDE] = {"Side by side",
                        "With one pan and zoom. A disparity marks the matching point."},
        [VLP_FLICK] = {"Flick", "Click the picture, or press E, to see the other"},
        [VLP_SWIPE] = {"Swipe", "Drag a divider between the two"},
        [VLP_DIFFERENCE] = {"Difference", "One layer's numbers less the other's"}};
    vlp_comparison *comparison = &canvas->document->comparison;
    if (tool("Fit", false, true, "Show the whole (F, or a double click)"))
        canvas->document->image_view.moved = false;
    if (next_tool("1:1", false, true, "One element to a pixel of the display (1)"))
        vlp_zoom_to_pixels(canvas);
    if (vlp_can_measure(canvas->document))
        draw_measure(canvas->document);
    const bool possible = vlp_comparison_partner(canvas->document, VLP_BESIDE);
    for (vlp_arrangement way = VLP_BESIDE; way < VLP_ARRANGEMENT_COUNT; way++) {
        way == VLP_BESIDE ? vlp_ui_flow(19) : vlp_ui_same_line();
        if (tool(ways[way].name, comparison->arrangement == way, possible,
                 possible ? ways[way].help : "This needs a second layer of the same size"))
            *comparison =
                (vlp_comparison){.arrangement = comparison->arrangement == way ? VLP_ALONE : way,
                                 .partner = comparison->partner};
    }
    const vlp_layer *partner = vlp_comparison_partner(canvas->document, comparison->arrangement);
    if (partner)
        draw_partner(canvas->document, partner);
}

static void draw_change_tools(vlp_document *document) {
    if (tool("Fit", false, true, "Frame the change again (F, or a double click)"))
        document->image_view.moved = false;
}

float vlp_toolbar_draw(vlp_view3d *view3d, vlp_rect area) {
    vlp_layer *focus = vlp_document_focus(view3d->document);
    vlp_ui_panel_begin("tools", VLP_TOOLBAR, area.x, area.y, area.width, area.height);
    if (vlp_document_shows_change(view3d->document))
        draw_change_tools(view3d->document);
    else if (vlp_document_spatial_focus(view3d->document) && view3d->through.views)
        draw_camera_tools(view3d);
    else if (vlp_document_spatial_focus(view3d->document))
        draw_3d_tools(view3d, focus);
    else if (focus && vlp_layer_has_pages(focus))
        draw_2d_tools(view3d->canvas);
    return vlp_ui_panel_end();
}
