#include "render/model.h"

#include <GL/glew.h>

enum { POSITION, NORMAL, COLOUR, UV };
/* Coarser levels would mix a texture's charts across their gutters. */
enum { COARSEST_LEVEL = 2 };

static void add_input(GLuint location, GLenum type, size_t offset) {
    glVertexAttribFormat(location, 3, type, type == GL_UNSIGNED_BYTE, (GLuint)offset);
    glVertexAttribBinding(location, 0);
    glEnableVertexAttribArray(location);
}

static void lay_out(vlp_model *model, const vlp_packed_mesh *packed) {
    *model = (vlp_model){.vertex_count = packed->vertex_count,
                         .triangle_count = packed->triangle_count,
                         .coloured = packed->coloured};
    glGenVertexArrays(1, &model->vertex_array);
    glGenBuffers(3, model->buffers);
    glBindVertexArray(model->vertex_array);
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, model->buffers[1]);
    glBindVertexBuffer(0, model->buffers[0], 0, sizeof *packed->vertices);
    add_input(POSITION, GL_FLOAT, offsetof(vlp_packed_vertex, position));
    add_input(NORMAL, GL_FLOAT, offsetof(vlp_packed_vertex, normal));
    add_input(COLOUR, GL_UNSIGNED_BYTE, offsetof(vlp_packed_vertex, colour));
    if (packed->texture.data) {
        glBindVertexBuffer(1, model->buffers[2], 0, 2 * sizeof(float));
        glVertexAttribFormat(UV, 2, GL_FLOAT, GL_FALSE, 0);
        glVertexAttribBinding(UV, 1);
        glEnableVertexAttribArray(UV);
    }
    glBindVertexArray(0);
}

/* Says whether they are all full. */
static bool fill_buffers(const vlp_model *model, const vlp_packed_mesh *packed, size_t done[3]) {
    const void *const data[3] = {packed->vertices, packed->corners, packed->uv.data};
    const size_t sizes[3] = {packed->vertex_count * sizeof *packed->vertices,
                             3 * packed->triangle_count * sizeof *packed->corners,
                             packed->texture.data ? vlp_shape_bytes(&packed->uv.shape) : 0};
    size_t room = VLP_UPLOAD_BYTES;
    bool are_full = true;
    for (int buffer = 0; buffer < 3; buffer++) {
        const size_t bytes = MIN(sizes[buffer] - done[buffer], room);
        glBindBuffer(GL_ARRAY_BUFFER, model->buffers[buffer]);
        if (bytes && !done[buffer])
            glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)sizes[buffer], NULL, GL_STATIC_DRAW);
        if (bytes)
            glBufferSubData(GL_ARRAY_BUFFER, (GLintptr)done[buffer], (GLsizeiptr)bytes,
                            (const char *)data[buffer] + done[buffer]);
        done[buffer] += bytes;
        room -= bytes;
        are_full &= done[buffer] == sizes[buffer];
    }
    return are_full;
}

static bool load_texture(vlp_model *model, const vlp_array *picture, int *row, GError **error) {
    if (!vlp_texture_load_rows(&model->texture, picture, VLP_MIPMAPPED, row, error))
        return false;
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_LINEAR);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAX_LEVEL, COARSEST_LEVEL);
    return true;
}

bool vlp_model_load(vlp_model *model, const vlp_packed_mesh *packed, vlp_model_loading *loading,
                    GError **error) {
    if (!model->vertex_array)
        lay_out(model, packed);
    const bool has_buffers = fill_buffers(model, packed, loading->bytes);
    const bool goes_well = (glGetError() != GL_OUT_OF_MEMORY ||
                            VLP_REFUSE(error, "the display has no memory left for it")) &&
                           (!has_buffers || !packed->texture.data ||
                            load_texture(model, &packed->texture, &loading->row, error));
    loading->is_done = has_buffers && loading->row == model->texture.height;
    if (!goes_well)
        vlp_model_clear(model);
    return goes_well;
}

void vlp_model_clear(vlp_model *model) {
    glDeleteVertexArrays(1, &model->vertex_array);
    glDeleteBuffers(3, model->buffers);
    vlp_texture_clear(&model->texture);
    *model = (vlp_model){0};
}

void vlp_model_draw(const vlp_model *model) {
    glBindVertexArray(model->vertex_array);
    glActiveTexture(GL_TEXTURE0);
    glBindTexture(GL_TEXTURE_2D, model->texture.name);
    if (model->triangle_count)
        glDrawElements(GL_TRIANGLES, (GLsizei)(3 * model->triangle_count), GL_UNSIGNED_INT, NULL);
    else
        glDrawArrays(GL_POINTS, 0, (GLsizei)model->vertex_count);
}
