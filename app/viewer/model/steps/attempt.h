/* One attempt at a step, which takes its result from a store or else computes it. */
#pragma once

#include "app/host/graph/runner.h"
#include "app/viewer/model/document/document.h"

typedef struct vlp_attempt {
    vlp_step_run *run;
    int epoch;
    vlp_origins origins;
    vlp_checksums *checksums; /* NULL if it needs no key */
    char *stores[2];          /* to look in; each may be NULL */
    json_t *earlier_basis;
    bool is_reopened; /* a session has just named the step */

    /* From the job's thread. */
    gint computes;      /* atomic; once it is set, `reason` may be read */
    char *reason;       /* why a reopened step is computed */
    json_t *basis;      /* NULL if its result has no key */
    vlp_result *result; /* likewise */
    bool is_worth_keeping;
    const char *store; /* that the result came from, or NULL */

    bool has_told_reason;
} vlp_attempt;

/* These are as vlp_runner_begin and what follows it. */
vlp_attempt *vlp_attempt_begin(const vlp_document *document, vlp_node *step);
bool vlp_attempt_make(vlp_attempt *attempt, GError **error);
void vlp_attempt_end(vlp_document *document, vlp_attempt *attempt, vlp_node *step);
void vlp_attempt_free(void *memory);

/* Says why a reopened step is being computed, once that is known. */
void vlp_attempt_tell_reason(vlp_document *document, vlp_attempt *attempt);
