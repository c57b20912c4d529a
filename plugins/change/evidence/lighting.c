#include "../state/lighting.h"

/* The first rounds fit only a gain, so that new paint is an outlier before the rest can follow it.
 */
enum { RIGID_ROUNDS = 3, ROUNDS = 7, CELLS = LIGHTING_CELLS };

/* However poor the fit, a hue that is much further off than this is not the light's doing. */
static const float MOST_HUE_SPREAD = 0.06F;

/* A plain tile may hide a change, so it counts for little. */
static float tile_weight(const tile *square) {
    const float match = fmaxf(square->match, 0);
    return isnan(square->match) ? 0 : 0.03F + match * match * match;
}

static float middle_of(int index) {
    return ((float)index + 0.5F) * TILE_STEP;
}

static vlp_vec unexplained(const lighting *light, tile_grid grid, int index) {
    const tile *square = &grid.tiles[index];
    return vlp_vec_sub(square->seen,
                       lighting_apply(light, square->reference, middle_of(index % grid.columns),
                                      middle_of(index / grid.columns)));
}

static void shift_offsets(lighting *light, vlp_vec by) {
    for (int cell = 0; cell < CELLS * CELLS; cell++)
        light->offsets[cell / CELLS][cell % CELLS] =
            vlp_vec_add(light->offsets[cell / CELLS][cell % CELLS], by);
}

/* Ridge regression, which keeps a channel that hardly varies as it is. Both pictures are noisy, and
 * least squares would make the reference pale. So the instrument is the mean of the two. */
static void fit_response(tile_grid grid, const float *weights, double stiffness, lighting *light) {
    static const double RIDGE[4] = {0.02, 0.003, 0.003, 0};
    double system[4][7] = {{0}};
    /* The offsets start anew, and their mean must not be lost. */
    vlp_vec offsets = {0, 0, 0};
    memset(light->response, 0, sizeof light->response);
    for (int index = 0; index < grid.columns * grid.rows; index++) {
        if (weights[index] <= 0)
            continue;
        const vlp_vec from = grid.tiles[index].reference, miss = unexplained(light, grid, index);
        const float terms[7] = {from.x, from.y, from.z, 1, miss.x, miss.y, miss.z};
        const float instruments[4] = {from.x + miss.x / 2, from.y + miss.y / 2, from.z + miss.z / 2,
                                      1};
        for (int row = 0; row < 4; row++)
            for (int column = 0; column < 7; column++)
                system[row][column] += weights[index] * instruments[row] * terms[column];
        offsets = vlp_vec_advance(
            offsets, vlp_vec_sub(vlp_vec_sub(grid.tiles[index].seen, from), miss), weights[index]);
    }
    const double total = system[3][3] + 1e-6;
    for (int row = 0; row < 4; row++)
        system[row][row] += stiffness * RIDGE[row] * total + 1e-6;
    for (int pivot = 0; pivot < 4; pivot++)
        for (int row = 0; row < 4; row++) {
            const double factor = row == pivot ? 0 : system[row][pivot] / system[pivot][pivot];
            for (int column = 0; column < 7; column++)
                system[row][column] -= factor * system[pivot][column];
        }
    vlp_vec solution[4];
    for (int row = 0; row < 4; row++)
        solution[row] = vlp_vec_scale(
            vlp_vec_of((float)system[row][4], (float)system[row][5], (float)system[row][6]),
            (float)(1 / system[row][row]));
    memcpy(light->response, solution, sizeof light->response);
    memset(light->offsets, 0, sizeof light->offsets);
    shift_offsets(light, vlp_vec_advance(solution[3], offsets, (float)(1 / total)));
}

typedef struct weighted_sum {
    vlp_vec sum;
    float weight;
} weighted_sum;

/* Blurs along the rows, and transposes. */
static void blur_across(weighted_sum from[CELLS][CELLS], float sigma,
                        weighted_sum to[CELLS][CELLS]) {
    float bell[CELLS];
    for (int apart = 0; apart < CELLS; apart++)
        bell[apart] = 0.4F / sigma * expf(-0.5F * (float)(apart * apart) / (sigma * sigma));
    for (int row = 0; row < CELLS; row++)
        for (int column = 0; column < CELLS; column++) {
            weighted_sum total = {{0, 0, 0}, 0};
            for (int other = 0; other < CELLS; other++) {
                const float share = bell[other > column ? other - column : column - other];
                total.sum = vlp_vec_advance(total.sum, from[row][other].sum, share);
                total.weight += share * from[row][other].weight;
            }
            to[column][row] = total;
        }
}

/* Adds the local mean of what is unexplained. `inertia` is the weight of a prior of 0. */
static void fit_offsets(tile_grid grid, const float *weights, float sigma, float inertia,
                        lighting *light) {
    weighted_sum cells[CELLS][CELLS] = {0}, turned[CELLS][CELLS];
    for (int index = 0; index < grid.columns * grid.rows; index++) {
        if (weights[index] <= 0)
            continue;
        weighted_sum *cell =
            &cells[(int)(middle_of(index / grid.columns) * light->cells_per_pixel)]
                  [(int)(middle_of(index % grid.columns) * light->cells_per_pixel)];
        cell->sum = vlp_vec_advance(cell->sum, unexplained(light, grid, index), weights[index]);
        cell->weight += weights[index];
    }
    blur_across(cells, sigma, turned);
    blur_across(turned, sigma, cells);
    for (int row = 0; row < CELLS; row++)
        for (int column = 0; column < CELLS; column++)
            light->offsets[row][column] =
                vlp_vec_advance(light->offsets[row][column], cells[row][column].sum,
                                1 / (cells[row][column].weight + inertia));
}

static void reweigh(tile_grid grid, float *weights, lighting *light) {
    vlp_vec squares = {0, 0, 0};
    float total = 1e-6F;
    for (int index = 0; index < grid.columns * grid.rows; index++)
        if (weights[index] > 0) {
            const vlp_vec miss = unexplained(light, grid, index);
            squares = vlp_vec_advance(squares, vlp_vec_mul(miss, miss), weights[index]);
            total += weights[index];
        }
    /* The weights trim the tails, which this factor makes up for. */
    squares = vlp_vec_scale(squares, 2.25F / total);
    light->spread = vlp_vec_of(fmaxf(sqrtf(squares.x), 0.04F), fmaxf(sqrtf(squares.y), 0.012F),
                               fmaxf(sqrtf(squares.z), 0.012F));
    const vlp_vec sharpness =
        vlp_vec_of(1 / light->spread.x, 1 / fminf(light->spread.y, MOST_HUE_SPREAD),
                   1 / fminf(light->spread.z, 1.7F * MOST_HUE_SPREAD));
    for (int index = 0; index < grid.columns * grid.rows; index++)
        if (weights[index] > 0) {
            const vlp_vec miss = vlp_vec_mul(unexplained(light, grid, index), sharpness);
            const float kept = 1 / (1 + vlp_vec_dot(miss, miss) / 4);
            weights[index] = tile_weight(&grid.tiles[index]) * kept * kept;
        }
}

void lighting_fit(tile_grid grid, float *weights, lighting *light) {
    const int longer = vlp_max(grid.columns, grid.rows);
    *light = (lighting){.cells_per_pixel = (float)CELLS / (float)(longer * TILE_STEP)};
    float trust = 1e-6F;
    int known = 1;
    for (int index = 0; index < grid.columns * grid.rows; index++) {
        trust += weights[index] = tile_weight(&grid.tiles[index]);
        known += weights[index] > 0;
    }
    const float usual = trust / (float)known * (float)(longer * longer) / (CELLS * CELLS);
    for (int round = 0; round < ROUNDS; round++) {
        fit_response(grid, weights, round < RIGID_ROUNDS ? 1e4 : 1, light);
        if (round >= RIGID_ROUNDS) {
            fit_offsets(grid, weights, 4, 0.05F * usual, light);
            fit_offsets(grid, weights, 1, 0.1F * usual, light);
        }
        reweigh(grid, weights, light);
    }
}
