/* Nearest descriptors, for a batch of jobs in one launch. */
#pragma once

#include "answer.h"

#include <voxloupe/machine.h>

enum { SEARCH_MOST_JOBS = 1024, SEARCH_MOST_ANSWERS = 1 << 21 };

/* A batch and its memory. Its fields are private, but for `jobs`. */
typedef struct searcher {
    vlp_machine *machine;
    search_job *jobs, *device_jobs;
    uint32_t *answers, *device_answers;
    int32_t job_count, answer_count, most_queries;
} searcher;

searcher searcher_new(vlp_machine *machine);
void searcher_release(searcher *search);

/* Adds a job, and sets its `first_answer`. False if the batch is full. An empty one holds any job
 * of up to SEARCH_MOST_ANSWERS queries and SEARCH_MOST_TARGETS targets. */
bool searcher_add(searcher *search, search_job job);

/* Queues the batch. Both arrays of descriptors are on the run's backend. */
void searcher_launch(searcher *search, vlp_stage stage, const uint8_t *queries,
                     const uint8_t *targets);

/* Waits for it, and gives the packed answers on the CPU, or NULL after a failure. They and `jobs`
 * last until the next job is added, which starts another batch. */
const uint32_t *searcher_collect(searcher *search);

/* Descriptors as the run's backend can read them: themselves, or a copy. */
const uint8_t *descriptors_for_backend(vlp_machine *machine, const uint8_t *descriptors, int count);
