/* JPEGs with the EXIF and XMP that cameras write, put together byte by byte. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* Zeros and NULLs are left out. */
typedef struct exif_case {
    const char *model, *xmp;
    int orientation, focal_35;
    double focal, pixels_an_inch; /* the second on the sensor, of a picture `whole_width` wide */
    int whole_width;
    double latitude, longitude, height;
    bool lacks_fix;
    const char *taken;
} exif_case;

/* What takes the place of a JPEG file's first two bytes. */
GString *exif_case_start(const exif_case *shot);
