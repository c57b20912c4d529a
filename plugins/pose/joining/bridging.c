#include "bridging.h"

#include "../geometry/motion.h"
#include "../geometry/plane.h"

enum { MOST_PAIRS = 6, MATCHES_A_PAIR = 96, MOST_TIES = MOST_PAIRS * MATCHES_A_PAIR };
enum { LEAST_ANCHOR_MATCHES = 25, STEPS = 10 };
/* Baselines are tried at so many steps of this ratio, down from twice the anchor's depth. */
enum { LENGTHS = 100 };
static const double LENGTH_STEP = 0.95;
/* The errors of an inlier before the pose is refined, and after. */
static const double ROUGH_TOLERANCE = 9, TOLERANCE = 2;
/* How much must speak for the length, where a match counts 1 and a point 2, and what share of all
 * that could. */
static const double LEAST_EVIDENCE = 10, LEAST_SHARE = 0.6;
/* The standard deviation of the centre as a share of the depth, if errors have that of 1. */
static const double MOST_DOUBT = 0.03;

/* Another motion with this share of the evidence, and turned by more radians, leaves it open. */
static const double RIVAL_SHARE = 0.9, SAME_TURN = 0.05;
/* Ground is flat if its thickness is below this share of its width. Beyond the points, it is taken
 * to stay within that thickness and this share of the depth. */
static const double FLAT_SHARE = 0.2, GROUND_SLACK = 0.02;

/* A match with a posed view. */
typedef struct tie {
    double own[3];        /* the ray in the view's frame */
    double other[3];      /* the other view's ray in the world */
    const double *origin; /* and its centre */
    double point[3];
    double slack; /* what errors along the epipolar line are divided by; 0 with no point */
    double gain;  /* from radians to errors */
} tie;

typedef struct bridge {
    tie ties[MOST_TIES]; /* those of the anchor, the strongest pair, come first */
    int count, anchor_count;

    double depth;        /* of the anchor view's points */
    fitted_plane ground; /* and their plane */
} bridge;

static void add_ties(const sparse_model *model, const verified_pair *pair, int view, bridge *work) {
    const int other = other_view(pair, view), own = pair->second == view;
    const int count = fewer(pair->count, MATCHES_A_PAIR);
    for (int i = 0; i < count; i++) {
        int32_t at[2];
        nodes_of_match(&model->graph, pair, spread_index(i, count, pair->count), at);
        const graph_node *a = &model->graph.nodes[at[own]], *b = &model->graph.nodes[at[!own]];
        tie *added = &work->ties[work->count++];
        *added = (tie){.origin = model->views[other].pose.centre,
                       .slack = b->point == NONE ? 0 : 2,
                       .gain = lens_of_view(model, view)->fx * a->weight};
        if (b->point != NONE)
            memcpy(added->point, model->points[b->point].place, sizeof added->point);
        ray_of_pixel(lens_of_view(model, view), a->x, a->y, added->own);
        node_ray(b, lens_of_view(model, other), &model->views[other].pose, added->other);
    }
}

static void survey_anchor(const sparse_model *model, int view, bridge *work) {
    plane_sums sums = {0};
    double logarithms = 0;
    memcpy(sums.origin, model->views[view].pose.centre, sizeof sums.origin);
    for (int at = model->graph.node_starts[view]; at < model->graph.node_starts[view + 1]; at++) {
        const int32_t point = model->graph.nodes[at].point;
        if (point != NONE) {
            logarithms += log(distance3(model->points[point].place, sums.origin));
            plane_add(&sums, model->points[point].place);
        }
    }
    work->depth = exp(logarithms / sums.count);
    work->ground = plane_of(sums);
}

/* Gives the anchor's ties rough points on the ground. False if that is not flat. */
static bool lay_on_ground(bridge *work) {
    const fitted_plane *ground = &work->ground;
    if (!(ground->thickness < FLAT_SHARE * ground->width))
        return false;
    for (tie *own = work->ties; own < work->ties + work->anchor_count; own++) {
        double towards[3];
        add_scaled3(ground->middle, -1, own->origin, towards);
        const double reach = dot3(towards, ground->normal) / dot3(own->other, ground->normal);
        if (own->slack > 0 || !(reach > 0 && reach < 3 * work->depth))
            continue;
        add_scaled3(own->origin, reach, own->other, own->point);
        own->slack = own->gain * (ground->thickness / work->depth + GROUND_SLACK);
    }
    return true;
}

static void gather(const sparse_model *model, int view, bridge *work) {
    const match_graph *graph = &model->graph;
    work->count = work->anchor_count = 0;
    for (int at = graph->pair_starts[view], pairs = 0;
         at < graph->pair_starts[view + 1] && pairs < MOST_PAIRS; at++) {
        const verified_pair *pair = &graph->found->pairs[graph->pairs[at]];
        if (!model->views[other_view(pair, view)].is_posed)
            continue;
        add_ties(model, pair, view, work);
        if (!pairs++) {

            work->anchor_count = work->count;
            survey_anchor(model, other_view(pair, view), work);
        }
    }
}

/* Across the epipolar plane, and along it if the tie has a point and that is asked for. */
static void tie_errors(const tie *own, const camera_pose *pose, bool uses_point, double errors[2]) {
    double ray[3], base[3], normal[3], other_normal[3], along[3], towards[3];
    mat3_apply_transposed(pose->rotation, own->own, ray);
    add_scaled3(pose->centre, -1, own->origin, base);
    cross3(base, own->other, normal);
    cross3(base, ray, other_normal);
    errors[0] = own->gain * dot3(normal, ray) /
                sqrt(dot3(normal, normal) + dot3(other_normal, other_normal));
    errors[1] = 0;
    if (own->slack == 0 || !uses_point)
        return;
    cross3(normal, ray, along);
    normalise3(along);
    add_scaled3(own->point, -1, pose->centre, towards);
    normalise3(towards);
    errors[1] = dot3(towards, ray) > 0 ? own->gain * dot3(along, towards) / own->slack : own->gain;
}

/* Moves are counted in depths. Only the anchor's ties count if `is_alone`. */
static void normal_equations(const bridge *work, const camera_pose *pose, bool is_alone,
                             double matrix[POSE_TERMS * POSE_TERMS], double right[POSE_TERMS]) {
    static const double NUDGE = 1e-6;
    camera_pose nudged[POSE_TERMS];
    for (int i = 0; i < POSE_TERMS; i++) {
        double step[POSE_TERMS] = {0};
        step[i] = i < 3 ? NUDGE : NUDGE * work->depth;
        nudged[i] = *pose;
        pose_step(&nudged[i], step);
        right[i] = 0;
    }
    for (int i = 0; i < POSE_TERMS * POSE_TERMS; i++)
        matrix[i] = i % (POSE_TERMS + 1) ? 0 : 10;
    for (int at = 0; at < (is_alone ? work->anchor_count : work->count); at++) {
        double errors[2], moved[POSE_TERMS][2];
        tie_errors(&work->ties[at], pose, !is_alone, errors);
        for (int i = 0; i < POSE_TERMS; i++)
            tie_errors(&work->ties[at], &nudged[i], !is_alone, moved[i]);
        const double weight =
            cauchy_weight(errors[0] * errors[0] + errors[1] * errors[1], TOLERANCE) / NUDGE;
        for (int k = 0; k < 2 * POSE_TERMS; k++) {
            const int axis = k % 2, i = k / 2;
            const double slope = weight * (moved[i][axis] - errors[axis]);
            right[i] -= slope * errors[axis];
            for (int j = 0; j < POSE_TERMS; j++)
                matrix[POSE_TERMS * i + j] += slope * (moved[j][axis] - errors[axis]) / NUDGE;
        }
    }
}

static void refine(const bridge *work, camera_pose *pose, bool is_alone) {
    for (int steps = 0; steps < STEPS; steps++) {
        double matrix[POSE_TERMS * POSE_TERMS], step[POSE_TERMS];
        normal_equations(work, pose, is_alone, matrix, step);
        if (!linear_solve(POSE_TERMS, matrix, step))
            return;
        add_scaled3(&step[3], work->depth - 1, &step[3], &step[3]);
        pose_step(pose, step);
    }
}

static double doubt(const bridge *work, const camera_pose *pose) {
    double matrix[POSE_TERMS * POSE_TERMS], values[POSE_TERMS], vectors[POSE_TERMS * POSE_TERMS];
    normal_equations(work, pose, false, matrix, values);
    symmetric_eigen(POSE_TERMS, matrix, values, vectors);
    return 1 / sqrt(values[0]);
}

/* What speaks for the length of the baseline, of all that could in `possible`. */
static double evidence(const bridge *work, const camera_pose *pose, double tolerance,
                       double *possible) {
    double sum = 0;
    *possible = 0;
    for (int at = 0; at < work->count; at++) {
        const tie *own = &work->ties[at];
        const double worth = own->slack > 0 ? 2 : at >= work->anchor_count;
        double errors[2];
        tie_errors(own, pose, true, errors);
        sum += worth * fmax(1 - pow(hypot(errors[0], errors[1]) / tolerance, 2), 0);
        *possible += worth;
    }
    return sum;
}

static camera_pose at_length(const bridge *work, camera_pose pose, double length) {
    double way[3];
    add_scaled3(pose.centre, -1, work->ties[0].origin, way);
    normalise3(way);
    add_scaled3(work->ties[0].origin, length, way, pose.centre);
    return pose;
}

/* The motion is from the anchor's rays in the world, so it is the view's pose but for the origin.
 */
static camera_pose follow_motion(const bridge *work, camera_pose motion) {
    add_scaled3(work->ties[0].origin, work->depth / 3, motion.centre, motion.centre);
    refine(work, &motion, true);
    camera_pose best = motion;
    double most = 0, possible;
    for (int i = 0; i < LENGTHS; i++) {
        const camera_pose tried = at_length(work, motion, 2 * work->depth * pow(LENGTH_STEP, i));
        const double support = evidence(work, &tried, ROUGH_TOLERANCE, &possible);
        if (support > most) {
            most = support;
            best = tried;
        }
    }
    refine(work, &best, false);
    return best;
}

static bool find_pose(const bridge *work, camera_pose *pose) {
    ray_match rays[MATCHES_A_PAIR];
    for (int i = 0; i < work->anchor_count; i++) {
        memcpy(rays[i].first, work->ties[i].other, sizeof rays[i].first);
        memcpy(rays[i].second, work->ties[i].own, sizeof rays[i].second);
    }
    camera_pose motions[MOST_MOTIONS];
    const int count = motions_of_matches(rays, work->anchor_count, motions);
    double supports[MOST_MOTIONS] = {0}, possible = 0;
    int best = 0;
    for (int i = 0; i < count; i++) {
        motions[i] = follow_motion(work, motions[i]);
        supports[i] = evidence(work, &motions[i], TOLERANCE, &possible);
        best = supports[i] > supports[best] ? i : best;
    }
    for (int i = 0; i < count; i++)
        if (supports[i] > RIVAL_SHARE * supports[best] &&
            rotation_angle_between(motions[i].rotation, motions[best].rotation) > SAME_TURN)
            return false;
    if (count)
        *pose = motions[best];
    return supports[best] >= fmax(LEAST_EVIDENCE, LEAST_SHARE * possible) &&
           doubt(work, pose) < MOST_DOUBT;
}

bool bridge_view(const sparse_model *model, int view, camera_pose *pose) {
    bridge work;
    gather(model, view, &work);
    if (work.anchor_count < LEAST_ANCHOR_MATCHES || !isfinite(work.depth))
        return false;
    /* A wall is flat too, and there a false pair would be believed. Flights have GPS. */
    const bool may_be_flown = model->views[view].given->position_source == VLP_GPS_POSITION;
    return find_pose(&work, pose) ||
           (may_be_flown && lay_on_ground(&work) && find_pose(&work, pose));
}
