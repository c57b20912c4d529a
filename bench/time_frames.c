/* Times every frame of the viewer while it opens files and runs a session's steps, and prints what
 * it measured as JSON. It asks for sixty frames a second, and orbits whatever is shown in 3D.
 *
 *   time-frames SECONDS FILE...
 *
 * A step that can finish early is asked to, once it could have for so many seconds. A time runs
 * from the start of the loop's turn until GL has finished the frame. */
#include "app/viewer/loop.h"
#include "app/viewer/model/lifecycle.h"
#include "app/viewer/model/steps/steps.h"
#include "scene/quantile.h"

#include <GL/glew.h>

enum { PERIOD_US = 16667, CALM_FRAMES = 10 };
static const double TURN = 0.004; /* sides of the canvas, in a frame */

typedef struct timing {
    double patience_s;
    gint64 begun_us, stoppable_us;
    GArray *times;
    json_t *longest; /* by what was going on */
    int calm, interims, interim_revision;
} timing;

static void note_frame(timing *state, const vlp_document *document, double ms) {
    const char *doing = document->job ? document->job->operation->name : "loading";
    g_array_append_val(state->times, ms);
    if (ms > json_number_value(json_object_get(state->longest, doing)))
        json_object_set_new(state->longest, doing, json_real(ms));
    const vlp_layer *selected = vlp_document_selected(document);
    if (selected && selected->is_preview && selected->revision != state->interim_revision) {
        state->interim_revision = selected->revision;
        state->interims++;
    }
}

static void stop_long_step(timing *state, const vlp_document *document, gint64 now) {
    if (!vlp_steps_can_finish(document))
        state->stoppable_us = now;
    else if ((double)(now - state->stoppable_us) > state->patience_s * G_USEC_PER_SEC)
        vlp_steps_finish_early(document);
}

static bool on_frame(vlp_viewer *viewer, void *listener) {
    timing *state = listener;
    vlp_document *document = &viewer->document;
    glFinish();
    const gint64 now = g_get_monotonic_time(), taken_us = now - state->begun_us;
    if (state->begun_us)
        note_frame(state, document, (double)taken_us / 1000);
    stop_long_step(state, document, now);
    const bool works = document->job || vlp_graph_next_step(document->graph);
    vlp_layer *focus = vlp_document_spatial_focus(document);
    if (focus && works)
        vlp_orbit_turn(&focus->orbit, TURN, 0);
    state->calm = vlp_viewer_is_busy(viewer) ? 0 : state->calm + 1;
    document->closing = state->calm == CALM_FRAMES || document->messages.failure;
    if (document->messages.failure)
        g_array_set_size(state->times, 0);
    g_usleep((gulong)MAX(PERIOD_US - taken_us, 0));
    state->begun_us = g_get_monotonic_time();
    return true;
}

int main(int count, char **words) {
    if (count < 3)
        return 2;
    g_autoptr(vlp_registry) registry = vlp_registry_load(NULL);
    g_autoptr(GArray) times = g_array_new(FALSE, FALSE, sizeof(double));
    json_auto_t *longest = json_object();
    timing state = {g_ascii_strtod(words[1], NULL), .times = times, .longest = longest};
    const vlp_viewer_request request = {.paths = (const char *const *)words + 2,
                                        .backend = VLP_AUTO_BACKEND,
                                        .max_results = VLP_USUAL_MAX_RESULTS,
                                        .on_frame = on_frame,
                                        .listener = &state};
    g_autoptr(GError) error = NULL;
    if (!vlp_viewer_run(registry, &request, &(vlp_viewer_report){0}, &error) || !times->len) {
        (void)fprintf(stderr, "%s\n", error ? error->message : "nothing was measured");
        return 1;
    }
    json_auto_t *report = json_pack(
        "{si si sf sO}", "frames", (int)times->len, "interims", state.interims, "slow_ms",
        vlp_quantile(&g_array_index(times, double, 0), times->len, 0.95), "longest_ms", longest);
    return json_dumpf(report, stdout, 0);
}
