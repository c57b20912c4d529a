/* Making and parsing JSON, its lists of numbers and its objects' members. Errors name no file. */
#pragma once

#include "scene/io/staging.h"

#include <jansson.h>

/* Never NULL: bytes that are not UTF-8 are replaced. */
json_t *vlp_json_text(const char *text);
/* An integer if it is whole, and null if it is not finite. */
json_t *vlp_json_number(double number);
json_t *vlp_json_reals(const double *numbers, size_t count);
/* Refuses all but a list of exactly `count` numbers at that key. */
bool vlp_json_reals_at(const json_t *object, const char *key, double *numbers, size_t count,
                       GError **error);
/* json_unpack, with its complaint as the error. */
bool vlp_json_unpack(json_t *root, GError **error, const char *format, ...);
/* `flags` are json_loadb's. */
json_t *vlp_json_parse(const char *text, size_t length, size_t flags, GError **error);
json_t *vlp_json_read(const char *path, size_t max_mib, size_t flags, GError **error);
/* Indented, and with a last newline. Its errors do name the file. */
bool vlp_json_write(vlp_staging *staging, const char *path, const json_t *root, GError **error);
