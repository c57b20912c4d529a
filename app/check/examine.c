#include "app/check/examine.h"

#include "app/check/difference.h"
#include "app/check/flaws.h"
#include "app/check/sample.h"

/* A friendly size comes first, and then those that trip up borders, vectors and groups. */
static const vlp_sample SAMPLES[] = {
    {64, 48, 3, VLP_U8, 0, true},  {97, 61, 1, VLP_U8, 0, false},  {1, 1, 1, VLP_U8, 0, false},
    {5, 5, 4, VLP_U8, 0, true},    {37, 1, 3, VLP_U16, 0, false},  {1, 37, 2, VLP_U8, 0, true},
    {33, 71, 3, VLP_F32, 1, true}, {47, 34, 1, VLP_U16, 2, false}, {259, 131, 3, VLP_U8, 0, false}};

enum { SEVERAL_THREADS = 3 };
/* What a user will hardly notice, when waiting for a run to be cancelled. */
static const double BRIEF_MS = 250;

typedef struct examiner {
    vlp_examination *of;
    GArray *backends; /* of vlp_backend: those that work here, the CPU first */
    GString *declined;
    char *reason; /* why the operation declined the first input that it did */
    int accepted;
    bool has_ended; /* by a run that went wrong, or by the user */
    double fraction;
    /* The rest are about the input that is being tried. */
    vlp_job *job;
    const char *label;
    gint64 deadline_us;
    bool is_overdue;
} examiner;

typedef enum ending { DONE, DECLINED, STOPPED, BROKEN } ending;

/* Takes over `detail`. A check keeps its worst verdict, with the first detail given for it. */
static void record(const examiner *in, vlp_check check, vlp_verdict verdict, char *detail) {
    vlp_finding *finding = &in->of->findings[check];
    if (verdict > finding->verdict || (verdict == finding->verdict && !finding->detail)) {
        g_free(finding->detail);
        *finding = (vlp_finding){verdict, detail};
    } else {
        g_free(detail);
    }
}

/* Takes over `fault`, which is NULL for a pass. */
static void record_fault(const examiner *in, vlp_check check, const char *circumstance,
                         char *fault) {
    g_autofree char *what = fault;
    record(in, check, fault ? VLP_FAULTY : VLP_PASSED,
           fault ? g_strdup_printf("%s on %s%s: %s", in->label, vlp_backend_name(in->job->backend),
                                   circumstance, what)
                 : NULL);
}

static bool on_progress(vlp_job *job, G_GNUC_UNUSED const vlp_progress *progress) {
    examiner *in = job->user;
    in->has_ended |= !in->of->keeps_going(in->of->listener, in->fraction, in->label);
    in->is_overdue = in->deadline_us && g_get_monotonic_time() > in->deadline_us;
    return !in->has_ended && !in->is_overdue;
}

/* Runs the job once. Unless the run is DONE, `message` says why not. */
static ending attempt(examiner *in, vlp_trial trial, int threads, vlp_results *results,
                      char **message) {
    vlp_job *job = in->job;
    /* A silent hang has its own message, so it is given the time to be found first. */
    const vlp_library *isolated = job->operation->isolated;
    const double limit_s = in->of->given || !isolated ? 0 : 2 * isolated->patience_s;
    in->deadline_us = limit_s > 0 ? g_get_monotonic_time() + (gint64)(limit_s * 1e6) : 0;
    in->is_overdue = false;
    job->trial = trial;
    job->threads = threads;
    g_autoptr(GError) error = NULL;
    if (vlp_job_run(job, &error)) {
        for (int port = 0; port < VLP_MAX_PORTS; port++)
            results->of[port] = g_steal_pointer(&job->outputs[port]);
        return DONE;
    }
    *message = in->is_overdue ? g_strdup_printf("it did not finish in %g s", limit_s)
                              : g_strdup(error->message);
    if (job->trial.declined || !isolated)
        return DECLINED;
    const bool stopped = g_error_matches(error, VLP_ERROR_DOMAIN, VLP_ERROR_CANCELLED);
    return stopped && trial.stop_at && !in->is_overdue ? STOPPED : BROKEN;
}

static char *difference(const examiner *in, const vlp_results *a, const vlp_results *b,
                        vlp_demand demand) {
    return vlp_results_difference(a, b, (vlp_criterion){demand, in->of->tolerance});
}

static void try_filler(examiner *in, const vlp_results *first) {
    g_auto(vlp_results) second = {0};
    char *fault = NULL;
    if (attempt(in, (vlp_trial){.filler = VLP_SECOND_FILLER}, SEVERAL_THREADS, &second, &fault) ==
        DONE)
        fault = difference(in, first, &second, VLP_WRITTEN);
    const char *circumstance = fault && second.of[0] ? "" : ", as fresh memory changes";
    if (!fault && in->of->findings[VLP_CHECK_REPEATS].verdict != VLP_FAULTY)
        fault = difference(in, first, &second, VLP_IDENTICAL);
    record_fault(in, VLP_CHECK_WRITTEN, circumstance, fault);
}

static void try_again(examiner *in, const vlp_results *first, int threads) {
    g_auto(vlp_results) second = {0};
    char *fault = NULL;
    const bool is_same = threads == SEVERAL_THREADS;
    if (attempt(in, (vlp_trial){.filler = VLP_FIRST_FILLER}, threads, &second, &fault) == DONE)
        fault = difference(in, first, &second, is_same ? VLP_IDENTICAL : VLP_ALIKE);
    record_fault(in, VLP_CHECK_REPEATS, is_same ? ", run twice" : ", with 3 threads and 1", fault);
}

static void try_stop(examiner *in, int report) {
    g_auto(vlp_results) results = {0};
    g_autofree char *message = NULL;
    const ending end = attempt(in, (vlp_trial){VLP_FIRST_FILLER, .stop_at = report},
                               SEVERAL_THREADS, &results, &message);
    g_autofree char *circumstance = g_strdup_printf(", stopped at its report %d", report);
    if (end == DONE && in->job->trial.reports < report)
        return;
    record_fault(in, VLP_CHECK_CANCELS, circumstance,
                 end == STOPPED ? NULL
                 : end == DONE
                     ? g_strdup("it went on; return VLP_CANCELLED once `progress` is false")
                     : g_steal_pointer(&message));
}

static void try_cancelling(examiner *in, int reports, double compute_ms) {
    if (!reports && compute_ms > BRIEF_MS)
        record_fault(
            in, VLP_CHECK_CANCELS, "",
            g_strdup_printf("it ran for %.1f s and never called `progress` with a fraction below 1",
                            compute_ms / 1000));
    else if (!reports)
        record(in, VLP_CHECK_CANCELS, VLP_SKIPPED,
               g_strdup("it is quick, and never calls `progress`"));
    if (reports > 0)
        try_stop(in, 1);
    if (reports > 1)
        try_stop(in, reports / 2 + 1);
}

/* The first run on a backend, and those that are compared with it. */
static ending try_backend(examiner *in, vlp_results *results, char **message) {
    const ending end =
        attempt(in, (vlp_trial){.filler = VLP_FIRST_FILLER}, SEVERAL_THREADS, results, message);
    if (end != DONE)
        return end;
    const int reports = in->job->trial.reports;
    double compute_ms = in->job->compute_ms;
    try_again(in, results, SEVERAL_THREADS);
    compute_ms = MIN(compute_ms, in->job->compute_ms);
    if (in->job->backend == VLP_CPU)
        try_again(in, results, 1);
    if (in->of->operation->isolated) {
        try_cancelling(in, reports, compute_ms);
        try_filler(in, results);
    } else {
        record(in, VLP_CHECK_WRITTEN, VLP_SKIPPED, g_strdup("it needs a worker"));
        record(in, VLP_CHECK_CANCELS, VLP_SKIPPED, g_strdup("it needs a worker"));
    }
    return DONE;
}

static void count_acceptance(examiner *in, ending end, const char *message) {
    in->accepted += end == DONE;
    if (end != DECLINED)
        return;
    g_string_append_printf(in->declined, "%s%s", in->declined->len ? ", " : "", in->label);
    in->reason = in->reason ? in->reason : g_strdup(message);
}

static void try_input(examiner *in) {
    g_auto(vlp_results) reference = {0};
    ending first = DONE;
    for (guint index = 0; !in->has_ended && index < in->backends->len; index++) {
        in->job->requested_backend = g_array_index(in->backends, vlp_backend, index);
        g_auto(vlp_results) results = {0};
        g_autofree char *message = NULL;
        const ending end = try_backend(in, index ? &results : &reference, &message);
        g_autofree char *against = g_strconcat(
            " against ", vlp_backend_name(g_array_index(in->backends, vlp_backend, 0)), NULL);
        if (end == BROKEN) {
            record_fault(in, VLP_CHECK_SIZES, "", g_steal_pointer(&message));
            in->has_ended = true;
        } else if (index == 0) {
            count_acceptance(in, first = end, message);
        } else if (end != first) {
            record_fault(in, VLP_CHECK_BACKENDS, against,
                         message ? g_steal_pointer(&message) : g_strdup("only this one takes it"));
        } else if (end == DONE) {
            record_fault(in, VLP_CHECK_BACKENDS, against,
                         difference(in, &results, &reference, VLP_ALIKE));
        }
    }
}

static void try_job(examiner *in, vlp_job *job, const char *label) {
    in->job = job;
    in->label = label;
    job->user = in;
    job->on_progress = on_progress;
    try_input(in);
    job->user = NULL;
}

static void try_samples(examiner *in) {
    for (size_t index = 0; !in->has_ended && index < G_N_ELEMENTS(SAMPLES); index++) {
        const vlp_sample *sample = &SAMPLES[index];
        g_autoptr(vlp_job) job = vlp_job_new(in->of->runtime, in->of->operation);
        g_autofree char *label = g_strdup_printf("%d×%d×%d %s", sample->width, sample->height,
                                                 sample->channels, vlp_type_name(sample->type));
        g_autoptr(GError) error = NULL;
        if (in->of->settings)
            job->settings = *in->of->settings;
        in->fraction = (double)index / (double)G_N_ELEMENTS(SAMPLES);
        if (vlp_sample_fill(job, sample, &error))
            try_job(in, job, label);
        else
            record(in, VLP_CHECK_SIZES, VLP_FAULTY, g_strconcat(label, ": ", error->message, NULL));
    }
}

/* Gives what there is to say of the backends: which are tried, and why the others are not. */
static char *choose_backends(examiner *in) {
    g_autoptr(GString) tried = g_string_new(NULL), absent = g_string_new(NULL);
    for (vlp_backend backend = VLP_CPU; backend <= VLP_OPENCL; backend++) {
        g_autoptr(GError) error = NULL;
        const bool is_asked = in->of->backend == VLP_AUTO_BACKEND || backend == VLP_CPU ||
                              (int)backend == in->of->backend;
        if (!is_asked || !in->of->operation->run[backend])
            continue;
        if (vlp_runtime_device(in->of->runtime, backend, &error)) {
            g_string_append_printf(tried, "%s%s", tried->len ? ", " : "",
                                   vlp_backend_name(backend));
            g_array_append_val(in->backends, backend);
        } else {
            g_string_append_printf(absent, "; %s", error->message);
        }
    }
    return g_strconcat(in->backends->len == 1 ? "only " : "", tried->len ? tried->str : "none",
                       absent->str, NULL);
}

static void sum_up_sizes(const examiner *in) {
    const char *advice = in->of->given ? "" : "; name inputs of your own after the operation";
    if (!in->accepted && in->reason)
        record(in, VLP_CHECK_SIZES, VLP_FAULTY,
               g_strdup_printf("it declined every input (%s)%s", in->reason, advice));
    else if (!in->backends->len)
        record(in, VLP_CHECK_SIZES, VLP_FAULTY, g_strdup("none of its backends works here"));
    else if (in->of->given)
        record(in, VLP_CHECK_SIZES, VLP_SKIPPED, g_strdup("only the given inputs were tried"));
    else if (in->reason)
        record(in, VLP_CHECK_SIZES, VLP_PASSED,
               g_strdup_printf("it took %d of %zu inputs, and declined %s (%s)", in->accepted,
                               G_N_ELEMENTS(SAMPLES), in->declined->str, in->reason));
    else
        record(in, VLP_CHECK_SIZES, VLP_PASSED,
               g_strdup_printf("it took all %d inputs", in->accepted));
}

void vlp_examine(vlp_examination *examination) {
    g_autoptr(GArray) backends = g_array_new(FALSE, FALSE, sizeof(vlp_backend));
    g_autoptr(GString) declined = g_string_new(NULL);
    examiner in = {examination, backends, .declined = declined};
    char *flaw = vlp_declaration_flaw(examination->operation);
    record(&in, VLP_CHECK_DECLARATION, flaw ? VLP_FAULTY : VLP_PASSED, flaw);
    char *listed = choose_backends(&in);
    if (examination->given)
        try_job(&in, examination->given, "the given input");
    else
        try_samples(&in);
    sum_up_sizes(&in);
    record(&in, VLP_CHECK_BACKENDS, examination->findings[VLP_CHECK_BACKENDS].verdict, listed);
    g_free(in.reason);
}

void vlp_examination_clear(vlp_examination *examination) {
    for (int check = 0; check < VLP_CHECK_COUNT; check++)
        g_free(examination->findings[check].detail);
}
