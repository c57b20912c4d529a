#include "zooms.h"

#include "../model/points.h"

/* Focal lengths are the same within this share: as one view gives them, and once adjusted. */
static const double SAME_ROUGHLY = 0.02, SAME_ADJUSTED = 0.004;
/* Focusing changes the length too, but by less than this share of the cost. */
static const double LEAST_GAIN = 0.2;
/* A large model is firm enough to tell each view's zoom as it joins. */
enum { LEAST_VIEWS = 4, MOST_VIEWS = 60, POINTS_A_VIEW = 60 };

static bool may_zoom(const model_lens *lens) {
    return lens->expected.unknown & VLP_UNKNOWN_FOCAL;
}

static bool is_same_zoom(const vlp_camera *a, const vlp_camera *b, double share) {
    return fabs(log(a->fx / b->fx)) < share;
}

/* It takes the place of one that no posed view uses, if there is any. */
static int32_t new_lens(sparse_model *model, int32_t family, vlp_camera camera) {
    int32_t at = family;
    while (at < model->lens_count &&
           (model->lenses[at].family != family || model->lenses[at].posed))
        at++;
    model->lens_count += at == model->lens_count;
    model->lenses[at] = (model_lens){camera, model->lenses[family].expected, family, 0};
    return at;
}

/* The first such lens before `end`, or NONE. */
static int32_t known_zoom(const sparse_model *model, int32_t family, const vlp_camera *camera,
                          double share, int32_t end) {
    for (int32_t at = family; at < end; at++) {
        const model_lens *lens = &model->lenses[at];
        if (lens->family == family && lens->posed &&
            (!may_zoom(lens) || is_same_zoom(&lens->camera, camera, share)))
            return at;
    }
    return NONE;
}

int32_t lens_of_zoom(sparse_model *model, int32_t own, const vlp_camera *found) {
    const int32_t family = model->lenses[own].family;
    const int32_t known = known_zoom(model, family, found, SAME_ROUGHLY, model->lens_count);
    return known == NONE ? new_lens(model, family, *found) : known;
}

static void change_lens(sparse_model *model, model_view *view, int32_t lens) {
    model->lenses[view->lens].posed--;
    model->lenses[lens].posed++;
    view->lens = lens;
}

static void unite(sparse_model *model, double share) {
    for (int i = model->fixed_count; i < model->view_count; i++) {
        model_view *view = &model->views[i];
        const model_lens *own = &model->lenses[view->lens];
        const int32_t same = known_zoom(model, own->family, &own->camera, share, view->lens);
        if (view->is_posed && same != NONE)
            change_lens(model, view, same);
    }
}

void zooms_unite(sparse_model *model) {
    unite(model, SAME_ROUGHLY);
}

static bool split(sparse_model *model, view_group views) {
    bool has_split = false;
    for (int i = 0; i < views.count; i++) {
        model_view *view = &model->views[views.list[i]];
        const model_lens *own = &model->lenses[view->lens];
        if (may_zoom(own) && own->posed > 1) {
            change_lens(model, view, new_lens(model, own->family, own->camera));
            has_split = true;
        }
    }
    return has_split;
}

static bool split_pays(sparse_model *model, refinement plan) {
    sparse_model before = model_for_cameras(model);
    const double cost = model_refine(model, &plan);
    if (!workshop_works(model->shop))
        return false;
    model_copy_cameras(&before, model);
    plan.effort = (adjust_effort){8, 0.02};
    if (split(model, plan.views) && model_refine(model, &plan) < (1 - LEAST_GAIN) * cost)
        return true;
    model_copy_cameras(model, &before);
    return false;
}

bool zooms_separate(sparse_model *model, lens_freedom freedom) {
    bool is_in_doubt = false;
    for (int i = 0; i < model->lens_count; i++)
        is_in_doubt |= may_zoom(&model->lenses[i]) && model->lenses[i].posed > 1;
    if (!is_in_doubt || model->fixed_count + model->posed_count < LEAST_VIEWS ||
        model->posed_count > MOST_VIEWS)
        return false;
    const int mark = model->shop->held_count;
    refinement plan = {.views = model_posed_views(model, model->fixed_count),
                       .points_a_view = POINTS_A_VIEW,
                       .freedom = freedom < FREES_K1 ? freedom : FREES_K1,
                       .loss_scale = model->tolerance / 2,
                       .effort = {2, 0.01}};
    const bool pays = split_pays(model, plan);
    if (pays) {
        plan.effort = (adjust_effort){20, 1e-3};
        plan.points_a_view *= 10;
        points_refit(model);
        model_refine(model, &plan);
        unite(model, SAME_ADJUSTED);
        points_refit(model);
    }
    workshop_release(model->shop, mark);
    return pays;
}
