/* The calls that make a set of views. */
#include "app/host/jobs/calls/calls.h"
#include "app/host/jobs/calls/checks.h"
#include "app/host/jobs/ports/views_output.h"

/* Its index, or -1. */
static int views_output(vlp_run *run, const char *port) {
    const vlp_declaration *operation = vlp_state_of(run)->job->operation;
    const int index = vlp_call_declared(run, vlp_output_find, "output", port);
    if (index < 0 || operation->outputs[index].kinds == VLP_VIEWS)
        return index;
    vlp_fail(run, "%s, output '%s': it is no set of views", operation->name, port);
    return -1;
}

static int64_t host_add_view(vlp_run *run, const char *port, const vlp_camera *camera,
                             const char *source, int64_t source_item) {
    const vlp_job *job = vlp_state_of(run)->job;
    const int index = views_output(run, port);
    vlp_value *from = vlp_call_input_with_item(run, source, VLP_VIEWS, source_item);
    if (index < 0 || !from)
        return -1;
    GError **error = vlp_run_error(vlp_state_of(run));
    if (vlp_views_output_add(job->outputs[index], camera, from, source_item, error))
        return job->outputs[index]->count - 1;
    g_prefix_error(error, "%s, output '%s': ", job->operation->name, port);
    return -1;
}

static vlp_status host_share_frame(vlp_run *run, const char *port, const char *input) {
    const int index = views_output(run, port);
    const vlp_value *from = input ? vlp_call_input_value(run, input) : NULL;
    if (index < 0 || (input && !from))
        return VLP_FAILED;
    vlp_value *output = vlp_state_of(run)->job->outputs[index];
    if (output && from)
        output->views->datum = vlp_value_datum(from);
    else if (output)
        output->views->datum.is_metric = true;
    return VLP_OK;
}

/* One that memory has no room for is not shown, and the run goes on. */
static bool host_preview(vlp_run *run, const char *port, const vlp_preview *preview) {
    vlp_job *job = vlp_state_of(run)->job;
    const int index = views_output(run, port);
    if (index < 0 || !preview)
        return index >= 0 && vlp_job_wants_preview(job);
    if (!vlp_preview_is_sound(preview)) {
        vlp_fail(run, "a preview needs its `size`, and the arrays that it counts");
        return false;
    }
    vlp_value *value =
        job->takes_previews ? vlp_views_output_preview(job->runtime, port, preview, NULL) : NULL;
    vlp_job_give_preview(job, index, value, 0);
    return value != NULL;
}

void vlp_calls_add_views(vlp_host *calls) {
    calls->add_view = host_add_view;
    calls->share_frame = host_share_frame;
    calls->preview = host_preview;
}
