/* Compiled once with each set of headers. It lists everything that release 1.0 has. */
#include "abi_layout.h"

#include <voxloupe/plugin.h>
#ifdef VLP_WITH_CUDA
#include <voxloupe/cuda.h>
#endif
#ifdef VLP_WITH_OPENCL
#include <voxloupe/opencl.h>
#endif

/* clang-format off */
#define FIELD(type, field) \
    {#type "." #field, offsetof(type, field), sizeof(__typeof__(((type *)0)->field))}
#define SIZE(type) {#type, 0, sizeof(type)}
#define VALUE(constant) {#constant, constant, 0}

const abi_fact ABI_LAYOUT[] = {
    VALUE(VLP_CPU), VALUE(VLP_CUDA), VALUE(VLP_OPENCL),
    VALUE(VLP_IMAGE), VALUE(VLP_MASK), VALUE(VLP_DISPARITY), VALUE(VLP_DEPTH), VALUE(VLP_LABELS),
    VALUE(VLP_FIELD), VALUE(VLP_VIEWS), VALUE(VLP_SCENE), VALUE(VLP_CALIBRATION), VALUE(VLP_POINTS),
    VALUE(VLP_MESH), VALUE(VLP_TABLE), VALUE(VLP_DISTANCE), VALUE(VLP_SITES),
    VALUE(VLP_PROBABILITY),
    VALUE(VLP_U8), VALUE(VLP_U16), VALUE(VLP_U32), VALUE(VLP_U64), VALUE(VLP_I8), VALUE(VLP_I16),
    VALUE(VLP_I32), VALUE(VLP_I64), VALUE(VLP_F32), VALUE(VLP_F64),
    VALUE(VLP_MAX_RANK),
    FIELD(vlp_shape, extent), FIELD(vlp_shape, rank), FIELD(vlp_shape, channels),
    FIELD(vlp_shape, type), SIZE(vlp_shape),
    FIELD(vlp_array, data), FIELD(vlp_array, shape),
    VALUE(VLP_PERSPECTIVE), VALUE(VLP_FISHEYE),
    FIELD(vlp_camera, size), FIELD(vlp_camera, width), FIELD(vlp_camera, height),
    FIELD(vlp_camera, fx), FIELD(vlp_camera, fy), FIELD(vlp_camera, cx), FIELD(vlp_camera, cy),
    FIELD(vlp_camera, skew), FIELD(vlp_camera, rotation), FIELD(vlp_camera, centre),
    FIELD(vlp_camera, distortion), FIELD(vlp_camera, lens),
    FIELD(vlp_calibration, size), FIELD(vlp_calibration, raw), FIELD(vlp_calibration, cameras),
    FIELD(vlp_calibration, rectified),
    FIELD(vlp_block, size), FIELD(vlp_block, id), FIELD(vlp_block, trees),
    FIELD(vlp_block, max_depth), FIELD(vlp_block, origin), FIELD(vlp_block, tree_edge),
    VALUE(VLP_OK), VALUE(VLP_FAILED), VALUE(VLP_CANCELLED), VALUE(VLP_BAD_PARAMETERS),
    VALUE(VLP_WARNING), VALUE(VLP_ERROR),
    FIELD(vlp_run, size), FIELD(vlp_run, host), FIELD(vlp_run, backend), FIELD(vlp_run, threads),
    FIELD(vlp_input, size), FIELD(vlp_input, kind), FIELD(vlp_input, count), FIELD(vlp_input, name),
    FIELD(vlp_input, parts),
    FIELD(vlp_host, size), FIELD(vlp_host, number), FIELD(vlp_host, numbers),
    FIELD(vlp_host, input), FIELD(vlp_host, camera), FIELD(vlp_host, block), FIELD(vlp_host, read),
    FIELD(vlp_host, wanted), FIELD(vlp_host, write), FIELD(vlp_host, hand_over),
    FIELD(vlp_host, scratch), FIELD(vlp_host, release), FIELD(vlp_host, memory_left),
    FIELD(vlp_host, keep), FIELD(vlp_host, kept), FIELD(vlp_host, progress),
    FIELD(vlp_host, report), FIELD(vlp_host, metric), FIELD(vlp_host, extension),
    FIELD(vlp_host, calibration), FIELD(vlp_host, add_block), FIELD(vlp_host, has),
    FIELD(vlp_host, tally), FIELD(vlp_host, view_name),
    VALUE(VLP_ABI_VERSION),
    VALUE(VLP_OPTIONAL), VALUE(VLP_PER_VIEW), VALUE(VLP_VOLUME), VALUE(VLP_PLANES),
    VALUE(VLP_COLUMN_NUMBERS), VALUE(VLP_COLUMN_CHOICE), VALUE(VLP_COLUMN_VIEWS),
    VALUE(VLP_COLUMN_BOX),
    FIELD(vlp_column, key), FIELD(vlp_column, help), FIELD(vlp_column, choices),
    FIELD(vlp_column, type),
    FIELD(vlp_port, key), FIELD(vlp_port, help), FIELD(vlp_port, unit), FIELD(vlp_port, kinds),
    FIELD(vlp_port, types), FIELD(vlp_port, flags), FIELD(vlp_port, columns),
    VALUE(VLP_SWITCH), VALUE(VLP_INTEGER), VALUE(VLP_REAL), VALUE(VLP_CHOICE), VALUE(VLP_REALS),
    VALUE(VLP_ADVANCED),
    FIELD(vlp_parameter, key), FIELD(vlp_parameter, help), FIELD(vlp_parameter, unit),
    FIELD(vlp_parameter, initial), FIELD(vlp_parameter, choices), FIELD(vlp_parameter, minimum),
    FIELD(vlp_parameter, maximum), FIELD(vlp_parameter, type), FIELD(vlp_parameter, flags),
    FIELD(vlp_operation, name), FIELD(vlp_operation, summary), FIELD(vlp_operation, inputs),
    FIELD(vlp_operation, outputs), FIELD(vlp_operation, parameters), FIELD(vlp_operation, run_cpu),
    FIELD(vlp_operation, run_cuda), FIELD(vlp_operation, run_opencl), FIELD(vlp_operation, pool),
    FIELD(vlp_plugin, abi_version), FIELD(vlp_plugin, size), FIELD(vlp_plugin, operation_size),
    FIELD(vlp_plugin, port_size), FIELD(vlp_plugin, parameter_size), FIELD(vlp_plugin, name),
    FIELD(vlp_plugin, version), FIELD(vlp_plugin, operations), FIELD(vlp_plugin, column_size),
#ifdef VLP_WITH_CUDA
    FIELD(vlp_cuda, size), FIELD(vlp_cuda, stream),
#endif
#ifdef VLP_WITH_OPENCL
    FIELD(vlp_opencl, size), FIELD(vlp_opencl, device), FIELD(vlp_opencl, context),
    FIELD(vlp_opencl, queue), FIELD(vlp_opencl, kernel),
#endif
    {0}};
/* clang-format on */
