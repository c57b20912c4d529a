#include "finish.h"

#include "../joining/agreement.h"
#include "../model/points.h"
#include "growth.h"

/* A small set uses all its points, and a large one so many for each view. */
enum { POINTS_A_VIEW = 300, POINTS_A_SET = 100000, MOST_POINTS_A_VIEW = 8192 };
/* In standard deviations of the noise. Keypoints' errors have long tails. */
static const double LOSS_SCALE = 0.8, TOLERANCE = 8;
/* The last terms of a lens are kept only if they lower the cost by this share, and by more than
 * chance would. Short of that they fit what is wrong with the keypoints, and bend the model. */
static const double LEAST_GAIN = 0.005, CHANCE_GAIN = 15;

static const adjust_effort GLANCE = {2, 1e-3}, ROUGH = {6, 1e-3}, THOROUGH = {12, 2e-4};

static double adjust(sparse_model *model, lens_freedom freedom, adjust_effort effort) {
    const int mark = model->shop->held_count;
    const int points = POINTS_A_VIEW + POINTS_A_SET / (model->posed_count + 1);
    const double cost =
        model_refine(model, &(refinement){.views = model_posed_views(model, model->fixed_count),
                                          .points_a_view = fewer(points, MOST_POINTS_A_VIEW),
                                          .freedom = freedom,
                                          .loss_scale = LOSS_SCALE * model->noise,
                                          .effort = effort});
    workshop_release(model->shop, mark);
    return cost;
}

void model_polish(sparse_model *model, lens_freedom freedom) {
    adjust(model, freedom, THOROUGH);
    points_refit(model);
}

static void renew_tracks(sparse_model *model, lens_freedom freedom) {
    adjust(model, freedom, ROUGH);
    points_refit(model);
    points_measure_noise(model);
    model->tolerance = fmin(model->tolerance, fmax(TOLERANCE * model->noise, 1));
    model_retriangulate(model);
}

/* The cameras are put back if it does not. */
static bool whole_lens_pays(sparse_model *model, double cost) {
    const int mark = model->shop->held_count;
    sparse_model before = model_for_cameras(model);
    if (!workshop_works(model->shop))
        return false;
    model_copy_cameras(&before, model);
    const double gain = cost - adjust(model, FREES_ALL, GLANCE);
    const bool pays = gain > LEAST_GAIN * cost + CHANCE_GAIN;
    if (!pays)
        model_copy_cameras(model, &before);
    workshop_release(model->shop, mark);
    return pays;
}

lens_freedom model_finish(sparse_model *model, lens_freedom most) {
    lens_freedom freedom = most < FREES_MIDDLE ? most : FREES_MIDDLE;
    if (model->fixed_count + model->posed_count < 3)
        freedom = most = FREES_NOTHING;
    const double tolerance = model->tolerance;
    renew_tracks(model, freedom);
    const double cost = adjust(model, freedom, THOROUGH);
    if (most == FREES_ALL && whole_lens_pays(model, cost)) {
        freedom = FREES_ALL;
        model->tolerance = tolerance;
        renew_tracks(model, freedom);
        adjust(model, freedom, THOROUGH);
    }
    points_refit(model);
    if (drop_doubtful_views(model))
        model_polish(model, freedom);
    return freedom;
}
