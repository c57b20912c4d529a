/* Builds measurements from the corners that the user places. */
#include "app/viewer/model/survey/survey.h"
#include "scene/matrix.h"

bool vlp_can_measure(const vlp_document *document) {
    const vlp_layer *focus = vlp_document_focus(document);
    return vlp_document_spatial_focus(document) ||
           (focus && vlp_layer_is_posed(focus) && !vlp_document_shows_change(document));
}

void vlp_measuring_switch(vlp_survey *survey, bool on) {
    vlp_measuring_finish(survey);
    survey->is_measuring = on;
}

/* Where the data does not say, the user may have. */
static vlp_unit unit_in(const vlp_document *document, const vlp_layer *layer) {
    const vlp_measurement *other;
    for (int index = 0; (other = vlp_measurement_at(document->survey, index)); index++)
        if (other->unit && !other->is_outdated && vlp_frame_holds_in(document, other->frame, layer))
            return other->unit;
    const bool is_metric = strcmp(vlp_layers_unit(&document->layers, layer), "m") == 0;
    return is_metric ? VLP_METRES : VLP_UNKNOWN_UNIT;
}

static void find_up(const vlp_document *document, const vlp_layer *layer, double up[3]) {
    const vlp_layer *framed = layer->is_framed ? layer : vlp_scene_behind(document, layer);
    if (framed)
        memcpy(up, vlp_document_own_orbit(document, framed)->upright + 6, sizeof(double[3]));
    else
        memcpy(up, vlp_views_vantage(layer->value->views, NULL).up, sizeof(double[3]));
}

static vlp_measurement *begin(const vlp_document *document, const vlp_layer *layer) {
    static const char *const words[VLP_MEASURE_COUNT] = {"Length", "Path", "Height", "Area"};
    vlp_survey *survey = document->survey;
    vlp_measurement fresh = {.measure = survey->measure,
                             .unit = unit_in(document, layer),
                             .frame = vlp_layer_frame(document, layer),
                             .visible = true,
                             .corners = g_array_new(FALSE, FALSE, sizeof(double[3]))};
    vlp_name_number(fresh.name, words[survey->measure], survey->measurements);
    vlp_name_set(fresh.source, layer->name);
    find_up(document, layer, fresh.up);
    vlp_measurement_anchor(document, &fresh);
    survey->measurement = (int)survey->measurements->len;
    survey->is_open = true;
    g_array_append_val(survey->measurements, fresh);
    return vlp_measurement_at(survey, survey->measurement);
}

static bool ends_at(const vlp_measurement *measurement, const double point[3]) {
    return vlp_distance(point, vlp_corner_at(measurement, 0)) == 0 ||
           vlp_distance(point, vlp_corner_at(measurement, measurement->corners->len - 1)) == 0;
}

void vlp_measuring_add(const vlp_document *document, const vlp_layer *layer,
                       const double point[3]) {
    vlp_survey *survey = document->survey;
    vlp_measurement *open = vlp_open_measurement(survey);
    survey->sight.set = 0;
    if (open && (open->is_outdated || !vlp_frame_is_shown(document, open->frame))) {
        vlp_measuring_finish(survey);
        open = NULL;
    }
    if (open && ends_at(open, point)) {
        const bool closes_path = open->measure == VLP_PATH && open->corners->len > 2 &&
                                 vlp_distance(point, vlp_corner_at(open, 0)) == 0;
        if (closes_path)
            g_array_append_vals(open->corners, point, 1);
        if (vlp_measurement_is_whole(open))
            vlp_measuring_finish(survey);
        return;
    }
    if (!open && survey->measurements->len == VLP_MOST_ENTRIES)
        return;
    open = open ? open : begin(document, layer);
    g_array_append_vals(open->corners, point, 1);
    const bool has_two = open->measure == VLP_LENGTH || open->measure == VLP_HEIGHT;
    if (open->corners->len == (has_two ? 2 : VLP_MOST_CORNERS))
        vlp_measuring_finish(survey);
}

void vlp_measuring_finish(vlp_survey *survey) {
    const vlp_measurement *open = vlp_open_measurement(survey);
    if (open && !vlp_measurement_is_whole(open))
        vlp_measurement_remove(survey, (int)survey->measurements->len - 1);
    survey->is_open = false;
    survey->sight.set = 0;
}

void vlp_measuring_take_back(vlp_survey *survey) {
    const vlp_measurement *open = vlp_open_measurement(survey);
    if (survey->sight.set)
        survey->sight.set = 0;
    else if (open && open->corners->len > 1)
        g_array_set_size(open->corners, open->corners->len - 1);
    else
        vlp_measuring_finish(survey);
}

void vlp_measurement_remove(vlp_survey *survey, int index) {
    g_array_remove_index(survey->measurements, (guint)index);
    survey->is_open &= index < (int)survey->measurements->len;
    survey->measurement -= survey->measurement >= index;
}

void vlp_measurement_set_unit(const vlp_survey *survey, int index, vlp_unit unit) {
    const vlp_measurement *chosen = vlp_measurement_at(survey, index);
    vlp_measurement *other;
    for (int place = 0; (other = vlp_measurement_at(survey, place)); place++)
        if (other->frame == chosen->frame && other->is_outdated == chosen->is_outdated)
            other->unit = unit;
}

const char *vlp_measuring_hint(const vlp_document *document) {
    const vlp_survey *survey = document->survey;
    const vlp_layer *focus = vlp_document_focus(document);
    if (survey->sight.set)
        return "Step to another photograph with Left or Right, and click the same point on the "
               "line";
    if (!vlp_layer_is_spatial(focus) &&
        (survey->triangulates || !vlp_photograph_has_surface(document, focus)))
        return "Click each point here, and then in another photograph";
    if (survey->measure == VLP_LENGTH || survey->measure == VLP_HEIGHT)
        return survey->is_open ? "Click the other end" : "Click two points to measure between them";
    return "Click each corner. Enter finishes, and Backspace takes one back";
}
