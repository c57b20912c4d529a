#include "inputs.h"

/* A fisheye is first taken to span this angle along its diagonal, in radians. */
static const double USUAL_FISHEYE_VIEW = 2.8;

/* A lens that the photographs came with is kept, unless the parameters say otherwise. */
static void amend_camera(vlp_run *run, vlp_camera *camera) {
    const int kind = (int)vlp_number_or(run, "lens", LENS_AUTO);
    const double focal = run->host->number(run, "focal");
    camera->unknown |= VLP_UNKNOWN_POSE;
    if (kind != LENS_AUTO) {
        camera->unknown |= VLP_UNKNOWN_LENS;
        camera->lens = kind == LENS_FISHEYE ? VLP_FISHEYE : VLP_PERSPECTIVE;
        memset(camera->distortion, 0, sizeof camera->distortion);
    }
    if (!isnan(focal)) {
        camera->unknown = VLP_UNKNOWN_POSE | VLP_UNKNOWN_LENS;
        camera->fx = camera->fy = focal;
    } else if (kind == LENS_FISHEYE && camera->unknown & VLP_UNKNOWN_FOCAL) {
        camera->fx = camera->fy = hypot(camera->width, camera->height) / USUAL_FISHEYE_VIEW;
    }
}

/* Those whose photographs have gone are of no use. */
static void list_earlier(vlp_machine *machine, view_list *listed, const char *port) {
    vlp_run *run = machine->run;
    const vlp_input *earlier = run->host->input(run, port);
    for (int64_t item = 0; earlier && item < earlier->count; item++)
        if (!strchr(port, '/') || run->host->has(run, port, item, NULL))
            view_list_add(listed, run, port, item);
    if (listed->count < 2)
        machine->status = vlp_fail(run,
                                   "--from needs at least two earlier photographs to match with, "
                                   "and %d of those of %s can be found",
                                   listed->count, run->host->input(run, "from")->name);
}

view_list list_pose_views(vlp_machine *machine, int *fixed_count) {
    vlp_run *run = machine->run;
    const vlp_input *photos = run->host->input(run, "photos"),
                    *from = run->host->input(run, "from");
    const char *port = from && from->kind == VLP_SCENE ? "from/views" : "from";
    const vlp_input *earlier = run->host->input(run, port);
    view_list listed =
        view_list_reserve(machine, "photos", photos->count + (earlier ? earlier->count : 0));
    vlp_camera *cameras =
        vlp_machine_take(machine, (size_t)photos->count * sizeof *cameras, VLP_CPU);
    if (from && cameras)
        list_earlier(machine, &listed, port);
    *fixed_count = listed.count;
    if (!from && photos->count < 2 && cameras)
        machine->status = vlp_fail(run,
                                   "%s has too few photographs: posing takes at least two, "
                                   "and three or more to find the lens",
                                   photos->name);
    for (int64_t item = 0; vlp_machine_works(machine) && item < photos->count; item++) {
        view_list_add(&listed, run, "photos", item);
        cameras[item] = *listed.list[listed.count - 1].camera;
        amend_camera(run, &cameras[item]);
        listed.list[listed.count - 1].camera = &cameras[item];
    }
    return listed;
}

ground_control read_ground_control(vlp_machine *machine) {
    vlp_run *run = machine->run;
    if (!run->host->has(run, "photos", VLP_WHOLE_SET, VLP_CONTROL_POINTS))
        return (ground_control){0};
    const vlp_array *places =
        vlp_machine_read(machine, "photos", VLP_WHOLE_SET, VLP_CONTROL_POINTS, VLP_CPU);
    const vlp_array *names =
        vlp_machine_read(machine, "photos", VLP_WHOLE_SET, VLP_CONTROL_NAMES, VLP_CPU);
    const vlp_array *marks =
        vlp_machine_read(machine, "photos", VLP_WHOLE_SET, VLP_CONTROL_SIGHTINGS, VLP_CPU);
    if (!places || !names || !marks)
        return (ground_control){0};
    return (ground_control){.count = (int)places->shape.extent[0],
                            .sighting_count = (int)marks->shape.extent[0],
                            .places = (const double(*)[3])places->data,
                            .names = names->data,
                            .name_bytes = (size_t)names->shape.extent[1],
                            .sightings = marks->data};
}
