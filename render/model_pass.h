/* Draws models, lit and antialiased, into a picture that is kept. Frames in which only the
 * interface changes then cost the same whatever their size. */
#pragma once

#include "render/model.h"
#include "render/view3d.h"
#include "scene/table.h"

typedef struct vlp_model_instance {
    const vlp_model *model;
    double origin[3], unit; /* a vertex lies at origin + unit × position in the world */
    float point_size;       /* in pixels */
    float opacity;          /* rounded up to a quarter */
    bool clay;              /* grey in place of the model's colours */
} vlp_model_instance;

typedef struct vlp_model_pass {
    unsigned model_program, picture_program;
    unsigned sampled_frame, sampled[2]; /* colour and depth, with several samples a pixel */
    unsigned kept_frame, kept[2];       /* the same, resolved into textures */
    int width, height;
} vlp_model_pass;

/* The pass lasts as long as the GL context. */
bool vlp_model_pass_init(vlp_model_pass *pass, GError **error);
/* `clip` may be NULL. Both of these come after vlp_view3d_pass_begin. */
bool vlp_model_pass_draw(vlp_model_pass *pass, const vlp_model_instance *instances, size_t count,
                         const vlp_eye *eye, const vlp_box *clip, GError **error);
/* Shows the kept picture on the canvas. */
void vlp_model_pass_show(const vlp_model_pass *pass);
