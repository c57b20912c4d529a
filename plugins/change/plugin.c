/* Declares the operations `change` and `difference`. */
#include "operations.h"
#include "things/thing.h"

#include <voxloupe/kernel/photograph.h>

#define VOLUME_PORT                                                                                \
    {                                                                                              \
        .key = "volume",                                                                           \
        .help = "The changed cells: green if added, red if removed, amber if recoloured",          \
        .kinds = VLP_SCENE, .flags = VLP_OPTIONAL                                                  \
    }

#define OBJECTS_PORT(COLUMNS)                                                                      \
    {                                                                                              \
        .key = "objects", .help = "The changes, the most confident first", .kinds = VLP_TABLE,     \
        .flags = VLP_OPTIONAL, .columns = (COLUMNS)                                                \
    }

static const vlp_port INPUTS[] = {
    {.key = "scene",
     .help = "The scene of the earlier visit",
     .kinds = VLP_SCENE,
     .flags = VLP_PHOTOGRAPH},
    {.key = "views",
     .help = "Photographs of the later visit, posed in the scene's frame",
     .kinds = VLP_VIEWS,
     .types = VLP_PHOTOGRAPH_TYPES,
     .flags = VLP_PHOTOGRAPH},
    {.key = "later",
     .help = "A scene made of the later photographs, whose shape is then compared too",
     .kinds = VLP_SCENE,
     .flags = VLP_OPTIONAL},
    {0}};

static const vlp_port OUTPUTS[] = {
    {.key = "probability",
     .help = "That a pixel shows a change; unknown where the scene never saw that space",
     .kinds = VLP_PROBABILITY,
     .flags = VLP_PER_VIEW},
    {.key = "mask",
     .help = "The pixels whose probability is above the threshold",
     .kinds = VLP_MASK,
     .flags = VLP_PER_VIEW | VLP_OPTIONAL},
    {.key = "expected",
     .help = "What the photograph would show if nothing had changed",
     .kinds = VLP_IMAGE,
     .flags = VLP_PER_VIEW | VLP_OPTIONAL},
    VOLUME_PORT,
    OBJECTS_PORT(PHOTOGRAPHED_COLUMNS),
    {0}};

static const vlp_parameter PARAMETERS[] = {
    {.key = "model",
     .help = "default allows for other light and lets the views confirm one another; boxm2 asks "
             "how likely each pixel is under the cells on its ray",
     .type = VLP_CHOICE,
     .choices = "default|boxm2",
     .initial = "default"},
    {.key = "threshold",
     .help = "The probability above which a pixel has changed",
     .type = VLP_REAL,
     .initial = "0.5",
     .maximum = 1},
    {.key = "window",
     .help = "The side of the square, an odd number, in which a pixel may find its match; auto is "
             "5, or 1 for boxm2",
     .unit = "pixels",
     .type = VLP_INTEGER,
     .initial = "auto",
     .minimum = 1,
     .maximum = 15},
    {.key = "ray-belief",
     .help = "boxm2: trust a ray only as far as it explains its own expected value",
     .type = VLP_SWITCH,
     .initial = "on"},
    {.key = "photographs",
     .help =
         "Compare with the photographs that the scene was made of too, where they are still there",
     .type = VLP_SWITCH,
     .initial = "on"},
    {.key = "shrink",
     .help = "Reduce the photographs by this factor before comparing them; auto brings them within "
             "1100 pixels",
     .type = VLP_INTEGER,
     .initial = "auto",
     .minimum = 1,
     .maximum = 64,
     .flags = VLP_ADVANCED},
    {.key = "least-agreement",
     .help = "How well a photograph's pattern must correlate with the scene's for its pose to "
             "count as right; 0 accepts any",
     .type = VLP_REAL,
     .initial = "0.15",
     .maximum = 1,
     .flags = VLP_ADVANCED},
    {.key = "gate",
     .help = "boxm2: the probability above which a pixel is tried in its window; auto is half the "
             "threshold",
     .type = VLP_REAL,
     .initial = "auto",
     .maximum = 1,
     .flags = VLP_ADVANCED},
    {0}};

static const vlp_port DIFFERENCE_INPUTS[] = {
    {.key = "before", .help = "The earlier scene", .kinds = VLP_SCENE},
    {.key = "after", .help = "The later scene, in the same frame", .kinds = VLP_SCENE},
    {0}};

static const vlp_port DIFFERENCE_OUTPUTS[] = {
    {.key = "points",
     .help = "The later surface: red where it has risen, blue where it has sunk, dark if unknown",
     .kinds = VLP_POINTS},
    {.key = "distances",
     .help = "A row for each point: its place, normal, signed distance and level of detection",
     .unit = "world units",
     .kinds = VLP_FIELD,
     .flags = VLP_OPTIONAL | VLP_OWN_GRID},
    VOLUME_PORT,
    OBJECTS_PORT(SOLID_COLUMNS),
    {0}};

#define LENGTH_PARAMETER(KEY, HELP)                                                                \
    {                                                                                              \
        .key = (KEY), .help = (HELP), .unit = "world units", .type = VLP_REAL, .initial = "auto",  \
        .maximum = 1e9                                                                             \
    }

static const vlp_parameter DIFFERENCE_PARAMETERS[] = {
    LENGTH_PARAMETER("spacing", "Between the points, and at least a cell"),
    LENGTH_PARAMETER("reach", "The greatest distance to look for; auto is 100 spacings"),
    LENGTH_PARAMETER("registration",
                     "The standard error with which the scenes fit; auto measures it"),
    {0}};

static const vlp_operation OPERATIONS[] = {
    {.name = "change",
     .summary = "Find what has changed between a scene and later photographs",
     .inputs = INPUTS,
     .outputs = OUTPUTS,
     .parameters = PARAMETERS,
     VLP_EVERY_BACKEND(change_run)},
    {.name = "difference",
     .summary = "Measure how far one scene's surface lies from another's, and list what differs",
     .inputs = DIFFERENCE_INPUTS,
     .outputs = DIFFERENCE_OUTPUTS,
     .parameters = DIFFERENCE_PARAMETERS,
     .run_cpu = difference_run},
    {0}};

VLP_PLUGIN("change", VLP_VERSION, OPERATIONS);
