/* The results of OpenCV's stereoCalibrate and stereoRectify, under the names that people use. */
#include "scene/io/calibration_private.h"
#include "scene/matrix.h"

/* Of the entries that are present, and NULL for the rest. */
typedef struct entry_names {
    const char *matrix[2], *distortion[2], *rectifying[2], *projection[2];
    const char *rotation, *translation;
} entry_names;

static const char *find_any(const vlp_entries *entries, const char *stems, const char *before,
                            const char *after) {
    g_auto(GStrv) choices = g_strsplit(stems, " ", -1);
    for (char **stem = choices; *stem; stem++) {
        g_autofree char *name = g_strconcat(before, *stem, after, NULL);
        const vlp_entry *entry = vlp_entries_find(entries, name);
        if (entry)
            return entry->name;
    }
    return NULL;
}

/* As in M1, M_l, M_left and left_M. */
static void find_sides(const vlp_entries *entries, const char *stems, const char *found[2]) {
    static const char *const marks[2][3] = {{"1", "l", "left"}, {"2", "r", "right"}};
    for (int side = 0; side < 2; side++) {
        found[side] = find_any(entries, stems, marks[side][2], "");
        for (int mark = 0; !found[side] && mark < 3; mark++)
            found[side] = find_any(entries, stems, "", marks[side][mark]);
    }
}

static entry_names find_names(const vlp_entries *entries) {
    entry_names names = {.rotation = find_any(entries, "R rot rotation rotation_matrix", "", ""),
                         .translation =
                             find_any(entries, "T trans translation translation_vector", "", "")};
    find_sides(entries, "M K CM mtx camera_matrix intrinsics", names.matrix);
    find_sides(entries, "D dist dist_coeffs distortion distortion_coefficients", names.distortion);
    find_sides(entries, "R rect rectification rectification_matrix", names.rectifying);
    find_sides(entries, "P proj projection projection_matrix", names.projection);
    return names;
}

static bool require(const char *found, const char *usual, GError **error) {
    return found || VLP_REFUSE(error,
                               "it has no %s. A raw pair needs M1, D1, M2, D2, R and T, in one "
                               "file or in several with --calibration for each; a rectified pair "
                               "needs P1 and P2 alone",
                               usual);
}

static bool read_lenses(vlp_entries *entries, const entry_names *names, vlp_rig *rig,
                        GError **error) {
    for (int side = 0; side < 2; side++)
        if (!require(names->matrix[side], side ? "M2" : "M1", error) ||
            !require(names->distortion[side], side ? "D2" : "D1", error) ||
            !vlp_entries_camera(entries, names->matrix[side], 3, &rig->cameras[side], error) ||
            !vlp_entries_distortion(entries, names->distortion[side], &rig->cameras[side], error))
            return false;
    return true;
}

static bool read_pose(vlp_entries *entries, const entry_names *names, vlp_rig *rig,
                      GError **error) {
    double rotation[9], translation[3];
    if (!require(names->rotation, "R", error) || !require(names->translation, "T", error) ||
        !vlp_entries_rotation(entries, names->rotation, rotation, error) ||
        !vlp_entries_get(entries, names->translation, 3, translation, error))
        return false;
    vlp_rig_place_right(rig, rotation, translation);
    return true;
}

/* A rectification implies the pose that it undoes. */
static void derive_pose(vlp_rig *rig, const double left[9], const double right[9]) {
    double back[9];
    vlp_matrix_transpose(right, back);
    vlp_matrix_multiply(back, left, rig->cameras[1].rotation);
    vlp_matrix_transpose(left, back);
    vlp_matrix_apply(back, rig->rectified[1].centre, rig->cameras[1].centre);
}

static bool read_rectification(vlp_entries *entries, const entry_names *names, vlp_rig *rig,
                               GError **error) {
    double left[9], right[9];
    if (!vlp_entries_rotation(entries, names->rectifying[0], left, error) ||
        !vlp_entries_rotation(entries, names->rectifying[1], right, error) ||
        !vlp_entries_projections(entries, names->projection[0], names->projection[1],
                                 rig->rectified, error))
        return false;
    if (!names->rotation || !names->translation)
        derive_pose(rig, left, right);
    else if (!read_pose(entries, names, rig, error))
        return false;
    vlp_rig_turn_rectified(rig, left, right);
    return true;
}

static bool read_cameras(vlp_entries *entries, const entry_names *names, vlp_rig *rig,
                         GError **error) {
    const bool projects = names->projection[0] && names->projection[1];
    const bool turns = names->rectifying[0] && names->rectifying[1];
    if (!projects || turns || names->rotation || names->matrix[0])
        return read_lenses(entries, names, rig, error) &&
               (projects && turns ? read_rectification : read_pose)(entries, names, rig, error);
    if (!vlp_entries_projections(entries, names->projection[0], names->projection[1], rig->cameras,
                                 error))
        return false;
    memcpy(rig->rectified, rig->cameras, sizeof rig->rectified);
    return true;
}

static bool read_size(vlp_entries *entries, vlp_rig *rig, GError **error) {
    static const char *const names[][2] = {{"image_width", "image_height"},
                                           {"width", "height"},
                                           {"left_width", "left_height"},
                                           {"image_size", NULL},
                                           {"size", NULL}};
    for (size_t index = 0; index < G_N_ELEMENTS(names); index++)
        if (vlp_entries_find(entries, names[index][0]))
            return vlp_entries_size(entries, names[index][0], names[index][1], rig->cameras, error);
    return true;
}

bool vlp_opencv_rigs_read(vlp_entries *entries, vlp_rigs *rigs, GError **error) {
    const entry_names names = find_names(entries);
    vlp_rig rig = {0};
    rigs->format = "OpenCV";
    rigs->unit = "that of T";
    return read_cameras(entries, &names, &rig, error) && read_size(entries, &rig, error) &&
           vlp_rigs_add(rigs, rig, error);
}
