/* COLMAP's binary model, with ids that count from 1. */
#include "scene/cameras/camera.h"
#include "scene/cameras/pose.h"
#include "scene/io/path.h"
#include "scene/io/views/formats/colmap_model.h"
#include "scene/io/views/formats/colmap_notes.h"
#include "scene/io/views/reading/paths.h"
#include "scene/io/views/writing/writers.h"

#include <voxloupe/lens.h>
#include <zlib.h>

/* The sightings of each view or point are order[starts[key]] up to order[starts[key + 1]]. */
typedef struct grouping {
    size_t *starts, *order;
} grouping;

typedef struct model {
    const vlp_views *views;
    const GPtrArray *names;
    const vlp_marks *ties;
    const vlp_sighting *sightings;
    grouping by_view, by_point;
    uint32_t *places; /* of each sighting among its view's */
    uLong *checksum;  /* of what has been put in the file */
} model;

static grouping group(const vlp_marks *ties, size_t keys, bool by_view) {
    const vlp_sighting *sightings = ties->of[VLP_MARK_SIGHTINGS].data;
    const size_t count = vlp_marks_count(ties, VLP_MARK_SIGHTINGS);
    const grouping groups = {g_new0(size_t, keys + 1), g_new(size_t, count)};
    for (size_t index = 0; index < count; index++)
        groups.starts[by_view ? sightings[index].view : sightings[index].point]++;
    for (size_t key = 0; key < keys; key++)
        groups.starts[key + 1] += groups.starts[key];
    for (size_t index = count; index-- > 0;)
        groups.order[--groups.starts[by_view ? sightings[index].view : sightings[index].point]] =
            index;
    return groups;
}

static void put(FILE *file, const model *from, const void *bytes, size_t size) {
    *from->checksum = crc32_z(*from->checksum, bytes, size);
    (void)fwrite(bytes, 1, size, file);
}

static void put_u32(FILE *file, const model *from, size_t number) {
    put(file, from, &(uint32_t){(uint32_t)number}, sizeof(uint32_t));
}

static void put_u64(FILE *file, const model *from, uint64_t number) {
    put(file, from, &number, sizeof number);
}

/* Devices are numbered in the order of their first views. */
static bool write_cameras(FILE *file, const void *content, G_GNUC_UNUSED GError **error) {
    const model *from = content;
    int32_t devices = 0, written = 0;
    for (size_t index = 0; index < from->views->list->len; index++)
        devices = MAX(devices, vlp_views_at(from->views, index)->camera.device);
    put_u64(file, from, (uint64_t)devices);
    for (size_t index = 0; index < from->views->list->len; index++) {
        const vlp_camera *camera = &vlp_views_at(from->views, index)->camera;
        if (camera->device <= written)
            continue;
        double parameters[12];
        size_t count;
        put_u32(file, from, (size_t)++written);
        put_u32(file, from, vlp_colmap_lens_of(camera, parameters, &count));
        put_u64(file, from, (uint64_t)camera->width);
        put_u64(file, from, (uint64_t)camera->height);
        put(file, from, parameters, count * sizeof *parameters);
    }
    return true;
}

static bool write_images(FILE *file, const void *content, G_GNUC_UNUSED GError **error) {
    const model *from = content;
    *from->checksum = 0;
    put_u64(file, from, from->views->list->len);
    for (size_t index = 0; index < from->views->list->len; index++) {
        const vlp_camera *camera = &vlp_views_at(from->views, index)->camera;
        const size_t first = from->by_view.starts[index], end = from->by_view.starts[index + 1];
        double pose[7];
        vlp_pose_to_quaternion(camera, pose, pose + 4);
        put_u32(file, from, index + 1);
        put(file, from, pose, sizeof pose);
        put_u32(file, from, (size_t)camera->device);
        put(file, from, from->names->pdata[index], strlen(from->names->pdata[index]) + 1);
        put_u64(file, from, end - first);
        for (size_t at = first; at < end; at++) {
            const vlp_sighting *sighting = &from->sightings[from->by_view.order[at]];
            from->places[from->by_view.order[at]] = (uint32_t)(at - first);
            put(file, from, (double[]){sighting->x, sighting->y}, 2 * sizeof(double));
            put_u64(file, from, sighting->point + 1ULL);
        }
    }
    return true;
}

/* In pixels; COLMAP has -1 for an unknown one. */
static double mean_error(const model *from, size_t point, const double place[3]) {
    const size_t first = from->by_point.starts[point], end = from->by_point.starts[point + 1];
    double sum = 0;
    for (size_t at = first; at < end; at++) {
        const vlp_sighting *sighting = &from->sightings[from->by_point.order[at]];
        const vlp_camera *camera = &vlp_views_at(from->views, sighting->view)->camera;
        double seen[3], pixel[2];
        vlp_camera_from_world(camera, place, seen);
        vlp_lens_project(camera, seen[0] / seen[2], seen[1] / seen[2], pixel);
        sum += hypot(pixel[0] - sighting->x, pixel[1] - sighting->y);
    }
    return end > first && isfinite(sum) ? sum / (double)(end - first) : -1;
}

/* After the images, which number the sightings. */
static bool write_points(FILE *file, const void *content, G_GNUC_UNUSED GError **error) {
    const model *from = content;
    const size_t count = vlp_marks_count(from->ties, VLP_MARK_PLACES);
    put_u64(file, from, count);
    for (size_t point = 0; point < count; point++) {
        const double *place = (const double *)from->ties->of[VLP_MARK_PLACES].data + 3 * point;
        const size_t first = from->by_point.starts[point], end = from->by_point.starts[point + 1];
        put_u64(file, from, point + 1);
        put(file, from, place, 3 * sizeof *place);
        put(file, from, (const uint8_t *)from->ties->of[VLP_MARK_LABELS].data + 3 * point, 3);
        put(file, from, &(double){mean_error(from, point, place)}, sizeof(double));
        put_u64(file, from, end - first);
        for (size_t at = first; at < end; at++) {
            put_u32(file, from, from->sightings[from->by_point.order[at]].view + 1UL);
            put_u32(file, from, from->places[from->by_point.order[at]]);
        }
    }
    return true;
}

static bool write_file(vlp_staging *staging, const char *folder, const char *name,
                       vlp_file_writer writer, const model *from, GError **error) {
    g_autofree char *path = g_build_filename(folder, name, NULL);
    return vlp_staging_write(staging, path, writer, from, error);
}

bool vlp_colmap_write(vlp_staging *staging, const char *folder, const vlp_views *views,
                      const vlp_marks *ties, GError **error) {
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
    for (size_t index = 0; index < views->list->len; index++) {
        const vlp_view *view = vlp_views_at(views, index);
        if (!view->path)
            return VLP_REFUSE(error, "%s: COLMAP needs a photograph, and the view %s has none",
                              folder, view->name);
        g_ptr_array_add(paths, vlp_path_absolute(view->path));
    }
    const size_t shared = vlp_shared_folder_length(paths);
    g_autofree char *photographs = g_strndup(paths->pdata[0], shared);
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (guint index = 0; index < paths->len; index++)
        g_ptr_array_add(names, (char *)paths->pdata[index] + shared);
    uLong checksum = 0;
    const model from = {views,
                        names,
                        ties,
                        ties->of[VLP_MARK_SIGHTINGS].data,
                        group(ties, views->list->len, true),
                        group(ties, vlp_marks_count(ties, VLP_MARK_PLACES), false),
                        g_new(uint32_t, vlp_marks_count(ties, VLP_MARK_SIGHTINGS)),
                        &checksum};
    const bool written = write_file(staging, folder, "cameras.bin", write_cameras, &from, error) &&
                         write_file(staging, folder, "images.bin", write_images, &from, error) &&
                         vlp_colmap_notes_write(staging, folder, views, photographs, names,
                                                (uint32_t)checksum, error) &&
                         write_file(staging, folder, "points3D.bin", write_points, &from, error);
    g_free(from.by_view.starts);
    g_free(from.by_view.order);
    g_free(from.by_point.starts);
    g_free(from.by_point.order);
    g_free(from.places);
    return written;
}
