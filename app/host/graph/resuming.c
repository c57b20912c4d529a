#include "app/host/graph/resuming.h"

#include "app/host/items/job_key.h"
#include "app/host/items/work_folder.h"
#include "app/host/store/store.h"

/* NULL if it has none. That only costs time, so the job goes on. */
static const char *find_place(vlp_job *job, vlp_origins *origins, vlp_key *key) {
    return vlp_job_key(origins, job, key, NULL) ? vlp_work_folder_open(job->work, NULL) : NULL;
}

static bool resume(vlp_job *job, vlp_origins *origins) {
    vlp_key key;
    const char *folder = vlp_work_folder_exists(job->work) && vlp_job_choose_backend(job, NULL)
                             ? find_place(job, origins, &key)
                             : NULL;
    g_autoptr(vlp_result) result = folder ? vlp_store_load(folder, job->runtime, key) : NULL;
    if (!result || !vlp_origins_cover(origins, job, result) || !vlp_result_give(result, job))
        return false;
    g_autofree char *text =
        g_strdup_printf("%s: reusing its result from %s", job->operation->name, folder);
    if (job->on_notice)
        job->on_notice(job, text);
    return true;
}

static void keep(vlp_job *job, vlp_origins *origins) {
    vlp_key key;
    const char *folder = find_place(job, origins, &key);
    g_autoptr(vlp_result) result = folder ? vlp_result_of_job(job, key) : NULL;
    if (result)
        vlp_store_add(folder, result, NULL);
}

bool vlp_job_run_or_resume(vlp_job *job, double least_ms, GError **error) {
    vlp_origins origins = vlp_origins_of_job(job);
    const bool is_resumed = resume(job, &origins), done = is_resumed || vlp_job_run(job, error);
    if (done && !is_resumed && job->compute_ms >= least_ms)
        keep(job, &origins);
    vlp_origins_clear(&origins);
    return done;
}
