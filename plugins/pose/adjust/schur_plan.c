#include "schur.h"

enum { POINTS_A_RUN = 1024 };

static int blocks_of_lens(const bundle_lens *lens) {
    for (int term = LENS_TERMS - 1; term >= 0; term--)
        if (lens->weights[term] > 0)
            return term / BLOCK_SIDE + 1;
    return 0;
}

/* Gives the number of a point's rows, and lists them in rising order if `rows` is not NULL. */
static int rows_of_point(const schur_system *system, int point, int32_t *rows) {
    const bundle *problem = system->problem;
    const bundle_sighting *seen = &problem->sightings[problem->starts[point]];
    const int seen_count = problem->starts[point + 1] - problem->starts[point];
    int free_count = 0, count = 0;
    while (free_count < seen_count && seen[free_count].view < problem->free_views)
        free_count++;
    for (int lens = -1; system->lens_rows;) {
        int next = problem->lens_count;
        for (int i = 0; i < free_count; i++) {
            const int own = problem->views[seen[i].view].lens;
            next = own > lens && own < next ? own : next;
        }
        if ((lens = next) == problem->lens_count)
            break;
        for (int row = system->lens_starts[lens]; row < system->lens_starts[lens + 1];
             row++, count++)
            if (rows)
                rows[count] = row;
    }
    for (int i = 0; rows && i < free_count; i++)
        rows[count + i] = system->lens_rows + seen[i].view;
    return count + free_count;
}

static void count_couplings(const void *context, int from, int to) {
    const schur_system *system = context;
    for (int point = from; point < to; point++)
        system->coupling_starts[point] = rows_of_point(system, point, NULL);
}

static void list_couplings(const void *context, int from, int to) {
    const schur_system *system = context;
    for (int point = from; point < to; point++)
        rows_of_point(system, point, &system->coupling_rows[system->coupling_starts[point]]);
}

static void list_entries(schur_system *system) {
    const bundle *problem = system->problem;
    int32_t *ends = system->entry_starts + 1;
    for (int i = 0; i < system->coupling_starts[problem->point_count]; i++)
        ends[system->coupling_rows[i]]++;
    counts_to_starts(ends, system->matrix.rows);
    for (int point = 0; point < problem->point_count; point++) {
        int sighting = problem->starts[point];
        for (int i = system->coupling_starts[point]; i < system->coupling_starts[point + 1]; i++) {
            const int row = system->coupling_rows[i];
            system->entries[ends[row]++] = (row_entry){i, point, sighting};
            sighting += row >= system->lens_rows;
        }
    }
}

/* Counts a row's columns, or lists them once there is room. */
static void find_columns(const void *context, int row) {
    const schur_system *system = context;
    const block_matrix *matrix = &system->matrix;
    int32_t *marks = &system->slots[(size_t)omp_get_thread_num() * (size_t)matrix->rows];
    int32_t *columns = matrix->columns ? &matrix->columns[matrix->starts[row]] : NULL;
    const int32_t mark = 2 * row + 1 + (columns != NULL);
    int count = 1;
    if (columns)
        columns[0] = row;
    for (int at = system->entry_starts[row]; at < system->entry_starts[row + 1]; at++) {
        const row_entry entry = system->entries[at];
        for (int i = system->coupling_starts[entry.point]; i < entry.coupling; i++) {
            const int column = system->coupling_rows[i];
            if (marks[column] == mark)
                continue;
            marks[column] = mark;
            if (columns)
                columns[count] = column;
            count++;
        }
    }
    if (!columns)
        matrix->starts[row] = count;
}

static void plan_matrix(workshop *shop, schur_system *system) {
    block_matrix *matrix = &system->matrix;
    const size_t rows = (size_t)matrix->rows, threads = (size_t)shop->crew->team->threads;
    system->slots = workshop_filled(shop, threads * rows, sizeof(int32_t), 0);
    system->right = workshop_take(shop, rows * BLOCK_SIDE, sizeof(double));
    matrix->starts = workshop_take(shop, rows + 1, sizeof(int32_t));
    if (!workshop_for(shop, matrix->rows, find_columns, system))
        return;
    const size_t blocks = (size_t)counts_to_starts(matrix->starts, matrix->rows);
    matrix->columns = workshop_take(shop, blocks, sizeof(int32_t));
    matrix->blocks = workshop_take(shop, blocks, sizeof(matrix_block));
    if (workshop_for(shop, matrix->rows, find_columns, system))
        block_matrix_index_columns(shop, matrix);
}

void schur_plan(workshop *shop, const bundle *problem, schur_system *system) {
    const size_t points = (size_t)problem->point_count;
    *system = (schur_system){
        .problem = problem,
        .lens_starts = workshop_take(shop, (size_t)problem->lens_count + 1, sizeof(int32_t)),
        .coupling_starts = workshop_take(shop, points + 1, sizeof(int32_t)),
        .factors = workshop_take(shop, points, sizeof(point_factor))};
    if (!workshop_works(shop))
        return;
    for (int lens = 0; lens < problem->lens_count; lens++)
        system->lens_starts[lens] = blocks_of_lens(&problem->lenses[lens]);
    system->lens_rows = counts_to_starts(system->lens_starts, problem->lens_count);
    system->matrix.rows = system->lens_rows + problem->free_views;
    if (!workshop_for_runs(shop, problem->point_count, POINTS_A_RUN, count_couplings, system))
        return;
    const size_t count = (size_t)counts_to_starts(system->coupling_starts, problem->point_count);
    system->coupling_rows = workshop_take(shop, count, sizeof(int32_t));
    system->couplings = workshop_take(shop, count, sizeof(coupling));
    system->entries = workshop_take(shop, count, sizeof(row_entry));
    system->entry_starts =
        workshop_filled(shop, (size_t)system->matrix.rows + 2, sizeof(int32_t), 0);
    system->view_sums = workshop_take(shop, (size_t)problem->free_views, sizeof(lens_sums));
    if (!workshop_for_runs(shop, problem->point_count, POINTS_A_RUN, list_couplings, system))
        return;
    list_entries(system);
    plan_matrix(shop, system);
}
