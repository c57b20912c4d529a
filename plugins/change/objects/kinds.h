/* What kind of change some pixels show, and where it lies. */
#pragma once

#include "../things/thing.h"

/* Products of the steps in lightness that the photograph and the expected image have. */
typedef struct step_products {
    double seen, expected, shared;
} step_products;

/* Sums over pixels, so that those of several regions add up. */
typedef struct region_features {
    double pixels, excess; /* the probability's excess over the threshold, scaled to 0 to 1 */
    double on_surface, in_front, voters, alike; /* as in view_support */
    double alike_anywhere;                      /* on the surface or in front of it */
    double rim;                                 /* its length */
    double seen_outline, expected_outline;      /* the contrast across the rim in each picture */
    double rim_step; /* how much their difference changes across it, with lightness halved */
    double shaped, risen, sunk;    /* pixels whose shapes were compared, and that came or went */
    step_products pattern, layout; /* within the rim, and across it too */
    double deviation;              /* as in later_shape */
    vlp_vec seen, expected;        /* the tones */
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
/* Whether their colours have changed in the same way. */
bool have_like_shifts(const region_features *a, const region_features *b);
/* Whether two regions that touch may be parts of one change. */
bool are_like_changes(const region_features *a, const region_features *b);
/* The mean excess that other light or a flaw of the scene would give a region like this one. It is
 * negative where neither is likely. */
double innocent_excess(const region_features *sums);
