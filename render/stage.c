#include "render/stage.h"

#include "render/program.h"

#include <math.h>

extern const char vlp_model_vert[], vlp_model_frag[], vlp_quad_vert[], vlp_stage_frag[];

/* OpenGL 4.3 promises this many. */
enum { SAMPLES = 4 };

static bool build(vlp_stage *stage, GError **error) {
    GLuint model_program;
    if (!vlp_program_build(vlp_model_vert, vlp_model_frag, &model_program, error) ||
        !vlp_program_build(vlp_quad_vert, vlp_stage_frag, &stage->picture_program, error))
        return false;
    stage->model_program = model_program;
    glGenFramebuffers(1, &stage->sampled_frame);
    glGenFramebuffers(1, &stage->kept_frame);
    glGenRenderbuffers(2, stage->sampled);
    return true;
}

static bool resize(vlp_stage *stage, int width, int height, GError **error) {
    static const GLenum formats[2] = {GL_RGBA8, GL_DEPTH_COMPONENT24},
                        places[2] = {GL_COLOR_ATTACHMENT0, GL_DEPTH_ATTACHMENT};
    glDeleteTextures(2, stage->kept);
    glGenTextures(2, stage->kept);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, stage->sampled_frame);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, stage->kept_frame);
    for (int part = 0; part < 2; part++) {
        glBindRenderbuffer(GL_RENDERBUFFER, stage->sampled[part]);
        glRenderbufferStorageMultisample(GL_RENDERBUFFER, SAMPLES, formats[part], width, height);
        glFramebufferRenderbuffer(GL_DRAW_FRAMEBUFFER, places[part], GL_RENDERBUFFER,
                                  stage->sampled[part]);
        glBindTexture(GL_TEXTURE_2D, stage->kept[part]);
        glTexStorage2D(GL_TEXTURE_2D, 1, formats[part], width, height);
        glFramebufferTexture(GL_READ_FRAMEBUFFER, places[part], stage->kept[part], 0);
    }
    const bool complete =
        glCheckFramebufferStatus(GL_DRAW_FRAMEBUFFER) == GL_FRAMEBUFFER_COMPLETE &&
        glCheckFramebufferStatus(GL_READ_FRAMEBUFFER) == GL_FRAMEBUFFER_COMPLETE;
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    stage->width = complete ? width : 0;
    stage->height = complete ? height : 0;
    return complete ||
           VLP_REFUSE(error, "the display cannot draw in 3D at %d×%d pixels", width, height);
}

static void use_model_program(GLuint program, const vlp_model *model, const vlp_shot *shot) {
    const vlp_camera *camera = &shot->camera;
    float rotation[9], centre[3];
    for (int index = 0; index < 9; index++)
        rotation[index] = (float)camera->rotation[index];
    for (int axis = 0; axis < 3; axis++)
        centre[axis] = (float)camera->centre[axis];
    glUseProgram(program);
    glUniformMatrix3fv(glGetUniformLocation(program, "rotation"), 1, GL_TRUE, rotation);
    glUniform3fv(glGetUniformLocation(program, "centre"), 1, centre);
    glUniform2f(glGetUniformLocation(program, "focal"), (float)(camera->fx / camera->cx),
                (float)(camera->fy / camera->cy));
    glUniform1f(glGetUniformLocation(program, "target_distance"), (float)shot->distance);
    glUniform1i(glGetUniformLocation(program, "clay"), shot->clay);
    glUniform1i(glGetUniformLocation(program, "lit"), model->triangle_count > 0);
    glPointSize(shot->point_size);
}

/* Points have no normals, so their shape is shown by the steps in depth between them. */
static void set_relief(GLuint program, const vlp_model *model, const vlp_shot *shot) {
    const float strength = model->triangle_count ? 0 : shot->clay ? 1 : 0.3F;
    glProgramUniform1f(program, glGetUniformLocation(program, "relief"), strength);
    glProgramUniform1f(program, glGetUniformLocation(program, "focal"), (float)shot->camera.fx);
    glProgramUniform1i(program, glGetUniformLocation(program, "reach"),
                       (GLint)ceilf(shot->point_size));
}

bool vlp_stage_shoot(vlp_stage *stage, const vlp_model *model, const vlp_shot *shot,
                     GError **error) {
    const int width = shot->camera.width, height = shot->camera.height;
    if ((!stage->model_program && !build(stage, error)) ||
        ((width != stage->width || height != stage->height) &&
         !resize(stage, width, height, error)))
        return false;
    GLint canvas[4];
    glGetIntegerv(GL_VIEWPORT, canvas);
    glBindFramebuffer(GL_FRAMEBUFFER, stage->sampled_frame);
    glViewport(0, 0, width, height);
    glClearColor(0, 0, 0, 0);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    glDisable(GL_BLEND);
    glEnable(GL_DEPTH_TEST);
    use_model_program(stage->model_program, model, shot);
    vlp_model_draw(model);
    glDisable(GL_DEPTH_TEST);
    glEnable(GL_BLEND);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, stage->kept_frame);
    glBlitFramebuffer(0, 0, width, height, 0, 0, width, height,
                      GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT, GL_NEAREST);
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    glViewport(canvas[0], canvas[1], canvas[2], canvas[3]);
    set_relief(stage->picture_program, model, shot);
    return true;
}

void vlp_stage_show(const vlp_stage *stage, const vlp_painter *painter) {
    glBindVertexArray(painter->vertex_array);
    glUseProgram(stage->picture_program);
    glActiveTexture(GL_TEXTURE1);
    glBindTexture(GL_TEXTURE_2D, stage->kept[1]);
    glActiveTexture(GL_TEXTURE0);
    glBindTexture(GL_TEXTURE_2D, stage->kept[0]);
    vlp_painter_quad(painter, stage->picture_program, painter->canvas);
}
