/* Fitting a similarity to measured places, of which some may be blunders. */
#pragma once

#include "../geometry/similarity.h"

typedef struct alignment {
    similarity move;
    /* Root mean squares over the places that count, in their unit: of the errors in x and y
     * together and in z, and of the distances from their middle in x and y. */
    double error_across, error_up, extent_across;
    int used;
} alignment;

/* By the least median error. It sets each match's weight to 1, or to 0 for a blunder, which is off
 * by more than `least_blunder` and by several times the usual. See similarity_fit for `up`. */
bool alignment_fit(point_match *matches, int count, const double up[3], double least_blunder,
                   alignment *fitted);

/* Fills in the rest for its `move`. */
void alignment_measure(const point_match *matches, int count, alignment *fitted);

/* How far a match is left from its place. */
double alignment_miss(const similarity *move, const point_match *match);
