/* Fits heights over (x, y) with a plane, by least squares. */
#pragma once

#include <voxloupe/kernel/vector.h>

typedef struct plane_fit {
    vlp_vec rows[3], right; /* of the normal equations */
} plane_fit;

/* `stiffness` draws both slopes to 0. */
VLP_FUNCTION plane_fit plane_fit_start(float stiffness) {
    const plane_fit fit = {{{stiffness, 0, 0}, {0, stiffness, 0}, {0, 0, 0}}, {0, 0, 0}};
    return fit;
}

VLP_FUNCTION void plane_fit_add(plane_fit *fit, float x, float y, float height) {
    const vlp_vec terms = {x, y, 1};
    fit->rows[0] = vlp_vec_advance(fit->rows[0], terms, x);
    fit->rows[1] = vlp_vec_advance(fit->rows[1], terms, y);
    fit->rows[2] = vlp_vec_add(fit->rows[2], terms);
    fit->right = vlp_vec_advance(fit->right, terms, height);
}

/* The slopes along x and y, and the height at the origin. */
VLP_FUNCTION vlp_vec plane_fit_solve(const plane_fit *fit) {
    const vlp_vec first = vlp_vec_cross(fit->rows[1], fit->rows[2]);
    const vlp_vec scaled = {vlp_vec_dot(first, fit->right),
                            vlp_vec_dot(vlp_vec_cross(fit->rows[2], fit->rows[0]), fit->right),
                            vlp_vec_dot(vlp_vec_cross(fit->rows[0], fit->rows[1]), fit->right)};
    return vlp_vec_scale(scaled, 1 / vlp_maxf(vlp_vec_dot(first, fit->rows[0]), 1e-20F));
}
