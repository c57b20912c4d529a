/* A result's files; docs/sessions.md has the format. Errors name the file. */
#pragma once

#include "app/host/store/result.h"
#include "scene/io/staging.h"

#define VLP_RESULT_MAGIC "voxloupe result 1\n"

enum { VLP_RESULT_MAX_INDEX_MIB = 64 };

/* Its scenes go beside it, as the path with "-0.vlp" and so on in place of its extension. */
bool vlp_result_write(vlp_staging *staging, const char *path, const vlp_result *result,
                      GError **error);
/* The key is left empty. Its scenes' parts are read on demand, even after their files have gone. */
vlp_result *vlp_result_read(vlp_runtime *runtime, const char *path, GError **error);
char *vlp_result_scene_path(const char *path, int index);

/* How many records of this shape one chunk holds. */
static inline size_t vlp_result_chunk_records(size_t record_bytes) {
    return MAX((1 << 20) / record_bytes, 1);
}
