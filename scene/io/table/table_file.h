/* Tables as JSON: a list with an object for each row. Errors name the file. */
#pragma once

#include "scene/io/staging.h"
#include "scene/table.h"

/* Whether the file begins as a JSON list of objects does, or is a .json that holds any list. */
bool vlp_table_is_likely(const char *path);
vlp_table *vlp_table_read(const char *path, GError **error);
/* The same from such a file's text. */
vlp_table *vlp_table_parse(const char *text, const char *name, GError **error);
/* As CSV if the path ends in .csv. */
bool vlp_table_write(vlp_staging *staging, const char *path, const vlp_table *table,
                     GError **error);
