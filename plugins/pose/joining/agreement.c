#include "agreement.h"

enum { SAMPLED_MATCHES = 24, ASKED_PAIRS = 4 };
/* The angle by which a ray may miss its epipolar plane, as a share of the field of view. */
static const double EPIPOLAR_SLACK = 0.01;

/* Rays that are nearly parallel agree with any baseline. Others must also meet in front. */
static bool rays_agree(const double base[3], const double ray[3], const double other[3],
                       double slack) {
    if (distance3(ray, other) < slack)
        return true;
    double normal[3], other_normal[3], turn[3];
    cross3(base, ray, normal);
    cross3(base, other, other_normal);
    cross3(ray, other, turn);
    return fabs(dot3(normal, other)) <= slack * fmax(norm3(normal), norm3(other_normal)) &&
           dot3(normal, turn) > 0;
}

static double pair_agreement(const sparse_model *model, const verified_pair *pair, int view,
                             const vlp_camera *lens, const camera_pose *pose) {
    const int other = other_view(pair, view), own = pair->second == view;
    const camera_pose *other_pose = &model->views[other].pose;
    const int samples = fewer(pair->count, SAMPLED_MATCHES);
    double base[3];
    add_scaled3(other_pose->centre, -1, pose->centre, base);
    int agreeing = 0;
    for (int i = 0; i < samples; i++) {
        int32_t nodes[2];
        double rays[2][3];
        nodes_of_match(&model->graph, pair, spread_index(i, samples, pair->count), nodes);
        node_ray(&model->graph.nodes[nodes[own]], lens, pose, rays[0]);
        node_ray(&model->graph.nodes[nodes[!own]], lens_of_view(model, other), other_pose, rays[1]);
        agreeing +=
            rays_agree(base, rays[0], rays[1], EPIPOLAR_SLACK * longer_side(lens) / lens->fx);
    }
    return (double)agreeing / samples;
}

double view_agreement(const sparse_model *model, int view, const vlp_camera *lens,
                      const camera_pose *pose) {
    const match_graph *graph = &model->graph;
    double agreeing = 0, total = 0;
    for (int at = graph->pair_starts[view], asked = 0;
         at < graph->pair_starts[view + 1] && asked < ASKED_PAIRS; at++) {
        const verified_pair *pair = &graph->found->pairs[graph->pairs[at]];
        if (!model->views[other_view(pair, view)].is_posed)
            continue;
        const double weight = pow(graph->strengths[graph->pairs[at]], 2);
        agreeing += weight * pair_agreement(model, pair, view, lens, pose);
        total += weight;
        asked++;
    }
    return total > 0 ? agreeing / total : 0;
}

typedef struct judging {
    const sparse_model *model;
    view_group views;
    omission *verdicts; /* OMISSIONS for a view that stays */
} judging;

/* A track of two confirms nothing once there are more views than that. */
static void judge_view(const void *context, int index) {
    const judging *work = context;
    const sparse_model *model = work->model;
    const int view = work->views.list[index];
    const int shortest =
        model->views[view].is_bridged ? 2 : fewer(3, model->fixed_count + model->posed_count);

    work->verdicts[index] = OMISSIONS;
    if (points_of_view(model, view, shortest) < LEAST_POINTS_OF_A_VIEW * 2 / 3)
        work->verdicts[index] = OMITTED_FEW_POINTS;
    else if (view_agreement(model, view, lens_of_view(model, view), &model->views[view].pose) <
             LEAST_AGREEMENT)
        work->verdicts[index] = OMITTED_CONTRADICTED;
}

int drop_doubtful_views(sparse_model *model) {
    workshop *shop = model->shop;
    const int mark = shop->held_count, before = model->posed_count;
    const view_group views = model_posed_views(model, model->fixed_count);
    const judging work = {model, views, workshop_take(shop, (size_t)views.count, sizeof(omission))};
    if (workshop_for(shop, views.count, judge_view, &work))
        for (int i = 0; i < views.count; i++)
            if (work.verdicts[i] != OMISSIONS) {
                model_drop_view(model, views.list[i]);
                model->views[views.list[i]].omitted = work.verdicts[i];
            }
    workshop_release(shop, mark);
    return before - model->posed_count;
}
