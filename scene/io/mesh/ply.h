/* Meshes and point clouds as PLY. Errors name the file. */
#pragma once

#include "scene/io/staging.h"
#include "scene/mesh/mesh.h"

/* It starts the header's line that holds a vantage, as JSON. */
#define VLP_PLY_VANTAGE "comment vantage "

/* By its first line or its extension. */
bool vlp_ply_is_likely(const char *path);
/* The mesh owns its arrays, and has a part for triangles if the file declares faces. */
bool vlp_ply_read(const char *path, size_t max_bytes, vlp_mesh *mesh, GError **error);
/* In binary. A cloud's unknown points are left out, while a mesh keeps every vertex's index. */
bool vlp_ply_write(vlp_staging *staging, const char *path, const vlp_mesh *mesh, GError **error);
