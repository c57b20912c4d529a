#include "cholesky.h"

/* The columns that are finished between two meetings of the threads. */
enum { PANEL = 6 };
/* Below so many products a panel is not worth sharing out. */
enum { LEAST_SHARED_PRODUCTS = 2000 };

static int degree(const block_matrix *matrix, int row) {
    return matrix->starts[row + 1] - matrix->starts[row] - 1 + matrix->below_starts[row + 1] -
           matrix->below_starts[row];
}

static int neighbour(const block_matrix *matrix, int row, int index) {
    const int left = matrix->starts[row + 1] - matrix->starts[row] - 1;
    return index < left ? matrix->columns[matrix->starts[row] + 1 + index]
                        : matrix->below_rows[matrix->below_starts[row] + index - left];
}

/* Lists the rows that `start` reaches, breadth first, and marks them. Gives their number. */
static int spread(const block_matrix *matrix, int hubs, int start, int32_t mark, int32_t *marks,
                  int32_t *list) {
    int count = 1;
    list[0] = start;
    marks[start] = mark;
    for (int done = 0; done < count; done++)
        for (int i = 0; i < degree(matrix, list[done]); i++) {
            const int next = neighbour(matrix, list[done], i);
            if (next >= hubs && marks[next] != mark) {
                marks[next] = mark;
                list[count++] = next;
            }
        }
    return count;
}

/* The list is read backwards, and a hub follows the last of its neighbours. */
static void choose_order(envelope *plan, int hubs, int32_t *list) {
    const block_matrix *matrix = plan->matrix;
    int32_t *marks = plan->place;
    int listed = 0, placed = matrix->rows;
    memset(marks, 0, (size_t)matrix->rows * sizeof *marks);
    for (int row = hubs; row < matrix->rows; row++)
        if (!marks[row]) {
            const int count = spread(matrix, hubs, row, 1, marks, &list[listed]);
            listed += spread(matrix, hubs, list[listed + count - 1], 2, marks, &list[listed]);
        }
    for (int at = 0; at < listed; at++) {
        for (int i = matrix->starts[list[at]] + 1; i < matrix->starts[list[at] + 1]; i++)
            if (matrix->columns[i] < hubs && !marks[matrix->columns[i]]++)
                plan->order[--placed] = matrix->columns[i];
        plan->order[--placed] = list[at];
    }
    for (int hub = 0; hub < hubs; hub++)
        if (!marks[hub])
            plan->order[--placed] = hub;
    for (int at = 0; at < matrix->rows; at++)
        plan->place[plan->order[at]] = at;
}

envelope envelope_plan(workshop *shop, const block_matrix *matrix, int hubs) {
    const size_t rows = (size_t)matrix->rows;
    int32_t *lists = workshop_take(shop, 4 * rows, sizeof(int32_t));
    envelope plan = {.matrix = matrix, .starts = workshop_take(shop, rows + 1, sizeof(size_t))};
    if (!lists || !plan.starts)
        return plan;
    plan.order = lists;
    plan.place = lists + rows;
    plan.first = lists + 2 * rows;
    plan.last = lists + 3 * rows;
    choose_order(&plan, hubs, plan.first);
    plan.starts[0] = 0;
    for (int at = 0; at < matrix->rows; at++) {
        int first = at;
        for (int i = 0; i < degree(matrix, plan.order[at]); i++) {
            const int other = plan.place[neighbour(matrix, plan.order[at], i)];
            first = other < first ? other : first;
        }
        plan.first[at] = first;
        plan.starts[at + 1] = plan.starts[at] + (size_t)(at - first + 1);
        for (int column = first; column <= at; column++) {
            plan.last[column] = at;
            plan.products += column - (plan.first[column] > first ? plan.first[column] : first) + 1;
        }
    }
    return plan;
}

void envelope_reserve(workshop *shop, envelope *plan) {
    const size_t rows = (size_t)plan->matrix->rows;
    plan->blocks = workshop_take(shop, plan->starts[rows], sizeof(matrix_block));
    plan->solution = workshop_take(shop, rows * BLOCK_SIDE, sizeof(double));
}

static matrix_block *block_at(const envelope *plan, int row, int column) {
    return &plan->blocks[plan->starts[row] + (size_t)(column - plan->first[row])];
}

static void copy_rows(const void *context, int from, int to) {
    const envelope *plan = context;
    const block_matrix *matrix = plan->matrix;
    memset(&plan->blocks[plan->starts[from]], 0,
           (plan->starts[to] - plan->starts[from]) * sizeof(matrix_block));
    for (int at = from; at < to; at++) {
        const int row = plan->order[at];
        for (int i = matrix->starts[row]; i < matrix->starts[row + 1]; i++)
            if (plan->place[matrix->columns[i]] <= at)
                *block_at(plan, at, plan->place[matrix->columns[i]]) = matrix->blocks[i];
        for (int i = matrix->below_starts[row]; i < matrix->below_starts[row + 1]; i++) {
            const int column = plan->place[matrix->below_rows[i]];
            const matrix_block *mirror = &matrix->blocks[matrix->below_blocks[i]];
            for (int j = 0; column < at && j < BLOCK_SIDE * BLOCK_SIDE; j++)
                block_at(plan, at, column)->at[j / BLOCK_SIDE][j % BLOCK_SIDE] =
                    mirror->at[j % BLOCK_SIDE][j / BLOCK_SIDE];
        }
    }
}

/* Takes from a block all that the columns before it account for. */
static matrix_block *reduced_block(const envelope *plan, int row, int column) {
    const int from =
        plan->first[row] > plan->first[column] ? plan->first[row] : plan->first[column];
    matrix_block *block = block_at(plan, row, column);
    block_subtract_product(block, (const double *)block_at(plan, row, from),
                           (const double *)block_at(plan, column, from),
                           BLOCK_SIDE * (column - from));
    return block;
}

static void finish_columns(const envelope *plan, int row, int from, int to) {
    for (int column = from > plan->first[row] ? from : plan->first[row]; column < to; column++) {
        matrix_block *block = reduced_block(plan, row, column);
        const matrix_block *factor = block_at(plan, column, column);
        for (int j = 0; j < BLOCK_SIDE; j++) {
            const double gain = 1 / factor->at[j][j];
            for (int k = 0; k < j; k++)
                for (int i = 0; i < BLOCK_SIDE; i++)
                    block->at[j][i] -= block->at[k][i] * factor->at[k][j];
            for (int i = 0; i < BLOCK_SIDE; i++)
                block->at[j][i] *= gain;
        }
    }
}

typedef struct panel {
    const envelope *plan;
    int from, to;
    const int32_t *rows; /* below it that reach into it */
} panel;

static void finish_rows(const void *context, int from, int to) {
    const panel *work = context;
    for (int i = from; i < to; i++)
        finish_columns(work->plan, work->rows[i], work->from, work->to);
}

static bool factorise(workshop *shop, const envelope *plan) {
    const int count = plan->matrix->rows;
    int32_t *rows = (int32_t *)plan->solution;
    for (int from = 0; from < count; from += PANEL) {
        const panel work = {plan, from, from + PANEL < count ? from + PANEL : count, rows};
        for (int row = from; row < work.to; row++) {
            finish_columns(plan, row, from, row);
            if (!block_factorise(reduced_block(plan, row, row)))
                return false;
        }
        int below = 0;
        for (int row = work.to; row <= plan->last[work.to - 1]; row++)
            if (plan->first[row] < work.to)
                rows[below++] = row;
        const int products = below * PANEL * (work.to - plan->first[from]);
        const int size = products < LEAST_SHARED_PRODUCTS ? count : 2;
        if (!workshop_for_runs(shop, below, size, finish_rows, &work))
            return false;
    }
    return true;
}

bool envelope_solve(workshop *shop, const envelope *plan, double *right) {
    const int count = plan->matrix->rows;
    if (!workshop_for_runs(shop, count, 16, copy_rows, plan) || !factorise(shop, plan))
        return false;
    double(*x)[BLOCK_SIDE] = (double(*)[BLOCK_SIDE])plan->solution;
    for (int row = 0; row < count; row++) {
        memcpy(x[row], &right[BLOCK_SIDE * plan->order[row]], sizeof *x);
        for (int column = plan->first[row]; column < row; column++)
            block_add_applied(block_at(plan, row, column), -1, x[column], x[row]);
        block_solve_forward(block_at(plan, row, row), x[row]);
    }
    for (int row = count - 1; row >= 0; row--) {
        block_solve_backward(block_at(plan, row, row), x[row]);
        for (int column = plan->first[row]; column < row; column++)
            block_add_transposed(block_at(plan, row, column), -1, x[row], x[column]);
        memcpy(&right[BLOCK_SIDE * plan->order[row]], x[row], sizeof *x);
    }
    return true;
}
