/* A job is one run of an operation: what to do, how far it is, and what came of it. jobs/job.h
 * runs it. */
#pragma once

#include "app/host/registry/setting.h"
#include "app/host/values/value.h"

enum { VLP_AUTO_BACKEND = -1, VLP_STAGE_BYTES = 64 };

typedef struct vlp_metric {
    char *key;
    double value;
    char
        *choice; /* the word for it, if the key is that of a choice left open by default; or NULL */
} vlp_metric;

GArray *vlp_metrics_new(void);
/* Replaces the one of that key, if there is any. */
void vlp_metrics_set(GArray *metrics, const char *key, double value, const char *choice);
/* NULL if there is none. `metrics` holds vlp_metric, or is NULL. */
const vlp_metric *vlp_metric_find(const GArray *metrics, const char *key);

static inline double vlp_metric_value(const GArray *metrics, const char *key) {
    const vlp_metric *metric = vlp_metric_find(metrics, key);
    return metric ? metric->value : NAN;
}

typedef struct vlp_progress {
    double fraction;
    char stage[VLP_STAGE_BYTES];
} vlp_progress;

/* How a worker tests a run for check-plugin, and what that showed. */
typedef struct vlp_trial {
    uint8_t filler; /* what memory starts out as; 0 for a usual run */
    int stop_at;    /* the report of progress, from 1, that is told to stop; 0 for none */
    int reports;    /* how many there were */
    bool declined;  /* the run's error is one that the plugin gave */
} vlp_trial;

typedef struct vlp_job vlp_job;

struct vlp_job {
    vlp_runtime *runtime;
    const vlp_declaration *operation;

    /* Set before it runs. */
    vlp_value *inputs[VLP_MAX_PORTS]; /* references that the job drops */
    vlp_settings settings;
    bool wanted[VLP_MAX_PORTS]; /* which optional outputs to make */
    int requested_backend;      /* a vlp_backend or VLP_AUTO_BACKEND */
    int threads;                /* 0 for all cores */
    /* If set, takes each item of the per-view outputs, which is then dropped. */
    bool (*on_item)(vlp_job *job, int64_t item, GError **error);
    /* If set, called on the operation's threads, one at a time. False cancels the job. */
    bool (*on_progress)(vlp_job *job, const vlp_progress *progress);
    /* If set, says which tuned variants may run, as in voxloupe/variants.h. */
    bool (*allows_variant)(vlp_job *job, const char *name);
    /* If set, is told on the run's thread what a long job expects, and what it reuses. */
    void (*on_notice)(vlp_job *job, const char *text);
    /* For an operation that works in items; see app/host/items. The job owns neither. */
    struct vlp_work_folder *work; /* NULL for a temporary one */
    struct vlp_peers *peers;      /* NULL to work alone */
    bool takes_previews;          /* somebody calls vlp_job_take_preview */
    void *user;
    vlp_trial trial;
    size_t sum_count; /* how many sums vlp_job_pool was given */

    /* Results. */
    vlp_value *outputs[VLP_MAX_PORTS];
    vlp_backend backend;
    bool rectified;      /* the outputs lie on a resampled image, not on the input */
    bool was_ended;      /* its worker would not stop when it was cancelled */
    bool was_cut_short;  /* it finished early, with what it had */
    double compute_ms;   /* without reading, saving, transfers and program builds */
    GArray *metrics;     /* of vlp_metric */
    GArray *tally;       /* of double */
    GPtrArray *warnings; /* of text */

    int64_t items_done, items_reused; /* by this process; from an earlier run */

    GMutex lock;
    vlp_progress progress;
    vlp_value *preview; /* that has not been taken */
    int preview_port;
    gint64 preview_due_us; /* when the next may come */
    gint cancelled;
    /* Atomic: the operation has asked whether to finish early; the user wants it to. */
    gint can_finish, should_finish;
};

vlp_job *vlp_job_new(vlp_runtime *runtime, const vlp_declaration *operation);
void vlp_job_free(vlp_job *job);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(vlp_job, vlp_job_free)

/* How many items each VLP_PER_VIEW output has. */
int64_t vlp_job_view_count(const vlp_job *job);
/* Drops the outputs, metrics and warnings of an earlier run. */
void vlp_job_clear_results(vlp_job *job);
/* It takes over the text. */
void vlp_job_warn_once(vlp_job *job, char *text);

/* These may be called from any thread while the job runs. */
void vlp_job_cancel(vlp_job *job);
/* False once the job is cancelled. */
bool vlp_job_report(vlp_job *job, const vlp_progress *progress);
vlp_progress vlp_job_progress(vlp_job *job);
/* Whether the last preview has been taken, and was long enough ago. */
bool vlp_job_wants_preview(vlp_job *job);
/* Takes over the value, which may be NULL. No other is wanted for at least so long. */
void vlp_job_give_preview(vlp_job *job, int port, vlp_value *value, gint64 pause_us);
/* What the output `port` held a moment ago, or NULL if there is nothing new. */
vlp_value *vlp_job_take_preview(vlp_job *job, int *port);
