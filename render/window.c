#include "render/window.h"

#include <GL/glew.h>
#include <dlfcn.h>
#include <math.h>

enum { WIDTH = 1440, HEIGHT = 900, TALL_DISPLAY = 2000 };

/* From cl_khr_gl_sharing, whose header a build without OpenCL lacks. */
enum { GL_CONTEXT_PROPERTY = 0x2008, EGL_DISPLAY_PROPERTY = 0x2009, GLX_DISPLAY_PROPERTY = 0x200A };

/* Left to search, SDL has Wayland complain, and may take over a text console. */
static bool start_video(void) {
    if (!g_getenv("DISPLAY") && !g_getenv("WAYLAND_DISPLAY"))
        SDL_SetHint(SDL_HINT_VIDEODRIVER, "offscreen");
    return SDL_InitSubSystem(SDL_INIT_VIDEO) == 0;
}

/* Video stays started: an X server resets when its last client leaves, and is then briefly gone. */
bool vlp_display_exists(void) {
    static const char *const unseen[] = {"offscreen", "dummy", "evdev", NULL};
    return start_video() && !g_strv_contains(unseen, SDL_GetCurrentVideoDriver());
}

static void name_context(vlp_window *window) {
    const bool glx = strcmp(SDL_GetCurrentVideoDriver(), "x11") == 0;
    void *(*current_display)(void) = NULL;
    *(void **)&current_display = glx ? dlsym(RTLD_DEFAULT, "glXGetCurrentDisplay")
                                     : SDL_GL_GetProcAddress("eglGetCurrentDisplay");
    const intptr_t properties[] = {GL_CONTEXT_PROPERTY, (intptr_t)window->context,
                                   glx ? GLX_DISPLAY_PROPERTY : EGL_DISPLAY_PROPERTY,
                                   current_display ? (intptr_t)current_display() : 0};
    if (properties[3])
        memcpy(window->gl_properties, properties, sizeof properties);
}

static float choose_zoom(SDL_Rect display) {
    const char *asked = g_getenv("VOXLOUPE_UI_SCALE");
    const double zoom = asked ? g_ascii_strtod(asked, NULL) : 0;
    if (zoom >= 0.5 && zoom <= 4)
        return (float)zoom;
    return display.h >= TALL_DISPLAY ? 2 : 1;
}

static void create(vlp_window *window, int width, int height) {
    SDL_Rect display = {0, 0, G_MAXINT, G_MAXINT};
    const bool offscreen = strcmp(SDL_GetCurrentVideoDriver(), "offscreen") == 0;
    if (!offscreen)
        SDL_GetDisplayUsableBounds(0, &display);
    const float zoom = window->zoom = choose_zoom(offscreen ? (SDL_Rect){0} : display);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MAJOR_VERSION, 4);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MINOR_VERSION, 3);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_PROFILE_MASK, SDL_GL_CONTEXT_PROFILE_CORE);
    SDL_GL_SetAttribute(SDL_GL_RED_SIZE, 8);
    SDL_GL_SetAttribute(SDL_GL_GREEN_SIZE, 8);
    SDL_GL_SetAttribute(SDL_GL_BLUE_SIZE, 8);
    SDL_GL_SetAttribute(SDL_GL_DEPTH_SIZE, 24);
    window->handle = SDL_CreateWindow(
        "Voxloupe", SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED,
        MIN((int)((float)width * zoom), display.w), MIN((int)((float)height * zoom), display.h),
        SDL_WINDOW_OPENGL | SDL_WINDOW_RESIZABLE | SDL_WINDOW_ALLOW_HIGHDPI);
    if (!window->handle)
        return;
    SDL_SetWindowMinimumSize(window->handle, (int)(VLP_LEAST_WIDTH * zoom),
                             (int)(VLP_LEAST_HEIGHT * zoom));
    window->context = SDL_GL_CreateContext(window->handle);
}

bool vlp_window_open(vlp_window *window, int width, int height, GError **error) {
    *window = (vlp_window){0};
    /* This is a tool, not a game: leave the desktop's compositor and screen saver alone. */
    SDL_SetHint(SDL_HINT_VIDEO_X11_NET_WM_BYPASS_COMPOSITOR, "0");
    SDL_SetHint(SDL_HINT_VIDEO_ALLOW_SCREENSAVER, "1");
    SDL_SetHint(SDL_HINT_MOUSE_FOCUS_CLICKTHROUGH, "1");
    if (start_video())
        create(window, width ? width : WIDTH, height ? height : HEIGHT);
    if (!window->context)
        return VLP_REFUSE(error, "the viewer needs OpenGL 4.3: %s", SDL_GetError());
    /* Under EGL, GLEW reports the lack of GLX after it has loaded everything. */
    const GLenum loaded = glewInit();
    if (loaded != GLEW_OK && loaded != GLEW_ERROR_NO_GLX_DISPLAY)
        return VLP_REFUSE(error, "OpenGL: %s", (const char *)glewGetErrorString(loaded));
    SDL_GL_SetSwapInterval(1);
    name_context(window);
    return true;
}

void vlp_window_close(vlp_window *window) {
    if (window->context)
        SDL_GL_DeleteContext(window->context);
    if (window->handle)
        SDL_DestroyWindow(window->handle);
    SDL_Quit();
}

vlp_rect vlp_window_area(const vlp_window *window) {
    const vlp_offscreen *picture = &window->picture;
    if (picture->frame)
        return (vlp_rect){0, 0, (float)picture->width / picture->density,
                          (float)picture->height / picture->density};
    int width, height;
    SDL_GetWindowSize(window->handle, &width, &height);
    return (vlp_rect){0, 0, (float)width, (float)height};
}

float vlp_window_density(const vlp_window *window) {
    if (window->picture.frame)
        return window->picture.density;
    int width;
    SDL_GL_GetDrawableSize(window->handle, &width, NULL);
    return (float)width / vlp_window_area(window).width;
}

vlp_pixels vlp_window_pixels(const vlp_window *window, vlp_rect area) {
    const float density = vlp_window_density(window);
    const float below = vlp_window_area(window).height - area.y - area.height;
    return (vlp_pixels){(int)lrintf(area.x * density), (int)lrintf(below * density),
                        (int)lrintf(area.width * density), (int)lrintf(area.height * density)};
}

bool vlp_window_capture(const vlp_window *window, vlp_rect area, vlp_array *picture,
                        GError **error) {
    const vlp_pixels part = vlp_window_pixels(window, area);
    if (!vlp_array_allocate(picture, vlp_image_shape(part.width, part.height, 3, VLP_U8), SIZE_MAX,
                            error))
        return false;
    glPixelStorei(GL_PACK_ALIGNMENT, 1);
    /* One read, as each waits for the GPU. Its rows run from the bottom up. */
    glReadPixels(part.left, part.bottom, part.width, part.height, GL_RGB, GL_UNSIGNED_BYTE,
                 picture->data);
    const size_t row = 3 * (size_t)part.width;
    for (int y = 0; y < part.height / 2; y++) {
        uint8_t *upper = (uint8_t *)picture->data + row * (size_t)y;
        uint8_t *lower = (uint8_t *)picture->data + row * (size_t)(part.height - 1 - y);
        for (size_t byte = 0; byte < row; byte++) {
            const uint8_t held = upper[byte];
            upper[byte] = lower[byte];
            lower[byte] = held;
        }
    }
    return true;
}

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
