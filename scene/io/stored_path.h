/* Paths in our own JSON, which holds only UTF-8, while a file's name may be any bytes. */
#pragma once

#include "scene/io/json.h"

json_t *vlp_stored_text(const char *text);
char *vlp_stored_text_read(const char *stored);
/* The way from an absolute folder. Both give NULL for NULL. */
json_t *vlp_stored_path(const char *folder, const char *path);
/* `folders` are where the file that stores it is now, and where that was written. The path counts
 * from the first if the whole project has moved, and from the second if the file moved alone. */
char *vlp_stored_path_find(const char *const folders[2], const char *stored);
