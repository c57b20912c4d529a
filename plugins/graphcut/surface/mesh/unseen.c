#include "unseen.h"

/* In cells. The way back to the seen vertices is longer by an edge or so. */
static const float SLACK = 2;
/* A hidden surface is more often a tunnel than a gap, so it counts as this many times as wide. */
static const float HIDDEN_STRETCH = 6;

/* The unseen vertices whose distance may have fallen. They are marked, and wait in the mesh's
 * queue, which serves as a ring buffer. */
typedef struct wave {
    const surface_mesh *mesh;
    float *distances;
    uint32_t first, waiting;
} wave;

static void enqueue(wave *front, uint32_t vertex) {
    const surface_mesh *mesh = front->mesh;
    if (mesh->flags[vertex] & (SURFACE_SEEN | SURFACE_MARKED) || front->distances[vertex] == 0)
        return;
    mesh->flags[vertex] |= SURFACE_MARKED;
    mesh->queue[(front->first + front->waiting++) % mesh->count] = vertex;
}

static float distance_by(const wave *front, uint32_t vertex, uint32_t neighbour) {
    if (isinf(front->distances[neighbour]))
        return INFINITY;
    const surface_vertex *from = &front->mesh->vertices[neighbour],
                         *to = &front->mesh->vertices[vertex];
    const float stretch = front->mesh->flags[vertex] & SURFACE_HIDDEN ? HIDDEN_STRETCH : 1;
    return front->distances[neighbour] +
           stretch * vlp_vec_length(surface_edge(from, to)) / vlp_maxf(from->cell, to->cell);
}

/* Finds the distances from the vertices at 0, across the unseen ones. What lies beyond `reach`
 * stays infinite. */
static void spread(wave *front, float reach) {
    const surface_mesh *mesh = front->mesh;
    for (uint32_t vertex = 0; vertex < mesh->count; vertex++)
        enqueue(front, vertex);
    while (front->waiting) {
        const uint32_t vertex = mesh->queue[front->first];
        front->first = (front->first + 1) % mesh->count;
        front->waiting--;
        mesh->flags[vertex] &= (uint8_t)~SURFACE_MARKED;
        float least = INFINITY;
        SURFACE_EACH_WEDGE (wedge, mesh, vertex)
            least = vlp_minf(least, distance_by(front, vertex, wedge->next));
        if (least > reach || least >= front->distances[vertex])
            continue;
        front->distances[vertex] = least;
        SURFACE_EACH_WEDGE (wedge, mesh, vertex)
            enqueue(front, wedge->last);
    }
}

void surface_drop_unseen(const surface_mesh *mesh, float *distances, float widest_gap) {
    wave front = {mesh, distances, 0, 0};
    for (uint32_t vertex = 0; vertex < mesh->count; vertex++)
        distances[vertex] = mesh->flags[vertex] & SURFACE_SEEN ? 0 : INFINITY;
    spread(&front, widest_gap / 2);
    /* Where the band ends, nothing says that the gap does. */
    for (uint32_t vertex = 0; vertex < mesh->count; vertex++) {
        surface_wedge rim;
        const bool wide = !(mesh->flags[vertex] & SURFACE_SEEN) &&
                          (isinf(distances[vertex]) || surface_mesh_rims(mesh, vertex, &rim));
        distances[vertex] = wide ? 0 : INFINITY;
    }
    spread(&front, widest_gap / 2 + SLACK);
    for (uint32_t vertex = 0; vertex < mesh->count; vertex++)
        if (isfinite(distances[vertex]))
            mesh->flags[vertex] |= SURFACE_DROPPED;
}
