/* Declares the operation `render`. */
#include "render.h"

#include <voxloupe/kernel/photograph.h>
#include <voxloupe/machine.h>
#include <voxloupe/plugin.h>

static const vlp_port INPUTS[] = {{.key = "scene", .help = "The scene to draw", .kinds = VLP_SCENE},
                                  {.key = "views",
                                   .help = "The cameras to draw it from",
                                   .kinds = VLP_VIEWS,
                                   .types = VLP_PHOTOGRAPH_TYPES,
                                   .flags = VLP_PHOTOGRAPH},
                                  {0}};

static const vlp_port OUTPUTS[] = {
    {.key = "image", .help = "The expected image", .kinds = VLP_IMAGE, .flags = VLP_PER_VIEW},
    {.key = "depth",
     .help = "The mean depth at which a ray stops; unknown where it more likely passes through",
     .unit = "world units",
     .kinds = VLP_DEPTH,
     .flags = VLP_PER_VIEW | VLP_OPTIONAL},
    {.key = "visibility",
     .help = "The probability that a ray passes through the whole scene",
     .kinds = VLP_FIELD,
     .flags = VLP_PER_VIEW | VLP_OPTIONAL},
    {0}};

static const vlp_parameter PARAMETERS[] = {
    {.key = "background",
     .help = "The grey behind the scene; auto is the scene's own background, or else 0.5",
     .type = VLP_REAL,
     .initial = "auto",
     .maximum = 1},
    {.key = "mode",
     .help = "What a leaf shows: its colour, its probability of holding a surface, or its depth in "
             "its tree over 3",
     .type = VLP_CHOICE,
     .initial = "colour",
     .choices = "colour|occupancy|level"},
    {.key = "box",
     .help = "Draw only what lies in x0,y0,z0,x1,y1,z1; auto is the whole scene",
     .unit = "world units",
     .type = VLP_REALS,
     .initial = "auto"},
    {.key = "guessed-depth",
     .help = "Give depth also where the surface was only guessed",
     .type = VLP_SWITCH,
     .initial = "off"},
    {.key = "psnr",
     .help = "In the mode colour, score the images against the views' photographs, if any",
     .type = VLP_SWITCH,
     .initial = "on"},
    {0}};

static const vlp_operation OPERATIONS[] = {{.name = "render",
                                            .summary = "Draw a scene from each of a set of views",
                                            .inputs = INPUTS,
                                            .outputs = OUTPUTS,
                                            .parameters = PARAMETERS,
                                            VLP_EVERY_BACKEND(render_run)},
                                           {0}};

VLP_PLUGIN("raycast", VLP_VERSION, OPERATIONS);
