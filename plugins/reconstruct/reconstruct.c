/* The operation `reconstruct`, which chooses between fusion and the Bayesian update. */
#include "operations.h"

#include "bayes/bayes.h"
#include "by_fusion.h"
#include "fit/fit.h"
#include "inputs/photographs.h"

#include <voxloupe/box.h>

enum { FUSION, BAYES };

static vlp_status refuse(vlp_run *run, const char *message) {
    run->host->report(run, VLP_ERROR, message);
    return VLP_BAD_PARAMETERS;
}

/* Reads --box for a new block, whose kernels hold its lengths as floats. */
static vlp_status read_block_box(vlp_run *run, const double **box) {
    const char *refusal = "--box is x0,y0,z0,x1,y1,z1: the least corner, and then the greatest, "
                          "under 1e15 apart";
    const vlp_status status = vlp_read_box(run, refusal, box);
    for (int axis = 0; *box && axis < 3; axis++)
        if (!((*box)[3 + axis] - (*box)[axis] < 1e15))
            return refuse(run, refusal);
    return status;
}

static vlp_status reconstruct_by_bayes(vlp_run *run) {
    if (run->host->input(run, "from")) {
        if (!isnan(bayes_given(run, "box")) || !isnan(bayes_given(run, "cell-size")))
            return refuse(run, "the Bayesian update keeps the blocks of --from; leave out --box "
                               "and --cell-size");
        agreement unused;
        const vlp_status status = fit_check(run, false, &unused);
        return status == VLP_OK ? bayes_reconstruct(run, NULL) : status;
    }
    const double *box;
    double found[6], footprint = NAN;
    vlp_block block;
    vlp_status status = read_block_box(run, &box);
    if (status == VLP_OK && !box)
        status = find_region(run, found, &footprint);
    if (status == VLP_OK)
        status = bayes_fresh_block(run, box ? box : found, footprint, &block);
    return status == VLP_OK ? bayes_reconstruct(run, &block) : status;
}

static bool has_part_like(const vlp_input *scene, const char *prefix) {
    for (const char *const *part = scene->parts; *part; part++)
        if (strncmp(*part, prefix, strlen(prefix)) == 0)
            return true;
    return false;
}

/* Fusion builds a scene afresh, so it needs all the photographs that --from was made of. */
static int automatic_method(vlp_run *run) {
    const vlp_input *earlier = run->host->input(run, "from");
    if (earlier && (!run->host->input(run, "from/views") || has_part_like(earlier, "boxm2_mog3")))
        return BAYES;
    /* The Bayesian update ignores depth images, and would miss the obstacles in them. So with
     * depth this keeps to fusion, which then refuses to go on without the lost photographs. */
    if (photographs_count_lost(run) == 0 || view_offers_depth(run, (view_ref){.port = "views"}))
        return FUSION;
    run->host->report(
        run, VLP_WARNING,
        "photographs that --from was made of have gone or are damaged, so the new ones are added "
        "by the Bayesian update, which is less exact; `voxloupe info` counts them");
    return BAYES;
}

/* Depth images, and the flags that set a resolution or an effort, ask for a map to measure in. */
static int automatic_quality(vlp_run *run) {
    const vlp_input *earlier = run->host->input(run, "from");
    if (earlier)
        return has_part_like(earlier, "radiance_corners") ? GOOD : DRAFT;
    const bool is_for_measuring = view_offers_depth(run, (view_ref){.port = "views"}) ||
                                  !isnan(run->host->number(run, "cell-size")) ||
                                  !isnan(run->host->number(run, "passes"));
    return vlp_runs_on_gpu(run) && !is_for_measuring ? GOOD : DRAFT;
}

vlp_status reconstruct_run(vlp_run *run) {
    const double asked = run->host->number(run, "method");
    /* "fusion" may be inherited from --from. It is then chosen anew, as the photographs may have
     * gone. */
    const bool is_open = isnan(asked) || (asked == FUSION && run->host->inherited(run, "method"));
    const int method = is_open ? automatic_method(run) : (int)asked;
    if (method == FUSION && !isnan(bayes_given(run, "refine")))
        return refuse(run, "--refine is for --method bayes");
    if (method == BAYES && bayes_given(run, "quality") > DRAFT)
        return refuse(run, "--quality good and best are for --method fusion, which needs all the "
                           "photographs that --from was made of");
    if (method == BAYES)
        return reconstruct_by_bayes(run);
    const int quality = (int)vlp_number_or(run, "quality", automatic_quality(run));
    run->host->metric(run, "quality", quality);
    return reconstruct_by_fusion(run, quality);
}
