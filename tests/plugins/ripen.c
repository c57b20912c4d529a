/* Makes a pixel of 200. While it is watched it shows one of 50, and waits to be told to finish. */
#include <voxloupe/interim.h>
#include <voxloupe/plugin.h>

#include <unistd.h>

static uint8_t *pixel_of(vlp_run *run, uint8_t grey) {
    const vlp_shape shape = vlp_image_shape(1, 1, 1, VLP_U8);
    uint8_t *pixel = run->host->write(run, "ripe", 0, NULL, &shape, VLP_CPU);
    if (pixel)
        *pixel = grey;
    return pixel;
}

static vlp_status ripen(vlp_run *run) {
    uint8_t *result = pixel_of(run, 100);
    if (!result)
        return VLP_FAILED;
    const bool waits = run->host->number(run, "wait") != 0;
    if (waits && vlp_interim_begin(run, "ripe")) {
        if (run->host->number(run, "greedy") == 0 || run->host->scratch(run, SIZE_MAX / 4, VLP_CPU))
            pixel_of(run, 50);
        vlp_interim_end(run);
    }
    while (waits && vlp_interim_of(run) && !vlp_should_finish(run)) {
        if (!run->host->progress(run, 0.5, "Waiting"))
            return VLP_CANCELLED;
        usleep(2000);
    }
    *result += 100;
    return VLP_OK;
}

static const vlp_port INPUTS[] = {{.key = "image", .help = "Unused", .kinds = VLP_IMAGE}, {0}};
static const vlp_port OUTPUTS[] = {{.key = "ripe", .help = "The pixel", .kinds = VLP_IMAGE}, {0}};
static const vlp_parameter PARAMETERS[] = {
    {.key = "wait", .help = "Until it is told to finish", .initial = "on"},
    {.key = "greedy", .help = "Its interim output runs out of memory", .initial = "off"},
    {0}};
const vlp_operation RIPEN = {"ripen",    "Make a pixel slowly", INPUTS, OUTPUTS,
                             PARAMETERS, .run_cpu = ripen};
