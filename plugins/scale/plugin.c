/* The operation `set-scale`, which puts a set of views in metres by one known length. */
#include <voxloupe/plugin.h>

#include <string.h>

/* The copy has no data after a failure. */
static vlp_array copy_part(vlp_run *run, const char *part) {
    const vlp_array *from = run->host->read(run, "views", VLP_WHOLE_SET, part, VLP_CPU);
    void *to =
        from ? run->host->write(run, "scaled", VLP_WHOLE_SET, part, &from->shape, VLP_CPU) : NULL;
    if (!to)
        return (vlp_array){0};
    return (vlp_array){memcpy(to, from->data, vlp_shape_bytes(&from->shape)), from->shape};
}

static vlp_status scale_ties(vlp_run *run, double factor) {
    if (!run->host->has(run, "views", VLP_WHOLE_SET, VLP_TIE_POINTS))
        return VLP_OK;
    const vlp_array points = copy_part(run, VLP_TIE_POINTS);
    if (!points.data || !copy_part(run, VLP_TIE_COLOURS).data ||
        !copy_part(run, VLP_TIE_SIGHTINGS).data)
        return VLP_FAILED;
    const size_t count = vlp_shape_count(&points.shape);
    for (size_t index = 0; index < count; index++)
        ((double *)points.data)[index] *= factor;
    return VLP_OK;
}

static vlp_status scale(vlp_run *run) {
    const vlp_host *host = run->host;
    const vlp_input *views = host->input(run, "views");
    const double factor = host->number(run, "length") / host->number(run, "measured");
    for (int64_t item = 0; item < views->count; item++) {
        vlp_camera camera = *host->camera(run, "views", item);
        for (int axis = 0; axis < 3; axis++)
            camera.centre[axis] *= factor;
        if (host->add_view(run, "scaled", &camera, "views", item) < 0)
            return VLP_FAILED;
    }
    if (views->parts[0])
        vlp_warn(run, "%s: its depth images are left out", views->name);
    host->metric(run, "factor", factor);
    /* The origin stays where it is, on Earth too. */
    return scale_ties(run, factor) == VLP_OK && host->share_frame(run, "scaled", "views") == VLP_OK
               ? host->share_frame(run, "scaled", NULL)
               : VLP_FAILED;
}

static const vlp_port INPUTS[] = {{.key = "views", .help = "Posed photographs", .kinds = VLP_VIEWS},
                                  {0}};
static const vlp_port OUTPUTS[] = {
    {.key = "scaled", .help = "The same with their tie points, in metres", .kinds = VLP_VIEWS},
    {0}};

static const vlp_parameter PARAMETERS[] = {
    {.key = "measured",
     .help = "A distance in the set, as the viewer measures it",
     .unit = "world units",
     .type = VLP_REAL,
     .initial = "1",
     .minimum = 1e-9,
     .maximum = 1e9},
    {.key = "length",
     .help = "How long that really is",
     .unit = "metres",
     .type = VLP_REAL,
     .initial = "1",
     .minimum = 1e-9,
     .maximum = 1e9},
    {0}};

static const vlp_operation OPERATIONS[] = {
    {.name = "set-scale",
     .summary = "Put a set of views in metres, by a known length",
     .inputs = INPUTS,
     .outputs = OUTPUTS,
     .parameters = PARAMETERS,
     .run_cpu = scale},
    {0}};

VLP_PLUGIN("scale", VLP_VERSION, OPERATIONS);
