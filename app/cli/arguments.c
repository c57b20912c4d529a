#include "app/cli/arguments.h"

#include "app/cli/terminal.h"
#include "scene/io/text.h"

#include <math.h>

static const vlp_parameter BACKEND = {
    .key = "backend", .type = VLP_CHOICE, .initial = "auto", .choices = "cpu|cuda|opencl"};
static const vlp_parameter THREADS = {
    .key = "threads", .type = VLP_INTEGER, .initial = "auto", .minimum = 1, .maximum = 1024};
static const vlp_parameter REPEAT = {
    .key = "repeat", .type = VLP_INTEGER, .initial = "1", .minimum = 1, .maximum = 100000};
static const vlp_parameter JSON = {.key = "json", .type = VLP_SWITCH, .initial = "off"};

bool vlp_arguments_next(vlp_arguments *arguments) {
    if (!arguments->flags_ended && g_strcmp0(*arguments->rest, "--") == 0) {
        arguments->flags_ended = true;
        arguments->rest++;
    }
    const char *word = arguments->word = *arguments->rest;
    arguments->flag[0] = '\0';
    arguments->attached = NULL;
    if (!word)
        return false;
    arguments->rest++;
    if (arguments->flags_ended || word[0] != '-' || word[1] == '\0')
        return true;
    const char *name = word[1] == '-' && word[2] != '=' ? word + 2 : word;
    const size_t length = strcspn(name, "=");
    g_strlcpy(arguments->flag, name, MIN(length + 1, sizeof arguments->flag));
    arguments->attached = name[length] ? name + length + 1 : NULL;
    if (vlp_arguments_is(arguments, "-o"))
        g_strlcpy(arguments->flag, "output", sizeof arguments->flag);
    return true;
}

bool vlp_arguments_is(const vlp_arguments *arguments, const char *flag) {
    return strcmp(arguments->flag, flag) == 0;
}

bool vlp_arguments_value(vlp_arguments *arguments, const char **value, GError **error) {
    if (!arguments->attached && !*arguments->rest)
        return VLP_MISUSE(error, "%s needs a value", arguments->word);
    *value = arguments->attached ? arguments->attached : *arguments->rest++;
    return true;
}

static bool is_negated(const vlp_arguments *arguments, const vlp_parameter *parameter) {
    return parameter->type == VLP_SWITCH && !arguments->attached &&
           g_str_has_prefix(arguments->flag, "no-") &&
           strcmp(arguments->flag + 3, parameter->key) == 0;
}

bool vlp_arguments_names(const vlp_arguments *arguments, const vlp_parameter *parameter) {
    return vlp_arguments_is(arguments, parameter->key) || is_negated(arguments, parameter);
}

bool vlp_arguments_setting(vlp_arguments *arguments, const vlp_parameter *parameter,
                           vlp_setting *setting, GError **error) {
    const char *text = is_negated(arguments, parameter) ? "off" : "on";
    const bool has_value = parameter->type != VLP_SWITCH || arguments->attached;
    return (!has_value || vlp_arguments_value(arguments, &text, error)) &&
           vlp_setting_parse(parameter, text, setting, error);
}

bool vlp_arguments_reject(const vlp_arguments *arguments, GError **error) {
    if (arguments->flag[0])
        return VLP_MISUSE(error, "unknown flag %s", arguments->word);
    return VLP_MISUSE(error, "unexpected argument '%s'", arguments->word);
}

vlp_common vlp_common_defaults(uint32_t allowed) {
    return (vlp_common){.allowed = allowed, .backend = VLP_AUTO_BACKEND};
}

static bool read_integer(vlp_arguments *arguments, const vlp_parameter *parameter, int automatic,
                         int *number, GError **error) {
    vlp_setting setting;
    if (!vlp_arguments_setting(arguments, parameter, &setting, error))
        return false;
    *number = setting.count ? (int)setting.numbers[0] : automatic;
    return true;
}

bool vlp_arguments_folder(vlp_arguments *arguments, const char **folder, GError **error) {
    return vlp_arguments_value(arguments, folder, error) &&
           (**folder || VLP_MISUSE(error, "--%s needs the name of a folder", arguments->flag));
}

bool vlp_arguments_size(vlp_arguments *arguments, size_t *size, GError **error) {
    static const char prefixes[] = "KMGT";
    const char *text;
    if (!vlp_arguments_value(arguments, &text, error))
        return false;
    char *unit;
    double bytes = g_ascii_strtod(text, &unit);
    unit += strspn(unit, " ");
    const char *prefix = *unit ? strchr(prefixes, g_ascii_toupper(*unit)) : NULL;
    if (prefix)
        bytes = ldexp(bytes, 10 * (int)(prefix - prefixes + 1));
    if (!g_regex_match_simple("^([KMGT]i?)?B?$", unit, G_REGEX_CASELESS, 0) ||
        !(bytes >= 1 && bytes <= 0x1p60))
        return VLP_MISUSE(error, "--%s takes a size such as 512M or 2G, not '%s'", arguments->flag,
                          text);
    *size = (size_t)bytes;
    return true;
}

static bool read_scale(vlp_arguments *arguments, const char *example, double *scale,
                       GError **error) {
    const char *text;
    if (!vlp_arguments_value(arguments, &text, error))
        return false;
    return (vlp_number_parse(text, scale) && *scale > 0) ||
           VLP_MISUSE(error, "--%s takes a number above 0, such as %s, not '%s'", arguments->flag,
                      example, text);
}

static bool read_filter(vlp_common *common, vlp_arguments *arguments, GError **error) {
    const uint32_t allowed = common->allowed;
    if (allowed & VLP_FLAG_GLOBS && vlp_arguments_is(arguments, "only"))
        return vlp_arguments_value(arguments, &common->filter.only, error);
    if (allowed & VLP_FLAG_GLOBS && vlp_arguments_is(arguments, "except"))
        return vlp_arguments_value(arguments, &common->filter.except, error);
    if (allowed & VLP_FLAG_MASKS && vlp_arguments_is(arguments, "masks"))
        return vlp_arguments_value(arguments, &common->filter.masks, error);
    if (allowed & VLP_FLAG_SURVEY && vlp_arguments_is(arguments, "positions"))
        return vlp_arguments_value(arguments, &common->filter.positions, error);
    if (allowed & VLP_FLAG_SURVEY && vlp_arguments_is(arguments, "control"))
        return vlp_arguments_value(arguments, &common->filter.control, error);
    if (allowed & VLP_FLAG_DEPTH_SCALE && vlp_arguments_is(arguments, "depth-scale"))
        return read_scale(arguments, "0.001", &common->filter.depth_scale, error);
    if (allowed & VLP_FLAG_DISPARITY_SCALE && vlp_arguments_is(arguments, "disparity-scale"))
        return read_scale(arguments, "16", &common->filter.disparity_scale, error);
    return vlp_arguments_reject(arguments, error);
}

bool vlp_common_read(vlp_common *common, vlp_arguments *arguments, GError **error) {
    const uint32_t allowed = common->allowed;
    if (allowed & VLP_FLAG_COMPUTE && vlp_arguments_names(arguments, &BACKEND))
        return read_integer(arguments, &BACKEND, VLP_AUTO_BACKEND, &common->backend, error);
    if (allowed & VLP_FLAG_COMPUTE && vlp_arguments_names(arguments, &THREADS))
        return read_integer(arguments, &THREADS, 0, &common->threads, error);
    if (allowed & VLP_FLAG_REPEAT && vlp_arguments_names(arguments, &REPEAT))
        return read_integer(arguments, &REPEAT, 0, &common->repeat, error);
    if (allowed & VLP_FLAG_MEMORY && vlp_arguments_is(arguments, "max-memory"))
        return vlp_arguments_size(arguments, &common->max_memory, error);
    if (allowed & VLP_FLAG_WORK && vlp_arguments_is(arguments, "work"))
        return vlp_arguments_folder(arguments, &common->work, error);
    if (!(allowed & VLP_FLAG_JSON && vlp_arguments_names(arguments, &JSON)))
        return read_filter(common, arguments, error);
    int json = 0;
    const bool read = read_integer(arguments, &JSON, 0, &json, error);
    common->json = json;
    return read;
}

bool vlp_parameter_or_common_read(vlp_arguments *arguments, const vlp_declaration *operation,
                                  vlp_settings *settings, vlp_common *common, GError **error) {
    for (int index = 0; operation && index < operation->parameter_count; index++)
        if (vlp_arguments_names(arguments, &operation->parameters[index]))
            return vlp_arguments_setting(arguments, &operation->parameters[index],
                                         &settings->of[index], error);
    return vlp_common_read(common, arguments, error);
}

bool vlp_words_read(char **words, const char **plain, int count, const vlp_option *options,
                    vlp_common *common, GError **error) {
    int found = 0;
    for (vlp_arguments arguments = {.rest = words}; vlp_arguments_next(&arguments);) {
        const vlp_option *option = options;
        while (option->parameter && !vlp_arguments_names(&arguments, option->parameter))
            option++;
        if (!arguments.flag[0] && found < count)
            plain[found++] = arguments.word;
        else if (option->parameter
                     ? !vlp_arguments_setting(&arguments, option->parameter, option->setting, error)
                     : !vlp_common_read(common, &arguments, error))
            return false;
    }
    return true;
}

void vlp_common_help(uint32_t allowed) {
    static const struct {
        vlp_common_flag flag;
        const char *label, *help;
    } rows[] = {
        {VLP_FLAG_GLOBS, "--only GLOB",
         "Take only the images of a folder or set whose name matches"},
        {VLP_FLAG_GLOBS, "--except GLOB", "Leave out the images whose name matches"},
        {VLP_FLAG_MASKS, "--masks FOLDER",
         "Masks for a set's photographs, named as those are; zero hides a pixel"},
        {VLP_FLAG_SURVEY, "--positions FILE",
         "Where bare photographs were taken, as lines of 'name x y z' in metres [default: their "
         "GPS]"},
        {VLP_FLAG_SURVEY, "--control FILE",
         "Ground control for bare photographs, as OpenDroneMap lists it [default: their "
         "gcp_list.txt]"},
        {VLP_FLAG_DEPTH_SCALE, "--depth-scale UNIT",
         "A depth image's unit in world units [default: as its file or set says, or else 0.001 "
         "for 16 bits and 1 for reals]"},
        {VLP_FLAG_DISPARITY_SCALE, "--disparity-scale N",
         "A disparity image's steps in a pixel, such as 16 for OpenCV's [default: as its file "
         "says, or else 256 for a 16-bit PNG and 1 for reals]"},
        {VLP_FLAG_COMPUTE, "--backend NAME", "auto (the fastest that works), cpu, cuda or opencl"},
        {VLP_FLAG_COMPUTE, "--threads N", "CPU threads [default: one a core]"},
        {VLP_FLAG_MEMORY, "--max-memory SIZE", "Memory limit on each device, such as 512M or 2G"},
        {VLP_FLAG_WORK, "--work FOLDER",
         "Where a long run keeps its finished work, to go on from it [default: beside the output]"},
        {VLP_FLAG_REPEAT, "--repeat N", "Report the median time of N runs after a warm-up"},
        {VLP_FLAG_JSON, "--json", "Print a JSON report on standard output"}};
    for (size_t index = 0; index < G_N_ELEMENTS(rows); index++)
        if (allowed & rows[index].flag)
            vlp_print_row(rows[index].label, rows[index].help);
}

bool vlp_isolation_extract(char **words, vlp_isolation *isolation, GError **error) {
    static const vlp_parameter in_process = {"in-process", .type = VLP_SWITCH, .initial = "off"};
    static const vlp_parameter patience = {"hang-after", .type = VLP_REAL, .initial = "0",
                                           .maximum = 1e6};
    *isolation = VLP_USUAL_ISOLATION;
    vlp_arguments arguments = {.rest = words};
    for (char **first = words; vlp_arguments_next(&arguments); first = arguments.rest) {
        const bool is_switch = vlp_arguments_names(&arguments, &in_process);
        vlp_setting setting;
        if (!is_switch && !vlp_arguments_names(&arguments, &patience))
            continue;
        if (!vlp_arguments_setting(&arguments, is_switch ? &in_process : &patience, &setting,
                                   error))
            return false;
        if (is_switch)
            isolation->in_process = setting.numbers[0] != 0;
        else
            isolation->patience_s = setting.numbers[0];
        memmove((void *)first, (void *)arguments.rest,
                (g_strv_length(arguments.rest) + 1) * sizeof *first);
        arguments.rest = first;
    }
    return true;
}

void vlp_patience_help(void) {
    g_autofree char *help = g_strdup_printf(
        "End a plugin of yours that is silent for so long; 0 for never [default: %g]",
        VLP_USUAL_ISOLATION.patience_s);
    vlp_print_row("--hang-after SECONDS", help);
}

void vlp_isolation_help(void) {
    vlp_print_row("--in-process", "Run your plugins in this process, as for a debugger");
    vlp_patience_help();
}
