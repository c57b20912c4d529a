#include "app/host/registry/parameter.h"

#include "scene/io/path.h"
#include "scene/io/text.h"

#include <math.h>

bool vlp_parameter_takes_text(const vlp_parameter *parameter) {
    return parameter->type == VLP_TEXT || parameter->type == VLP_FILE;
}

bool vlp_parameter_allows_auto(const vlp_parameter *parameter) {
    return !vlp_parameter_takes_text(parameter) && strcmp(parameter->initial, "auto") == 0;
}

bool vlp_parameter_is_bounded(const vlp_parameter *parameter) {
    return parameter->minimum != 0 || parameter->maximum != 0;
}

GStrv vlp_parameter_words(const vlp_parameter *parameter) {
    if (parameter->type == VLP_SWITCH)
        return g_strsplit("off|on", "|", -1);
    return parameter->type == VLP_CHOICE ? g_strsplit(parameter->choices, "|", -1) : NULL;
}

static bool parse_word(GStrv words, const char *text, vlp_setting *setting) {
    for (int index = 0; words[index]; index++)
        if (strcmp(words[index], text) == 0)
            *setting = (vlp_setting){1, .numbers = {index}};
    return setting->count > 0;
}

static bool parse_numbers(const vlp_parameter *parameter, const char *text, vlp_setting *setting) {
    g_auto(GStrv) words = g_strsplit(text, ",", parameter->type == VLP_REALS ? VLP_MAX_LIST : 1);
    for (char **word = words; *word; word++) {
        double number;
        if (!vlp_number_parse(*word, &number) ||
            (parameter->type == VLP_INTEGER &&
             (number != floor(number) || fabs(number) > 0x1p53)) ||
            (vlp_parameter_is_bounded(parameter) &&
             (number < parameter->minimum || number > parameter->maximum)))
            return false;
        setting->numbers[setting->count++] = number;
    }
    return setting->count > 0;
}

static char *describe_allowed(const vlp_parameter *parameter, GStrv words) {
    if (words)
        return g_strjoinv(" or ", words);
    const char *noun = parameter->type == VLP_INTEGER ? "a whole number"
                       : parameter->type == VLP_REAL  ? "a number"
                                                      : "a comma list of up to 16 numbers";
    if (!vlp_parameter_is_bounded(parameter))
        return g_strdup(noun);
    return g_strdup_printf("%s from %.10g to %.10g", noun, parameter->minimum, parameter->maximum);
}

char *vlp_setting_text_parse(const vlp_parameter *parameter, const char *text, GError **error) {
    const bool is_file = parameter->type == VLP_FILE;
    g_autofree char *parsed = is_file && *text ? vlp_path_absolute(text) : g_strdup(text);
    if (strlen(parsed) < VLP_TEXT_BYTES && (is_file || g_utf8_validate(parsed, -1, NULL)))
        return g_steal_pointer(&parsed);
    VLP_MISUSE(error, "--%s takes %s of up to %d bytes", parameter->key,
               is_file ? "a path" : "UTF-8 text", VLP_TEXT_BYTES - 1);
    return NULL;
}

bool vlp_setting_parse(const vlp_parameter *parameter, const char *text, vlp_setting *setting,
                       GError **error) {
    if (vlp_parameter_takes_text(parameter)) {
        g_autofree char *parsed = vlp_setting_text_parse(parameter, text, error);
        if (parsed)
            *setting = (vlp_setting){.text = g_intern_string(parsed)};
        return parsed != NULL;
    }
    g_auto(GStrv) words = vlp_parameter_words(parameter);
    const bool automatic = vlp_parameter_allows_auto(parameter);
    vlp_setting parsed = {0};
    if ((automatic && strcmp(text, "auto") == 0) ||
        (words ? parse_word(words, text, &parsed) : parse_numbers(parameter, text, &parsed))) {
        *setting = parsed;
        return true;
    }
    g_autofree char *allowed = describe_allowed(parameter, words);
    return VLP_MISUSE(error, "--%s takes %s%s, not '%s'", parameter->key, allowed,
                      automatic ? " or auto" : "", text);
}

char *vlp_setting_format(const vlp_parameter *parameter, const vlp_setting *setting) {
    if (setting->text)
        return g_strdup(setting->text);
    if (setting->count == 0)
        return g_strdup("auto");
    g_auto(GStrv) words = vlp_parameter_words(parameter);
    if (words)
        return g_strdup(words[(int)setting->numbers[0]]);
    GString *text = g_string_new(NULL);
    for (int index = 0; index < setting->count; index++) {
        g_autofree char *number = vlp_number_format(setting->numbers[index]);
        g_string_append_printf(text, "%s%s", index ? "," : "", number);
    }
    return g_string_free(text, FALSE);
}

bool vlp_setting_equal(const vlp_setting *a, const vlp_setting *b) {
    bool equal = a->count == b->count && g_strcmp0(a->text, b->text) == 0;
    for (int index = 0; equal && index < a->count; index++)
        equal = a->numbers[index] == b->numbers[index];
    return equal;
}
