/* The compressed pieces that arrays are stored in. */
#pragma once

#include "scene/error.h"

/* Records as one checksummed Zstandard frame, a byte plane after another. NULL without memory. */
GBytes *vlp_chunk_pack(const void *records, size_t count, size_t record_bytes);
bool vlp_chunk_unpack(const void *frame, size_t size, void *records, size_t count,
                      size_t record_bytes, GError **error);
/* How many bytes a frame says that it holds; SIZE_MAX if it does not say. */
size_t vlp_chunk_length(const void *frame, size_t size);
