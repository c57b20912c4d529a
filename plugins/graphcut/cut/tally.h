/* What the stages learn of some elements. */
#ifndef GRAPHCUT_CUT_TALLY_H
#define GRAPHCUT_CUT_TALLY_H

#include "work.h"

/* A number from 2^k to below 2^(k + 1) is in octave k. */
enum { CUT_NO_OCTAVE = -2000, CUT_FIRST_HIGH_OCTAVE = 16, CUT_HIGH_OCTAVES = 64 };
#define CUT_NOWHERE INT64_MAX

/* The sizes of some magnitudes. */
typedef struct cut_spread {
    uint64_t high; /* a bit for each high octave that occurs; the last is for all further ones */
    int32_t low;   /* the greatest of the other octaves that occurs */
} cut_spread;

typedef struct cut_survey {
    cut_spread terminals, neighbours;    /* of the former, the differences */
    int64_t bad_terminal, bad_neighbour; /* the first index of each array that is refused */
    int32_t grain;                       /* every finite number is a multiple of 2^grain */
} cut_survey;

typedef struct cut_price {
    double cost;             /* of the mask, in the user's own numbers */
    double widest;           /* the largest arc, or difference of terminals, that it pays */
    int64_t energy, deficit; /* in steps: of the mask, and of having all on the source side */
    int64_t clamped;         /* the first index of an arc that is cut though it was clamped */
} cut_price;

GC_SHARED int64_t cut_earlier(int64_t a, int64_t b) {
    return a < b ? a : b;
}

GC_SHARED cut_survey cut_empty_survey(void) {
    const cut_survey survey = {
        {0, CUT_NO_OCTAVE}, {0, CUT_NO_OCTAVE}, CUT_NOWHERE, CUT_NOWHERE, -CUT_NO_OCTAVE};
    return survey;
}

GC_SHARED cut_price cut_empty_price(void) {
    const cut_price price = {0, 0, 0, 0, CUT_NOWHERE};
    return price;
}

GC_SHARED void cut_add_spread(cut_spread *total, const cut_spread *part) {
    total->high |= part->high;
    total->low = part->low > total->low ? part->low : total->low;
}

GC_SHARED void cut_add_survey(cut_survey *total, const cut_survey *part) {
    cut_add_spread(&total->terminals, &part->terminals);
    cut_add_spread(&total->neighbours, &part->neighbours);
    total->bad_terminal = cut_earlier(total->bad_terminal, part->bad_terminal);
    total->bad_neighbour = cut_earlier(total->bad_neighbour, part->bad_neighbour);
    total->grain = part->grain < total->grain ? part->grain : total->grain;
}

/* Every backend adds the rows of a tile in order, and then the tiles, so costs round alike. */
GC_SHARED void cut_add_price(cut_price *total, const cut_price *part) {
    total->cost += part->cost;
    total->widest = part->widest > total->widest ? part->widest : total->widest;
    total->energy += part->energy;
    total->deficit += part->deficit;
    total->clamped = cut_earlier(total->clamped, part->clamped);
}

#endif
