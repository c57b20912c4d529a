/* Works as reconstruction does: an overview that leaves a plan, and then tiles. Each tile is a row
 * of two blocks, whose densities tell of the tile and of the picture. */
#include <voxloupe/items.h>
#include <voxloupe/kernel/tree.h>
#include <voxloupe/plugin.h>

#include <stdio.h>
#include <string.h>
#include <threads.h>

enum { NONE, UNFINISHED, OTHER_PARTS, NO_NOTE };

static bool add_block(vlp_run *run, int64_t row, int32_t column, float density) {
    const int32_t side = (int32_t)run->host->number(run, "side");
    const vlp_block block = {.size = sizeof block,
                             .id = {column},
                             .origin = {column, (double)row},
                             .trees = {side, side, side},
                             .tree_edge = 1.0 / side};
    const int64_t item = run->host->add_block(run, "scene", &block),
                  cells = (int64_t)side * side * side;
    const vlp_shape tree_shape = vlp_block_tree_shape(&block), shape = {{cells}, 1, 1, VLP_F32};
    vlp_tree *trees = run->host->write(run, "scene", item, "trees", &tree_shape, VLP_CPU);
    float *alpha = run->host->write(run, "scene", item, "alpha", &shape, VLP_CPU);
    for (int64_t cell = 0; trees && alpha && cell < cells; cell++) {
        trees[cell] = (vlp_tree){.first_cell = (uint32_t)cell};
        alpha[cell] = density;
    }
    const bool has_more = run->host->number(run, "mistake") == OTHER_PARTS && row == 1;
    float *more = has_more ? run->host->write(run, "scene", item, "more", &shape, VLP_CPU) : NULL;
    if (more)
        memset(more, 0, vlp_shape_bytes(&shape));
    return trees && alpha;
}

static vlp_status survey(vlp_run *run, const vlp_items *items) {
    const vlp_array *picture = run->host->read(run, "picture", 0, NULL, VLP_CPU);
    const vlp_shape shape = {{3}, 1, 1, VLP_U8};
    void *whole = run->host->write(run, "scene", VLP_WHOLE_SCENE, "motto", &shape, VLP_CPU);
    if (!picture || !whole || !add_block(run, -1, 0, 0))
        return VLP_FAILED;
    memcpy(whole, "abc", 3);
    run->host->metric(run, "surveyed", 1);
    run->host->metric(run, "cells", 0);
    const float plan = *(const uint8_t *)picture->data;
    const bool divides =
        run->host->number(run, "tiles") > 0 && run->host->number(run, "mistake") != NO_NOTE;
    return items->finish(run, &plan, divides ? sizeof plan : 0);
}

/* A file in the current folder makes a tile wait or fail, and changes no key. */
static bool is_marked(const char *verb, int64_t tile) {
    char name[64];
    (void)snprintf(name, sizeof name, "%s-%lld", verb, (long long)tile);
    FILE *file = fopen(name, "r");
    return file && fclose(file) == 0;
}

static vlp_status lay(vlp_run *run, const vlp_items *items, int64_t tile, float plan) {
    if (is_marked("fail", tile))
        return vlp_fail(run, "tile %lld is cracked", (long long)tile);
    if (is_marked("wait", tile))
        (void)fprintf(stderr, "tile %lld waits\n", (long long)tile);
    while (is_marked("wait", tile) && run->host->progress(run, 0.5, "Waiting"))
        (void)thrd_sleep(&(struct timespec){.tv_nsec = 5000000}, NULL);
    /* It is never released, so only the end of the item keeps it within a limit. */
    if (!run->host->scratch(run, 1 << 20, VLP_CPU))
        return VLP_FAILED;
    const int64_t blocks = tile == 2 ? 0 : 2;
    for (int32_t column = 0; column < blocks; column++)
        if (!add_block(run, tile, column, plan + (float)tile))
            return VLP_FAILED;
    if (!blocks)
        run->host->report(run, VLP_WARNING, "a tile is bare");
    return items->finish(run, &blocks, sizeof blocks);
}

static vlp_status make_mosaic(vlp_run *run) {
    const vlp_items *items = vlp_items_of(run);
    if (!items)
        return vlp_fail(run, "this host has no items");
    items->begin(run, "overview", 1, NULL);
    while (items->next(run) >= 0)
        survey(run, items);
    const int64_t tiles = (int64_t)run->host->number(run, "tiles");
    if (!tiles)
        return VLP_OK;
    const float *plan = items->note(run, 0, &(size_t){0});
    double *costs = run->host->scratch(run, (size_t)tiles * sizeof *costs, VLP_CPU);
    for (int64_t tile = 0; costs && tile < tiles; tile++)
        costs[tile] = 1 + (double)tile;
    if (items->begin(run, "tiles", tiles, costs) != VLP_OK || !plan)
        return VLP_FAILED;
    if (run->host->number(run, "mistake") == UNFINISHED)
        return VLP_OK;
    int64_t tile, blocks = 0;
    while ((tile = items->next(run)) >= 0)
        if (lay(run, items, tile, *plan) != VLP_OK)
            return VLP_FAILED;
    for (int64_t index = 0; tile == VLP_ITEMS_DONE && index < tiles; index++) {
        const int64_t *note = items->note(run, index, &(size_t){0});
        blocks += note ? *note : 0;
    }
    run->host->metric(run, "cells", (double)blocks);
    return tile == VLP_ITEMS_DONE ? VLP_OK : VLP_FAILED;
}

static const vlp_port INPUTS[] = {
    {.key = "picture", .help = "Any", .kinds = VLP_IMAGE | VLP_VIEWS, .types = VLP_U8}, {0}};
static const vlp_port OUTPUTS[] = {{.key = "scene", .help = "The mosaic", .kinds = VLP_SCENE}, {0}};
static const vlp_parameter PARAMETERS[] = {
    {"tiles", "How many", .type = VLP_INTEGER, .initial = "6", .maximum = 5000},
    {"side", "A block's trees", .type = VLP_INTEGER, .initial = "4", .minimum = 1, .maximum = 256},
    {"mistake", "What to get wrong", .type = VLP_CHOICE, .initial = "none",
     .choices = "none|unfinished|other-parts|no-note"},
    {0}};
static const vlp_operation OPERATIONS[] = {
    {"mosaic", "Lay tiles", INPUTS, OUTPUTS, PARAMETERS, .run_cpu = make_mosaic}, {0}};

VLP_PLUGIN("mosaic", "1", OPERATIONS);
