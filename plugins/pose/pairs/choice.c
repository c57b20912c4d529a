/* A view first tries those that look like it, follow it or lie near it. Later it tries its
 * neighbours' neighbours, which lengthen tracks; a stranger that looks like it, which may close a
 * loop; and more strangers while it is weakly linked or cut off from the largest group. */
#include "choice.h"

#include <common/util/union_find.h>

enum {
    SMALL_SET = 16,
    FIRST_ALIKE = 4,
    FIRST_NEAR = 5,
    FIRST_POSED = 6, /* tried by a later view, to which other later ones may look more alike */
    QUOTA = 14,      /* pairs of a view, up to which it tries neighbours' neighbours */
    ROUND_QUOTA = 3,
    MOST_LOOPS = 4, /* strangers, as long as each is a success */
    WEAK_LINKS = 4, /* a view with fewer is weakly linked */
    ROUND_RESCUES = 6,
    VIEW_RESCUES = 30,
    GROUP_RESCUES = 200, /* shared among a group's views, but each has a round's worth */
    MOST_ROUNDS = 10,
    MOST_IN_ROUND = 32 /* chosen by one view */
};

/* A pair's entry in the table is one of these, or its number of inliers. */
enum { UNTRIED = 0, TRIED = 1 };

typedef struct view_state {
    int32_t tries, links, loops, rescues;
    int32_t stranger;   /* the last that it tried for a loop, or -1 */
    int32_t first_link; /* in `neighbours` */
    int32_t group_size; /* if it is a root */
    bool is_needed, has_begun;
} view_state;

struct pair_chooser {
    vlp_machine *machine;
    const view_ref *views;
    const int16_t *similarities;
    int count, posed_count, round, pair_count, largest_group;
    uint16_t *table;
    view_state *states;
    int32_t *parents, *neighbours;
    float *paths, *scores; /* of each view, for the one that is choosing */
    view_pair *pairs;
};

static const float NO_SCORE = -INFINITY;

bool is_small_set(int view_count) {
    return view_count <= SMALL_SET;
}

pair_chooser *pair_chooser_new(vlp_machine *machine, const view_list *views, int posed_count,
                               const int16_t *similarities) {
    const size_t count = (size_t)views->count;
    const size_t in_round = similarities ? count * MOST_IN_ROUND : count * count / 2 + 1;
    pair_chooser made = {machine, views->list, similarities, views->count,
                         .posed_count = posed_count};
    made.table = vlp_machine_take(machine, count * count * sizeof *made.table, VLP_CPU);
    made.states = vlp_machine_take(machine, count * sizeof *made.states, VLP_CPU);
    made.parents = vlp_machine_take(machine, count * sizeof *made.parents, VLP_CPU);
    made.paths = vlp_machine_take(machine, count * sizeof *made.paths, VLP_CPU);
    made.scores = vlp_machine_take(machine, count * sizeof *made.scores, VLP_CPU);
    made.pairs = vlp_machine_take(machine, in_round * sizeof *made.pairs, VLP_CPU);
    pair_chooser *chooser = vlp_machine_take(machine, sizeof *chooser, VLP_CPU);
    if (!chooser)
        return NULL;
    memset(made.table, UNTRIED, count * count * sizeof *made.table);
    for (int view = 0; view < made.count; view++) {
        made.states[view] = (view_state){.stranger = -1, .is_needed = view >= posed_count};
        made.parents[view] = view < posed_count ? 0 : view;
        made.table[(size_t)view * (count + 1)] = TRIED;
    }
    *chooser = made;
    return chooser;
}

void pair_chooser_release(pair_chooser *chooser) {
    vlp_machine *machine = chooser->machine;
    const void *held[] = {chooser->table, chooser->states, chooser->parents, chooser->neighbours,
                          chooser->paths, chooser->scores, chooser->pairs,   chooser};
    for (size_t index = 0; index < sizeof held / sizeof *held; index++)
        vlp_machine_release(machine, held[index]);
}

static uint16_t *row_of(const pair_chooser *chooser, int view) {
    return chooser->table + (size_t)view * (size_t)chooser->count;
}

static float similarity(const pair_chooser *chooser, int view, int other) {
    return chooser->similarities[(size_t)view * (size_t)chooser->count + (size_t)other];
}

void pair_chooser_link(pair_chooser *chooser, view_pair pair, int inliers) {
    row_of(chooser, pair.first)[pair.second] = row_of(chooser, pair.second)[pair.first] =
        (uint16_t)inliers;
    chooser->states[pair.first].links++;
    chooser->states[pair.second].links++;
    chooser->states[pair.first].is_needed |= pair.second >= chooser->posed_count;
    union_find_join(chooser->parents, pair.second, pair.first);
}

static void choose(pair_chooser *chooser, int view, int other) {
    if (row_of(chooser, view)[other] != UNTRIED)
        return;
    row_of(chooser, view)[other] = row_of(chooser, other)[view] = TRIED;
    chooser->states[view].tries++;
    chooser->states[other].tries++;
    chooser->pairs[chooser->pair_count++] = (view_pair){vlp_min(view, other), vlp_max(view, other)};
}

/* Chooses the views of the highest `scores`, tried or not, and gives the last of them, or -1. */
static int choose_best(pair_chooser *chooser, int view, int wanted) {
    float *scores = chooser->scores;
    int last = -1;
    scores[view] = NO_SCORE;
    for (; wanted > 0; wanted--) {
        int best = view;
        for (int other = 0; other < chooser->count; other++)
            best = scores[other] > scores[best] ? other : best;
        if (best == view)
            break;
        choose(chooser, view, best);
        scores[best] = NO_SCORE;
        last = best;
    }
    return last;
}

/* Of two posed views, or two with priors. The heights of GPS are left out, since they drift. */
static float nearness(const pair_chooser *chooser, int view, int other) {
    const vlp_camera *a = chooser->views[view].camera, *b = chooser->views[other].camera;
    const bool posed = view < chooser->posed_count;
    if (posed != (other < chooser->posed_count) ||
        (!posed && !(a->position_source && b->position_source)))
        return NO_SCORE;
    double square = 0;
    for (int axis = 0; axis < (!posed && a->position_source == VLP_GPS_POSITION ? 2 : 3); axis++) {
        const double apart =
            posed ? a->centre[axis] - b->centre[axis] : a->position[axis] - b->position[axis];
        square += apart * apart;
    }
    return (float)-fmin(square, 1e30);
}

static void choose_first(pair_chooser *chooser, int view) {
    const int posed = chooser->posed_count;
    for (int other = 0; other < chooser->count; other++)
        chooser->scores[other] = other < posed ? similarity(chooser, view, other) : NO_SCORE;
    choose_best(chooser, view, view < posed ? FIRST_ALIKE : FIRST_POSED);
    for (int other = 0; other < chooser->count; other++)
        chooser->scores[other] = nearness(chooser, view, other);
    choose_best(chooser, view, view < posed ? 2 : FIRST_NEAR);
    if (view < posed)
        return;
    for (int other = 0; other < chooser->count; other++)
        chooser->scores[other] = other < posed ? NO_SCORE : similarity(chooser, view, other);
    choose_best(chooser, view, FIRST_ALIKE);
    if (view + 1 < chooser->count)
        choose(chooser, view, view + 1);
}

/* Lists each view's neighbours, and measures the groups. */
static void survey(pair_chooser *chooser) {
    view_state *states = chooser->states;
    int links = 0;
    for (int view = 0; view < chooser->count; view++) {
        states[view].first_link = links;
        states[view].group_size = 0;
        links += states[view].links;
    }
    vlp_machine_release(chooser->machine, chooser->neighbours);
    int32_t *next = chooser->neighbours =
        vlp_machine_take(chooser->machine, ((size_t)links + 1) * sizeof *next, VLP_CPU);
    chooser->largest_group = 0;
    for (int view = 0; next && view < chooser->count; view++) {
        const int root = union_find_root(chooser->parents, view);
        if (++states[root].group_size > states[chooser->largest_group].group_size)
            chooser->largest_group = root;
        const uint16_t *row = row_of(chooser, view);
        for (int other = 0; other < chooser->count; other++)
            if (row[other] > TRIED)
                *next++ = other;
    }
}

/* For each view two links away, the sum over the paths of the product of their inliers. It grows
 * with the points that both ends see. */
static void follow_paths(pair_chooser *chooser, int view) {
    memset(chooser->paths, 0, (size_t)chooser->count * sizeof *chooser->paths);
    const view_state *own = &chooser->states[view];
    for (int link = 0; link < own->links; link++) {
        const int middle = chooser->neighbours[own->first_link + link];
        const view_state *between = &chooser->states[middle];
        const uint16_t *inliers = row_of(chooser, middle);
        for (int onward = 0; onward < between->links; onward++) {
            const int end = chooser->neighbours[between->first_link + onward];
            chooser->paths[end] += (float)inliers[view] * (float)inliers[end];
        }
    }
}

static void choose_loop(pair_chooser *chooser, int view) {
    view_state *state = &chooser->states[view];
    const uint16_t *row = row_of(chooser, view);
    if (state->loops >= MOST_LOOPS || (state->stranger >= 0 && row[state->stranger] == TRIED))
        return;
    for (int other = 0; other < chooser->count; other++)
        chooser->scores[other] = row[other] == UNTRIED && chooser->paths[other] == 0
                                     ? similarity(chooser, view, other)
                                     : NO_SCORE;
    state->stranger = choose_best(chooser, view, 1);
    state->loops++;
}

static void choose_rescues(pair_chooser *chooser, int view) {
    view_state *state = &chooser->states[view];
    const int root = union_find_root(chooser->parents, view);
    const bool is_weak = state->links < WEAK_LINKS;
    const int allowed = is_weak ? VIEW_RESCUES
                                : vlp_clamp(GROUP_RESCUES / chooser->states[root].group_size,
                                            ROUND_RESCUES, VIEW_RESCUES);
    if (state->rescues >= allowed || (!is_weak && root == chooser->largest_group))
        return;
    const uint16_t *row = row_of(chooser, view);
    for (int other = 0; other < chooser->count; other++)
        chooser->scores[other] =
            row[other] == UNTRIED && (is_weak || union_find_root(chooser->parents, other) != root)
                ? similarity(chooser, view, other)
                : NO_SCORE;
    choose_best(chooser, view, ROUND_RESCUES);
    state->rescues += ROUND_RESCUES;
}

static void choose_more(pair_chooser *chooser, int view) {
    const uint16_t *row = row_of(chooser, view);
    follow_paths(chooser, view);
    for (int other = 0; other < chooser->count; other++)
        chooser->scores[other] =
            row[other] == UNTRIED && chooser->paths[other] > 0 ? chooser->paths[other] : NO_SCORE;
    choose_best(chooser, view, vlp_min(QUOTA - chooser->states[view].tries, ROUND_QUOTA));
    if (view < chooser->posed_count)
        return;
    choose_loop(chooser, view);
    choose_rescues(chooser, view);
}

int pair_chooser_next(pair_chooser *chooser, const view_pair **pairs) {
    *pairs = chooser->pairs;
    chooser->pair_count = 0;
    if (chooser->round++ >= MOST_ROUNDS)
        return 0;
    survey(chooser);
    for (int view = 0; view < chooser->count && vlp_machine_works(chooser->machine); view++) {
        view_state *state = &chooser->states[view];
        if (!state->is_needed)
            continue;
        if (!chooser->similarities)
            for (int other = 0; other < chooser->count; other++)
                choose(chooser, view, other);
        else if (state->has_begun)
            choose_more(chooser, view);
        else
            choose_first(chooser, view);
        state->has_begun = true;
    }
    return chooser->pair_count;
}
