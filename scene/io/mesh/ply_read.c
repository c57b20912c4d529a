/* Takes a mesh from a PLY file's vertices and faces, and passes over all else. */
#include "scene/io/mesh/ply_private.h"
#include "scene/io/text.h"

#include <math.h>

/* What a property is to the mesh. */
typedef enum role { X, Y, Z, RED, GREEN, BLUE, CORNERS, UNUSED } role;

static const char *const NAMES[UNUSED][4] = {[X] = {"x"},
                                             [Y] = {"y"},
                                             [Z] = {"z"},
                                             [RED] = {"red", "diffuse_red", "r"},
                                             [GREEN] = {"green", "diffuse_green", "g"},
                                             [BLUE] = {"blue", "diffuse_blue", "b"},
                                             [CORNERS] = {"vertex_indices", "vertex_index"}};

typedef struct reading {
    vlp_ply_cursor cursor;
    size_t max_bytes;
    const vlp_ply_element *vertices, *faces;
    const vlp_ply_property *properties[UNUSED]; /* by role, or NULL */
    vlp_mesh mesh;                              /* its colours are at first as stored, in floats */
    size_t triangle_count;                      /* the mesh has room for more */
} reading;

static vlp_ply_cursor cursor_of(GMappedFile *file) {
    const char *bytes = g_mapped_file_get_contents(file);
    return (vlp_ply_cursor){bytes, bytes + g_mapped_file_get_length(file), VLP_PLY_UNSTATED, 1, 0};
}

bool vlp_ply_is_likely(const char *path) {
    g_autoptr(GMappedFile) file = vlp_file_map(path, NULL);
    if (!file)
        return false;
    vlp_ply_cursor cursor = cursor_of(file);
    return vlp_ply_skip_signature(&cursor) || vlp_path_has_extension(path, ".ply");
}

static const vlp_ply_element *find_element(const GArray *elements, const char *name) {
    for (guint index = 0; index < elements->len; index++)
        if (strcmp(g_array_index(elements, vlp_ply_element, index).name, name) == 0)
            return &g_array_index(elements, vlp_ply_element, index);
    return NULL;
}

static const vlp_ply_property *find_property(const vlp_ply_element *element, role wanted) {
    for (const char *const *name = NAMES[wanted]; element && *name; name++)
        for (guint index = 0; index < element->properties->len; index++) {
            const vlp_ply_property *property = vlp_ply_property_at(element, index);
            if (g_ascii_strcasecmp(property->name, *name) == 0 &&
                (property->length_type != 0) == (wanted == CORNERS))
                return property;
        }
    return NULL;
}

static bool assign_roles(reading *file, const GArray *elements, GError **error) {
    const vlp_ply_element *strips = find_element(elements, "tristrips");
    if (strips && strips->count)
        return VLP_REFUSE(error, "triangle strips are not read; save the mesh with faces");
    file->vertices = find_element(elements, "vertex");
    file->faces = find_element(elements, "face");
    for (role each = X; each < UNUSED; each++)
        file->properties[each] =
            find_property(each == CORNERS ? file->faces : file->vertices, each);
    if (!file->vertices || !file->properties[X] || !file->properties[Y] || !file->properties[Z])
        return VLP_REFUSE(error, "the header declares no element vertex with x, y and z");
    return !file->faces || !file->faces->count || file->properties[CORNERS] ||
           VLP_REFUSE(error, "the header's faces have no list vertex_indices");
}

static size_t bytes_left(const reading *file) {
    const size_t used =
        vlp_shape_bytes(&file->mesh.vertices.shape) + vlp_shape_bytes(&file->mesh.colours.shape);
    return file->max_bytes - MIN(used, file->max_bytes);
}

static bool allocate(reading *file, GError **error) {
    const vlp_ply_property *const *properties = file->properties;
    /* Text often has more digits than the floats that its header declares. */
    const bool single =
        file->cursor.format != VLP_PLY_ASCII &&
        (properties[X]->type | properties[Y]->type | properties[Z]->type) == VLP_F32;
    const bool coloured = properties[RED] && properties[GREEN] && properties[BLUE];
    const size_t count = file->vertices->count;
    vlp_mesh *mesh = &file->mesh;
    return vlp_triples_resize(&mesh->vertices, count, single ? VLP_F32 : VLP_F64, bytes_left(file),
                              error) &&
           (!coloured ||
            vlp_triples_resize(&mesh->colours, count, VLP_F32, bytes_left(file), error)) &&
           (!file->faces || vlp_triples_resize(&mesh->triangles, file->faces->count, VLP_U32,
                                               bytes_left(file), error));
}

static bool add_triangle(reading *file, const uint32_t corners[3], GError **error) {
    vlp_array *triangles = &file->mesh.triangles;
    const size_t count = file->triangle_count++;
    if (count == vlp_triples_count(triangles) &&
        !vlp_triples_resize(triangles, count + count / 2 + 1, VLP_U32, bytes_left(file), error))
        return false;
    memcpy((uint32_t *)triangles->data + 3 * count, corners, 3 * sizeof *corners);
    return true;
}

/* A polygon becomes a fan about its first corner. */
static bool add_corner(reading *file, size_t place, double vertex, uint32_t fan[3],
                       GError **error) {
    if (!(vertex >= 0 && vertex < (double)file->vertices->count && vertex == floor(vertex)))
        return VLP_REFUSE(error, "it uses vertex %.15g, but there are %zu, numbered from 0", vertex,
                          file->vertices->count);
    fan[1] = fan[2];
    fan[place ? 2 : 0] = (uint32_t)vertex;
    return place < 2 || add_triangle(file, fan, error);
}

static bool read_list(reading *file, const vlp_ply_property *property, GError **error) {
    double length, number;
    if (!vlp_ply_number(&file->cursor, property->length_type, &length, error))
        return false;
    if (length < 0 || length > UINT32_MAX)
        return VLP_REFUSE(error, "its list %s has the length %.15g", property->name, length);
    uint32_t fan[3] = {0};
    for (size_t place = 0; place < (size_t)length; place++)
        if (!vlp_ply_number(&file->cursor, property->type, &number, error) ||
            (property == file->properties[CORNERS] && !add_corner(file, place, number, fan, error)))
            return false;
    return true;
}

static bool read_scalar(reading *file, const vlp_ply_property *property, size_t record,
                        GError **error) {
    double number;
    if (!vlp_ply_number(&file->cursor, property->type, &number, error))
        return false;
    for (role each = X; each <= BLUE; each++) {
        vlp_array *part = each < RED ? &file->mesh.vertices : &file->mesh.colours;
        if (property != file->properties[each] || !part->data)
            continue;
        if (part->shape.type == VLP_F64)
            ((double *)part->data)[3 * record + each % 3] = number;
        else
            ((float *)part->data)[3 * record + each % 3] = (float)number;
    }
    return true;
}

static bool read_record(reading *file, const vlp_ply_element *element, size_t record,
                        GError **error) {
    if (file->cursor.format == VLP_PLY_ASCII)
        vlp_ply_skip_space(&file->cursor);
    for (guint index = 0; index < element->properties->len; index++) {
        const vlp_ply_property *property = vlp_ply_property_at(element, index);
        if (property->length_type ? !read_list(file, property, error)
                                  : !read_scalar(file, property, record, error))
            return false;
    }
    return vlp_ply_end_record(&file->cursor, error);
}

static bool blame_line(const vlp_ply_cursor *cursor, GError **error) {
    if (cursor->format == VLP_PLY_ASCII)
        g_prefix_error(error, "line %zu: ", cursor->line);
    return false;
}

static bool read_body(reading *file, const GArray *elements, GError **error) {
    for (guint index = 0; index < elements->len; index++) {
        const vlp_ply_element *element = &g_array_index(elements, vlp_ply_element, index);
        for (size_t record = 0; element->properties->len && record < element->count; record++)
            if (!read_record(file, element, record, error)) {
                g_prefix_error(error, "%s %zu of %zu: ", element->name, record + 1, element->count);
                return blame_line(&file->cursor, error);
            }
    }
    vlp_ply_skip_space(&file->cursor);
    if (file->cursor.next == file->cursor.end)
        return true;
    VLP_REFUSE(error, "there is more data than the header declares; check its counts and types");
    return blame_line(&file->cursor, error);
}

/* Types wider than a byte often hold 0 to 255 all the same, so the brightest level decides. */
static bool make_colours_bytes(reading *file, GError **error) {
    vlp_array *colours = &file->mesh.colours;
    const size_t count = vlp_shape_count(&colours->shape);
    const float *levels = colours->data;
    const vlp_type type = file->properties[RED]->type;
    float brightest = 0;
    for (size_t index = 0; index < count; index++)
        brightest = levels[index] > brightest ? levels[index] : brightest;
    const float scale = type & VLP_REAL_TYPES               ? (brightest <= 2 ? 255.0F : 1)
                        : type != VLP_U8 && brightest > 255 ? 1.0F / 257
                                                            : 1;
    for (size_t index = 0; index < count; index++) {
        const float level = levels[index] * scale + 0.5F;
        ((uint8_t *)colours->data)[index] = level > 0 ? (uint8_t)MIN(level, 255) : 0;
    }
    return vlp_triples_resize(colours, count / 3, VLP_U8, SIZE_MAX, error);
}

static bool decode(reading *file, GError **error) {
    g_autoptr(GArray) elements = vlp_ply_header_read(&file->cursor, &file->mesh.vantage, error);
    return elements && assign_roles(file, elements, error) && allocate(file, error) &&
           read_body(file, elements, error) &&
           (!file->mesh.colours.data || make_colours_bytes(file, error)) &&
           (!file->faces || vlp_triples_resize(&file->mesh.triangles, file->triangle_count, VLP_U32,
                                               SIZE_MAX, error));
}

bool vlp_ply_read(const char *path, size_t max_bytes, vlp_mesh *mesh, GError **error) {
    g_autoptr(GMappedFile) mapped = vlp_file_map(path, error);
    if (!mapped)
        return vlp_blame(error, path);
    reading file = {.cursor = cursor_of(mapped), .max_bytes = max_bytes};
    if (!decode(&file, error)) {
        vlp_mesh_clear(&file.mesh);
        return vlp_blame(error, path);
    }
    *mesh = file.mesh;
    return true;
}
