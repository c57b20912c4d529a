/* Runs the user's operation on layers, and makes layers of its results. */
#include "app/viewer/state.h"

typedef struct running {
    vlp_task task;
    vlp_job *job;
    vlp_form *form;
    int first_input, views_input; /* layers' ids */
} running;

void vlp_viewer_make_forms(vlp_viewer *viewer) {
    const GArray *operations = viewer->registry->operations;
    viewer->forms = g_new0(vlp_form, operations->len + 1);
    for (guint index = 0; index < operations->len; index++) {
        vlp_form *form = &viewer->forms[index];
        form->operation = vlp_registry_at(viewer->registry, index);
        vlp_settings_reset(&form->settings, form->operation);
        /* With every output optional, a run would otherwise show nothing. */
        form->wanted[0] = true;
    }
}

void vlp_viewer_free_forms(vlp_viewer *viewer) {
    for (vlp_form *form = viewer->forms; form->operation; form++)
        g_clear_pointer(&form->metrics, g_array_unref);
    g_free(viewer->forms);
}

/* Lower is likelier to be meant. Any file passes for an image or a field, so those come after the
 * kinds that say more. Files come before results, and a run's own last output comes last. */
static int unlikeliness(const vlp_declaration *operation, const vlp_layer *layer) {
    for (int port = 0; port < operation->output_count; port++)
        if (layer->origin == &operation->outputs[port])
            return G_MAXINT;
    const vlp_kind kind = layer->value->kind;
    return 2 * (kind == VLP_IMAGE ? 2 : kind == VLP_FIELD) + (layer->origin != NULL);
}

static vlp_layer *likeliest_unused(const vlp_layers *layers, const vlp_declaration *operation,
                                   const vlp_port *port, vlp_layer *const inputs[VLP_MAX_PORTS]) {
    vlp_layer *found = NULL;
    for (guint index = 0; index < layers->list->len; index++) {
        vlp_layer *layer = vlp_layers_at(layers, index);
        bool used = false;
        for (int other = 0; other < VLP_MAX_PORTS; other++)
            used |= inputs[other] == layer;
        if (!used && vlp_port_accepts(port, layer->value) &&
            (!found || unlikeliness(operation, layer) < unlikeliness(operation, found)))
            found = layer;
    }
    return found;
}

bool vlp_form_inputs(const vlp_viewer *viewer, const vlp_form *form,
                     vlp_layer *inputs[VLP_MAX_PORTS]) {
    for (int port = 0; port < VLP_MAX_PORTS; port++)
        inputs[port] = vlp_layers_find(&viewer->layers, form->inputs[port]);
    bool complete = true;
    for (int port = 0; port < form->operation->input_count; port++) {
        const vlp_port *declared = &form->operation->inputs[port];
        if (declared->kinds == VLP_CALIBRATION && form->inputs[port] == VLP_AUTOMATIC_INPUT)
            inputs[port] = likeliest_unused(&viewer->layers, form->operation, declared, inputs);
        if (inputs[port] || declared->flags & VLP_OPTIONAL)
            continue;
        inputs[port] = likeliest_unused(&viewer->layers, form->operation, declared, inputs);
        complete &= inputs[port] != NULL;
    }
    return complete;
}

static void run_job(vlp_task *task) {
    vlp_job_run(((running *)task)->job, &task->error);
}

static void show_results(vlp_task *task, vlp_viewer *viewer) {
    const running *run = (running *)task;
    g_autoptr(vlp_job) job = g_steal_pointer(&viewer->job);
    vlp_viewer_warn(viewer, job->warnings);
    g_clear_pointer(&run->form->metrics, g_array_unref);
    if (task->error) {
        vlp_viewer_fail(viewer, task->error);
        return;
    }
    vlp_status_note_job(viewer, job);
    run->form->metrics = g_array_ref(job->metrics);
    const vlp_layer *first = NULL;
    for (int port = 0; port < job->operation->output_count; port++) {
        const vlp_port *output = &job->operation->outputs[port];
        if (!job->outputs[port])
            continue;
        vlp_layer *input = vlp_layers_find(
            &viewer->layers, output->flags & VLP_PER_VIEW ? run->views_input : run->first_input);
        vlp_layer *layer = vlp_layers_add(&viewer->layers, job->outputs[port], output,
                                          input && !job->rectified ? vlp_layer_root(input) : NULL);
        /* Later outputs would cover the first, so they wait to be ticked. */
        layer->visible = !first || !layer->base || layer->id == viewer->selected;
        first = !first || layer->id == viewer->selected ? layer : first;
    }
    if (first)
        viewer->selected = first->id;
}

void vlp_viewer_start_job(vlp_viewer *viewer) {
    vlp_form *form = &viewer->forms[viewer->form];
    if (viewer->job || !form->operation)
        return;
    vlp_layer *inputs[VLP_MAX_PORTS];
    vlp_form_inputs(viewer, form, inputs);
    vlp_job *job = viewer->job = vlp_job_new(viewer->runtime, form->operation);
    job->settings = form->settings;
    job->requested_backend = viewer->backend;
    job->threads = viewer->request->threads;
    for (int port = 0; port < VLP_MAX_PORTS; port++) {
        job->inputs[port] = inputs[port] ? vlp_value_ref(inputs[port]->value) : NULL;
        job->wanted[port] = form->wanted[port];
    }
    const int views = vlp_views_input_find(form->operation);
    running *run = g_new(running, 1);
    *run = (running){{run_job, show_results, NULL, VLP_JOB_LANE},
                     job,
                     form,
                     inputs[0] ? inputs[0]->id : 0,
                     views >= 0 && inputs[views] ? inputs[views]->id : 0};
    vlp_tasks_start(viewer->tasks, &run->task);
}

void vlp_viewer_start_queued(vlp_viewer *viewer) {
    if (!viewer->queued || vlp_tasks_pending(viewer->tasks, VLP_FILE_LANE))
        return;
    viewer->form = (int)(viewer->queued - vlp_registry_at(viewer->registry, 0));
    viewer->form_is_chosen = true;
    viewer->queued = NULL;
    if (!viewer->failure)
        vlp_viewer_start_job(viewer);
}
