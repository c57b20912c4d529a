/* The calls that tell where an input's elements lie, and where an output's do. */
#include "app/host/values/placement.h"
#include "app/host/jobs/calls/calls.h"
#include "app/host/jobs/calls/checks.h"

static void host_placement(vlp_run *run, const char *port, vlp_placement *placement) {
    const vlp_value *value = vlp_call_input_value(run, port);
    vlp_placement_read(value ? &value->metadata : &(vlp_array_metadata){0}, placement);
}

static vlp_status host_place(vlp_run *run, const char *port, const vlp_placement *placement) {
    const vlp_job *job = vlp_state_of(run)->job;
    const int index = vlp_call_declared(run, vlp_output_find, "output", port);
    if (index < 0)
        return VLP_FAILED;
    vlp_value *output = job->outputs[index];
    if (job->operation->outputs[index].kinds & VLP_ARRAY_KINDS &&
        vlp_placement_apply(placement, output ? &output->metadata : &(vlp_array_metadata){0}))
        return VLP_OK;
    return vlp_fail(run,
                    "%s, output '%s': only an array is placed, with finite numbers and no "
                    "spacing below 0",
                    job->operation->name, port);
}

void vlp_calls_add_placement(vlp_host *calls) {
    calls->placement = host_placement;
    calls->place = host_place;
}
