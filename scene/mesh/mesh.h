/* Meshes and point clouds in CPU memory. */
#pragma once

#include "scene/array.h"
#include "scene/cameras/vantage.h"

enum { VLP_GEOMETRY_KINDS = VLP_POINTS | VLP_MESH };

/* The parts of VLP_MESH or, with no triangles, of VLP_POINTS. An absent part has NULL data, and an
 * empty one does not. */
typedef struct vlp_mesh {
    vlp_array vertices, colours, triangles;
    /* Only a mesh may have these. The last two come together, and `uv` runs from (0, 0) at the
     * texture's top left corner to (1, 1). */
    vlp_array normals, uv, texture;
    vlp_vantage vantage;
} vlp_mesh;

/* The parts by their names in a value. Points have only the first few. */
enum { VLP_POINTS_PARTS = 2, VLP_MESH_PARTS = 6 };

typedef struct vlp_mesh_part {
    const char *name;
    vlp_array *array;
} vlp_mesh_part;

vlp_mesh_part vlp_mesh_part_at(vlp_mesh *mesh, int index);

/* For a mesh that owns its arrays. */
void vlp_mesh_clear(vlp_mesh *mesh);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(vlp_mesh, vlp_mesh_clear)

/* Refuses parts of the wrong shape, and indices of vertices that do not exist. All else here, and
 * all that takes a mesh elsewhere, relies on it. */
bool vlp_mesh_check(const vlp_mesh *mesh, GError **error);
/* False if a coordinate is not finite, which makes it no point. */
bool vlp_mesh_vertex(const vlp_mesh *mesh, size_t index, double point[3]);
/* The triangle's normal, as long as twice its area. False if a corner is no point. */
bool vlp_mesh_normal(const vlp_mesh *mesh, size_t triangle, double normal[3]);

/* A vertex's own colour, or else the texture's there. False if the mesh has neither. */
bool vlp_mesh_colour(const vlp_mesh *mesh, size_t vertex, uint8_t colour[3]);

/* Gives a list of three channels this length, which may be 0, and keeps its first elements. */
bool vlp_triples_resize(vlp_array *list, size_t count, vlp_type type, size_t max_bytes,
                        GError **error);

static inline size_t vlp_triples_count(const vlp_array *part) {
    return part->data ? vlp_shape_count(&part->shape) / 3 : 0;
}

static inline const uint32_t *vlp_mesh_corners(const vlp_mesh *mesh, size_t triangle) {
    return (const uint32_t *)mesh->triangles.data + 3 * triangle;
}
