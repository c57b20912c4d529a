/* The declarations of `depth` and `reconstruct`. */
#include "operations.h"

#include <voxloupe/kernel/photograph.h>
#include <voxloupe/machine.h>

#define VIEWS_PORT                                                                                 \
    {                                                                                              \
        .key = "views", .help = "Posed photographs, with or without depth images",                 \
        .kinds = VLP_VIEWS, .types = VLP_PHOTOGRAPH_TYPES, .flags = VLP_PHOTOGRAPH                 \
    }

#define BOX_PARAMETER                                                                              \
    {                                                                                              \
        .key = "box", .help = "The region of interest, as x0,y0,z0,x1,y1,z1",                      \
        .unit = "world units", .type = VLP_REALS, .initial = "auto"                                \
    }

#define SHRINK_PARAMETER                                                                           \
    {                                                                                              \
        .key = "shrink", .help = "Reduce the photographs by this factor first",                    \
        .type = VLP_INTEGER, .initial = "auto", .minimum = 1, .maximum = 64                        \
    }

static const vlp_port DEPTH_INPUTS[] = {VIEWS_PORT, {0}};

static const vlp_port DEPTH_OUTPUTS[] = {
    {.key = "depth",
     .help = "Depth that other views confirm; unknown elsewhere",
     .unit = "world units",
     .kinds = VLP_DEPTH,
     .flags = VLP_PER_VIEW},
    {.key = "normals",
     .help = "Unit normals in the world's frame, facing the camera",
     .kinds = VLP_FIELD,
     .flags = VLP_PER_VIEW | VLP_OPTIONAL},
    {.key = "points",
     .help = "One coloured cloud from all views",
     .kinds = VLP_POINTS,
     .flags = VLP_OPTIONAL},
    {0}};

static const vlp_parameter DEPTH_PARAMETERS[] = {BOX_PARAMETER, SHRINK_PARAMETER, {0}};

static const vlp_port RECONSTRUCT_INPUTS[] = {VIEWS_PORT,
                                              {.key = "from",
                                               .help = "A scene to add the photographs to",
                                               .kinds = VLP_SCENE,
                                               .flags = VLP_OPTIONAL | VLP_PHOTOGRAPH},
                                              {0}};

static const vlp_port RECONSTRUCT_OUTPUTS[] = {
    {.key = "scene", .help = "The octree", .kinds = VLP_SCENE}, {0}};

static const vlp_parameter RECONSTRUCT_PARAMETERS[] = {
    BOX_PARAMETER,
    {.key = "cell-size",
     .help = "The edge of the finest cells",
     .unit = "world units",
     .type = VLP_REAL,
     .initial = "auto",
     .minimum = 1e-9,
     .maximum = 1e9},
    {.key = "quality",
     .help =
         "draft fuses depth; good and best go on to learn a scene that looks like the photographs",
     .type = VLP_CHOICE,
     .initial = "auto",
     .choices = "draft|good|best"},
    {.key = "method",
     .help = "Fuse measured depth, or use BOXM2's Bayesian update",
     .type = VLP_CHOICE,
     .initial = "auto",
     .choices = "fusion|bayes"},
    {.key = "passes",
     .help = "How often to go through the photographs while learning",
     .type = VLP_INTEGER,
     .initial = "auto",
     .maximum = 1000},
    {.key = "refine-poses",
     .help = "Build from slightly corrected poses, which is sharper if they came from a tracker",
     .type = VLP_SWITCH,
     .initial = "off",
     .flags = VLP_ADVANCED},
    {.key = "refine",
     .help =
         "For bayes: split cells that hold a surface with more than this probability; 0 for none",
     .type = VLP_REAL,
     .initial = "auto",
     .maximum = 1,
     .flags = VLP_ADVANCED},
    {.key = "least-agreement",
     .help = "How well photographs must correlate with the scene --from; 0 accepts any",
     .type = VLP_REAL,
     .initial = "0.15",
     .maximum = 1,
     .flags = VLP_ADVANCED},
    SHRINK_PARAMETER,
    {0}};

static const vlp_operation OPERATIONS[] = {
    {.name = "reconstruct",
     .summary = "Build a scene from posed photographs",
     .inputs = RECONSTRUCT_INPUTS,
     .outputs = RECONSTRUCT_OUTPUTS,
     .parameters = RECONSTRUCT_PARAMETERS,
     VLP_EVERY_BACKEND(reconstruct_run)},
    {.name = "depth",
     .summary = "Find the depth of each of a set of posed photographs",
     .inputs = DEPTH_INPUTS,
     .outputs = DEPTH_OUTPUTS,
     .parameters = DEPTH_PARAMETERS,
     VLP_EVERY_BACKEND(depth_run)},
    {0}};

VLP_PLUGIN("reconstruct", VLP_VERSION, OPERATIONS);
