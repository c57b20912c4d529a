/* One parameter: the values that it allows, and their text. */
#pragma once

#include "scene/error.h"

#include <voxloupe/plugin.h>

enum { VLP_MAX_LIST = 16, VLP_TEXT_BYTES = 4096 };

typedef struct vlp_setting {
    int32_t count; /* 0 for "auto", and for a text or file */
    double numbers[VLP_MAX_LIST];
    /* Of a text or file, or else NULL. Settings are copied freely, so they never own it. */
    const char *text;
} vlp_setting;

/* Fails with a usage error that says what is allowed, and then leaves `setting` as it was.
 * A text is interned, and so lasts as long as the process. */
bool vlp_setting_parse(const vlp_parameter *parameter, const char *text, vlp_setting *setting,
                       GError **error);
/* What a text or file parameter makes of `text`, for a caller that keeps and frees it. */
char *vlp_setting_text_parse(const vlp_parameter *parameter, const char *text, GError **error);
/* Text that parses back to the same setting. */
char *vlp_setting_format(const vlp_parameter *parameter, const vlp_setting *setting);

bool vlp_setting_equal(const vlp_setting *a, const vlp_setting *b);

/* Whether it is a text or a file. */
bool vlp_parameter_takes_text(const vlp_parameter *parameter);
bool vlp_parameter_allows_auto(const vlp_parameter *parameter);
bool vlp_parameter_is_bounded(const vlp_parameter *parameter);
/* The words of a switch or a choice, by their number. NULL for the other types. */
GStrv vlp_parameter_words(const vlp_parameter *parameter);
