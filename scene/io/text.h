/* Reading files, folders and numbers. Errors do not name the path; callers add it. */
#pragma once

#include "scene/error.h"

#include <stdint.h>

/* Refuses what is missing, empty or not a file. */
GMappedFile *vlp_file_map(const char *path, GError **error);
/* The names in a folder, sorted as a person would and without hidden ones. */
GPtrArray *vlp_folder_list(const char *path, GError **error);
/* The same for every name of one file, and of a file that does not exist yet. */
char *vlp_file_identity(const char *path);
/* A file's CRC-32, or 0 if it cannot be read. `path` may be NULL. */
uint32_t vlp_file_checksum(const char *path);
/* A file's name or path without its extension. */
char *vlp_path_stem(const char *path);
bool vlp_path_has_extension(const char *path, const char *extension);

/* One finite number with a decimal point, in any locale, and nothing but space around it. */
bool vlp_number_parse(const char *text, double *number);
/* Programs write decimal commas in some locales. A file's first decimal mark sets `mark`, which
 * starts as 0. This makes the word's mark a point, and is false if the file has used the other one:
 * then one of them groups thousands or parts numbers. */
bool vlp_decimal_mark_settle(char *word, char *mark);
/* As vlp_number_parse, but with that file's decimal mark. */
bool vlp_written_number_parse(const char *text, char *mark, double *number);
/* The fewest digits that read back as the same number. */
char *vlp_number_format(double number);
/* The short decimal that stands for a float, such as 0.1 for 0.100000001490116. */
double vlp_float_as_decimal(float number);
/* 3 if the text starts with UTF-8's, and else 0. */
size_t vlp_byte_order_mark_length(const char *bytes, size_t size);
/* A small UTF-8 file, without its byte order mark. */
char *vlp_text_read(const char *path, GError **error);
