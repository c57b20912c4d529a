/* Makes a list of points in doubles with no colours, one of which is no point. */
#include <voxloupe/plugin.h>

#include <math.h>
#include <string.h>

static vlp_status make_points(vlp_run *run) {
    const double positions[] = {1, 2, 3, 4, NAN, 6, 500000.001, 8, 9};
    const vlp_shape shape = {{3}, 1, 3, VLP_F64};
    void *points = run->host->write(run, "points", 0, NULL, &shape, VLP_CPU);
    if (!points)
        return VLP_FAILED;
    memcpy(points, positions, sizeof positions);
    return VLP_OK;
}

static const vlp_port INPUTS[] = {{.key = "image", .help = "Any", .kinds = VLP_IMAGE}, {0}};
static const vlp_port OUTPUTS[] = {{.key = "points", .help = "Two", .kinds = VLP_POINTS}, {0}};
const vlp_operation TWO_POINTS = {"two-points", "Make two points", INPUTS, OUTPUTS,
                                  .run_cpu = make_points};
