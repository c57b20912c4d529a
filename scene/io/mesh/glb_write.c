#include "scene/io/array/formats/formats.h"
#include "scene/io/json.h"
#include "scene/io/mesh/glb_private.h"
#include "scene/mesh/packed_mesh.h"

#include <float.h>

enum { VERTEX_TARGET = 34962, INDEX_TARGET = 34963, CLAMP_TO_EDGE = 33071, LINEAR = 9729 };

/* A mesh that lies within this many times its size of the origin is precise enough as it is. */
static const double NEAR = 8;
static const char UNLIT[] = "KHR_materials_unlit";

/* The binary chunk holds the positions, normals, colours or uv, indices and picture, in that order.
 */
typedef struct glb_content {
    vlp_packed_mesh packed;
    double origin[3];
    GBytes *picture;
    const vlp_vantage *vantage;
} glb_content;

typedef struct glb_layout {
    json_t *views, *accessors;
    size_t bytes;
} glb_layout;

/* False if floats cannot span it. */
static bool choose_origin(const vlp_mesh *mesh, double origin[3]) {
    double least[3] = {DBL_MAX, DBL_MAX, DBL_MAX}, most[3] = {-DBL_MAX, -DBL_MAX, -DBL_MAX};
    for (size_t vertex = 0; vertex < vlp_triples_count(&mesh->vertices); vertex++) {
        double point[3];
        const bool is_point = vlp_mesh_vertex(mesh, vertex, point);
        for (int axis = 0; is_point && axis < 3; axis++) {
            least[axis] = fmin(least[axis], point[axis]);
            most[axis] = fmax(most[axis], point[axis]);
        }
    }
    const double size = fmax(most[0] - least[0], fmax(most[1] - least[1], most[2] - least[2]));
    for (int axis = 0; axis < 3; axis++) {
        const double middle = least[axis] / 2 + most[axis] / 2;
        origin[axis] = fabs(middle) > NEAR * size ? middle : 0;
    }
    return (NEAR + 1) * size < VLP_PACKED_FARTHEST;
}

static json_int_t add_view(glb_layout *layout, size_t bytes, int target) {
    json_array_append_new(layout->views,
                          json_pack("{si sI sI so*}", "buffer", 0, "byteOffset",
                                    (json_int_t)layout->bytes, "byteLength", (json_int_t)bytes,
                                    "target", target ? json_integer(target) : NULL));
    layout->bytes += bytes;
    return (json_int_t)json_array_size(layout->views) - 1;
}

/* Indices have one channel, and all else is floats. */
static json_t *add_accessor(glb_layout *layout, size_t count, int channels) {
    const json_int_t view = add_view(layout, 4 * count * (size_t)channels,
                                     channels == 1 ? INDEX_TARGET : VERTEX_TARGET);
    json_array_append_new(layout->accessors,
                          json_pack("{sI si sI ss}", "bufferView", view, "componentType",
                                    channels == 1 ? VLP_GLB_U32 : VLP_GLB_F32, "count",
                                    (json_int_t)count, "type", vlp_glb_element_name(channels)));
    return json_integer(view);
}

static void state_bounds(json_t *accessor, const vlp_packed_mesh *packed) {
    double least[3] = {DBL_MAX, DBL_MAX, DBL_MAX}, most[3] = {-DBL_MAX, -DBL_MAX, -DBL_MAX};
    for (size_t vertex = 0; vertex < packed->vertex_count; vertex++)
        for (int axis = 0; axis < 3; axis++) {
            least[axis] = fmin(least[axis], packed->vertices[vertex].position[axis]);
            most[axis] = fmax(most[axis], packed->vertices[vertex].position[axis]);
        }
    json_object_set_new(accessor, "min", vlp_json_reals(least, 3));
    json_object_set_new(accessor, "max", vlp_json_reals(most, 3));
}

static json_t *describe_primitive(glb_layout *layout, const vlp_packed_mesh *packed) {
    const size_t count = packed->vertex_count, corners = 3 * packed->triangle_count;
    json_t *attributes = json_pack("{so}", "POSITION", add_accessor(layout, count, 3));
    state_bounds(json_array_get(layout->accessors, 0), packed);
    if (corners)
        json_object_set_new(attributes, "NORMAL", add_accessor(layout, count, 3));
    if (packed->uv.data)
        json_object_set_new(attributes, "TEXCOORD_0", add_accessor(layout, count, 2));
    else if (packed->coloured)
        json_object_set_new(attributes, "COLOR_0", add_accessor(layout, count, 3));
    return json_pack("{so so* si si}", "attributes", attributes, "indices",
                     corners ? add_accessor(layout, corners, 1) : NULL, "mode",
                     corners ? VLP_GLB_TRIANGLES : VLP_GLB_POINTS, "material", 0);
}

/* Photographs hold their own light, so a texture is unlit. It is not mipmapped either, since coarse
 * levels would mix its charts. */
static void describe_material(json_t *root, glb_layout *layout, const glb_content *glb) {
    json_t *surface = json_pack("{si si}", "metallicFactor", 0, "roughnessFactor", 1);
    json_t *material = json_pack("{so sb}", "pbrMetallicRoughness", surface, "doubleSided", true);
    json_object_set_new(root, "materials", json_pack("[o]", material));
    if (!glb->picture)
        return;
    json_object_set_new(surface, "baseColorTexture", json_pack("{si}", "index", 0));
    json_object_set_new(material, "extensions", json_pack("{s{}}", UNLIT));
    json_object_update_new(
        root, json_pack("{s[s] s[{si si}] s[{si si si si}] s[{sI ss}]}", "extensionsUsed", UNLIT,
                        "textures", "source", 0, "sampler", 0, "samplers", "magFilter", LINEAR,
                        "minFilter", LINEAR, "wrapS", CLAMP_TO_EDGE, "wrapT", CLAMP_TO_EDGE,
                        "images", "bufferView", add_view(layout, g_bytes_get_size(glb->picture), 0),
                        "mimeType", "image/jpeg"));
}

/* glTF allows no empty list, so a mesh with no vertices is a scene with no nodes. */
static json_t *describe(const glb_content *glb, size_t *binary_bytes) {
    json_t *root = json_pack("{s{ss ss} si s[{}]}", "asset", "version", "2.0", "generator",
                             "Voxloupe", "scene", 0, "scenes");
    json_object_set_new(root, "extras",
                        json_pack("{so}", "vantage", vlp_vantage_to_json(glb->vantage)));
    if (!glb->packed.vertex_count)
        return root;
    glb_layout layout = {json_array(), json_array(), 0};
    json_t *primitive = describe_primitive(&layout, &glb->packed);
    describe_material(root, &layout, glb);
    json_object_update_new(
        root, json_pack("{s[{s[i]}] s[{si so}] s[{s[o]}] so so s[{sI}]}", "scenes", "nodes", 0,
                        "nodes", "mesh", 0, "translation", vlp_json_reals(glb->origin, 3), "meshes",
                        "primitives", primitive, "accessors", layout.accessors, "bufferViews",
                        layout.views, "buffers", "byteLength", (json_int_t)layout.bytes));
    *binary_bytes = layout.bytes;
    return root;
}

static void write_vertices(FILE *file, const vlp_packed_mesh *packed) {
    const vlp_packed_vertex *end = packed->vertices + packed->vertex_count;
    static const float upwards[3] = {0, 0, 1};
    for (const vlp_packed_vertex *vertex = packed->vertices; vertex < end; vertex++)
        (void)fwrite_unlocked(vertex->position, sizeof vertex->position, 1, file);
    for (const vlp_packed_vertex *vertex = packed->vertices; packed->triangle_count && vertex < end;
         vertex++) {
        const bool has_length =
            vertex->normal[0] != 0 || vertex->normal[1] != 0 || vertex->normal[2] != 0;
        (void)fwrite_unlocked(has_length ? vertex->normal : upwards, sizeof upwards, 1, file);
    }
    if (packed->uv.data) {
        (void)fwrite(packed->uv.data, 1, vlp_shape_bytes(&packed->uv.shape), file);
        return;
    }
    float linear[UINT8_MAX + 1];
    for (int level = 0; level <= UINT8_MAX; level++)
        linear[level] = vlp_glb_linear(level);
    for (const vlp_packed_vertex *vertex = packed->vertices; packed->coloured && vertex < end;
         vertex++)
        for (int channel = 0; channel < 3; channel++)
            (void)fwrite_unlocked(&linear[vertex->colour[channel]], sizeof *linear, 1, file);
}

static size_t padded(size_t bytes) {
    return (bytes + 3) / 4 * 4;
}

static bool encode(FILE *file, const void *content, GError **error) {
    const glb_content *glb = content;
    size_t binary = 0;
    json_auto_t *root = describe(glb, &binary);
    g_autofree char *text = json_dumps(root, JSON_COMPACT);
    if (!text)
        return VLP_REFUSE(error, "out of memory");
    const size_t json = padded(strlen(text));
    const size_t whole =
        sizeof(vlp_glb_header) + json + (binary ? sizeof(vlp_glb_chunk) + padded(binary) : 0);
    if (whole > UINT32_MAX)
        return VLP_REFUSE(error, "a GLB holds at most 4 GiB; use .ply");
    const vlp_glb_header header = {
        VLP_GLB_MAGIC, VLP_GLB_VERSION, (uint32_t)whole, {(uint32_t)json, VLP_GLB_JSON}};
    (void)fwrite(&header, sizeof header, 1, file);
    (void)fprintf(file, "%-*s", (int)json, text);
    if (!binary)
        return true;
    (void)fwrite(&(vlp_glb_chunk){(uint32_t)padded(binary), VLP_GLB_BINARY}, sizeof(vlp_glb_chunk),
                 1, file);
    write_vertices(file, &glb->packed);
    (void)fwrite(glb->packed.corners, 3 * sizeof(uint32_t), glb->packed.triangle_count, file);
    if (glb->picture)
        (void)fwrite(g_bytes_get_data(glb->picture, NULL), 1, g_bytes_get_size(glb->picture), file);
    (void)fwrite(&(uint32_t){0}, 1, padded(binary) - binary, file);
    return true;
}

static bool compress_texture(glb_content *glb, GError **error) {
    glb->picture = vlp_jpeg_bytes(&glb->packed.texture, error);
    return glb->picture != NULL;
}

bool vlp_glb_write(vlp_staging *staging, const char *path, const vlp_mesh *mesh, size_t max_bytes,
                   GError **error) {
    glb_content glb = {.vantage = &mesh->vantage};
    if (!choose_origin(mesh, glb.origin))
        return VLP_REFUSE(error, "%s: its points lie too far apart for a GLB; use .ply", path);
    const bool ready = vlp_meshes_pack(mesh, 1, glb.origin, 1, max_bytes, &glb.packed, error) &&
                       (!glb.packed.texture.data || compress_texture(&glb, error));
    /* The vertices that are no points lie at the origin, and must not pass for a cloud. */
    if (vlp_triples_count(&mesh->triangles) && !glb.packed.triangle_count)
        glb.packed.vertex_count = 0;
    const bool written =
        ready ? vlp_staging_write(staging, path, encode, &glb, error) : vlp_blame(error, path);
    vlp_packed_mesh_clear(&glb.packed);
    g_bytes_unref(glb.picture);
    return written;
}
