#include "evidence.h"

/* A line runs through a tile and the two beside it, so nothing reaches further than a tile. */
enum { SIDE = GC_TILE_SIDE, LINE = 3 * SIDE, LINES = SIDE * SIDE };

/* How far from a front leaf a surface may lie, in widths of that leaf. */
static const float REACH = 0.75F;
/* How much the unseen space next to a front leaf counts as solid. */
static const float UNSEEN_BIAS = 0.3F;

typedef struct sweep {
    const surface_band *band;
    int axis;
    const uint8_t *from;
    uint8_t *to;
} sweep;

static int line_start(int axis, int line) {
    return line % SIDE * surface_stride((axis + 1) % 3) +
           line / SIDE * surface_stride((axis + 2) % 3);
}

/* Gives the part of the line that lies in the band. The rest is 0. */
static surface_range read_line(const sweep *job, int tile, int start, uint8_t values[LINE]) {
    const int32_t *beside = job->band->nodes.tiles[tile].beside[job->axis];
    const int tiles[3] = {beside[0], tile, beside[1]}, stride = surface_stride(job->axis);
    memset(values, 0, LINE);
    for (int part = 0; part < 3; part++)
        for (int place = 0; tiles[part] != SURFACE_NO_TILE && place < SIDE; place++)
            values[part * SIDE + place] =
                job->from[(size_t)tiles[part] * GC_TILE_NODES + (size_t)(start + place * stride)];
    return (surface_range){beside[0] == SURFACE_NO_TILE ? SIDE : 0,
                           beside[1] == SURFACE_NO_TILE ? 2 * SIDE : LINE};
}

/* The nodes in a unit of length, at each place of a tile. */
static void measure_tile(const surface_band *band, int tile, int axis, float density[SIDE]) {
    for (int place = 0; place < SIDE; place++)
        density[place] =
            (float)(1 / surface_axis_step(&band->lattice.axes[axis],
                                          band->nodes.tiles[tile].corner[axis] + place));
}

/* Gives each node the size of the finest front leaf that reaches it along the axis. */
static void spread_tile(const void *context, int tile, int worker) {
    (void)worker;
    const sweep *job = context;
    const int stride = surface_stride(job->axis);
    float density[SIDE];
    measure_tile(job->band, tile, job->axis, density);
    for (int line = 0; line < LINES; line++) {
        const int start = line_start(job->axis, line);
        uint8_t leaf_sizes[LINE], finest[SIDE];
        memset(finest, UINT8_MAX, sizeof finest);
        read_line(job, tile, start, leaf_sizes);
        for (int source = 0; source < LINE; source++) {
            if (!leaf_sizes[source])
                continue;
            const float width = job->band->leaf_edges[leaf_sizes[source]] *
                                density[vlp_clamp(source - SIDE, 0, SIDE - 1)];
            const int reach = (int)vlp_minf(REACH * width + 1, SIDE);
            for (int place = vlp_max(source - SIDE - reach, 0);
                 place <= vlp_min(source - SIDE + reach, SIDE - 1); place++)
                finest[place] = (uint8_t)vlp_min(finest[place], leaf_sizes[source] - 1);
        }
        for (int place = 0; place < SIDE; place++)
            job->to[(size_t)tile * GC_TILE_NODES + (size_t)(start + place * stride)] =
                (uint8_t)(finest[place] + 1);
    }
}

static uint8_t mean_about(const uint8_t values[LINE], surface_range known, int place, float width) {
    const float from = vlp_maxf((float)place + 0.5F - width / 2, (float)known.first);
    const float to = vlp_minf((float)place + 0.5F + width / 2, (float)known.end);
    float sum = 0;
    for (int node = (int)from; (float)node < to; node++)
        sum += (float)values[node] * (vlp_minf(to, (float)node + 1) - vlp_maxf(from, (float)node));
    return surface_round(sum / (to - from));
}

/* The mean over a leaf's width turns steps of that width into linear interpolation. */
static void blur_tile(const void *context, int tile, int worker) {
    (void)worker;
    const sweep *job = context;
    const size_t first = (size_t)tile * GC_TILE_NODES;
    const uint8_t *leaf_size = job->band->nodes.leaf_size + first;
    const int stride = surface_stride(job->axis);
    memcpy(job->to + first, job->from + first, GC_TILE_NODES);
    int coarsest = 0;
    for (int node = 0; node < GC_TILE_NODES; node++)
        coarsest = vlp_max(coarsest, leaf_size[node]);
    if (coarsest <= SURFACE_SIZE_OF_CELL)
        return;
    float density[SIDE];
    measure_tile(job->band, tile, job->axis, density);
    for (int line = 0; line < LINES; line++) {
        const int start = line_start(job->axis, line);
        uint8_t values[LINE];
        const surface_range known = read_line(job, tile, start, values);
        for (int place = 0, node = start; place < SIDE; place++, node += stride) {
            const float width = job->band->leaf_edges[leaf_size[node]] * density[place];
            if (width > 1)
                job->to[first + (size_t)node] =
                    mean_about(values, known, SIDE + place, vlp_minf(width, 2 * SIDE));
        }
    }
}

/* A leaf's evidence is shared among the nodes across it, so that coarse leaves are smoothed like
 * fine ones. */
static void bias_tile(const void *context, int tile, int worker) {
    (void)worker;
    const surface_band *band = context;
    const surface_nodes *nodes = &band->nodes;
    float density[3][SIDE];
    for (int axis = 0; axis < 3; axis++)
        measure_tile(band, tile, axis, density[axis]);
    for (size_t node = (size_t)tile * GC_TILE_NODES; node < (tile + 1UL) * GC_TILE_NODES; node++) {
        const int open = nodes->open[node], solid = nodes->solid[node],
                  leaf_size = nodes->leaf_size[node];
        float bias = (float)(solid - open), widest = 1;
        if (leaf_size) {
            bias += (float)vlp_max(SURFACE_WHOLE - open - solid, 0) * (solid ? 1 : UNSEEN_BIAS);
            for (int axis = 0; axis < 3; axis++)
                widest = vlp_maxf(widest, band->leaf_edges[leaf_size] *
                                              density[axis][surface_node_place(node, axis)]);
        }
        nodes->bias[node] =
            surface_round(SURFACE_NO_BIAS * (1 + bias / (SURFACE_WHOLE * vlp_sqrt(widest))));
    }
}

void surface_weigh(vlp_machine *machine, vlp_stage stage, surface_band *band) {
    surface_nodes *nodes = &band->nodes;
    uint8_t **const swept[] = {&nodes->leaf_size, &nodes->open, &nodes->solid};
    const int tiles = band->grid.tile_count, sweeps = 9;
    for (int turn = 0; turn < sweeps; turn++) {
        uint8_t *from = *swept[turn / 3];
        vlp_machine_for(machine, vlp_stage_step(stage, turn, sweeps + 1), tiles,
                        turn < 3 ? spread_tile : blur_tile,
                        &(sweep){band, turn % 3, from, nodes->bias});
        *swept[turn / 3] = nodes->bias;
        nodes->bias = from;
    }
    vlp_machine_for(machine, vlp_stage_step(stage, sweeps, sweeps + 1), tiles, bias_tile, band);
}
