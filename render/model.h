/* A mesh or a cloud of points on the GPU that draws. */
#pragma once

#include "render/texture.h"
#include "scene/mesh/packed_mesh.h"

typedef struct vlp_model {
    unsigned vertex_array; /* 0 until it is loaded */
    unsigned buffers[3];
    vlp_texture texture;                 /* in place of the vertices' colours, if it is loaded */
    size_t vertex_count, triangle_count; /* with no triangles, the vertices are drawn */
    bool coloured;
} vlp_model;

/* How far a model has been loaded. It starts zeroed. */
typedef struct vlp_model_loading {
    size_t bytes[3]; /* of each buffer */
    int row;         /* of the texture */
    bool is_done;
} vlp_model_loading;

/* Loads the next VLP_UPLOAD_BYTES or so into a model that starts zeroed. After a failure it is so
 * again. */
bool vlp_model_load(vlp_model *model, const vlp_packed_mesh *packed, vlp_model_loading *loading,
                    GError **error);
void vlp_model_clear(vlp_model *model);
/* With the program in use, which takes the inputs of shaders/model.vert. */
void vlp_model_draw(const vlp_model *model);
