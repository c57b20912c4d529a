#include "scene/io/mesh/ply.h"

static bool is_written(const vlp_mesh *mesh, size_t vertex) {
    double point[3];
    return mesh->triangles.data || vlp_mesh_vertex(mesh, vertex, point);
}

static void write_header(FILE *file, const vlp_mesh *mesh) {
    const size_t count = vlp_triples_count(&mesh->vertices);
    size_t written = 0;
    for (size_t vertex = 0; vertex < count; vertex++)
        written += is_written(mesh, vertex);
    const char *type = mesh->vertices.shape.type == VLP_F32 ? "float" : "double";
    (void)fputs("ply\nformat binary_little_endian 1.0\n", file);
    json_auto_t *vantage = vlp_vantage_to_json(&mesh->vantage);
    g_autofree char *hint = json_dumps(vantage, JSON_COMPACT | VLP_TABLE_PRECISION);
    if (hint)
        (void)fprintf(file, VLP_PLY_VANTAGE "%s\n", hint);
    (void)fprintf(file,
                  "element vertex %zu\n"
                  "property %s x\nproperty %s y\nproperty %s z\n",
                  written, type, type, type);
    if (mesh->colours.data || mesh->texture.data)
        (void)fputs("property uchar red\nproperty uchar green\nproperty uchar blue\n", file);
    /* Signed indices are the form that every reader knows. */
    if (mesh->triangles.data)
        (void)fprintf(file, "element face %zu\nproperty list uchar %s vertex_indices\n",
                      vlp_triples_count(&mesh->triangles), count > INT32_MAX ? "uint" : "int");
    (void)fputs("end_header\n", file);
}

static void write_triple(FILE *file, const vlp_array *list, size_t index) {
    const size_t bytes = 3 * vlp_type_bytes(list->shape.type);
    (void)fwrite_unlocked((const char *)list->data + index * bytes, bytes, 1, file);
}

static bool encode(FILE *file, const void *content, G_GNUC_UNUSED GError **error) {
    const vlp_mesh *mesh = content;
    write_header(file, mesh);
    for (size_t vertex = 0; vertex < vlp_triples_count(&mesh->vertices); vertex++) {
        if (!is_written(mesh, vertex))
            continue;
        write_triple(file, &mesh->vertices, vertex);
        uint8_t colour[3];
        if (vlp_mesh_colour(mesh, vertex, colour))
            (void)fwrite_unlocked(colour, sizeof colour, 1, file);
    }
    for (size_t triangle = 0; triangle < vlp_triples_count(&mesh->triangles); triangle++) {
        (void)fputc_unlocked(3, file);
        write_triple(file, &mesh->triangles, triangle);
    }
    return true;
}

bool vlp_ply_write(vlp_staging *staging, const char *path, const vlp_mesh *mesh, GError **error) {
    return vlp_staging_write(staging, path, encode, mesh, error);
}
