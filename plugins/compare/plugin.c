/* The operation `compare`. */
#include "picture.h"
#include "prepare.h"
#include "sparsify.h"

#include <voxloupe/plugin.h>

/* With no VLP_IMAGE among a port's kinds, the host decodes a 16-bit file as KITTI's disparity. The
 * truth takes images too, for the sake of palettes and other scales, and so arrives as stored. */
enum { MAP_KINDS = VLP_DISPARITY | VLP_DEPTH | VLP_FIELD, TYPES = VLP_U8 | VLP_U16 | VLP_F32 };
enum { KITTI_SCALE = 256 };

typedef struct comparison {
    vlp_run *run;
    vlp_shape shape; /* the result's */
    compare_maps maps;
} comparison;

static const char *name_of(vlp_run *run, const char *port) {
    return run->host->input(run, port)->name;
}

static const vlp_array *read_plane(vlp_run *run, const char *port, int most_channels) {
    const vlp_array *array = run->host->read(run, port, 0, NULL, VLP_CPU);
    if (!array)
        return NULL;
    if (run->host->input(run, port)->count == 1 && array->shape.rank == 2 &&
        array->shape.channels <= most_channels)
        return array;
    vlp_fail(run, "%s: the %s must be one map, with two axes", name_of(run, port), port);
    return NULL;
}

/* A copy with one real a pixel. */
static float *flatten(const comparison *job, const char *port, const vlp_array *array) {
    vlp_run *run = job->run;
    if (!array)
        return NULL;
    const int64_t *own = array->shape.extent, *wanted = job->shape.extent;
    if (own[0] != wanted[0] || own[1] != wanted[1]) {
        vlp_fail(run, "%s: it is %lld×%lld, but %s is %lld×%lld; compare needs one size",
                 name_of(run, port), (long long)own[1], (long long)own[0], name_of(run, "result"),
                 (long long)wanted[1], (long long)wanted[0]);
        return NULL;
    }
    float *numbers = run->host->scratch(run, job->maps.count * sizeof *numbers, VLP_CPU);
    if (numbers)
        compare_flatten(array, numbers);
    return numbers;
}

static bool load_result(comparison *job) {
    const vlp_array *result = read_plane(job->run, "result", 1);
    if (!result)
        return false;
    job->shape = result->shape;
    job->maps.count = vlp_shape_count(&result->shape);
    job->maps.result = flatten(job, "result", result);
    if (job->maps.result)
        compare_decode(job->maps.result, job->maps.count, 1, result->shape.type != VLP_F32);
    return job->maps.result;
}

static float truth_scale(vlp_run *run, vlp_type type) {
    const double given = run->host->number(run, "truth-scale");
    if (!isnan(given))
        return (float)given;
    if (type == VLP_U8)
        run->host->report(run, VLP_WARNING,
                          "the truth has 8 bits and is taken as stored; if it is scaled, as "
                          "Middlebury's is, give --truth-scale");
    return type == VLP_U16 ? KITTI_SCALE : 1;
}

static bool load_truth(comparison *job) {
    vlp_run *run = job->run;
    const vlp_array *truth = read_plane(run, "truth", 4);
    job->maps.truth = flatten(job, "truth", truth);
    if (!job->maps.truth)
        return false;
    if (!compare_is_grey(truth, job->maps.truth)) {
        vlp_fail(run, "%s: it is in colour, but a truth has one number a pixel",
                 name_of(run, "truth"));
        return false;
    }
    const vlp_type type = truth->shape.type;
    compare_decode(job->maps.truth, job->maps.count, truth_scale(run, type), type != VLP_F32);
    return true;
}

static bool apply_mask(const comparison *job) {
    if (!job->run->host->input(job->run, "mask"))
        return true;
    const float *mask = flatten(job, "mask", read_plane(job->run, "mask", 4));
    if (mask)
        compare_apply_mask(mask, job->maps.count, job->maps.truth);
    return mask;
}

static compare_counts fill_holes(const comparison *job) {
    const size_t width = (size_t)job->shape.extent[1];
    for (size_t start = 0; start < job->maps.count; start += width)
        compare_fill_row(job->maps.result + start, width);
    return compare_count(&job->maps);
}

static void report_scores(vlp_run *run, const compare_counts *counts, size_t known_unfilled) {
    static const char *const keys[COMPARE_THRESHOLDS] = {"bad_0.5", "bad_1", "bad_2", "bad_4"};
    const double scored = (double)counts->scored;
    for (int threshold = 0; threshold < COMPARE_THRESHOLDS; threshold++)
        run->host->metric(run, keys[threshold], 100 * (double)counts->bad[threshold] / scored);
    run->host->metric(run, "d1", 100 * (double)counts->d1 / scored);
    run->host->metric(run, "mean_error",
                      counts->known ? counts->error_sum / (double)counts->known : NAN);
    run->host->metric(run, "density", 100 * (double)known_unfilled / scored);
    run->host->metric(run, "pixels", scored);
}

static bool score_confidence(const comparison *job, const compare_counts *counts) {
    vlp_run *run = job->run;
    if (!run->host->input(run, "confidence"))
        return true;
    const float *confidence = flatten(job, "confidence", read_plane(run, "confidence", 4));
    compare_ranked *ranking = run->host->scratch(run, counts->scored * sizeof *ranking, VLP_CPU);
    if (!confidence || !ranking)
        return false;
    run->host->metric(run, "auc", 100 * compare_auc(&job->maps, confidence, ranking));
    run->host->metric(run, "optimal_auc", 100 * compare_optimal_auc(counts));
    return true;
}

static bool paint_errors(const comparison *job) {
    vlp_run *run = job->run;
    if (!run->host->wanted(run, "error"))
        return true;
    const vlp_shape shape = vlp_image_shape(job->shape.extent[1], job->shape.extent[0], 3, VLP_U8);
    uint8_t *rgb = run->host->write(run, "error", 0, NULL, &shape, VLP_CPU);
    if (rgb)
        compare_paint(&job->maps, rgb);
    return rgb;
}

static vlp_status compare(vlp_run *run) {
    comparison job = {.run = run};
    if (!load_result(&job) || !load_truth(&job) || !apply_mask(&job))
        return VLP_FAILED;
    const compare_counts unfilled = compare_count(&job.maps);
    if (!unfilled.scored && run->host->input(run, "mask"))
        return vlp_fail(run, "%s: this mask leaves no known pixel of %s to score",
                        name_of(run, "mask"), name_of(run, "truth"));
    if (!unfilled.scored)
        return vlp_fail(run, "%s: it has no known pixel to score", name_of(run, "truth"));
    const compare_counts counts =
        run->host->number(run, "fill-holes") != 0 ? fill_holes(&job) : unfilled;
    report_scores(run, &counts, unfilled.known);
    return score_confidence(&job, &counts) && paint_errors(&job) ? VLP_OK : VLP_FAILED;
}

static const vlp_port INPUTS[] = {
    {.key = "result",
     .help = "The map to score; its holes count as wrong",
     .kinds = MAP_KINDS,
     .types = TYPES},
    {.key = "truth",
     .help = "The true map; what it does not know is not scored",
     .kinds = MAP_KINDS | VLP_IMAGE,
     .types = TYPES},
    {.key = "mask",
     .help = "Where to score: all but black, or of two levels above black the brighter",
     .kinds = VLP_IMAGE | VLP_MASK | VLP_LABELS | VLP_FIELD,
     .types = TYPES,
     .flags = VLP_OPTIONAL},
    {.key = "confidence",
     .help = "Higher where the result is surer; adds the metrics auc and optimal_auc",
     .kinds = VLP_IMAGE | VLP_FIELD,
     .types = TYPES,
     .flags = VLP_OPTIONAL},
    {0}};

static const vlp_port OUTPUTS[] = {
    {.key = "error",
     .help = "Errors up to 0.5, 1 and 2 in ever lighter blue, up to 4 in orange and above in red; "
             "holes in white; black is not scored",
     .kinds = VLP_IMAGE,
     .flags = VLP_OPTIONAL},
    {0}};

static const vlp_parameter PARAMETERS[] = {
    {.key = "truth-scale",
     .help = "Divide the truth's stored numbers by this; auto is 256 for 16 bits, and else 1",
     .type = VLP_REAL,
     .initial = "auto",
     .minimum = 1e-6,
     .maximum = 1e6},
    {.key = "fill-holes",
     .help = "First fill each hole along its row, with the smaller of the values at its ends",
     .type = VLP_SWITCH,
     .initial = "off"},
    {0}};

static const vlp_operation OPERATIONS[] = {
    {.name = "compare",
     .summary = "Score a disparity or depth map against the truth",
     .inputs = INPUTS,
     .outputs = OUTPUTS,
     .parameters = PARAMETERS,
     .run_cpu = compare},
    {0}};

VLP_PLUGIN("compare", VLP_VERSION, OPERATIONS);
