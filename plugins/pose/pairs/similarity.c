/* A picture's signature is its VLAD (Jégou et al. 2010): for each word of a vocabulary, the sum of
 * its descriptors' offsets from that word. Each sum is scaled to one length, so that a repeated
 * pattern counts once (Arandjelović and Zisserman 2013). The words are learned from the set. */
#include "similarity.h"

enum {
    WORDS = 128,
    SAMPLES = 128 * WORDS,
    LEARNING_PASSES = 5,
    SIGNATURE = WORDS * DESCRIPTOR_SIZE,
    WORD_LENGTH = 1024, /* of each sum in a signature */
    TILE = 8            /* signatures that stay in the cache while the others pass */
};

typedef struct word_sums {
    int32_t sums[WORDS][DESCRIPTOR_SIZE], counts[WORDS];
} word_sums;

typedef struct vocabulary {
    uint8_t words[WORDS][DESCRIPTOR_SIZE];
    float means[WORDS][DESCRIPTOR_SIZE]; /* of the descriptors that are nearest to each */
    uint8_t samples[SAMPLES][DESCRIPTOR_SIZE];
} vocabulary;

static void sum_by_word(const uint8_t *descriptors, const uint32_t *answers, int count,
                        word_sums *result) {
    memset(result, 0, sizeof *result);
    for (int index = 0; index < count; index++, descriptors += DESCRIPTOR_SIZE) {
        const int word = search_unpack(answers[index]).target;
        result->counts[word]++;
        for (int axis = 0; axis < DESCRIPTOR_SIZE; axis++)
            result->sums[word][axis] += descriptors[axis] - DESCRIPTOR_ZERO;
    }
}

static void move_words(vocabulary *learned, const uint32_t *answers) {
    word_sums found;
    sum_by_word((const uint8_t *)learned->samples, answers, SAMPLES, &found);
    for (int word = 0; word < WORDS; word++) {
        float mean[DESCRIPTOR_SIZE];
        for (int axis = 0; axis < DESCRIPTOR_SIZE; axis++)
            mean[axis] = learned->means[word][axis] =
                (float)found.sums[word][axis] / (float)vlp_max(found.counts[word], 1);
        if (found.counts[word])
            descriptor_store(mean, learned->words[word]);
    }
}

/* By k-means, on descriptors from all through the set. It leaves the words in `device_words` too.
 */
static void learn_words(searcher *search, vlp_stage stage, const feature_set *set,
                        vocabulary *learned, uint8_t *device_words) {
    vlp_machine *machine = search->machine;
    const size_t total = (size_t)set->starts[set->view_count];
    for (size_t sample = 0; sample < SAMPLES; sample++)
        memcpy(learned->samples[sample],
               set->descriptors + sample * total / SAMPLES * DESCRIPTOR_SIZE, DESCRIPTOR_SIZE);
    for (int word = 0; word < WORDS; word++)
        memcpy(learned->words[word], learned->samples[word * (SAMPLES / WORDS)], DESCRIPTOR_SIZE);
    const uint8_t *samples = vlp_machine_copy(machine, learned->samples, sizeof learned->samples);
    vlp_machine_upload(machine, device_words, 0, learned->words, sizeof learned->words);
    for (int pass = 0; pass < LEARNING_PASSES; pass++) {
        searcher_add(search, (search_job){.query_count = SAMPLES, .target_count = WORDS});
        searcher_launch(search, stage, samples, device_words);
        const uint32_t *answers = searcher_collect(search);
        if (answers)
            move_words(learned, answers);
        vlp_machine_upload(machine, device_words, 0, learned->words, sizeof learned->words);
    }
    vlp_machine_release(machine, samples);
}

typedef struct signing {
    const feature_set *set;
    const vocabulary *learned;
    const search_job *jobs;
    const uint32_t *answers;
    int16_t *signatures; /* from that of the first job */
} signing;

static void sign_view(const void *context, int index, int worker) {
    (void)worker;
    const signing *work = context;
    const search_job *job = &work->jobs[index];
    word_sums found;
    sum_by_word(work->set->descriptors + (size_t)job->first_query * DESCRIPTOR_SIZE,
                work->answers + job->first_answer, job->query_count, &found);
    int16_t *signature = work->signatures + (size_t)index * SIGNATURE;
    for (int word = 0; word < WORDS; word++) {
        float offsets[DESCRIPTOR_SIZE], square = 1;
        for (int axis = 0; axis < DESCRIPTOR_SIZE; axis++) {
            offsets[axis] = (float)found.sums[word][axis] -
                            (float)found.counts[word] * work->learned->means[word][axis];
            square += offsets[axis] * offsets[axis];
        }
        const float gain = WORD_LENGTH / sqrtf(square);
        for (int axis = 0; axis < DESCRIPTOR_SIZE; axis++)
            *signature++ = (int16_t)(gain * offsets[axis]);
    }
}

typedef struct comparison {
    int count;
    const int16_t *signatures;
    int16_t *table;
} comparison;

static void compare_tile(const void *context, int tile, int worker) {
    (void)worker;
    const comparison *work = context;
    const size_t count = (size_t)work->count, first = (size_t)tile * TILE;
    for (size_t other = first; other < count; other++)
        for (size_t view = first; view <= other && view < first + TILE; view++) {
            const int16_t *a = work->signatures + view * SIGNATURE;
            const int16_t *b = work->signatures + other * SIGNATURE;
            int32_t dot = 0;
            for (int index = 0; index < SIGNATURE; index++)
                dot += a[index] * b[index];
            work->table[view * count + other] = work->table[other * count + view] =
                (int16_t)(dot / (WORDS * WORD_LENGTH * WORD_LENGTH / INT16_MAX + 1));
        }
}

int16_t *measure_similarities(searcher *search, vlp_stage stage, const feature_set *set,
                              const uint8_t *descriptors) {
    vlp_machine *machine = search->machine;
    const int count = set->view_count;
    const size_t views = (size_t)count;
    vocabulary *learned = vlp_machine_take(machine, sizeof *learned, VLP_CPU);
    uint8_t *words = vlp_machine_take(machine, sizeof learned->words, machine->run->backend);
    int16_t *signatures = vlp_machine_take(machine, views * SIGNATURE * sizeof(int16_t), VLP_CPU);
    int16_t *table = vlp_machine_take(machine, views * views * sizeof *table, VLP_CPU);
    const vlp_stage start = vlp_stage_part(stage, 0, 0);
    if (vlp_machine_works(machine))
        learn_words(search, start, set, learned, words);
    for (int first = 0, end = 0; first < count && vlp_machine_works(machine); first = end) {
        while (end < count &&
               searcher_add(search,
                            (search_job){set->starts[end], feature_count(set, end), 0, WORDS, 0}))
            end++;
        searcher_launch(search, start, descriptors, words);
        const signing work = {set, learned, search->jobs, searcher_collect(search),
                              signatures + (size_t)first * SIGNATURE};
        vlp_machine_for(machine, start, end - first, sign_view, &work);
    }
    vlp_machine_for(machine, stage, (count + TILE - 1) / TILE, compare_tile,
                    &(comparison){count, signatures, table});
    vlp_machine_release(machine, learned);
    vlp_machine_release(machine, words);
    vlp_machine_release(machine, signatures);
    return vlp_machine_works(machine) ? table : NULL;
}
