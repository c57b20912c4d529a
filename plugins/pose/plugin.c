/* Declares the operation `pose`. */
#include "output/report.h"
#include "pose.h"

#include <voxloupe/kernel/photograph.h>

static const vlp_port INPUTS[] = {
    {.key = "photos",
     .help = "A folder of overlapping photographs",
     .kinds = VLP_VIEWS,
     .types = VLP_PHOTOGRAPH_TYPES,
     .flags = VLP_PHOTOGRAPH | VLP_UNPOSED},
    {.key = "from",
     .help = "An earlier scene or set of views of the same place, in whose frame to pose them",
     .kinds = VLP_SCENE | VLP_VIEWS,
     .types = VLP_PHOTOGRAPH_TYPES,
     .flags = VLP_PHOTOGRAPH | VLP_OPTIONAL},
    {0}};

static const vlp_port OUTPUTS[] = {
    {.key = "views",
     .help = "The photographs with their cameras, and the tie points",
     .kinds = VLP_VIEWS},
    {.key = "errors",
     .help = "Each photograph's error, or why it was left out",
     .kinds = VLP_TABLE,
     .flags = VLP_OPTIONAL,
     .columns = ERROR_COLUMNS},
    {0}};

static const vlp_parameter PARAMETERS[] = {
    {.key = "lens",
     .help = "auto finds the principal point and the distortion, as far as the photographs show "
             "them; pinhole finds only the focal length, and radial one coefficient too",
     .type = VLP_CHOICE,
     .choices = "pinhole|radial|fisheye",
     .initial = "auto"},
    {.key = "focal",
     .help = "The focal length to start from; auto takes EXIF's, or finds it from the matches",
     .unit = "pixels",
     .type = VLP_REAL,
     .initial = "auto",
     .minimum = 1,
     .maximum = 1e6},
    {.key = "features",
     .help = "The most keypoints to take from a photograph",
     .type = VLP_INTEGER,
     .initial = "auto",
     .minimum = 100,
     .maximum = 32768,
     .flags = VLP_ADVANCED},
    {.key = "side",
     .help = "The longer side at which photographs are searched for keypoints",
     .unit = "pixels",
     .type = VLP_INTEGER,
     .initial = "auto",
     .minimum = 200,
     .maximum = 8192,
     .flags = VLP_ADVANCED},
    {.key = "every-pair",
     .help = "Match all pairs of photographs, and not only the likely ones",
     .type = VLP_SWITCH,
     .initial = "off",
     .flags = VLP_ADVANCED},
    {0}};

static const vlp_operation OPERATIONS[] = {{.name = "pose",
                                            .summary = "Find the cameras of bare photographs",
                                            .inputs = INPUTS,
                                            .outputs = OUTPUTS,
                                            .parameters = PARAMETERS,
                                            VLP_EVERY_BACKEND(pose_run)},
                                           {0}};

VLP_PLUGIN("pose", VLP_VERSION, OPERATIONS);
