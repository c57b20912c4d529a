#include "thing.h"

/* clang-format off */
#define THING_COLUMNS                                                                              \
    {"kind", "What happened", "added|removed|recoloured", VLP_COLUMN_CHOICE},                      \
    {.key = "confidence", .help = "From 0 to 1"},                                                  \
    {.key = "id", .help = "Its number in the list, from 1"},                                       \
    {.key = "moved", .help = "The id of the other half of a move, or 0"},                          \
    {.key = "centre", .help = "Of the box, in the world"},                                         \
    {.key = "size", .help = "Of the box, along x, y and z"},                                       \
    {"box", "The least corner and the greatest", NULL, VLP_COLUMN_BOX},                            \
    {.key = "oriented-centre", .help = "Of the oriented box, in the world"},                       \
    {.key = "oriented-size", .help = "Its length, width and height"},                              \
    {.key = "oriented-axes", .help = "The three unit vectors along which those lie"},              \
    {.key = "area", .help = "Of the surface that it covers, in square world units"},               \
    {.key = "volume", .help = "In cubic world units; 0 if it was recoloured"},                     \
    {.key = "volume-error", .help = "The standard uncertainty of the volume"}
/* clang-format on */

const vlp_column SOLID_COLUMNS[] = {THING_COLUMNS, {0}};

const vlp_column PHOTOGRAPHED_COLUMNS[] = {
    THING_COLUMNS,
    {"views", "Those that show the change", NULL, VLP_COLUMN_VIEWS},
    {"best-view", "The one that shows it best", NULL, VLP_COLUMN_VIEWS},
    {.key = "crop", .help = "Its pixels in that view: x0, y0 and, one beyond them, x1, y1"},
    {0}};

typedef struct table {
    vlp_machine *machine;
    int rows;
} table;

static void *open_column(table to, const char *key, int channels, vlp_type type) {
    const vlp_shape shape = {{to.rows}, 1, channels, type};
    return vlp_machine_write(to.machine, "objects", 0, key, &shape, VLP_CPU);
}

static float component(vlp_vec vector, size_t axis) {
    return (float[]){vector.x, vector.y, vector.z}[axis];
}

static void write_numbers(table to, thing_list found) {
    int32_t *kinds = open_column(to, "kind", 1, VLP_I32), *ids = open_column(to, "id", 1, VLP_I32),
            *partners = open_column(to, "moved", 1, VLP_I32);
    float *confidences = open_column(to, "confidence", 1, VLP_F32),
          *areas = open_column(to, "area", 1, VLP_F32),
          *volumes = open_column(to, "volume", 1, VLP_F32),
          *errors = open_column(to, "volume-error", 1, VLP_F32);
    for (int row = 0; vlp_machine_works(to.machine) && row < to.rows; row++) {
        const thing *item = &found.list[row];
        kinds[row] = (int32_t)item->kind;
        ids[row] = row + 1;
        partners[row] = item->partner;
        confidences[row] = item->confidence;
        areas[row] = item->area;
        volumes[row] = item->volume;
        errors[row] = item->volume_error;
    }
}

static void write_boxes(table to, thing_list found) {
    double *centres = open_column(to, "centre", 3, VLP_F64),
           *boxes = open_column(to, "box", 6, VLP_F64),
           *middles = open_column(to, "oriented-centre", 3, VLP_F64);
    float *sizes = open_column(to, "size", 3, VLP_F32),
          *sides = open_column(to, "oriented-size", 3, VLP_F32),
          *axes = open_column(to, "oriented-axes", 9, VLP_F32);
    for (size_t row = 0; vlp_machine_works(to.machine) && row < (size_t)to.rows; row++) {
        const thing *item = &found.list[row];
        const oriented_box *turned = &item->oriented;
        for (size_t axis = 0; axis < 3; axis++) {
            const float least = component(item->box.least, axis),
                        most = component(item->box.most, axis);
            boxes[6 * row + axis] = found.origin[axis] + least;
            boxes[6 * row + 3 + axis] = found.origin[axis] + most;
            centres[3 * row + axis] = found.origin[axis] + (least + most) / 2;
            sizes[3 * row + axis] = most - least;
            sides[3 * row + axis] = turned->most[axis] - turned->least[axis];
            middles[3 * row + axis] = found.origin[axis];
            for (size_t own = 0; own < 3; own++) {
                const float part = component(turned->axes[own], axis);
                axes[9 * row + 3 * own + axis] = part;
                middles[3 * row + axis] += part * (turned->least[own] + turned->most[own]) / 2;
            }
        }
    }
}

static void write_views(table to, thing_list found, int view_count) {
    const vlp_shape by_view = {{to.rows, view_count}, 2, 1, VLP_U8};
    uint8_t *views = vlp_machine_write(to.machine, "objects", 0, "views", &by_view, VLP_CPU),
            *best = vlp_machine_write(to.machine, "objects", 0, "best-view", &by_view, VLP_CPU);
    int32_t *crops = open_column(to, "crop", 4, VLP_I32);
    for (size_t row = 0; vlp_machine_works(to.machine) && row < (size_t)to.rows; row++) {
        const thing *item = &found.list[row];
        memcpy(crops + 4 * row, item->crop, sizeof item->crop);
        for (int view = 0; view < view_count; view++) {
            *views++ = item->views[view];
            *best++ = view == item->best_view;
        }
    }
}

void things_write(vlp_machine *machine, thing_list found, int view_count) {
    vlp_run *run = machine->run;
    run->host->metric(run, "objects", found.count);
    if (run->host->wanted(run, "volume"))
        things_write_volume(machine, found);
    if (!run->host->wanted(run, "objects"))
        return;
    const table to = {machine, found.count};
    write_numbers(to, found);
    write_boxes(to, found);
    if (view_count)
        write_views(to, found, view_count);
}
