#include "contour.h"

#include "cubes.h"

enum { SIDE = GC_TILE_SIDE, LAYER = SIDE * SIDE, SPAN = SIDE + 1 };
/* A node that is less open was not seen to be outside. */
enum { LEAST_OPEN = SURFACE_WHOLE / 5 };

/* The least that a node's visibility counts as lying on its own side of a half. */
static const float LEAST_MARGIN = 0.03F;
/* As a share of a leaf. With less matter about it, a vertex only parts clear space from unseen
 * space. */
static const float LEAST_MATTER = 0.15F;

/* A tile's vertices: one on each edge that the cut crosses, in the order of these bits. */
typedef struct crossings {
    uint64_t bits[GC_TILE_SIDE][3]; /* by z and the edge's axis, then by y and x */
    uint16_t before[GC_TILE_SIDE][3];
    size_t first_vertex, first_triangle;
} crossings;

typedef struct contouring {
    const surface_band *band;
    surface_cube cubes[SURFACE_CUBE_CASES];
    crossings *tiles;
    size_t vertex_count, triangle_count;
    const surface_mesh *mesh;
    uint32_t *corners;
} contouring;

/* A tile and the next nodes along each axis, as rows of bits by z and y. */
typedef struct neighbourhood {
    int tiles[8];
    uint16_t inside[SPAN][SPAN], outside[SPAN][SPAN]; /* a node beyond the band is neither */
} neighbourhood;

static int tile_holding(const neighbourhood *near, unsigned x, unsigned y, unsigned z) {
    return near->tiles[x / SIDE + 2 * (y / SIDE) + 4 * (z / SIDE)];
}

/* Eight bytes that are 0 or 1, as bits. */
static unsigned pack_row(const uint8_t *labels) {
    uint64_t bytes;
    memcpy(&bytes, labels, sizeof bytes);
    return (unsigned)(bytes * 0x0102040810204080U >> 56);
}

static void gather(const surface_band *band, int tile, neighbourhood *near) {
    const int32_t *corner = band->nodes.tiles[tile].corner;
    for (int next = 0; next < 8; next++)
        near->tiles[next] =
            gc_tile_in(&band->grid, corner[0] / SIDE + next % 2, corner[1] / SIDE + next / 2 % 2,
                       corner[2] / SIDE + next / 4);
    for (int z = 0; z < SPAN; z++)
        for (int y = 0; y < SPAN; y++) {
            unsigned inside = 0, present = 0;
            for (int x = 0; x < SPAN; x += SIDE) {
                const int holder = tile_holding(near, x, y, z);
                if (holder == band->grid.tile_count)
                    continue;
                const size_t row = (size_t)holder * LAYER + (size_t)(z % SIDE * SIDE + y % SIDE);
                inside |= pack_row(band->nodes.inside + row * SIDE) << x;
                present |= UINT8_MAX << x;
            }
            near->inside[z][y] = (uint16_t)inside;
            near->outside[z][y] = (uint16_t)(present & ~inside);
        }
}

/* The cubes of a row that the cut passes through. None is partly beyond the band. */
static unsigned cut_cubes(const neighbourhood *near, int y, int z) {
    unsigned inside = 0, outside = 0, present = UINT16_MAX;
    for (int row = 0; row < 4; row++) {
        const unsigned in = near->inside[z + row / 2][y + row % 2],
                       out = near->outside[z + row / 2][y + row % 2];
        inside |= in;
        outside |= out;
        present &= in | out;
    }
    return (inside | inside >> 1) & (outside | outside >> 1) & present & present >> 1 & UINT8_MAX;
}

static int cube_case(const neighbourhood *near, int x, int y, int z) {
    int inside = 0;
    for (int row = 0; row < 4; row++)
        inside |= (near->inside[z + row / 2][y + row % 2] >> x & 3) << 2 * row;
    return inside;
}

static uint64_t crossed_edges(const neighbourhood *near, int y, int z, int axis) {
    const int inside = near->inside[z + (axis == 2)][y + (axis == 1)] >> (axis == 0);
    const int outside = near->outside[z + (axis == 2)][y + (axis == 1)] >> (axis == 0);
    return ((near->inside[z][y] & outside) | (near->outside[z][y] & inside)) & UINT8_MAX;
}

/* Leaves the tile's own counts in its `first_` fields. */
static void count_tile(const void *context, int tile, int worker) {
    (void)worker;
    const contouring *contour = context;
    neighbourhood near;
    gather(contour->band, tile, &near);
    crossings found = {0};
    for (int z = 0; z < SIDE; z++) {
        for (int y = 0; y < SIDE; y++) {
            for (int axis = 0; axis < 3; axis++)
                found.bits[z][axis] |= crossed_edges(&near, y, z, axis) << SIDE * y;
            for (unsigned cubes = cut_cubes(&near, y, z); cubes; cubes &= cubes - 1)
                found.first_triangle +=
                    contour->cubes[cube_case(&near, __builtin_ctz(cubes), y, z)].count;
        }
        for (int axis = 0; axis < 3; axis++) {
            found.before[z][axis] = (uint16_t)found.first_vertex;
            found.first_vertex += (size_t)__builtin_popcountll(found.bits[z][axis]);
        }
    }
    contour->tiles[tile] = found;
}

/* Turns each tile's own counts into the numbers of its first vertex and triangle. */
static void number_tiles(contouring *contour, int count) {
    for (crossings *tile = contour->tiles; tile < contour->tiles + count; tile++) {
        contour->vertex_count += tile->first_vertex;
        contour->triangle_count += tile->first_triangle;
        tile->first_vertex = contour->vertex_count - tile->first_vertex;
        tile->first_triangle = contour->triangle_count - tile->first_triangle;
    }
}

static void place_vertex(const contouring *contour, size_t node, int along, size_t vertex) {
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
    const int32_t *corner = nodes->tiles[node / GC_TILE_NODES].corner;
    float narrowest = INFINITY, widest = 0;
    for (int axis = 0; axis < 3; axis++) {
        const surface_axis *line = &band->lattice.axes[axis];
        const double place =
            corner[axis] + surface_node_place(node, axis) + 0.5 + (axis == along ? onwards : 0);
        placed->at[axis] = (float)surface_axis_coordinate(line, place);
        const float step = (float)surface_axis_step(line, place);
        narrowest = vlp_minf(narrowest, step);
        widest = vlp_maxf(widest, step);
    }
    const float leaf = band->leaf_edges[nodes->leaf_size[inner]];
    placed->cell = vlp_maxf(narrowest, leaf);
    const float matter = (float)(nodes->solid[inner] + nodes->solid[outer]) / SURFACE_WHOLE;
    const bool backed = leaf > 0 && matter * widest >= LEAST_MATTER * vlp_minf(leaf, widest);
    contour->mesh->flags[vertex] = exposed && backed ? SURFACE_SEEN : 0;
}

static uint32_t vertex_on(const contouring *contour, const neighbourhood *near, unsigned cube,
                          unsigned edge) {
    const unsigned x = cube % SIDE + edge % 2, y = cube / SIDE % SIDE + edge / 2 % 2;
    const unsigned z = cube / LAYER + edge / 4 % 2, axis = edge / 8;
    const crossings *tile = &contour->tiles[tile_holding(near, x, y, z)];
    const uint64_t earlier = ((uint64_t)1 << (y % SIDE * SIDE + x % SIDE)) - 1;
    return (uint32_t)tile->first_vertex + tile->before[z % SIDE][axis] +
           (uint32_t)__builtin_popcountll(tile->bits[z % SIDE][axis] & earlier);
}

static void trace_tile(const void *context, int tile, int worker) {
    (void)worker;
    const contouring *contour = context;
    const crossings *own = &contour->tiles[tile];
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
    for (int row = 0; row < LAYER; row++)
        for (unsigned cubes = cut_cubes(&near, row % SIDE, row / SIDE); cubes; cubes &= cubes - 1) {
            const int x = __builtin_ctz(cubes);
            const surface_cube *cube = &contour->cubes[cube_case(&near, x, row % SIDE, row / SIDE)];
            for (int corner = 0; corner < 3 * cube->count; corner++)
                *corners++ = vertex_on(contour, &near, row * SIDE + x, cube->edges[corner]);
        }
}

void surface_contour(vlp_machine *machine, vlp_stage stage, const surface_band *band,
                     const char *subject, surface_mesh *mesh) {
    const int tiles = band->grid.tile_count;
    contouring contour = {.band = band, .mesh = mesh};
    contour.tiles = surface_take(machine, (size_t)tiles, sizeof *contour.tiles);
    surface_cubes_tabulate(contour.cubes);
    if (!vlp_machine_for(machine, vlp_stage_part(stage, 0, 0.3), tiles, count_tile, &contour))
        return;
    number_tiles(&contour, tiles);
    const size_t vertices = contour.vertex_count, corners = 3 * contour.triangle_count;
    if (vertices > INT32_MAX || corners > INT32_MAX)
        machine->status =
            vlp_fail(machine->run, "%s: %zu triangles are too many; raise --cell-size", subject,
                     contour.triangle_count);
    mesh->count = (uint32_t)vertices;
    mesh->vertices = surface_take(machine, vertices, sizeof *mesh->vertices);
    mesh->flags = surface_take(machine, vertices, sizeof *mesh->flags);
    mesh->colours = surface_take(machine, vertices, sizeof *mesh->colours);
    mesh->first_wedge = surface_take(machine, vertices + 1, sizeof *mesh->first_wedge);
    mesh->wedges = surface_take(machine, corners, sizeof *mesh->wedges);
    contour.corners = surface_take(machine, corners, sizeof *contour.corners);
    if (vlp_machine_for(machine, vlp_stage_part(stage, 0.3, 0.8), tiles, trace_tile, &contour))
        surface_mesh_link(mesh, contour.corners, contour.triangle_count);
    vlp_machine_release(machine, contour.corners);
    vlp_machine_release(machine, contour.tiles);
}
