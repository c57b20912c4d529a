/* Across a wide baseline a feature's partner is often not the nearest descriptor of the whole view,
 * but it is nearly so, and the nearest of the few that lie and turn as an inlier beside it
 * foretells.
 */
#include "guided.h"

#include "../search/answer.h"
#include "point_grid.h"

/* A partner may lie so far from the place that is foretold: a share of the distance from the
 * inlier, and some of its own sigmas. */
static const float OFFSET_SLACK = 0.3F, SIGMA_SLACK = 1.5F;
/* An inlier guides features within this many cells of the second view's grid. */
static const float GUIDED_CELLS = 2;
/* The most that the square of a partner's distance may be, against that of the nearest of all. */
static const float BEHIND = 1.4F;

enum { IN_CELL = 4 };

size_t guided_memory(int most_features) {
    return (size_t)most_features * (sizeof(float[2]) + 2 * sizeof(int32_t) + sizeof(bool));
}

typedef struct guidance {
    const feature_set *set;
    const verified_pair *pair;
    const putative_match *inliers;
    point_grid inlier_grid, target_grid;
    float (*places)[2]; /* of the second view's features */
    bool *is_taken;     /* of its keypoints */
    float reach;
} guidance;

static const putative_match *nearest_inlier(const guidance *work, const keypoint *from) {
    const point_grid *grid = &work->inlier_grid;
    const putative_match *best = NULL;
    float least = work->reach * work->reach;
    const int left = point_grid_cell(grid, 0, from->x - work->reach);
    const int right = point_grid_cell(grid, 0, from->x + work->reach);
    const int bottom = point_grid_cell(grid, 1, from->y + work->reach);
    for (int row = point_grid_cell(grid, 1, from->y - work->reach); row <= bottom; row++)
        for (point_run run = point_grid_row(grid, row, left, right); run.next < run.end;
             run.next++) {
            const putative_match *inlier = &work->inliers[*run.next];
            const float square = square_of(inlier->from[0] - from->x, inlier->from[1] - from->y);
            best = square < least ? inlier : best;
            least = vlp_minf(least, square);
        }
    return best;
}

/* As in a search_answer. */
static int distance_between(const feature_set *set, int a, int b) {
    const uint8_t *first = set->descriptors + (size_t)a * DESCRIPTOR_SIZE;
    const uint8_t *second = set->descriptors + (size_t)b * DESCRIPTOR_SIZE;
    int32_t dot = 0;
    for (int index = 0; index < DESCRIPTOR_SIZE; index++)
        dot += (first[index] - DESCRIPTOR_ZERO) * (second[index] - DESCRIPTOR_ZERO);
    return (int)search_distance(dot * SEARCH_MOST_TARGETS);
}

/* False if no feature there comes within `limit` of the query's descriptor. */
static bool find_partner(const guidance *work, int query, const putative_match *guide, int limit,
                         putative_match *found) {
    const feature_set *set = work->set;
    const int first = work->pair->first, second = work->pair->second;
    const keypoint *from =
        &set->views[first].list[set->features[set->starts[first] + query].keypoint];
    const float x = from->x - guide->from[0], y = from->y - guide->from[1];
    const float c = guide->along[0], s = guide->along[1];
    const float place[2] = {guide->to[0] + c * x - s * y, guide->to[1] + s * x + c * y};
    const float slack = sqrtf(square_of(c, s)) *
                        (OFFSET_SLACK * sqrtf(square_of(x, y)) + SIGMA_SLACK * from->scale);
    const point_grid *grid = &work->target_grid;
    const int left = point_grid_cell(grid, 0, place[0] - slack);
    const int right = point_grid_cell(grid, 0, place[0] + slack);
    const int bottom = point_grid_cell(grid, 1, place[1] + slack);
    bool is_found = false;
    for (int row = point_grid_cell(grid, 1, place[1] - slack); row <= bottom; row++)
        for (point_run run = point_grid_row(grid, row, left, right); run.next < run.end;
             run.next++) {
            const float *at = work->places[*run.next];
            if (square_of(at[0] - place[0], at[1] - place[1]) > slack * slack)
                continue;
            const int distance =
                distance_between(set, set->starts[first] + query, set->starts[second] + *run.next);
            if (distance >= limit)
                continue;
            const putative_match match = match_of_features(set, first, query, second, *run.next);
            if (!turns_alike(guide, &match))
                continue;
            *found = match;
            limit = distance;
            is_found = true;
        }
    return is_found;
}

int add_guided_matches(const feature_set *set, const verified_pair *pair, const uint32_t *answers,
                       void *memory, putative_match *matches, int count) {
    const int targets = feature_count(set, pair->second);
    int32_t *orders = (int32_t *)((float(*)[2])memory + targets);
    guidance work = {set, pair, matches, .places = memory,
                     .is_taken = (bool *)(orders + targets + pair->count)};
    memset(work.is_taken, 0, (size_t)set->views[pair->second].count * sizeof *work.is_taken);
    /* Both lists are in the order of the first view's keypoints. */
    int kept = 0;
    for (int index = 0; index < count && kept < pair->count; index++)
        if (matches[index].keypoints.first == pair->matches[kept].first) {
            work.is_taken[matches[index].keypoints.second] = true;
            matches[kept++] = matches[index];
        }
    for (int index = 0; index < targets; index++) {
        const feature own = set->features[set->starts[pair->second] + index];
        work.places[index][0] = set->views[pair->second].list[own.keypoint].x;
        work.places[index][1] = set->views[pair->second].list[own.keypoint].y;
    }
    point_grid_fill(&work.target_grid, work.places, sizeof *work.places, targets, IN_CELL, orders);
    point_grid_fill(&work.inlier_grid, matches, sizeof *matches, kept, IN_CELL, orders + targets);
    work.reach = GUIDED_CELLS / sqrtf(work.target_grid.gain[0] * work.target_grid.gain[1]);
    for (int query = 0, inlier = 0, last = -1; query < feature_count(set, pair->first); query++) {
        const int own = set->features[set->starts[pair->first] + query].keypoint;
        while (inlier < pair->count - 1 && pair->matches[inlier].first < own)
            inlier++;
        if (own == last || own == pair->matches[inlier].first)
            continue;
        const putative_match *guide = nearest_inlier(&work, &set->views[pair->first].list[own]);
        const int limit = (int)(BEHIND * (float)search_unpack(answers[query]).nearest) + 1;
        putative_match found;
        if (!guide || !find_partner(&work, query, guide, limit, &found) ||
            work.is_taken[found.keypoints.second])
            continue;
        work.is_taken[found.keypoints.second] = true;
        matches[kept++] = found;
        last = own;
    }
    return kept;
}
