#include "scene/io/views/formats/colmap_model.h"

#include "scene/io/lines.h"
#include "scene/io/views/formats/formats.h"

#include <math.h>

enum { MAX_PARAMETERS = 12, POSE_NUMBERS = 7, TRACK_BYTES = 8 };

/* Parameters are the focal lengths, the principal point, and then a start of `distortion`. */
typedef struct lens_model {
    const char *name;
    size_t focals, parameters; /* 0 if it is not read */
    vlp_lens_model lens;
} lens_model;

/* By their numbers in binary files. */
static const lens_model MODELS[] = {{"SIMPLE_PINHOLE", 1, 3, VLP_PERSPECTIVE},
                                    {"PINHOLE", 2, 4, VLP_PERSPECTIVE},
                                    {"SIMPLE_RADIAL", 1, 4, VLP_PERSPECTIVE},
                                    {"RADIAL", 1, 5, VLP_PERSPECTIVE},
                                    {"OPENCV", 2, 8, VLP_PERSPECTIVE},
                                    {"OPENCV_FISHEYE", 2, 8, VLP_FISHEYE},
                                    {"FULL_OPENCV", 2, 12, VLP_PERSPECTIVE},
                                    {.name = "FOV"},
                                    {"SIMPLE_RADIAL_FISHEYE", 1, 4, VLP_FISHEYE},
                                    {"RADIAL_FISHEYE", 1, 5, VLP_FISHEYE},
                                    {.name = "THIN_PRISM_FISHEYE"},
                                    {.name = "RAD_TAN_THIN_PRISM_FISHEYE"},
                                    {.name = "SIMPLE_DIVISION"},
                                    {.name = "DIVISION"},
                                    {"SIMPLE_FISHEYE", 1, 3, VLP_FISHEYE},
                                    {"FISHEYE", 2, 4, VLP_FISHEYE},
                                    {.name = "EUCM"},
                                    {.name = "EQUIRECTANGULAR"}};

typedef struct observation {
    double x, y;
    int64_t point; /* its id, or -1 */
} observation;

typedef struct model {
    GHashTable *cameras; /* by id */
    vlp_views *listed;

    /* The rest is NULL unless its points are read. */
    const vlp_views *set;
    GHashTable *records; /* the set's views, by their `record` */
    GHashTable *points;  /* their numbers, by id */
    GArray *places, *colours, *sightings;
} model;

static const lens_model *find_lens(const char *name, GError **error) {
    for (size_t index = 0; index < G_N_ELEMENTS(MODELS); index++)
        if (MODELS[index].focals && g_ascii_strcasecmp(MODELS[index].name, name) == 0)
            return &MODELS[index];
    return VLP_REFUSE_NULL(
        error,
        "the camera model %.40s is not read; run `colmap image_undistorter`, and open what "
        "it writes",
        name);
}

bool vlp_colmap_lens_find(const char *name, vlp_lens_model *lens) {
    const lens_model *found = find_lens(name, NULL);
    if (found)
        *lens = found->lens;
    return found != NULL;
}

uint32_t vlp_colmap_lens_of(const vlp_camera *camera, double parameters[12], size_t *count) {
    size_t terms = G_N_ELEMENTS(camera->distortion);
    while (terms && camera->distortion[terms - 1] == 0)
        terms--;
    uint32_t number = 0;
    while (MODELS[number].focals != 2 || MODELS[number].lens != camera->lens ||
           (camera->lens == VLP_PERSPECTIVE && MODELS[number].parameters < 4 + terms))
        number++;
    memcpy(parameters, (double[]){camera->fx, camera->fy, camera->cx, camera->cy},
           4 * sizeof *parameters);
    memcpy(parameters + 4, camera->distortion, sizeof camera->distortion);
    *count = MODELS[number].parameters;
    return number;
}

static bool add_camera(model *into, double id, const lens_model *lens, const double size[2],
                       const double *parameters, GError **error) {
    const double *centre = parameters + lens->focals;
    vlp_camera camera = {.fx = parameters[0],
                         .fy = parameters[lens->focals - 1],
                         .cx = centre[0],
                         .cy = centre[1],
                         .lens = lens->lens};
    memcpy(camera.distortion, centre + 2, (lens->parameters - lens->focals - 2) * sizeof *centre);
    if (!vlp_camera_size_set(&camera, size[0], size[1], error))
        return false;
    return g_hash_table_insert(into->cameras, g_memdup2(&id, sizeof id),
                               g_memdup2(&camera, sizeof camera)) ||
           VLP_REFUSE(error, "there are two cameras with the id %.0f", id);
}

static bool add_image(model *into, const char *name, const double pose[POSE_NUMBERS],
                      double camera_id, GError **error) {
    const vlp_camera *shared = g_hash_table_lookup(into->cameras, &camera_id);
    if (!shared)
        return VLP_REFUSE(error, "the model has no camera %.10g", camera_id);
    vlp_camera camera = *shared;
    if (!vlp_pose_from_quaternion(&camera, pose, pose + 4, error))
        return false;
    const uint32_t record = into->listed->list->len;
    vlp_views_add(into->listed, name, NULL, &camera);
    vlp_views_edit(into->listed, record)->record = record;
    return true;
}

static void add_point(model *into, double id, const double place[3], const uint8_t colour[3]) {
    g_hash_table_insert(into->points, g_memdup2(&id, sizeof id),
                        g_memdup2(&into->places->len, sizeof(guint)));
    g_array_append_vals(into->places, place, 1);
    g_array_append_vals(into->colours, colour, 1);
}

/* It belongs to the last image, whose view may be of a reduced copy or have been left out. */
static void add_sighting(model *into, double x, double y, double id) {
    const vlp_view *image = vlp_views_at(into->listed, into->listed->list->len - 1);
    const vlp_view *view = g_hash_table_lookup(into->records, &image->record);
    const guint *point = view ? g_hash_table_lookup(into->points, &id) : NULL;
    if (!point || !(fabs(x) + fabs(y) < 4.0 * VLP_MAX_CAMERA_SIDE))
        return;
    const vlp_sighting sighting = {*point, (uint32_t)(view - vlp_views_at(into->set, 0)),
                                   (float)(x * view->camera.width / image->camera.width),
                                   (float)(y * view->camera.height / image->camera.height)};
    g_array_append_val(into->sightings, sighting);
}

static bool parse_camera(model *into, vlp_lines *lines, GError **error) {
    double id, size[2], parameters[MAX_PARAMETERS] = {0};
    if (!vlp_lines_numbers(lines, &id, 1, error))
        return false;
    g_autofree char *name = vlp_lines_words(lines, 1);
    const lens_model *lens = find_lens(name, error);
    if (!lens)
        return false;
    if (vlp_lines_count_words(lines) != 2 + lens->parameters)
        return VLP_REFUSE(error, "%s needs a width, a height and %zu parameters, not %zu numbers",
                          name, lens->parameters, vlp_lines_count_words(lines));
    return vlp_lines_numbers(lines, size, 2, error) &&
           vlp_lines_numbers(lines, parameters, lens->parameters, error) &&
           add_camera(into, id, lens, size, parameters, error);
}

static bool parse_cameras(model *into, GMappedFile *file, GError **error) {
    for (vlp_lines lines = vlp_lines_of(file); vlp_lines_next(&lines);)
        if (!parse_camera(into, &lines, error))
            return vlp_lines_blame(&lines, error);
    return true;
}

/* Told by content, since scripts and editors drop the line when it is empty. */
static bool lists_observations(const vlp_lines *lines) {
    for (const char *at = lines->at; at < lines->line_end; at++)
        if (!g_ascii_isdigit(*at) && !strchr("., -\te+E", *at))
            return false;
    return vlp_lines_count_words(lines) % 3 == 0;
}

static bool parse_image(model *into, vlp_lines *lines, GError **error) {
    double numbers[POSE_NUMBERS + 2];
    if (vlp_lines_count_words(lines) <= G_N_ELEMENTS(numbers))
        return VLP_REFUSE(error, "an image needs IMAGE_ID QW QX QY QZ TX TY TZ CAMERA_ID NAME");
    if (!vlp_lines_numbers(lines, numbers, G_N_ELEMENTS(numbers), error))
        return false;
    g_autofree char *name = vlp_lines_words(lines, SIZE_MAX);
    return add_image(into, name, numbers + 1, numbers[POSE_NUMBERS + 1], error);
}

static bool parse_observations(model *into, vlp_lines *lines, GError **error) {
    while (into->set && lines->at < lines->line_end) {
        double numbers[3];
        if (!vlp_lines_numbers(lines, numbers, 3, error))
            return false;
        add_sighting(into, numbers[0], numbers[1], numbers[2]);
    }
    return true;
}

static bool parse_points(model *into, GMappedFile *file, GError **error) {
    for (vlp_lines lines = vlp_lines_of(file); vlp_lines_next(&lines);) {
        double numbers[7];
        uint8_t colour[3];
        if (!vlp_lines_numbers(&lines, numbers, G_N_ELEMENTS(numbers), error))
            return vlp_lines_blame(&lines, error);
        for (int channel = 0; channel < 3; channel++)
            colour[channel] = (uint8_t)CLAMP(numbers[4 + channel], 0, UINT8_MAX);
        add_point(into, numbers[0], numbers + 1, colour);
    }
    return true;
}

static bool parse_images(model *into, GMappedFile *file, GError **error) {
    bool after_image = false;
    for (vlp_lines lines = vlp_lines_of(file); vlp_lines_next(&lines);) {
        after_image = !(after_image && lists_observations(&lines));
        if (!(after_image ? parse_image : parse_observations)(into, &lines, error))
            return vlp_lines_blame(&lines, error);
    }
    return true;
}

typedef struct bytes {
    const char *at;
    size_t left;
} bytes;

/* With no `into` it skips. */
static bool take(bytes *from, void *into, uint64_t count, size_t size, GError **error) {
    if (count > from->left / size)
        return VLP_REFUSE(error, "the file is cut short, or is not COLMAP's");
    if (into)
        memcpy(into, from->at, count * size);
    from->at += count * size;
    from->left -= count * size;
    return true;
}

static bool decode_camera(model *into, bytes *from, GError **error) {
    struct {
        uint32_t id, lens;
        uint64_t width, height;
    } head;
    if (!take(from, &head, 1, sizeof head, error))
        return false;
    g_autofree char *number = g_strdup_printf("number %u", head.lens);
    const lens_model *lens =
        find_lens(head.lens < G_N_ELEMENTS(MODELS) ? MODELS[head.lens].name : number, error);
    double parameters[MAX_PARAMETERS] = {0};
    return lens && take(from, parameters, lens->parameters, sizeof *parameters, error) &&
           add_camera(into, head.id, lens, (double[]){(double)head.width, (double)head.height},
                      parameters, error);
}

static bool decode_image(model *into, bytes *from, GError **error) {
    double pose[POSE_NUMBERS];
    uint32_t camera_id;
    uint64_t observations;
    if (!take(from, NULL, 1, sizeof(uint32_t), error) || !take(from, pose, 1, sizeof pose, error) ||
        !take(from, &camera_id, 1, sizeof camera_id, error))
        return false;
    const char *name = from->at;
    if (!take(from, NULL, strnlen(name, from->left) + 1, 1, error) ||
        !take(from, &observations, 1, sizeof observations, error))
        return false;
    bytes list = *from;
    if (!take(from, NULL, observations, sizeof(observation), error) ||
        !add_image(into, name, pose, camera_id, error))
        return false;
    for (observation seen;
         into->set && list.at < from->at && take(&list, &seen, 1, sizeof seen, NULL);)
        add_sighting(into, seen.x, seen.y, (double)seen.point);
    return true;
}

static bool decode_point(model *into, bytes *from, GError **error) {
    uint64_t id, length;
    double place[3];
    uint8_t colour[3];
    if (!take(from, &id, 1, sizeof id, error) || !take(from, place, 1, sizeof place, error) ||
        !take(from, colour, 1, sizeof colour, error) ||
        !take(from, NULL, 1, sizeof(double), error) ||
        !take(from, &length, 1, sizeof length, error))
        return false;
    add_point(into, (double)id, place, colour);
    return take(from, NULL, length, TRACK_BYTES, error);
}

static bool decode_records(model *into, GMappedFile *file,
                           bool (*decode)(model *into, bytes *from, GError **error),
                           GError **error) {
    bytes from = {g_mapped_file_get_contents(file), g_mapped_file_get_length(file)};
    uint64_t count;
    if (!take(&from, &count, 1, sizeof count, error))
        return false;
    for (uint64_t index = 0; index < count; index++)
        if (!decode(into, &from, error))
            return VLP_LOCATE(error, "record %" G_GUINT64_FORMAT ": ", index + 1);
    return from.left == 0 ||
           VLP_REFUSE(error, "%zu bytes follow its last record, so it is damaged or not COLMAP's",
                      from.left);
}

static bool decode_cameras(model *into, GMappedFile *file, GError **error) {
    return decode_records(into, file, decode_camera, error);
}

static bool decode_images(model *into, GMappedFile *file, GError **error) {
    return decode_records(into, file, decode_image, error);
}

static bool decode_points(model *into, GMappedFile *file, GError **error) {
    return decode_records(into, file, decode_point, error);
}

static bool read_file(model *into, const char *folder, const char *name,
                      bool (*read)(model *into, GMappedFile *file, GError **error),
                      GError **error) {
    g_autofree char *path = g_build_filename(folder, name, NULL);
    g_autoptr(GMappedFile) file = vlp_file_map(path, error);
    return (file && read(into, file, error)) || vlp_blame(error, path);
}

static bool read_views(model into, const char *folder, bool binary, GError **error) {
    g_autoptr(GHashTable) cameras =
        g_hash_table_new_full(g_double_hash, g_double_equal, g_free, g_free);
    into.cameras = cameras;
    if (binary)
        return read_file(&into, folder, "cameras.bin", decode_cameras, error) &&
               read_file(&into, folder, "images.bin", decode_images, error);
    return read_file(&into, folder, "cameras.txt", parse_cameras, error) &&
           read_file(&into, folder, "images.txt", parse_images, error);
}

bool vlp_colmap_model_read(const char *folder, bool binary, vlp_views *listed, GError **error) {
    return read_views((model){.listed = listed}, folder, binary, error);
}

/* GLib's own hash of a double keeps half its bits, which for small whole numbers are all zero. */
static guint hash_id(const void *id) {
    return (guint)fmod(fabs(*(const double *)id), 0x1p32);
}

bool vlp_colmap_ties_read(const vlp_views *views, vlp_marks *ties, GError **error) {
    g_autofree char *folder = g_path_get_dirname(views->model);
    g_autofree char *name = g_path_get_basename(views->model);
    const bool binary = vlp_path_has_extension(name, ".bin");
    g_autoptr(vlp_views) listed = vlp_views_new();
    g_autoptr(GHashTable) records = g_hash_table_new(g_int_hash, g_int_equal);
    g_autoptr(GHashTable) points = g_hash_table_new_full(hash_id, g_double_equal, g_free, g_free);
    for (size_t index = 0; index < views->list->len; index++) {
        const vlp_view *view = vlp_views_at(views, index);
        g_hash_table_insert(records, (void *)&view->record, (void *)view);
    }
    model into = {.listed = listed,
                  .set = views,
                  .records = records,
                  .points = points,
                  .places = g_array_new(FALSE, FALSE, 3 * sizeof(double)),
                  .colours = g_array_new(FALSE, FALSE, 3),
                  .sightings = g_array_new(FALSE, FALSE, sizeof(vlp_sighting))};
    const bool read =
        read_file(&into, folder, name, binary ? decode_points : parse_points, error) &&
        read_views(into, folder, binary, error);
    *ties = vlp_marks_of(into.places, into.colours, vlp_list_shape(into.colours->len, 3, VLP_U8),
                         into.sightings);
    return read &&
           (vlp_ties_check(ties, views->list->len, error) || vlp_blame(error, views->model));
}
