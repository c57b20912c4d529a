#include "report.h"

enum { NAMES_BYTES = 900 };

/* The choices of "outcome" are "posed" and then the omissions, in their order. */
const vlp_column ERROR_COLUMNS[] = {
    {.key = "photograph", .help = "Its name", .type = VLP_COLUMN_VIEWS},
    {.key = "outcome",
     .help = "Whether it was posed, or why not",
     .choices = "posed|few-points|no-agreement|ambiguous|unsteady|contradicted|misplaced|damaged|"
                "no-features|"
                "no-matches|elsewhere",
     .type = VLP_COLUMN_CHOICE},
    {.key = "points", .help = "How many tie points it sees"},
    {.key = "error", .help = "Their mean distance from its keypoints, in pixels"},
    {.key = "focal", .help = "Its focal length, in pixels"},
    {0}};

static const char *const REASONS[OMISSIONS] = {
    [OMITTED_FEW_POINTS] = "too little in view is also seen by two posed photographs",
    [OMITTED_NO_AGREEMENT] = "no one pose fits the matches",
    [OMITTED_AMBIGUOUS] = "two different poses fit, as with a repeated pattern",
    [OMITTED_UNSTEADY] = "the matches lie in too small or flat a patch to fix the pose",
    [OMITTED_CONTRADICTED] = "most matches deny the best pose, as with a repeated pattern",
    [OMITTED_MISPLACED] = "few points hold the pose, and the GPS position denies it",
    [OMITTED_DAMAGED] = "the file cannot be read",
    [OMITTED_NO_FEATURES] = "there is too little detail, as in a blank or blurred picture",
    [OMITTED_NO_MATCHES] = "no other photograph shows the same",
    [OMITTED_ELSEWHERE] = "another place is shown, which no posed photograph overlaps"};

typedef struct view_error {
    int32_t points;
    double sum; /* of the distances in pixels */
} view_error;

typedef struct measuring {
    const sparse_model *model;
    view_error *errors; /* of each new view */
} measuring;

static void measure_view(const void *context, int index) {
    const measuring *work = context;
    const sparse_model *model = work->model;
    const int32_t *starts = &model->graph.node_starts[model->fixed_count + index];
    view_error error = {0};
    for (int at = starts[0]; at < starts[1]; at++) {
        const graph_node *node = &model->graph.nodes[at];
        if (node->point == NONE)
            continue;
        error.points++;
        error.sum += sqrt(node_error(model, node, model->points[node->point].place)) / node->weight;
    }
    work->errors[index] = error;
}

static void *write_column(vlp_machine *machine, const char *key, vlp_shape shape) {
    return vlp_machine_write(machine, "errors", 0, key, &shape, VLP_CPU);
}

static void write_table(const sparse_model *model, const view_error *errors, int count) {
    vlp_machine *machine = model->shop->machine;
    uint8_t *names = write_column(machine, "photograph", vlp_image_shape(count, count, 1, VLP_U8));
    int32_t *outcomes = write_column(machine, "outcome", vlp_list_shape(count, 1, VLP_I32));
    int32_t *points = write_column(machine, "points", vlp_list_shape(count, 1, VLP_I32));
    float *means = write_column(machine, "error", vlp_list_shape(count, 1, VLP_F32));
    float *focals = write_column(machine, "focal", vlp_list_shape(count, 1, VLP_F32));
    if (!vlp_machine_works(machine))
        return;
    memset(names, 0, (size_t)count * (size_t)count);
    for (int i = 0; i < count; i++) {
        const model_view *view = &model->views[model->fixed_count + i];
        names[(size_t)i * ((size_t)count + 1)] = 1;
        outcomes[i] = view->is_posed ? 0 : 1 + (int32_t)view->omitted;
        points[i] = errors[i].points;
        means[i] = errors[i].points ? (float)(errors[i].sum / errors[i].points) : NAN;
        focals[i] = view->is_posed ? (float)model->lenses[view->lens].camera.fx : NAN;
    }
}

/* Every one is named, in as many warnings as that takes. The host has named the damaged ones. */
static void name_omitted(const sparse_model *model, const view_list *views, omission reason) {
    vlp_run *run = model->shop->machine->run;
    char names[2 * NAMES_BYTES];
    size_t length = 0;
    for (int view = model->fixed_count; view < model->view_count; view++) {
        const view_ref *source = &views->list[view];
        if (!model->views[view].is_posed && model->views[view].omitted == reason)
            length += (size_t)snprintf(names + length, sizeof names - length, "%s%.*s",
                                       length ? ", " : "", NAMES_BYTES - 3,
                                       run->host->view_name(run, source->port, source->item));
        if (length >= NAMES_BYTES || (length && view == model->view_count - 1)) {
            vlp_warn(run, "left out, since %s: %s", REASONS[reason], names);
            length = 0;
        }
    }
}

static void name_all_omitted(const sparse_model *model, const view_list *views) {
    for (omission reason = 0; reason < OMISSIONS; reason++)
        if (reason != OMITTED_DAMAGED)
            name_omitted(model, views, reason);
}

static void report_metrics(const sparse_model *model, const view_error *errors, int count) {
    vlp_run *run = model->shop->machine->run;
    double sum = 0, sightings = 0, worst = 0;
    int lenses = 0, points = 0;
    for (int i = 0; i < count; i++) {
        sum += errors[i].sum;
        sightings += errors[i].points;
        worst = errors[i].points ? fmax(worst, errors[i].sum / errors[i].points) : worst;
    }
    for (int i = 0; i < model->point_count; i++)
        points += model->points[i].count > 0;
    const model_lens *commonest = NULL;
    for (int i = model->views[model->fixed_count].lens; i < model->lens_count; i++) {
        lenses += model->lenses[i].posed > 0;
        if (!commonest || model->lenses[i].posed > commonest->posed)
            commonest = &model->lenses[i];
    }
    run->host->metric(run, "photographs", count);
    run->host->metric(run, "posed", model->posed_count);
    run->host->metric(run, "lenses", lenses);
    run->host->metric(run, "focal_px", commonest ? commonest->camera.fx : NAN);
    run->host->metric(run, "points", points);
    run->host->metric(run, "error_px", sum / sightings);
    run->host->metric(run, "worst_view_error_px", worst);
}

void report_model(const sparse_model *model, const view_list *views, mapping_result result) {
    vlp_run *run = model->shop->machine->run;
    const int count = model->view_count - model->fixed_count;
    const measuring work = {model, workshop_take(model->shop, (size_t)count, sizeof(view_error))};
    if (!workshop_for(model->shop, count, measure_view, &work))
        return;
    if (result.next_group > 1 && !model->fixed_count)
        vlp_warn(run,
                 "the photographs show more than one place; the largest group that could be posed "
                 "has %d, and the next has %d",
                 model->posed_count, result.next_group);
    if (result.denied_pair != NONE) {
        const verified_pair *pair = &model->graph.found->pairs[result.denied_pair];
        const view_ref *a = &views->list[pair->first], *b = &views->list[pair->second];
        vlp_warn(
            run,
            "%s and %s match well, but not as they are posed. Unless they show a repeated pattern, "
            "part of the set is misplaced; more photographs between them would settle it",
            run->host->view_name(run, a->port, a->item),
            run->host->view_name(run, b->port, b->item));
    }
    name_all_omitted(model, views);
    report_metrics(model, work.errors, count);
    if (run->host->wanted(run, "errors"))
        write_table(model, work.errors, count);
}

void report_failure(const sparse_model *model, const view_list *views, mapping_result result) {
    vlp_machine *machine = model->shop->machine;
    vlp_run *run = machine->run;
    const char *name = run->host->input(run, "photos")->name;
    int readable = 0;
    for (int view = model->fixed_count; view < model->view_count; view++)
        readable += !model->graph.found->views[view].is_damaged;
    if (readable < (model->fixed_count ? 1 : 2)) {
        machine->status =
            vlp_fail(run, "%s has too few photographs: %d can be read", name, readable);
    } else if (model->fixed_count) {
        name_all_omitted(model, views);
        machine->status =
            vlp_fail(run, "no photograph of %s has enough overlap with two earlier ones of %s",
                     name, run->host->input(run, "from")->name);
    } else if (result.outcome == NO_PARALLAX) {
        machine->status = vlp_fail(run,
                                   "the photographs of %s are a pure pan: the camera turned but "
                                   "did not move, so they show no depth. Step aside between them",
                                   name);
    } else {
        machine->status = vlp_fail(
            run, "the photographs of %s have %s. Each should share most of its view with the next",
            name,
            result.outcome == NO_OVERLAP ? "no overlap: no two show the same details"
                                         : "too little overlap, or too little depth, to be posed");
    }
}
