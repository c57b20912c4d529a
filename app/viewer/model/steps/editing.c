/* Carries a form's recipe to the step that it edits. */
#include "app/host/graph/preparation.h"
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

/* Puts the missing steps before a new one that compares visits, as the command does. */
static void prepare_visits(const vlp_document *document, vlp_form *form, vlp_node *step) {
    const vlp_declaration *operation = step->operation;
    vlp_preparations preparations;
    vlp_preparations_find(&preparations, document->registry, operation);
    g_ptr_array_unref(vlp_preparations_add(&preparations, document->graph, step));
    for (int id = step->id + 1; id <= document->graph->last_id; id++)
        vlp_pending_add(document, (vlp_pending_layer){.link = {id, 0}});
    /* The layers that were picked may now be the inputs of those steps instead. */
    for (int port = 0; port < operation->input_count; port++)
        if (step->recipe.inputs[port].node > step->id)
            form->inputs[port] = VLP_AUTOMATIC_INPUT;
    /* A review outlines the mask, and with no later scene has only the cells of what was added. */
    const int later = vlp_later_scene_input_find(operation);
    const bool needs_cells = later >= 0 && !step->recipe.inputs[later].node;
    for (int port = 0; port < operation->output_count; port++)
        step->recipe.wanted[port] |= operation->outputs[port].kinds == VLP_MASK ||
                                     (needs_cells && operation->outputs[port].kinds == VLP_SCENE);
}

/* Running a step that is current asks for new results, such as the whole of one that was stopped.
 */
static void force(const vlp_graph *graph, const vlp_node *step) {
    for (guint index = 0; index < graph->nodes->len; index++) {
        vlp_node *node = vlp_graph_at(graph, index);
        node->stored.is_forced |= vlp_graph_depends(graph, node->id, step->id);
    }
}

void vlp_form_run(vlp_document *document, vlp_form *form, int shown) {
    vlp_node *step = form->operation ? vlp_form_bind(document, form) : NULL;
    vlp_recipe recipe;
    if (!form->operation)
        return;
    form->recipe.wanted[MAX(shown, 0)] |= shown >= 0;
    vlp_form_resolve(document, form, &recipe);
    if (step && step->state == VLP_CURRENT &&
        vlp_recipes_equal(form->operation, &recipe, &step->recipe))
        force(document->graph, step);
    if (!step) {
        step = vlp_graph_add_step(document->graph, form->operation, &recipe);
        if (vlp_changes_output_find(form->operation) >= 0)
            prepare_visits(document, form, step);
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
