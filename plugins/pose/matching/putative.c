/* Right matches come in company: their neighbours turn, grow and move as they do (Cavalli et al.
 * 2020). That test is so sharp that Lowe's ratio can be lax, which keeps the matches of wide
 * baselines, and it leaves RANSAC little to do. Views that share nothing never reach RANSAC. */
#include "putative.h"

#include "../features/stages/patch.h"
#include "../search/answer.h"

enum { IN_CELL = 6, MOST_CELLS_ALONG = 48, COMPANY = 2 };

/* Between the distances to the nearest descriptor and to the next. */
static const float LAX_RATIO = 0.95F;
static const float DISTINCT_RATIO = 0.7F;
/* By how much of its length a neighbour's offset, or its own turn and growth, may be off. */
static const float SLACK = 0.42F;

/* The features that found a keypoint nearest. */
typedef struct claim {
    int32_t feature;
    uint16_t nearest, rival; /* the distances of the best, and of the best at another keypoint */
} claim;

size_t putative_memory(int most_features) {
    return (size_t)most_features * (sizeof(claim) + sizeof(putative_match));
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
        const keypoint *from = &set->views[first].list[own.keypoint];
        const keypoint *to = &set->views[second].list[other.keypoint];
        putative_match *match = &matches[count++];
        *match = (putative_match){{own.keypoint, other.keypoint},
                                  {from->x, from->y},
                                  {to->x, to->y},
                                  .is_distinct = passes(answer.nearest, next, DISTINCT_RATIO)};
        patch_unit_vector((float)(uint16_t)(other.orientation - own.orientation) / 65536,
                          match->along);
        match->along[0] *= to->scale / from->scale;
        match->along[1] *= to->scale / from->scale;
    }
    return count;
}

static float square_of(float x, float y) {
    return x * x + y * y;
}

static bool moves_alike(const putative_match *own, const putative_match *other) {
    const float x = other->from[0] - own->from[0], y = other->from[1] - own->from[1];
    const float c = own->along[0], s = own->along[1];
    const float allowed = SLACK * SLACK * square_of(c, s);
    const float miss = square_of(other->to[0] - own->to[0] - (c * x - s * y),
                                 other->to[1] - own->to[1] - (s * x + c * y));
    return miss < allowed * square_of(x, y) &&
           square_of(other->along[0] - c, other->along[1] - s) < allowed;
}

/* Matches in the order of square cells over the first view. */
typedef struct match_grid {
    int side;
    float corner[2], gain[2];
    int32_t starts[MOST_CELLS_ALONG * MOST_CELLS_ALONG + 2];
    putative_match *sorted;
} match_grid;

static int cell_along(const match_grid *grid, const putative_match *match, int axis) {
    return (int)((match->from[axis] - grid->corner[axis]) * grid->gain[axis]);
}

static int cell_of(const match_grid *grid, const putative_match *match) {
    return cell_along(grid, match, 1) * grid->side + cell_along(grid, match, 0);
}

static void fill_grid(match_grid *grid, const putative_match *matches, int count) {
    grid->side = vlp_clamp((int)sqrtf((float)count / IN_CELL), 1, MOST_CELLS_ALONG);
    for (int axis = 0; axis < 2; axis++) {
        float least = INFINITY, most = -INFINITY;
        for (int index = 0; index < count; index++) {
            least = vlp_minf(least, matches[index].from[axis]);
            most = vlp_maxf(most, matches[index].from[axis]);
        }
        grid->corner[axis] = least;
        grid->gain[axis] = (float)grid->side / (most - least + 1);
    }
    const int cells = grid->side * grid->side;
    memset(grid->starts, 0, (size_t)(cells + 2) * sizeof *grid->starts);
    for (int index = 0; index < count; index++)
        grid->starts[cell_of(grid, &matches[index]) + 2]++;
    for (int cell = 0; cell < cells; cell++)
        grid->starts[cell + 2] += grid->starts[cell + 1];
    for (int index = 0; index < count; index++)
        grid->sorted[grid->starts[cell_of(grid, &matches[index]) + 1]++] = matches[index];
}

/* Up to COMPANY. A match is no company to itself, since nothing misses by less than nothing. */
static int count_company(const match_grid *grid, const putative_match *match) {
    const int column = cell_along(grid, match, 0), row = cell_along(grid, match, 1);
    int company = 0;
    for (int down = vlp_max(row - 1, 0); down < vlp_min(row + 2, grid->side); down++) {
        const int32_t *starts = grid->starts + down * grid->side;
        const int end = starts[vlp_min(column + 2, grid->side)];
        for (int other = starts[vlp_max(column - 1, 0)]; other < end; other++)
            if (moves_alike(match, &grid->sorted[other]) && ++company == COMPANY)
                return company;
    }
    return company;
}

int find_putative_matches(const feature_set *set, int first, int second, const uint32_t *answers,
                          void *memory, putative_match *matches) {
    claim *claims = memory;
    lay_claims(set, first, second, answers, claims);
    const int count = list_matches(set, first, second, answers, claims, matches);
    if (count < LEAST_INLIERS)
        return 0;
    match_grid grid;
    grid.sorted = (putative_match *)(claims + set->views[second].count);
    fill_grid(&grid, matches, count);
    int kept = 0;
    for (int index = 0; index < count; index++) {
        const int company = count_company(&grid, &matches[index]);
        matches[index].is_trusted = company == COMPANY;
        if (company || matches[index].is_distinct)
            matches[kept++] = matches[index];
    }
    return kept;
}
