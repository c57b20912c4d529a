/* The front end of `pose`: from photographs to keypoints, and to pairs of views whose matches agree
 * with one epipolar geometry. All of the result is scratch on the CPU, and it does not depend on
 * the number of threads. */
#pragma once

#include <common/views/view_list.h>

/* No two keypoints of a view share a place: one with several orientations is listed once. */
typedef struct keypoint {
    float x, y;  /* in the whole photograph, as vlp_camera counts pixels */
    float scale; /* the blob's sigma in those pixels; the error of the place grows with it */
    uint8_t colour[3];
} keypoint;

typedef struct view_keypoints {
    keypoint *list;
    int32_t count;
    bool is_damaged; /* its photograph could not be read; the user has not been told */
} view_keypoints;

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

typedef struct correspondences {
    int32_t view_count, pair_count;
    view_keypoints *views; /* in the order of the list */
    verified_pair *pairs;  /* in rising order of (first, second) */
} correspondences;

typedef struct correspondence_options {
    /* The first so many views of the list have known poses in one frame. Pairs among them are
     * chosen and verified from those, and only where later views need them. */
    int32_t posed_count;
    int32_t most_features; /* of a view, or 0 to choose */
    int32_t longest_side;  /* at which photographs are searched, or 0 to choose */
    bool every_pair;       /* match all pairs, in place of chosen ones */
} correspondence_options;

/* It reads each view's size, lens and position prior from the list's `camera`, which may be the
 * caller's own copy, as when the user names a fisheye. Check the machine afterwards. */
correspondences find_correspondences(vlp_machine *machine, vlp_stage stage, const view_list *views,
                                     correspondence_options options);
