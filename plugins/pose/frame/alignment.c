#include "alignment.h"

#include <common/util/quantiles.h>

enum { TRIALS = 200, MOST_SCORED = 255, REFITS = 3 };
static const double BLUNDER = 5;

double alignment_miss(const similarity *move, const point_match *match) {
    double moved[3];
    similarity_apply(move, match->from, moved);
    return distance3(moved, match->to);
}

/* The median, but never among the three that any fit can meet. */
static double usual_miss(const similarity *move, const point_match *matches, int count) {
    double misses[MOST_SCORED];
    const int scored = count < MOST_SCORED ? count : MOST_SCORED;
    for (int i = 0; i < scored; i++)
        misses[i] = alignment_miss(move, &matches[(int64_t)i * count / scored]);
    qsort(misses, (size_t)scored, sizeof *misses, rising_doubles);
    return misses[scored > 6 ? scored / 2 : scored > 4 ? 3 : scored - 1];
}

void alignment_measure(const point_match *matches, int count, alignment *fitted) {
    double middle[3] = {0}, across = 0, up = 0, extent = 0;
    fitted->used = 0;
    for (int i = 0; i < count; i++)
        fitted->used += matches[i].weight > 0;
    for (int i = 0; i < count; i++)
        add_scaled3(middle, matches[i].weight / fitted->used, matches[i].to, middle);
    for (int i = 0; i < count; i++) {
        const double *to = matches[i].to, share = matches[i].weight / fitted->used;
        double moved[3];
        similarity_apply(&fitted->move, matches[i].from, moved);
        across += share * pow(hypot(moved[0] - to[0], moved[1] - to[1]), 2);
        up += share * pow(moved[2] - to[2], 2);
        extent += share * pow(hypot(to[0] - middle[0], to[1] - middle[1]), 2);
    }
    fitted->error_across = sqrt(across);
    fitted->error_up = sqrt(up);
    fitted->extent_across = sqrt(extent);
}

bool alignment_fit(point_match *matches, int count, const double up[3], double least_blunder,
                   alignment *fitted) {
    for (int i = 0; i < count; i++)
        matches[i].weight = 1;
    if (count < 2 || !similarity_fit(matches, count, up, &fitted->move))
        return false;
    double least = usual_miss(&fitted->move, matches, count);
    generator source = {1};
    for (int trial = 0; count > 4 && trial < TRIALS; trial++) {
        int at[3];
        similarity tried;
        generator_sample(&source, count, 3, at);
        const point_match sample[3] = {matches[at[0]], matches[at[1]], matches[at[2]]};
        const double miss =
            similarity_fit(sample, 3, up, &tried) ? usual_miss(&tried, matches, count) : INFINITY;
        if (miss < least) {
            least = miss;
            fitted->move = tried;
        }
    }
    for (int round = 0; round < REFITS; round++) {
        const double limit =
            fmax(BLUNDER * usual_miss(&fitted->move, matches, count), least_blunder);
        for (int i = 0; i < count; i++)
            matches[i].weight = alignment_miss(&fitted->move, &matches[i]) <= limit;
        if (!similarity_fit(matches, count, up, &fitted->move))
            return false;
    }
    alignment_measure(matches, count, fitted);
    return true;
}
