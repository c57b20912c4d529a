#include "app/host/findings/sighting.h"

#include "scene/cameras/camera.h"
#include "scene/io/json.h"

#include <voxloupe/lens.h>

static const double MARGIN = 1.7, LEAST_SHARE = 0.16; /* of the picture's longer side */

static void find_middle(const vlp_box *box, double middle[3]) {
    for (int axis = 0; axis < 3; axis++)
        middle[axis] = (box->least[axis] + box->most[axis]) / 2;
}

/* How large the place appears, which counts for less towards the picture's edge. */
static double prominence(const vlp_camera *camera, const vlp_box *box) {
    double middle[3], seen[3];
    find_middle(box, middle);
    vlp_camera_from_world(camera, middle, seen);
    const double range = hypot(hypot(seen[0], seen[1]), seen[2]);
    const double aside = fmax(fabs(camera->fx * seen[0]) / camera->width,
                              fabs(camera->fy * seen[1]) / camera->height);
    return seen[2] > 0 ? fabs(camera->fx) / range * exp(-4 * pow(aside / seen[2], 2)) : 0;
}

static bool is_named_best(const vlp_table *table, size_t row, const vlp_view *view) {
    json_auto_t *name = vlp_json_text(view->name);
    return json_equal(json_array_get(vlp_table_cell(table, row, "best-view"), 0), name);
}

int64_t vlp_row_best_view(const vlp_table *table, size_t row, const vlp_views *views) {
    vlp_box box;
    const bool placed = vlp_table_box(table, row, &box);
    int64_t best = -1;
    double most = -1;
    for (guint item = 0; item < views->list->len; item++) {
        const vlp_view *view = vlp_views_at(views, item);
        if (is_named_best(table, row, view))
            return item;
        const double size = placed ? prominence(&view->camera, &box) : 0;
        if (size > most && vlp_table_lists_view(table, row, view->name)) {
            most = size;
            best = item;
        }
    }
    return best;
}

/* Of the oriented box, which is tighter, if the row has one. */
static bool find_corner(const vlp_table *table, size_t row, int corner, double point[3]) {
    const json_t *cells = json_array_get(table->rows, row);
    double sides[3], axes[9];
    vlp_box box;
    if (vlp_json_reals_at(cells, "oriented-centre", point, 3, NULL) &&
        vlp_json_reals_at(cells, "oriented-size", sides, 3, NULL) &&
        vlp_json_reals_at(cells, "oriented-axes", axes, 9, NULL)) {
        for (int index = 0; index < 9; index++)
            point[index % 3] +=
                (corner >> index / 3 & 1 ? 0.5 : -0.5) * sides[index / 3] * axes[index];
        return true;
    }
    if (!vlp_table_box(table, row, &box))
        return false;
    for (int axis = 0; axis < 3; axis++)
        point[axis] = (corner >> axis & 1 ? box.most : box.least)[axis];
    return true;
}

static vlp_patch project_box(const vlp_table *table, size_t row, const vlp_camera *camera) {
    const double reach = camera->lens == VLP_FISHEYE ? INFINITY : vlp_lens_reach(camera);
    vlp_patch patch = {{INFINITY, INFINITY}, {-INFINITY, -INFINITY}};
    double point[3], seen[3], pixel[2];
    for (int corner = 0; corner < 8 && find_corner(table, row, corner, point); corner++) {
        vlp_camera_from_world(camera, point, seen);
        if (seen[2] <= 0)
            continue;
        const double depth = fmax(seen[2], hypot(seen[0], seen[1]) / reach);
        vlp_lens_project(camera, seen[0] / depth, seen[1] / depth, pixel);
        for (int axis = 0; axis < 2; axis++) {
            patch.least[axis] = fmin(patch.least[axis], pixel[axis]);
            patch.most[axis] = fmax(patch.most[axis], pixel[axis]);
        }
    }
    return patch;
}

/* Cuts a patch to the picture, and gives the share of it that is left, or -1 if nothing is. */
static double clip(vlp_patch *patch, const vlp_camera *camera) {
    const double size[2] = {camera->width, camera->height};
    double share = 1;
    for (int axis = 0; axis < 2; axis++) {
        const double whole = patch->most[axis] - patch->least[axis];
        patch->least[axis] = fmax(patch->least[axis], 0);
        patch->most[axis] = fmin(patch->most[axis], size[axis]);
        if (patch->least[axis] > patch->most[axis])
            return -1;
        share *= (patch->most[axis] - patch->least[axis] + 1) / (whole + 1);
    }
    return share;
}

bool vlp_row_patch(const vlp_table *table, size_t row, const vlp_view *view, vlp_patch *patch) {
    double crop[4];
    if (is_named_best(table, row, view) &&
        vlp_json_reals_at(json_array_get(table->rows, row), "crop", crop, 4, NULL))
        *patch = (vlp_patch){{crop[0], crop[1]}, {crop[2], crop[3]}};
    else if (vlp_table_lists_view(table, row, view->name))
        *patch = project_box(table, row, &view->camera);
    else
        return false;
    return clip(patch, &view->camera) >= 0;
}

/* Of the angle between two cameras, as seen from a box. */
static double cosine_at(const vlp_box *box, const vlp_camera *one, const vlp_camera *other) {
    double middle[3], shared = 0, first = 0, second = 0;
    find_middle(box, middle);
    for (int axis = 0; axis < 3; axis++) {
        const double a = one->centre[axis] - middle[axis], b = other->centre[axis] - middle[axis];
        shared += a * b;
        first += a * a;
        second += b * b;
    }
    return shared / sqrt(first * second);
}

int64_t vlp_row_like_view(const vlp_table *table, size_t row, const vlp_camera *like,
                          const vlp_views *views, vlp_patch *patch) {
    vlp_box box;
    int64_t best = -1;
    double most = 0;
    for (guint item = 0; vlp_table_box(table, row, &box) && item < views->list->len; item++) {
        const vlp_camera *camera = &vlp_views_at(views, item)->camera;
        vlp_patch found = project_box(table, row, camera);
        /* From much further round, something else is likely to hide it. */
        const double share = clip(&found, camera), cosine = cosine_at(&box, camera, like),
                     worth = share * share * pow(cosine, 4) * sqrt(prominence(camera, &box));
        if (share > 0.5 && cosine > 0.5 && worth > most) {
            most = worth;
            best = item;
            *patch = found;
        }
    }
    return best;
}

vlp_patch vlp_patch_surroundings(vlp_patch patch, const vlp_camera *camera, double aspect) {
    const double size[2] = {camera->width, camera->height};
    const double height = fmax(
        MARGIN * fmax((patch.most[0] - patch.least[0]) / aspect, patch.most[1] - patch.least[1]),
        LEAST_SHARE * fmax(size[0], size[1]) / sqrt(aspect));
    for (int axis = 0; axis < 2; axis++) {
        const double side = fmin(axis ? height : aspect * height, size[axis]),
                     start = (patch.least[axis] + patch.most[axis] - side) / 2;
        patch.least[axis] = CLAMP(start, 0, size[axis] - side);
        patch.most[axis] = patch.least[axis] + side;
    }
    return patch;
}
