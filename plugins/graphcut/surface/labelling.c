#include "labelling.h"

#include "../solver/solver.h"
#include "band/evidence.h"
#include "band/kernels.h"
#include "band/resample.h"

/* The automatic cell size grows until the band has no more tiles, in no more cells of their size.
 * A run then stays under 2 GiB. */
static const double USUAL_TILES = 60000, USUAL_CELLS = 0x1p25;
static const double MOST_CELLS = 0x1p30, MOST_NODES_A_SIDE = 0x1p17;
/* A generous guess at what a tile takes: its graph, its nodes and its part of the mesh. */
static const double TILE_BYTES = 26000;
/* The cost of a face between two nodes at a smoothness of 1, where going against a node that is
 * sure of its side costs 1. */
static const double TENSION = 0.4;

static const char CURE[] = "raise --cell-size";

static void allocate_lattice(vlp_machine *machine, const surface_scene *scene, surface_band *band) {
    for (int axis = 0; axis < 3; axis++) {
        int trees = 0;
        for (int block = 0; block < scene->count; block++)
            trees = vlp_max(trees, scene->blocks[block].counts[axis]);
        band->places[axis] =
            surface_take(machine, (size_t)trees * VLP_TREE_SIDE + 1, sizeof(float));
        band->lattice.axes[axis].stretches =
            surface_take(machine, 2 * (size_t)scene->count, sizeof(surface_stretch));
    }
}

/* Gives the grid its extent, unless that would take more than `most_cells`. */
static bool span_lattice(surface_band *band, double most_cells) {
    double cells = 1;
    for (int axis = 0; axis < 3; axis++) {
        const double along = ceil(band->lattice.axes[axis].nodes / GC_TILE_SIDE);
        if (along < 1 || along * GC_TILE_SIDE > MOST_NODES_A_SIDE)
            return false;
        band->grid.extent[axis] = (int32_t)along * GC_TILE_SIDE;
        cells *= along;
    }
    return cells <= most_cells;
}

static double tiles_that_fit(vlp_run *run) {
    const double left = fmin((double)run->host->memory_left(run, VLP_CPU),
                             (double)run->host->memory_left(run, run->backend));
    /* Any surface may need a few, however coarse. */
    return fmax(left / TILE_BYTES, 64);
}

/* Without --cell-size it tries cells of 1, 1.5, 2, 3, 4... leaves, which line up with the leaves
 * often enough to leave no ripples. */
static void choose_band(vlp_machine *machine, vlp_stage stage, const surface_scene *scene,
                        surface_band *band) {
    const double leaf = surface_usual_leaf(scene), given = surface_parameter(machine, "cell-size");
    if (!isnan(given)) {
        surface_lattice_divide(&band->lattice, scene, given, leaf);
        if (span_lattice(band, MOST_CELLS))
            surface_band_choose(machine, stage, band, scene);
        else
            machine->status = vlp_fail(
                machine->run, "%s: cells of %g are too many for a scene with cells of %g; %s",
                scene->name, given, leaf, CURE);
        return;
    }
    const double most_tiles = fmin(USUAL_TILES, tiles_that_fit(machine->run));
    for (int turn = 0;; turn++) {
        const double leaves = ldexp(turn % 2 ? 1.5 : 1, turn / 2);
        surface_lattice_divide(&band->lattice, scene, leaves * leaf, leaf);
        if (span_lattice(band, USUAL_CELLS * most_tiles / USUAL_TILES) &&
            (!surface_band_choose(machine, stage, band, scene) ||
             band->grid.tile_count <= most_tiles))
            return;
    }
}

static bool allocate_nodes(vlp_machine *machine, const char *subject, surface_band *band,
                           gc_grid *grid) {
    surface_nodes *nodes = &band->nodes;
    uint8_t **const arrays[] = {&nodes->open, &nodes->solid, &nodes->leaf_size, &nodes->bias,
                                &nodes->inside};
    const size_t tiles = (size_t)band->grid.tile_count, count = sizeof arrays / sizeof *arrays;
    gc_grid_take(machine, grid, (double)tiles, tiles * count * GC_TILE_NODES, subject, CURE);
    for (size_t array = 0; array < count; array++)
        *arrays[array] = surface_take(machine, tiles, GC_TILE_NODES);
    nodes->tiles = surface_take(machine, tiles, sizeof *nodes->tiles);
    return vlp_machine_works(machine);
}

/* Fills the band's `inside`, and gives the deficit that no flow can fill. */
static int64_t solve(vlp_machine *machine, vlp_stage stage, const surface_band *band,
                     surface_work graph) {
    const size_t tiles = (size_t)graph.grid.tile_count, bytes = tiles * GC_TILE_NODES;
    const bool is_on_device = machine->run->backend != VLP_CPU;
    surface_nodes *nodes = &graph.nodes;
    if (is_on_device) {
        graph.grid.tile_at =
            vlp_machine_copy(machine, band->tile_at, surface_band_cells(band) * sizeof(int32_t));
        nodes->tiles = vlp_machine_copy(machine, nodes->tiles, tiles * sizeof *nodes->tiles);
        nodes->open = vlp_machine_copy(machine, nodes->open, bytes);
        nodes->leaf_size = vlp_machine_copy(machine, nodes->leaf_size, bytes);
        /* Once the graph is built the bias is not needed, so the labels take its place. */
        nodes->inside = nodes->bias = vlp_machine_copy(machine, nodes->bias, bytes);
    }
    const vlp_extent rows = {graph.grid.tile_count * GC_TILE_ROWS, 1, 1};
    vlp_machine_launch(machine, vlp_stage_part(stage, 0, 0.2), &surface_build_kernel, &graph, NULL,
                       rows);
    const int64_t unfilled = gc_minimum_cut(machine, vlp_stage_part(stage, 0.2, 0.95), &graph.grid);
    vlp_machine_launch(machine, vlp_stage_part(stage, 0.95, 1), &surface_label_kernel, &graph, NULL,
                       rows);
    if (is_on_device)
        vlp_machine_download(machine, band->nodes.inside, nodes->inside, 0, bytes);
    return unfilled;
}

typedef struct evaluation {
    const surface_work *graph;
    int64_t *energy;  /* of the cut in `inside` */
    int64_t *deficit; /* the energy if all were inside */
} evaluation;

/* It uses only the nodes, so that it can check the solver. */
static void evaluate_tile(const void *context, int tile, int worker) {
    (void)worker;
    const evaluation *job = context;
    const uint8_t *inside = job->graph->nodes.inside;
    int64_t energy = 0, deficit = 0;
    for (size_t node = (size_t)tile * GC_TILE_NODES; node < (tile + 1UL) * GC_TILE_NODES; node++) {
        const int excess = surface_excess(job->graph, node);
        energy += vlp_max(excess, 0) - inside[node] * excess;
        deficit -= vlp_min(excess, 0);
        for (int axis = 0; axis < 3; axis++) {
            const int64_t next = surface_node_after(&job->graph->nodes, node, axis);
            if (next >= 0 && inside[next] != inside[node])
                energy += surface_arc(job->graph, node, (size_t)next);
        }
    }
    __atomic_fetch_add(job->energy, energy, __ATOMIC_RELAXED);
    __atomic_fetch_add(job->deficit, deficit, __ATOMIC_RELAXED);
}

void surface_cut_scene(vlp_machine *machine, vlp_stage stage, const surface_scene *scene,
                       surface_band *band) {
    const vlp_stage sampling = vlp_stage_named(stage, "Sampling the scene", 0, 0.4);
    const vlp_stage cutting = vlp_stage_named(stage, "Cutting", 0.4, 1);
    band->grid.stencil = GC_SOLID;
    allocate_lattice(machine, scene, band);
    if (vlp_machine_works(machine))
        choose_band(machine, vlp_stage_part(sampling, 0, 0.1), scene, band);
    surface_work graph = {.grid = band->grid};
    if (!allocate_nodes(machine, scene->name, band, &graph.grid))
        return;
    machine->run->host->metric(machine->run, "cell_size", band->lattice.cell);
    surface_band_link(band);
    surface_resample(machine, vlp_stage_part(sampling, 0.1, 0.5), band, scene);
    surface_weigh(machine, vlp_stage_part(sampling, 0.5, 1), band);

    graph.nodes = band->nodes;
    graph.tension = (int32_t)lround(TENSION * surface_parameter(machine, "smoothness") *
                                    SURFACE_NO_BIAS * SURFACE_BIAS_STEPS);
    const int64_t unfilled = solve(machine, vlp_stage_part(cutting, 0, 0.95), band, graph);
    gc_grid_free(machine, &graph.grid);
    int64_t energy = 0, deficit = 0;
    vlp_machine_for(machine, vlp_stage_part(cutting, 0.95, 1), graph.grid.tile_count, evaluate_tile,
                    &(evaluation){&graph, &energy, &deficit});
    gc_prove_optimal(machine, deficit - unfilled, energy);
}
