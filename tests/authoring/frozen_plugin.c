/* Built against the headers of release 1.0, with a table of each sort. */
#include <voxloupe/plugin.h>

static vlp_status scale(vlp_run *run) {
    const vlp_host *host = run->host;
    const vlp_array *image = host->read(run, "image", 0, NULL, VLP_CPU);
    if (!image)
        return VLP_FAILED;
    const size_t count = vlp_shape_count(&image->shape);
    vlp_shape shape = image->shape;
    shape.type = VLP_F32;
    float *scaled = host->write(run, "scaled", 0, NULL, &shape, VLP_CPU);
    double *total = host->write(run, "sums", 0, "total", &(vlp_shape){{1}, 1, 1, VLP_F64}, VLP_CPU);
    if (!scaled || !total)
        return VLP_FAILED;
    if (!host->progress(run, 0, "Scaling"))
        return VLP_CANCELLED;
    const double gain = host->number(run, "gain") * (host->number(run, "sign") ? -1 : 1);
    *total = 0;
    for (size_t index = 0; index < count; index++)
        *total += scaled[index] = (float)(gain * vlp_array_get(image, index));
    host->metric(run, "total", *total);
    host->tally(run, total, 1);
    vlp_warn(run, "read %s", host->input(run, "image")->name);
    return VLP_OK;
}

static vlp_status pool(vlp_run *run, const double *sums) {
    run->host->metric(run, "total", sums[0]);
    return VLP_OK;
}

static const vlp_column COLUMNS[] = {{"total", "Of the result", .type = VLP_COLUMN_NUMBERS}, {0}};
static const vlp_port INPUTS[] = {{"image", "Any image", .kinds = VLP_IMAGE}, {0}};
static const vlp_port OUTPUTS[] = {{"scaled", "The product", .kinds = VLP_FIELD},
                                   {"sums", "Its sum", .kinds = VLP_TABLE, .columns = COLUMNS},
                                   {0}};
static const vlp_parameter PARAMETERS[] = {
    {"gain", "The factor", .initial = "1", .maximum = 10, .type = VLP_REAL},
    {"sign", "Of the factor", .initial = "plus", .choices = "plus|minus", .type = VLP_CHOICE},
    {0}};
static const vlp_operation OPERATIONS[] = {
    {"frozen", "Multiply an image", INPUTS, OUTPUTS, PARAMETERS, .run_cpu = scale, .pool = pool},
    {0}};

VLP_PLUGIN("frozen", "1.0", OPERATIONS);
