/* Small linear algebra in doubles, and a seeded generator. Matrices are stored by rows. No result
 * may share memory with an argument, unless that is said. */
#pragma once

#include <math.h>
#include <stdbool.h>
#include <stdint.h>

/* The most rows or columns of a matrix that is decomposed, and the highest degree of a polynomial.
 */
enum { LINEAR_MOST = 12 };

static inline double dot3(const double a[3], const double b[3]) {
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

static inline double norm3(const double a[3]) {
    return sqrt(dot3(a, a));
}

static inline void cross3(const double a[3], const double b[3], double result[3]) {
    result[0] = a[1] * b[2] - a[2] * b[1];
    result[1] = a[2] * b[0] - a[0] * b[2];
    result[2] = a[0] * b[1] - a[1] * b[0];
}

/* a + scale b. The result may be either argument. */
static inline void add_scaled3(const double a[3], double scale, const double b[3],
                               double result[3]) {
    for (int i = 0; i < 3; i++)
        result[i] = a[i] + scale * b[i];
}

static inline double distance3(const double a[3], const double b[3]) {
    double apart[3];
    add_scaled3(a, -1, b, apart);
    return norm3(apart);
}

/* Gives the length that it had. Zero stays zero. */
static inline double normalise3(double a[3]) {
    const double length = norm3(a), gain = length > 0 ? 1 / length : 0;
    for (int i = 0; i < 3; i++)
        a[i] *= gain;
    return length;
}

static inline void mat3_apply(const double m[9], const double v[3], double result[3]) {
    for (int row = 0; row < 3; row++)
        result[row] = dot3(&m[3 * row], v);
}

static inline void mat3_apply_transposed(const double m[9], const double v[3], double result[3]) {
    for (int column = 0; column < 3; column++)
        result[column] = m[column] * v[0] + m[3 + column] * v[1] + m[6 + column] * v[2];
}

static inline void mat3_transpose(const double m[9], double result[9]) {
    for (int i = 0; i < 9; i++)
        result[i] = m[i % 3 * 3 + i / 3];
}

static inline void mat3_multiply(const double a[9], const double b[9], double result[9]) {
    for (int row = 0; row < 3; row++)
        mat3_apply_transposed(b, &a[3 * row], &result[3 * row]);
}

/* a times the transpose of b. */
static inline void mat3_multiply_transposed(const double a[9], const double b[9],
                                            double result[9]) {
    for (int row = 0; row < 3; row++)
        mat3_apply(b, &a[3 * row], &result[3 * row]);
}

static inline double mat3_determinant(const double m[9]) {
    double normal[3];
    cross3(&m[3], &m[6], normal);
    return dot3(m, normal);
}

/* The matrix that takes w to the cross product of v and w. */
static inline void mat3_of_cross(const double v[3], double result[9]) {
    const double m[9] = {0, -v[2], v[1], v[2], 0, -v[0], -v[1], v[0], 0};
    for (int i = 0; i < 9; i++)
        result[i] = m[i];
}

/* False if it is singular. */
bool mat3_invert(const double m[9], double result[9]);

/* m = u diag(values) v', with falling values. Both u and v are rotations, so the last value has the
 * sign of the determinant. */
void mat3_svd(const double m[9], double u[9], double values[3], double v[9]);

/* The rotation about `turn` by its length in radians. */
void rotation_of_turn(const double turn[3], double rotation[9]);
/* The rotation closest to any matrix. */
void rotation_nearest(const double m[9], double rotation[9]);
/* In radians. */
double rotation_angle_between(const double a[9], const double b[9]);

/* Of a symmetric n by n matrix, which it destroys. The values rise, and the rows of `vectors` are
 * their unit eigenvectors. */
void symmetric_eigen(int n, double *matrix, double *values, double *vectors);

/* Solves n equations by elimination, destroying the matrix and leaving the solution in `right`.
 * False if they are singular. */
bool linear_solve(int n, double *matrix, double *right);

/* Gives the number of real roots, which rise. `coefficients` starts with the constant. A root at
 * which the sign does not change may be missed. */
int polynomial_roots(int degree, const double *coefficients, double *roots);

/* SplitMix64. Any state is a good seed. */
typedef struct generator {
    uint64_t state;
} generator;

static inline uint64_t generator_next(generator *source) {
    uint64_t bits = source->state += 0x9e3779b97f4a7c15U;
    bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ (bits >> 27)) * 0x94d049bb133111ebU;
    return bits ^ (bits >> 31);
}

static inline int generator_below(generator *source, int count) {
    return (int)((generator_next(source) >> 32) * (uint64_t)count >> 32);
}

/* Draws `size` different numbers below `count`, which is at least `size`. */
void generator_sample(generator *source, int count, int size, int *sample);

/* How many samples of `size` RANSAC needs, at most `most`, to draw a clean one with 99.9%
 * confidence if this share of the data are inliers. */
int ransac_trials(double share, int size, int most);
