/* Runs the steps of a graph. A single command is a graph of one step and any that prepare its
 * inputs, a folder is such a graph for each set of files, and a session or the viewer has any
 * number of steps.
 *
 * vlp_runner_run takes a whole graph from start to end. The viewer and folders instead take a step
 * at a time, so that the slow part can be on another thread:
 *
 *     run = vlp_runner_begin(&runner, graph, step);   on the graph's thread
 *     vlp_step_run_compute(run, &error);              on any thread; the graph may change meanwhile
 *     vlp_step_run_end(run, step);                    on the graph's thread, after a success
 *     vlp_step_run_free(run);
 *
 * While it computes, any thread may call vlp_job_cancel or vlp_job_progress on run->job. */
#pragma once

#include "app/host/graph/outputs.h"
#include "app/host/items/peers.h"
#include "app/host/items/work_folder.h"

typedef struct vlp_step_run vlp_step_run;

typedef struct vlp_runner {
    vlp_runtime *runtime;
    int backend; /* a vlp_backend or VLP_AUTO_BACKEND */
    int threads; /* 0 for all cores */
    int repeat;  /* if not 0, `compute_ms` is the median of so many runs after a warm-up */

    /* The rest may be NULL. These two are as in vlp_job. */
    vlp_work_folder *work;
    vlp_peers *peers;
    void (*on_notice)(const vlp_step_run *run, const char *text);
    /* This one is told what a file's reader warned of, which may be NULL. */
    void (*on_opened)(const GPtrArray *warnings);
    /* Called on the operation's threads, one at a time. False cancels the step. */
    bool (*on_progress)(const vlp_step_run *run, const vlp_progress *progress);
    /* Called by vlp_runner_run when a step has been computed and saved, or has failed. */
    void (*on_finished)(const vlp_step_run *run, bool succeeded);
    /* Asked between pieces of work. False, with an error, stops it. */
    bool (*may_continue)(GError **error);
    void *listener; /* for those functions to use */
} vlp_runner;

struct vlp_step_run {
    vlp_runner runner;
    int step;          /* the id of its node */
    const char *visit; /* likewise */
    vlp_job *job;      /* holds the inputs, and afterwards the results and warnings */
    /* For each input, whether it is a file that was opened before its port was known, and the
     * filter to read it with if the port would read it otherwise. */
    struct {
        bool is_provisional;
        vlp_view_filter filter;
    } files[VLP_MAX_PORTS];

    /* The caller may set these before computing. */
    size_t index, count;  /* its place among the runs that share a progress bar */
    bool is_resumable;    /* it makes views for a later step, which the work folder may keep */
    vlp_outputs *outputs; /* if set, each view is staged there and dropped as soon as it is made */
};

/* Opens a node that is a file, unless it is open. */
bool vlp_runner_open(const vlp_runner *runner, vlp_node *file, GError **error);
bool vlp_runner_open_inputs(const vlp_runner *runner, const vlp_graph *graph, const vlp_node *step,
                            GError **error);
/* A job with the step's settings, but with no inputs. */
vlp_job *vlp_runner_job(const vlp_runner *runner, const vlp_node *step);

/* Marks the step as running. Its run takes the values that its inputs have now and a copy of the
 * runner, and also makes the optional outputs that other steps take. */
vlp_step_run *vlp_runner_begin(const vlp_runner *runner, const vlp_graph *graph, vlp_node *step);
/* First reads a file again if it was opened as another kind than its port would read it as, so that
 * the viewer, a session and a single command all give the same result. */
bool vlp_step_run_compute(vlp_step_run *run, GError **error);
/* Gives the step the results. A step that has become due again meanwhile stays so. */
void vlp_step_run_end(const vlp_step_run *run, vlp_node *step);
void vlp_step_run_free(vlp_step_run *run);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(vlp_step_run, vlp_step_run_free)

/* Runs and saves the steps of `plan`, which is from vlp_outputs_plan, until one fails. A file is
 * opened just before its first reader, and every value is dropped after its last. */
bool vlp_runner_run(const vlp_runner *runner, vlp_graph *graph, const GPtrArray *plan,
                    GError **error);
