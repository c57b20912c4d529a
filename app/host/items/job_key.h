/* The key of a job, from the values that it holds. Whatever made those, equal ones give one key. */
#pragma once

#include "app/host/store/basis.h"

/* Notes how the job's files stand, and reads none of them. */
vlp_origins vlp_origins_of_job(const vlp_job *job);
/* Reads all that the inputs hold. Refuses if a file has changed since the origins were noted. */
bool vlp_job_key(vlp_origins *origins, const vlp_job *job, vlp_key *key, GError **error);
/* The error of a job whose files have changed. Always false. */
bool vlp_job_refuse_change(const vlp_job *job, GError **error);
/* Gives `visit` each part of a scene in turn. */
bool vlp_scene_visit_parts(const vlp_scene *scene, void (*visit)(const vlp_array *, void *user),
                           void *user, GError **error);
