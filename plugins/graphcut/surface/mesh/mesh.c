#include "mesh.h"

enum { BATCH = 4096 };

typedef struct vertex_loop {
    const surface_mesh *mesh;
    surface_vertex_body body;
    const void *context;
} vertex_loop;

void surface_mesh_link(const surface_mesh *mesh, const uint32_t *corners, size_t triangles) {
    uint32_t *first = mesh->first_wedge;
    memset(first, 0, ((size_t)mesh->count + 1) * sizeof *first);
    for (size_t corner = 0; corner < 3 * triangles; corner++)
        first[corners[corner]]++;
    for (uint32_t vertex = 0; vertex < mesh->count; vertex++)
        first[vertex + 1] += first[vertex];
    for (const uint32_t *triangle = corners; triangle < corners + 3 * triangles; triangle += 3)
        for (int corner = 0; corner < 3; corner++)
            mesh->wedges[--first[triangle[corner]]] =
                (surface_wedge){triangle[(corner + 1) % 3], triangle[(corner + 2) % 3]};
}

int surface_mesh_rims(const surface_mesh *mesh, uint32_t vertex, surface_wedge *rim) {
    int count = 0;
    uint32_t unpaired = 0;
    *rim = (surface_wedge){SURFACE_NO_VERTEX, SURFACE_NO_VERTEX};
    SURFACE_EACH_WEDGE (wedge, mesh, vertex) {
        if (!surface_wedge_is_left(mesh, wedge))
            continue;
        bool shared = false;
        SURFACE_EACH_WEDGE (other, mesh, vertex)
            shared |= other->last == wedge->next && surface_wedge_is_left(mesh, other);
        count += !shared;
        rim->next = shared ? rim->next : wedge->next;
        unpaired ^= wedge->next ^ wedge->last;
    }
    rim->last = unpaired ^ rim->next;
    return count;
}

vlp_vec surface_mesh_normal(const surface_mesh *mesh, uint32_t vertex) {
    const surface_vertex *at = mesh->vertices;
    vlp_vec sum = {0, 0, 0};
    SURFACE_EACH_WEDGE (wedge, mesh, vertex)
        if (surface_wedge_is_left(mesh, wedge))
            sum = vlp_vec_add(sum, surface_normal(&at[vertex], &at[wedge->next], &at[wedge->last]));
    return sum;
}

void surface_mesh_clear_marks(const surface_mesh *mesh) {
    for (uint32_t vertex = 0; vertex < mesh->count; vertex++)
        mesh->flags[vertex] &= (uint8_t)~SURFACE_MARKED;
}

static void visit_batch(const void *context, int batch, int worker) {
    (void)worker;
    const vertex_loop *loop = context;
    const uint32_t first = (uint32_t)batch * BATCH;
    for (uint32_t vertex = first; vertex < first + BATCH && vertex < loop->mesh->count; vertex++)
        if (!(loop->mesh->flags[vertex] & SURFACE_DROPPED))
            loop->body(loop->context, vertex);
}

bool surface_mesh_for(vlp_machine *machine, vlp_stage stage, const surface_mesh *mesh,
                      surface_vertex_body body, const void *context) {
    return vlp_machine_for(machine, stage, (int)(mesh->count / BATCH + 1), visit_batch,
                           &(vertex_loop){mesh, body, context});
}

void surface_mesh_write(const surface_mesh *mesh, uint32_t *numbers, indexed_mesh *output) {
    for (uint32_t vertex = 0; vertex < mesh->count; vertex++) {
        if (mesh->flags[vertex] & SURFACE_DROPPED)
            continue;
        numbers[vertex] =
            indexed_add_vertex(output, mesh->vertices[vertex].at, mesh->colours[vertex]);
        SURFACE_EACH_WEDGE (wedge, mesh, vertex)
            if (wedge->next < vertex && wedge->last < vertex && surface_wedge_is_left(mesh, wedge))
                indexed_add_triangle(output, numbers[vertex], numbers[wedge->next],
                                     numbers[wedge->last]);
    }
}
