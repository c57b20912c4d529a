/* Right matches come in company: their neighbours turn, grow and move as they do (Cavalli et al.
 * 2020). That test is so sharp that Lowe's ratio can be lax, which keeps the matches of wide
 * baselines, and it leaves RANSAC little to do. Views that share nothing never reach RANSAC. */
#include "putative.h"

#include "../features/stages/patch.h"
#include "../search/answer.h"
#include "point_grid.h"

enum { IN_CELL = 6, COMPANY = 2 };

/* Between the distances to the nearest descriptor and to the next. */
static const float LAX_RATIO = 0.95F;
static const float DISTINCT_RATIO = 0.7F;

/* The features that found a keypoint nearest. */
typedef struct claim {
    int32_t feature;
    uint16_t nearest, rival; /* the distances of the best, and of the best at another keypoint */
} claim;

size_t putative_memory(int most_features) {
    return (size_t)most_features * (sizeof(claim) + sizeof(int32_t));
}

static bool passes(int nearest, int second, float ratio) {
    return (float)nearest < ratio * ratio * (float)second;
}

/* Searching one way is half the work. The rivals for a keypoint stand in for the other way. */
static void lay_claims(const feature_set *set, int first, int second, const uint32_t *answers,
                       claim *claims) {
    const feature *queries = set->features + set->starts[first];
    const feature *targets = set->features + set->starts[second];
    for (int index = 0; index < set->views[second].count; index++)
        claims[index] = (claim){-1, SEARCH_FARTHEST, SEARCH_FARTHEST};
    for (int query = 0; query < feature_count(set, first); query++) {
        const search_answer answer = search_unpack(answers[query]);
        claim *held = &claims[targets[answer.target].keypoint];
        if (held->feature >= 0 && queries[held->feature].keypoint != queries[query].keypoint)
            held->rival = (uint16_t)vlp_min(held->rival, vlp_max(held->nearest, answer.nearest));
        if (answer.nearest < held->nearest) {
            held->feature = query;
            held->nearest = (uint16_t)answer.nearest;
        }
    }
}

putative_match match_of_features(const feature_set *set, int first, int query, int second,
                                 int target) {
    const feature own = set->features[set->starts[first] + query];
    const feature other = set->features[set->starts[second] + target];
    const keypoint *from = &set->views[first].list[own.keypoint];
    const keypoint *to = &set->views[second].list[other.keypoint];
    putative_match match = {
        {from->x, from->y}, {to->x, to->y}, .keypoints = {own.keypoint, other.keypoint}};
    patch_unit_vector((float)(uint16_t)(other.orientation - own.orientation) / 65536, match.along);
    match.along[0] *= to->scale / from->scale;
    match.along[1] *= to->scale / from->scale;
    return match;
}

/* They come in the order of the first view's keypoints. */
static int list_matches(const feature_set *set, int first, int second, const uint32_t *answers,
                        const claim *claims, putative_match *matches) {
    const feature *queries = set->features + set->starts[first];
    const feature *targets = set->features + set->starts[second];
    int count = 0;
    for (int query = 0; query < feature_count(set, first); query++) {
        const search_answer answer = search_unpack(answers[query]);
        const feature own = queries[query], other = targets[answer.target];
        const int next = vlp_min(answer.second, claims[other.keypoint].rival);
        if (claims[other.keypoint].feature != query || !passes(answer.nearest, next, LAX_RATIO) ||
            (count && matches[count - 1].keypoints.first == own.keypoint))
            continue;
        matches[count] = match_of_features(set, first, query, second, answer.target);
        matches[count++].is_likely = passes(answer.nearest, next, DISTINCT_RATIO);
    }
    return count;
}

static bool moves_alike(const putative_match *own, const putative_match *other) {
    const float x = other->from[0] - own->from[0], y = other->from[1] - own->from[1];
    const float c = own->along[0], s = own->along[1];
    const float miss = square_of(other->to[0] - own->to[0] - (c * x - s * y),
                                 other->to[1] - own->to[1] - (s * x + c * y));
    return miss < COMPANY_SLACK * COMPANY_SLACK * square_of(c, s) * square_of(x, y) &&
           turns_alike(own, other);
}

/* Up to COMPANY. A match is no company to itself, since nothing misses by less than nothing. */
static int count_company(const point_grid *grid, const putative_match *matches,
                         const putative_match *match) {
    const int column = point_grid_cell(grid, 0, match->from[0]);
    const int row = point_grid_cell(grid, 1, match->from[1]);
    int company = 0;
    for (int down = row - 1; down <= row + 1; down++)
        for (point_run run = point_grid_row(grid, down, column - 1, column + 1); run.next < run.end;
             run.next++)
            if (moves_alike(match, &matches[*run.next]) && ++company == COMPANY)
                return company;
    return company;
}

int find_putative_matches(const feature_set *set, int first, int second, const uint32_t *answers,
                          void *memory, putative_match *matches) {
    claim *claims = memory;
    lay_claims(set, first, second, answers, claims);
    const int count = list_matches(set, first, second, answers, claims, matches);
    if (count < LEAST_INLIERS)
        return 0;
    point_grid grid;
    point_grid_fill(&grid, matches, sizeof *matches, count, IN_CELL,
                    (int32_t *)(claims + set->views[second].count));
    for (int index = 0; index < count; index++) {
        const int company = count_company(&grid, matches, &matches[index]);
        matches[index].is_trusted = company == COMPANY;
        matches[index].is_likely |= company > 0;
    }
    int kept = 0;
    for (int index = 0; index < count; index++)
        if (matches[index].is_likely)
            matches[kept++] = matches[index];
    return kept;
}
