/* Two views, and their matches that agree with one epipolar geometry. */
#pragma once

#include <stdint.h>

/* Indices of keypoints in a pair's two views. Each occurs at most once in a pair. */
typedef struct keypoint_match {
    int32_t first, second;
} keypoint_match;

typedef struct verified_pair {
    int32_t first, second; /* views, and first < second */
    int32_t count;         /* of inliers, at least LEAST_INLIERS */
    keypoint_match *matches;
    /* By rows, with second' F first = 0 for pixels (x, y, 1) of ideal lenses. A camera's stated
     * distortion, or its being a fisheye, is undone first, at its own fx, fy, cx and cy. An unknown
     * radial lens is left in: the inliers allow for it, and F is then only the nearest fit. */
    double fundamental[9];
    float planar_share; /* of the inliers that one homography explains: near 1 for a plane or pan */
} verified_pair;

enum { LEAST_INLIERS = 15 };
