#include "app/demo/photograph.h"

typedef struct exposure {
    const vlp_world *world, *earlier;
    const vlp_camera *camera;
    vlp_photograph *photograph;
    vec3s gain, centre, axes[3];
} exposure;

/* Its depth is 1. */
static vec3s line_of_sight(const exposure *shot, double x, double y) {
    const vlp_camera *camera = shot->camera;
    const vec3s across =
        vlp_advance(shot->axes[2], shot->axes[0], (float)((x - camera->cx) / camera->fx));
    return vlp_advance(across, shot->axes[1], (float)((y - camera->cy) / camera->fy));
}

static vec3s colour_seen(const exposure *shot, double x, double y) {
    static const vec3s low_sky = {{0.86F, 0.89F, 0.92F}}, high_sky = {{0.6F, 0.74F, 0.89F}};
    const vec3s direction = glms_vec3_normalize(line_of_sight(shot, x, y));
    const vlp_hit hit = vlp_world_trace(shot->world, shot->centre, direction);
    if (!hit.solid)
        return glms_vec3_lerp(low_sky, high_sky, glm_clamp_zo(0.9F + 1.2F * direction.z));
    return vlp_world_colour(shot->world, hit.solid,
                            vlp_advance(shot->centre, direction, hit.distance));
}

static bool has_changed(vlp_hit hit) {
    return hit.solid && hit.solid->change;
}

static void record_truth(const exposure *shot, int x, int y, size_t pixel) {
    const vec3s sight = line_of_sight(shot, x + 0.5, y + 0.5),
                direction = glms_vec3_normalize(sight);
    const vlp_hit hit = vlp_world_trace(shot->world, shot->centre, direction);
    ((float *)shot->photograph->depth.data)[pixel] =
        hit.solid ? hit.distance / glms_vec3_norm(sight) : NAN;
    ((uint8_t *)shot->photograph->change.data)[pixel] =
        shot->earlier &&
        (has_changed(hit) || has_changed(vlp_world_trace(shot->earlier, shot->centre, direction)));
}

static void expose_row(const void *context, int y, G_GNUC_UNUSED int worker) {
    /* Three samples that share no row or column, and whose mean is the pixel's centre. */
    static const double samples[3][2] = {{0.17, 0.33}, {0.5, 0.87}, {0.83, 0.3}};
    const exposure *shot = context;
    for (int x = 0; x < shot->camera->width; x++) {
        const size_t pixel = (size_t)y * (size_t)shot->camera->width + (size_t)x;
        vec3s sum = GLMS_VEC3_ZERO;
        for (size_t index = 0; index < G_N_ELEMENTS(samples); index++)
            sum =
                glms_vec3_add(sum, colour_seen(shot, x + samples[index][0], y + samples[index][1]));
        for (size_t channel = 0; channel < 3; channel++)
            ((uint8_t *)shot->photograph->image.data)[3 * pixel + channel] =
                (uint8_t)lrintf(glm_min(shot->gain.raw[channel] * sum.raw[channel] * 255 / 3, 255));
        record_truth(shot, x, y, pixel);
    }
}

static vlp_array blank(const vlp_camera *camera, int channels, vlp_type type) {
    const vlp_shape shape = vlp_image_shape(camera->width, camera->height, channels, type);
    return (vlp_array){g_malloc(vlp_shape_bytes(&shape)), shape};
}

static vec3s narrow(const double vector[3]) {
    return vlp_vector((float)vector[0], (float)vector[1], (float)vector[2]);
}

bool vlp_photograph_take(const vlp_team *team, vlp_stage stage, const vlp_world *world,
                         const vlp_world *earlier, const vlp_camera *camera, vec3s gain,
                         vlp_photograph *photograph) {
    *photograph = (vlp_photograph){blank(camera, 3, VLP_U8), blank(camera, 1, VLP_F32),
                                   blank(camera, 1, VLP_U8)};
    const double *rotation = camera->rotation;
    const exposure shot = {world,
                           earlier,
                           camera,
                           photograph,
                           gain,
                           narrow(camera->centre),
                           {narrow(rotation), narrow(rotation + 3), narrow(rotation + 6)}};
    return vlp_parallel_for(team, stage, camera->height, expose_row, &shot);
}

void vlp_photograph_clear(vlp_photograph *photograph) {
    vlp_array_clear(&photograph->image);
    vlp_array_clear(&photograph->depth);
    vlp_array_clear(&photograph->change);
}
