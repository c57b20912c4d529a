#include "app/demo/demo.h"

#include "app/demo/photograph.h"
#include "app/demo/truth.h"
#include "scene/cameras/camera.h"
#include "scene/io/array/array_file.h"
#include "scene/io/octree/boxm2/boxm2.h"
#include "scene/io/text.h"

enum { FIRST_VIEWS = 12, SECOND_VIEWS = 6, PAIR_STEPS = 2, SCENE_STEPS = 3 };
enum { PLAN_SIDE = 960 };
enum { STEPS = FIRST_VIEWS + SECOND_VIEWS + 2 * PAIR_STEPS + SCENE_STEPS };

static const double BASELINE = 1.8;

static const char CONTENTS[] =
    "The town is synthetic, so its truth is exact. Units are metres and z is up.\n\n"
    "stereo/          a rectified pair, its calibration and the left view's true disparity\n"
    "scene/           the first visit as a colour BOXM2 scene\n"
    "plan.png         a mask of its 48 m square from above: black where something stands\n"
    "visit1/views/    photographs, each with its camera\n"
    "visit1/depth/    their true depth\n"
    "visit2/          the same under another sun, exposure and white balance: a car and a tree\n"
    "                 have gone, a car and a stall have come, and a car has been resprayed\n"
    "visit2/change/   masks of those five, without their shadows\n"
    "visit2/changes.json  their kinds, names and boxes\n"
    "pictures/        the viewer at work, if the demo found no display; reconstruction.png is\n"
    "                 the town as built from the first visit's photographs, and change-heat.png\n"
    "                 and change-boxes.png show what 'change' finds in the second visit\n\n"
    "To try, from this folder:\n\n"
    "voxloupe visit1/views --run reconstruct\n"
    "voxloupe visit1/views --run depth --show points\n"
    "voxloupe scene --run surface\n"
    "voxloupe scene visit2/views --run change\n"
    "voxloupe scene visit2/views --run change --show objects\n"
    "voxloupe scene visit2/changes.json\n"
    "voxloupe stereo/left.png stereo/right.png --run stereo\n"
    "voxloupe stereo/left.png stereo/right.png --run gaze-cut --step 2 --band 4 --show mesh\n"
    "voxloupe stereo/left.png --run superpixels\n"
    "voxloupe plan.png --run edt --signed\n"
    "voxloupe plan.png --run edt --show nearest\n"
    "voxloupe scene --run edt --slice y\n";

typedef struct demo_writer {
    const char *folder;
    double scale;
    const vlp_team *team;
    vlp_staging *staging;
    int steps_done;
} demo_writer;

static vlp_stage next_stage(demo_writer *demo, const char *name, int steps) {
    demo->steps_done += steps;
    return (vlp_stage){name, (double)(demo->steps_done - steps) / STEPS,
                       (double)demo->steps_done / STEPS};
}

static bool cancelled(GError **error) {
    g_set_error(error, VLP_ERROR_DOMAIN, VLP_ERROR_CANCELLED, "the demo was cancelled");
    return false;
}

static bool save_array(const demo_writer *demo, const char *name, const vlp_array *array,
                       vlp_kind kind, GError **error) {
    g_autofree char *path = g_build_filename(demo->folder, name, NULL);
    return vlp_array_write(demo->staging, path, array, kind, error);
}

static bool save_text(const demo_writer *demo, const char *name, const char *text, GError **error) {
    g_autofree char *path = g_build_filename(demo->folder, name, NULL);
    return vlp_staging_write_bytes(demo->staging, path, text, strlen(text), error);
}

static vlp_camera scaled_camera(const demo_writer *demo, const double centre[3],
                                const double target[3], double focal, int width, int height) {
    return vlp_camera_look_at(centre, target, focal * demo->scale, (int)lround(width * demo->scale),
                              (int)lround(height * demo->scale));
}

/* In Middlebury's format, which puts the first pixel's centre at 0. */
static char *describe_calibration(const vlp_camera *camera) {
    g_autofree char *matrix = g_strdup_printf("[%.9g 0 %.9g; 0 %.9g %.9g; 0 0 1]", camera->fx,
                                              camera->cx - 0.5, camera->fy, camera->cy - 0.5);
    return g_strdup_printf(
        "cam0=%s\ncam1=%s\ndoffs=0\nbaseline=%.9g\nwidth=%d\nheight=%d\nndisp=%d\n", matrix, matrix,
        1000 * BASELINE, camera->width, camera->height, camera->width / 8);
}

static bool write_pair(demo_writer *demo, const vlp_world *world, GError **error) {
    vlp_camera camera =
        scaled_camera(demo, (double[]){9, -22, 26}, (double[]){5, 3, 0}, 1100, 960, 600);
    g_auto(vlp_photograph) left = {0};
    g_auto(vlp_photograph) right = {0};
    if (!vlp_photograph_take(demo->team, next_stage(demo, "Taking the pair", PAIR_STEPS), world,
                             NULL, &camera, GLMS_VEC3_ONE, &left))
        return cancelled(error);
    for (int axis = 0; axis < 3; axis++)
        camera.centre[axis] += BASELINE * camera.rotation[axis];
    if (!vlp_photograph_take(demo->team, next_stage(demo, "Taking the pair", PAIR_STEPS), world,
                             NULL, &camera, GLMS_VEC3_ONE, &right))
        return cancelled(error);
    vlp_array *disparity = &left.depth;
    for (size_t pixel = 0; pixel < vlp_shape_count(&disparity->shape); pixel++)
        vlp_array_set(disparity, pixel, camera.fx * BASELINE / vlp_array_get(&left.depth, pixel));
    g_autofree char *calibration = describe_calibration(&camera);
    return save_array(demo, "stereo/left.png", &left.image, VLP_IMAGE, error) &&
           save_array(demo, "stereo/right.png", &right.image, VLP_IMAGE, error) &&
           save_array(demo, "stereo/true-disparity.pfm", disparity, VLP_DISPARITY, error) &&
           save_text(demo, "stereo/calib.txt", calibration, error);
}

/* The views ring the town at two heights. The second visit stands between the first one's. */
static vlp_camera view_camera(const demo_writer *demo, bool second, int view) {
    const double degrees =
        second ? -115 + 360.0 * view / SECOND_VIEWS : -40 + 360.0 * view / FIRST_VIEWS;
    const double angle = degrees * G_PI / 180, radius = view % 2 ? 40 : 50,
                 height = view % 2 ? 44 : 33;
    const double centre[3] = {radius * cos(angle), radius * sin(angle), height};
    return scaled_camera(demo, centre, (double[]){0, 0, 0}, 720, 640, 480);
}

/* The second visit's camera is darker and warmer, and sets itself anew for each view. */
static vec3s view_gain(bool second, int view) {
    static const vec3s gains[SECOND_VIEWS] = {{{0.94F, 0.88F, 0.8F}},  {{0.88F, 0.84F, 0.78F}},
                                              {{0.99F, 0.91F, 0.81F}}, {{0.9F, 0.87F, 0.82F}},
                                              {{0.86F, 0.8F, 0.72F}},  {{0.97F, 0.92F, 0.86F}}};
    return second ? gains[view] : GLMS_VEC3_ONE;
}

static bool write_view(demo_writer *demo, const vlp_world *world, const vlp_world *earlier,
                       int view, GError **error) {
    const vlp_camera camera = view_camera(demo, earlier != NULL, view);
    g_auto(vlp_photograph) taken = {0};
    if (!vlp_photograph_take(demo->team, next_stage(demo, "Taking photographs", 1), world, earlier,
                             &camera, view_gain(earlier != NULL, view), &taken))
        return cancelled(error);
    const char *visit = earlier ? "visit2" : "visit1";
    g_autofree char *image = g_strdup_printf("%s/views/%02d.png", visit, view);
    g_autofree char *pose = g_strdup_printf("%s/%s/views/%02d.txt", demo->folder, visit, view);
    g_autofree char *depth = g_strdup_printf("%s/depth/%02d.npy", visit, view);
    g_autofree char *change = g_strdup_printf("%s/change/%02d.png", visit, view);
    return save_array(demo, image, &taken.image, VLP_IMAGE, error) &&
           vlp_boxm2_camera_write(demo->staging, pose, &camera, error) &&
           save_array(demo, depth, &taken.depth, VLP_DEPTH, error) &&
           (!earlier || save_array(demo, change, &taken.change, VLP_MASK, error));
}

static bool write_scene(demo_writer *demo, const vlp_world *world, GError **error) {
    const vlp_stage stage = next_stage(demo, "Building the scene", SCENE_STEPS);
    g_autoptr(vlp_scene) scene = vlp_world_voxelise(demo->team, stage, world, demo->scale);
    g_autofree char *path = g_build_filename(demo->folder, "scene", "scene.xml", NULL);
    return scene ? vlp_boxm2_scene_write(demo->staging, path, scene, error) : cancelled(error);
}

static bool write_plan(const demo_writer *demo, const vlp_world *world, GError **error) {
    g_auto(vlp_array) plan = vlp_plan_draw(world, (int)lround(PLAN_SIDE * demo->scale));
    return save_array(demo, "plan.png", &plan, VLP_MASK, error);
}

static bool write_town(demo_writer *demo, GError **error) {
    g_autoptr(vlp_world) first = vlp_world_new(VLP_FIRST_VISIT);
    g_autoptr(vlp_world) second = vlp_world_new(VLP_SECOND_VISIT);
    bool written = write_pair(demo, first, error) && write_scene(demo, first, error) &&
                   write_plan(demo, first, error);
    for (int view = 0; written && view < FIRST_VIEWS; view++)
        written = write_view(demo, first, NULL, view, error);
    for (int view = 0; written && view < SECOND_VIEWS; view++)
        written = write_view(demo, second, first, view, error);
    g_autofree char *changes = vlp_changes_describe(first, second);
    return written && save_text(demo, "visit2/changes.json", changes, error);
}

bool vlp_demo_write(const char *folder, double scale, const vlp_team *team, GError **error) {
    g_autofree char *readme = g_strdup_printf("The demo of Voxloupe %s, at scale %g.\n\n%s",
                                              VLP_VERSION, scale, CONTENTS);
    g_autofree char *readme_path = g_build_filename(folder, "README.txt", NULL);
    g_autofree char *found = NULL;
    if (g_file_get_contents(readme_path, &found, NULL, NULL) && strcmp(found, readme) == 0)
        return true;
    g_autoptr(GPtrArray) names = vlp_folder_list(folder, NULL);
    if (names && names->len)
        return VLP_REFUSE(error, "%s: it holds other files or another demo; name a new folder",
                          folder);
    g_autoptr(vlp_staging) staging = vlp_staging_new();
    demo_writer demo = {folder, scale, team, staging, 0};
    return write_town(&demo, error) && save_text(&demo, "README.txt", readme, error) &&
           vlp_staging_commit(staging, error);
}
