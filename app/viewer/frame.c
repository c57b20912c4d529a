/* The layout of a frame. */
#include "app/viewer/loop.h"
#include "app/viewer/model/steps/steps.h"
#include "app/viewer/panels/cards/cards.h"
#include "app/viewer/panels/panels.h"
#include "app/viewer/view2d/view2d.h"
#include "scene/io/array/array_file.h"

enum { SIDEBAR_WIDTH = 290, TOOLBAR_HEIGHT = 44, STATUS_HEIGHT = 30 };

bool vlp_viewer_has_dialog(const vlp_viewer *viewer) {
    return viewer->browser.action || viewer->document.close_request.kind ||
           viewer->shows_shortcuts || viewer->filming.path;
}

bool vlp_frame_save(const vlp_viewer *viewer, vlp_rect area, const char *path, GError **error) {
    g_auto(vlp_array) picture = {0};
    g_autoptr(vlp_staging) staging = vlp_staging_new();
    return vlp_document_check_output(&viewer->document, path, false, error) &&
           vlp_window_capture(&viewer->canvas.window, area, &picture, error) &&
           vlp_array_write(staging, path, &picture, VLP_IMAGE, error) &&
           vlp_staging_commit(staging, error);
}

void vlp_frame_draw_view(vlp_viewer *viewer, vlp_rect canvas, const vlp_pointer *pointer) {
    vlp_painter_begin(&viewer->canvas.painter, canvas);
    viewer->view3d.flown_us *= vlp_document_spatial_focus(&viewer->document) != NULL;
    viewer->canvas.readout[0] = viewer->canvas.values[0] = '\0';
    vlp_layer *focus = vlp_document_focus(&viewer->document);
    if (vlp_document_shows_change(&viewer->document))
        vlp_change_draw(&viewer->canvas, pointer);
    else if (focus && vlp_layer_is_spatial(focus))
        vlp_view3d_draw(&viewer->view3d, focus, pointer,
                        !vlp_ui_is_typing() && !vlp_viewer_has_dialog(viewer));
    else if (focus)
        vlp_view2d_draw(&viewer->canvas, focus, pointer);
    vlp_caption_table(&viewer->canvas);
}

static void draw_canvas(vlp_viewer *viewer, vlp_rect canvas) {
    vlp_ui_panel_begin("canvas", VLP_CANVAS_AREA, canvas.x, canvas.y, canvas.width, canvas.height);
    const vlp_pointer pointer = vlp_ui_pointer();
    vlp_ui_panel_end();
    const vlp_pixels size = vlp_window_pixels(&viewer->canvas.window, canvas);
    viewer->browser.canvas_size[0] = size.width;
    viewer->browser.canvas_size[1] = size.height;
    if (viewer->filming.path)
        vlp_filming_draw(viewer, canvas);
    else
        vlp_frame_draw_view(viewer, canvas, &pointer);
}

static void draw_cards(vlp_viewer *viewer, vlp_rect canvas) {
    if (!viewer->document.layers.first)
        vlp_start_screen_draw(&viewer->browser, canvas, viewer->canvas.window.zoom);
    if (viewer->document.recovery.offered.path)
        vlp_recovery_draw(&viewer->document, canvas, viewer->canvas.window.zoom);
    else
        vlp_offer_draw(&viewer->document, canvas, viewer->canvas.window.zoom);
    vlp_inspector_draw(&viewer->view3d, canvas);
    vlp_notices_draw(&viewer->canvas, canvas);
    if (viewer->document.interrupts_dialogs)
        vlp_browser_close(&viewer->browser);
    viewer->document.interrupts_dialogs = false;
    if (viewer->browser.action)
        vlp_browser_draw(&viewer->browser);
    else if (viewer->document.close_request.kind)
        vlp_question_draw(&viewer->browser);
    else if (viewer->filming.path)
        vlp_filming_draw_progress(viewer);
    else if (viewer->shows_shortcuts)
        viewer->shows_shortcuts = !vlp_shortcuts_draw();
}

void vlp_frame_draw(vlp_viewer *viewer) {
    const vlp_rect area = vlp_window_area(&viewer->canvas.window);
    const float zoom = viewer->canvas.window.zoom, side = SIDEBAR_WIDTH * zoom,
                middle = MAX(area.width - 2 * side, 1),
                height = MAX(area.height - STATUS_HEIGHT * zoom, 1),
                top = MAX(viewer->toolbar_height, TOOLBAR_HEIGHT * zoom);
    const vlp_rect canvas = {side, top, middle, MAX(height - top, 1)};
    g_autofree char *picture_path = g_steal_pointer(&viewer->browser.picture_path);
    if (picture_path)
        vlp_filming_start(viewer, picture_path);
    vlp_ui_frame_begin();
    /* The panels come first, so that a quick step can show their edit in this same frame. */
    vlp_layer_panel_draw(&viewer->sidebar, (vlp_rect){0, 0, side, height});
    viewer->shows_shortcuts |= viewer->sidebar.wants_shortcuts;
    vlp_operation_panel_draw(&viewer->browser, (vlp_rect){side + middle, 0, side, height});
    viewer->toolbar_height = vlp_toolbar_draw(&viewer->view3d, (vlp_rect){side, 0, middle, top});
    vlp_document_open_due_files(&viewer->document);
    vlp_steps_advance(&viewer->document);
    draw_canvas(viewer, canvas);
    vlp_status_bar_draw(&viewer->canvas, (vlp_rect){0, height, area.width, area.height - height});
    draw_cards(viewer, canvas);
    viewer->document.history.is_open &= vlp_ui_is_engaged();
    vlp_ui_frame_end();
}
