/* What a camera noted of a photograph, in EXIF and XMP. Zeros say nothing. */
#pragma once

#include "scene/cameras/geodesy.h"

#include <stdint.h>

typedef struct vlp_capture {
    int orientation; /* as in EXIF */
    char body[256];  /* its make, model and serial number */
    char day[11];    /* on which it was taken, as 2024-05-31 */
    double focal;    /* in millimetres */
    double focal_35; /* what would give 35 mm film the same field of view */
    double zoom;     /* the digital one */
    double sensor;   /* the picture's longer side, in millimetres */
    bool has_place, has_height;
    vlp_geodetic place;
    double accuracy[2]; /* as in vlp_camera */
} vlp_capture;

/* Each adds what it finds. Only the first block of EXIF counts, which may or may not have JPEG's
 * "Exif" before it. */
void vlp_capture_read_exif(vlp_capture *capture, const uint8_t *bytes, size_t size);
void vlp_capture_read_xmp(vlp_capture *capture, const char *text, size_t size);
/* How many quarter turns clockwise set the picture upright. A mirrored one turns like its original.
 */
static inline int vlp_capture_quarter_turns(const vlp_capture *capture) {
    static const int turns[] = {0, 0, 0, 2, 2, 1, 1, 3, 3};
    return capture->orientation >= 0 && capture->orientation <= 8 ? turns[capture->orientation] : 0;
}

/* In pixels of a picture that may have been reduced since, or 0. */
double vlp_capture_focal(const vlp_capture *capture, int width, int height);
