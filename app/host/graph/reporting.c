#include "app/host/graph/reporting.h"

#include "app/host/findings/notes.h"
#include "scene/io/path.h"

void vlp_recipe_want_findings(vlp_recipe *recipe, const vlp_declaration *operation) {
    const int expected = vlp_expected_output_find(operation);
    recipe->wanted[vlp_changes_output_find(operation)] = true;
    if (expected >= 0)
        recipe->wanted[expected] = true;
}

/* A report goes to other people, so it names no folders above the visit's own. */
static char *name_of(const vlp_node *file) {
    g_autofree char *path = vlp_path_absolute(file->path),
                    *name = g_filename_display_basename(path);
    return g_strjoin(" ", name,
                     file->values[0] && file->values[0]->scene ? NULL : file->filter.only, NULL);
}

/* Follows the first inputs back to a file. */
static void trace(const vlp_findings *findings, vlp_visit *visit, const vlp_graph *graph,
                  const vlp_node *node) {
    for (; node; node = vlp_graph_source(graph, node, 0)) {
        const vlp_kind made = node->operation ? node->operation->outputs->kinds : 0;
        GArray **metrics = made == VLP_SCENE ? &visit->building : &visit->posing;
        if (made & (VLP_SCENE | VLP_VIEWS) && node->metrics && !*metrics)
            *metrics = g_array_ref(node->metrics);
        if (node->path && !visit->name)
            visit->name = name_of(node);
        vlp_findings_warn(findings, node->warnings);
    }
}

vlp_findings *vlp_findings_of_step(const vlp_graph *graph, const vlp_node *step) {
    vlp_value *inputs[VLP_MAX_PORTS];
    for (int port = 0; port < VLP_MAX_PORTS; port++)
        inputs[port] = vlp_graph_value(graph, step->recipe.inputs[port]);
    vlp_findings *findings = vlp_findings_new(step->operation, &step->recipe.settings, inputs);
    for (int port = 0; port < step->operation->input_count; port++)
        trace(findings, &findings->visits[MIN(port, 1)], graph,
              vlp_graph_source(graph, step, port));
    for (int index = 0; index < 2; index++)
        if (!findings->visits[index].name)
            findings->visits[index].name = g_strdup(index ? "after" : "before");
    if (step->shortfall && !inputs[vlp_later_scene_input_find(step->operation)])
        g_ptr_array_add(findings->warnings, g_strdup(step->shortfall));
    return findings;
}

void vlp_step_annotate(const vlp_node *step, vlp_value *const outputs[VLP_MAX_PORTS]) {
    const int port = step->notes ? vlp_changes_output_find(step->operation) : -1;
    if (port >= 0 && outputs[port])
        vlp_notes_apply(step->notes, outputs[port]->table);
}
