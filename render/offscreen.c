#include "render/window.h"

#include <GL/glew.h>
#include <math.h>

bool vlp_offscreen_open(vlp_offscreen *target, int width, int height, float density,
                        GError **error) {
    static const GLenum formats[2] = {GL_RGB8, GL_DEPTH_COMPONENT24},
                        places[2] = {GL_COLOR_ATTACHMENT0, GL_DEPTH_ATTACHMENT};
    *target = (vlp_offscreen){.width = width, .height = height, .density = density};
    glGenFramebuffers(1, &target->frame);
    glGenRenderbuffers(2, target->buffers);
    glBindFramebuffer(GL_FRAMEBUFFER, target->frame);
    for (int part = 0; part < 2; part++) {
        glBindRenderbuffer(GL_RENDERBUFFER, target->buffers[part]);
        glRenderbufferStorage(GL_RENDERBUFFER, formats[part], width, height);
        glFramebufferRenderbuffer(GL_FRAMEBUFFER, places[part], GL_RENDERBUFFER,
                                  target->buffers[part]);
    }
    const bool complete = glCheckFramebufferStatus(GL_FRAMEBUFFER) == GL_FRAMEBUFFER_COMPLETE;
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    if (!complete)
        vlp_offscreen_close(target);
    return complete || VLP_REFUSE(error, "the display cannot draw %d×%d pixels", width, height);
}

void vlp_offscreen_close(vlp_offscreen *target) {
    glDeleteFramebuffers(1, &target->frame);
    glDeleteRenderbuffers(2, target->buffers);
    *target = (vlp_offscreen){0};
}

void vlp_offscreen_show(const vlp_offscreen *target, const vlp_window *window, vlp_rect area) {
    const vlp_pixels room = vlp_window_pixels(window, area);
    const double scale =
        fmin((double)room.width / target->width, (double)room.height / target->height);
    const int width = (int)(scale * target->width), height = (int)(scale * target->height);
    const int left = room.left + (room.width - width) / 2,
              bottom = room.bottom + (room.height - height) / 2;
    glBindFramebuffer(GL_READ_FRAMEBUFFER, target->frame);
    glBlitFramebuffer(0, 0, target->width, target->height, left, bottom, left + width,
                      bottom + height, GL_COLOR_BUFFER_BIT, GL_LINEAR);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, 0);
}

void vlp_window_divert(vlp_window *window, const vlp_offscreen *target) {
    window->picture = target ? *target : (vlp_offscreen){0};
    glBindFramebuffer(GL_FRAMEBUFFER, window->picture.frame);
}
