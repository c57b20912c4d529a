#include "ground.h"

enum { SAMPLES = 6000, SEEDS = 2000, MOST_TRIALS = 40, FITS = 4, GLANCES = 100 };

/* The ground holds the first share of the trusted samples, or the second if gravity is unknown. */
#define LEVEL_SHARE 0.004F
#define ANY_SHARE 0.15F
/* They lie within this share of their ranges from it. */
#define THICKNESS 0.006F
/* Limits on the angle from a sample's normal to the ground's, and from that to gravity. */
#define FLAT_COSINE 0.9F
#define LEVEL_COSINE 0.85F

typedef struct sample {
    vlp_vec point, normal; /* the latter points into the surface */
    float thickness;
} sample;

/* People tilt a camera but hold it level, so gravity is square to the rows of most pictures. Where
 * that leaves a choice, it runs down their columns. It is 0 if the cameras were turned every way.
 */
static vlp_vec guess_down(const view_set *photos) {
    const float slack = 0.003F * (float)photos->count;
    vlp_vec rows[3] = {{slack, 0, 0}, {0, slack, 0}, {0, 0, slack}}, down = {0, 0, 0};
    for (const device_view *view = photos->views; view < photos->views + photos->count; view++) {
        const float *rotation = view->optics.rotation;
        for (int row = 0; row < 3; row++)
            rows[row] = vlp_vec_advance(rows[row], vlp_vec_load(rotation), rotation[row]);
        down = vlp_vec_add(down, vlp_vec_load(rotation + 3));
    }
    down = vlp_vec_unit(solve_rows(rows, down));
    const vlp_vec tilts = vlp_vec_of(vlp_vec_dot(rows[0], down), vlp_vec_dot(rows[1], down),
                                     vlp_vec_dot(rows[2], down));
    return vlp_vec_dot(tilts, down) < 0.04F * (float)photos->count ? down : vlp_vec_of(0, 0, 0);
}

/* Samples are spread evenly, by Roberts's sequence. */
static int take_samples(const view_set *photos, const device_view *views, const surfel *surfels,
                        int level, sample *samples) {
    int count = 0;
    for (int index = 0; index < SAMPLES; index++) {
        const device_view *view = &views[(int64_t)index * photos->count / SAMPLES];
        const int x = (int)(fmod(index * 0.7548776662, 1) * (view->optics.width >> level));
        const int y = (int)(fmod(index * 0.5698402910, 1) * (view->optics.height >> level));
        const surfel piece = surfels[view_index(view, level, x, y)];
        const vlp_vec ray = view_direction(view, level, x, y);
        if (piece.weight > MATCHED_TRUST)
            samples[count++] =
                (sample){surfel_point(piece, view, ray), vlp_vec_unit(surfel_plane(piece)),
                         THICKNESS * surfel_range(piece, ray)};
    }
    return count;
}

/* In thicknesses. */
static float depth_beneath(ground_plane ground, const sample *one) {
    return (vlp_vec_dot(ground.down, one->point) - ground.offset) / one->thickness;
}

static bool lies_on(ground_plane ground, const sample *one, float reach) {
    return fabsf(depth_beneath(ground, one)) < reach &&
           vlp_vec_dot(ground.down, one->normal) > FLAT_COSINE;
}

/* Least squares over the samples within `reach` thicknesses. Their normals count a little too. */
static ground_plane fit(ground_plane ground, const sample *samples, int count, float reach) {
    vlp_vec centre = {0, 0, 0}, normal = {0, 0, 0}, rows[3] = {{0, 0, 0}, {0, 0, 0}, {0, 0, 0}};
    float all = 0, members = 0;
    for (const sample *one = samples; one < samples + count; one++)
        if (lies_on(ground, one, reach)) {
            centre = vlp_vec_advance(centre, one->point, 1 / (one->thickness * one->thickness));
            all += 1 / (one->thickness * one->thickness);
            normal = vlp_vec_add(normal, one->normal);
            members++;
        }
    if (members < 3)
        return ground;
    centre = vlp_vec_scale(centre, 1 / all);
    rows[0].x = rows[1].y = rows[2].z = 10 * members;
    for (const sample *one = samples; one < samples + count; one++)
        if (lies_on(ground, one, reach)) {
            const vlp_vec arm = vlp_vec_scale(vlp_vec_sub(one->point, centre), 1 / one->thickness);
            rows[0] = vlp_vec_advance(rows[0], arm, arm.x);
            rows[1] = vlp_vec_advance(rows[1], arm, arm.y);
            rows[2] = vlp_vec_advance(rows[2], arm, arm.z);
        }
    const vlp_vec down = vlp_vec_unit(solve_rows(rows, vlp_vec_unit(normal)));
    return (ground_plane){down, vlp_vec_dot(down, centre), false};
}

/* What lies beneath a plane speaks against it, so a floor wins over a table on it. */
static float score(ground_plane ground, const sample *samples, int count) {
    float sum = 0;
    for (const sample *one = samples; one < samples + count; one++)
        sum += lies_on(ground, one, 1) ? 1.0F : depth_beneath(ground, one) > 4 ? -4.0F : 0;
    return sum;
}

/* Most planes cut through the scene, which a few samples show. */
static bool may_carry(ground_plane ground, const sample *samples, int count) {
    int beneath = 0;
    for (int glance = 0; glance < GLANCES; glance++)
        beneath += depth_beneath(ground, &samples[glance * count / GLANCES]) > 8;
    return beneath < GLANCES / 20;
}

ground_plane ground_find(vlp_machine *machine, const view_set *photos, const device_view *views,
                         const surfel *surfels, int level) {
    ground_plane best = {{0, 0, 0}, 0, false};
    sample *samples = vlp_machine_take(machine, SAMPLES * sizeof *samples, VLP_CPU);
    if (!samples)
        return best;
    const vlp_vec down = guess_down(photos);
    const int count = take_samples(photos, views, surfels, level, samples);
    const bool upright = vlp_vec_dot(down, down) > 0;
    float most = (upright ? LEVEL_SHARE : ANY_SHARE) * (float)count + 10;
    for (int seed = 0, trials = 0; seed < vlp_min(SEEDS, count) && trials < MOST_TRIALS; seed++) {
        const sample *one = &samples[(int)(fmod(seed * 0.6180339887, 1) * count)];
        ground_plane ground = {one->normal, vlp_vec_dot(one->normal, one->point), false};
        if ((upright && vlp_vec_dot(one->normal, down) < 0.7F) || lies_on(best, one, 1) ||
            !may_carry(ground, samples, count))
            continue;
        trials++;
        for (int pass = 0; pass < FITS; pass++)
            ground = fit(ground, samples, count, pass == 0 ? 3.0F : 1.0F);
        ground.level = vlp_vec_dot(ground.down, down) > LEVEL_COSINE;
        const float worth = score(ground, samples, count);
        if (worth > most && ground.level == upright) {
            most = worth;
            best = ground;
        }
    }
    vlp_machine_release(machine, samples);
    return best;
}
