/* Carries a form's recipe to the step that it edits. */
#include "app/viewer/model/document/document.h"
#include "app/viewer/model/document/forms.h"
#include "app/viewer/model/steps/steps.h"

static void revise(vlp_document *document, vlp_node *step, vlp_recipe recipe) {
    for (int port = 0; port < VLP_MAX_PORTS; port++)
        if (recipe.inputs[port].node &&
            vlp_graph_depends(document->graph, recipe.inputs[port].node, step->id))
            recipe.inputs[port] = (vlp_link){0};
    for (int port = 0; port < step->operation->output_count; port++)
        if (recipe.wanted[port] && !step->recipe.wanted[port])
            vlp_pending_add(document, (vlp_pending_layer){.link = {step->id, port}});
    step->recipe = recipe;
    vlp_graph_invalidate(document->graph, step);
}

void vlp_form_apply(vlp_document *document, vlp_form *form) {
    vlp_node *step = vlp_graph_find(document->graph, form->step);
    vlp_recipe recipe;
    if (step && !document->is_paused && vlp_form_resolve(document, form, &recipe))
        revise(document, step, recipe);
}

/* Each output that the step makes will get a layer. With -1 for `shown`, the first is selected. */
static void expect_outputs(const vlp_document *document, const vlp_node *step, int shown) {
    for (int port = 0; port < step->operation->output_count; port++) {
        if (!vlp_graph_makes(document->graph, step, port))
            continue;
        shown = shown < 0 ? port : shown;
        vlp_pending_add(document,
                        (vlp_pending_layer){.link = {step->id, port}, .selects = port == shown});
    }
}

/* The edits that were made to the form before it had a step become this step's. */
static void adopt_edits(const vlp_document *document, const vlp_form *form, const vlp_node *step) {
    vlp_edit *edit;
    for (guint index = 0; (edit = vlp_history_at(&document->history, index)); index++)
        if (!edit->step && &document->forms[edit->form] == form) {
            edit->step = step->id;
            memcpy(edit->recipe.inputs, step->recipe.inputs, sizeof edit->recipe.inputs);
        }
}

void vlp_form_run(vlp_document *document, vlp_form *form, int shown) {
    vlp_node *step = form->operation ? vlp_form_bind(document, form) : NULL;
    vlp_recipe recipe;
    if (!form->operation)
        return;
    form->recipe.wanted[MAX(shown, 0)] |= shown >= 0;
    vlp_form_resolve(document, form, &recipe);
    if (!step) {
        step = vlp_graph_add_step(document->graph, form->operation, &recipe);
        if (vlp_changes_output_find(form->operation) >= 0)
            vlp_visits_prepare(document, form, step);
        recipe = step->recipe;
        adopt_edits(document, form, step);
    }
    revise(document, step, recipe);
    form->step = step->id;
    form->recipe = step->recipe;
    const vlp_layer *selected = vlp_document_selected(document);
    if (shown < 0 && selected && selected->link.node == step->id &&
        vlp_graph_makes(document->graph, step, selected->link.port))
        shown = selected->link.port;
    expect_outputs(document, step, shown);
}

void vlp_form_fork(vlp_document *document, vlp_form *form) {
    const vlp_node *original = vlp_graph_find(document->graph, form->step);
    const vlp_node *copy = vlp_graph_add_step(document->graph, form->operation, &original->recipe);
    vlp_graph_invalidate(document->graph, copy);
    expect_outputs(document, copy, -1);
}
