/* Takes a command line apart, and reads the flags that the commands share. */
#pragma once

#include "app/host/jobs/job.h"

/* The words that are still to be read. Start with just `rest` set; it ends with NULL. */
typedef struct vlp_arguments {
    char **rest;
    bool flags_ended;     /* by "--" */
    const char *word;     /* the current one */
    char flag[128];       /* its name if it is a flag, with "output" for -o; else empty */
    const char *attached; /* what follows the "=" of a flag, or NULL */
} vlp_arguments;

/* Moves to the next word. False at the end. */
bool vlp_arguments_next(vlp_arguments *arguments);
bool vlp_arguments_is(const vlp_arguments *arguments, const char *flag);
/* The current flag's value: attached, or else the next word, whatever it looks like. */
bool vlp_arguments_value(vlp_arguments *arguments, const char **value, GError **error);
/* That value, which must not be empty. */
bool vlp_arguments_folder(vlp_arguments *arguments, const char **folder, GError **error);
/* That value as bytes, such as 512M. */
bool vlp_arguments_size(vlp_arguments *arguments, size_t *size, GError **error);
/* Reads the current flag as the parameter; a switch may be --KEY or --no-KEY. */
bool vlp_arguments_setting(vlp_arguments *arguments, const vlp_parameter *parameter,
                           vlp_setting *setting, GError **error);
bool vlp_arguments_names(const vlp_arguments *arguments, const vlp_parameter *parameter);
/* A usage error for a word that nothing took. */
bool vlp_arguments_reject(const vlp_arguments *arguments, GError **error);

typedef enum vlp_common_flag {
    VLP_FLAG_JSON = 1 << 0,
    VLP_FLAG_COMPUTE = 1 << 1, /* --backend, --threads */
    VLP_FLAG_MEMORY = 1 << 2,
    VLP_FLAG_REPEAT = 1 << 3,
    VLP_FLAG_GLOBS = 1 << 4, /* --only, --except */
    VLP_FLAG_MASKS = 1 << 5,
    VLP_FLAG_DEPTH_SCALE = 1 << 6,
    VLP_FLAG_DISPARITY_SCALE = 1 << 7,
    VLP_FLAG_SURVEY = 1 << 8, /* --positions, --control */
    VLP_FLAG_WORK = 1 << 9,
    VLP_FLAG_SCALES = VLP_FLAG_DEPTH_SCALE | VLP_FLAG_DISPARITY_SCALE,
    VLP_FLAG_FILTER = VLP_FLAG_GLOBS | VLP_FLAG_MASKS | VLP_FLAG_SCALES |
                      VLP_FLAG_SURVEY /* all of vlp_view_filter */
} vlp_common_flag;

typedef struct vlp_common {
    uint32_t allowed; /* vlp_common_flag */
    int backend;      /* a vlp_backend or VLP_AUTO_BACKEND */
    int threads, repeat;
    size_t max_memory;
    const char *work; /* where the work folder goes, or NULL */
    bool json;
    vlp_view_filter filter;
} vlp_common;

vlp_common vlp_common_defaults(uint32_t allowed);
/* Reads the current word as one of the allowed flags, or else rejects it. */
bool vlp_common_read(vlp_common *common, vlp_arguments *arguments, GError **error);
/* The same, unless it is a parameter of the operation, which may be NULL. */
bool vlp_parameter_or_common_read(vlp_arguments *arguments, const vlp_declaration *operation,
                                  vlp_settings *settings, vlp_common *common, GError **error);

/* A flag of one command, and where its value goes. */
typedef struct vlp_option {
    const vlp_parameter *parameter;
    vlp_setting *setting;
} vlp_option;

/* Reads all of a command's words. Up to `count` that are no flags go to `plain`, and the rest must
 * be `options`, which end with {0}, or common flags. */
bool vlp_words_read(char **words, const char **plain, int count, const vlp_option *options,
                    vlp_common *common, GError **error);
void vlp_common_help(uint32_t allowed);

/* Takes --in-process and --hang-after out of any command's words, since plugins are loaded before
 * the rest can be understood. */
bool vlp_isolation_extract(char **words, vlp_isolation *isolation, GError **error);
void vlp_isolation_help(void);
void vlp_patience_help(void);
