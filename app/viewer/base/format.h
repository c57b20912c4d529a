/* Numbers, paths and the rows of tables, as the viewer writes them. The caller frees each text. */
#pragma once

#include "scene/table.h"

#include <stdint.h>

/* A whole number in full, and any other to six digits. */
char *vlp_number_text(double number);
/* As "x, y, z", to a thousandth of the scale. */
char *vlp_point_text(const double point[3], double scale);
/* A long path is cut down to its end. */
char *vlp_path_text(const char *path);
/* As in "2  removed", or with the name that it was given. */
char *vlp_row_title(const vlp_table *table, size_t row);
/* As 0xRRGGBB. Rows of one class share a colour, and dismissed ones are grey. */
uint32_t vlp_row_colour(const vlp_table *table, size_t row);
