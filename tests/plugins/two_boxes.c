/* Makes a probability whose thirds are 0, 1 and unknown, a blue picture, and a table of two boxes
 * near the scene's first corner. The first box lists all views, and the second only the last. */
#include <voxloupe/plugin.h>

#include <string.h>

enum { WHOLE, EMPTY, BAD_CHOICE, BAD_BOX, BAD_SHAPE, SHORT_COLUMN, UNWRITTEN, UNDECLARED };

static bool write_view(vlp_run *run, int64_t item) {
    const vlp_camera *camera = run->host->camera(run, "views", item);
    const size_t width = (size_t)camera->width, count = width * (size_t)camera->height;
    const vlp_shape grey = vlp_image_shape(camera->width, camera->height, 1, VLP_F32),
                    colour = vlp_image_shape(camera->width, camera->height, 3, VLP_U8);
    float *probability = run->host->write(run, "probability", item, NULL, &grey, VLP_CPU);
    for (size_t pixel = 0; probability && pixel < count; pixel++)
        probability[pixel] = (float[]){0, 1, NAN}[pixel % width * 3 / width];
    if (!probability || !run->host->wanted(run, "expected"))
        return probability;
    uint8_t *expected = run->host->write(run, "expected", item, NULL, &colour, VLP_CPU);
    for (size_t index = 0; expected && index < 3 * count; index++)
        expected[index] = index % 3 == 2 ? 200 : 0;
    return expected;
}

static bool write_column(vlp_run *run, const char *key, vlp_shape shape, const void *cells) {
    void *column = run->host->write(run, "objects", 0, key, &shape, VLP_CPU);
    return column && memcpy(column, cells, vlp_shape_bytes(&shape));
}

static bool write_views(vlp_run *run, int64_t rows) {
    const int64_t views = run->host->input(run, "views")->count;
    const vlp_shape shape = {{rows, views}, 2, 1, VLP_U8};
    uint8_t *listed = run->host->write(run, "objects", 0, "views", &shape, VLP_CPU);
    for (int64_t index = 0; listed && index < rows * views; index++)
        listed[index] = index < views || index == 2 * views - 1;
    return listed;
}

static bool write_table(vlp_run *run, int form) {
    const int64_t rows = form == EMPTY ? 0 : 2;
    const int32_t kinds[] = {0, form == BAD_CHOICE ? 3 : 1};
    const float confidences[] = {0.9F, NAN};
    const int64_t cells[2][2] = {{9007199254740993, -1}, {0, 7}};
    double boxes[2][6] = {{0.1, 0.1, 0.1, 0.3, 0.3, 0.3}, {0.6, 0.6, 0.6, 0.9, 0.9, 0.9}};
    boxes[1][3] = form == BAD_BOX ? 0 : boxes[1][3];
    for (int index = 0; index < 12; index++)
        boxes[index / 6][index % 6] += run->host->block(run, "scene", 0)->origin[index % 3];
    return write_column(run, "kind", (vlp_shape){{rows}, 1, 1, VLP_I32}, kinds) &&
           write_column(run, form == UNDECLARED ? "trust" : "confidence",
                        (vlp_shape){{form == SHORT_COLUMN ? 1 : rows}, 1, 1, VLP_F32},
                        confidences) &&
           write_column(run, "cells", (vlp_shape){{rows}, 1, 2, VLP_I64}, cells) &&
           write_column(run, "box",
                        (vlp_shape){{rows}, 1, 6, form == BAD_SHAPE ? VLP_F32 : VLP_F64}, boxes) &&
           (form == UNWRITTEN || write_views(run, rows));
}

static vlp_status make_boxes(vlp_run *run) {
    for (int64_t item = 0; item < run->host->input(run, "views")->count; item++)
        if (!write_view(run, item))
            return VLP_FAILED;
    return !run->host->wanted(run, "objects") ||
                   write_table(run, (int)run->host->number(run, "form"))
               ? VLP_OK
               : VLP_FAILED;
}

static const vlp_column COLUMNS[] = {
    {"kind", "What happened", "added|removed|recoloured", VLP_COLUMN_CHOICE},
    {"confidence", "From 0 to 1", .type = VLP_COLUMN_NUMBERS},
    {"cells", "Two integers", .type = VLP_COLUMN_NUMBERS},
    {"box", "Its bounds", .type = VLP_COLUMN_BOX},
    {"views", "Those that see it", .type = VLP_COLUMN_VIEWS},
    {0}};
static const vlp_port INPUTS[] = {{.key = "scene", .help = "Any", .kinds = VLP_SCENE},
                                  {.key = "views", .help = "Any", .kinds = VLP_VIEWS},
                                  {0}};
static const vlp_port OUTPUTS[] = {
    {"probability", "Three bands", .kinds = VLP_PROBABILITY, .flags = VLP_PER_VIEW},
    {"expected", "Blue", .kinds = VLP_IMAGE, .flags = VLP_PER_VIEW | VLP_OPTIONAL},
    {"objects", "Two boxes", .kinds = VLP_TABLE, .flags = VLP_OPTIONAL, .columns = COLUMNS},
    {0}};
static const vlp_parameter PARAMETERS[] = {
    {.key = "form",
     .help = "What to leave out or get wrong",
     .type = VLP_CHOICE,
     .initial = "whole",
     .choices = "whole|empty|bad-choice|bad-box|bad-shape|short-column|unwritten|undeclared"},
    {0}};
const vlp_operation TWO_BOXES = {"two-boxes", "Make two boxes", INPUTS,
                                 OUTPUTS,     PARAMETERS,       .run_cpu = make_boxes};
