/* Draws a model, lit and antialiased, into a picture that is kept. Frames in which only the
 * interface changes then cost the same whatever the model's size. */
#ifndef VLP_RENDER_STAGE_H
#define VLP_RENDER_STAGE_H

#include "render/model.h"
#include "render/painter.h"

typedef struct vlp_shot {
    vlp_camera camera; /* in the model's frame, with its principal point at its centre */
    double distance;   /* to what it looks at; what is much nearer is cut away */
    float point_size;  /* in pixels */
    bool clay;         /* grey in place of the model's colours */
} vlp_shot;

typedef struct vlp_stage {
    unsigned model_program, picture_program; /* 0 until the first shot */
    unsigned sampled_frame, sampled[2];      /* colour and depth, with several samples a pixel */
    unsigned kept_frame, kept[2];            /* the same, resolved into textures */
    int width, height;
} vlp_stage;

/* The stage starts zeroed, and lasts as long as the GL context. */
bool vlp_stage_shoot(vlp_stage *stage, const vlp_model *model, const vlp_shot *shot,
                     GError **error);
/* Fills the canvas with the last shot. */
void vlp_stage_show(const vlp_stage *stage, const vlp_painter *painter);

#endif
