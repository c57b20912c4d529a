#include "scene/io/text.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>
#include <math.h>
#include <stdint.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MAX_TEXT_BYTES = 1 << 20 };

GMappedFile *vlp_file_map(const char *path, GError **error) {
    const int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    struct stat status;
    GMappedFile *file = NULL;
    if (descriptor < 0 || fstat(descriptor, &status) != 0)
        VLP_REFUSE(error, "cannot be opened: %s", g_strerror(errno));
    else if (!S_ISREG(status.st_mode))
        VLP_REFUSE(error, "is a %s, not a file", S_ISDIR(status.st_mode) ? "folder" : "stream");
    else if (status.st_size == 0)
        VLP_REFUSE(error, "the file is empty");
    else
        file = g_mapped_file_new_from_fd(descriptor, FALSE, error);
    if (descriptor >= 0)
        close(descriptor);
    return file;
}

static int compare_names(const void *a, const void *b) {
    return strverscmp(*(const char *const *)a, *(const char *const *)b);
}

GPtrArray *vlp_folder_list(const char *path, GError **error) {
    g_autoptr(GDir) folder = g_dir_open(path, 0, error);
    if (!folder)
        return NULL;
    GPtrArray *names = g_ptr_array_new_with_free_func(g_free);
    for (const char *name; (name = g_dir_read_name(folder));)
        if (name[0] != '.')
            g_ptr_array_add(names, g_strdup(name));
    g_ptr_array_sort(names, compare_names);
    return names;
}

static const char *extension_dot(const char *path) {
    const char *dot = strrchr(path, '.');
    return dot && !strchr(dot, '/') ? dot : path + strlen(path);
}

char *vlp_file_identity(const char *path) {
    GStatBuf status;
    if (g_stat(path, &status) != 0)
        return g_canonicalize_filename(path, NULL);
    return g_strdup_printf("%ju:%ju", (uintmax_t)status.st_dev, (uintmax_t)status.st_ino);
}

char *vlp_path_stem(const char *path) {
    return g_strndup(path, (size_t)(extension_dot(path) - path));
}

bool vlp_path_has_extension(const char *path, const char *extension) {
    return g_ascii_strcasecmp(extension_dot(path), extension) == 0;
}

bool vlp_number_parse(const char *text, double *number) {
    char *end;
    *number = g_ascii_strtod(text, &end);
    return end != text && end[strspn(end, " \t\r\n")] == '\0' && isfinite(*number);
}

char *vlp_number_format(double number) {
    char text[G_ASCII_DTOSTR_BUF_SIZE];
    g_ascii_formatd(text, sizeof text, "%.15g", number);
    if (g_ascii_strtod(text, NULL) != number)
        g_ascii_dtostr(text, sizeof text, number);
    return g_strdup(text);
}

static bool parse_line(const char *line, int line_number, GArray *numbers, GError **error) {
    g_auto(GStrv) words = g_strsplit_set(line, " \t", -1);
    for (char **word = words; *word; word++) {
        double number;
        if (**word == '\0')
            continue;
        if (!vlp_number_parse(*word, &number))
            return VLP_REFUSE(error,
                              "line %d: '%s' is not a number; write numbers with a decimal point "
                              "and spaces between them",
                              line_number, *word);
        g_array_append_val(numbers, number);
    }
    return true;
}

char *vlp_text_read(const char *path, GError **error) {
    g_autoptr(GMappedFile) file = vlp_file_map(path, error);
    if (!file)
        return NULL;
    const char *bytes = g_mapped_file_get_contents(file);
    const size_t size = g_mapped_file_get_length(file);
    if (size > MAX_TEXT_BYTES || !g_utf8_validate_len(bytes, size, NULL)) {
        VLP_REFUSE(error, "is not UTF-8 text of at most 1 MiB; save it as plain UTF-8");
        return NULL;
    }
    const size_t mark = size >= 3 && memcmp(bytes, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0;
    return g_strndup(bytes + mark, size - mark);
}

GStrv vlp_text_lines(const char *text) {
    return g_regex_split_simple("\r\n|\r|\n", text, 0, 0);
}

GArray *vlp_numbers_read(const char *path, GError **error) {
    g_autofree char *text = vlp_text_read(path, error);
    if (!text)
        return NULL;
    g_auto(GStrv) lines = vlp_text_lines(text);
    g_autoptr(GArray) numbers = g_array_new(FALSE, FALSE, sizeof(double));
    for (int line = 0; lines[line]; line++)
        if (!parse_line(lines[line], line + 1, numbers, error))
            return NULL;
    return g_steal_pointer(&numbers);
}
