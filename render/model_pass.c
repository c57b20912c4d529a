#include "render/model_pass.h"

#include "render/program.h"

#include <float.h>
#include <math.h>

extern const char vlp_model_vert[], vlp_model_frag[], vlp_quad_vert[], vlp_model_pass_frag[];

/* OpenGL 4.3 promises this many. */
enum { SAMPLES = 4 };

bool vlp_model_pass_init(vlp_model_pass *pass, GError **error) {
    *pass = (vlp_model_pass){0};
    if (!vlp_program_build(vlp_model_vert, vlp_model_frag, &pass->model_program, error) ||
        !vlp_program_build(vlp_quad_vert, vlp_model_pass_frag, &pass->picture_program, error))
        return false;
    glGenFramebuffers(1, &pass->sampled_frame);
    glGenFramebuffers(1, &pass->kept_frame);
    glGenRenderbuffers(2, pass->sampled);
    return true;
}

static bool resize(vlp_model_pass *pass, int width, int height, GError **error) {
    static const GLenum formats[2] = {GL_RGBA8, GL_DEPTH_COMPONENT24},
                        places[2] = {GL_COLOR_ATTACHMENT0, GL_DEPTH_ATTACHMENT};
    glDeleteTextures(2, pass->kept);
    glGenTextures(2, pass->kept);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, pass->sampled_frame);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, pass->kept_frame);
    for (int part = 0; part < 2; part++) {
        glBindRenderbuffer(GL_RENDERBUFFER, pass->sampled[part]);
        glRenderbufferStorageMultisample(GL_RENDERBUFFER, SAMPLES, formats[part], width, height);
        glFramebufferRenderbuffer(GL_DRAW_FRAMEBUFFER, places[part], GL_RENDERBUFFER,
                                  pass->sampled[part]);
        glBindTexture(GL_TEXTURE_2D, pass->kept[part]);
        glTexStorage2D(GL_TEXTURE_2D, 1, formats[part], width, height);
        glFramebufferTexture(GL_READ_FRAMEBUFFER, places[part], pass->kept[part], 0);
    }
    const bool complete =
        glCheckFramebufferStatus(GL_DRAW_FRAMEBUFFER) == GL_FRAMEBUFFER_COMPLETE &&
        glCheckFramebufferStatus(GL_READ_FRAMEBUFFER) == GL_FRAMEBUFFER_COMPLETE;
    pass->width = complete ? width : 0;
    pass->height = complete ? height : 0;
    return complete ||
           VLP_REFUSE(error, "the display cannot draw in 3D at %d×%d pixels", width, height);
}

static void draw_instance(GLuint program, const vlp_model_instance *instance, const vlp_eye *eye,
                          const vlp_box *clip) {
    const vlp_camera *camera = &eye->camera;
    double centre[3], least[3], most[3];
    for (int axis = 0; axis < 3; axis++) {
        const double origin = instance->origin[axis];
        centre[axis] = (camera->centre[axis] - origin) / instance->unit;
        least[axis] = clip ? (clip->least[axis] - origin) / instance->unit : -FLT_MAX;
        most[axis] = clip ? (clip->most[axis] - origin) / instance->unit : FLT_MAX;
    }
    vlp_program_set_matrix(program, "rotation", camera->rotation);
    vlp_program_set_triple(program, "centre", centre);
    vlp_program_set_triple(program, "least", least);
    vlp_program_set_triple(program, "most", most);
    vlp_program_set_pair(program, "focal", camera->fx / camera->cx, camera->fy / camera->cy);
    vlp_program_set_real(program, "target_distance", eye->distance / instance->unit);
    vlp_program_set_integer(program, "clay", instance->clay);
    vlp_program_set_integer(program, "lit", instance->model->triangle_count > 0);
    vlp_program_set_integer(program, "textured", instance->model->texture.name != 0);
    /* Leaving samples out needs no sorting. The first holds the depth that is kept. */
    glSampleMaski(0, (1U << (int)ceilf(SAMPLES * instance->opacity)) - 1);
    glPointSize(instance->point_size);
    vlp_model_draw(instance->model);
}

/* Points have no normals, so their shape is shown by the steps in depth between them. */
static void set_relief(GLuint program, const vlp_model_instance *instances, size_t count,
                       double focal) {
    float strength = 0, size = 1;
    for (const vlp_model_instance *instance = instances; instance < instances + count; instance++)
        if (!instance->model->triangle_count) {
            strength = fmaxf(strength, instance->clay ? 1 : 0.3F);
            size = fmaxf(size, instance->point_size);
        }
    glUseProgram(program);
    vlp_program_set_real(program, "relief", strength);
    vlp_program_set_real(program, "focal", focal);
    vlp_program_set_integer(program, "reach", (int)ceilf(size));
}

bool vlp_model_pass_draw(vlp_model_pass *pass, const vlp_model_instance *instances, size_t count,
                         const vlp_eye *eye, const vlp_box *clip, GError **error) {
    const int width = eye->camera.width, height = eye->camera.height;
    GLint canvas[4], vertex_array = 0, target = 0;
    glGetIntegerv(GL_DRAW_FRAMEBUFFER_BINDING, &target);
    if ((width != pass->width || height != pass->height) && !resize(pass, width, height, error)) {
        glBindFramebuffer(GL_FRAMEBUFFER, (GLuint)target);
        return false;
    }
    glGetIntegerv(GL_VIEWPORT, canvas);
    glGetIntegerv(GL_VERTEX_ARRAY_BINDING, &vertex_array);
    glBindFramebuffer(GL_FRAMEBUFFER, pass->sampled_frame);
    glViewport(0, 0, width, height);
    glClearColor(0, 0, 0, 0);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    glDisable(GL_BLEND);
    glEnable(GL_SAMPLE_MASK);
    glUseProgram(pass->model_program);
    for (size_t index = 0; index < count; index++)
        draw_instance(pass->model_program, &instances[index], eye, clip);
    glDisable(GL_SAMPLE_MASK);
    glEnable(GL_BLEND);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, pass->kept_frame);
    glBlitFramebuffer(0, 0, width, height, 0, 0, width, height,
                      GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT, GL_NEAREST);
    glBindFramebuffer(GL_FRAMEBUFFER, (GLuint)target);
    glViewport(canvas[0], canvas[1], canvas[2], canvas[3]);
    glBindVertexArray((GLuint)vertex_array);
    set_relief(pass->picture_program, instances, count, eye->camera.fx);
    return true;
}

void vlp_model_pass_show(const vlp_model_pass *pass) {
    glUseProgram(pass->picture_program);
    vlp_program_bind_textures(pass->kept, 2);
    vlp_quad_draw(pass->picture_program, &VLP_WHOLE_CANVAS);
}
