/* Made-up sites with exact cameras, and the matches that a front end would find in them. They
 * project with the SDK's lens, and share no geometry with the mapper. Lengths are metres, z is up.
 */
#pragma once

#include "matching/correspondences.h"

#include <glib.h>

typedef enum site_layout {
    SITE_ORBIT,     /* round a heap of points, looking in */
    SITE_FLIGHT,    /* to and fro at 50 m over fields, looking down */
    SITE_COURTYARD, /* a walk round the inside of a wall of 24 bays, looking out */
    SITE_PAN        /* turning on the spot in that courtyard */
} site_layout;

typedef struct site_plan {
    site_layout layout;
    int views;
    int keypoints;   /* about so many in a view */
    double noise;    /* of a keypoint, in pixels */
    double relief;   /* of the fields or the wall */
    double repeated; /* the share of the wall's details that are alike in every bay */
    double radius;   /* of the wall, if not 20 */
    vlp_camera lens; /* see site_lens */
    uint64_t seed;
    /* Called for each true camera, if it is not NULL. */
    void (*amend)(int view, vlp_camera *camera);
} site_plan;

typedef struct site {
    int count;
    vlp_camera *truth;
    vlp_camera *given; /* as bare photographs with no EXIF would come */
    correspondences found;
} site;

/* Of 1200 by 900 pixels. */
vlp_camera site_lens(double focal, double k1);

site site_make(site_plan plan);
void site_free(site *made);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(site, site_free)

/* False if the point is not in the picture. */
bool site_project(const vlp_camera *camera, const double point[3], double pixel[2]);

/* Forgets each pair that joins a view below `first` with one from it on. */
void site_cut(site *made, int first);

double site_gaussian(GRand *random);
