#include "nearest.h"

#include "kernels.h"

searcher searcher_new(vlp_machine *machine) {
    const size_t job_bytes = SEARCH_MOST_JOBS * sizeof(search_job);
    const size_t answer_bytes = SEARCH_MOST_ANSWERS * sizeof(uint32_t);
    const vlp_backend backend = machine->run->backend;
    searcher search = {.machine = machine};
    search.jobs = vlp_machine_take(machine, job_bytes, VLP_CPU);
    search.device_jobs = vlp_machine_take(machine, job_bytes, backend);
    search.device_answers = vlp_machine_take(machine, answer_bytes, backend);
    if (backend != VLP_CPU)
        search.answers = vlp_machine_take(machine, answer_bytes, VLP_CPU);
    return search;
}

void searcher_release(searcher *search) {
    vlp_machine_release(search->machine, search->jobs);
    vlp_machine_release(search->machine, search->device_jobs);
    vlp_machine_release(search->machine, search->answers);
    vlp_machine_release(search->machine, search->device_answers);
}

bool searcher_add(searcher *search, search_job job) {
    if (!vlp_machine_works(search->machine) || search->job_count == SEARCH_MOST_JOBS ||
        search->answer_count + job.query_count > SEARCH_MOST_ANSWERS)
        return false;
    job.first_answer = search->answer_count;
    search->jobs[search->job_count++] = job;
    search->answer_count += job.query_count;
    search->most_queries = vlp_max(search->most_queries, job.query_count);
    return true;
}

void searcher_launch(searcher *search, vlp_stage stage, const uint8_t *queries,
                     const uint8_t *targets) {
    vlp_machine_upload(search->machine, search->device_jobs, 0, search->jobs,
                       (size_t)search->job_count * sizeof *search->jobs);
    vlp_machine_launch(
        search->machine, stage, &search_nearest_kernel, &(search_constants){0},
        &(search_memory){queries, targets, search->device_jobs, search->device_answers},
        (vlp_extent){SEARCH_ROW, (search->most_queries + SEARCH_ROW - 1) / SEARCH_ROW,
                     search->job_count});
}

const uint32_t *searcher_collect(searcher *search) {
    if (search->answers)
        vlp_machine_download(search->machine, search->answers, search->device_answers, 0,
                             (size_t)search->answer_count * sizeof *search->answers);
    search->job_count = search->answer_count = search->most_queries = 0;
    if (!vlp_machine_works(search->machine))
        return NULL;
    return search->answers ? search->answers : search->device_answers;
}

const uint8_t *descriptors_for_backend(vlp_machine *machine, const uint8_t *descriptors,
                                       int count) {
    if (machine->run->backend == VLP_CPU)
        return descriptors;
    return vlp_machine_copy(machine, descriptors, (size_t)vlp_max(count, 1) * DESCRIPTOR_SIZE);
}
