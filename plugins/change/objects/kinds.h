/* What kind of change some pixels show, and where it lies. */
#pragma once

#include "../things/thing.h"

/* Sums over pixels, so that those of several regions add up. */
typedef struct region_features {
    double pixels, excess; /* the probability's excess over the threshold, scaled to 0 to 1 */
    double on_surface, in_front, voters, alike; /* as in view_support */
    double seen_outline, expected_outline;      /* the contrast across the rim in each picture */
    double shaped, risen, sunk; /* pixels whose shapes were compared, and that came or went */
    double rise;                /* their shape_rise, held within the level of detection */
    double seen_steps, expected_steps, shared_steps; /* products of the steps in lightness */
    double deviation;                                /* as in later_shape */
    vlp_vec seen, expected;                          /* the tones */
} region_features;

void features_add(region_features *to, const region_features *more);
/* Tells the kinds of change apart: by the shapes of both visits, where those are known and clear.
 *
 * Otherwise an added thing has an outline in the photograph alone, a removed one in the expected
 * image alone, and a recoloured one in both. Clutter has outlines everywhere, and then the other
 * views decide: they find an added thing in front of the surface, and see different things through
 * a removed one.
 */
change_kind classify_change(const region_features *sums);

typedef enum change_place { ON_EARLIER_SURFACE, ON_LATER_SURFACE, WHERE_VIEWS_AGREE } change_place;

change_place place_of_change(const region_features *sums);
/* Whether the two scenes show that it has come or gone. */
bool has_changed_shape(const region_features *sums);
/* Whether they show enough of it to be measured by. */
bool shows_whole_shape(const region_features *sums);
