/* The connected patches of change in one view, each with a place in space and features to classify.
 */
#pragma once

#include "../state/change_state.h"
#include "../things/thing.h"

/* Sums over pixels, so that those of several regions add up. */
typedef struct region_features {
    double pixels, excess; /* the probability's excess over the threshold, scaled to 0 to 1 */
    double on_surface, in_front, voters, alike; /* as in view_support */
    double seen_outline, expected_outline;      /* the contrast across the rim in each picture */
    vlp_vec seen, expected;                     /* the tones */
} region_features;

void features_add(region_features *to, const region_features *more);
/* Tells the kinds of change apart.
 *
 * An added thing has an outline in the photograph alone, a removed one in the expected image alone,
 * and a recoloured one in both. Clutter has outlines everywhere, and then the other views decide:
 * they find an added thing in front of the surface, and see different things through a removed one.
 */
change_kind classify_change(const region_features *sums);
/* Whether the change lies in front of the surface, unlike a stain or a sticker. */
bool lies_in_front(const region_features *sums);

typedef struct region {
    region_features sums;
    int view, count;
    vlp_vec *points; /* one for each pixel */
    float footprint; /* of a pixel, in world units */
    int32_t crop[4]; /* its least column and row, and one beyond its greatest */
    int group;       /* the region that stands for its object, if not itself */
} region;

typedef struct view_regions {
    int32_t *labels; /* for each pixel, an index into `list`, or a negative number */
    region *list;
    int count;
} view_regions;

/* For each later view, as scratch on the CPU. */
view_regions *regions_find(const change_state *work, vlp_stage stage, float threshold);

/* The region in which a view shows a point, or NULL. */
region *region_at(const device_view *view, const view_regions *regions, vlp_vec point);

/* Lists all regions with the members of a group together, in order of their views. */
region **groups_form(const change_state *work, vlp_stage stage, const view_regions *views,
                     int *count);
