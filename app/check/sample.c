#include "app/check/sample.h"

#include "scene/octree/voxels.h"

/* Each camera stands so far along x from the last that the wall moves by SHIFT pixels. */
enum { SHIFT = 3, WALL_DEPTH = 4, VIEW_COUNT = 4, VOXELS_A_UNIT = 8 };

typedef struct maker {
    const vlp_sample *sample;
    const vlp_port *port;
    vlp_value *value;
    int place; /* of the camera */
} maker;

static double texture(int x, int y, int channel) {
    uint32_t noise = (uint32_t)x * 0x9e3779b1U ^ (uint32_t)(y * 4 + channel) * 0x85ebca6bU;
    noise = (noise ^ noise >> 15) * 0x2c1b3c6dU >> 24;
    return 0.3 * ((x / 11 + y / 7) % 2) + 0.2 * (1 + sin(0.3 * x + 0.2 * y + channel)) +
           0.3 * noise / 255;
}

static double element(const maker *from, vlp_type type, int x, int y, int channel) {
    const double level = texture(x + SHIFT * from->place, y, channel);
    const double unknown = (x + 5 * y) % 23 == 22 && type & VLP_REAL_TYPES ? NAN : 0;
    switch (from->value->kind) {
    case VLP_IMAGE:
    case VLP_VIEWS:
        return level * (type & VLP_REAL_TYPES ? 1 : type == VLP_U16 ? 65535 : 255);
    case VLP_MASK:
        return level > 0.45;
    case VLP_DISPARITY:
        return SHIFT + level + unknown;
    case VLP_DEPTH:
        return WALL_DEPTH + level / 10 + unknown;
    case VLP_PROBABILITY:
        return level + unknown;
    case VLP_LABELS:
        return (x >> 3) + (y >> 3) * ((from->sample->width >> 3) + 1);
    case VLP_SITES:
        return (channel ? x : y) & ~7;
    default:
        return 10 * level;
    }
}

/* Every supported processor keeps the low bytes of an integer first. */
static void store(const vlp_array *array, size_t index, double number) {
    const size_t bytes = vlp_type_bytes(array->shape.type);
    const float single = (float)number;
    const int64_t whole = isfinite(number) ? (int64_t)number : 0;
    const void *from = array->shape.type == VLP_F64   ? (const void *)&number
                       : array->shape.type == VLP_F32 ? (const void *)&single
                                                      : (const void *)&whole;
    memcpy((char *)array->data + index * bytes, from, bytes);
}

static bool add_part(vlp_value *value, int64_t item, const char *part, vlp_shape shape,
                     vlp_array *array, GError **error) {
    g_autoptr(vlp_buffer) buffer = vlp_buffer_new(value->runtime, &shape, VLP_CPU, error);
    if (buffer)
        vlp_value_set_part(value, item, part, buffer);
    return buffer && vlp_buffer_view(buffer, VLP_CPU, array, error);
}

static vlp_type type_for(const maker *from) {
    const vlp_kind kind = from->value->kind;
    const uint32_t taken = from->port->types;
    const vlp_type usual = kind & (VLP_IMAGE | VLP_VIEWS)    ? from->sample->type
                           : kind == VLP_MASK                ? VLP_U8
                           : kind & (VLP_LABELS | VLP_SITES) ? VLP_I32
                                                             : VLP_F32;
    return !taken || taken & (usual | VLP_F32) ? usual : (vlp_type)(taken & -taken);
}

static bool add_array(const maker *from, int64_t item, GError **error) {
    const int width = from->sample->width, height = from->sample->height;
    const bool has_planes = from->port->flags & VLP_PLANES || from->value->kind == VLP_SITES;
    const int channels = from->value->kind & (VLP_IMAGE | VLP_VIEWS) ? from->sample->channels : 1;
    const vlp_shape shape = has_planes ? (vlp_shape){{2, height, width}, 3, 1, type_for(from)}
                                       : vlp_image_shape(width, height, channels, type_for(from));
    vlp_array array;
    if (!add_part(from->value, item, NULL, shape, &array, error))
        return false;
    for (int index = 0; index < (int)vlp_shape_count(&shape); index++) {
        const int pixel = index / shape.channels;
        const int channel = has_planes ? pixel / (width * height) : index % channels;
        store(&array, (size_t)index,
              element(from, shape.type, pixel % width, pixel / width % height, channel));
    }
    return true;
}

static vlp_camera camera_at(const vlp_sample *sample, int place) {
    const double focal = MAX(MAX(sample->width, sample->height), 16);
    return (vlp_camera){sizeof(vlp_camera),
                        sample->width,
                        sample->height,
                        focal,
                        focal,
                        sample->width / 2.0,
                        sample->height / 2.0,
                        .rotation = {1, 0, 0, 0, 1, 0, 0, 0, 1},
                        .centre = {place * SHIFT * WALL_DEPTH / focal}};
}

static bool make_views(maker *from, vlp_runtime *runtime, GError **error) {
    vlp_views *views = vlp_views_new();
    for (int view = 0; view < VIEW_COUNT; view++) {
        g_autofree char *name = g_strdup_printf("view-%d.png", view + 1);
        vlp_camera camera = camera_at(from->sample, view);
        if (from->port->flags & VLP_UNPOSED) {
            camera.unknown = VLP_UNKNOWN_POSE | VLP_UNKNOWN_LENS;
            camera.device = 1;
            camera.centre[0] = 0;
        }
        vlp_views_add(views, name, NULL, &camera);
    }
    from->value = vlp_value_of_views(runtime, from->port->key, views);
    for (from->place = 0; from->place < VIEW_COUNT; from->place++)
        if (!add_array(from, from->place, error))
            return false;
    return true;
}

/* The wall, with a block before it, in free space. */
static bool make_scene(maker *from, vlp_runtime *runtime, GError **error) {
    enum { WALL = WALL_DEPTH * VOXELS_A_UNIT };
    vlp_voxels *voxels = vlp_voxels_new(vlp_runtime_read_limit(runtime));
    voxels->edge = 1.0 / VOXELS_A_UNIT;
    voxels->has_palette = true;
    memcpy(voxels->palette, (uint8_t[2][3]){{150, 140, 120}, {200, 60, 40}}, 6);
    vlp_voxels_clear_trees(voxels, &(vlp_voxel_box){{-16, -16, WALL - 16}, {24, 16, WALL + 8}});
    vlp_voxels_fill(voxels, &(vlp_voxel_box){{-15, -13, WALL}, {22, 14, WALL + 3}}, VLP_OCCUPIED);
    vlp_voxels_fill(voxels, &(vlp_voxel_box){{-3, 1, WALL - 7}, {2, 6, WALL}}, VLP_OCCUPIED + 1);
    vlp_scene *scene = vlp_scene_of_voxels(voxels, error);
    from->value = scene ? vlp_value_of_scene(runtime, from->port->key, scene) : NULL;
    return scene != NULL;
}

static bool add_rig(const maker *from, GError **error) {
    vlp_rig rig = {.cameras = {camera_at(from->sample, 0), camera_at(from->sample, 1)}};
    memcpy(rig.rectified, rig.cameras, sizeof rig.rectified);
    from->value->rigs = g_new0(vlp_rigs, 1);
    from->value->rigs->format = from->value->rigs->unit = "";
    return vlp_rigs_add(from->value->rigs, rig, error);
}

static bool add_triangles(const maker *from, GError **error) {
    const uint32_t width = (uint32_t)from->sample->width, height = (uint32_t)from->sample->height;
    const vlp_shape shape = {{(int64_t)2 * (width - 1) * (height - 1)}, 1, 3, VLP_U32};
    vlp_array triangles;
    if (!add_part(from->value, 0, "triangles", shape, &triangles, error))
        return false;
    for (uint32_t quad = 0; quad < (width - 1) * (height - 1); quad++) {
        const uint32_t top = quad + quad / (width - 1), bottom = top + width;
        const uint32_t corners[6] = {top, bottom, top + 1, top + 1, bottom, bottom + 1};
        memcpy((char *)triangles.data + quad * sizeof corners, corners, sizeof corners);
    }
    return true;
}

static bool add_geometry(const maker *from, GError **error) {
    const vlp_camera camera = camera_at(from->sample, 0);
    const int count = camera.width * camera.height;
    vlp_array vertices, colours;
    if (!add_part(from->value, 0, NULL, (vlp_shape){{count}, 1, 3, VLP_F32}, &vertices, error) ||
        !add_part(from->value, 0, "colour", (vlp_shape){{count}, 1, 3, VLP_U8}, &colours, error))
        return false;
    for (int index = 0; index < 3 * count; index++) {
        const int x = index / 3 % camera.width, y = index / 3 / camera.width, axis = index % 3;
        const double point[3] = {(x - camera.cx) / camera.fx, (y - camera.cy) / camera.fy, 1};
        store(&vertices, (size_t)index, WALL_DEPTH * point[axis]);
        store(&colours, (size_t)index, 255 * texture(x, y, axis));
    }
    return from->value->kind == VLP_POINTS || add_triangles(from, error);
}

static vlp_kind kind_for(const vlp_port *port, int variant) {
    uint32_t kinds = port->kinds;
    for (int skipped = variant % __builtin_popcount(kinds); skipped > 0; skipped--)
        kinds &= kinds - 1;
    return (vlp_kind)(kinds & -kinds);
}

static bool make(maker *from, vlp_runtime *runtime, GError **error) {
    const vlp_kind kind = kind_for(from->port, from->sample->variant);
    if (kind == VLP_VIEWS)
        return make_views(from, runtime, error);
    if (kind == VLP_SCENE)
        return make_scene(from, runtime, error);
    from->value = vlp_value_new(runtime, kind, from->port->key, 1);
    if (kind == VLP_CALIBRATION)
        return add_rig(from, error);
    return kind & VLP_GEOMETRY_KINDS ? add_geometry(from, error) : add_array(from, 0, error);
}

bool vlp_sample_fill(vlp_job *job, const vlp_sample *sample, GError **error) {
    for (int port = 0; port < job->operation->input_count; port++) {
        maker from = {sample, &job->operation->inputs[port], NULL, port};
        const bool made = (from.port->flags & VLP_OPTIONAL && !sample->is_full) ||
                          make(&from, job->runtime, error);
        job->inputs[port] = from.value;
        if (!made)
            return false;
    }
    for (int port = 0; port < job->operation->output_count; port++)
        job->wanted[port] = sample->is_full || port == 0;
    return true;
}
