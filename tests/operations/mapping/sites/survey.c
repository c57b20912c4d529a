#include "survey.h"

#include "frame/alignment.h"

typedef struct small_run {
    vlp_run run;
    survey *done;
    GHashTable *sizes; /* of the scratch that is held */
    size_t bytes;
    int patience, takings;
    char name[32];
    void (*work)(workshop *shop, void *context);
    void *context;
} small_run;

static void *take(vlp_run *run, size_t bytes, G_GNUC_UNUSED vlp_backend where) {
    small_run *own = (small_run *)run;
    own->takings--;
    if (!own->takings) {
        own->done->had_memory = false;
        return NULL;
    }
    void *data = g_aligned_alloc(1, bytes, 64);
    g_hash_table_insert(own->sizes, data, g_memdup2(&bytes, sizeof bytes));
    own->bytes += bytes;
    own->done->peak_bytes = MAX(own->done->peak_bytes, own->bytes);
    return data;
}

static void release(vlp_run *run, const void *data) {
    small_run *own = (small_run *)run;
    own->bytes -= *(size_t *)g_hash_table_lookup(own->sizes, data);
    g_hash_table_remove(own->sizes, data);
}

static bool progress(vlp_run *run, G_GNUC_UNUSED double fraction, G_GNUC_UNUSED const char *stage) {
    small_run *own = (small_run *)run;
    own->patience--;
    return own->patience != 0;
}

static void report(vlp_run *run, G_GNUC_UNUSED vlp_severity severity, const char *message) {
    g_string_append_printf(((small_run *)run)->done->warnings, "%s\n", message);
}

static void metric(G_GNUC_UNUSED vlp_run *run, G_GNUC_UNUSED const char *key,
                   G_GNUC_UNUSED double value) {}

static const char *view_name(vlp_run *run, G_GNUC_UNUSED const char *port, int64_t item) {
    small_run *own = (small_run *)run;
    g_snprintf(own->name, sizeof own->name, "view %d", (int)item);
    return own->name;
}

static void lead(vlp_crew *crew, void *context) {
    small_run *own = context;
    vlp_machine machine = {&own->run, VLP_OK};
    own->work(&(workshop){.machine = &machine, .crew = crew}, own->context);
    own->done->status = machine.status;
}

void survey_in_workshop(survey_options options, void (*work)(workshop *shop, void *context),
                        void *context, survey *done) {
    static const vlp_host HOST = {.size = sizeof HOST,
                                  .scratch = take,
                                  .release = release,
                                  .progress = progress,
                                  .report = report,
                                  .metric = metric,
                                  .view_name = view_name};
    *done = (survey){.had_memory = true, .warnings = g_string_new("")};
    small_run own = {.run = {sizeof(vlp_run), &HOST, VLP_CPU, MAX(options.threads, 1)},
                     .done = done,
                     .sizes = g_hash_table_new_full(NULL, NULL, g_aligned_free, g_free),
                     .patience = options.patience,
                     .takings = options.takings,
                     .work = work,
                     .context = context};
    const vlp_team team = vlp_team_of(&own.run);
    vlp_crew_run(&team, lead, &own);
    g_hash_table_unref(own.sizes);
}

typedef struct surveying {
    const site *made;
    survey_options options;
    survey done;
} surveying;

static void map_site(workshop *shop, void *context) {
    surveying *work = context;
    const int count = work->made->count, fixed = work->options.fixed_count;
    survey *done = &work->done;
    g_autofree view_ref *list = g_new(view_ref, count);
    for (int i = 0; i < count; i++)
        list[i] =
            (view_ref){"photos", i, i < fixed ? &work->made->truth[i] : &work->made->given[i], {0}};
    const view_list views = {list, count};
    sparse_model model = model_make(shop, &views, &work->made->found, fixed);
    done->result = model_map(&model, (vlp_stage){"Posing", 0, 1},
                             (growth_options){.most_views = count, .freedom = FREES_ALL});
    if (!workshop_works(shop))
        return;
    if (done->result.outcome == MAPPED && !fixed)
        done->is_placed =
            model_choose_frame(&model, &views, &work->options.control, done->result.freedom);
    done->posed_count = model.posed_count;
    done->views = g_memdup2(model.views, (size_t)count * sizeof *model.views);
    done->lenses = g_new(vlp_camera, count);
    for (int i = 0; i < count; i++)
        done->lenses[i] = *lens_of_view(&model, i);
    for (int i = 0; i < model.lens_count; i++)
        done->lens_count += model.lenses[i].posed > 0;
}

survey survey_site(const site *made, survey_options options) {
    surveying work = {.made = made, .options = options};
    survey_in_workshop(options, map_site, &work, &work.done);
    return work.done;
}

void survey_free(survey *done) {
    g_free(done->views);
    g_free(done->lenses);
    g_string_free(done->warnings, TRUE);
}

double survey_worst_error(const survey *done, const site *made, bool aligns) {
    point_match *matches = g_new(point_match, made->count);
    int count = 0;
    for (int i = 0; i < made->count; i++)
        if (done->views[i].is_posed) {
            memcpy(matches[count].from, done->views[i].pose.centre, sizeof matches->from);
            memcpy(matches[count].to, made->truth[i].centre, sizeof matches->to);
            matches[count++].weight = 1;
        }
    similarity move = {1, {1, 0, 0, 0, 1, 0, 0, 0, 1}, {0}};
    double worst = !aligns || similarity_fit(matches, count, NULL, &move) ? 0 : INFINITY;
    for (int i = 0; i < count; i++)
        worst = fmax(worst, alignment_miss(&move, &matches[i]));
    g_free(matches);
    return worst;
}
