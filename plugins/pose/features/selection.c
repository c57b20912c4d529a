/* An extremum's grade is the logarithm of its strength, with a bonus for size, since larger blobs
 * are found again from farther away. Its priority is that, less a penalty that grows with the
 * number of better ones in its region. Counting by grades spares a sort. */
#include "selection.h"

enum {
    REGIONS_ALONG = 12,
    REGIONS = REGIONS_ALONG * REGIONS_ALONG,
    GRADES_IN_DOUBLING = 8,
    GRADES = 96,
    PRIORITIES = 2048,
    PRIORITIES_IN_GRADE = 8
};

/* Weaker extrema are mostly noise, and are taken only to make up ENOUGH. */
static const float FIRM_STRENGTH = 0.004F;
static const int ENOUGH = 2400;
/* Each in doublings of strength, for a doubling of size or of the crowd. */
static const float SIZE_BONUS = 0.5F;
static const float CROWD_PENALTY = 0.7F;

/* A float's bits are nearly its logarithm. */
static float rough_log2(uint32_t bits) {
    return (float)bits * 0x1p-23F - 127;
}

static candidate candidate_of(const sift_constants *plan, sift_site site, uint32_t key) {
    const sift_octave shape = plan->octaves[site.octave];
    const float grade = rough_log2(key) - rough_log2(vlp_bits_of(plan->least_strength)) +
                        SIZE_BONUS * ((float)site.octave + (float)site.level / SIFT_STEPS);
    return (candidate){sift_seed(site),
                       (uint16_t)(site.y * REGIONS_ALONG / shape.height * REGIONS_ALONG +
                                  site.x * REGIONS_ALONG / shape.width),
                       (uint16_t)vlp_clamp((int)(grade * GRADES_IN_DOUBLING), 0, GRADES - 1)};
}

static int list_candidates(const sift_constants *plan, const uint32_t *cells, candidate *candidates,
                           int *firm) {
    int count = 0;
    for (int octave = 0; octave < plan->octave_count; octave++) {
        const int columns = sift_cells_along(plan->octaves[octave].width);
        const int rows = sift_cells_along(plan->octaves[octave].height);
        for (int row = 0; row < rows; row++, cells += columns)
            for (int column = 0; column < columns; column++) {
                const uint32_t key = cells[column];
                if (!key)
                    continue;
                *firm += vlp_float_from_bits(key) >= FIRM_STRENGTH;
                candidates[count++] =
                    candidate_of(plan, sift_site_of_key(key, octave, column, row), key);
            }
    }
    return count;
}

/* Turns a region's count of each grade into that grade's priority, and adds to `totals`. */
static void prioritise(int32_t grades[GRADES], int32_t totals[PRIORITIES]) {
    int better = 0;
    for (int grade = GRADES - 1; grade >= 0; grade--) {
        const int count = grades[grade];
        const float crowd = rough_log2(vlp_bits_of(1 + (float)better + (float)count / 2));
        const float priority = (float)grade - CROWD_PENALTY * GRADES_IN_DOUBLING * crowd;
        grades[grade] =
            vlp_clamp(PRIORITIES / 2 + (int)(priority * PRIORITIES_IN_GRADE), 0, PRIORITIES - 1);
        totals[grades[grade]] += count;
        better += count;
    }
}

int select_seeds(const sift_constants *plan, const uint32_t *cells, candidate *candidates, int most,
                 uint32_t *seeds) {
    int firm = 0;
    const int count = list_candidates(plan, cells, candidates, &firm);
    int32_t table[REGIONS][GRADES] = {{0}}, totals[PRIORITIES] = {0};
    for (int index = 0; index < count; index++)
        table[candidates[index].region][candidates[index].grade]++;
    for (int region = 0; region < REGIONS; region++)
        prioritise(table[region], totals);
    int least = PRIORITIES - 1, ties = vlp_min(vlp_max(firm, ENOUGH), most), chosen = 0;
    while (least > 0 && totals[least] < ties)
        ties -= totals[least--];
    for (int index = 0; index < count; index++) {
        const int priority = table[candidates[index].region][candidates[index].grade];
        if (priority > least || (priority == least && ties-- > 0))
            seeds[chosen++] = candidates[index].seed;
    }
    memset(seeds + chosen, 0, (size_t)(plan->picture_seeds - chosen) * sizeof *seeds);
    return chosen;
}
