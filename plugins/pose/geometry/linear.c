#include "linear.h"

#include <string.h>

bool mat3_invert(const double m[9], double result[9]) {
    double cofactors[9];
    for (int row = 0; row < 3; row++)
        cross3(&m[(row + 1) % 3 * 3], &m[(row + 2) % 3 * 3], &cofactors[3 * row]);
    const double gain = 1 / dot3(m, cofactors);
    mat3_transpose(cofactors, result);
    for (int i = 0; i < 9; i++)
        result[i] *= gain;
    return isfinite(gain);
}

/* Makes `vector` a unit vector at right angles to the unit vector `other`. */
static void make_perpendicular(const double other[3], double scale, double vector[3]) {
    add_scaled3(vector, -dot3(vector, other), other, vector);
    if (normalise3(vector) > 1e-14 * scale)
        return;
    const double axis[3] = {fabs(other[0]) < 0.5, fabs(other[0]) >= 0.5, 0};
    cross3(other, axis, vector);
    normalise3(vector);
}

void mat3_svd(const double m[9], double u[9], double values[3], double v[9]) {
    double transposed[9], gram[9], squares[3], rising[9], right[9], left[9], last[3];
    mat3_transpose(m, transposed);
    mat3_multiply(transposed, m, gram);
    symmetric_eigen(3, gram, squares, rising);
    memcpy(&right[0], &rising[6], 3 * sizeof(double));
    memcpy(&right[3], &rising[3], 3 * sizeof(double));
    cross3(&right[0], &right[3], &right[6]);
    mat3_apply(m, &right[0], &left[0]);
    values[0] = normalise3(&left[0]);
    if (values[0] == 0)
        left[0] = 1;
    mat3_apply(m, &right[3], &left[3]);
    values[1] = norm3(&left[3]);
    make_perpendicular(&left[0], values[0], &left[3]);
    cross3(&left[0], &left[3], &left[6]);
    mat3_apply(m, &right[6], last);
    values[2] = dot3(last, &left[6]);
    mat3_transpose(left, u);
    mat3_transpose(right, v);
}

void rotation_of_turn(const double turn[3], double rotation[9]) {
    const double square = dot3(turn, turn), angle = sqrt(square);
    const double first = angle < 1e-6 ? 1 : sin(angle) / angle;
    const double second = angle < 1e-6 ? 0.5 : (1 - cos(angle)) / square;
    double cross[9], twice[9];
    mat3_of_cross(turn, cross);
    mat3_multiply(cross, cross, twice);
    for (int i = 0; i < 9; i++)
        rotation[i] = (i % 4 == 0) + first * cross[i] + second * twice[i];
}

void rotation_nearest(const double m[9], double rotation[9]) {
    double u[9], values[3], v[9];
    mat3_svd(m, u, values, v);
    mat3_multiply_transposed(u, v, rotation);
}

double rotation_angle_between(const double a[9], const double b[9]) {
    double m[9];
    mat3_multiply_transposed(a, b, m);
    const double axis[3] = {m[7] - m[5], m[2] - m[6], m[3] - m[1]};
    return atan2(norm3(axis), m[0] + m[4] + m[8] - 1);
}

static void turn_lines(double *p, double *q, int count, int stride, double cosine, double sine) {
    for (int i = 0; i < count * stride; i += stride) {
        const double a = p[i], b = q[i];
        p[i] = cosine * a - sine * b;
        q[i] = sine * a + cosine * b;
    }
}

/* One of Jacobi's sweeps. False if nothing was left to do. */
static bool sweep(int n, double *matrix, double *vectors, double negligible) {
    bool turned = false;
    for (int p = 0; p < n; p++)
        for (int q = p + 1; q < n; q++) {
            const double off = matrix[p * n + q];
            if (!(fabs(off) > negligible))
                continue;
            const double ratio = (matrix[q * n + q] - matrix[p * n + p]) / (2 * off);
            const double tangent = copysign(1, ratio) / (fabs(ratio) + sqrt(ratio * ratio + 1));
            const double cosine = 1 / sqrt(tangent * tangent + 1), sine = tangent * cosine;
            turn_lines(&matrix[p * n], &matrix[q * n], n, 1, cosine, sine);
            turn_lines(&matrix[p], &matrix[q], n, n, cosine, sine);
            turn_lines(&vectors[p * n], &vectors[q * n], n, 1, cosine, sine);
            turned = true;
        }
    return turned;
}

static void swap_numbers(double *a, double *b, int count) {
    for (int i = 0; i < count; i++) {
        const double kept = a[i];
        a[i] = b[i];
        b[i] = kept;
    }
}

void symmetric_eigen(int n, double *matrix, double *values, double *vectors) {
    double size = 0;
    for (int i = 0; i < n * n; i++) {
        vectors[i] = i % (n + 1) == 0;
        size += fabs(matrix[i]);
    }
    for (int sweeps = 0; sweeps < 30; sweeps++)
        if (!sweep(n, matrix, vectors, 1e-17 * size))
            break;
    for (int i = 0; i < n; i++) {
        values[i] = matrix[i * (n + 1)];
        for (int j = i; j > 0 && values[j] < values[j - 1]; j--) {
            swap_numbers(&values[j], &values[j - 1], 1);
            swap_numbers(&vectors[j * n], &vectors[(j - 1) * n], n);
        }
    }
}

bool linear_solve(int n, double *matrix, double *right) {
    for (int column = 0; column < n; column++) {
        int pivot = column;
        for (int row = column + 1; row < n; row++)
            if (fabs(matrix[row * n + column]) > fabs(matrix[pivot * n + column]))
                pivot = row;
        swap_numbers(&matrix[column * n], &matrix[pivot * n], n);
        swap_numbers(&right[column], &right[pivot], 1);
        for (int row = column + 1; row < n; row++) {
            const double factor = matrix[row * n + column] / matrix[column * (n + 1)];
            for (int i = column; i < n; i++)
                matrix[row * n + i] -= factor * matrix[column * n + i];
            right[row] -= factor * right[column];
        }
    }
    for (int row = n - 1; row >= 0; row--) {
        for (int i = row + 1; i < n; i++)
            right[row] -= matrix[row * n + i] * right[i];
        right[row] /= matrix[row * (n + 1)];
        if (!isfinite(right[row]))
            return false;
    }
    return true;
}

static double value_at(int degree, const double *coefficients, double x, double *slope) {
    double value = coefficients[degree];
    *slope = 0;
    for (int i = degree - 1; i >= 0; i--) {
        *slope = *slope * x + value;
        value = value * x + coefficients[i];
    }
    return value;
}

/* Newton's steps, kept inside a bracket that shrinks. */
static double root_between(int degree, const double *coefficients, double low, double high,
                           bool rising) {
    double x = (low + high) / 2, last_step = high - low;
    for (int steps = 0; steps < 200; steps++) {
        double slope;
        const double value = value_at(degree, coefficients, x, &slope);
        *((value > 0) == rising ? &high : &low) = x;
        double next = x - value / slope;
        if (!(next >= low && next <= high && fabs(next - x) < 0.7 * last_step))
            next = (low + high) / 2;
        last_step = fabs(next - x);
        x = next;
        if (last_step <= 1e-14 * fabs(x))
            break;
    }
    return x;
}

/* The roots of each derivative part those of the one before it. */
int polynomial_roots(int degree, const double *coefficients, double *roots) {
    while (degree > 0 && coefficients[degree] == 0)
        degree--;
    double derivatives[LINEAR_MOST + 1][LINEAR_MOST + 1] = {{0}}, bound = 0, slope;
    for (int i = 0; i <= degree; i++)
        derivatives[degree][i] = coefficients[i] / coefficients[degree];
    for (int order = degree - 1; order >= 0; order--) {
        bound = fmax(bound, pow(fabs(derivatives[degree][order]), 1.0 / (degree - order)));
        for (int i = 0; i <= order; i++)
            derivatives[order][i] = derivatives[order + 1][i + 1] * (i + 1) / (order + 1);
    }
    bound = 2.01 * bound + 1e-300;
    int count = 0;
    for (int order = 1; order <= degree && isfinite(bound); order++) {
        const int turns = count;
        double low = -bound;
        bool below = order % 2;
        count = 0;
        for (int i = 0; i <= turns; i++) {
            const double high = i < turns ? roots[i] : bound;
            const bool now_below = value_at(order, derivatives[order], high, &slope) < 0;
            if (now_below != below)
                roots[count++] = root_between(order, derivatives[order], low, high, below);
            low = high;
            below = now_below;
        }
    }
    return count;
}

void generator_sample(generator *source, int count, int size, int *sample) {
    for (int drawn = 0; drawn < size;) {
        sample[drawn] = generator_below(source, count);
        int same = 0;
        while (sample[same] != sample[drawn])
            same++;
        drawn += same == drawn;
    }
}

int ransac_trials(double share, int size, int most) {
    const double trials = log(0.001) / log1p(-fmin(pow(share, size), 1 - 1e-9));
    return trials > 0 && trials < most ? (int)ceil(trials) : most;
}
