#include "schur.h"

enum { POINTS_A_RUN = 128, PREFETCHED_ENTRIES = 4 };

/* A sighting's two equations, weighted, with the columns of each block side by side. */
typedef struct sighting_rows {
    double pose[2][BLOCK_SIDE], lens[LENS_BLOCKS][2][BLOCK_SIDE], miss[2];
    int lens_row, lens_blocks;
} sighting_rows;

/* They are zero for a point behind the camera. */
static inline void linearise(const schur_system *system, int sighting, const double point[3],
                             sighting_rows *rows) {
    const bundle *problem = system->problem;
    const bundle_sighting *seen = &problem->sightings[sighting];
    const bundle_view *view = &problem->views[seen->view];
    const bundle_lens *lens = &problem->lenses[view->lens];
    const int lens_row = system->lens_starts[view->lens];
    const int lens_blocks = system->lens_starts[view->lens + 1] - lens_row;
    double pixel[2];
    pixel_slopes slopes;
    if (!project_point(&lens->camera, &view->pose, point, pixel, &slopes)) {
        *rows = (sighting_rows){.lens_row = lens_row};
        return;
    }
    const double miss[2] = {(seen->x - pixel[0]) * seen->weight,
                            (seen->y - pixel[1]) * seen->weight};
    const double trust = system->trust[sighting];
    const double gain = trust * seen->weight;
    rows->lens_row = lens_row;
    rows->lens_blocks = lens_blocks;
    for (int axis = 0; axis < 2; axis++) {
        rows->miss[axis] = trust * miss[axis];
        for (int i = 0; i < POSE_TERMS; i++)
            rows->pose[axis][i] = gain * slopes.pose[axis][i];
        for (int block = 0; block < lens_blocks; block++)
            for (int i = 0; i < BLOCK_SIDE; i++) {
                const int term = BLOCK_SIDE * block + i;
                const bool is_free = term < LENS_TERMS && lens->weights[term] > 0;
                rows->lens[block][axis][i] = is_free ? gain * slopes.lens[axis][term] : 0;
            }
    }
}

/* The slopes by the point are minus those by the view's centre. */
static inline void add_coupling(coupling *sum, const double *block, const sighting_rows *rows) {
    for (int k = 0; k < 3; k++)
        for (int i = 0; i < BLOCK_SIDE; i++)
            sum->at[k][i] -=
                block[i] * rows->pose[0][3 + k] + block[BLOCK_SIDE + i] * rows->pose[1][3 + k];
}

/* The inverse of Cholesky's factor, or zero to hold a point that nothing fixes. */
static void invert_factor(const double m[9], double inverse[9]) {
    const double a = 1 / sqrt(m[0]), b = m[3] * a, c = m[6] * a;
    const double d = 1 / sqrt(m[4] - b * b), e = (m[7] - b * c) * d;
    const double f = 1 / sqrt(m[8] - c * c - e * e);
    const double result[9] = {a, 0, 0, -b * a * d, d, 0, (b * e * d - c) * a * f, -e * d * f, f};
    for (int i = 0; i < 9; i++)
        inverse[i] = isfinite(a + d + f) ? result[i] : 0;
}

static void couple_point(const schur_system *system, int point, double own[9], double right[3]) {
    const bundle *problem = system->problem;
    const int first = system->coupling_starts[point], end = system->coupling_starts[point + 1];
    memset(&system->couplings[first], 0, (size_t)(end - first) * sizeof(coupling));
    int next = first;
    while (next < end && system->coupling_rows[next] < system->lens_rows)
        next++;
    for (int at = problem->starts[point]; at < problem->starts[point + 1]; at++) {
        sighting_rows rows;
        linearise(system, at, problem->points[point], &rows);
        for (int axis = 0; axis < 2; axis++) {
            const double *slope = &rows.pose[axis][3];
            for (int k = 0; k < 3; k++)
                add_scaled3(&own[3 * k], slope[k], slope, &own[3 * k]);
            add_scaled3(right, -rows.miss[axis], slope, right);
        }
        if (next == end)
            continue;
        add_coupling(&system->couplings[next++], rows.pose[0], &rows);
        int lens = first;
        while (rows.lens_blocks && system->coupling_rows[lens] != rows.lens_row)
            lens++;
        for (int block = 0; block < rows.lens_blocks; block++)
            add_coupling(&system->couplings[lens + block], rows.lens[block][0], &rows);
    }
}

static void eliminate_points(const void *context, int from, int to) {
    const schur_system *system = context;
    const bundle *problem = system->problem;
    for (int point = from; point < to; point++) {
        double own[9] = {0}, right[3] = {0};
        couple_point(system, point, own, right);
        for (int k = 0; point < problem->control_count && k < 3; k++) {
            const place_prior *prior = &problem->control[point];
            const double gain = prior->weights[k] * prior->weights[k];
            own[4 * k] += gain;
            right[k] += gain * (prior->place[k] - problem->points[point][k]);
        }
        for (int k = 0; k < 3; k++)
            own[4 * k] *= 1 + system->damping;
        point_factor *factor = &system->factors[point];
        invert_factor(own, factor->inverse);
        mat3_apply(factor->inverse, right, factor->pull);
        const double *m = factor->inverse;
        for (int at = system->coupling_starts[point]; at < system->coupling_starts[point + 1]; at++)
            for (int i = 0; i < BLOCK_SIDE; i++) {
                double(*z)[BLOCK_SIDE] = system->couplings[at].at;
                z[2][i] = m[6] * z[0][i] + m[7] * z[1][i] + m[8] * z[2][i];
                z[1][i] = m[3] * z[0][i] + m[4] * z[1][i];
                z[0][i] = m[0] * z[0][i];
            }
    }
}

static inline void add_pull(double *restrict right, const double *block, const double miss[2]) {
    for (int i = 0; i < BLOCK_SIDE; i++)
        right[i] += block[i] * miss[0] + block[BLOCK_SIDE + i] * miss[1];
}

static void negate(matrix_block *block) {
    for (int j = 0; j < BLOCK_SIDE; j++)
        for (int i = 0; i < BLOCK_SIDE; i++)
            block->at[j][i] = -block->at[j][i];
}

/* The blocks are summed with the wrong sign, since the one product that there is subtracts. */
static void sum_view(const schur_system *system, int row, matrix_block *blocks,
                     const int32_t *slots, double *right) {
    const bundle *problem = system->problem;
    lens_sums *sums = &system->view_sums[row - system->lens_rows];
    memset(sums, 0, sizeof *sums);
    for (int at = system->entry_starts[row]; at < system->entry_starts[row + 1]; at++) {
        const row_entry entry = system->entries[at];
        sighting_rows rows;
        linearise(system, entry.sighting, problem->points[entry.point], &rows);
        block_subtract_product(&blocks[0], rows.pose[0], rows.pose[0], 2);
        add_pull(right, rows.pose[0], rows.miss);
        for (int block = 0; block < rows.lens_blocks; block++) {
            const double *lens = rows.lens[block][0];
            block_subtract_product(&blocks[slots[rows.lens_row + block]], rows.pose[0], lens, 2);
            for (int other = 0; other <= block; other++)
                block_subtract_product(&sums->blocks[block + other], lens, rows.lens[other][0], 2);
            add_pull(sums->right[block], lens, rows.miss);
        }
    }
    for (int i = 0; i < system->matrix.starts[row + 1] - system->matrix.starts[row]; i++)
        negate(&blocks[i]);
    const bundle_view *view = &problem->views[row - system->lens_rows];
    for (int k = 0; k < 3; k++) {
        const double gain = view->prior.weights[k] * view->prior.weights[k];
        blocks[0].at[3 + k][3 + k] += gain;
        right[3 + k] += gain * (view->prior.place[k] - view->pose.centre[k]);
    }
    for (int i = 0; i < BLOCK_SIDE; i++)
        blocks[0].at[i][i] += system->damping * blocks[0].at[i][i] + 1e-12;
}

static void reduce_row(const void *context, int row) {
    const schur_system *system = context;
    const block_matrix *matrix = &system->matrix;
    const int first = matrix->starts[row], count = matrix->starts[row + 1] - first;
    matrix_block *blocks = memset(&matrix->blocks[first], 0, (size_t)count * sizeof *blocks);
    int32_t *slots = &system->slots[(size_t)omp_get_thread_num() * (size_t)matrix->rows];
    for (int i = 0; i < count; i++)
        slots[matrix->columns[first + i]] = i;
    double right[BLOCK_SIDE] = {0};
    if (row >= system->lens_rows)
        sum_view(system, row, blocks, slots, right);
    const int end = system->entry_starts[row + 1];
    for (int at = system->entry_starts[row]; at < end; at++) {
        const row_entry entry = system->entries[at];
        const coupling own = system->couplings[entry.coupling];
        if (at + PREFETCHED_ENTRIES < end) {
            const row_entry *later = &system->entries[at + PREFETCHED_ENTRIES];
            __builtin_prefetch(&system->couplings[later->coupling]);
            __builtin_prefetch(&system->couplings[system->coupling_starts[later->point]]);
        }
        for (int k = 0; k < 3; k++)
            for (int i = 0; i < BLOCK_SIDE; i++)
                right[i] -= own.at[k][i] * system->factors[entry.point].pull[k];
        for (int i = system->coupling_starts[entry.point]; i <= entry.coupling; i++)
            block_subtract_product(&blocks[slots[system->coupling_rows[i]]], (const double *)&own,
                                   (const double *)&system->couplings[i], 3);
    }
    memcpy(&system->right[BLOCK_SIDE * row], right, sizeof right);
}

static void subtract_block(matrix_block *from, const matrix_block *block) {
    for (int j = 0; j < BLOCK_SIDE; j++)
        for (int i = 0; i < BLOCK_SIDE; i++)
            from->at[j][i] -= block->at[j][i];
}

static void add_lens_sums(const schur_system *system, int lens, const lens_sums *sums) {
    const block_matrix *matrix = &system->matrix;
    const int first = system->lens_starts[lens];
    for (int row = first, block = 0; row < system->lens_starts[lens + 1]; row++, block++) {
        matrix_block *diagonal = &matrix->blocks[matrix->starts[row]];
        subtract_block(diagonal, &sums->blocks[2 * block]);
        for (int i = 0; i < BLOCK_SIDE; i++) {
            diagonal->at[i][i] -= system->damping * sums->blocks[2 * block].at[i][i];
            system->right[BLOCK_SIDE * row + i] += sums->right[block][i];
        }
        for (int i = matrix->starts[row] + 1; block && i < matrix->starts[row + 1]; i++)
            if (matrix->columns[i] == first)
                subtract_block(&matrix->blocks[i], &sums->blocks[1]);
    }
}

/* A held term gets the equation "step = 0". */
static void add_lens_prior(const schur_system *system, int index) {
    const bundle_lens *lens = &system->problem->lenses[index];
    const int first = system->lens_starts[index];
    double back[LENS_TERMS];
    lens_difference(&lens->camera, &lens->expected, back);
    for (int term = 0; term < BLOCK_SIDE * (system->lens_starts[index + 1] - first); term++) {
        const double gain = term < LENS_TERMS ? lens->weights[term] * lens->weights[term] : 0;
        const int i = term % BLOCK_SIDE;
        system->matrix.blocks[system->matrix.starts[first + term / BLOCK_SIDE]].at[i][i] +=
            gain > 0 ? gain : 1;
        system->right[BLOCK_SIDE * first + term] += gain > 0 ? gain * back[term] : 0;
    }
}

void schur_reduce(workshop *shop, schur_system *system, double damping) {
    const bundle *problem = system->problem;
    system->damping = damping;
    workshop_for_runs(shop, problem->point_count, POINTS_A_RUN, eliminate_points, system);
    if (!workshop_for(shop, system->matrix.rows, reduce_row, system) || !system->lens_rows)
        return;
    for (int view = 0; view < problem->free_views; view++)
        add_lens_sums(system, problem->views[view].lens, &system->view_sums[view]);
    for (int lens = 0; lens < problem->lens_count; lens++)
        add_lens_prior(system, lens);
}

void schur_point_step(const schur_system *system, int point, double step[3]) {
    const point_factor *factor = &system->factors[point];
    double left[3] = {factor->pull[0], factor->pull[1], factor->pull[2]};
    for (int at = system->coupling_starts[point]; at < system->coupling_starts[point + 1]; at++)
        for (int k = 0; k < 3; k++)
            left[k] -= dot6(system->couplings[at].at[k],
                            &system->right[BLOCK_SIDE * system->coupling_rows[at]]);
    mat3_apply_transposed(factor->inverse, left, step);
}
