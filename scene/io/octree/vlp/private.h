/* What the files of the native reader and writer share. Errors here name no file. */
#pragma once

#include "scene/io/json.h"
#include "scene/io/octree/vlp/chunk.h"
#include "scene/io/octree/vlp/vlp.h"

enum {
    VLP_NATIVE_VERSION = 1,
    VLP_MAX_INDEX_BYTES = 128 << 20,
    VLP_MAX_CHUNK_BYTES = 16 << 20 /* before compression, like the index's limit */
};

typedef struct vlp_native_header {
    char magic[8];
    uint64_t version, index_offset, index_size;
} vlp_native_header;

/* To and from counting each tree's first cell from the end of the tree before it. */
void vlp_trees_to_gaps(vlp_array *trees);
void vlp_trees_from_gaps(vlp_array *trees);

/* The index without "whole_parts", and each block's "cells" and "parts". Paths count from the file
 * at `path`. */
json_t *vlp_index_of(const vlp_scene *scene, const char *path);
bool vlp_index_read(json_t *index, const char *path, vlp_scene *scene, GError **error);
