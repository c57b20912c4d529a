/* The top level of a YAML file as entries. A value is a number, nested lists of numbers, or a
 * matrix as OpenCV writes it: a mapping whose `data` is such a list. */
#include "scene/io/entries.h"

#include <yaml.h>

enum { MAX_DEPTH = 16 };

typedef struct level {
    bool is_mapping;
    bool at_value; /* the mapping's next node */
    bool is_data;  /* its current key */
} level;

typedef struct walk {
    vlp_entries *entries;
    const char *path;
    vlp_entry *entry; /* under way, or NULL */
    level levels[MAX_DEPTH + 1];
    int depth; /* 1 in the top mapping */
} walk;

static void end_entry(walk *at) {
    if (at->entry)
        vlp_entries_add(at->entries, g_steal_pointer(&at->entry));
}

static void take_scalar(walk *at, const char *text, size_t line) {
    level *inner = &at->levels[at->depth];
    if (inner->is_mapping && !inner->at_value) {
        inner->is_data = strcmp(text, "data") == 0;
        if (at->depth == 1) {
            end_entry(at);
            at->entry = vlp_entry_new(text, at->path, line);
        }
        return;
    }
    bool counts = at->entry != NULL;
    for (int depth = 2; depth <= at->depth; depth++)
        counts &= !at->levels[depth].is_mapping || at->levels[depth].is_data;
    if (counts)
        vlp_entry_append(at->entry, text);
}

static bool take_event(walk *at, const yaml_event_t *event, GError **error) {
    const size_t line = event->start_mark.line + 1;
    switch (event->type) {
    case YAML_MAPPING_START_EVENT:
    case YAML_SEQUENCE_START_EVENT:
        if (at->depth == MAX_DEPTH)
            return VLP_REFUSE(error, "line %zu: it nests more than %d deep", line, MAX_DEPTH);
        at->levels[++at->depth] = (level){.is_mapping = event->type == YAML_MAPPING_START_EVENT};
        return true;
    case YAML_MAPPING_END_EVENT:
    case YAML_SEQUENCE_END_EVENT:
        at->depth--;
        break;
    case YAML_SCALAR_EVENT:
        take_scalar(at, (const char *)event->data.scalar.value, line);
        break;
    case YAML_ALIAS_EVENT:
        take_scalar(at, "*", line);
        break;
    default:
        end_entry(at);
        return true;
    }
    at->levels[at->depth].at_value = !at->levels[at->depth].at_value;
    return true;
}

bool vlp_entries_parse_yaml(vlp_entries *entries, const char *path, const char *text,
                            GError **error) {
    /* YAML forbids tabs as indentation. OpenCV's "%YAML:1.0" is not YAML, and becomes a comment. */
    g_autofree char *source = g_strdelimit(g_strdup(text), "\t", ' ');
    for (char *percent = source; *percent; percent++)
        if (*percent == '%' && strncmp(percent, "%YAML", 5) == 0)
            *percent = '#';
    yaml_parser_t parser;
    if (!yaml_parser_initialize(&parser))
        return VLP_REFUSE(error, "out of memory");
    yaml_parser_set_input_string(&parser, (const unsigned char *)source, strlen(source));
    walk at = {.entries = entries, .path = path};
    bool sound = true;
    for (bool ended = false; sound && !ended;) {
        yaml_event_t event;
        sound = yaml_parser_parse(&parser, &event)
                    ? take_event(&at, &event, error)
                    : VLP_REFUSE(error, "line %zu: this is not YAML: %s",
                                 parser.problem_mark.line + 1, parser.problem);
        ended = event.type == YAML_STREAM_END_EVENT;
        yaml_event_delete(&event);
    }
    end_entry(&at);
    yaml_parser_delete(&parser);
    return sound;
}
