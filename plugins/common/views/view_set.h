/* A set of posed photographs in the memory of a run's backend, and how kernels read them. */
#pragma once

#include <voxloupe/kernel/module.h>
#include <voxloupe/kernel/optics.h>
#include <voxloupe/kernel/vector.h>

/* The pixels of all views lie one after another in each array. An array "of level n" holds
 * pictures whose sides are 2^n times shorter, and x and y then count its elements. */
typedef struct device_view {
    vlp_optics optics;
    uint32_t first_pixel;
} device_view;

VLP_FUNCTION bool view_holds(const device_view *view, int level, int x, int y) {
    return x >= 0 && y >= 0 && x < view->optics.width >> level && y < view->optics.height >> level;
}

VLP_FUNCTION uint32_t view_index(const device_view *view, int level, int x, int y) {
    return (view->first_pixel >> 2 * level) + (uint32_t)(y * (view->optics.width >> level) + x);
}

/* The element of a level that covers a point of the picture, or is nearest to it. */
VLP_FUNCTION uint32_t view_index_at(const device_view *view, int level, float x, float y) {
    return view_index(view, level, vlp_clamp((int)x >> level, 0, (view->optics.width >> level) - 1),
                      vlp_clamp((int)y >> level, 0, (view->optics.height >> level) - 1));
}

/* The unit direction of the ray through the middle of an element. */
VLP_FUNCTION vlp_vec view_direction(const device_view *view, int level, int x, int y) {
    const float scale = (float)(1 << level);
    const vlp_ray ray =
        vlp_optics_ray(&view->optics, ((float)x + 0.5F) * scale, ((float)y + 0.5F) * scale);
    return vlp_vec_load(ray.direction);
}

/* Finds where a point falls in the picture, from its view_offset. False if it falls outside. */
VLP_FUNCTION bool view_project(const device_view *view, vlp_vec offset, float pixel[2]) {
    const float *rows = view->optics.rotation;
    const float turned[3] = {vlp_vec_dot(vlp_vec_load(rows), offset),
                             vlp_vec_dot(vlp_vec_load(rows + 3), offset),
                             vlp_vec_dot(vlp_vec_load(rows + 6), offset)};
    return vlp_optics_project(&view->optics, turned, pixel);
}

VLP_FUNCTION vlp_vec view_centre(const device_view *view) {
    return vlp_vec_load(view->optics.centre);
}

/* The unit direction in which the camera looks. */
VLP_FUNCTION vlp_vec view_axis(const device_view *view) {
    return vlp_vec_load(view->optics.rotation + 6);
}

/* From a camera's centre to a point. */
VLP_FUNCTION vlp_vec view_offset(const device_view *view, vlp_vec point) {
    return vlp_vec_sub(point, view_centre(view));
}

/* From the centre of `other` to that of `view`: it turns offsets from the latter into the former's.
 */
VLP_FUNCTION vlp_vec view_shift(const device_view *view, const device_view *other) {
    return view_offset(other, view_centre(view));
}

/* The high byte of a photograph's pixel is its alpha. If any of it is mostly transparent or not a
 * number, its colour is unknown and 0, and its alpha is under a half. */
#define PIXEL_OPAQUE 0xFF000000U

VLP_FUNCTION bool pixel_is_opaque(uint32_t packed) {
    return packed >> 31;
}

VLP_FUNCTION float pixel_alpha(uint32_t packed) {
    return (float)(packed >> 24) * (1.0F / 255);
}

/* Photographs hold red, green and blue in the low three bytes. This gives them from 0 to 1. */
VLP_FUNCTION vlp_vec pixel_colour(uint32_t packed) {
    return vlp_vec_scale(
        vlp_vec_of((float)(packed & 255), (float)(packed >> 8 & 255), (float)(packed >> 16 & 255)),
        1.0F / 255);
}

/* A region that was not given reaches this far along each axis. */
#define ALL_OF_SPACE 1e28F

#if !defined(__OPENCL_VERSION__) && !defined(__CUDACC__)
typedef struct view_set {
    int count, width, height; /* the largest sides */
    int shrink;               /* the factor by which the photographs were reduced */
    bool short_of_memory;     /* whether the memory limit forced that factor */
    bool is_part;             /* of a larger set, and so it may show too little to be matched */
    size_t pixels, opaque_pixels;
    double origin[3]; /* in the world; all else is relative to it */
    device_view *views;
    bool in_colour;
    int depth_count;  /* of the views that came with depth */
    bool *with_depth; /* for each view */
    /* On the run's backend: */
    device_view *device_views;
    uint32_t *colours;
    float *depths; /* along the optical axis, and 0 or NaN where unknown; or NULL */

} view_set;

static inline size_t device_view_pixels(const device_view *view) {
    return (size_t)view->optics.width * (size_t)view->optics.height;
}

/* The number of elements in an array of a level. */
static inline size_t view_set_level_size(const view_set *photos, int level) {
    return (photos->pixels >> 2 * level) + 1;
}

/* The extent (x, y, view) of a launch over a level. Smaller views leave parts of it empty. */
static inline vlp_extent view_set_extent(const view_set *photos, int level) {
    return (vlp_extent){photos->width >> level, photos->height >> level, photos->count};
}
#endif
