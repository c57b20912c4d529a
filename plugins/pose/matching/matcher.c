#include "matcher.h"

#include "guided.h"

/* A pair with fewer inliers is worth a second search. */
enum { FEW_INLIERS = 200 };

static size_t worker_bytes(const matcher *work) {
    /* The steps take turns with one piece of memory, which follows the matches. */
    const size_t steps[] = {putative_memory(work->most_features),
                            verification_memory(work->most_features),
                            guided_memory(work->most_features)};
    size_t most = 0;
    for (size_t step = 0; step < sizeof steps / sizeof *steps; step++)
        most = steps[step] > most ? steps[step] : most;
    return ((size_t)work->most_features * sizeof(putative_match) + most) / 64 * 64 + 64;
}

matcher matcher_new(vlp_machine *machine, const view_list *views, int posed_count,
                    const feature_set *set) {
    matcher work = {.machine = machine, .set = set};
    work.lenses = vlp_machine_take(machine, (size_t)views->count * sizeof *work.lenses, VLP_CPU);
    for (int view = 0; work.lenses && view < views->count; view++) {
        work.lenses[view] = view_lens_of(views->list[view].camera, view < posed_count);
        work.most_features = vlp_max(work.most_features, feature_count(set, view));
    }
    work.descriptors =
        descriptors_for_backend(machine, set->descriptors, set->starts[views->count]);
    work.searches[0] = searcher_new(machine);
    work.searches[1] = searcher_new(machine);
    work.worker_memory =
        vlp_machine_take(machine, (size_t)machine->run->threads * worker_bytes(&work), VLP_CPU);
    work.inliers = vlp_machine_take(machine, SEARCH_MOST_ANSWERS * sizeof *work.inliers, VLP_CPU);
    return work;
}

void matcher_release(matcher *work) {
    if (work->descriptors != work->set->descriptors)
        vlp_machine_release(work->machine, work->descriptors);
    searcher_release(&work->searches[0]);
    searcher_release(&work->searches[1]);
    vlp_machine_release(work->machine, work->lenses);
    vlp_machine_release(work->machine, work->worker_memory);
    vlp_machine_release(work->machine, work->inliers);
}

typedef struct batch {
    matcher *owner;
    searcher *search;
    const view_pair *pairs;
    int count;
    const uint32_t *answers;
    verified_pair *results; /* with a count of 0 where one failed */
} batch;

/* Queues as many of the pairs as fit. */
static batch start_batch(matcher *work, vlp_stage stage, searcher *search, const view_pair *pairs,
                         int left) {
    const feature_set *set = work->set;
    batch started = {work, search, .pairs = pairs};
    for (; started.count < left; started.count++) {
        const view_pair pair = pairs[started.count];
        const int targets = feature_count(set, pair.second);
        const search_job job = {set->starts[pair.first],
                                targets < LEAST_INLIERS ? 0 : feature_count(set, pair.first),
                                set->starts[pair.second], targets, 0};
        if (!searcher_add(search, job))
            break;
    }
    searcher_launch(search, vlp_stage_part(stage, 0, (double)started.count / vlp_max(left, 1)),
                    work->descriptors, work->descriptors);
    return started;
}

static void verify_one(const void *context, int index, int worker) {
    const batch *found = context;
    const matcher *work = found->owner;
    const view_pair views = found->pairs[index];
    const search_job *job = &found->search->jobs[index];
    verified_pair *pair = &found->results[index];
    *pair =
        (verified_pair){views.first, views.second, .matches = work->inliers + job->first_answer};
    if (!job->query_count)
        return;
    putative_match *matches =
        (putative_match *)(work->worker_memory + (size_t)worker * worker_bytes(work));
    void *memory = matches + work->most_features;
    const uint32_t *answers = found->answers + job->first_answer;
    const view_lens *first = &work->lenses[views.first], *second = &work->lenses[views.second];
    int count =
        find_putative_matches(work->set, views.first, views.second, answers, memory, matches);
    bool passes = verify_pair(first, second, matches, count, memory, pair);
    if (passes && pair->count < FEW_INLIERS) {
        count = add_guided_matches(work->set, pair, answers, memory, matches, count);
        passes = verify_pair(first, second, matches, count, memory, pair);
    }
    if (!passes)
        pair->count = 0;
}

/* Keeps the pairs that passed, and moves their matches to scratch of just their size. */
static void keep_results(const batch *found) {
    matcher *work = found->owner;
    size_t total = 0;
    for (int index = 0; index < found->count; index++)
        total += (size_t)found->results[index].count;
    keypoint_match *next =
        total ? vlp_machine_take(work->machine, total * sizeof *next, VLP_CPU) : NULL;
    for (int index = 0; next && index < found->count; index++) {
        verified_pair pair = found->results[index];
        if (!pair.count)
            continue;
        pair.matches = memcpy(next, pair.matches, (size_t)pair.count * sizeof *next);
        next += pair.count;
        work->pairs[work->pair_count++] = pair;
    }
}

static void make_room(matcher *work, int more) {
    if (work->pair_count + more <= work->pair_room)
        return;
    work->pair_room = 2 * work->pair_count + more;
    verified_pair *pairs =
        vlp_machine_take(work->machine, (size_t)work->pair_room * sizeof *pairs, VLP_CPU);
    if (pairs && work->pair_count)
        memcpy(pairs, work->pairs, (size_t)work->pair_count * sizeof *pairs);
    vlp_machine_release(work->machine, work->pairs);
    work->pairs = pairs;
}

void matcher_try(matcher *work, vlp_stage stage, const view_pair *pairs, int count) {
    make_room(work, count);
    batch current = start_batch(work, stage, &work->searches[0], pairs, count);
    for (int turn = 1, done = 0; current.count; turn++) {
        current.answers = searcher_collect(current.search);
        if (!current.answers)
            return;
        done += current.count;
        const batch next = start_batch(work, vlp_stage_part(stage, (double)done / count, 1),
                                       &work->searches[turn % 2], pairs + done, count - done);
        const double shown = (double)(done + next.count) / count;
        current.results = work->pairs + work->pair_count;
        vlp_machine_for(work->machine, vlp_stage_part(stage, shown, shown), current.count,
                        verify_one, &current);
        if (vlp_machine_works(work->machine))
            keep_results(&current);
        current = next;
    }
}
