#include "app/host/jobs/ports/new_output.h"

#include "app/host/jobs/ports/scene_output.h"

vlp_value *vlp_output_new(const vlp_job *job, const vlp_port *port) {
    if (port->kinds == VLP_SCENE)
        return vlp_scene_output_new(job->runtime, port->key);
    if (port->kinds == VLP_VIEWS)
        return vlp_value_of_views(job->runtime, port->key, vlp_views_new());
    return vlp_value_new(job->runtime, port->kinds, port->key,
                         port->flags & VLP_PER_VIEW ? vlp_job_view_count(job) : 1);
}
