/* A survey's life, and its part of a session. The words here are part of that format. */
#include "app/viewer/model/survey/survey.h"
#include "scene/matrix.h"

static const double FARTHEST = 1e30;

static void measurement_clear(void *measurement) {
    g_array_unref(((vlp_measurement *)measurement)->corners);
}

vlp_survey *vlp_survey_new(void) {
    vlp_survey *survey = g_new(vlp_survey, 1);
    *survey = (vlp_survey){.measurements = g_array_new(FALSE, FALSE, sizeof(vlp_measurement)),
                           .viewpoints = g_array_new(FALSE, FALSE, sizeof(vlp_viewpoint)),
                           .measurement = -1,
                           .viewpoint = -1,
                           .saved = json_object()};
    g_array_set_clear_func(survey->measurements, measurement_clear);
    return survey;
}

void vlp_survey_free(vlp_survey *survey) {
    g_array_unref(survey->measurements);
    g_array_unref(survey->viewpoints);
    json_decref(survey->saved);
    g_free(survey);
}

void vlp_name_set(char name[VLP_NAME_BYTES], const char *text) {
    const char *end;
    g_strlcpy(name, text ? text : "", VLP_NAME_BYTES);
    g_utf8_validate(name, -1, &end);
    name[end - name] = '\0';
}

void vlp_name_number(char name[VLP_NAME_BYTES], const char *word, GArray *entries) {
    g_autoptr(GHashTable) taken = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t index = 0; index < entries->len; index++)
        g_hash_table_add(taken, entries->data + index * g_array_get_element_size(entries));
    int number = 0;
    do
        g_snprintf(name, VLP_NAME_BYTES, "%s %d", word, ++number);
    while (g_hash_table_contains(taken, name));
}

static json_t *measurement_state(const vlp_measurement *measurement) {
    return json_pack(
        "{so ss si so ss sb so so* so}", "name", vlp_json_text(measurement->name), "kind",
        VLP_MEASURES[measurement->measure], "node", measurement->frame, "layer",
        vlp_json_text(measurement->source), "unit", VLP_UNITS[measurement->unit], "visible",
        measurement->visible, "up", vlp_json_reals(measurement->up, 3), "landmark",
        measurement->has_landmark ? vlp_json_reals(measurement->landmark, 3) : NULL, "points",
        vlp_json_reals(vlp_corner_at(measurement, 0), 3 * (size_t)measurement->corners->len));
}

static void append_at(json_t *state, const char *key, json_t *entry) {
    if (!json_object_get(state, key))
        json_object_set_new(state, key, json_array());
    json_array_append_new(json_object_get(state, key), entry);
}

json_t *vlp_survey_state(const vlp_survey *survey) {
    json_t *state = json_object();
    const vlp_measurement *measurement;
    const vlp_viewpoint *viewpoint;
    for (int index = 0; (measurement = vlp_measurement_at(survey, index)); index++)
        if (vlp_measurement_is_whole(measurement))
            append_at(state, "measurements", measurement_state(measurement));
    for (int index = 0; (viewpoint = vlp_viewpoint_at(survey, index)); index++)
        append_at(state, "viewpoints",
                  json_pack("{so si so}", "name", vlp_json_text(viewpoint->name), "node",
                            viewpoint->frame, "camera", vlp_orbit_state(&viewpoint->orbit)));
    return state;
}

/* A node that has gone must not be mistaken for a later one that gets its id. */
static int frame_at(const vlp_graph *graph, const json_t *entry) {
    const json_int_t id = json_integer_value(json_object_get(entry, "node"));
    return id > 0 && id <= G_MAXINT && vlp_graph_find(graph, (int)id) ? (int)id : 0;
}

static bool read_corners(const json_t *entry, GArray *corners) {
    const size_t count = json_array_size(json_object_get(entry, "points")) / 3;
    if (!count || count > VLP_MOST_CORNERS + 1)
        return false;
    double *numbers = (double *)(void *)g_array_set_size(corners, (guint)count)->data;
    bool is_sound = vlp_json_reals_at(entry, "points", numbers, 3 * count, NULL);
    for (size_t index = 0; is_sound && index < 3 * count; index++)
        is_sound = fabs(numbers[index]) < FARTHEST;
    return is_sound;
}

static void restore_measurement(const vlp_document *document, const json_t *entry) {
    const int measure = vlp_word_at(entry, "kind", VLP_MEASURES, VLP_MEASURE_COUNT, -1);
    vlp_measurement read = {
        .measure = (vlp_measure)MAX(measure, 0),
        .unit = (vlp_unit)vlp_word_at(entry, "unit", VLP_UNITS, VLP_UNIT_COUNT, VLP_UNKNOWN_UNIT),
        .frame = frame_at(document->graph, entry),
        .visible = !json_is_false(json_object_get(entry, "visible")),
        .corners = g_array_new(FALSE, FALSE, sizeof(double[3]))};
    vlp_name_set(read.name, json_string_value(json_object_get(entry, "name")));
    vlp_name_set(read.source, json_string_value(json_object_get(entry, "layer")));
    if (!vlp_json_reals_at(entry, "up", read.up, 3, NULL) ||
        !(fabs(vlp_dot(read.up, read.up) - 1) < 1e-3))
        memcpy(read.up, (double[]){0, 0, 1}, sizeof read.up);
    read.has_landmark = json_object_get(entry, "landmark") &&
                        vlp_json_reals_at(entry, "landmark", read.landmark, 3, NULL);
    if (measure >= 0 && read_corners(entry, read.corners) && vlp_measurement_is_whole(&read))
        g_array_append_val(document->survey->measurements, read);
    else
        measurement_clear(&read);
}

static void restore_viewpoint(const vlp_document *document, const json_t *entry) {
    vlp_viewpoint read = {.id = ++document->survey->last_id,
                          .frame = frame_at(document->graph, entry)};
    vlp_name_set(read.name, json_string_value(json_object_get(entry, "name")));
    if (read.frame && vlp_orbit_restore(json_object_get(entry, "camera"), &read.orbit))
        g_array_append_val(document->survey->viewpoints, read);
}

void vlp_survey_restore(vlp_document *document, const json_t *state) {
    const json_t *measurements = json_object_get(state, "measurements"),
                 *viewpoints = json_object_get(state, "viewpoints");
    vlp_survey_free(document->survey);
    document->survey = vlp_survey_new();
    for (size_t index = 0; index < MIN(json_array_size(measurements), VLP_MOST_ENTRIES); index++)
        restore_measurement(document, json_array_get(measurements, index));
    for (size_t index = 0; index < MIN(json_array_size(viewpoints), VLP_MOST_ENTRIES); index++)
        restore_viewpoint(document, json_array_get(viewpoints, index));
}

void vlp_survey_mark_saved(vlp_survey *survey) {
    json_decref(survey->saved);
    survey->saved = vlp_survey_state(survey);
}

bool vlp_survey_is_edited(const vlp_survey *survey) {
    json_auto_t *state = vlp_survey_state(survey);
    return !json_equal(state, survey->saved);
}
