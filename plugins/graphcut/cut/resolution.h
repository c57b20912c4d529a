/* Chooses the size of the solver's whole steps. */
#ifndef GRAPHCUT_CUT_RESOLUTION_H
#define GRAPHCUT_CUT_RESOLUTION_H

#include "tally.h"

/* The resolutions to try, for as long as the cut crosses a clamped arc. */
typedef struct cut_ladder {
    double finest, coarsest, factor;
} cut_ladder;

cut_ladder cut_ladder_for(const cut_survey *survey);
/* One that suits a cut whose largest payment is `widest`, if that is much finer; else the same. */
double cut_resolution_refined(const cut_survey *survey, double resolution, double widest);
/* The finest power of two that clamps neither this finite capacity nor any ordinary arc. */
double cut_resolution_holding(const cut_survey *survey, double capacity);

#endif
