#include "app/viewer/model/document/messages.h"

#include "app/viewer/base/format.h"

enum { MAX_NOTICES = 5, MAX_LINES = 14 };

static void notice_clear(void *notice) {
    g_free(((vlp_notice *)notice)->text);
}

void vlp_messages_init(vlp_messages *messages, bool hides_errors) {
    *messages = (vlp_messages){.notices = g_array_new(FALSE, FALSE, sizeof(vlp_notice)),
                               .hides_errors = hides_errors};
    g_array_set_clear_func(messages->notices, notice_clear);
}

void vlp_messages_clear(vlp_messages *messages) {
    g_array_unref(messages->notices);
    g_clear_error(&messages->failure);
    g_free(messages->copied);
}

/* A traceback may be taller than the window. Standard error has it whole. */
static char *first_lines(const char *message) {
    g_autofree char *valid = g_utf8_make_valid(message, -1);
    g_auto(GStrv) lines = g_strsplit(valid, "\n", MAX_LINES + 1);
    if (g_strv_length(lines) > MAX_LINES) {
        g_free(lines[MAX_LINES]);
        lines[MAX_LINES] = g_strdup("…");
    }
    return g_strjoinv("\n", lines);
}

static void post(vlp_messages *messages, bool is_error, const char *message, int step) {
    GArray *notices = messages->notices;
    const vlp_notice notice = {is_error, first_lines(message), step};
    for (guint index = notices->len; index-- > 0;)
        if (strcmp(g_array_index(notices, vlp_notice, index).text, notice.text) == 0)
            g_array_remove_index(notices, index);
    if (notices->len == MAX_NOTICES)
        g_array_remove_index(notices, 0);
    g_array_append_val(notices, notice);
}

static void fail(vlp_messages *messages, const GError *error, int step) {
    if (g_error_matches(error, VLP_ERROR_DOMAIN, VLP_ERROR_CANCELLED))
        return;
    post(messages, true, error->message, step);
    if (!messages->failure)
        messages->failure = g_error_copy(error);
    if (!messages->hides_errors)
        (void)fprintf(stderr, "voxloupe: %s\n", error->message);
}

static void warn(vlp_messages *messages, const GPtrArray *warnings, int step) {
    for (guint index = 0; warnings && index < warnings->len; index++) {
        post(messages, false, warnings->pdata[index], step);
        (void)fprintf(stderr, "warning: %s\n", (const char *)warnings->pdata[index]);
    }
}

void vlp_messages_fail(vlp_messages *messages, const GError *error) {
    fail(messages, error, 0);
}

void vlp_messages_warn(vlp_messages *messages, const GPtrArray *warnings) {
    warn(messages, warnings, 0);
}

void vlp_messages_report_step(vlp_messages *messages, int step, const GPtrArray *warnings,
                              const GError *error) {
    for (guint index = messages->notices->len; index-- > 0;)
        if (g_array_index(messages->notices, vlp_notice, index).step == step)
            g_array_remove_index(messages->notices, index);
    warn(messages, warnings, step);
    if (error)
        fail(messages, error, step);
}

void vlp_messages_announce(vlp_messages *messages, const char *words, const char *path) {
    g_autofree char *name = vlp_path_text(path ? path : "");
    g_snprintf(messages->news, sizeof messages->news, "%s%s%s", words, path ? " " : "", name);
}

void vlp_messages_note_job(vlp_messages *messages, const vlp_job *job) {
    const bool in_seconds = job->compute_ms >= 2000;
    messages->backend = job->backend;
    messages->compute_ms = job->compute_ms;
    g_snprintf(messages->activity, sizeof messages->activity, "%s  ·  %s (%s)  ·  %.*f %s",
               job->operation->name, vlp_backend_name(job->backend),
               vlp_runtime_device(job->runtime, job->backend, NULL)->name,
               job->compute_ms < 10 ? 2 : in_seconds, job->compute_ms / (in_seconds ? 1000 : 1),
               in_seconds ? "s" : "ms");
}
