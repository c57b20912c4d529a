/* The calls that tell the host something. */
#include "app/host/jobs/ports/views_output.h"
#include "app/host/values/placement.h"
#include "app/worker/client.h"

enum { PROGRESS_PERIOD_US = 5000 };

bool vlp_client_tell_progress(vlp_job *job, const vlp_progress *progress) {
    vlp_client *client = job->user;
    const gint64 now = g_get_monotonic_time();
    if (now - client->told_us < PROGRESS_PERIOD_US &&
        strcmp(progress->stage, client->told.stage) == 0)
        return true;
    client->told = *progress;
    client->told_us = now;
    const vlp_message call = {VLP_CALL_PROGRESS, progress->stage, .real = progress->fraction};
    return vlp_client_call(client, call).number;
}

/* A run that is as good as done need not stop, so a trial does not count such reports. */
static bool progress(vlp_run *run, double fraction, const char *stage) {
    vlp_client *client = vlp_state_of(run)->job->user;
    const vlp_trial *trial = &client->result.trial;
    if (trial->filler && fraction < 1 &&
        g_atomic_int_add(&client->reports, 1) + 1 == trial->stop_at)
        vlp_job_cancel(client->state->job);
    return vlp_state_of(run)->calls.progress(run, fraction, stage);
}

static void report(vlp_run *run, vlp_severity severity, const char *message) {
    vlp_client_call(vlp_client_of(run),
                    (vlp_message){VLP_CALL_REPORT, message ? message : "", .number = severity});
}

static void metric(vlp_run *run, const char *key, double value) {
    vlp_client_call(vlp_client_of(run), (vlp_message){VLP_CALL_METRIC, key, .real = value});
}

static void tally(vlp_run *run, const double *numbers, int32_t count) {
    if (count < 0 || (count && !numbers))
        vlp_state_of(run)->calls.tally(run, numbers, count); /* for its error */
    else
        vlp_client_call(vlp_client_of(run), (vlp_message){VLP_CALL_TALLY, .body = numbers,
                                                          .size = (size_t)count * sizeof *numbers});
}

static int64_t add_block(vlp_run *run, const char *port, const vlp_block *block) {
    vlp_block known = {0};
    if (block)
        memcpy(&known, block, MIN(block->size, sizeof known));
    const vlp_message call = {VLP_CALL_ADD_BLOCK, port, .body = &known, .size = sizeof known};
    return vlp_client_call(vlp_client_of(run), call).number;
}

static vlp_status place(vlp_run *run, const char *port, const vlp_placement *placement) {
    vlp_placement known = {.size = sizeof known};
    vlp_placement_copy(&known, placement);
    const vlp_message call = {VLP_CALL_PLACE, port, .body = &known, .size = sizeof known};
    return (vlp_status)vlp_client_call(vlp_client_of(run), call).number;
}

static int64_t add_view(vlp_run *run, const char *port, const vlp_camera *camera,
                        const char *source, int64_t source_item) {
    const vlp_camera known = vlp_posed_camera_copy(camera);
    const vlp_message call = {VLP_CALL_ADD_VIEW, port,           source,
                              source_item,       .body = &known, .size = sizeof known};
    return vlp_client_call(vlp_client_of(run), call).number;
}

static vlp_status share_frame(vlp_run *run, const char *port, const char *input) {
    const vlp_message call = {VLP_CALL_SHARE_FRAME, port, .part = input};
    return (vlp_status)vlp_client_call(vlp_client_of(run), call).number;
}

static bool preview(vlp_run *run, const char *port, const vlp_preview *shown) {
    if (shown && !vlp_preview_is_sound(shown))
        return vlp_state_of(run)->calls.preview(run, port, shown); /* for its error */
    const int64_t cameras = shown ? shown->camera_count : 0;
    g_autoptr(GString) body = g_string_new(NULL);
    for (int64_t index = 0; index < cameras; index++) {
        const vlp_camera known = vlp_posed_camera_copy(vlp_preview_camera(shown, index));
        g_string_append_len(body, (const char *)&known, sizeof known);
    }
    if (shown) {
        g_string_append_len(body, (const char *)shown->points,
                            3 * shown->point_count * (gssize)sizeof(float));
        g_string_append_len(body, (const char *)shown->colours, 3 * shown->point_count);
    }
    const vlp_message call = {VLP_CALL_PREVIEW, port, .number = cameras, .body = body->str,
                              .size = body->len};
    return vlp_client_call(vlp_client_of(run), call).number;
}

void vlp_client_add_reports(vlp_host *calls) {
    calls->progress = progress;
    calls->report = report;
    calls->metric = metric;
    calls->tally = tally;
    calls->add_block = add_block;
    calls->place = place;
    calls->add_view = add_view;
    calls->share_frame = share_frame;
    calls->preview = preview;
}
