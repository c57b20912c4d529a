#include "contour.h"

enum { SIDE = GC_TILE_SIDE, LAYER = SIDE * SIDE, SPAN = SIDE + 1, BEYOND_THE_BAND = 2 };
/* A node that is less open was not seen to be outside. */
enum { LEAST_OPEN = SURFACE_WHOLE / 5 };

/* The least that a node's visibility counts as lying on its own side of a half. */
static const float LEAST_MARGIN = 0.03F;

/* The labels of a tile and of the next nodes along each axis. */
typedef struct neighbourhood {
    int tiles[8];
    uint8_t labels[SPAN][SPAN][SPAN];
} neighbourhood;

static int tile_holding(const neighbourhood *near, int x, int y, int z) {
    return near->tiles[x / SIDE + 2 * (y / SIDE) + 4 * (z / SIDE)];
}

static void gather(const surface_band *band, int tile, neighbourhood *near) {
    const int32_t *corner = band->nodes.tiles[tile].corner;
    for (int next = 0; next < 8; next++)
        near->tiles[next] =
            gc_tile_in(&band->grid, corner[0] / SIDE + next % 2, corner[1] / SIDE + next / 2 % 2,
                       corner[2] / SIDE + next / 4);
    memset(near->labels, BEYOND_THE_BAND, sizeof near->labels);
    for (int z = 0; z < SPAN; z++)
        for (int y = 0; y < SPAN; y++)
            for (int x = 0; x < SPAN; x += SIDE) {
                const int holder = tile_holding(near, x, y, z);
                const size_t row = (size_t)holder * LAYER + (size_t)(z % SIDE * SIDE + y % SIDE);
                if (holder < band->grid.tile_count)
                    memcpy(&near->labels[z][y][x], band->nodes.inside + row * SIDE, x ? 1 : SIDE);
            }
}

/* A cube that is partly beyond the band has no triangles, like one that is all outside. */
VLP_FUNCTION int cube_case(const neighbourhood *near, int x, int y, int z) {
    int inside = 0, any = 0;
    for (int corner = 0; corner < 8; corner++) {
        const int label = near->labels[z + corner / 4][y + corner / 2 % 2][x + corner % 2];
        inside |= label << corner;
        any |= label;
    }
    return any & BEYOND_THE_BAND ? 0 : inside;
}

/* Leaves the tile's own counts in its `first_` fields. */
static void count_tile(const void *context, int tile, int worker) {
    (void)worker;
    const surface_contour *contour = context;
    neighbourhood near;
    gather(contour->band, tile, &near);
    surface_crossings found = {0};
    for (int z = 0; z < SIDE; z++) {
        for (int bit = 0; bit < LAYER; bit++) {
            const int x = bit % SIDE, y = bit / SIDE, own = near.labels[z][y][x];
            found.bits[z][0] |= (uint64_t)((own ^ near.labels[z][y][x + 1]) == 1) << bit;
            found.bits[z][1] |= (uint64_t)((own ^ near.labels[z][y + 1][x]) == 1) << bit;
            found.bits[z][2] |= (uint64_t)((own ^ near.labels[z + 1][y][x]) == 1) << bit;
            found.first_triangle += contour->cubes[cube_case(&near, x, y, z)].count;
        }
        for (int axis = 0; axis < 3; axis++) {
            found.before[z][axis] = (uint16_t)found.first_vertex;
            found.first_vertex += (size_t)__builtin_popcountll(found.bits[z][axis]);
        }
    }
    contour->tiles[tile] = found;
}

bool surface_contour_count(surface_contour *contour, const vlp_team *team, vlp_stage stage) {
    const int count = contour->band->grid.tile_count;
    surface_cubes_tabulate(contour->cubes);
    if (!vlp_parallel_for(team, stage, count, count_tile, contour))
        return false;
    for (surface_crossings *tile = contour->tiles; tile < contour->tiles + count; tile++) {
        contour->vertex_count += tile->first_vertex;
        contour->triangle_count += tile->first_triangle;
        tile->first_vertex = contour->vertex_count - tile->first_vertex;
        tile->first_triangle = contour->triangle_count - tile->first_triangle;
    }
    return true;
}

static void place_vertex(const surface_contour *contour, size_t node, int along, size_t vertex) {
    const surface_band *band = contour->band;
    const surface_nodes *nodes = &band->nodes;
    const size_t next = (size_t)surface_node_after(nodes, node, along);
    const size_t inner = nodes->inside[node] ? node : next, outer = node + next - inner;
    const bool exposed = nodes->open[outer] >= LEAST_OPEN;
    const float below = vlp_maxf(0.5F - (float)nodes->open[inner] / SURFACE_WHOLE, LEAST_MARGIN);
    const float above =
        exposed ? vlp_maxf((float)nodes->open[outer] / SURFACE_WHOLE - 0.5F, LEAST_MARGIN) : 0.5F;
    const double onwards = (inner == node ? below : above) / (below + above);
    surface_vertex *placed = &contour->mesh->vertices[vertex];
    float narrowest = INFINITY;
    for (int axis = 0; axis < 3; axis++) {
        const surface_axis *line = &band->lattice.axes[axis];
        const double place = nodes->tiles[node / GC_TILE_NODES].corner[axis] +
                             surface_node_place(node, axis) + 0.5 + (axis == along ? onwards : 0);
        placed->at[axis] = (float)surface_axis_coordinate(line, place);
        narrowest = vlp_minf(narrowest, (float)surface_axis_step(line, place));
    }
    placed->cell = vlp_maxf(narrowest, band->grain_edges[nodes->grain[inner]]);
    contour->mesh->flags[vertex] = exposed && nodes->grain[inner] ? SURFACE_SEEN : 0;
}

static uint32_t vertex_on(const surface_contour *contour, const neighbourhood *near, int cube,
                          int edge) {
    const int x = cube % SIDE + edge % 2, y = cube / SIDE % SIDE + edge / 2 % 2;
    const int z = cube / LAYER + edge / 4 % 2, axis = edge / 8;
    const surface_crossings *tile = &contour->tiles[tile_holding(near, x, y, z)];
    const uint64_t earlier = ((uint64_t)1 << (y % SIDE * SIDE + x % SIDE)) - 1;
    return (uint32_t)tile->first_vertex + tile->before[z % SIDE][axis] +
           (uint32_t)__builtin_popcountll(tile->bits[z % SIDE][axis] & earlier);
}

static void trace_tile(const void *context, int tile, int worker) {
    (void)worker;
    const surface_contour *contour = context;
    const surface_crossings *own = &contour->tiles[tile];
    size_t vertex = own->first_vertex;
    for (int z = 0; z < SIDE; z++)
        for (int axis = 0; axis < 3; axis++)
            for (uint64_t bits = own->bits[z][axis]; bits; bits &= bits - 1)
                place_vertex(contour,
                             (size_t)tile * GC_TILE_NODES +
                                 (size_t)(z * LAYER + __builtin_ctzll(bits)),
                             axis, vertex++);
    neighbourhood near;
    gather(contour->band, tile, &near);
    uint32_t *corners = contour->corners + 3 * own->first_triangle;
    for (int node = 0; node < GC_TILE_NODES; node++) {
        const surface_cube *cube =
            &contour->cubes[cube_case(&near, node % SIDE, node / SIDE % SIDE, node / LAYER)];
        for (int corner = 0; corner < 3 * cube->count; corner++)
            *corners++ = vertex_on(contour, &near, node, cube->edges[corner]);
    }
}

bool surface_contour_trace(const surface_contour *contour, const vlp_team *team, vlp_stage stage) {
    return vlp_parallel_for(team, stage, contour->band->grid.tile_count, trace_tile, contour);
}
