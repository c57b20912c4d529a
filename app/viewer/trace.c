/* Tells a program that drives the window where the widgets are, and what the viewer holds. */
#include "app/viewer/loop.h"
#include "app/viewer/model/survey/survey.h"

static json_t *describe_landmarks(void) {
    json_t *by_name = json_object();
    int count;
    const vlp_landmark *landmarks = vlp_ui_landmarks(&count);
    for (const vlp_landmark *mark = landmarks; mark < landmarks + count; mark++)
        json_object_set_new(
            by_name, mark->name,
            json_pack("[ffff]", mark->least.x, mark->least.y, mark->most.x, mark->most.y));
    return by_name;
}

static json_t *describe_layers(const vlp_layers *layers) {
    json_t *by_name = json_object();
    for (const vlp_layer *layer = layers->first; layer; layer = layer->next) {
        json_t *state = vlp_layer_state(layer, &layer->orbit);
        json_object_set_new(state, "revision", json_integer(layer->revision));
        if (layer->paint.mode == VLP_AS_MAPPED)
            json_object_set_new(state, "drawn-range",
                                json_pack("[ff]", layer->paint.range.low, layer->paint.range.high));
        json_object_set_new(by_name, layer->name, state);
    }
    return by_name;
}

static json_t *describe_3d(const vlp_viewer *viewer) {
    const vlp_inspection *inspection = &viewer->view3d.inspection;
    const vlp_survey *survey = viewer->document.survey;
    const vlp_measurement *current = vlp_measurement_at(survey, survey->measurement);
    double point[3] = {NAN, NAN, NAN};
    if (inspection->scene && inspection->cell >= 0)
        vlp_inspection_point(inspection, point);
    return json_pack(
        "{so so* so* sI}", "measured",
        vlp_json_number(current ? vlp_measurement_value(current) : NAN), "pointed",
        viewer->view3d.pointed.exists ? vlp_json_reals(viewer->view3d.pointed.at, 3) : NULL,
        "inspected", isnan(point[0]) ? NULL : vlp_json_reals(point, 3), "through",
        (json_int_t)(viewer->view3d.through.views ? viewer->view3d.through.view + 1 : 0));
}

static json_t *describe_notices(const GArray *notices) {
    json_t *texts = json_array();
    for (guint index = 0; index < notices->len; index++)
        json_array_append_new(texts, json_string(g_array_index(notices, vlp_notice, index).text));
    return texts;
}

void vlp_trace_write(const vlp_viewer *viewer, const char *path, bool settled, bool busy) {
    const vlp_layer *selected = vlp_document_selected(&viewer->document);
    const vlp_point mouse = vlp_ui_mouse();
    vlp_job *job = viewer->document.job;
    const vlp_progress progress = job ? vlp_job_progress(job) : (vlp_progress){0};
    const vlp_node *step = vlp_graph_find(viewer->document.graph, viewer->document.running);
    json_auto_t *trace = json_pack(
        "{sb sb s[ff] ss? ss? so so so so so so so sb so}", "settled", settled, "busy", busy,
        "mouse", mouse.x, mouse.y, "selected", selected ? selected->name : NULL, "running",
        job ? job->operation->name : NULL, "stage",
        vlp_json_text(step && step->state == VLP_RUNNING ? progress.stage : ""), "values",
        vlp_json_text(viewer->canvas.values), "copied",
        vlp_json_text(viewer->document.messages.copied ? viewer->document.messages.copied : ""),
        "notices", describe_notices(viewer->document.messages.notices), "layers",
        describe_layers(&viewer->document.layers), "space", describe_3d(viewer), "widgets",
        describe_landmarks(), "shows-change", vlp_document_shows_change(&viewer->document), "news",
        vlp_json_text(viewer->document.messages.news));
    g_autofree char *text = json_dumps(trace, JSON_COMPACT);
    /* Renamed into place, so that it is never read in part, but not flushed to the disk. */
    g_autofree char *draft = g_strconcat(path, ".part", NULL);
    if (text && g_file_set_contents_full(draft, text, -1, G_FILE_SET_CONTENTS_NONE, 0666, NULL))
        (void)rename(draft, path);
}
