#include "trim.h"

/* Vertices that hang together. They are the first of the queue. */
typedef struct piece {
    uint32_t count;
    double area;
    bool open;
} piece;

static void clear_marks(const surface_mesh *mesh) {
    for (uint32_t vertex = 0; vertex < mesh->count; vertex++)
        mesh->flags[vertex] &= (uint8_t)~SURFACE_MARKED;
}

static void enqueue(const surface_mesh *mesh, uint32_t vertex, int barred, uint32_t *queue,
                    uint32_t *count) {
    if (mesh->flags[vertex] & (barred | SURFACE_DROPPED | SURFACE_MARKED))
        return;
    mesh->flags[vertex] |= SURFACE_MARKED;
    queue[(*count)++] = vertex;
}

/* Marks the piece of a vertex, without those that have the flag `barred`. It is empty if the vertex
 * was marked before. With a bar, it also finds whether the piece reaches a rim. */
static piece flood(const surface_mesh *mesh, uint32_t start, int barred, uint32_t *queue) {
    piece found = {0, 0, false};
    enqueue(mesh, start, barred, queue, &found.count);
    for (uint32_t done = 0; done < found.count; done++) {
        const uint32_t vertex = queue[done];
        float normal[3] = {0, 0, 0};
        surface_wedge rim;
        surface_mesh_normal(mesh, vertex, normal);
        const double cell = mesh->vertices[vertex].cell;
        found.area += surface_length(normal) / (6 * cell * cell);
        found.open = found.open || (barred && surface_mesh_rims(mesh, vertex, &rim));
        SURFACE_EACH_WEDGE (wedge, mesh, vertex)
            if (surface_wedge_is_left(mesh, wedge)) {
                enqueue(mesh, wedge->next, barred, queue, &found.count);
                enqueue(mesh, wedge->last, barred, queue, &found.count);
            }
    }
    return found;
}

static void drop(const surface_mesh *mesh, const uint32_t *queue, uint32_t count) {
    for (uint32_t index = 0; index < count; index++)
        mesh->flags[queue[index]] |= SURFACE_DROPPED;
}

/* A vertex where two rims touch is dropped, which may make its neighbours such. The queue serves as
 * a stack of those that wait, which are marked. */
static void unpinch(const surface_mesh *mesh, uint32_t *queue) {
    for (uint32_t start = 0; start < mesh->count; start++) {
        uint32_t waiting = 0;
        enqueue(mesh, start, 0, queue, &waiting);
        while (waiting) {
            const uint32_t vertex = queue[--waiting];
            surface_wedge rim;
            const int rims = surface_mesh_rims(mesh, vertex, &rim);
            mesh->flags[vertex] &= (uint8_t)~SURFACE_MARKED;
            mesh->flags[vertex] |= rims > 1 ? SURFACE_DROPPED : rims ? SURFACE_ON_RIM : 0;
            if (rims > 1)
                SURFACE_EACH_WEDGE (wedge, mesh, vertex) {
                    enqueue(mesh, wedge->next, 0, queue, &waiting);
                    enqueue(mesh, wedge->last, 0, queue, &waiting);
                }
        }
    }
}

void surface_trim_unseen(const surface_mesh *mesh, uint32_t *queue, double most_area) {
    for (uint32_t vertex = 0; vertex < mesh->count; vertex++) {
        const piece patch = flood(mesh, vertex, SURFACE_SEEN, queue);
        if (patch.open || patch.area > most_area)
            drop(mesh, queue, patch.count);
    }
    clear_marks(mesh);
    unpinch(mesh, queue);
}

double surface_largest_piece(const surface_mesh *mesh, uint32_t *queue) {
    double largest = 0;
    for (uint32_t vertex = 0; vertex < mesh->count; vertex++)
        largest = fmax(largest, flood(mesh, vertex, 0, queue).area);
    clear_marks(mesh);
    return largest;
}

void surface_trim_specks(const surface_mesh *mesh, uint32_t *queue, double least_area) {
    for (uint32_t vertex = 0; vertex < mesh->count; vertex++) {
        const piece found = flood(mesh, vertex, 0, queue);
        if (found.count < 3 || found.area < least_area)
            drop(mesh, queue, found.count);
    }
    clear_marks(mesh);
}
