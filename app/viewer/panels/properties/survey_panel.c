/* The lists of measurements and of viewpoints. */
#include "app/viewer/model/steps/steps.h"
#include "app/viewer/model/survey/survey.h"
#include "app/viewer/panels/properties/properties.h"

enum { MEASUREMENT_SCOPE = -1, VIEWPOINT_SCOPE = -2 };

static void draw_name(const char *id, int index, char name[VLP_NAME_BYTES]) {
    vlp_ui_scope_begin(index);
    vlp_ui_label("Name", NULL);
    vlp_ui_field(id, name, VLP_NAME_BYTES);
    vlp_ui_scope_end();
}

static void draw_tool(const vlp_document *document) {
    static const char *const measures[VLP_MEASURE_COUNT] = {"Length", "Path", "Height", "Area"};
    vlp_survey *survey = document->survey;
    const vlp_layer *focus = vlp_document_focus(document);
    int measure = (int)survey->measure, triangulates = survey->triangulates;
    if (vlp_ui_segments("measure", measures, VLP_MEASURE_COUNT, &measure))
        vlp_measuring_finish(survey);
    survey->measure = (vlp_measure)measure;
    if (!vlp_layer_is_spatial(focus) && vlp_photograph_has_surface(document, focus)) {
        vlp_ui_label("Points from",
                     "The depth map or the scene takes one click. A click in each of "
                     "two photographs needs neither, and suits thin things.");
        vlp_ui_choice("placing", (const char *[]){"The surface", "Two photos"}, 2, &triangulates);
        survey->triangulates = triangulates;
    }
}

static void draw_size(const char *name, double size, vlp_unit unit) {
    g_autofree char *text = vlp_size_text(size, unit, 1);
    vlp_ui_fact(name, text, NULL);
}

static void draw_known_length(vlp_sidebar *sidebar, const vlp_measurement *length) {
    vlp_document *document = sidebar->document;
    vlp_layer *set = vlp_frame_is_shown(document, length->frame)
                         ? vlp_layer_scalable_set(document, vlp_document_focus(document))
                         : NULL;
    if (!set || length->measure != VLP_LENGTH || length->is_outdated)
        return;
    vlp_ui_label("Really", "If you know this length, Enter makes a copy of the set of views in "
                           "metres, to reconstruct from");
    if (!vlp_ui_prompt("known", "metres", sidebar->known, sizeof sidebar->known, false))
        return;
    vlp_set_scale(document, set, vlp_measurement_value(length), sidebar->known);
    vlp_measuring_switch(document->survey, false);
    sidebar->known[0] = '\0';
}

static void draw_current(vlp_sidebar *sidebar, vlp_measurement *current) {
    static const char *const units[VLP_UNIT_COUNT] = {"Unknown", "Metre", "Centimetre",
                                                      "Millimetre"};
    vlp_survey *survey = sidebar->document->survey;
    const vlp_quantities found = vlp_quantities_of(current);
    draw_name("measurement-name", survey->measurement, current->name);
    if (current->measure == VLP_AREA)
        draw_size("Perimeter", found.length, current->unit);
    else
        draw_size("Horizontal", found.horizontal, current->unit);
    if (current->measure == VLP_HEIGHT)
        draw_size("Length", found.length, current->unit);
    else if (current->measure != VLP_AREA)
        draw_size("Vertical", found.vertical, current->unit);
    int unit = (int)current->unit;
    vlp_ui_label("Unit", "What the world's coordinates are in. It changes no number.");
    if (vlp_ui_choice("unit", units, VLP_UNIT_COUNT, &unit))
        vlp_measurement_set_unit(survey, survey->measurement, (vlp_unit)unit);
    draw_known_length(sidebar, current);
}

static void draw_measurement_rows(vlp_survey *survey) {
    vlp_measurement *measurement;
    for (int index = 0; (measurement = vlp_measurement_at(survey, index)); index++) {
        g_autofree char *value = vlp_measurement_text(measurement);
        vlp_ui_scope_begin(index);
        const vlp_row_action action = vlp_ui_row(
            measurement->name, value, false, index == survey->measurement, &measurement->visible);
        vlp_ui_scope_end();
        measurement->visible ^= action.toggled;
        if (action.chosen)
            survey->measurement = index;
        if (action.removed) {
            vlp_measurement_remove(survey, index);
            return;
        }
    }
}

void vlp_measurements_panel_draw(vlp_sidebar *sidebar) {
    vlp_survey *survey = sidebar->document->survey;
    const bool has_tool = survey->is_measuring && vlp_can_measure(sidebar->document);
    if (!has_tool && !survey->measurements->len)
        return;
    vlp_ui_scope_begin(MEASUREMENT_SCOPE);
    vlp_ui_heading("Measurements");
    if (has_tool)
        draw_tool(sidebar->document);
    draw_measurement_rows(survey);
    vlp_measurement *current = vlp_measurement_at(survey, survey->measurement);
    if (current && vlp_measurement_is_whole(current))
        draw_current(sidebar, current);
    const vlp_measurement *first = vlp_measurement_at(survey, 0);
    if (first && vlp_measurement_is_whole(first) && vlp_ui_button("Export the table…"))
        vlp_browser_open(sidebar->browser, VLP_TO_SAVE_MEASUREMENTS, NULL);
    vlp_ui_scope_end();
}

static void act_on_viewpoint(vlp_sidebar *sidebar, int index, vlp_row_action action) {
    vlp_survey *survey = sidebar->document->survey;
    if (action.removed) {
        g_array_remove_index(survey->viewpoints, (guint)index);
        survey->viewpoint = -1;
    } else if (action.moved) {
        vlp_viewpoint_move(sidebar->document, index, action.moved);
    } else if (action.chosen) {
        vlp_through_camera_leave(sidebar->view3d);
        vlp_viewpoint_go_to(sidebar->document, index);
    }
}

void vlp_viewpoints_panel_draw(vlp_sidebar *sidebar) {
    const vlp_document *document = sidebar->document;
    const vlp_survey *survey = document->survey;
    vlp_viewpoint *viewpoint;
    vlp_ui_scope_begin(VIEWPOINT_SCOPE);
    vlp_ui_heading("Viewpoints");
    for (int index = 0; (viewpoint = vlp_viewpoint_at(survey, index)); index++) {
        if (!vlp_frame_is_shown(document, viewpoint->frame))
            continue;
        /* The scope follows a row that is being dragged. */
        vlp_ui_scope_begin(viewpoint->id);
        const vlp_row_action action =
            vlp_ui_row(viewpoint->name, "", false, index == survey->viewpoint, NULL);
        vlp_ui_scope_end();
        act_on_viewpoint(sidebar, index, action);
        if (action.moved || action.removed)
            break;
    }
    viewpoint = vlp_viewpoint_at(survey, survey->viewpoint);
    if (viewpoint && vlp_frame_is_shown(document, viewpoint->frame))
        draw_name("viewpoint-name", viewpoint->id, viewpoint->name);
    if (vlp_ui_button("Keep this view"))
        vlp_viewpoint_add(document);
    vlp_ui_explain("To come back to, or to film a path through (V)");
    vlp_ui_same_line();
    if (vlp_ui_button("Save pictures…"))
        vlp_browser_open(sidebar->browser, VLP_TO_SAVE_PICTURE, NULL);
    vlp_ui_scope_end();
}
