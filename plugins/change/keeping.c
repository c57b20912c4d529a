#include "keeping.h"

enum { PORT_COUNT = 3, SETTING_COUNT = 4, ARRAY_COUNT = 13 };
static const char *const PORTS[PORT_COUNT] = {"views", "scene", "later"};
static const char *const SETTINGS[SETTING_COUNT] = {"window", "photographs", "shrink",
                                                    "least-agreement"};

/* Each input holds this one buffer, under the name of its port. So they were compared with one
 * another only if they all give the same address. */
typedef struct comparison {
    change_state work;
    double settings[SETTING_COUNT];
    vlp_backend backend;
} comparison;

typedef struct kept_array {
    const char *key;
    const void *data;
    vlp_backend where;
} kept_array;

static void list_arrays(const change_state *work, vlp_backend backend,
                        kept_array arrays[ARRAY_COUNT]) {
    arrays[0] = (kept_array){"probabilities", work->probabilities, backend};
    arrays[1] = (kept_array){"tones", work->tones, backend};
    arrays[2] = (kept_array){"supports", work->supports, backend};
    arrays[3] = (kept_array){"predictions", work->later.predictions, backend};
    arrays[4] = (kept_array){"shapes", work->shapes, backend};
    arrays[5] = (kept_array){"device views", work->later.photos.device_views, backend};
    arrays[6] = (kept_array){"cameras", work->later.photos.views, VLP_CPU};
    arrays[7] = (kept_array){"neighbours", work->later_neighbours, VLP_CPU};
    arrays[8] = (kept_array){"earlier cameras", work->earlier.photos.views, VLP_CPU};
    arrays[9] = (kept_array){"earlier colours", work->earlier.photos.colours, backend};
    arrays[10] = (kept_array){"earlier predictions", work->earlier.predictions, backend};
    arrays[11] = (kept_array){"earlier neighbours", work->earlier_neighbours, VLP_CPU};
    arrays[12] = (kept_array){"lights", work->lights, backend};
}

void comparison_keep(const change_state *work) {
    vlp_run *run = work->machine->run;
    comparison *made = vlp_machine_take(work->machine, sizeof *made, VLP_CPU);
    if (!made)
        return;
    *made = (comparison){.work = *work, .backend = run->backend};
    for (int index = 0; index < SETTING_COUNT; index++)
        made->settings[index] = vlp_number_or(run, SETTINGS[index], -1);
    kept_array arrays[ARRAY_COUNT];
    list_arrays(work, run->backend, arrays);
    for (int index = 0; index < ARRAY_COUNT; index++)
        if (arrays[index].data)
            run->host->keep(run, "views", arrays[index].key, arrays[index].data);
    for (int port = 0; port < PORT_COUNT; port++)
        if (run->host->input(run, PORTS[port]))
            run->host->keep(run, PORTS[port], PORTS[port], made);
}

static bool fits_the_run(const comparison *kept, vlp_run *run) {
    if (kept->backend != run->backend || !kept->work.shapes != !run->host->input(run, "later"))
        return false;
    for (int port = 1; port < PORT_COUNT; port++)
        if (run->host->input(run, PORTS[port]) &&
            run->host->kept(run, PORTS[port], PORTS[port], VLP_CPU) != kept)
            return false;
    for (int index = 0; index < SETTING_COUNT; index++)
        if (kept->settings[index] != vlp_number_or(run, SETTINGS[index], -1))
            return false;
    /* Asking for an array holds it for this run. Another run may have replaced it meanwhile. */
    kept_array arrays[ARRAY_COUNT];
    list_arrays(&kept->work, run->backend, arrays);
    for (int index = 0; index < ARRAY_COUNT; index++)
        if (arrays[index].data && run->host->kept(run, "views", arrays[index].key,
                                                  arrays[index].where) != arrays[index].data)
            return false;
    return true;
}

/* What no longer fits makes room for the next comparison. */
static void forget(vlp_machine *machine, const comparison *kept) {
    vlp_run *run = machine->run;
    const void *nothing = vlp_machine_take(machine, 1, VLP_CPU);
    kept_array arrays[ARRAY_COUNT];
    list_arrays(&kept->work, kept->backend, arrays);
    for (int index = 0; nothing && index < ARRAY_COUNT; index++)
        run->host->keep(run, "views", arrays[index].key, nothing);
}

bool comparison_recall(change_state *work) {
    vlp_machine *machine = work->machine;
    vlp_run *run = machine->run;
    const comparison *kept = run->host->kept(run, "views", "views", VLP_CPU);
    if (!kept)
        return false;
    if (!fits_the_run(kept, run)) {
        forget(machine, kept);
        return false;
    }
    const change_state *old = &kept->work;
    *work = (change_state){
        .machine = machine,
        .later = {.photos = old->later.photos, .predictions = old->later.predictions},
        .earlier = {.photos = old->earlier.photos, .predictions = old->earlier.predictions},
        .later_neighbours = old->later_neighbours,
        .earlier_neighbours = old->earlier_neighbours,
        .lights = old->lights,
        .tones = old->tones,
        .probabilities = old->probabilities,
        .supports = old->supports,
        .shapes = old->shapes,
        .notes = old->notes};
    work->later.photos.colours = NULL;
    work->later.photos.with_depth = NULL;
    work->earlier.photos.device_views = NULL;
    work->earlier.photos.with_depth = NULL;
    return true;
}
