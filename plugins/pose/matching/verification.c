#include "verification.h"

#include "../two_view/epipolar.h"
#include "../two_view/homography.h"

enum {
    LEAST_TRUSTED = 10,
    /* The pairs that each step looks at. They come in a random order, the trusted ones first. */
    PLANE_SAMPLE = 64,
    SEARCH_SAMPLE = 160,
    POLISH_SAMPLE = 480,
    ARRAYS = 7 /* of floats in a ray_pairs */
};

/* Of an inlier: in pixels, or in halves of the diagonal if that is more. */
static const float TOLERANCE_PIXELS = 1.6F, TOLERANCE_SHARE = 0.0025F;
/* Poses that come from elsewhere are rarely as good as a pair's own fit. */
static const float POSED_LENIENCE = 2;
/* Of the trusted matches, that one geometry must explain. */
static const float LEAST_AGREEMENT = 0.4F;

view_lens view_lens_of(const vlp_camera *camera, bool is_posed) {
    view_lens lens = {camera, vlp_camera_optics(camera, camera->centre),
                      (float)hypot(camera->width, camera->height) / 2, is_posed};
    for (int index = 0; index < 9; index++)
        lens.optics.rotation[index] = index % 4 ? 0 : 1;
    return lens;
}

size_t verification_memory(int most_matches) {
    return (size_t)most_matches * (ARRAYS * sizeof(float) + sizeof(int32_t) + sizeof(bool));
}

static void set_ray(const view_lens *lens, const float pixel[2], const ray_list *rays, int index) {
    const vlp_optics *optics = &lens->optics;
    float x = pixel[0] - optics->cx, y = pixel[1] - optics->cy, w = 1;
    if (optics->model != VLP_OPTICS_PINHOLE) {
        const vlp_ray ray = vlp_optics_ray(optics, pixel[0], pixel[1]);
        const float *to = ray.direction, sine = hypotf(to[0], to[1]) + 1e-20F;
        const float length =
            optics->model == VLP_OPTICS_FISHEYE ? atan2f(sine, to[2]) / sine : 1 / to[2];
        x = length * (optics->fx * to[0] + optics->skew * to[1]);
        y = length * optics->fy * to[1];
        w = length * to[2];
    }
    rays->x[index] = x / lens->unit;
    rays->y[index] = y / lens->unit;
    rays->w[index] = w;
}

/* A fisheye's w is its angle over that angle's tangent, which starts as 1 less a third of the
 * square. */
static ray_list ray_list_in(const view_lens *lens, float *memory, size_t count) {
    const float angle = lens->unit / lens->optics.fx;
    return (ray_list){memory, memory + count, memory + 2 * count,
                      lens->optics.model == VLP_OPTICS_FISHEYE ? -angle * angle / 3 : 0};
}

/* Gives the number of trusted matches. */
static int shuffle(const putative_match *matches, int count, generator *random, int32_t *order) {
    int trusted = 0, others = count;
    for (int index = 0; index < count; index++) {
        if (!matches[index].is_trusted) {
            order[--others] = index;
            continue;
        }
        const int place = generator_below(random, trusted + 1);
        order[trusted] = index;
        order[trusted++] = order[place];
        order[place] = index;
    }
    return trusted;
}

/* From rays to directions in the camera. */
static void directions_of_rays(const view_lens *lens, double matrix[9]) {
    const vlp_camera *camera = lens->camera;
    const double across = lens->unit / camera->fx, down = lens->unit / camera->fy;
    const double rows[9] = {across, -camera->skew / camera->fx * down, 0, 0, down, 0, 0, 0, 1};
    memcpy(matrix, rows, sizeof rows);
}

static void rays_of_pixels(const view_lens *lens, double matrix[9]) {
    const double gain = 1.0 / lens->unit;
    const double rows[9] = {gain, 0, -gain * lens->camera->cx, 0, gain, -gain * lens->camera->cy, 0,
                            0,    1};
    memcpy(matrix, rows, sizeof rows);
}

/* second' matrix first, of length 1. False if that is zero. */
static bool between(const double second[9], const double matrix[9], const double first[9],
                    double result[9]) {
    double right[9], left[9];
    mat3_multiply(matrix, first, right);
    mat3_transpose(second, left);
    mat3_multiply(left, right, result);
    return scale_to_unit_length(result);
}

/* False if the views have no poses, or one centre. */
static bool model_of_poses(const view_lens *lenses[2], epipolar_model *model) {
    if (!lenses[0]->is_posed || !lenses[1]->is_posed)
        return false;
    double to_world[2][9], baseline[3], across[9];
    for (int side = 0; side < 2; side++) {
        double local[9], back[9];
        directions_of_rays(lenses[side], local);
        mat3_transpose(lenses[side]->camera->rotation, back);
        mat3_multiply(back, local, to_world[side]);
    }
    add_scaled3(lenses[0]->camera->centre, -1, lenses[1]->camera->centre, baseline);
    mat3_of_cross(baseline, across);
    return between(to_world[1], across, to_world[0], model->matrix);
}

bool verify_pair(const view_lens *first, const view_lens *second, const putative_match *matches,
                 int count, void *memory, verified_pair *pair) {
    const size_t size = (size_t)count;
    float *numbers = memory;
    int32_t *order = (int32_t *)(numbers + ARRAYS * size);
    bool *is_inlier = (bool *)(order + size);
    generator random = {(uint64_t)pair->first << 32 | (uint64_t)pair->second};
    const int trusted = shuffle(matches, count, &random, order);
    if (count < LEAST_INLIERS || trusted < LEAST_TRUSTED)
        return false;
    ray_pairs rays = {ray_list_in(first, numbers, size),
                      ray_list_in(second, numbers + 3 * size, size),
                      fmaxf(TOLERANCE_PIXELS / fminf(first->unit, second->unit), TOLERANCE_SHARE),
                      numbers + 6 * size};
    for (int index = 0; index < count; index++) {
        set_ray(first, matches[order[index]].from, &rays.first, index);
        set_ray(second, matches[order[index]].to, &rays.second, index);
    }

    double plane[9], straight[9], to_rays[2][9];
    homography_find(&rays, vlp_min(trusted, PLANE_SAMPLE), &random, plane);
    epipolar_model model = {0};
    float tolerance = rays.tolerance;
    if (model_of_poses((const view_lens *[]){first, second}, &model)) {
        tolerance *= POSED_LENIENCE;
        memcpy(straight, model.matrix, sizeof straight);
    } else {
        model = epipolar_find(&rays, vlp_min(trusted, SEARCH_SAMPLE), plane, &random);
        epipolar_polish(&rays, vlp_min(trusted, POLISH_SAMPLE), &model);
        epipolar_straighten(&rays, vlp_min(trusted, POLISH_SAMPLE), &model, straight);
    }

    epipolar_measure(&rays, count, &model);
    const int agreeing = consensus_of(rays.errors, trusted, tolerance).inliers;
    for (int index = 0; index < count; index++)
        is_inlier[order[index]] = rays.errors[index] < tolerance * tolerance;
    homography_measure(&rays, count, plane);
    const float reach = HOMOGRAPHY_LENIENCE * rays.tolerance;
    int planar = pair->count = 0;
    for (int index = 0; index < count; index++) {
        planar += is_inlier[order[index]] && rays.errors[index] < reach * reach;
        if (is_inlier[index])
            pair->matches[pair->count++] = matches[index].keypoints;
    }
    pair->planar_share = (float)planar / (float)vlp_max(pair->count, 1);
    rays_of_pixels(first, to_rays[0]);
    rays_of_pixels(second, to_rays[1]);
    return pair->count >= LEAST_INLIERS && agreeing >= LEAST_TRUSTED &&
           (float)agreeing >= LEAST_AGREEMENT * (float)trusted &&
           between(to_rays[1], straight, to_rays[0], pair->fundamental);
}
