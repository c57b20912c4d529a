#include "resolution.h"

/* All in octaves. */
enum {
    CAPACITY_OCTAVES = 27,
    HARD_GAP = 8,       /* a high octave this far above all lower ones holds hard constraints */
    FIRST_HEADROOM = 7, /* a hard arc may carry the flow of many ordinary ones */
    LAST_HEADROOM = 16,
    RUNG = 4,
    FINEST = -1000
};
_Static_assert(1 << CAPACITY_OCTAVES == GC_MOST_CAPACITY, "the solver's range has changed");

/* The greatest octave below any hard constraints. With no low ones, it climbs from `footing`. */
static int ordinary_octave(const cut_spread *spread, int footing) {
    int top = spread->low;
    for (int high = 0; high < CUT_HIGH_OCTAVES - 1; high++) {
        const int octave = CUT_FIRST_HIGH_OCTAVE + high;
        const int below = top == CUT_NO_OCTAVE ? footing : top;
        if (spread->high >> high & 1 && (below == CUT_NO_OCTAVE || octave - below <= HARD_GAP))
            top = octave;
    }
    return top;
}

/* It need never be finer than the grain, at which nothing is rounded. */
static double resolution_for(int octave, int grain) {
    return ldexp(1, vlp_max(octave + 1 - CAPACITY_OCTAVES, vlp_max(grain, FINEST)));
}

cut_ladder cut_ladder_for(const cut_survey *survey) {
    if (survey->grain >= 0) {
        const double common = survey->grain == -CUT_NO_OCTAVE ? 1 : ldexp(1, survey->grain);
        return (cut_ladder){1, common, common};
    }
    const int terminals = ordinary_octave(&survey->terminals, survey->neighbours.low);
    const int arcs = ordinary_octave(&survey->neighbours, terminals);
    const int ordinary = vlp_max(arcs, terminals);
    const bool has_hard_arcs =
        survey->neighbours.high >> vlp_max(arcs + 1 - CUT_FIRST_HIGH_OCTAVE, 0);
    const int wary = arcs == CUT_NO_OCTAVE ? terminals + FIRST_HEADROOM
                                           : vlp_max(arcs + FIRST_HEADROOM, terminals);
    return (cut_ladder){resolution_for(has_hard_arcs ? wary : arcs, survey->grain),
                        resolution_for(ordinary + LAST_HEADROOM, survey->grain), 1 << RUNG};
}

double cut_resolution_refined(const cut_survey *survey, double resolution, double widest) {
    if (widest == 0 || !isfinite(widest))
        return resolution;
    const double finer = resolution_for(ilogb(widest) + FIRST_HEADROOM, survey->grain);
    return ldexp(finer, RUNG) <= resolution ? finer : resolution;
}

double cut_resolution_holding(const cut_survey *survey, double capacity) {
    const int octave = ilogb(capacity);
    return resolution_for(vlp_max(octave, ordinary_octave(&survey->neighbours, octave)), FINEST);
}
