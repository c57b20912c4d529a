/* Declares the operation `change`. */
#include "change.h"
#include "things/thing.h"

#include <voxloupe/kernel/photograph.h>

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
    {.key = "volume",
     .help = "The changed cells: green if added, red if removed, amber if recoloured",
     .kinds = VLP_SCENE,
     .flags = VLP_OPTIONAL},
    {.key = "objects",
     .help = "The changes, the most confident first",
     .kinds = VLP_TABLE,
     .flags = VLP_OPTIONAL,
     .columns = PHOTOGRAPHED_COLUMNS},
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

static const vlp_operation OPERATIONS[] = {
    {.name = "change",
     .summary = "Find what has changed between a scene and later photographs",
     .inputs = INPUTS,
     .outputs = OUTPUTS,
     .parameters = PARAMETERS,
     VLP_EVERY_BACKEND(change_run)},
    {0}};

VLP_PLUGIN("change", VLP_VERSION, OPERATIONS);
