/* A camera's pose from points that it sees. */
#pragma once

#include "projection.h"

typedef struct seen_point {
    double point[3];
    double ray[3]; /* filled in by resection_search */
    float x, y;
    float weight; /* errors are counted in pixels times this */
} seen_point;

typedef struct resection {
    camera_pose pose;
    vlp_camera lens;
    int inliers;
    double support; /* the inliers, each counted less the greater its error */
} resection;

typedef struct resection_problem {
    seen_point *seen; /* in no order, so that the first few are a fair sample */
    int count;
    double tolerance;   /* the greatest error of an inlier */
    double least_share; /* of inliers in a pose that is worth searching for */
    bool frees_focal;
} resection_problem;

/* Grunert's solution for three points and their unit rays. Gives the number of poses. */
int poses_of_three_points(const double *const points[3], const double *const rays[3],
                          camera_pose poses[4]);

/* RANSAC on three points, at the lens's focal length, and then resection_refine. */
resection resection_search(const resection_problem *problem, const vlp_camera *lens, uint64_t seed);

/* Lowers the robust error, and counts the inliers. */
void resection_refine(const resection_problem *problem, resection *found);

/* A flat patch looks nearly the same if it leans the other way. This refines that other pose. It
 * ends at the first one, or has little support, if the inliers are not such a patch. */
resection resection_twin(const resection_problem *problem, const resection *found);

/* The square of the error, which is infinite behind the camera. */
double resection_error(const resection *found, const seen_point *seen);

/* The standard deviation of the rotation in radians, if the inliers' errors have that of 1. It is
 * large if they crowd into one spot or along a line. */
double resection_doubt(const resection_problem *problem, const resection *found);
