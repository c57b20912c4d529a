/* The keyboard shortcuts; panels/cards/shortcuts.c lists them. */
#include "app/viewer/loop.h"
#include "app/viewer/model/document/review.h"
#include "app/viewer/model/document/selection.h"
#include "app/viewer/model/files/files.h"
#include "app/viewer/model/steps/steps.h"
#include "app/viewer/model/survey/survey.h"
#include "app/viewer/view2d/view2d.h"

enum { LONG_STEP = 10 };

static void press_with_control(vlp_viewer *viewer, SDL_Keysym key) {
    vlp_layer *selected = vlp_document_selected(&viewer->document);
    const bool shift = key.mod & KMOD_SHIFT;
    if (key.sym == SDLK_o)
        vlp_browser_open(&viewer->browser, VLP_TO_OPEN, NULL);
    else if (key.sym == SDLK_s && selected && shift)
        vlp_browser_open(&viewer->browser, VLP_TO_SAVE_SESSION, NULL);
    else if (key.sym == SDLK_s && selected)
        vlp_browser_save_session(&viewer->browser);
    else if (key.sym == SDLK_e && selected && vlp_layer_can_export(selected))
        vlp_browser_open(&viewer->browser, VLP_TO_EXPORT, selected);
    else if (key.sym == SDLK_r && !viewer->document.forms[viewer->document.form].is_gone)
        vlp_form_run(&viewer->document, &viewer->document.forms[viewer->document.form], -1);
    else if ((key.sym == SDLK_z || key.sym == SDLK_y) && !vlp_ui_is_typing())
        vlp_history_step(&viewer->document, key.sym == SDLK_z && !shift);
    else if ((key.sym == SDLK_UP || key.sym == SDLK_DOWN) && selected)
        vlp_layers_move(&viewer->document.layers, selected, key.sym == SDLK_UP ? -1 : 1);
}

/* Pages count upwards, as a volume's slices do, and a list of rows runs downwards. */
static int64_t stepped(int64_t index, SDL_Keycode key, bool rows) {
    if (key == SDLK_LEFT || key == SDLK_RIGHT)
        return index + (key == SDLK_LEFT ? -1 : 1);
    if (key == SDLK_PAGEDOWN || key == SDLK_PAGEUP)
        return index + ((key == SDLK_PAGEDOWN) == rows ? LONG_STEP : -LONG_STEP);
    return key == SDLK_HOME ? INT64_MIN : INT64_MAX;
}

static void step(vlp_viewer *viewer, vlp_layer *selected, SDL_Keycode key) {
    const vlp_through_camera *through = &viewer->view3d.through;
    if (through->views && vlp_document_spatial_focus(&viewer->document))
        vlp_through_camera_enter(&viewer->view3d, through->views,
                                 stepped(through->view, key, false));
    else if (selected->value->table)
        vlp_rows_go_to(&viewer->view3d, selected, stepped(selected->row, key, true));
    else
        vlp_layer_turn_to(selected, stepped(vlp_layer_slice(selected).index, key, false));
}

static void press_in_3d(vlp_viewer *viewer, vlp_layer *focus, SDL_Keycode key) {
    if (key >= SDLK_1 && key <= SDLK_3)
        vlp_steer_to_side(&viewer->view3d, focus, (vlp_side)(key - SDLK_1));
    else if (key == SDLK_f)
        vlp_view3d_fit(&viewer->view3d, focus);
    else if (key == SDLK_c)
        focus->look = focus->look == VLP_COLOUR_LOOK ? VLP_SHADED_LOOK : VLP_COLOUR_LOOK;
    else if (key == SDLK_b)
        vlp_clip_toggle(&viewer->document, focus);
    else if (key == SDLK_v)
        vlp_viewpoint_add(&viewer->document);
    else if (key == SDLK_e)
        viewer->view3d.through.photo_mode =
            (viewer->view3d.through.photo_mode + 1) % (VLP_THE_DIFFERENCE + 1);
}

static void press_in_2d(vlp_viewer *viewer, const vlp_layer *base, SDL_Keycode key) {
    if (key == SDLK_f)
        viewer->document.image_view.moved = false;
    else if (key == SDLK_1)
        vlp_zoom_to_pixels(&viewer->canvas);
    else if (key == SDLK_e && viewer->document.comparison.arrangement == VLP_FLICK)
        viewer->document.comparison.flicked = !viewer->document.comparison.flicked;
    else if (key == SDLK_e)
        vlp_photo_toggle(&viewer->document, base);
}

static void toggle_dismissal(const vlp_document *document, vlp_layer *table) {
    if (table->row == VLP_NO_ROW || !vlp_review_step(document, table))
        return;
    vlp_note note = vlp_table_note(table->value->table, (size_t)table->row);
    note.is_dismissed = !note.is_dismissed;
    vlp_review_note(document, table, note);
}

/* Says whether the key was one of measuring. */
static bool press_to_measure(vlp_document *document, SDL_Keycode key) {
    vlp_survey *survey = document->survey;
    if (key == SDLK_m && vlp_can_measure(document))
        vlp_measuring_switch(survey, !survey->is_measuring);
    else if (key == SDLK_BACKSPACE)
        vlp_measuring_take_back(survey);
    else if ((key == SDLK_RETURN || key == SDLK_KP_ENTER) && survey->is_open)
        vlp_measuring_finish(survey);
    else
        return false;
    return true;
}

static void press_on_layer(vlp_viewer *viewer, vlp_layer *selected, SDL_Keycode key) {
    vlp_layer *base = vlp_layer_root(selected);
    switch (key) {
    case SDLK_UP:
    case SDLK_DOWN:
        vlp_document_select_next(&viewer->document, key == SDLK_UP ? -1 : 1);
        break;
    case SDLK_LEFT:
    case SDLK_RIGHT:
    case SDLK_PAGEDOWN:
    case SDLK_PAGEUP:
    case SDLK_HOME:
    case SDLK_END:
        step(viewer, selected, key);
        break;
    case SDLK_RETURN:
    case SDLK_KP_ENTER:
        vlp_rows_cross_over(&viewer->document);
        break;
    case SDLK_x:
    case SDLK_y:
    case SDLK_z:
        if (vlp_layer_is_volume(base))
            base->axis = vlp_axis_of_letter(key);
        break;
    case SDLK_DELETE:
        toggle_dismissal(&viewer->document, selected);
        break;
    case SDLK_SPACE:
        selected->visible = !selected->visible;
        break;
    default:
        if (vlp_document_spatial_focus(&viewer->document))
            press_in_3d(viewer, base, key);
        else
            press_in_2d(viewer, base, key);
    }
}

/* Each press ends one thing, the cheapest to lose first. */
static void escape(vlp_viewer *viewer) {
    const bool in_3d = vlp_document_spatial_focus(&viewer->document);
    vlp_survey *survey = viewer->document.survey;
    if (vlp_viewer_has_dialog(viewer)) {
        vlp_filming_stop(viewer);
        vlp_browser_close(&viewer->browser);
        vlp_close_answer(&viewer->document, false);
        viewer->shows_shortcuts = false;
    } else if (vlp_ui_close_menu() || vlp_ui_is_typing()) {
        return;
    } else if (viewer->document.messages.notices->len) {
        g_array_set_size(viewer->document.messages.notices, 0);
    } else if (survey->is_open || survey->sight.set) {
        vlp_measuring_finish(survey);
    } else if (survey->is_measuring && vlp_can_measure(&viewer->document)) {
        vlp_measuring_switch(survey, false);
    } else if (in_3d && viewer->view3d.through.views) {
        vlp_through_camera_leave(&viewer->view3d);
    } else if (in_3d && viewer->view3d.inspection.scene) {
        vlp_inspection_close(&viewer->view3d);
    } else {
        vlp_steps_cancel(&viewer->document);
    }
}

void vlp_keys_press(vlp_viewer *viewer, SDL_Keysym key) {
    vlp_layer *selected = vlp_document_selected(&viewer->document);
    const bool control = key.mod & KMOD_CTRL, is_free = !vlp_viewer_has_dialog(viewer);
    const bool asks = key.sym == SDLK_QUESTION || (key.sym == SDLK_SLASH && key.mod & KMOD_SHIFT);
    if (key.sym == SDLK_ESCAPE)
        escape(viewer);
    else if (control && key.sym == SDLK_q)
        vlp_close_ask(&viewer->document, (vlp_close_request){.kind = VLP_QUITTING});
    else if (key.sym == SDLK_F1 || (asks && !vlp_ui_is_typing()))
        viewer->shows_shortcuts = is_free;
    else if (is_free && control)
        press_with_control(viewer, key);
    else if (is_free && selected && !vlp_ui_is_typing() &&
             !press_to_measure(&viewer->document, key.sym))
        press_on_layer(viewer, selected, key.sym);
}
