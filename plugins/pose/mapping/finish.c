#include "finish.h"

#include "../model/points.h"
#include "agreement.h"
#include "growth.h"

/* A small set uses all its points, and a large one so many for each view. */
enum { POINTS_A_VIEW = 300, POINTS_A_SET = 100000, MOST_POINTS_A_VIEW = 8192 };
/* In standard deviations of the noise. */
static const double LOSS_SCALE = 2, TOLERANCE = 8;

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
    adjust(model, freedom, (adjust_effort){12, 1e-4});
    points_refit(model);
}

lens_freedom model_finish(sparse_model *model, lens_freedom most) {

    if (model->fixed_count + model->posed_count < 3)
        most = FREES_NOTHING;
    adjust(model, most, (adjust_effort){6, 1e-3});
    points_refit(model);
    points_measure_noise(model);
    model->tolerance = fmin(model->tolerance, fmax(TOLERANCE * model->noise, 1));
    model_retriangulate(model);
    model_polish(model, most);
    if (drop_doubtful_views(model))
        model_polish(model, most);
    return most;
}
