#include "app/host/findings/findings.h"

#include "app/host/findings/figure.h"
#include "scene/io/text.h"
#include "scene/octree/observed.h"

/* More than a comparison resolves, unless it is told otherwise. */
enum { KEPT_SIDE = 1600 };

static int per_view_output(const vlp_declaration *operation, vlp_kind kind) {
    const int port = vlp_output_of_kind(operation, kind);
    return port >= 0 && operation->outputs[port].flags & VLP_PER_VIEW ? port : -1;
}

int vlp_expected_output_find(const vlp_declaration *operation) {
    return per_view_output(operation, VLP_IMAGE);
}

bool vlp_findings_path_check(const char *path, GError **error) {
    return vlp_path_has_extension(path, ".html") || vlp_path_has_extension(path, ".htm") ||
           VLP_MISUSE(error, "%s: a report is saved as .html; print that for a PDF", path);
}

static vlp_value *photographs_of(vlp_value *input) {
    vlp_value *views = input && input->scene ? input->remembered : input;
    return views && views->views ? vlp_value_ref(views) : NULL;
}

vlp_findings *vlp_findings_new(const vlp_declaration *operation, const vlp_settings *settings,
                               vlp_value *const inputs[VLP_MAX_PORTS]) {
    vlp_findings *findings = g_new(vlp_findings, 1);
    *findings = (vlp_findings){
        .operation = operation,
        .settings = *settings,
        .visits = {{.views = photographs_of(inputs[0])}, {.views = photographs_of(inputs[1])}},
        .is_metric = vlp_value_datum(inputs[0]).is_metric,
        .warnings = g_ptr_array_new_with_free_func(g_free),
        .expected = g_array_new(FALSE, TRUE, sizeof(vlp_array))};
    if (inputs[0]->scene)
        vlp_scene_observed_bounds(inputs[0]->scene, findings->bounds.least, findings->bounds.most);
    g_array_set_clear_func(findings->expected, (GDestroyNotify)vlp_array_clear);
    if (vlp_views_input_find(operation) == 1)
        g_array_set_size(findings->expected, (guint)inputs[1]->count);
    return findings;
}

void vlp_findings_free(vlp_findings *findings) {
    for (vlp_visit *visit = findings->visits; visit < findings->visits + 2; visit++) {
        g_free(visit->name);
        g_clear_pointer(&visit->views, vlp_value_unref);
        g_clear_pointer(&visit->posing, g_array_unref);
        g_clear_pointer(&visit->building, g_array_unref);
    }
    g_ptr_array_unref(findings->warnings);
    g_array_unref(findings->expected);
    g_clear_pointer(&findings->table, vlp_value_unref);
    g_clear_pointer(&findings->metrics, g_array_unref);
    g_free(findings);
}

void vlp_findings_warn(const vlp_findings *findings, const GPtrArray *warnings) {
    for (guint index = 0; warnings && index < warnings->len; index++)
        if (!g_ptr_array_find_with_equal_func(findings->warnings, warnings->pdata[index],
                                              g_str_equal, NULL))
            g_ptr_array_add(findings->warnings, g_strdup(warnings->pdata[index]));
}

static void clear_unknown(const vlp_array *kept, const vlp_array *probability) {
    const int64_t width = kept->shape.extent[1], height = kept->shape.extent[0];
    const int64_t *whole = probability->shape.extent;
    uint8_t *pixel = kept->data;
    for (int64_t y = 0; y < height; y++)
        for (int64_t x = 0; x < width; x++, pixel += 4) {
            const int64_t index = (2 * y + 1) * whole[0] / (2 * height) * whole[1] +
                                  (2 * x + 1) * whole[1] / (2 * width);
            pixel[3] = isnan(vlp_array_get(probability, (size_t)index)) ? 0 : UINT8_MAX;
        }
}

bool vlp_findings_take_view(const vlp_findings *findings, vlp_value *const outputs[VLP_MAX_PORTS],
                            int64_t item, GError **error) {
    const int expected = vlp_expected_output_find(findings->operation),
              probability = per_view_output(findings->operation, VLP_PROBABILITY);
    if (expected < 0 || !outputs[expected] || item >= findings->expected->len)
        return true;
    vlp_array picture, *kept = &g_array_index(findings->expected, vlp_array, item);
    g_autoptr(vlp_buffer) colours = vlp_value_read(outputs[expected], item, NULL, &picture, error);
    if (!colours)
        return false;
    vlp_array_clear(kept);
    *kept = vlp_picture_reduced(&picture, KEPT_SIDE);
    if (probability < 0 || !outputs[probability])
        return true;
    g_autoptr(vlp_buffer) odds = vlp_value_read(outputs[probability], item, NULL, &picture, error);
    if (odds && picture.shape.rank == 2)
        clear_unknown(kept, &picture);
    return odds != NULL;
}

void vlp_findings_conclude(vlp_findings *findings, vlp_value *const outputs[VLP_MAX_PORTS],
                           GArray *metrics) {
    findings->table = vlp_value_ref(outputs[vlp_changes_output_find(findings->operation)]);
    findings->metrics = g_array_ref(metrics);
}
