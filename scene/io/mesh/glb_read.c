#include "scene/io/array/codec/meaning.h"
#include "scene/io/array/formats/formats.h"
#include "scene/io/json.h"
#include "scene/io/mesh/glb_private.h"
#include "scene/io/text.h"

enum { MOST_JSON_BYTES = 1 << 20 };

static const char FOREIGN[] = "only GLBs like Voxloupe's own are read";

typedef struct byte_range {
    const char *bytes;
    size_t size;
} byte_range;

typedef struct glb_file {
    json_t *root;
    byte_range binary;
    size_t bytes_left; /* of the memory limit */
} glb_file;

bool vlp_glb_is_likely(const char *path) {
    g_autoptr(GMappedFile) file = vlp_file_map(path, NULL);
    return file && (vlp_path_has_extension(path, ".glb") ||
                    (g_mapped_file_get_length(file) >= 4 &&
                     memcmp(g_mapped_file_get_contents(file), "glTF", 4) == 0));
}

static bool read_chunks(byte_range whole, glb_file *glb, GError **error) {
    vlp_glb_header header = {0};
    memcpy(&header, whole.bytes, MIN(whole.size, sizeof header));
    if (header.magic != VLP_GLB_MAGIC || header.version != VLP_GLB_VERSION ||
        header.json.type != VLP_GLB_JSON)
        return VLP_REFUSE(error, "it is not a GLB of version 2");
    const size_t json_end = sizeof header + header.json.length;
    if (header.length > whole.size || json_end > header.length)
        return VLP_REFUSE(error, "the file is cut short");
    if (header.json.length > MOST_JSON_BYTES)
        return VLP_REFUSE(error, "its JSON is over 1 MiB; %s", FOREIGN);
    vlp_glb_chunk chunk;
    if (header.length - json_end >= sizeof chunk) {
        memcpy(&chunk, whole.bytes + json_end, sizeof chunk);
        if (chunk.type == VLP_GLB_BINARY && chunk.length <= header.length - json_end - sizeof chunk)
            glb->binary = (byte_range){whole.bytes + json_end + sizeof chunk, chunk.length};
    }
    glb->root = vlp_json_parse(whole.bytes + sizeof header, header.json.length, 0, error);
    return glb->root != NULL;
}

/* The entry of one of the file's lists to which a member of `object` points, or NULL. */
static json_t *follow(const glb_file *glb, const json_t *object, const char *key,
                      const char *list) {
    const json_t *index = json_object_get(object, key);
    return json_is_integer(index)
               ? json_array_get(json_object_get(glb->root, list), (size_t)json_integer_value(index))
               : NULL;
}

/* The bytes of an accessor or an image, whose elements must lie `stride` apart. */
static bool find_bytes(const glb_file *glb, const json_t *user, size_t stride, byte_range *range,
                       GError **error) {
    json_t *view = follow(glb, user, "bufferView", "bufferViews");
    const json_t *buffer = follow(glb, view, "buffer", "buffers");
    json_int_t offset = 0, length = 0, step = (json_int_t)stride;
    if (!buffer || json_object_get(buffer, "uri") || json_object_get(user, "sparse"))
        return VLP_REFUSE(error, "some of its data is not in its binary chunk; %s", FOREIGN);
    if (!vlp_json_unpack(view, error, "{s?I sI s?I}", "byteOffset", &offset, "byteLength", &length,
                         "byteStride", &step))
        return false;
    if ((size_t)step != stride)
        return VLP_REFUSE(error, "its vertices are interleaved; %s", FOREIGN);
    const size_t skipped = (size_t)json_integer_value(json_object_get(user, "byteOffset"));
    if ((size_t)offset > glb->binary.size || (size_t)length > glb->binary.size - (size_t)offset ||
        skipped >= (size_t)length)
        return VLP_REFUSE(error, "a buffer view lies outside the binary chunk");
    *range = (byte_range){glb->binary.bytes + offset + skipped, (size_t)length - skipped};
    return true;
}

static bool allocate(glb_file *glb, vlp_array *array, vlp_shape shape, GError **error) {
    if (!vlp_array_allocate(array, shape, MAX(glb->bytes_left, 1), error))
        return false;
    glb->bytes_left -= vlp_shape_bytes(&shape);
    return true;
}

/* A list that is absent stays as it is. Indices have one channel, and all else is floats. */
static bool read_list(glb_file *glb, const json_t *owner, const char *key, int channels,
                      vlp_array *list, GError **error) {
    if (!json_object_get(owner, key))
        return true;
    json_t *accessor = follow(glb, owner, key, "accessors");
    json_int_t count, component;
    const char *element;
    if (!accessor)
        return VLP_REFUSE(error, "%s has no accessor", key);
    if (!vlp_json_unpack(accessor, error, "{sI sI ss}", "count", &count, "componentType",
                         &component, "type", &element))
        return false;
    if (component != (channels == 1 ? VLP_GLB_U32 : VLP_GLB_F32) ||
        strcmp(element, vlp_glb_element_name(channels)) != 0)
        return VLP_REFUSE(error, "%s is not a %s of 32 bits; %s", key,
                          vlp_glb_element_name(channels), FOREIGN);
    const size_t stride = 4 * (size_t)channels;
    byte_range range = {"", 0};
    if (!find_bytes(glb, accessor, stride, &range, error))
        return false;
    if ((size_t)count > range.size / stride || (channels == 1 && count % 3))
        return VLP_REFUSE(error, "%s has a count of %lld, which does not fit its data", key,
                          (long long)count);
    const vlp_shape shape = channels == 1 ? (vlp_shape){{count / 3}, 1, 3, VLP_U32}
                                          : (vlp_shape){{count}, 1, channels, VLP_F32};
    if (!allocate(glb, list, shape, error))
        return false;
    memcpy(list->data, range.bytes, vlp_shape_bytes(&shape));
    return true;
}

static bool read_positions(glb_file *glb, const json_t *node, const json_t *attributes,
                           vlp_array *vertices, GError **error) {
    double origin[3] = {0, 0, 0};
    if ((json_object_get(node, "translation") &&
         !vlp_json_reals_at(node, "translation", origin, 3, error)) ||
        !read_list(glb, attributes, "POSITION", 3, vertices, error))
        return false;
    if (!vertices->data)
        return VLP_REFUSE(error, "its mesh has no POSITION");
    if (origin[0] == 0 && origin[1] == 0 && origin[2] == 0)
        return true;
    g_auto(vlp_array) local = *vertices;
    *vertices = (vlp_array){0};
    if (!allocate(glb, vertices, (vlp_shape){{local.shape.extent[0]}, 1, 3, VLP_F64}, error))
        return false;
    for (size_t index = 0, count = vlp_shape_count(&local.shape); index < count; index++)
        ((double *)vertices->data)[index] = origin[index % 3] + ((const float *)local.data)[index];
    return true;
}

static bool read_colours(glb_file *glb, const json_t *attributes, vlp_array *colours,
                         GError **error) {
    g_auto(vlp_array) linear = {0};
    if (!read_list(glb, attributes, "COLOR_0", 3, &linear, error))
        return false;
    if (!linear.data)
        return true;
    if (!allocate(glb, colours, (vlp_shape){{linear.shape.extent[0]}, 1, 3, VLP_U8}, error))
        return false;
    for (size_t index = 0, count = vlp_shape_count(&linear.shape); index < count; index++)
        ((uint8_t *)colours->data)[index] = vlp_glb_level(((const float *)linear.data)[index]);
    return true;
}

static bool read_texture(glb_file *glb, const json_t *primitive, vlp_mesh *mesh, GError **error) {
    const json_t *surface =
        json_object_get(follow(glb, primitive, "material", "materials"), "pbrMetallicRoughness");
    const json_t *use = json_object_get(surface, "baseColorTexture");
    byte_range range = {"", 0};
    if (!use)
        return true;
    if (!read_list(glb, json_object_get(primitive, "attributes"), "TEXCOORD_0", 2, &mesh->uv,
                   error) ||
        !find_bytes(glb, follow(glb, follow(glb, use, "index", "textures"), "source", "images"), 0,
                    &range, error))
        return false;
    vlp_decoding decoding = {"", (const uint8_t *)range.bytes, range.size,
                             .options = {.max_bytes = MAX(glb->bytes_left, 1), .kind = VLP_IMAGE}};
    const bool decoded =
        (*range.bytes == '\x89' ? vlp_png_decode : vlp_jpeg_decode)(&decoding, error) &&
        vlp_decoding_interpret(&decoding, error);
    mesh->texture = decoding.array;
    return decoded || vlp_blame(error, "its texture");
}

static bool read_mesh(glb_file *glb, vlp_mesh *mesh, GError **error) {
    const json_t *nodes = json_object_get(glb->root, "nodes"), *node = json_array_get(nodes, 0);
    if (!nodes && !json_object_get(glb->root, "meshes"))
        return vlp_triples_resize(&mesh->vertices, 0, VLP_F32, SIZE_MAX, error) &&
               vlp_triples_resize(&mesh->triangles, 0, VLP_U32, SIZE_MAX, error);
    const json_t *primitives = json_object_get(follow(glb, node, "mesh", "meshes"), "primitives");
    if (json_array_size(nodes) != 1 || json_array_size(primitives) != 1)
        return VLP_REFUSE(error, "it is not one node with one primitive; %s", FOREIGN);
    if (json_object_get(node, "matrix") || json_object_get(node, "rotation") ||
        json_object_get(node, "scale"))
        return VLP_REFUSE(error, "its node is turned or scaled; %s", FOREIGN);
    if (json_object_get(glb->root, "extensionsRequired"))
        return VLP_REFUSE(error, "it requires extensions; %s", FOREIGN);
    const json_t *primitive = json_array_get(primitives, 0),
                 *mode = json_object_get(primitive, "mode");
    const json_t *attributes = json_object_get(primitive, "attributes");
    const bool indexed = json_object_get(primitive, "indices");
    if ((mode ? json_integer_value(mode) : VLP_GLB_TRIANGLES) !=
        (indexed ? VLP_GLB_TRIANGLES : VLP_GLB_POINTS))
        return VLP_REFUSE(error, "it holds neither indexed triangles nor points; %s", FOREIGN);
    return read_positions(glb, node, attributes, &mesh->vertices, error) &&
           read_colours(glb, attributes, &mesh->colours, error) &&
           (!indexed || (read_list(glb, primitive, "indices", 1, &mesh->triangles, error) &&
                         read_list(glb, attributes, "NORMAL", 3, &mesh->normals, error) &&
                         read_texture(glb, primitive, mesh, error))) &&
           vlp_mesh_check(mesh, error);
}

bool vlp_glb_read(const char *path, size_t max_bytes, vlp_mesh *mesh, GError **error) {
    *mesh = (vlp_mesh){0};
    g_autoptr(GMappedFile) file = vlp_file_map(path, error);
    glb_file glb = {.bytes_left = max_bytes ? max_bytes : SIZE_MAX};
    const bool read =
        file &&
        read_chunks((byte_range){g_mapped_file_get_contents(file), g_mapped_file_get_length(file)},
                    &glb, error) &&
        read_mesh(&glb, mesh, error);
    mesh->vantage =
        vlp_vantage_from_json(json_object_get(json_object_get(glb.root, "extras"), "vantage"));
    json_decref(glb.root);
    if (!read)
        vlp_mesh_clear(mesh);
    return read || vlp_blame(error, path);
}
