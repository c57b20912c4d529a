/* The connected patches of change in one view, each with a place in space and features to classify.
 */
#pragma once

#include "../state/change_state.h"
#include "kinds.h"

/* The arrays of the later visit's pixels, on the CPU. */
typedef struct pixel_arrays {
    const float *probabilities;
    const view_support *supports;
    const prediction *predictions;
    const tone_pair *tones;
    const later_shape *shapes; /* or NULL */
} pixel_arrays;

typedef struct region {
    region_features sums;
    int view, count;
    int confirmed;    /* of its pixels, those that the other views place within its object */
    vlp_vec *points;  /* one for each pixel */
    int32_t *pixels;  /* within the view */
    float footprint;  /* of a pixel, in world units */
    int32_t crop[4];  /* its least column and row, and one beyond its greatest */
    int group;        /* the region that stands for its object, if not itself */
    float confidence; /* of the piece that it was listed in, or 0 */
    const struct region *touching; /* another of its view, or NULL */
} region;

typedef struct view_regions {
    int32_t *labels; /* for each pixel, an index into `list`, or a negative number */
    region *list;
    int count;
} view_regions;

/* The index among a region's pixels of one of `count` evenly chosen ones. */
static inline int64_t region_sample(const region *patch, int sample, int count) {
    return (int64_t)patch->count * (2 * sample + 1) / (2 * (int64_t)count);
}

/* For each later view, as scratch on the CPU. */
view_regions *regions_find(const change_state *work, vlp_stage stage, const pixel_arrays *all,
                           float threshold);

/* Sets a region's points: on the added thing, or else on the earlier surface. */
void region_place(region *patch, const device_view *view, const pixel_arrays *all,
                  const region_features *sums);

/* The region in which a view shows a point, or NULL. */
region *region_at(const device_view *view, const view_regions *regions, vlp_vec point);

/* Puts the members of a group together, in order of their views. */
void groups_sort(region **regions, int count);

/* Lists all regions, in that order. */
region **groups_form(const change_state *work, vlp_stage stage, const view_regions *views,
                     const later_shape *shapes, int *count);
