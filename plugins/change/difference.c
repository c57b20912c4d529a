/* The operation `difference`, which compares two scenes with no photographs. */
#include "operations.h"

#include "scenes/solids.h"
#include <common/util/quantiles.h>

/* An automatic spacing gives no more cores than about this, and an automatic reach is so many
 * spacings. */
enum { USUAL_CORES = 300000, USUAL_REACH = 100 };
enum { DISTANCE_COLUMNS = 8 };
static const char *const PORTS[2] = {"before", "after"};

static float choose_spacing(vlp_machine *machine, const space spaces[2]) {
    vlp_run *run = machine->run;
    double spacing = 0, least = 0;
    for (int side = 0; side < 2 && vlp_machine_works(machine); side++) {
        float edge;
        double area;
        cores_survey(&spaces[side], &edge, &area);
        if (!(edge > 0))
            machine->status = vlp_fail(run, "%s has no surface to compare",
                                       run->host->input(run, PORTS[side])->name);
        least = fmax(least, edge);
        /* A surface is about two leaves thick. */
        spacing = fmax(spacing, fmax(1.5 * edge, sqrt(area / 2 / USUAL_CORES)));
    }
    return (float)fmax(vlp_number_or(run, "spacing", spacing), least);
}

/* The spread of the distances, of which most are taken to lie on what has not changed. */
static float measure_registration(vlp_machine *machine, const scene_side *side) {
    vlp_run *run = machine->run;
    float *gaps = vlp_machine_take(machine, (size_t)side->cores.count * sizeof *gaps, VLP_CPU);
    size_t count = 0;
    for (int index = 0; gaps && index < side->cores.count; index++)
        if (!isnan(side->cores.list[index].outside))
            gaps[count++] = side->cores.list[index].outside;
    if (!count) {
        if (gaps)
            machine->status = vlp_fail(
                run,
                "%s and %s have no surface within --reach of one another; they must be in one "
                "frame, so pose the later photographs with pose --from",
                run->host->input(run, PORTS[0])->name, run->host->input(run, PORTS[1])->name);
        return 0;
    }
    run->host->metric(run, "unknown", 1 - (double)count / side->cores.count);
    run->host->metric(run, "bias", median_of_floats(gaps, count));
    for (size_t index = 0; index < count; index++)
        gaps[index] = fabsf(gaps[index]);
    const float spread = median_of_floats(gaps, count) / MEDIAN_DEVIATION;
    if (spread > 3 * side->spacing)
        vlp_warn(run, "most of the surfaces are about %.3g apart; are the scenes in one frame?",
                 spread);
    vlp_machine_release(machine, gaps);
    return spread;
}

/* Dark if unknown, pale within the level of detection, and beyond it red if risen or blue if sunk.
 */
static void paint_distance(const core *at, uint8_t rgb[3]) {
    const float levels = fabsf(at->outside) / at->detection;
    memset(rgb, isnan(levels) ? 70 : 200, 3);
    if (!(levels > 1))
        return;
    memset(rgb, (int)(30 + 130 / sqrtf(levels)), 3);
    rgb[at->outside > 0 ? 0 : 2] = 240;
}

static void write_surface(vlp_machine *machine, core_list cores, const double origin[3]) {
    vlp_run *run = machine->run;
    const vlp_shape places = {{cores.count}, 1, 3, VLP_F64},
                    colours = {{cores.count}, 1, 3, VLP_U8},
                    rows = {{cores.count, DISTANCE_COLUMNS}, 2, 1, VLP_F64};
    double *place = vlp_machine_write(machine, "points", 0, NULL, &places, VLP_CPU);
    uint8_t *colour = vlp_machine_write(machine, "points", 0, "colour", &colours, VLP_CPU);
    double *table = run->host->wanted(run, "distances")
                        ? vlp_machine_write(machine, "distances", 0, NULL, &rows, VLP_CPU)
                        : NULL;
    float *levels = vlp_machine_take(machine, (size_t)cores.count * sizeof *levels, VLP_CPU);
    if (!levels)
        return;
    double marked = 0;
    for (size_t index = 0; index < (size_t)cores.count; index++) {
        const core *at = &cores.list[index];
        const double row[DISTANCE_COLUMNS] = {origin[0] + at->point.x,
                                              origin[1] + at->point.y,
                                              origin[2] + at->point.z,
                                              at->normal.x,
                                              at->normal.y,
                                              at->normal.z,
                                              at->outside,
                                              at->detection};
        memcpy(place + 3 * index, row, 3 * sizeof *row);
        if (table)
            memcpy(table + DISTANCE_COLUMNS * index, row, sizeof row);
        paint_distance(at, colour + 3 * index);
        levels[index] = at->detection;
        marked += fabsf(at->outside) > at->detection;
    }
    run->host->metric(run, "detection", median_of_floats(levels, (size_t)cores.count));
    run->host->metric(run, "marked", marked / cores.count);
}

vlp_status difference_run(vlp_run *run) {
    vlp_machine machine = {run, VLP_OK};
    space spaces[2];
    const double *origin = spaces[0].scene.origin;
    for (int side = 0; side < 2; side++) {
        const vlp_stage stage = vlp_stage_step((vlp_stage){"Loading the scenes", 0, 0.2}, side, 2);
        spaces[side].scene = change_load_shape(&machine, stage, PORTS[side]);
        spaces[side].shift = origin_shift(spaces[side].scene.origin, origin);
    }
    const float spacing = choose_spacing(&machine, spaces);
    const float reach = (float)vlp_number_or(run, "reach", USUAL_REACH * spacing);
    scene_side sides[2] = {0};
    /* The earlier surface is needed only for what was removed. */
    for (int side = !wants_objects(run); side < 2; side++) {
        sides[side] = (scene_side){&spaces[side], &spaces[1 - side],
                                   cores_seed(&machine, &spaces[side], spacing), spacing, reach};
        distances_measure(&machine, vlp_stage_step((vlp_stage){"Measuring", 0.2, 0.8}, side, 2),
                          &sides[side]);
    }
    const float spread = measure_registration(&machine, &sides[1]);
    const float registration = (float)vlp_number_or(run, "registration", spread);
    for (int side = 0; side < 2; side++)
        distances_judge(&machine, vlp_stage_step((vlp_stage){"Measuring", 0.8, 0.9}, side, 2),
                        &sides[side], registration);
    if (!vlp_machine_works(&machine))
        return machine.status;
    run->host->metric(run, "spacing", spacing);
    run->host->metric(run, "registration", registration);
    write_surface(&machine, sides[1].cores, origin);
    if (wants_objects(run))
        things_write(&machine,
                     solids_find(&machine, (vlp_stage){"Finding objects", 0.9, 1}, sides, origin),
                     0);
    return machine.status;
}
