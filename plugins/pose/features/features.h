/* SIFT features of a set of photographs. All of the result is scratch on the CPU. */
#pragma once

#include <voxloupe/machine.h>

/* No two keypoints of a view share a place: one with several orientations is listed once. */
typedef struct keypoint {
    float x, y;  /* in the whole photograph, as vlp_camera counts pixels */
    float scale; /* the blob's sigma in those pixels; the error of the place grows with it */
    uint8_t colour[3];
} keypoint;

typedef struct view_keypoints {
    keypoint *list;
    int32_t count;
    bool is_damaged; /* its photograph could not be read, and the host has warned of it */
} view_keypoints;

/* A keypoint in one of its orientations. Each has a descriptor. */
typedef struct feature {
    uint16_t keypoint;
    uint16_t orientation; /* in 65536ths of a turn, from x towards y */
} feature;

enum { MOST_FEATURES = 16384 }; /* of one view */

typedef struct feature_set {
    int32_t view_count;
    view_keypoints *views;
    int32_t *starts; /* of each view in the next two, and then their end */
    feature *features;
    uint8_t *descriptors; /* as in stages/descriptor.h */
} feature_set;

typedef struct feature_finder feature_finder;

/* Room for so many views, each with at most `most_keypoints`; fewer if memory is short. Photographs
 * are searched with at most `longest_side` pixels, and small ones at twice their size. Either may
 * be 0 to choose. Gives NULL after a failure. */
feature_finder *feature_finder_new(vlp_machine *machine, int view_count, int most_keypoints,
                                   int longest_side);

/* The least longer side that a photograph must keep, if it is read at a reduced size. */
int feature_finder_least_side(const feature_finder *finder);

typedef struct feature_source {
    const vlp_array *photograph; /* on the CPU, or NULL if it is damaged */
    int32_t reduction;           /* the camera's pixels along one of its own */
} feature_source;

/* Takes the next views. It is quickest with many of one size. */
void feature_finder_add(feature_finder *finder, vlp_stage stage, const feature_source *sources,
                        int count);

/* Releases the finder, once all views were added. */
feature_set feature_finder_finish(feature_finder *finder);

/* Releases all but the keypoints. */
void feature_set_release_descriptors(vlp_machine *machine, const feature_set *set);

static inline int feature_count(const feature_set *set, int view) {
    return set->starts[view + 1] - set->starts[view];
}
