/* Drives the viewer with made-up mouse events, and prints what it measured as JSON.
 *
 *   drive-viewer WIDTH HEIGHT COUNT orbit FILE...
 *   drive-viewer WIDTH HEIGHT COUNT idle FILE...
 *   drive-viewer WIDTH HEIGHT COUNT OPERATION:SLIDER FILE...
 *
 * A time runs from a movement of the mouse until GL has finished the frame that shows its effect.
 */
#include "app/viewer/loop.h"
#include "scene/io/json.h"
#include "scene/quantile.h"

#include <GL/glew.h>
#include <time.h>
#include <unistd.h>

enum { FIRST_FILE = 5, WARM_UP = 20, CALM_FRAMES = 5, ORBIT_STEP = 5, SLIDER_STEPS = 30 };

typedef enum phase { LOADING, UNFOLDING, PRESSING, MOVING, RESTING } phase;

typedef struct drive {
    const char *slider; /* NULL to orbit */
    bool idles;
    int count, moves, calm, revision;
    phase phase;
    vlp_point start, at;
    gint64 moved_us;
    clock_t timed_since;
    GArray *times, *rays;
    json_t *report;
} drive;

static void move_to(drive *state, float x, float y) {
    state->at = (vlp_point){x, y};
    SDL_PushEvent(&(SDL_Event){.motion = {.type = SDL_MOUSEMOTION, .x = (int)x, .y = (int)y}});
}

static void use_button(const drive *state, Uint32 type) {
    SDL_PushEvent(&(SDL_Event){.button = {.type = type,
                                          .button = SDL_BUTTON_LEFT,
                                          .x = (int)state->at.x,
                                          .y = (int)state->at.y}});
}

static bool press_on(drive *state, const char *name, float share) {
    int count;
    const vlp_landmark *marks = vlp_ui_landmarks(&count);
    for (const vlp_landmark *mark = marks; mark < marks + count; mark++)
        if (strcmp(mark->name, name) == 0) {
            move_to(state, mark->least.x + share * (mark->most.x - mark->least.x),
                    (mark->least.y + mark->most.y) / 2);
            state->start = state->at;
            use_button(state, SDL_MOUSEBUTTONDOWN);
            return true;
        }
    return false;
}

static double resident_mib(void) {
    g_autofree char *text = NULL;
    g_file_get_contents("/proc/self/statm", &text, NULL, NULL);
    const char *pages = text ? strchr(text, ' ') : NULL;
    return pages ? g_ascii_strtod(pages, NULL) * (double)sysconf(_SC_PAGESIZE) / (1 << 20) : NAN;
}

static void note(const drive *state, const char *key, double number) {
    json_object_set_new(state->report, key, vlp_json_number(number));
}

static void note_quantile(const drive *state, const char *key, GArray *numbers, double share) {
    note(state, key, vlp_quantile(&g_array_index(numbers, double, 0), numbers->len, share));
}

static void finish(const drive *state, vlp_viewer *viewer) {
    note_quantile(state, "median_ms", state->times, 0.5);
    note_quantile(state, "slow_ms", state->times, 0.95);
    note_quantile(state, "fewest_rays", state->rays, 0);
    note_quantile(state, "usual_rays", state->rays, 0.5);
    note(state, "processor_ms",
         1000.0 * (double)(clock() - state->timed_since) / CLOCKS_PER_SEC / state->count);
    note(state, "last_mib", resident_mib());
    note(state, "compute_ms", viewer->document.messages.compute_ms);
    json_object_set_new(state->report, "transfer", json_string(viewer->canvas.transfer));
    viewer->document.closing = true;
}

static void keep_moving(drive *state, vlp_viewer *viewer) {
    const vlp_layer *layer = vlp_document_selected(&viewer->document);
    const int revision = state->slider ? layer->revision : viewer->view3d.scenes.serial;
    if (state->moves && revision == state->revision)
        return;
    glFinish();
    const vlp_texture *image = &vlp_drawable_of(&viewer->view3d, layer)->picture.image;
    const double ms = (double)(g_get_monotonic_time() - state->moved_us) / 1000,
                 rays = (double)image->width * image->height;
    if (state->moves == WARM_UP) {
        note(state, "first_mib", resident_mib());
        state->timed_since = clock();
    }
    if (state->moves > WARM_UP) {
        g_array_append_val(state->times, ms);
        g_array_append_val(state->rays, rays);
    }
    if (state->moves++ == WARM_UP + state->count)
        finish(state, viewer);
    const int offset = state->slider ? 1 + state->moves % SLIDER_STEPS : ORBIT_STEP * state->moves;
    state->revision = revision;
    state->moved_us = g_get_monotonic_time();
    move_to(state, state->start.x + (float)offset, state->start.y);
}

static Uint32 wake(G_GNUC_UNUSED Uint32 interval, G_GNUC_UNUSED void *unused) {
    SDL_PushEvent(&(SDL_Event){.type = SDL_MOUSEMOTION});
    return 0;
}

static void begin(drive *state, vlp_viewer *viewer) {
    if (state->phase == PRESSING) {
        state->phase = MOVING;
    } else if (state->idles) {
        state->phase = RESTING;
        state->timed_since = clock();
        state->moved_us = g_get_monotonic_time();
        SDL_InitSubSystem(SDL_INIT_TIMER);
        SDL_AddTimer(1000 * (Uint32)state->count, wake, NULL);
    } else if (press_on(state, state->slider ? state->slider : "canvas",
                        state->slider ? 0.3F : 0.5F)) {
        state->phase = PRESSING;
    } else if (state->phase == LOADING && press_on(state, "Advanced", 0.5F)) {
        use_button(state, SDL_MOUSEBUTTONUP);
        state->phase = UNFOLDING;
    } else {
        viewer->document.closing = true;
    }
}

static bool on_frame(vlp_viewer *viewer, void *listener) {
    drive *state = listener;
    const double passed_s = (double)(g_get_monotonic_time() - state->moved_us) / G_USEC_PER_SEC;
    viewer->document.closing |= viewer->document.messages.failure != NULL;
    if (state->phase == RESTING && passed_s >= 0.99 * state->count) {
        note(state, "core_share",
             (double)(clock() - state->timed_since) / CLOCKS_PER_SEC / passed_s);
        viewer->document.closing = true;
    } else if (state->phase == MOVING) {
        keep_moving(state, viewer);
    } else if (state->phase != RESTING) {
        state->calm = vlp_viewer_is_busy(viewer) ? 0 : state->calm + 1;
        if (state->calm == CALM_FRAMES) {
            state->calm = 0;
            begin(state, viewer);
        }
        return state->phase != RESTING && !vlp_viewer_is_busy(viewer);
    }
    return false;
}

int main(int count, char **words) {
    if (count <= FIRST_FILE)
        return 2;
    g_autoptr(vlp_registry) registry = vlp_registry_load(NULL);
    g_auto(GStrv) task = g_strsplit(words[4], ":", 2);
    g_autoptr(GArray) times = g_array_new(FALSE, FALSE, sizeof(double)),
                      rays = g_array_new(FALSE, FALSE, sizeof(double));
    json_auto_t *report = json_object();
    drive state = {.slider = task[1],
                   .idles = strcmp(task[0], "idle") == 0,
                   .count = (int)strtol(words[3], NULL, 10),
                   .times = times,
                   .rays = rays,
                   .report = report};
    const vlp_viewer_request request = {.paths = (const char *const *)words + FIRST_FILE,
                                        .run = vlp_registry_find(registry, task[0]),
                                        .backend = VLP_AUTO_BACKEND,
                                        .max_results = VLP_USUAL_MAX_RESULTS,
                                        .width = (int)strtol(words[1], NULL, 10),
                                        .height = (int)strtol(words[2], NULL, 10),
                                        .on_frame = on_frame,
                                        .listener = &state};
    g_autoptr(GError) error = NULL;
    if (!vlp_viewer_run(registry, &request, &(vlp_viewer_report){0}, &error) ||
        !json_object_size(report)) {
        (void)fprintf(stderr, "%s\n", error ? error->message : "nothing was measured");
        return 1;
    }
    return json_dumpf(report, stdout, 0);
}
