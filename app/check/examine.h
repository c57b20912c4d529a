/* Puts an operation through its trials, most of which need it to run in a worker. */
#pragma once

#include "app/host/jobs/job.h"

typedef enum vlp_check {
    VLP_CHECK_DECLARATION,
    VLP_CHECK_SIZES,
    VLP_CHECK_WRITTEN,
    VLP_CHECK_REPEATS,
    VLP_CHECK_CANCELS,
    VLP_CHECK_BACKENDS,
    VLP_CHECK_COUNT
} vlp_check;

/* Each outweighs those before it. */
typedef enum vlp_verdict { VLP_SKIPPED, VLP_PASSED, VLP_FAULTY } vlp_verdict;

typedef struct vlp_finding {
    vlp_verdict verdict;
    char *detail; /* or NULL */
} vlp_finding;

typedef struct vlp_examination {
    /* Set these first. */
    const vlp_declaration *operation;
    vlp_runtime *runtime;
    int backend;    /* the only one to compare with the CPU, or VLP_AUTO_BACKEND for all */
    vlp_job *given; /* with the user's own inputs; NULL for made-up ones */
    const vlp_settings *settings; /* for those; NULL for the defaults */
    double tolerance;             /* as in vlp_criterion */
    bool (*keeps_going)(void *listener, double fraction, const char *stage);
    void *listener;

    vlp_finding findings[VLP_CHECK_COUNT];
} vlp_examination;

void vlp_examine(vlp_examination *examination);
void vlp_examination_clear(vlp_examination *examination);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(vlp_examination, vlp_examination_clear)
