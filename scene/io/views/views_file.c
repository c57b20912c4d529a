/* Decides which cameras a path means. */
#include "scene/io/views/views_file.h"

#include "scene/io/views/bare/bare.h"
#include "scene/io/views/formats/colmap_model.h"
#include "scene/io/views/formats/formats.h"

#include <glib/gstdio.h>

typedef bool (*reader)(vlp_view_reading *reading, const char *path, GError **error);

static const char FORMATS[] =
    "a set is a COLMAP model, a transforms.json, a poses_bounds.npy, a Middlebury *_par.txt, "
    "images "
    "with a camera file each, RGB-D frames with *.pose.txt, or a scene of ScanNet, TUM or Replica";
static const char LLFF_FILE[] = "poses_bounds.npy";

/* The formats that are a folder, with a pattern for the files that stand for it. */
static const struct {
    bool (*is_in)(const char *folder);
    reader read;
    const char *files;
} RECORDINGS[] = {
    {vlp_rgbd_is_in, vlp_rgbd_read,
     "^(camera-intrinsics|_?info)\\.txt$|\\.(pose|color|depth)\\.\\w+$"},
    {vlp_tum_is_in, vlp_tum_read, "^(rgb|depth|groundtruth)\\.txt$"},
    {vlp_replica_is_in, vlp_replica_read, "^(traj|traj_w_c)\\.txt$|^cam_params\\.json$"},
    {vlp_scannet_is_in, vlp_scannet_read, "^intrinsics?_(color|depth)\\.txt$"}};

bool vlp_views_are_likely(const char *path) {
    static const char *const extensions[] = {".txt", ".json", ".bin", ".P"};
    for (size_t index = 0; index < G_N_ELEMENTS(extensions); index++)
        if (vlp_path_has_extension(path, extensions[index]))
            return true;
    return g_str_has_suffix(path, LLFF_FILE) || vlp_folder_exists(path);
}

static void restart(vlp_view_reading *reading) {
    const vlp_view_filter filter = reading->filter;
    const char *lone = reading->lone;
    vlp_view_reading_clear(reading);
    *reading = vlp_view_reading_new(filter);
    reading->lone = lone;
}

static bool read_once(reader read, vlp_view_reading *reading, const char *source, GError **error) {
    reading->views->source = g_strdup(source);
    return read(reading, source, error);
}

static void warn(vlp_view_reading *reading, const vlp_tally *tally, const char *verb,
                 const char *noun, const char *why) {
    if (tally->count)
        vlp_view_reading_warn(reading, "%s %zu %s%s %s (%s%s)", verb, tally->count, noun,
                              tally->count == 1 ? "" : "s", why,
                              tally->count == 1 ? "" : "first: ", tally->first);
}

static bool refuse_empty(const vlp_view_reading *reading, GError **error) {
    const char *source = reading->views->source;
    if (reading->unposed.count)
        return VLP_REFUSE(error, "%s: found no views; none of its images has a camera (first: %s)",
                          source, reading->unposed.first);
    if (reading->missing.count)
        return VLP_REFUSE(error, "%s: found none of its images; the first belongs at %s", source,
                          reading->missing.first);
    if (reading->filtered)
        return VLP_REFUSE(error, "%s: found no views that pass --only and --except", source);
    return VLP_REFUSE(error, "%s: found no views in it", source);
}

/* Finds masks, turns the tallies into warnings, and refuses an empty set. */
static bool finish_reading(vlp_view_reading *reading, GError **error) {
    vlp_views *views = reading->views;
    if (views->list->len == 0)
        return refuse_empty(reading, error);
    if (!vlp_masks_attach(reading, error))
        return false;
    views->missing = reading->missing.count;
    if (reading->depth_only)
        vlp_view_reading_warn(reading, "found no photographs, so its views are depth images alone");
    warn(reading, &reading->missing, "left out", "view", "whose image is missing");
    warn(reading, &reading->unposed, "left out", "image", "with no camera");
    warn(reading, &reading->resized, "scaled", "camera", "to the size of the image");
    warn(reading, &reading->off_centre, "kept", "view",
         "whose principal point is far to the lower right; if the images were reduced, scale the "
         "cameras too");
    warn(reading, &reading->missing_depths, "kept", "view", "whose depth image is missing");
    warn(reading, &reading->unmasked, "kept", "view", "whole, for want of a mask");
    /* Open3D and TUM give the reciprocal. */
    const double scale = reading->filter.depth_scale;
    if (scale >= 256 && vlp_views_count_depths(views))
        vlp_view_reading_warn(reading,
                              "--depth-scale multiplies what is stored; if %g steps make one world "
                              "unit, give %g",
                              scale, 1 / scale);
    return true;
}

/* Frames with no photograph count only in a set that has none, whose colours they cannot spoil. */
static bool read_as(reader read, vlp_view_reading *reading, const char *source, GError **error) {
    if (!read_once(read, reading, source, error))
        return false;
    if (reading->depths && !reading->photographs) {
        restart(reading);
        reading->depth_only = true;
        if (!read_once(read, reading, source, error))
            return false;
    }
    return finish_reading(reading, error);
}

typedef struct candidates {
    GPtrArray *paths;
    reader read; /* for the last */
} candidates;

static bool propose(candidates *found, reader read, const char *path) {
    g_ptr_array_add(found->paths, g_strdup(path));
    found->read = read;
    return true;
}

static bool propose_model(candidates *found, const char *folder) {
    return vlp_colmap_is_in(folder) && propose(found, vlp_colmap_read, folder);
}

static bool propose_numbered(candidates *found, const char *folder) {
    g_autoptr(GPtrArray) models = vlp_colmap_models_in(folder);
    if (models->len > 1)
        return propose(found, vlp_colmap_read_largest, folder);
    return models->len && propose(found, vlp_colmap_read, models->pdata[0]);
}

static bool propose_file(candidates *found, reader read, const char *folder, const char *name) {
    g_autofree char *path = g_build_filename(folder, name, NULL);
    return vlp_folder_has(folder, name) && propose(found, read, path);
}

static bool propose_conventional(candidates *found, const char *folder) {
    g_autofree char *sparse = g_build_filename(folder, "sparse", NULL);
    return propose_numbered(found, sparse) || propose_model(found, sparse) ||
           propose_file(found, vlp_transforms_read, folder, "transforms.json") ||
           propose_model(found, folder) || propose_numbered(found, folder);
}

static bool propose_recording(candidates *found, const char *folder) {
    for (size_t index = 0; index < G_N_ELEMENTS(RECORDINGS); index++)
        if (RECORDINGS[index].is_in(folder))
            return propose(found, RECORDINGS[index].read, folder);
    return false;
}

/* BOXM2's scripts read cams_krt, and its other folders hold the same cameras in other forms. */
static bool propose_camera_folders(candidates *found, const char *folder) {
    g_autofree char *usual = g_build_filename(folder, "cams_krt", NULL);
    if (vlp_camera_folder_is(usual))
        return propose(found, vlp_camera_folder_read, usual);
    g_autoptr(GPtrArray) names = vlp_folder_list(folder, NULL);
    for (guint index = 0; names && index < names->len; index++) {
        g_autofree char *path = g_build_filename(folder, names->pdata[index], NULL);
        if (vlp_camera_folder_is(path))
            propose(found, vlp_camera_folder_read, path);
    }
    return found->read != NULL;
}

/* These have no file that marks them, or are what another format was made from. */
static bool propose_last(candidates *found, const char *folder) {
    /* Those of 12-Scenes, 3RScan, NICE-SLAM's ScanNet and BOXM2. */
    static const char *const inner[] = {"data", "sequence", "frames", "nvm_out"};
    if (propose_file(found, vlp_llff_read, folder, LLFF_FILE))
        return true;
    if (vlp_cameras_beside_are_in(folder))
        return propose(found, vlp_cameras_beside_read, folder);
    if (vlp_camera_folder_is(folder))
        return propose(found, vlp_camera_folder_read, folder);
    g_autofree char *absolute = g_canonicalize_filename(folder, NULL);
    g_autofree char *parent = vlp_folder_parent(folder);
    bool any = propose_camera_folders(found, g_str_has_suffix(absolute, "/imgs") ? parent : folder);
    for (size_t index = 0; !any && index < G_N_ELEMENTS(inner); index++) {
        g_autofree char *path = g_build_filename(folder, inner[index], NULL);
        any = propose_recording(found, path) || propose_camera_folders(found, path);
    }
    return any;
}

static bool propose_all(candidates *found, const char *folder, GError **error) {
    if (propose_conventional(found, folder))
        return true;
    g_autoptr(GPtrArray) names = vlp_folder_list(folder, error);
    if (!names)
        return false;
    for (guint index = 0; index < names->len; index++) {
        g_autofree char *path = g_build_filename(folder, names->pdata[index], NULL);
        if (vlp_folder_exists(path))
            (void)(propose_model(found, path) || propose_numbered(found, path));
        else if (vlp_path_has_extension(path, ".json") && vlp_transforms_is_in(path))
            propose(found, vlp_transforms_read, path);
        else if (vlp_path_has_extension(path, ".txt") && vlp_middlebury_is_in(path))
            propose(found, vlp_middlebury_read, path);
    }
    g_autofree char *nerfstudio = g_build_filename(folder, "colmap", "sparse", NULL);
    propose_numbered(found, nerfstudio);
    propose_recording(found, folder);
    if (!found->read)
        propose_last(found, folder);
    return true;
}

bool vlp_views_are_in(const char *folder) {
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
    candidates found = {.paths = paths};
    return propose_all(&found, folder, NULL) && found.read;
}

static bool read_folder(vlp_view_reading *reading, const char *folder, GError **error) {
    g_autoptr(GPtrArray) paths = g_ptr_array_new_null_terminated(1, g_free, TRUE);
    candidates found = {.paths = paths};
    if (!propose_all(&found, folder, error))
        return false;
    if (!found.read)
        return VLP_REFUSE(error, "%s: found no views; %s", folder, FORMATS);
    if (paths->len > 1) {
        g_autofree char *list = g_strjoinv(", ", (char **)paths->pdata);
        return VLP_REFUSE(error, "%s: it has %u sets of cameras; name one of %s", folder,
                          paths->len, list);
    }
    if (read_as(found.read, reading, paths->pdata[0], error))
        return true;
    /* LLFF renames its reduced copies, so that its COLMAP model no longer finds them. */
    if (reading->photographs || !reading->missing.count || !vlp_folder_has(folder, LLFF_FILE))
        return false;
    g_clear_error(error);
    restart(reading);
    g_autofree char *llff = g_build_filename(folder, LLFF_FILE, NULL);
    return read_as(vlp_llff_read, reading, llff, error);
}

static bool read_file(vlp_view_reading *reading, const char *path, const char *name,
                      GError **error) {
    g_autofree char *folder = g_path_get_dirname(path);
    if (g_regex_match_simple("^(cameras|images|points3D)\\.(bin|txt)$", name, G_REGEX_RAW, 0) &&
        !vlp_middlebury_is_in(path)) {
        reading->lone = name;
        return read_as(vlp_colmap_read, reading, folder, error);
    }
    if (g_str_has_suffix(name, LLFF_FILE))
        return read_as(vlp_llff_read, reading, path, error);
    reading->lone = name;
    for (size_t index = 0; index < G_N_ELEMENTS(RECORDINGS); index++)
        if (g_regex_match_simple(RECORDINGS[index].files, name, G_REGEX_RAW, 0) &&
            RECORDINGS[index].is_in(folder))
            return read_as(RECORDINGS[index].read, reading, folder, error);
    if (vlp_path_has_extension(path, ".json") || vlp_transforms_is_in(path))
        return read_as(vlp_transforms_read, reading, path, error);
    if (vlp_middlebury_is_in(path))
        return read_as(vlp_middlebury_read, reading, path, error);
    const bool apart = !vlp_cameras_beside_are_in(folder) && vlp_camera_folder_is(folder);
    reading->views->source = g_strdup(path);
    if (!(apart ? vlp_camera_folder_read : vlp_cameras_beside_read)(reading, folder, error))
        return false;
    if (reading->views->list->len == 0 && !reading->filtered)
        return VLP_REFUSE(error, "%s: found no views; %s", path, FORMATS);
    return finish_reading(reading, error);
}

vlp_views *vlp_views_read(const char *path, vlp_view_filter filter, GError **error) {
    if (!g_file_test(path, G_FILE_TEST_EXISTS))
        return VLP_REFUSE_NULL(error, "%s: there is no such folder or file", path);
    g_autofree char *name = g_path_get_basename(path);
    g_auto(vlp_view_reading) reading = vlp_view_reading_new(filter);
    const bool read = vlp_folder_exists(path) ? read_folder(&reading, path, error)
                                              : read_file(&reading, path, name, error);
    return read ? g_steal_pointer(&reading.views) : NULL;
}

/* A recording keeps depth images among its photographs. */
static bool is_taken_bare(const char *folder, vlp_view_filter filter) {
    const bool has_cameras = vlp_views_are_in(folder);
    g_autoptr(GPtrArray) sources = g_ptr_array_new_with_free_func(g_free);
    if (has_cameras &&
        (!filter.ignores_cameras || propose_recording(&(candidates){.paths = sources}, folder)))
        return false;
    g_autoptr(GPtrArray) photographs = vlp_bare_list(folder, !has_cameras);
    return photographs->len > 0;
}

vlp_views *vlp_views_or_photographs_read(const char *path, vlp_view_filter filter, GError **error) {
    if (!vlp_folder_exists(path) || !is_taken_bare(path, filter))
        return vlp_views_read(path, filter, error);
    g_auto(vlp_view_reading) reading = vlp_view_reading_new(filter);
    return read_as(vlp_bare_read, &reading, path, error) ? g_steal_pointer(&reading.views) : NULL;
}

/* Models that are made by hand often have an empty file, or none. */
bool vlp_views_have_ties(const vlp_views *views) {
    GStatBuf status;
    return views->model && g_stat(views->model, &status) == 0 && status.st_size > 0;
}

bool vlp_views_read_ties(const vlp_views *views, vlp_marks *ties, GError **error) {
    return vlp_colmap_ties_read(views, ties, error);
}
