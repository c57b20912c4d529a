/* Known cameras, written as other programs write them, for testing the readers of sets of views. */
#pragma once

#include "scene/io/views/views_file.h"
#include "tests/support/files/exif_case.h"
#include "tests/support/workspace.h"

enum { CASE_WIDTH = 32, CASE_HEIGHT = 24 };

/* One pose in each of its forms, all made from an axis and an angle. */
typedef struct view_case {
    vlp_camera camera; /* with no skew or distortion */
    double quaternion[4], t[3];
} view_case;

/* `origin` is where the camera stands, give or take a few units; NULL for zero. */
view_case view_case_new(guint32 seed, const double origin[3]);
/* From camera to world. `sign` is -1 for OpenGL's y and z. */
void view_case_placement(const view_case *known, double sign, double matrix[16]);

/* Puts `separator` before each number. */
void append_numbers(GString *text, const char *separator, const double *numbers, size_t count);
void write_numbers(const char *path, const double *numbers, size_t count);
void write_photograph(const char *path, int width, int height);
/* A JPEG. */
void write_shot(const char *path, int width, int height, exif_case shot);
/* As BOXM2 does. */
void write_camera(const char *path, const vlp_camera *camera);
/* Takes ' for ". Frame `index` has the pose of that seed. */
void write_transforms(const char *path, const char *top, const char *const *frames);
/* In 16 bits, with no word of its unit. */
void write_level_depth(const char *path, int width, int height, int steps);

vlp_array read_view_depth(const vlp_views *views, size_t index);
vlp_views *read_views(const char *path);
vlp_views *read_views_with(const char *path, vlp_view_filter filter);
void assert_views_refused(const char *path, const char *words);
/* The set has this one warning. */
void assert_warned(const vlp_views *views, const char *words);
void assert_camera_is(const vlp_views *views, size_t index, const vlp_camera *expected,
                      double tolerance);
