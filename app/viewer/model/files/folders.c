/* More are a data set, whose pictures nobody wants as layers all at once. */
#include "app/viewer/model/files/files.h"

#include "app/host/jobs/ports/inputs.h"
#include "app/host/store/store.h"
#include "scene/io/array/array_file.h"
#include "scene/io/calibration/calibration_file.h"
#include "scene/io/octree/scene_file.h"
#include "scene/io/text.h"
#include "scene/io/views/bare/bare.h"
#include "scene/io/views/views_file.h"

#include <glib/gstdio.h>

enum { MOST_PICTURES = 8, MOST_SUBFOLDERS = 8, LEAST_POSED = 3 };
enum { LEAST_COMPRESSED = 5 }; /* pixels to a byte of a PNG that is no photograph */
enum { LATEST = 4 };

/* Gives the folders within it too, if `below` is not NULL. */
static void gather(const char *folder, GPtrArray *pictures, GPtrArray *below) {
    g_autoptr(GPtrArray) names = vlp_folder_list(folder, NULL);
    for (guint index = 0; names && index < names->len && pictures->len <= MOST_PICTURES; index++) {
        g_autofree char *path = g_build_filename(folder, names->pdata[index], NULL);
        if (vlp_array_path_known(path))
            g_ptr_array_add(pictures, g_steal_pointer(&path));
        else if (below && g_file_test(path, G_FILE_TEST_IS_DIR) &&
                 !vlp_path_has_extension(path, VLP_STORE_EXTENSION))
            g_ptr_array_add(below, g_steal_pointer(&path));
    }
}

/* It also looks one folder down, since KITTI has a folder for each side. */
static GPtrArray *find_pictures(const char *folder) {
    GPtrArray *pictures = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) below = g_ptr_array_new_with_free_func(g_free);
    gather(folder, pictures, below);
    const bool descends = !pictures->len && below->len <= MOST_SUBFOLDERS;
    for (guint index = 0; descends && index < below->len; index++)
        gather(below->pdata[index], pictures, NULL);
    if (pictures->len > MOST_PICTURES || (!descends && below->len))
        g_ptr_array_set_size(pictures, 0);
    return pictures;
}

/* Colour comes before grey, and grey before what is seldom a photograph. A mask that is stored in
 * colour gives itself away by how well it compresses. */
static int lateness(const char *path) {
    vlp_array header;
    GStatBuf facts;
    if (!vlp_array_read(path, (vlp_read_options){.shape_only = true}, &header, NULL) ||
        g_stat(path, &facts))
        return LATEST;
    if (facts.st_size * LEAST_COMPRESSED < header.shape.extent[0] * header.shape.extent[1] &&
        vlp_path_has_extension(path, ".png"))
        return 3;
    return header.shape.channels >= 3 ? 0 : header.shape.type == VLP_U8 ? 1 : 2;
}

/* Gives NULL if the folder has a calib.txt, since operations find that without a layer. */
static char *find_calibration(const char *folder) {
    g_autoptr(GPtrArray) names =
        vlp_folder_has_calibration(folder) ? NULL : vlp_folder_list(folder, NULL);
    for (guint index = 0; names && index < names->len; index++) {
        g_autofree char *path = g_build_filename(folder, names->pdata[index], NULL);
        g_autofree char *partner = vlp_calibration_partner(path);
        vlp_rigs rigs;
        if (vlp_calibration_is_likely(path) &&
            vlp_calibration_read((const char *[]){path, partner, NULL}, &rigs, NULL))
            return g_steal_pointer(&path);
    }
    return NULL;
}

GPtrArray *vlp_folder_pictures(const char *folder) {
    g_autoptr(GPtrArray) found = find_pictures(folder);
    int latenesses[MOST_PICTURES] = {0};
    for (guint index = 0; index < found->len; index++)
        latenesses[index] = lateness(found->pdata[index]);
    GPtrArray *pictures = g_ptr_array_new_with_free_func(g_free);
    for (int turn = 0; turn <= LATEST; turn++)
        for (guint index = 0; index < found->len; index++)
            if (latenesses[index] == turn)
                g_ptr_array_add(pictures, g_strdup(found->pdata[index]));
    char *calibration = find_calibration(folder);
    if (calibration)
        g_ptr_array_add(pictures, calibration);
    return pictures;
}

/* A few are to be posed if they are all alike, and are no calibrated pair. */
static bool holds_photographs(const char *folder) {
    g_autoptr(GPtrArray) paths = vlp_bare_list(folder, false);
    if (paths->len < LEAST_POSED || paths->len > MOST_PICTURES)
        return paths->len > MOST_PICTURES;
    const int first = lateness(paths->pdata[0]);
    for (guint index = 1; index < paths->len; index++)
        if (lateness(paths->pdata[index]) != first)
            return false;
    g_autofree char *calibration = find_calibration(folder);
    return first <= 1 && !calibration && !vlp_folder_has_calibration(folder);
}

vlp_content vlp_folder_content(const char *folder) {
    if (!g_file_test(folder, G_FILE_TEST_IS_DIR))
        return VLP_ASSORTED;
    if (vlp_scene_is_likely(folder))
        return VLP_HOLDS_SCENE;
    if (vlp_views_are_in(folder))
        return VLP_HOLDS_VIEWS;
    if (holds_photographs(folder))
        return VLP_HOLDS_PHOTOGRAPHS;
    g_autoptr(GPtrArray) pictures = find_pictures(folder);
    return pictures->len ? VLP_HOLDS_PICTURES : VLP_ASSORTED;
}
