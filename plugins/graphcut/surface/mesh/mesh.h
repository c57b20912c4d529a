/* The mesh while it is worked on. Trimming only marks vertices as dropped: a triangle is left as
 * long as its three corners are. */
#pragma once

#include "../indexed/indexed.h"

#define SURFACE_NO_VERTEX UINT32_MAX

/* A vertex's flags. */
enum {
    SURFACE_SEEN = 1, /* it has clear space before it, and matter and a front leaf by it */
    SURFACE_DROPPED = 2,
    SURFACE_ON_RIM = 4,
    SURFACE_COLOURED = 8,
    SURFACE_MARKED = 16, /* for a stage's own use */
    SURFACE_HIDDEN = 32  /* it would be seen, but no camera shows it */
};

typedef struct surface_vertex {
    float at[3];
    float cell; /* the edge of a leaf or a node here, whichever is greater */
} surface_vertex;

/* A triangle as one of its corners sees it. */
typedef struct surface_wedge {
    uint32_t next, last;
} surface_wedge;

typedef struct surface_mesh {
    uint32_t count; /* of vertices */
    surface_vertex *vertices;
    uint8_t *flags;
    uint8_t (*colours)[3];
    uint32_t *first_wedge; /* of each vertex, and one more */
    surface_wedge *wedges;
    uint32_t *queue; /* scratch for any stage, with room for every vertex */
} surface_mesh;

#define SURFACE_EACH_WEDGE(wedge, mesh, vertex)                                                    \
    for (const surface_wedge *(wedge) = (mesh)->wedges + (mesh)->first_wedge[vertex];              \
         (wedge) < (mesh)->wedges + (mesh)->first_wedge[(vertex) + 1]; (wedge)++)

VLP_FUNCTION bool surface_wedge_is_left(const surface_mesh *mesh, const surface_wedge *wedge) {
    return !((mesh->flags[wedge->next] | mesh->flags[wedge->last]) & SURFACE_DROPPED);
}

/* Gives each vertex its wedges, from three vertices for each triangle. */
void surface_mesh_link(const surface_mesh *mesh, const uint32_t *corners, size_t triangles);
/* How many edges of a rim, which is a boundary of the mesh, start at a vertex. If that is 1, `rim`
 * gets the vertex's two neighbours along it. */
int surface_mesh_rims(const surface_mesh *mesh, uint32_t vertex, surface_wedge *rim);
/* The sum of the normals of the triangles around it, each as long as twice its area. */
vlp_vec surface_mesh_normal(const surface_mesh *mesh, uint32_t vertex);
void surface_mesh_clear_marks(const surface_mesh *mesh);

typedef void (*surface_vertex_body)(const void *context, uint32_t vertex);
/* For each vertex that is left, in parallel. Gives vlp_machine_works. */
bool surface_mesh_for(vlp_machine *machine, vlp_stage stage, const surface_mesh *mesh,
                      surface_vertex_body body, const void *context);

/* Writes what is left to the output, and notes each vertex's new number. */
void surface_mesh_write(const surface_mesh *mesh, uint32_t *numbers, indexed_mesh *output);

VLP_FUNCTION vlp_vec surface_edge(const surface_vertex *from, const surface_vertex *to) {
    return vlp_vec_sub(vlp_vec_load(to->at), vlp_vec_load(from->at));
}

/* The normal of a triangle, as long as twice its area. */
VLP_FUNCTION vlp_vec surface_normal(const surface_vertex *a, const surface_vertex *b,
                                    const surface_vertex *c) {
    return vlp_vec_cross(surface_edge(a, b), surface_edge(a, c));
}
