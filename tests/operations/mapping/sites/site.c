#include "site.h"

#include "geometry/linear.h"

#include <voxloupe/lens.h>

enum { BAYS = 24, ORBIT_REACH = 5 };
static const double HEIGHT = 50, ALONG = 12, ACROSS = 24, WALL_DISTANCE = 10;
/* The share of true matches that are found, and that of false ones among them. */
static const double FOUND_SHARE = 0.7, FALSE_SHARE = 0.01;

typedef struct making {
    site_plan plan;
    GRand *random;
    site made;
    int point_count, bay_points;
    double (*points)[3];
    GArray **seen; /* for each view, the point of each keypoint */
    int *lookup;   /* for each point, its keypoint in the view at hand, or -1 */
} making;

double site_gaussian(GRand *random) {
    const double radius = sqrt(-2 * log(1 - g_rand_double(random)));
    return radius * cos(g_rand_double_range(random, 0, 2 * M_PI));
}

vlp_camera site_lens(double focal, double k1) {
    return (vlp_camera){.size = sizeof(vlp_camera),
                        .width = 1200,
                        .height = 900,
                        .fx = focal,
                        .fy = focal,
                        .cx = 600,
                        .cy = 450,
                        .distortion = {k1}};
}

static void aim(vlp_camera *camera, const double forward[3], const double up[3]) {
    memcpy(&camera->rotation[6], forward, 3 * sizeof *forward);
    normalise3(&camera->rotation[6]);
    cross3(&camera->rotation[6], up, &camera->rotation[0]);
    normalise3(&camera->rotation[0]);
    cross3(&camera->rotation[6], &camera->rotation[0], &camera->rotation[3]);
}

static int strip_length(const site_plan *plan) {
    return (int)ceil(sqrt(2 * plan->views));
}

static void place_camera(const making *work, int view, vlp_camera *camera) {
    const site_plan *plan = &work->plan;
    const double turn = 2 * M_PI * view / plan->views, c = cos(turn), s = sin(turn);
    const int length = strip_length(plan), strip = view / length;
    const int step = strip % 2 ? length - 1 - view % length : view % length;
    const double walk = plan->layout == SITE_PAN ? 0 : plan->radius - WALL_DISTANCE;
    const double flown[3][3] = {
        {ACROSS * strip, ALONG * step, HEIGHT}, {0, 0, -1}, {0, strip % 2 ? -1 : 1, 0}};
    const double orbit[3][3] = {{8 * c, 8 * s, 3}, {-c, -s, -0.375}, {0, 0, 1}};
    const double walked[3][3] = {{walk * c, walk * s, 0}, {c, s, 0}, {0, 0, 1}};
    double ways[3][3];
    memcpy(ways,
           plan->layout == SITE_FLIGHT  ? flown
           : plan->layout == SITE_ORBIT ? orbit
                                        : walked,
           sizeof ways);
    const double wobbles[3] = {plan->layout == SITE_PAN ? 0 : 0.2,
                               plan->layout == SITE_FLIGHT ? 0.02 : 0.06, 0.01};
    for (int i = 0; i < 9; i++)
        ways[i / 3][i % 3] += wobbles[i / 3] * site_gaussian(work->random);
    *camera = plan->lens;
    memcpy(camera->centre, ways[0], sizeof camera->centre);
    aim(camera, ways[1], ways[2]);
}

static double between(const making *work, double low, double high) {
    return g_rand_double_range(work->random, low, high);
}

static bool is_repeated(const making *work, int point) {
    return point % work->bay_points < work->plan.repeated * work->bay_points;
}

static void scatter_wall(making *work) {
    const site_plan *plan = &work->plan;
    work->bay_points = (int)(plan->keypoints * plan->radius / 2 / BAYS);
    work->point_count = BAYS * work->bay_points;
    work->points = g_malloc_n((gsize)work->point_count, sizeof *work->points);
    for (int i = 0; i < work->point_count; i++) {
        const int bay = i / work->bay_points;
        const double *first = work->points[i % work->bay_points];
        const bool is_copy = bay > 0 && is_repeated(work, i);
        const double turn =
            (is_copy ? atan2(first[1], first[0]) : between(work, 0, 2 * M_PI / BAYS)) +
            2 * M_PI * bay / BAYS;
        const double radius = is_copy ? hypot(first[0], first[1])
                                      : plan->radius + plan->relief * between(work, -1, 1);
        const double z = is_copy ? first[2] : between(work, -5, 5);
        memcpy(work->points[i], (double[3]){radius * cos(turn), radius * sin(turn), z},
               sizeof *work->points);
    }
}

static void scatter_points(making *work) {
    const site_plan *plan = &work->plan;
    if (plan->layout >= SITE_COURTYARD) {
        scatter_wall(work);
        return;
    }
    const int length = strip_length(plan), strips = (plan->views + length - 1) / length;
    const double wide = ACROSS * (strips - 1) + 70, deep = ALONG * (length - 1) + 70;
    const bool flown = plan->layout == SITE_FLIGHT;
    work->point_count = (int)(plan->keypoints * (flown ? wide * deep / 2700 : 1));
    work->bay_points = work->point_count;
    work->points = g_malloc_n((gsize)work->point_count, sizeof *work->points);
    for (int i = 0; i < work->point_count; i++) {
        double *point = work->points[i];
        point[0] = flown ? between(work, -35, wide - 35) : between(work, -3, 3);
        point[1] = flown ? between(work, -35, deep - 35) : between(work, -3, 3);
        point[2] = (flown ? plan->relief : 2) * between(work, -1, 1);
    }
}

bool site_project(const vlp_camera *camera, const double point[3], double pixel[2]) {
    double offset[3], ray[3];
    add_scaled3(point, -1, camera->centre, offset);
    mat3_apply(camera->rotation, offset, ray);
    const double reach = camera->lens == VLP_FISHEYE ? 5 : 1.1 * 750 / camera->fx;
    if (ray[2] <= 0 || ray[0] * ray[0] + ray[1] * ray[1] > reach * reach * ray[2] * ray[2])
        return false;
    vlp_lens_project(camera, ray[0] / ray[2], ray[1] / ray[2], pixel);
    return pixel[0] > 0 && pixel[0] < camera->width && pixel[1] > 0 && pixel[1] < camera->height;
}

static void photograph(making *work, int view) {
    GArray *keypoints = g_array_new(FALSE, FALSE, sizeof(keypoint));
    work->seen[view] = g_array_new(FALSE, FALSE, sizeof(int));
    for (int point = 0; point < work->point_count; point++) {
        double pixel[2];
        if (!site_project(&work->made.truth[view], work->points[point], pixel))
            continue;
        for (int axis = 0; axis < 2; axis++)
            pixel[axis] += work->plan.noise * site_gaussian(work->random);
        const keypoint key = {(float)pixel[0], (float)pixel[1], 2, {128, 128, 128}};
        g_array_append_val(keypoints, key);
        g_array_append_val(work->seen[view], point);
    }
    const int32_t count = (int32_t)keypoints->len;
    work->made.found.views[view] =
        (view_keypoints){(keypoint *)g_array_free(keypoints, FALSE), count, false};
}

/* The matches if the second view's bays are taken for those `shift` further on. */
static GArray *match_views(const making *work, int second, int shift) {
    GArray *matches = g_array_new(FALSE, FALSE, sizeof(keypoint_match));
    for (guint i = 0; i < work->seen[second]->len; i++) {
        const int point = g_array_index(work->seen[second], int, i);
        const keypoint_match match = {
            work->lookup[(point + shift * work->bay_points) % work->point_count], (int32_t)i};
        if (match.first >= 0 && (!shift || is_repeated(work, point)) &&
            between(work, 0, 1) < FOUND_SHARE)
            g_array_append_val(matches, match);
    }
    return matches;
}

static void true_fundamental(const vlp_camera *a, const vlp_camera *b, double fundamental[9]) {
    const vlp_camera *both[2] = {a, b};
    double back[2][9], base[3], cross[9], half[9], transposed[9];
    for (int i = 0; i < 2; i++) {
        const vlp_camera *own = both[i];
        double projection[9];
        mat3_multiply((double[9]){own->fx, 0, own->cx, 0, own->fy, own->cy, 0, 0, 1}, own->rotation,
                      projection);
        mat3_invert(projection, back[i]);
    }
    add_scaled3(b->centre, -1, a->centre, base);
    mat3_of_cross(base, cross);
    mat3_multiply(cross, back[0], half);
    mat3_transpose(back[1], transposed);
    mat3_multiply(transposed, half, fundamental);
}

static bool may_match(const making *work, int first, int second) {
    const site_plan *plan = &work->plan;
    const int apart = MIN(second - first, plan->views - second + first);
    return plan->layout == SITE_ORBIT
               ? apart <= ORBIT_REACH
               : plan->repeated > 0 || distance3(work->made.truth[first].centre,
                                                 work->made.truth[second].centre) < 60;
}

/* As in a front end, the one geometry with the most matches wins. */
static void add_pair(const making *work, int first, int second, GArray *pairs) {
    GArray *best = match_views(work, second, 0);
    for (int shift = 1; work->plan.repeated > 0 && shift < BAYS; shift++) {
        GArray *other = match_views(work, second, shift);
        GArray *worse = other->len > best->len ? best : other;
        best = worse == best ? other : best;
        g_array_unref(worse);
    }
    const bool is_flat = work->plan.layout == SITE_PAN ||
                         (work->plan.layout != SITE_ORBIT && work->plan.relief < 0.5);
    verified_pair pair = {first, second, (int32_t)best->len, NULL, {0}, is_flat ? 1 : 0.4F};
    pair.matches = (keypoint_match *)g_array_free(best, FALSE);
    if (pair.count < LEAST_INLIERS) {
        g_free(pair.matches);
        return;
    }
    for (int i = 1; i < pair.count; i++)
        if (between(work, 0, 2) < FALSE_SHARE) {
            const int32_t kept = pair.matches[i].first;
            pair.matches[i].first = pair.matches[i - 1].first;
            pair.matches[i - 1].first = kept;
        }
    true_fundamental(&work->made.truth[first], &work->made.truth[second], pair.fundamental);
    g_array_append_val(pairs, pair);
}

static void match_all(making *work) {
    GArray *pairs = g_array_new(FALSE, FALSE, sizeof(verified_pair));
    work->lookup = g_new(int, work->point_count);
    memset(work->lookup, 0xff, (size_t)work->point_count * sizeof(int));
    for (int first = 0; first < work->plan.views; first++) {
        const GArray *seen = work->seen[first];
        for (guint i = 0; i < seen->len; i++)
            work->lookup[g_array_index(seen, int, i)] = (int)i;
        for (int second = first + 1; second < work->plan.views; second++)
            if (may_match(work, first, second))
                add_pair(work, first, second, pairs);
        for (guint i = 0; i < seen->len; i++)
            work->lookup[g_array_index(seen, int, i)] = -1;
    }
    work->made.found.pair_count = (int32_t)pairs->len;
    work->made.found.pairs = (verified_pair *)g_array_free(pairs, FALSE);
    g_free(work->lookup);
}

site site_make(site_plan plan) {
    plan.radius = plan.radius ? plan.radius : 20;
    making work = {.plan = plan,
                   .random = g_rand_new_with_seed((guint32)plan.seed),
                   .made = {plan.views,
                            g_new(vlp_camera, plan.views),
                            g_new(vlp_camera, plan.views),
                            {.view_count = plan.views, .views = g_new(view_keypoints, plan.views)}},
                   .seen = g_new(GArray *, plan.views)};
    scatter_points(&work);
    for (int view = 0; view < plan.views; view++) {
        place_camera(&work, view, &work.made.truth[view]);
        if (plan.amend)
            plan.amend(view, &work.made.truth[view]);
        photograph(&work, view);
        work.made.given[view] = site_lens(1440, 0);
        work.made.given[view].unknown = VLP_UNKNOWN_POSE | VLP_UNKNOWN_LENS | VLP_UNKNOWN_FOCAL;
    }
    match_all(&work);
    for (int view = 0; view < plan.views; view++)
        g_array_unref(work.seen[view]);
    g_free((void *)work.seen);
    g_free(work.points);
    g_rand_free(work.random);
    return work.made;
}

void site_cut(site *made, int first) {
    correspondences *found = &made->found;
    int kept = 0;
    for (int i = 0; i < found->pair_count; i++) {
        if (found->pairs[i].first < first && found->pairs[i].second >= first)
            g_free(found->pairs[i].matches);
        else
            found->pairs[kept++] = found->pairs[i];
    }
    found->pair_count = kept;
}

void site_free(site *made) {
    for (int i = 0; i < made->found.pair_count; i++)
        g_free(made->found.pairs[i].matches);
    for (int view = 0; view < made->count; view++)
        g_free(made->found.views[view].list);
    g_free(made->found.pairs);
    g_free(made->found.views);
    g_free(made->truth);
    g_free(made->given);
}
