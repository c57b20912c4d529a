/* A stereo matcher: the disparity whose window differs least. As its output is a VLP_DISPARITY,
 * the viewer gives it a colour map and `compare` scores it:
 *
 *     voxloupe block-match left.png right.png -o disparity.pfm
 *     voxloupe compare disparity.pfm truth.pfm -o errors.png */
#include <voxloupe/kernel/photograph.h>
#include <voxloupe/parallel.h>
#include <voxloupe/plugin.h>

typedef struct matching {
    const float *left, *right; /* grey */
    float *disparity;
    int width, height, radius, most;
} matching;

static float window_cost(const matching *pair, int x, int y, int disparity) {
    float cost = 0;
    for (int v = y - pair->radius; v <= y + pair->radius; v++) {
        const size_t row = (size_t)vlp_clamp(v, 0, pair->height - 1) * pair->width;
        for (int u = x - pair->radius; u <= x + pair->radius; u++) {
            const size_t pixel = row + vlp_clamp(u, disparity, pair->width - 1);
            cost += fabsf(pair->left[pixel] - pair->right[pixel - disparity]);
        }
    }
    return cost;
}

static void match_row(const void *context, int y, int worker) {
    (void)worker;
    const matching *pair = context;
    for (int x = 0; x < pair->width; x++) {
        float least = INFINITY, best = NAN;
        for (int disparity = 0; disparity <= vlp_min(pair->most, x); disparity++) {
            const float cost = window_cost(pair, x, y, disparity);
            if (cost < least) {
                least = cost;
                best = (float)disparity;
            }
        }
        pair->disparity[(size_t)y * pair->width + x] = best;
    }
}

/* In scratch, which the host frees when the run ends. */
static const float *grey_of(vlp_run *run, const vlp_array *image) {
    const size_t pixels = (size_t)(image->shape.extent[0] * image->shape.extent[1]);
    float *grey = run->host->scratch(run, pixels * sizeof *grey, VLP_CPU);
    for (size_t pixel = 0; grey && pixel < pixels; pixel++)
        grey[pixel] = vlp_photograph_grey(vlp_photograph_of(&image->shape), image->data, pixel);
    return grey;
}

static vlp_status match(vlp_run *run) {
    const vlp_host *host = run->host;
    const vlp_array *left = host->read(run, "left", 0, NULL, VLP_CPU);
    const vlp_array *right = host->read(run, "right", 0, NULL, VLP_CPU);
    if (!left || !right)
        return VLP_FAILED;
    const int height = (int)left->shape.extent[0], width = (int)left->shape.extent[1];
    if (right->shape.extent[0] != height || right->shape.extent[1] != width)
        return vlp_fail(run, "%s and %s differ in size", host->input(run, "left")->name,
                        host->input(run, "right")->name);

    const vlp_shape shape = vlp_image_shape(width, height, 1, VLP_F32);
    const matching pair = {.left = grey_of(run, left),
                           .right = grey_of(run, right),
                           .disparity = host->write(run, "disparity", 0, NULL, &shape, VLP_CPU),
                           .width = width,
                           .height = height,
                           .radius = (int)host->number(run, "radius"),
                           .most = (int)host->number(run, "max-disparity")};
    if (!pair.left || !pair.right || !pair.disparity)
        return VLP_FAILED;
    const vlp_team team = vlp_team_of(run);
    const vlp_stage stage = {"Matching", 0, 1};
    return vlp_parallel_for(&team, stage, height, match_row, &pair) ? VLP_OK : VLP_CANCELLED;
}

static const vlp_port INPUTS[] = {
    {"left", "Of a rectified pair", .kinds = VLP_IMAGE, .types = VLP_PHOTOGRAPH_TYPES},
    {"right", "Its partner", .kinds = VLP_IMAGE, .types = VLP_PHOTOGRAPH_TYPES},
    {0}};
static const vlp_port OUTPUTS[] = {
    {"disparity", "For the left image", "px", .kinds = VLP_DISPARITY}, {0}};
static const vlp_parameter PARAMETERS[] = {
    {"max-disparity", "The most to try", "px", "64", .type = VLP_INTEGER, .maximum = 512},
    {"radius", "Of the window", "px", "3", .type = VLP_INTEGER, .maximum = 10},
    {0}};
static const vlp_operation OPERATIONS[] = {
    {"block-match", "Match a pair by its windows", INPUTS, OUTPUTS, PARAMETERS, .run_cpu = match},
    {0}};

VLP_PLUGIN("block-match", "1.0", OPERATIONS);
