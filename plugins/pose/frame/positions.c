#include "positions.h"

#include "../mapping/finish.h"
#include "alignment.h"
#include "up.h"

enum { LEAST_FOR_ADJUSTING = 8, ROUNDS = 3, MOST_NAMED = 5, FIRM_POINTS = 30 };
/* Positions give a frame if their error is below this share of their extent, and can straighten
 * the model if it is below the second. */
static const double USABLE_SHARE = 0.6, STRAIGHTENING_SHARE = 0.15;
/* In metres: what GPS is taken to need to give a scale if it states no accuracy, and the least
 * error of a blunder or of any position. */
static const double USUAL_GPS_EXTENT = 2, LEAST_GPS_BLUNDER = 1, LEAST_ERROR = 0.005;

typedef struct placing {
    sparse_model *model;
    const view_list *views;
    bool is_gps;
    int count;
    int32_t *owners;
    point_match *fixes;
    double stated; /* their mean accuracy on the map */
    alignment fitted;
} placing;

static void list_fixes(placing *work) {
    for (int view = 0; view < work->model->view_count; view++) {
        const vlp_camera *camera = work->model->views[view].given;
        if (!work->model->views[view].is_posed || camera->position_source == VLP_NO_POSITION)
            continue;
        work->is_gps = camera->position_source == VLP_GPS_POSITION;
        memcpy(work->fixes[work->count].to, camera->position, sizeof camera->position);
        work->owners[work->count++] = view;
        work->stated += (camera->accuracy[0] - work->stated) / work->count;
    }
}

/* Cheap receivers' heights drift, and fitting all three axes to them would tilt the site. */
static bool fit(placing *work) {
    for (int i = 0; i < work->count; i++)
        memcpy(work->fixes[i].from, work->model->views[work->owners[i]].pose.centre,
               sizeof work->fixes[i].from);
    double up[3] = {0, 0, 1};
    alignment *fitted = &work->fitted;
    if (!alignment_fit(work->fixes, work->count, up,
                       fmax(work->is_gps ? LEAST_GPS_BLUNDER : 10 * LEAST_ERROR, 3 * work->stated),
                       fitted))
        return false;
    if (!work->is_gps)
        return true;
    estimate_up(work->model, work->fixes, work->count, up);
    fitted->move = level_fit(work->fixes, work->count, up);
    alignment_measure(work->fixes, work->count, fitted);
    return fitted->move.scale > 0 && fitted->error_across < USABLE_SHARE * fitted->extent_across &&
           fitted->extent_across > (work->stated > 0 ? work->stated : USUAL_GPS_EXTENT);
}

/* The errors that were found stand in for a stated accuracy that is too hopeful. */
static bool set_priors(const placing *work) {
    const alignment *fitted = &work->fitted;
    const double errors[2] = {fitted->error_across, fitted->error_up};
    bool is_good[2];
    for (int i = 0; i < 2; i++)
        is_good[i] = errors[i] < STRAIGHTENING_SHARE * fitted->extent_across &&
                     fitted->used >= LEAST_FOR_ADJUSTING;
    for (int i = 0; i < work->count; i++) {
        const double *stated = work->model->views[work->owners[i]].given->accuracy;
        place_prior *prior = &work->model->views[work->owners[i]].prior;
        for (int axis = 0; axis < 3; axis++) {
            const int kind = axis / 2;
            prior->place[axis] = work->fixes[i].to[axis];
            prior->weights[axis] = work->fixes[i].weight * is_good[kind] /
                                   fmax(fmax(errors[kind], stated[kind]), LEAST_ERROR);
        }
    }
    return is_good[0] || is_good[1];
}

static void report(const placing *work) {
    vlp_run *run = work->model->shop->machine->run;
    const alignment *fitted = &work->fitted;
    const char *source = work->is_gps ? "GPS position" : "listed position";
    for (int i = 0, named = 0; i < work->count && named < MOST_NAMED; i++) {
        const view_ref *view = &work->views->list[work->owners[i]];
        if (work->fixes[i].weight > 0)
            continue;
        vlp_warn(run, "the %s of %s is %.3g m from its pose, and was not used", source,
                 run->host->view_name(run, view->port, view->item),
                 alignment_miss(&fitted->move, &work->fixes[i]));
        named++;
        if (named == MOST_NAMED && work->count - fitted->used > named)
            vlp_warn(run, "nor were those of %d more", work->count - fitted->used - named);
    }
    if (work->is_gps && fitted->error_up > 0.2 * fitted->extent_across)
        vlp_warn(run,
                 "the GPS heights are %.0f m off the photographs', so up was taken from the "
                 "cameras and heights are only relative",
                 fitted->error_up);
    run->host->metric(run, "positions_used", fitted->used);
    run->host->metric(run, "position_error_m", fitted->error_across);
    run->host->metric(run, "height_error_m", fitted->error_up);
}

/* Where GPS and a pose disagree, the pose is believed only if enough tracks confirm it. */
static void drop_misplaced(placing *work) {
    int kept = 0;
    for (int i = 0; i < work->count; i++) {
        const int view = work->owners[i];
        if (work->is_gps && work->fixes[i].weight == 0 &&
            points_of_view(work->model, view, 3) < FIRM_POINTS) {
            model_drop_view(work->model, view);
            work->model->views[view].omitted = OMITTED_MISPLACED;
        } else {
            work->fixes[kept] = work->fixes[i];
            work->owners[kept++] = view;
        }
    }
    work->count = kept;
}

static bool place(placing *work, lens_freedom freedom) {
    vlp_run *run = work->model->shop->machine->run;
    list_fixes(work);
    if (!fit(work)) {
        if (work->count)
            vlp_warn(run,
                     "the %s of the %d posed photographs that have one are too few, or too close "
                     "together for their errors, to give a scale; the unit is arbitrary",
                     work->is_gps ? "GPS positions" : "listed positions", work->count);
        return false;
    }
    model_move(work->model, &work->fitted.move);
    for (int round = 0; round < ROUNDS && set_priors(work); round++) {
        model_polish(work->model, freedom);
        placing again = *work;
        if (!fit(&again))
            break;
        *work = again;
        model_move(work->model, &work->fitted.move);
    }
    drop_misplaced(work);
    report(work);
    return true;
}

bool place_by_positions(sparse_model *model, const view_list *views, lens_freedom freedom) {
    workshop *shop = model->shop;
    const int mark = shop->held_count;
    placing work = {.model = model,
                    .views = views,
                    .owners = workshop_take(shop, (size_t)model->view_count, sizeof(int32_t)),
                    .fixes = workshop_take(shop, (size_t)model->view_count, sizeof(point_match))};
    const bool placed = workshop_works(shop) && place(&work, freedom);
    workshop_release(shop, mark);
    return placed;
}
