#include "motion.h"

#include <string.h>

enum { REWEIGHTINGS = 8 };

/* The rows that a match adds to the linear equations of a 3 by 3 matrix. Gives their number. */
typedef int (*equations_of)(const ray_match *match, double rows[3][9]);

static int epipolar_rows(const ray_match *match, double rows[3][9]) {
    for (int i = 0; i < 9; i++)
        rows[0][i] = match->second[i / 3] * match->first[i % 3];
    return 1;
}

static int homography_rows(const ray_match *match, double rows[3][9]) {
    double cross[9];
    mat3_of_cross(match->second, cross);
    for (int row = 0; row < 3; row++)
        for (int i = 0; i < 9; i++)
            rows[row][i] = cross[3 * row + i / 3] * match->first[i % 3];
    return 3;
}

static double dot9(const double *a, const double *b) {
    return dot3(a, b) + dot3(a + 3, b + 3) + dot3(a + 6, b + 6);
}

/* Maps that spread each view's rays evenly, which is Hartley's normalisation for rays. */
typedef struct whitening {
    double first[9], second[9];
} whitening;

static whitening whitening_of(const ray_match *matches, int count) {
    whitening maps;
    for (int side = 0; side < 2; side++) {
        double moments[9] = {0}, values[3], *map = side ? maps.second : maps.first;
        for (int i = 0; i < count; i++) {
            const double *ray = side ? matches[i].second : matches[i].first;
            for (int row = 0; row < 3; row++)
                add_scaled3(&moments[3 * row], ray[row] / count, ray, &moments[3 * row]);
        }
        symmetric_eigen(3, moments, values, map);
        for (int i = 0; i < 9; i++)
            map[i] /= sqrt(fabs(values[i / 3]) + 1e-9);
    }
    return maps;
}

/* By reweighting under Cauchy's loss, at the usual error of the round before. It gives the matrix
 * for whitened second rays. */
static void fit_matrix(const ray_match *matches, int count, const whitening *maps,
                       equations_of equations, double result[9]) {
    double matrix[9] = {0}, usual = 1;

    for (int round = 0; round < REWEIGHTINGS; round++) {
        double sums[81] = {0}, roots = 0, values[9], vectors[81];
        for (int i = 0; i < count; i++) {
            double rows[3][9], square = 1e-14;
            ray_match match;
            mat3_apply(maps->first, matches[i].first, match.first);
            mat3_apply(maps->second, matches[i].second, match.second);
            const int row_count = equations(&match, rows);
            for (int row = 0; row < row_count; row++)
                square += dot9(rows[row], matrix) * dot9(rows[row], matrix);
            const double weight = round ? 1 / (square + usual * usual) : 1;
            roots += sqrt(sqrt(square)) / count;
            for (int row = 0; row < row_count; row++)
                for (int j = 0; j < 81; j++)
                    sums[j] += weight * (rows[row][j / 9] * rows[row][j % 9]);
        }
        usual = round ? 1.5 * roots * roots : 0.1;
        symmetric_eigen(9, sums, values, vectors);
        memcpy(matrix, vectors, sizeof matrix);
    }
    mat3_multiply(matrix, maps->first, result);
}

static void fit_essential(const ray_match *matches, int count, double essential[9]) {
    const whitening maps = whitening_of(matches, count);
    double half[9], back[9];
    fit_matrix(matches, count, &maps, epipolar_rows, half);
    mat3_transpose(maps.second, back);
    mat3_multiply(back, half, essential);
}

static void fit_homography(const ray_match *matches, int count, double homography[9]) {
    const whitening maps = whitening_of(matches, count);
    double half[9], back[9];
    fit_matrix(matches, count, &maps, homography_rows, half);
    mat3_invert(maps.second, back);
    mat3_multiply(back, half, homography);
}

bool meet_of_rays(const double origin[3], const double ray[3], const double other_origin[3],
                  const double other_ray[3], double point[3]) {
    double base[3], middle[3] = {0};
    add_scaled3(other_origin, -1, origin, base);
    const double cosine = dot3(ray, other_ray), along = dot3(base, ray);
    const double other_along = dot3(base, other_ray), sine2 = 1 - cosine * cosine;
    const double depth = (along - cosine * other_along) / sine2;
    const double other_depth = (cosine * along - other_along) / sine2;
    add_scaled3(base, depth, ray, middle);
    add_scaled3(middle, other_depth, other_ray, middle);
    add_scaled3(origin, 0.5, middle, point);
    return sine2 > 1e-14 && depth > 0 && other_depth > 0;
}

typedef struct motion_choice {
    camera_pose pose;
    int in_front;
} motion_choice;

/* Tries the translation both ways, and keeps what puts more points in front of both cameras. */
static void offer_motion(const ray_match *matches, int count, const double rotation[9],
                         const double translation[3], motion_choice *best) {
    motion_choice tried;
    memcpy(tried.pose.rotation, rotation, sizeof tried.pose.rotation);
    mat3_apply_transposed(rotation, translation, tried.pose.centre);
    normalise3(tried.pose.centre);
    for (int side = 0; side < 2; side++) {
        add_scaled3(tried.pose.centre, -2, tried.pose.centre, tried.pose.centre);
        tried.in_front = 0;
        for (int i = 0; i < count; i++) {
            double ray[3], point[3];
            mat3_apply_transposed(rotation, matches[i].second, ray);
            tried.in_front +=
                meet_of_rays((double[3]){0}, matches[i].first, tried.pose.centre, ray, point);
        }
        if (tried.in_front > best->in_front)
            *best = tried;
    }
}

static motion_choice essential_motion(const ray_match *matches, int count) {
    double essential[9], u[9], values[3], v[9];
    fit_essential(matches, count, essential);
    mat3_svd(essential, u, values, v);
    motion_choice best = {0};
    for (int sign = -1; sign <= 1; sign += 2) {
        const double quarter[9] = {0, -sign, 0, sign, 0, 0, 0, 0, 1};
        double turned[9], rotation[9];
        mat3_multiply(u, quarter, turned);
        mat3_multiply_transposed(turned, v, rotation);
        offer_motion(matches, count, rotation, (double[3]){u[2], u[5], u[8]}, &best);
    }
    return best;
}

/* H = R + t n', scaled so that its middle singular value is 1. H keeps the length of vectors at
 * right angles to n, and two planes of vectors have that property; `side` picks one. */
static motion_choice planar_motion(const ray_match *matches, int count, const double homography[9],
                                   int side) {
    double u[9], values[3], v[9], h[9], mapped[3], facing = 0;
    mat3_svd(homography, u, values, v);
    for (int i = 0; i < count; i++) {
        mat3_apply(homography, matches[i].first, mapped);
        facing += dot3(mapped, matches[i].second);
    }
    for (int i = 0; i < 9; i++)
        h[i] = homography[i] / copysign(values[1], facing);
    const double longest = values[0] / values[1], shortest = values[2] / values[1];
    double before[9], after[9], back[9], rough[9], rotation[9], translation[3];
    for (int i = 0; i < 3; i++) {
        before[i] = v[3 * i + 1];
        before[3 + i] = sqrt(fmax(1 - shortest * shortest, 0)) * v[3 * i] +
                        side * sqrt(fmax(longest * longest - 1, 0)) * v[3 * i + 2];
    }
    motion_choice best = {0};
    if (!(normalise3(&before[3]) > 0))
        return best;
    cross3(&before[0], &before[3], &before[6]);
    mat3_apply(h, &before[0], &after[0]);
    mat3_apply(h, &before[3], &after[3]);
    cross3(&after[0], &after[3], &after[6]);
    mat3_transpose(after, back);
    mat3_multiply(back, before, rough);
    rotation_nearest(rough, rotation);
    mat3_apply(h, &before[6], translation);
    add_scaled3(translation, -1, &after[6], translation);
    offer_motion(matches, count, rotation, translation, &best);
    return best;
}

/* It turns the other way about the middle of the scene. */
static motion_choice reversed_motion(const ray_match *matches, int count, const camera_pose *pose) {
    double first[3] = {0}, second[3] = {0}, rotation[9], turned[3], translation[3];
    for (int i = 0; i < count; i++) {
        add_scaled3(first, 1, matches[i].first, first);
        add_scaled3(second, 1, matches[i].second, second);
    }
    for (int i = 0; i < 9; i++)
        rotation[i] = (i / 3 == 2) == (i % 3 == 2) ? pose->rotation[i] : -pose->rotation[i];
    mat3_apply(rotation, first, turned);
    add_scaled3(second, -1, turned, translation);
    motion_choice best = {0};
    offer_motion(matches, count, rotation, translation, &best);
    return best;
}

int motions_of_matches(const ray_match *matches, int count, camera_pose motions[MOST_MOTIONS]) {
    double homography[9];
    fit_homography(matches, count, homography);
    const motion_choice general = essential_motion(matches, count);
    const motion_choice choices[MOST_MOTIONS] = {general,
                                                 reversed_motion(matches, count, &general.pose),
                                                 planar_motion(matches, count, homography, 1),
                                                 planar_motion(matches, count, homography, -1)};
    int found = 0;
    for (int i = 0; i < MOST_MOTIONS; i++)
        if (2 * choices[i].in_front > count)
            motions[found++] = choices[i].pose;
    return found;
}

/* The angle between a match's rays once the first is mapped. It is never quite 0. */
static double miss_under(const double map[9], const ray_match *match) {
    double mapped[3], across[3];
    mat3_apply(map, match->first, mapped);
    normalise3(mapped);
    cross3(mapped, match->second, across);
    return norm3(across) + 1e-6;
}

/* The square of the mean root, which lies near the median. */
static double usual_miss(const double map[9], const ray_match *matches, int count) {
    double roots = 0;
    for (int i = 0; i < count; i++)
        roots += sqrt(miss_under(map, &matches[i])) / count;
    return roots * roots;
}

double parallax_of_matches(const ray_match *matches, int count, double rotation[9]) {
    for (int round = 0; round < 3; round++) {
        double products[9] = {0};
        for (int i = 0; i < count; i++) {
            const double weight = round ? 1 / miss_under(rotation, &matches[i]) : 1;
            for (int row = 0; row < 3; row++)
                add_scaled3(&products[3 * row], weight * matches[i].second[row], matches[i].first,
                            &products[3 * row]);
        }
        rotation_nearest(products, rotation);
    }
    return usual_miss(rotation, matches, count);
}

double parallax_off_plane(const ray_match *matches, int count) {
    double homography[9];
    fit_homography(matches, count, homography);
    return usual_miss(homography, matches, count);
}
