#include "similarity.h"

#include <string.h>

/* Points count as a line if their second spread is below this share of the first, both squared. */
static const double LINE_SHARE = 1e-4;

bool similarity_fit(const point_match *matches, int count, const double up[3], similarity *fitted) {
    double from[3] = {0}, to[3] = {0}, total = 0, products[9] = {0}, spread = 0;
    for (int i = 0; i < count; i++)
        total += matches[i].weight;
    for (int i = 0; i < count; i++) {
        add_scaled3(from, matches[i].weight / total, matches[i].from, from);
        add_scaled3(to, matches[i].weight / total, matches[i].to, to);
    }
    for (int i = 0; i < count; i++) {
        double a[3], b[3];
        add_scaled3(matches[i].from, -1, from, a);
        add_scaled3(matches[i].to, -1, to, b);
        for (int row = 0; row < 3; row++)
            add_scaled3(&products[3 * row], matches[i].weight * b[row], a, &products[3 * row]);
        spread += matches[i].weight * dot3(a, a);
    }
    double u[9], values[3], v[9];
    mat3_svd(products, u, values, v);
    fitted->scale = (values[0] + values[1] + values[2]) / spread;
    if (up && values[1] < LINE_SHARE * values[0]) {
        /* Only the part across the line is used, so that the line itself stays on its targets. */
        double across[3], upward[3] = {0, 0, 1};
        const double along[3] = {v[0], v[3], v[6]}, target[3] = {u[0], u[3], u[6]};
        add_scaled3(up, -dot3(up, along), along, across);
        add_scaled3(upward, -target[2], target, upward);
        for (int i = 0; i < 9; i++)
            products[i] = target[i / 3] * along[i % 3] + upward[i / 3] * across[i % 3];
        mat3_svd(products, u, values, v);
    }
    mat3_multiply_transposed(u, v, fitted->rotation);
    double turned[3];
    mat3_apply(fitted->rotation, from, turned);
    add_scaled3(to, -fitted->scale, turned, fitted->shift);
    return fitted->scale > 0 && isfinite(fitted->scale);
}

void similarity_apply(const similarity *move, const double point[3], double moved[3]) {
    double turned[3];
    mat3_apply(move->rotation, point, turned);
    add_scaled3(move->shift, move->scale, turned, moved);
}

void similarity_move_pose(const similarity *move, camera_pose *pose) {
    double turned[9];
    mat3_multiply_transposed(pose->rotation, move->rotation, turned);
    memcpy(pose->rotation, turned, sizeof turned);
    similarity_apply(move, pose->centre, pose->centre);
}
