/* Runs the user's operation on layers, and makes layers of its results. */
#include "app/host/value_file.h"
#include "app/viewer/state.h"

typedef struct running {
    vlp_task task;
    vlp_job *job;
    vlp_form *form;
    int first_input, views_input; /* layers' ids */
    int shown_output;             /* the port whose layer to select, or -1 */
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
        /* A mesh covers no other result, so it can wait in the list to be clicked. */
        for (int port = 1; port < form->operation->output_count; port++)
            form->wanted[port] = form->operation->outputs[port].kinds == VLP_MESH;
    }
}

void vlp_viewer_free_forms(vlp_viewer *viewer) {
    for (vlp_form *form = viewer->forms; form->operation; form++)
        g_clear_pointer(&form->metrics, g_array_unref);
    g_free(viewer->forms);
}

/* Reads files again where they were opened as another kind, as the command line would read them. */
static bool suit_inputs(vlp_job *job, GError **error) {
    for (int index = 0; index < job->operation->input_count; index++) {
        const vlp_port *port = &job->operation->inputs[index];
        if (!job->inputs[index] || !job->inputs[index]->is_file ||
            vlp_port_accepts(port, job->inputs[index]))
            continue;
        g_autoptr(vlp_value) opened = job->inputs[index];
        job->inputs[index] =
            vlp_value_open(job->runtime, opened->name, port->kinds, (vlp_view_filter){0}, error);
        if (!job->inputs[index])
            return false;
    }
    return true;
}

static void run_job(vlp_task *task) {
    vlp_job *job = ((running *)task)->job;
    if (suit_inputs(job, &task->error))
        vlp_job_run(job, &task->error);
}

/* Gives the layer to select, or NULL if there is none. */
static const vlp_layer *add_results(vlp_viewer *viewer, const running *run, const vlp_job *job) {
    vlp_layer *first = NULL, *chosen = NULL;
    for (int port = 0; port < job->operation->output_count; port++) {
        const vlp_port *output = &job->operation->outputs[port];
        if (!job->outputs[port])
            continue;
        const int source = output->flags & VLP_PER_VIEW ? run->views_input : run->first_input;
        vlp_layer *input = vlp_layers_find(&viewer->layers, source);
        vlp_layer *base = input && !job->rectified ? vlp_layer_root(input) : NULL;
        /* Results that fit no input, such as a scene's volumes, still belong together. */
        if (first && !first->base && !(base && vlp_layer_fits(base, job->outputs[port])))
            base = first;
        vlp_layer *layer =
            vlp_layers_add_result(&viewer->layers, job->outputs[port], output, source, base);
        if (layer->id == viewer->selected || port == run->shown_output)
            chosen = layer;
        /* Later outputs would cover the first, so they wait to be ticked. */
        layer->visible = !first || !layer->base || layer == chosen;
        first = first ? first : layer;
    }
    return chosen ? chosen : first;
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
    const vlp_layer *shown = add_results(viewer, run, job);
    if (shown)
        viewer->selected = shown->id;
}

static void start_job(vlp_viewer *viewer, int shown_output) {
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
                     views >= 0 && inputs[views] ? inputs[views]->id : 0,
                     shown_output};
    vlp_tasks_start(viewer->tasks, &run->task);
}

void vlp_viewer_start_job(vlp_viewer *viewer) {
    start_job(viewer, -1);
}

void vlp_viewer_start_queued(vlp_viewer *viewer) {
    if (!viewer->queued || vlp_tasks_pending(viewer->tasks, VLP_FILE_LANE))
        return;
    const vlp_viewer_request *request = viewer->request;
    const int shown = request->show ? vlp_output_find(viewer->queued, request->show) : -1;
    viewer->form = (int)(viewer->queued - vlp_registry_at(viewer->registry, 0));
    viewer->form_is_chosen = true;
    viewer->queued = NULL;
    vlp_form *form = &viewer->forms[viewer->form];
    if (request->settings)
        form->settings = *request->settings;
    if (shown >= 0)
        form->wanted[shown] = true;
    if (!viewer->failure)
        start_job(viewer, shown);
}
