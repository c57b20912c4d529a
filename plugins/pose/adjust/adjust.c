#include "adjust.h"

#include "cholesky.h"
#include "conjugate_gradients.h"
#include "schur.h"

enum { POINTS_A_RUN = 256 };
static const double FIRST_DAMPING = 1e-7, LEAST_DAMPING = 1e-10, MOST_DAMPING = 1e3;
/* A long step along a curved valley, as that of the focal length is, lands on its side and costs
 * more. So up to this many are taken before they are judged. */
enum { BOLD_STEPS = 3 };
static const double GRADIENT_TOLERANCE = 0.01;
/* The squared error that is charged for a point behind its camera. */
static const double BEHIND = 1e6;

typedef struct adjustment {
    workshop *shop;
    bundle *problem;
    bundle kept;       /* the values of the least cost so far */
    float *next_trust; /* of each sighting at the present values */
    schur_system system;
    envelope direct; /* unused if it has no blocks */
    double *run_costs;
    bool steps_points;
} adjustment;

static double prior_cost(const place_prior *prior, const double place[3]) {
    double cost = 0;
    for (int k = 0; k < 3; k++) {
        const double error = (place[k] - prior->place[k]) * prior->weights[k];
        cost += error * error;
    }
    return cost;
}

static double point_cost(const bundle *problem, int point, float *trust) {
    double cost = 0;
    for (int at = problem->starts[point]; at < problem->starts[point + 1]; at++) {
        const bundle_sighting *seen = &problem->sightings[at];
        const bundle_view *view = &problem->views[seen->view];
        double pixel[2], square = BEHIND;
        if (project_point(&problem->lenses[view->lens].camera, &view->pose, problem->points[point],
                          pixel, NULL)) {
            const double x = pixel[0] - seen->x, y = pixel[1] - seen->y;
            square = (x * x + y * y) * seen->weight * seen->weight;
        }
        cost += cauchy_loss(square, problem->loss_scale);
        trust[at] = sqrtf((float)cauchy_weight(square, problem->loss_scale));
    }
    if (point < problem->control_count)
        cost += prior_cost(&problem->control[point], problem->points[point]);
    return cost;
}

static void step_points(const void *context, int from, int to) {
    const adjustment *work = context;
    double cost = 0;
    for (int point = from; point < to; point++) {
        double step[3] = {0};
        if (work->steps_points)
            schur_point_step(&work->system, point, step);
        add_scaled3(work->problem->points[point], 1, step, work->problem->points[point]);
        cost += point_cost(work->problem, point, work->next_trust);
    }
    work->run_costs[from / POINTS_A_RUN] = cost;
}

/* Gives the cost, once the values have been moved by the system's solution if `steps` is set. */
static double evaluate(adjustment *work, bool steps) {
    const schur_system *system = &work->system;
    const bundle *problem = work->problem;
    double cost = 0;
    for (int i = 0; i < problem->lens_count; i++) {
        bundle_lens *lens = &problem->lenses[i];
        double step[LENS_BLOCKS * BLOCK_SIDE] = {0};
        const int row = system->lens_starts[i], rows = system->lens_starts[i + 1] - row;
        if (steps)
            memcpy(step, &system->right[BLOCK_SIDE * row],
                   (size_t)rows * BLOCK_SIDE * sizeof *step);
        lens_step(&lens->camera, step);
        lens_difference(&lens->expected, &lens->camera, step);
        for (int term = 0; term < LENS_TERMS; term++)
            cost += step[term] * step[term] * lens->weights[term] * lens->weights[term];
    }
    for (int i = 0; i < problem->free_views; i++) {
        bundle_view *view = &problem->views[i];
        if (steps)
            pose_step(&view->pose, &system->right[BLOCK_SIDE * (system->lens_rows + i)]);
        cost += prior_cost(&view->prior, view->pose.centre);
    }
    work->steps_points = steps;
    if (!workshop_for_runs(work->shop, problem->point_count, POINTS_A_RUN, step_points, work))
        return INFINITY;
    for (int from = 0; from < problem->point_count; from += POINTS_A_RUN)
        cost += work->run_costs[from / POINTS_A_RUN];
    return cost;
}

static bool solve(adjustment *work, double damping) {
    schur_system *system = &work->system;
    schur_reduce(work->shop, system, damping);
    return workshop_works(work->shop) &&
           (work->direct.blocks ? envelope_solve(work->shop, &work->direct, system->right)
                                : conjugate_gradients_solve(work->shop, &system->matrix,
                                                            GRADIENT_TOLERANCE, system->right));
}

static void copy_values(const bundle *to, const bundle *from) {
    memcpy(to->lenses, from->lenses, (size_t)to->lens_count * sizeof(bundle_lens));
    memcpy(to->views, from->views, (size_t)to->free_views * sizeof(bundle_view));
    memcpy(to->points, from->points, (size_t)to->point_count * sizeof *to->points);
}

/* Sightings are trusted by their errors here, and not by those of a bold step. */
static void keep_values(adjustment *work) {
    float *spent = work->system.trust;
    work->system.trust = work->next_trust;
    work->next_trust = spent;
    copy_values(&work->kept, work->problem);
}

/* Steps until the cost is below `ceiling`, or looks unlikely to get there. Gives that cost. */
static double stride(adjustment *work, double damping, double ceiling) {
    double cost = INFINITY;
    for (int steps = 0; steps < BOLD_STEPS && solve(work, damping); steps++) {
        const double before = cost;
        cost = evaluate(work, true);
        if (!(cost >= ceiling && cost < before))
            break;
    }
    return cost;
}

static double descend(adjustment *work, adjust_effort effort) {
    double cost = evaluate(work, false), damping = FIRST_DAMPING;
    keep_values(work);
    for (int steps = 0;
         steps < effort.most_steps && damping < MOST_DAMPING && workshop_works(work->shop);) {
        const double enough = effort.least_gain * cost;
        const double gain = cost - stride(work, damping, cost + enough);
        if (gain > 0) {
            keep_values(work);
            cost -= gain;
            steps++;
        } else {
            copy_values(work->problem, &work->kept);
        }
        /* A step that was much damped gains little anywhere. */
        if (fabs(gain) <= enough && (damping <= FIRST_DAMPING || gain <= 0))
            break;
        damping = gain > 0 ? fmax(damping / 10, LEAST_DAMPING) : fmax(damping * 30, FIRST_DAMPING);
    }
    return cost;
}

/* A step of conjugate gradients costs about one product for each block of the matrix. */
static void choose_solver(adjustment *work) {
    const block_matrix *matrix = &work->system.matrix;
    work->direct = envelope_plan(work->shop, matrix, work->system.lens_rows);
    if (workshop_works(work->shop) &&
        work->direct.products <= (double)MOST_GRADIENT_STEPS * matrix->starts[matrix->rows])
        envelope_reserve(work->shop, &work->direct);
}

double bundle_adjust(workshop *shop, bundle *problem, adjust_effort effort) {
    const int mark = shop->held_count;
    const size_t points = (size_t)problem->point_count;
    if (!workshop_works(shop))
        return INFINITY;
    const size_t sightings = (size_t)problem->starts[points];
    adjustment work = {.shop = shop, .problem = problem, .kept = *problem};
    work.kept.lenses = workshop_take(shop, (size_t)problem->lens_count, sizeof(bundle_lens));
    work.kept.views = workshop_take(shop, (size_t)problem->free_views, sizeof(bundle_view));
    work.kept.points = workshop_take(shop, points, sizeof *problem->points);
    work.run_costs = workshop_take(shop, points / POINTS_A_RUN + 1, sizeof(double));
    work.next_trust = workshop_take(shop, sightings, sizeof(float));
    schur_plan(shop, problem, &work.system);
    work.system.trust = workshop_take(shop, sightings, sizeof(float));
    if (workshop_works(shop))
        choose_solver(&work);
    const double cost = workshop_works(shop) ? descend(&work, effort) : INFINITY;
    workshop_release(shop, mark);
    return cost;
}
