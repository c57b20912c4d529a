#include "scene/rig.h"

#include "scene/matrix.h"
#include "scene/rectification.h"

/* KITTI's colour cameras are rectified, yet lie 0.5% off each other's x axis. */
static const double STATED_SLANT = 0.05;

/* Rectification multiplies these numbers together, which must neither overflow nor vanish. */
static const double LEAST_LENGTH = 1e-12, GREATEST_LENGTH = 1e12;

static bool check_length(const char *name, double length, double least, GError **error) {
    return (length >= least && length <= GREATEST_LENGTH) ||
           VLP_REFUSE(error, "its %s is %.4g, and must be from %g to %g", name, length, least,
                      GREATEST_LENGTH);
}

static bool check_intrinsics(const vlp_camera cameras[2], GError **error) {
    for (const vlp_camera *camera = cameras; camera < cameras + 2; camera++)
        if (!check_length("focal length", camera->fx, LEAST_LENGTH, error) ||
            !check_length("focal length", camera->fy, LEAST_LENGTH, error) ||
            !check_length("principal point", camera->cx, -GREATEST_LENGTH, error) ||
            !check_length("principal point", camera->cy, -GREATEST_LENGTH, error) ||
            !check_length("skew", camera->skew, -GREATEST_LENGTH, error))
            return false;
    return true;
}

bool vlp_rigs_add(vlp_rigs *rigs, vlp_rig rig, GError **error) {
    const double *right = rig.cameras[1].centre;
    if (!(right[0] > hypot(right[1], right[2])) || !isfinite(right[0]))
        return VLP_REFUSE(error,
                          "the second camera is at (%.4g, %.4g, %.4g), not to the right of the "
                          "first; calibrate with the left camera first",
                          right[0], right[1], right[2]);
    if (!check_length("baseline", right[0], LEAST_LENGTH, error) ||
        !check_intrinsics(rig.cameras, error) ||
        (rig.rectified->size && !check_intrinsics(rig.rectified, error)))
        return false;
    if (!(rig.cameras[1].rotation[8] > 0))
        return VLP_REFUSE(error, "its cameras are turned 90° or more from each other");
    if (rig.rectified->size && !vlp_cameras_are_rectified(rig.rectified, STATED_SLANT))
        return VLP_REFUSE(error, "its rectified cameras do not share their rows, or are not those "
                                 "of its R and T");
    rig.raw = !vlp_cameras_are_rectified(rig.cameras, rig.rectified->size ? STATED_SLANT : 1e-6);
    if (!rig.raw)
        memcpy(rig.rectified, rig.cameras, sizeof rig.rectified);
    rigs->of[rigs->count++] = rig;
    return true;
}

/* KITTI's folders know best, since a picture may have been converted. */
static bool is_from_colour_camera(const char *path, const vlp_shape *shape) {
    g_autofree char *absolute = g_canonicalize_filename(path, NULL);
    g_autofree char *whole = g_filename_display_name(absolute);
    if (g_regex_match_simple("/image_0?[01](/data)?/[^/]*$", whole, 0, 0))
        return false;
    return g_regex_match_simple("/(image_0?[23]|colored_[01])(/data)?/[^/]*$", whole, 0, 0) ||
           shape->channels >= 3;
}

static bool takes_size(const vlp_rig *rig, const vlp_shape *shape) {
    const vlp_camera *left = rig->cameras;
    return !left->width || (left->width == shape->extent[1] && left->height == shape->extent[0]);
}

static void give_size(vlp_camera cameras[2], const vlp_shape *shape) {
    for (int side = 0; side < 2; side++)
        if (!cameras[side].width) {
            cameras[side].width = (int32_t)shape->extent[1];
            cameras[side].height = (int32_t)shape->extent[0];
        }
}

bool vlp_rigs_choose(const vlp_rigs *rigs, const char *path, const vlp_shape *shape, vlp_rig *rig,
                     GError **error) {
    const bool colour = rigs->count > 1 && is_from_colour_camera(path, shape);
    const vlp_rig *best = NULL;
    for (const vlp_rig *other = rigs->of; other < rigs->of + rigs->count; other++)
        if (takes_size(other, shape) &&
            (!best || (best->colour != colour && other->colour == colour)))
            best = other;
    if (!best)
        return VLP_REFUSE(error, "it is for images of %d×%d, but %s is %lld×%lld",
                          rigs->of->cameras->width, rigs->of->cameras->height, path,
                          (long long)shape->extent[1], (long long)shape->extent[0]);
    *rig = *best;
    give_size(rig->cameras, shape);
    if (!best->rectified->size)
        vlp_cameras_rectify(rig->cameras, rig->rectified);
    give_size(rig->rectified, shape);
    return true;
}

bool vlp_rig_is_off_centre(const vlp_rig *rig) {
    const vlp_camera *left = rig->cameras;
    return fmax(fabs(left->cx / left->width - 0.5), fabs(left->cy / left->height - 0.5)) > 1.0 / 6;
}

double vlp_rig_baseline(const vlp_rig *rig) {
    const double *right = rig->cameras[1].centre;
    return rig->rectified->size ? vlp_dot(rig->rectified->rotation, right)
                                : sqrt(vlp_dot(right, right));
}
