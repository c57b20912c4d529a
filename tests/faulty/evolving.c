/* Builds of an operation that makes one grey pixel. The second doubles the level, and puts a
 * parameter and an output before those of the first. The third makes a mask, and narrows the range.
 * The fourth crashes. */
#include <voxloupe/plugin.h>

#include <stdlib.h>

static vlp_status fill(vlp_run *run, const char *port, double level) {
    const vlp_shape shape = vlp_image_shape(1, 1, 1, VLP_U8);
    uint8_t *pixel = run->host->write(run, port, 0, NULL, &shape, VLP_CPU);
    if (pixel)
        *pixel = (uint8_t)level;
    return pixel ? VLP_OK : VLP_FAILED;
}

static vlp_status evolve(vlp_run *run) {
    if (BUILD == 4)
        abort();
    if (BUILD == 2 && fill(run, "extra", run->host->number(run, "other")) != VLP_OK)
        return VLP_FAILED;
    return fill(run, "grey", BUILD * run->host->number(run, "level"));
}

static const vlp_port INPUTS[] = {{"image", "Unused", .kinds = VLP_IMAGE}, {0}};
static const vlp_port OUTPUTS[] = {
#if BUILD == 2
    {"extra", "Another pixel", .kinds = VLP_FIELD},
#endif
    {"grey", "The pixel", .kinds = BUILD == 3 ? VLP_MASK : VLP_IMAGE},
    {0}};
static const vlp_parameter PARAMETERS[] = {
#if BUILD == 2
    {"other", "Of the other pixel", .initial = "7", .type = VLP_INTEGER},
#endif
    {"level", "Of the pixel", .initial = BUILD == 1 ? "10" : "20", .maximum = BUILD == 3 ? 30 : 100,
     .type = VLP_INTEGER},
    {0}};
static const vlp_operation OPERATIONS[] = {
    {"evolve", "Make a pixel", INPUTS, OUTPUTS, PARAMETERS, .run_cpu = evolve}, {0}};

VLP_PLUGIN("evolving", "1.0", OPERATIONS);
