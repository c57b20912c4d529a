/* Lengths, areas and volumes in words for people. The caller frees each text. */
#pragma once

#include "scene/table.h"

/* `power` is 1 for a length, 2 for an area and 3 for a volume. Metres give way to a unit that suits
 * the number. `error` is its uncertainty, or NaN. NULL unless the number is above 0. */
char *vlp_quantity_text(double number, double error, int power, bool is_metric);
/* The sides of a row's oriented box, or else of its plain one, as in "41 × 30 × 12 cm"; or NULL. */
char *vlp_row_size_text(const vlp_table *table, size_t row, bool is_metric);
/* Of the column "area", and of "volume" with "volume-error"; or NULL. */
char *vlp_row_area_text(const vlp_table *table, size_t row, bool is_metric);
char *vlp_row_volume_text(const vlp_table *table, size_t row, bool is_metric);
/* The row of the other half of its move, or -1. */
int vlp_row_partner(const vlp_table *table, size_t row);
