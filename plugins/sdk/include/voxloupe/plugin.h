/* What a plugin declares. It is a shared object that exports one constant, `vlp_plugin_entry`,
 * through VLP_PLUGIN. All text is UTF-8 and all tables are static.
 *
 * Structs grow only at their end, and a zero in a new field means the old behaviour. */
#ifndef VOXLOUPE_PLUGIN_H
#define VOXLOUPE_PLUGIN_H

#include <voxloupe/host.h>

enum { VLP_ABI_VERSION = 1 };

typedef enum vlp_port_flag {
    /* An input that may be absent, or an output made only when vlp_host.wanted says so. */
    VLP_OPTIONAL = 1 << 0,
    /* An output with one item for each view of the operation's first VLP_VIEWS input. */
    VLP_PER_VIEW = 1 << 1,
    /* An input with a kind besides VLP_IMAGE that takes volumes. A short last axis in its file is
     * then not taken for channels. */
    VLP_VOLUME = 1 << 2,
    /* An input whose first axis counts a few planes of a grid, as in (2, ...). The viewer then does
     * not offer the operation for other arrays. */
    VLP_PLANES = 1 << 3,
    /* An image or views input that is looked at, not measured. The host stretches deep and real
     * samples to run from black to white, and makes pixels that hold no data transparent. On a
     * scene input it applies to the views that the scene remembers. `types` must be 0 or have
     * VLP_F32. */
    VLP_PHOTOGRAPH = 1 << 4,
    /* An output whose elements line up with no input's, whatever its size. The viewer then lays it
     * over nothing. */
    VLP_OWN_GRID = 1 << 5,
    /* A VLP_VIEWS input that takes a folder of bare photographs too; see vlp_camera.unknown. Every
     * other input is given posed views alone. */
    VLP_UNPOSED = 1 << 6
} vlp_port_flag;

typedef enum vlp_column_type {
    VLP_COLUMN_NUMBERS = 0, /* rank 1, of any type: one channel is a number, and more are a list */
    VLP_COLUMN_CHOICE = 1,  /* rank 1, VLP_I32: an index into `choices` */
    /* VLP_U8 of the extents (rows, views of the operation's first VLP_VIEWS input). A row lists the
     * views at which it is not zero. */
    VLP_COLUMN_VIEWS = 2,
    VLP_COLUMN_BOX = 3 /* rank 1, six channels of VLP_F64: x0, y0, z0, x1, y1, z1 in the world */
} vlp_column_type;

typedef struct vlp_column {
    const char *key; /* lower case, digits and hyphens; unique in the table */
    const char *help;
    const char *choices; /* "one|two|three" */
    vlp_column_type type;
} vlp_column;

/* Required inputs are positional on the command line and the first output is -o.
 * Every other port is the flag --KEY. */
typedef struct vlp_port {
    const char *key; /* lower case, digits and hyphens; unique in the operation */
    const char *help;
    const char *unit; /* or NULL */
    uint32_t kinds;   /* one vlp_kind; an input may accept several */
    uint32_t types;   /* vlp_type bits that an array input accepts, 0 for all. With VLP_F32 among
                         them, the host converts the other types to it. */
    uint32_t flags;   /* vlp_port_flag */
    const vlp_column *columns; /* of a VLP_TABLE output; ends with a zeroed entry */
} vlp_port;

typedef enum vlp_parameter_type {
    VLP_SWITCH = 0, /* "on" or "off", read as 1 or 0 */
    VLP_INTEGER = 1,
    VLP_REAL = 2,
    VLP_CHOICE = 3, /* read as an index into `choices` */
    VLP_REALS = 4,  /* a comma list */
    VLP_TEXT = 5,   /* up to 4,095 bytes of UTF-8, read with vlp_host.text */
    /* A file or folder that the operation reads itself, such as a model's weights. vlp_host.text
     * gives its absolute path, which exists, or "" for none. */
    VLP_FILE = 6
} vlp_parameter_type;

typedef enum vlp_parameter_flag {
    VLP_ADVANCED = 1 << 0, /* listed apart in help and folded away in the viewer */
    VLP_REQUIRED = 1 << 1  /* a text or file that no run may leave empty */
} vlp_parameter_flag;

typedef struct vlp_parameter {
    const char *key;
    const char *help;
    const char *unit;        /* or NULL */
    const char *initial;     /* the default as a user types it; "auto" leaves it to the operation */
    const char *choices;     /* "one|two|three" */
    double minimum, maximum; /* inclusive; both 0 for no bounds */
    vlp_parameter_type type;
    uint32_t flags; /* vlp_parameter_flag */
} vlp_parameter;

/* Keeps no state between calls. Several runs may be under way at once on different threads. */
typedef vlp_status (*vlp_run_function)(vlp_run *run);

/* Each table ends with a zeroed entry; `parameters` may be NULL. */
typedef struct vlp_operation {
    const char *name;    /* the subcommand, spelled like a key */
    const char *summary; /* one line */
    const vlp_port *inputs;
    const vlp_port *outputs;
    const vlp_parameter *parameters;
    vlp_run_function run_cpu, run_cuda, run_opencl; /* NULL where unsupported */
    /* Optional. Reports the metrics of a whole folder from the sums of its runs' tallies, if all
     * left equally many numbers. This run is on the CPU, with parameters but no inputs or outputs.
     */
    vlp_status (*pool)(vlp_run *run, const double *sums);
} vlp_operation;

typedef struct vlp_plugin {
    uint32_t abi_version;
    uint32_t size, operation_size, port_size, parameter_size; /* as the plugin was compiled */
    const char *name;
    const char *version;
    const vlp_operation *operations; /* ends with a zeroed entry */
    uint32_t column_size;
} vlp_plugin;

#ifdef __cplusplus
#define VLP_EXPORT extern "C" __attribute__((visibility("default")))
#else
#define VLP_EXPORT __attribute__((visibility("default")))
#endif

#define VLP_PLUGIN(name, version, operations)                                                      \
    VLP_EXPORT const vlp_plugin vlp_plugin_entry = {VLP_ABI_VERSION,                               \
                                                    sizeof(vlp_plugin),                            \
                                                    sizeof(vlp_operation),                         \
                                                    sizeof(vlp_port),                              \
                                                    sizeof(vlp_parameter),                         \
                                                    name,                                          \
                                                    version,                                       \
                                                    operations,                                    \
                                                    sizeof(vlp_column)}

#endif
