/* Tables as CSV, by RFC 4180 and for spreadsheets. */
#pragma once

#include "scene/io/staging.h"
#include "scene/table.h"

/* A vlp_file_writer of a vlp_table. A list of numbers takes a column for each, as "size-1", and any
 * other list one column. Text that a spreadsheet would run gets an apostrophe before it. */
bool vlp_csv_encode(FILE *file, const void *content, GError **error);
