/* Reading files, folders and numbers. Errors do not name the path; callers add it. */
#ifndef VLP_SCENE_IO_TEXT_H
#define VLP_SCENE_IO_TEXT_H

#include "scene/error.h"

/* Refuses what is missing, empty or not a file. */
GMappedFile *vlp_file_map(const char *path, GError **error);
/* The names in a folder, sorted as a person would and without hidden ones. */
GPtrArray *vlp_folder_list(const char *path, GError **error);
/* The same for every name of one file, and of a file that does not exist yet. */
char *vlp_file_identity(const char *path);
/* A file's name or path without its extension. */
char *vlp_path_stem(const char *path);
bool vlp_path_has_extension(const char *path, const char *extension);

/* One finite number with a decimal point, in any locale, and nothing but space around it. */
bool vlp_number_parse(const char *text, double *number);
/* The fewest digits that read back as the same number. */
char *vlp_number_format(double number);
/* A small UTF-8 file, without its byte order mark. */
char *vlp_text_read(const char *path, GError **error);
GStrv vlp_text_lines(const char *text);
/* All the numbers of a small text file, as doubles. */
GArray *vlp_numbers_read(const char *path, GError **error);

#endif
