#include "app/host/jobs/ports/new_output.h"

#include "app/host/jobs/ports/scene_output.h"
#include "scene/octree/observed.h"

/* Points and meshes are taken to lie in the frame of the first scene, set or mesh that they come
 * from. */
static vlp_vantage vantage_of_inputs(const vlp_job *job) {
    for (int port = 0; port < job->operation->input_count; port++) {
        const vlp_value *input = job->inputs[port];
        if (input && input->scene && input->scene->views->list->len) {
            vlp_box bounds;
            vlp_scene_observed_bounds(input->scene, bounds.least, bounds.most);
            vlp_vantage vantage = vlp_views_vantage(input->scene->views, &bounds);
            vantage.is_metric = input->scene->datum.is_metric;
            return vantage;
        }
        if (input && input->views && input->count && !vlp_views_are_bare(input->views))
            return vlp_views_vantage(input->views, NULL);
        if (input && input->vantage.is_known)
            return input->vantage;
    }
    return (vlp_vantage){0};
}

vlp_value *vlp_output_new(const vlp_job *job, const vlp_port *port) {
    if (port->kinds == VLP_SCENE)
        return vlp_scene_output_new(job->runtime, port->key);
    if (port->kinds == VLP_VIEWS)
        return vlp_value_of_views(job->runtime, port->key, vlp_views_new());
    vlp_value *value = vlp_value_new(job->runtime, port->kinds, port->key,
                                     port->flags & VLP_PER_VIEW ? vlp_job_view_count(job) : 1);
    if (port->kinds & VLP_GEOMETRY_KINDS)
        value->vantage = vantage_of_inputs(job);
    return value;
}
