/* Chooses the method of `reconstruct`. */
#include "plugin.h"

#include "bayes/plugin_bayes.h"

enum { FUSION, BAYES };

static vlp_status refuse(vlp_run *run, const char *message) {
    run->host->report(run, VLP_ERROR, message);
    return VLP_BAD_PARAMETERS;
}

static bool is_box(const double *box, int32_t count) {
    /* Kernels hold lengths as floats. */
    const double longest = 1e15;
    for (int axis = 0; count == 6 && axis < 3; axis++)
        if (!(box[axis] < box[3 + axis] && box[3 + axis] - box[axis] < longest))
            return false;
    return count == 6;
}

static vlp_status reconstruct_by_bayes(vlp_run *run) {
    int32_t count;
    const double *box = run->host->numbers(run, "box", &count);
    if (run->host->input(run, "from"))
        return count || !isnan(run->host->number(run, "cell-size"))
                   ? refuse(run, "the Bayesian update keeps the blocks of --from; leave out --box "
                                 "and --cell-size")
                   : bayes_reconstruct(run, NULL, 0);
    if (count && !is_box(box, count))
        return refuse(run, "--box is x0,y0,z0,x1,y1,z1: the least corner, and then the greatest, "
                           "under 1e15 apart");

    double found[6], footprint = NAN;
    vlp_block block;
    vlp_status status = count ? VLP_OK : fusion_find_region(run, found, &footprint);
    if (status == VLP_OK)
        status = bayes_fresh_block(run, count ? box : found, footprint, &block);
    return status == VLP_OK ? bayes_reconstruct(run, &block, 1) : status;
}

vlp_status reconstruct_run(vlp_run *run) {
    /* Fusion needs the photographs that a scene was made from, and BOXM2's scenes name none. */
    const bool has_forgotten =
        run->host->input(run, "from") && !run->host->input(run, "from/views");
    return vlp_number_or(run, "method", has_forgotten ? BAYES : FUSION) == BAYES
               ? reconstruct_by_bayes(run)
               : fusion_reconstruct(run);
}
